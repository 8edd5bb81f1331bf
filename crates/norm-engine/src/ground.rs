//! Builds the circuit: lays out each tabled rule once for every combination of fixed facts.

use obligo_logic::{Bindings, Diagnostic, Fault, Op, Solver, Term};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::circuit::{Circuit, Signals, Source, Wire};
use crate::definition::{Kind, Predicates};
use crate::frame::WIDTH;

/// The most nodes that a circuit may have.
const MAX_NODES: usize = 20_000_000;

/// A conjunct of a tabled rule, as far as grounding can follow it.
enum Part<'t> {
    /// It reads only fixed facts, and is solved now.
    Fixed(&'t Term),
    /// A stored or tabled literal, which must be ground by then.
    Atom(&'t Term, u32),
    Not(Vec<Part<'t>>),
    Or([Vec<Part<'t>>; 2]),
}

/// A ground formula, with negation only on its wires. `All` of nothing is true, `Any` of nothing false.
enum Formula {
    Wire(Wire),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    fn join(all: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part, all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => flat.extend(inner),
                (Self::Any(inner), true) if inner.is_empty() => return Self::Any(inner),
                (Self::All(inner), false) if inner.is_empty() => return Self::All(inner),
                (other, _) => flat.push(other),
            }
        }
        match (flat.len(), all) {
            (1, _) => flat.swap_remove(0),
            (_, true) => Self::All(flat),
            (_, false) => Self::Any(flat),
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Wire(wire) => Self::Wire(Wire::new(wire.node(), !wire.negated())),
            Self::All(parts) => Self::Any(parts.into_iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Self::negated).collect()),
        }
    }
}

/// A tabled rule that could not be wired.
pub(crate) struct Solved {
    pub rule: Term,
    /// Its head, with `_` for the variables that a frame has no room for.
    pub head: Term,
    /// The position of its predicate.
    pub predicate: u32,
    /// What is left to prove of its body for an atom of its domain.
    pub proof: Term,
}

/// The circuit, its state with all nodes false, and the rules that could not be wired. An atom of
/// those is [`Source::Solved`] by the rules at its positions in that list.
pub(crate) fn ground(predicates: &Predicates) -> Result<(Circuit, Signals, Vec<Solved>), Diagnostic> {
    let mut builder =
        Builder { predicates, numbers: FxHashMap::default(), atoms: Vec::new(), sources: Vec::new() };
    let tabled = || predicates.iter().filter(|(_, definition)| definition.kind == Kind::Tabled);
    let mut domains = Vec::new();
    for (position, definition) in tabled() {
        let rules = definition.clauses.iter().map(|rule| Ok((rule, builder.domain(rule, position)?)));
        domains.push(rules.collect::<Result<Vec<_>, Fault>>().map_err(|fault| {
            Diagnostic::error(format!("`{}` cannot be tabled: {fault}", definition.predicate))
        })?);
    }
    let mut solved = Vec::new();
    for ((predicate, _), rules) in tabled().zip(domains) {
        if let Some(formulas) = builder.wire_rules(&rules) {
            for (atom, alternatives) in formulas {
                builder.sources[atom as usize] = builder.gate(Formula::join(false, alternatives));
            }
            continue;
        }
        for (rule, atoms) in rules.into_iter().filter(|(_, atoms)| !atoms.is_empty()) {
            for atom in atoms {
                match &mut builder.sources[atom as usize] {
                    Source::Solved(queries) => queries.push(solved.len() as u32),
                    other => *other = Source::Solved(smallvec![solved.len() as u32]),
                }
            }
            let mut fitting = |slot, variable: &Term| if slot < WIDTH { variable.clone() } else { Term::Any };
            let head = rule.head().map_variables(&mut fitting);
            solved.push(Solved { rule: rule.clone(), head, predicate, proof: proof(rule, predicates) });
        }
    }
    let (circuit, signals) = builder.finish();
    Ok((circuit, signals, solved))
}

/// A rule's body, without the leading fixed conjuncts unless they bind something that the rest needs.
fn proof(rule: &Term, predicates: &Predicates) -> Term {
    let conjuncts = body(rule).conjuncts();
    let (leading, rest) =
        conjuncts.split_at(conjuncts.iter().take_while(|part| predicates.is_fixed(part)).count());
    let mut needed = false;
    for part in leading {
        part.visit_variables(&mut |slot, _| {
            needed |= !mentions(rule.head(), slot) && rest.iter().any(|later| mentions(later, slot));
        });
    }
    if needed { body(rule).clone() } else { Term::conjunction(rest.iter().copied().cloned()) }
}

/// The body of a clause; that of a fact is `true`.
pub(crate) fn body(clause: &Term) -> &Term {
    const TRUE: &Term = &obligo_logic::atom!("true");
    if clause.op() == Some(Op::Rule) { &clause.args()[1] } else { TRUE }
}

struct Builder<'p> {
    predicates: &'p Predicates,
    numbers: FxHashMap<Term, u32>,
    /// For each node, its literal and predicate if it is an atom.
    atoms: Vec<Option<(Term, u32)>>,
    sources: Vec<Source>,
}

impl Builder<'_> {
    fn node(&mut self, atom: Option<(Term, u32)>, source: Source) -> u32 {
        self.atoms.push(atom);
        self.sources.push(source);
        self.sources.len() as u32 - 1
    }

    fn atom(&mut self, literal: Term, predicate: u32) -> u32 {
        if let Some(known) = self.numbers.get(&literal) {
            return *known;
        }
        let node = self.node(Some((literal.clone(), predicate)), Source::Stored);
        self.numbers.insert(literal, node);
        node
    }

    /// The atoms that a rule may prove: its head in each solution of its leading fixed conjuncts.
    fn domain(&mut self, rule: &Term, predicate: u32) -> Result<Vec<u32>, Fault> {
        let leading = body(rule).conjuncts().into_iter().take_while(|part| self.predicates.is_fixed(part));
        let generator = Term::conjunction(leading.cloned().collect::<Vec<_>>());
        let mut atoms = Vec::new();
        let mut bindings = Bindings::with_slots(rule.width());
        Solver::new(&mut bindings, self.predicates).solve(&generator, 0, &mut |solver| {
            let head = solver.value(rule.head(), 0)?;
            if !head.is_constant() {
                return Err(Fault::arguments(format!(
                    "fixed facts at the start of the rule must bind all of `{head}`"
                )));
            }
            if atoms.len().max(self.sources.len()) > MAX_NODES {
                return Err(Fault::limit(format!(
                    "it has more than {MAX_NODES} combinations of fixed facts"
                )));
            }
            atoms.push(self.atom(head, predicate));
            Ok(false)
        })?;
        atoms.sort_unstable();
        atoms.dedup();
        Ok(atoms)
    }

    /// The alternatives for each atom of one predicate, unless some rule of it needs solving.
    fn wire_rules(
        &mut self,
        rules: &[(&Term, Vec<u32>)],
    ) -> Option<std::collections::BTreeMap<u32, Vec<Formula>>> {
        let plans: Vec<_> =
            rules.iter().map(|(rule, _)| self.plan(body(rule), rule.head())).collect::<Option<_>>()?;
        let mut formulas = std::collections::BTreeMap::<u32, Vec<Formula>>::new();
        let mut bindings = Bindings::default();
        for ((rule, atoms), plan) in rules.iter().zip(&plans) {
            for atom in atoms {
                bindings.reset(rule.width());
                bindings.unify(rule.head(), 0, &self.atoms[*atom as usize].as_ref()?.0, 0);
                let formula = self.wire(plan, &mut Solver::new(&mut bindings, self.predicates)).ok()?;
                formulas.entry(*atom).or_default().push(formula);
            }
        }
        Some(formulas)
    }

    /// `known` holds the variables that are bound before the formula.
    fn plan<'t>(&self, formula: &'t Term, known: &Term) -> Option<Vec<Part<'t>>> {
        let conjuncts = formula.conjuncts();
        let mut parts = Vec::new();
        for (at, conjunct) in conjuncts.iter().enumerate() {
            let generators = conjuncts[..at].iter().filter(|earlier| earlier.is_literal()).copied();
            let known = Term::list(generators.chain([known]).cloned());
            parts.push(match (conjunct.op()?, conjunct.args()) {
                _ if self.predicates.is_fixed(conjunct) => Part::Fixed(conjunct),
                (Op::Not, [inner]) => Part::Not(self.plan(inner, &known)?),
                (Op::Or, [left, right]) => {
                    // Each side is wired on its own, so it must bind nothing that comes after.
                    let mut binds_later = false;
                    conjunct.visit_variables(&mut |slot, _| {
                        binds_later |= !mentions(&known, slot)
                            && conjuncts[at + 1..].iter().any(|later| mentions(later, slot));
                    });
                    Part::Or([self.plan(left, &known)?, self.plan(right, &known).filter(|_| !binds_later)?])
                }
                (Op::Literal, _) if conjunct.annotations().is_empty() && !conjunct.has_expression() => {
                    let (position, definition) = self.predicates.find(conjunct)?;
                    Part::Atom(conjunct, (definition.kind != Kind::View).then_some(position)?)
                }
                _ => return None,
            });
        }
        Some(parts)
    }

    fn wire(&mut self, parts: &[Part<'_>], solver: &mut Solver<'_>) -> Result<Formula, Fault> {
        let Some((first, rest)) = parts.split_first() else { return Ok(Formula::All(Vec::new())) };
        let first = match first {
            Part::Fixed(query) => {
                let mut alternatives = Vec::new();
                solver.solve(query, 0, &mut |solver| {
                    alternatives.push(self.wire(rest, solver)?);
                    Ok(false)
                })?;
                return Ok(Formula::join(false, alternatives));
            }
            Part::Atom(literal, predicate) => {
                let literal = solver.value(literal, 0)?;
                if !literal.is_constant() || self.sources.len() > MAX_NODES {
                    return Err(Fault::expected("a ground literal", &literal));
                }
                if self.predicates.get(*predicate).kind == Kind::Tabled
                    && !self.numbers.contains_key(&literal)
                {
                    return Ok(Formula::Any(Vec::new()));
                }
                Formula::Wire(Wire::new(self.atom(literal, *predicate), false))
            }
            Part::Not(inner) => self.wire(inner, solver)?.negated(),
            Part::Or([left, right]) => {
                Formula::join(false, [self.wire(left, solver)?, self.wire(right, solver)?])
            }
        };
        Ok(Formula::join(true, [first, self.wire(rest, solver)?]))
    }

    fn gate(&mut self, formula: Formula) -> Source {
        let (threshold, parts) = match formula {
            Formula::Wire(wire) => return Source::Gate { threshold: 1, inputs: smallvec![wire] },
            Formula::All(parts) => (parts.len() as u32, parts),
            Formula::Any(parts) => (1, parts),
        };
        let input = |part| match part {
            Formula::Wire(wire) => wire,
            inner => {
                let source = self.gate(inner);
                Wire::new(self.node(None, source), false)
            }
        };
        Source::Gate { threshold, inputs: parts.into_iter().map(input).collect::<SmallVec<_>>() }
    }

    /// Numbers the nodes anew, so that the atoms come first, by predicate.
    fn finish(self) -> (Circuit, Signals) {
        let mut nodes: Vec<_> = self.atoms.into_iter().zip(self.sources).enumerate().collect();
        nodes.sort_by_key(|(_, (atom, _))| atom.as_ref().map_or(u32::MAX, |(_, predicate)| *predicate));
        let mut numbers = vec![0; nodes.len()];
        nodes.iter().enumerate().for_each(|(new, (old, _))| numbers[*old] = new as u32);
        let (mut atoms, mut sources) = (Vec::new(), Vec::new());
        for (_, (atom, mut source)) in nodes {
            if let Source::Gate { inputs, .. } = &mut source {
                inputs
                    .iter_mut()
                    .for_each(|wire| *wire = Wire::new(numbers[wire.node() as usize], wire.negated()));
            }
            atoms.extend(atom);
            sources.push(source);
        }
        Circuit::new(sources, atoms)
    }
}

pub(crate) fn mentions(term: &Term, slot: u32) -> bool {
    let mut found = false;
    term.visit_variables(&mut |other, _| found |= other == slot);
    found
}
