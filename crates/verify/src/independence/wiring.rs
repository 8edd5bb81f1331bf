//! The compiled program as a graph along which changes travel.

use std::sync::Arc;

use obligo_logic::{Sym, Term, literal};
use obligo_norm_engine::{Consequence, Node, Norm, Program, Read};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::patterns::{outcome, overlap};
use crate::model::wording::{formulas_of, is_authored};

/// A node and a direction: its number doubled, and one more if it falls.
pub(super) type Signal = u32;

pub(super) fn rise(node: u32) -> Signal {
    node * 2
}

pub(super) fn fall(node: u32) -> Signal {
    node * 2 + 1
}

pub(super) enum Kind {
    /// True if this many of its inputs are, each with whether it is negated.
    Gate(u32, Vec<(u32, bool)>),
    /// An atom that rules prove. Any change to what they read may turn it over.
    Solved,
    /// A ground fact, which steps and asserting norms write.
    Stored,
    /// A set of facts, such as `agent_done(_,cook)`, or all that a norm remembers. It has no one value.
    Cell,
    /// No step of the search changes it.
    Frozen,
}

/// The first nodes are those of the board's circuit, and the cells follow.
#[derive(Default)]
pub(super) struct Wiring {
    pub kinds: Vec<Kind>,
    /// The signals that each signal may bring about.
    pub targets: Vec<Vec<Signal>>,
    /// Each signal that may make a norm assert a fact, with that fact's node.
    pub assertions: Vec<(Signal, u32)>,
    /// The nodes that a norm with a memory reads, so that the order of their changes may count.
    pub observed: Vec<u32>,
    /// The atoms and the cells that have a pattern, by functor.
    named: FxHashMap<Sym, Vec<(Term, u32)>>,
    /// The cell for what each norm remembers of the instances with an aim.
    memories: FxHashMap<(usize, Term), u32>,
}

impl Wiring {
    /// `written` are the patterns of the facts that steps add. `None` if what some formula reads cannot be told.
    pub fn new(model: &Model<'_>, written: &[Term]) -> Option<Self> {
        let program = model.rehearsal.start().program();
        let (mut wiring, mut solved) = (Self::default(), Vec::new());
        for (at, (literal, node)) in (0..).zip(program.nodes()) {
            let kind = match node {
                // Agents commit only while there is room.
                _ if literal.is_some_and(|own| own.shape().0 == "mission_crowded") => Kind::Frozen,
                Node::Stored => Kind::Stored,
                Node::Gate(threshold, inputs) => Kind::Gate(threshold, inputs),
                Node::Solved(reads) => {
                    // The count of those who have done a goal is compared both ways, but more of them never hurts.
                    let is_quorum = literal.is_some_and(|own| own.shape().0 == "goal_performed");
                    let counts =
                        |read: &Read| !(is_quorum && read.negated && read.pattern.shape().0 == "agent_done");
                    solved.push((at, Vec::from_iter(reads?.into_iter().filter(counts))));
                    Kind::Solved
                }
            };
            wiring.add(literal, kind);
        }
        for pattern in written.iter().filter(|pattern| model.node(pattern).is_none()) {
            wiring.add(Some(pattern), Kind::Cell);
        }
        for at in 0..wiring.kinds.len() {
            if let Kind::Gate(_, inputs) = &wiring.kinds[at] {
                wiring.connect(&inputs.clone(), at as u32);
            }
        }
        for (at, reads) in solved {
            let inputs = wiring.resolve(model, &reads)?;
            wiring.connect(&inputs, at);
        }
        for (position, norm) in program.norms().enumerate() {
            match &norm.consequence {
                Consequence::Assert(fact) => wiring.add_assertions(model, program, norm, fact)?,
                _ if is_authored(model.subject.organisation, norm) => {
                    wiring.memory(model, position, &Term::Any)?;
                }
                _ => {}
            }
        }
        Some(wiring)
    }

    fn add(&mut self, pattern: Option<&Term>, kind: Kind) -> u32 {
        let node = self.kinds.len() as u32;
        self.kinds.push(kind);
        self.targets.extend([Vec::new(), Vec::new()]);
        if let Some((name, pattern)) = pattern.and_then(|own| Some((own.name()?, own))) {
            self.named.entry(name.clone()).or_default().push((pattern.clone(), node));
        }
        node
    }

    fn connect(&mut self, inputs: &[(u32, bool)], node: u32) {
        for (input, negated) in inputs {
            for signal in [rise(*input), fall(*input)] {
                self.targets[signal as usize].push(rise(node) + ((signal & 1) ^ u32::from(*negated)));
            }
        }
    }

    fn entries(&self, pattern: &Term) -> impl Iterator<Item = &(Term, u32)> {
        let named = pattern.name().and_then(|name| self.named.get(name));
        named.into_iter().flatten().filter(|(own, _)| overlap(own, pattern))
    }

    /// The atoms and cells that may have a fact which matches a pattern.
    pub fn matching(&self, pattern: &Term) -> impl Iterator<Item = u32> {
        self.entries(pattern).map(|(_, node)| *node)
    }

    /// The nodes that stand for what is read, each with whether it is negated.
    fn resolve(&mut self, model: &Model<'_>, reads: &[Read]) -> Option<Vec<(u32, bool)>> {
        let program = model.rehearsal.start().program();
        let mut inputs = Vec::new();
        for Read { pattern, negated } in reads {
            inputs.extend(self.matching(pattern).map(|node| (node, *negated)));
            // What a sanction rule reads at the moment when it applies is not followed.
            if pattern.shape().0 == "sanction" {
                return None;
            }
            let Some((state, instance)) = outcome(pattern) else { continue };
            let aim = instance.args().get(2).unwrap_or(&Term::Any);
            for (position, norm) in program.norms().enumerate() {
                let fits = |own: &&obligo_norm_engine::Deontic| {
                    overlap(
                        instance,
                        &Term::literal(
                            own.modality.name(),
                            [Term::Any, Term::Any, own.aim.clone(), Term::Any],
                        ),
                    )
                };
                let Some(deontic) = norm.deontic().filter(fits) else { continue };
                let is_authored = is_authored(model.subject.organisation, norm);
                match state {
                    // Only a wait leaves the compiler's obligations unfulfilled, and it writes a cell.
                    "unfulfilled" if !is_authored => {}
                    // A goal's obligation is active just as long as its condition holds.
                    "active" if !is_authored && norm.id.as_str() == "ngoal" => {
                        let own =
                            self.resolve(model, &program.reads_if(&norm.condition, &deontic.aim, aim)?)?;
                        inputs.extend(own.into_iter().map(|(node, sign)| (node, sign != *negated)));
                    }
                    _ => {
                        let memory =
                            self.memory(model, position, if is_authored { &Term::Any } else { aim })?;
                        inputs.extend([(memory, false), (memory, true)]);
                    }
                }
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        Some(inputs)
    }

    /// The cell for the instances of a norm that have an aim. All that the norm reads for them is observed.
    pub fn memory(&mut self, model: &Model<'_>, position: usize, aim: &Term) -> Option<u32> {
        if let Some(known) = self.memories.get(&(position, aim.clone())) {
            return Some(*known);
        }
        let cell = self.add(None, Kind::Cell);
        self.memories.insert((position, aim.clone()), cell);
        let program = model.rehearsal.start().program();
        let norm = program.norms().nth(position)?;
        let own_aim = norm.deontic().map_or(&Term::Any, |own| &own.aim);
        let reads = formulas_of(norm).into_iter().map(|formula| program.reads_if(&formula, own_aim, aim));
        let mut reads = reads.collect::<Option<Vec<_>>>()?.concat();
        // Whether a prohibition meets an obligation depends on what is owed at the time.
        if let ("done", [_, goal, _]) | ("satisfied", [_, goal]) = own_aim.shape() {
            let patterns = [literal!("goal_owed", goal), literal!("agent_committed", Term::Any, Term::Any)];
            reads.extend(patterns.map(|pattern| Read { pattern, negated: false }));
        }
        for (node, _) in self.resolve(model, &reads)? {
            self.connect(&[(node, false), (node, true)], cell);
            self.observed.push(node);
        }
        Some(cell)
    }

    fn add_assertions(
        &mut self,
        model: &Model<'_>,
        program: &Program,
        norm: &Arc<Norm>,
        fact: &Term,
    ) -> Option<()> {
        for (atom, node) in self.entries(fact).cloned().collect::<Vec<_>>() {
            for (input, negated) in self.resolve(model, &program.reads_if(&norm.condition, fact, &atom)?)? {
                let signal = rise(input) + u32::from(negated);
                self.targets[signal as usize].push(rise(node));
                self.assertions.push((signal, node));
            }
        }
        Some(())
    }

    /// For each signal, whether these may bring it about in any state.
    pub fn cone(&self, signals: &[Signal]) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.targets.len()], signals.to_vec());
        while let Some(signal) = pending.pop() {
            if !std::mem::replace(&mut reached[signal as usize], true) {
                pending.extend(&self.targets[signal as usize]);
            }
        }
        reached
    }

    /// The stored facts that are false whenever a node is true.
    pub fn excluded_by(&self, node: u32) -> Vec<u32> {
        let (mut found, mut pending) = (Vec::new(), vec![(node, true)]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some((node, value)) = pending.pop() {
            match &self.kinds[node as usize] {
                _ if !seen.insert((node, value)) => {}
                Kind::Stored if !value => found.push(node),
                Kind::Gate(threshold, inputs)
                    if *threshold as usize == if value { inputs.len() } else { 1 } =>
                {
                    pending.extend(inputs.iter().map(|(input, negated)| (*input, value != *negated)));
                }
                _ => {}
            }
        }
        found
    }
}
