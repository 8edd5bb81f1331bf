//! Brings what follows from the facts up to date: the circuit, solved rules, and norms that assert.

use obligo_logic::{Diagnostic, Fault, Term};

use crate::circuit::Source;
use crate::frame::Frame;
use crate::ground::Solved;
use crate::seeds::Target;
use crate::store::UNMENTIONED;
use crate::work::Agenda;
use crate::{Consequence, Engine, Norm, Refusal, Work};

/// How many waves of consequences one operation may have, beyond one for each node of the circuit.
pub(crate) const MAX_WAVES: usize = 10_000;

/// A fault in one of a norm's formulas, at the norm.
pub(crate) fn trouble(norm: &Norm, fault: &Fault) -> Diagnostic {
    norm.place(Diagnostic::warning(format!("norm `{}` cannot be evaluated: {fault}", norm.id)))
}

impl Engine {
    #[inline]
    pub(crate) fn agenda<'w>(&self, work: &'w mut Work, target: Target) -> &'w mut Agenda {
        self.choose(target, [&mut work.rules, &mut work.assertions, &mut work.norms])
    }

    #[inline]
    fn choose<'w>(&self, target: Target, [rules, assertions, norms]: [&'w mut Agenda; 3]) -> &'w mut Agenda {
        let asserts = |norm: u32| {
            matches!(self.store.program.norms[norm as usize].norm.consequence, Consequence::Assert(_))
        };
        match target {
            Target::Rule(_) => rules,
            Target::Condition(norm) if asserts(norm) => assertions,
            _ => norms,
        }
    }

    /// Notes what a fact that comes or goes may affect. The fact must be there now.
    #[inline]
    pub(crate) fn sow(&self, work: &mut Work, predicate: u32, fact: &Term, added: bool) {
        if predicate != UNMENTIONED {
            self.store.program.predicates.get(predicate).seeds.each(fact, |seed| {
                let Work { rules, assertions, norms, touched, doubted, bindings, .. } = work;
                // Many rows are found by way of the agenda, which drops a key that comes again and again.
                let (few, program) = (self.rows.are_few(), &self.store.program);
                let (norm, rows) = match seed.target_for(added) {
                    Target::Instances(norm) | Target::Holding(norm) if !self.rows.may_have(norm) => return,
                    Target::Instances(norm) if few => (norm, touched),
                    Target::Holding(norm) if few && program.norms[norm as usize].takes_rows => {
                        (norm, doubted)
                    }
                    target => {
                        let agenda = self.choose(target, [rules, assertions, norms]);
                        return seed.sow(fact, &self.store, &mut bindings.work, |frame, _| {
                            agenda.add(
                                target,
                                seed.key.iter().map(|part| frame.constant(part).unwrap_or_default()),
                            )
                        });
                    }
                };
                seed.sow(fact, &self.store, &mut bindings.work, |frame, work| {
                    self.rows.matching(norm, (frame, &seed.key), work, rows)
                });
            });
        }
        for target in &self.store.program.always {
            self.agenda(work, *target).close(*target);
        }
        if !self.rows.is_predictable() {
            self.rows.unpredictable().for_each(|norm| work.norms.close(Target::Instances(norm)));
        }
    }

    /// Turns a node of the circuit over.
    #[inline]
    pub(crate) fn flip(&mut self, work: &mut Work, node: u32) {
        let was_true = self.store.signals.get(node);
        if was_true {
            self.sow_atom(work, node, false);
        }
        self.store.program.circuit.flip(&mut self.store.signals, node, |gate| work.gates.push(gate));
        work.flips.push(node);
        if !was_true {
            self.sow_atom(work, node, true);
        }
    }

    #[inline(always)]
    fn sow_atom(&self, work: &mut Work, node: u32, added: bool) {
        let program = &*self.store.program;
        if let Some((literal, predicate)) = program.circuit.atoms.get(node as usize)
            && !(program.predicates.get(*predicate).seeds.is_empty()
                && program.always.is_empty()
                && self.rows.is_predictable())
        {
            self.sow(work, *predicate, literal, added);
        }
    }

    /// Runs until no tabled fact is out of date and no norm has anything left to assert.
    pub(crate) fn derive(&mut self, work: &mut Work) -> Result<(), Refusal> {
        for _ in 0..self.most_waves() {
            if !work.gates.is_empty() || !work.rules.is_empty() {
                self.derive_tabled(work)?;
            }
            if work.assertions.is_empty() {
                return Ok(());
            }
            let mut facts = self.assertions(work);
            facts.drain(..).try_for_each(|fact| self.assert(work, fact).map(drop))?;
            work.values = facts;
        }
        Err(Refusal::error(Diagnostic::error("norms go on asserting facts without end")))
    }

    fn most_waves(&self) -> usize {
        MAX_WAVES + self.store.program.circuit.nodes.len()
    }

    /// Runs until no tabled fact is out of date.
    pub(crate) fn derive_tabled(&mut self, work: &mut Work) -> Result<(), Refusal> {
        let most = work.flips.len() + 100 * self.most_waves();
        loop {
            while let Some(gate) = work.gates.pop() {
                work.bindings.work += 1;
                if self.store.program.circuit.is_stale(&self.store.signals, gate) {
                    self.flip(work, gate);
                }
            }
            let Some((Target::Rule(position), values)) = work.rules.pop() else { return Ok(()) };
            let Solved { head, predicate, .. } = &self.store.program.solved[position as usize];
            let definition = self.store.program.predicates.get(*predicate);
            let mut atoms = std::mem::take(&mut work.scratch);
            let mut frame = Frame::new();
            if frame.prebind(head.args(), values).unwrap_or(true) {
                atoms.extend(self.store.atoms(definition, false, (&frame, head, 0)));
            }
            atoms.retain(|atom| match &self.store.program.circuit.nodes[*atom as usize] {
                Source::Solved(rules) if rules.contains(&position) => {
                    self.is_proved(work, *atom, rules) != self.store.signals.get(*atom)
                }
                _ => false,
            });
            atoms.drain(..).for_each(|atom| self.flip(work, atom));
            work.scratch = atoms;
            if work.flips.len() > most {
                return Err(Refusal::error(Diagnostic::error(
                    "tabled rules go on contradicting each other without end",
                )));
            }
        }
    }

    fn is_proved(&self, work: &mut Work, atom: u32, rules: &[u32]) -> bool {
        let literal = self.store.atom(atom);
        rules.iter().any(|position| {
            let proof = &self.store.program.proofs[*position as usize];
            proof.holds(&self.store, &mut work.bindings, literal.args()).unwrap_or_else(|fault| {
                work.warnings.push(Diagnostic::warning(format!("`{literal}` cannot be evaluated: {fault}")));
                false
            })
        })
    }

    /// The facts that norms want to assert now, all judged on the same state.
    fn assertions(&self, work: &mut Work) -> Vec<Term> {
        let mut facts = std::mem::take(&mut work.values);
        while let Some((Target::Condition(position), values)) = work.assertions.pop() {
            let compiled = &self.store.program.norms[position as usize];
            let Consequence::Assert(fact) = &compiled.norm.consequence else { continue };
            let (search, fact) = ((&self.store, &mut work.bindings), std::slice::from_ref(fact));
            if let (_, Some(fault)) = compiled.condition.solutions(search, values, fact, &mut facts) {
                work.warnings.push(trouble(&compiled.norm, &fault));
            }
        }
        facts
    }
}
