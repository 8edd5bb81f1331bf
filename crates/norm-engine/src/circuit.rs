//! The ground part of a program, as a circuit of gates that all its engines share.

use std::ops::Range;

use obligo_logic::Term;
use smallvec::SmallVec;

/// A gate with more inputs than this keeps a count of the true ones instead of looking at them.
const NARROW: usize = 4;

const NO_GATE: u32 = u32::MAX;

/// A node, or its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wire(u32);

impl Wire {
    pub fn new(node: u32, negated: bool) -> Self {
        Self(node << 1 | u32::from(negated))
    }

    pub fn node(self) -> u32 {
        self.0 >> 1
    }

    pub fn negated(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Where a node gets its value from.
pub(crate) enum Source {
    /// It is a fact that operations add and remove.
    Stored,
    /// It is true if one of these queries proves it.
    Solved(SmallVec<[u32; 2]>),
    /// It is true if at least `threshold` of the inputs are.
    Gate { threshold: u32, inputs: SmallVec<[Wire; 4]> },
}

/// A list of wires for each node, all in one array. Neighbouring nodes then share the processor's cache
/// lines, which is what an operation on a large circuit spends its time on.
#[derive(Default)]
struct Wiring {
    starts: Vec<u32>,
    wires: Vec<Wire>,
}

impl Wiring {
    fn new<'w>(lists: impl Iterator<Item = &'w [Wire]>) -> Self {
        let mut all = Self { starts: vec![0], wires: Vec::new() };
        for list in lists {
            all.wires.extend(list);
            all.starts.push(all.wires.len() as u32);
        }
        all
    }

    #[inline(always)]
    fn of(&self, node: u32) -> &[Wire] {
        &self.wires[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// When a node is true. One that is no gate has the threshold [`NO_GATE`].
#[derive(Clone, Copy)]
struct Gate {
    threshold: u32,
    /// The position of its count among the [`Signals`] if it is wide, and else 0.
    counter: u32,
}

/// Ground facts and the tabled predicates that follow from them.
///
/// The first nodes are *atoms*: ground literals, those of one predicate side by side. The rest are the
/// gates in between. An engine holds one bit for each, so a change travels only as far as it changes
/// something, and a goal with thousands of sub-goals costs no more than one with two.
#[derive(Default)]
pub(crate) struct Circuit {
    pub nodes: Vec<Source>,
    /// The literal of each atom, and the position of its predicate in the program.
    pub atoms: Vec<(Term, u32)>,
    gates: Vec<Gate>,
    inputs: Wiring,
    /// The gates that read each node.
    outputs: Wiring,
}

/// The state of one engine's circuit: a bit for each node, and then the counts of the wide gates.
#[derive(Clone, Default)]
pub(crate) struct Signals(Box<[u32]>);

impl Signals {
    #[inline]
    pub fn get(&self, node: u32) -> bool {
        self.0[node as usize / 32] >> (node % 32) & 1 == 1
    }

    /// The true nodes in a range, in order.
    #[inline]
    pub fn among(&self, range: Range<u32>) -> Among<'_> {
        Among(&self.0, range)
    }
}

/// The true nodes in what is left of a range.
pub(crate) struct Among<'s>(&'s [u32], Range<u32>);

impl Iterator for Among<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let Self(words, Range { start: at, end }) = self;
        while at < end {
            let rest = words[*at as usize / 32] >> (*at % 32);
            if rest != 0 {
                *at += rest.trailing_zeros() + 1;
                return (at <= end).then_some(*at - 1);
            }
            *at = (*at / 32 + 1) * 32;
        }
        None
    }
}

impl Circuit {
    /// Connects the nodes, and gives the state in which all are false.
    pub fn new(sources: Vec<Source>, atoms: Vec<(Term, u32)>) -> (Self, Signals) {
        let mut words = vec![0; sources.len().div_ceil(32)];
        let mut outputs = vec![SmallVec::<[Wire; 4]>::new(); sources.len()];
        let mut gates = vec![Gate { threshold: NO_GATE, counter: 0 }; sources.len()];
        for (gate, source) in sources.iter().enumerate() {
            let Source::Gate { threshold, inputs } = source else { continue };
            gates[gate].threshold = *threshold;
            for input in inputs {
                outputs[input.node() as usize].push(Wire::new(gate as u32, input.negated()));
            }
            if inputs.len() > NARROW {
                gates[gate].counter = words.len() as u32;
                words.push(inputs.iter().filter(|input| input.negated()).count() as u32);
            }
        }
        let inputs =
            sources.iter().map(|own| if let Source::Gate { inputs, .. } = own { &inputs[..] } else { &[] });
        let (inputs, outputs) = (Wiring::new(inputs), Wiring::new(outputs.iter().map(|own| &own[..])));
        (Self { nodes: sources, atoms, gates, inputs, outputs }, Signals(words.into()))
    }

    /// Turns a node over, and names the gates that may have to follow.
    #[inline(always)]
    pub fn flip(&self, signals: &mut Signals, node: u32, mut affected: impl FnMut(u32)) {
        signals.0[node as usize / 32] ^= 1 << (node % 32);
        let value = signals.get(node);
        for output in self.outputs.of(node) {
            if let counter @ 1.. = self.gates[output.node() as usize].counter {
                let count = &mut signals.0[counter as usize];
                *count = if value == output.negated() { *count - 1 } else { *count + 1 };
            }
            // An input that turns true can only turn a gate true, and one that turns false only false.
            if signals.get(output.node()) == (value == output.negated()) {
                affected(output.node());
            }
        }
    }

    /// Whether a gate's bit disagrees with its inputs.
    #[inline]
    pub fn is_stale(&self, signals: &Signals, gate: u32) -> bool {
        let Gate { threshold, counter } = self.gates[gate as usize];
        let count = match counter {
            0 => self
                .inputs
                .of(gate)
                .iter()
                .map(|input| u32::from(signals.get(input.node()) != input.negated()))
                .sum(),
            _ => signals.0[counter as usize],
        };
        threshold != NO_GATE && (count >= threshold) != signals.get(gate)
    }

    /// The nodes, each after its inputs; or an atom that depends on itself.
    pub fn in_order(&self) -> Result<Vec<u32>, &Term> {
        let mut waiting: Vec<usize> =
            (0..self.gates.len() as u32).map(|node| self.inputs.of(node).len()).collect();
        let mut order: Vec<u32> =
            (0..waiting.len() as u32).filter(|node| waiting[*node as usize] == 0).collect();
        let mut next = 0;
        while let Some(node) = order.get(next) {
            for output in self.outputs.of(*node) {
                waiting[output.node() as usize] -= 1;
                if waiting[output.node() as usize] == 0 {
                    order.push(output.node());
                }
            }
            next += 1;
        }
        match self.atoms.iter().zip(&waiting).find(|(_, inputs)| **inputs > 0) {
            Some(((atom, _), _)) => Err(atom),
            None => Ok(order),
        }
    }
}
