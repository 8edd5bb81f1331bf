//! Brings what follows from the facts up to date: the circuit, solved rules, and norms that assert.

use obligo_logic::{Bindings, Diagnostic, Fault, Solver, Term};

use crate::circuit::Source;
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

/// Starts a search in which the variables of a key have these values.
#[inline]
pub(crate) fn prebind(bindings: &mut Bindings, width: usize, key: &[Term], values: &[Term]) -> bool {
    bindings.restart(width);
    for (part, value) in key.iter().zip(values) {
        match part {
            _ if matches!(value, Term::Any) => {}
            // Nothing undoes these bindings, so they need no trail.
            Term::Var(slot, _)
                if matches!(bindings.slots[*slot as usize], Term::Any) && value.is_ground() =>
            {
                std::mem::forget(std::mem::replace(&mut bindings.slots[*slot as usize], value.clone()));
            }
            _ if bindings.unify(part, 0, value, 0) => {}
            _ => return false,
        }
    }
    true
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
                let target = seed.target_for(added);
                if !matches!(target, Target::Instances(norm) | Target::Holding(norm) if self.rows.of_norm(norm).is_none()) {
                    let agenda = self.choose(target, [&mut work.rules, &mut work.assertions, &mut work.norms]);
                    seed.sow(fact, &self.store, &mut work.bindings, (agenda, target));
                }
            });
        }
        for target in &self.store.program.always {
            self.agenda(work, *target).close(*target);
        }
        for norm in &self.rows.unpredictable {
            work.norms.close(Target::Instances(*norm));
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
                && self.rows.unpredictable.is_empty())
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
            for fact in &mut self.assertions(work) {
                self.assert(work, std::mem::take(fact))?;
            }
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
            let Solved { rule, predicate, .. } = &self.store.program.solved[position as usize];
            let definition = self.store.program.predicates.get(*predicate);
            let mut atoms = std::mem::take(&mut work.scratch);
            if prebind(&mut work.bindings, rule.width(), rule.head().args(), values) {
                let search = (&mut Solver::new(&mut work.bindings, &self.store), rule.head(), 0);
                let _ = self.store.scan_atoms(definition, false, search, |_, atom| {
                    atoms.push(atom);
                    Ok(false)
                });
            }
            atoms.retain(|atom| self.is_proved(work, *atom) != self.store.signals.get(*atom));
            atoms.drain(..).for_each(|atom| self.flip(work, atom));
            work.scratch = atoms;
            if work.flips.len() > most {
                return Err(Refusal::error(Diagnostic::error(
                    "tabled rules go on contradicting each other without end",
                )));
            }
        }
    }

    fn is_proved(&self, work: &mut Work, atom: u32) -> bool {
        let Source::Solved(rules) = &self.store.program.circuit.nodes[atom as usize].source else {
            return false;
        };
        rules.iter().any(|position| {
            let Solved { rule, proof, .. } = &self.store.program.solved[*position as usize];
            let literal = self.store.atom(atom);
            prebind(&mut work.bindings, rule.width(), rule.head().args(), literal.args())
                && Solver::new(&mut work.bindings, &self.store).holds(proof, 0).unwrap_or_else(|fault| {
                    work.warnings
                        .push(Diagnostic::warning(format!("`{literal}` cannot be evaluated: {fault}")));
                    false
                })
        })
    }

    /// The facts that norms want to assert now, all judged on the same state.
    fn assertions(&self, work: &mut Work) -> obligo_logic::Terms {
        let mut facts = obligo_logic::Terms::new();
        while let Some((Target::Condition(position), values)) = work.assertions.pop() {
            let compiled = &self.store.program.norms[position as usize];
            let Consequence::Assert(fact) = &compiled.norm.consequence else { continue };
            prebind(&mut work.bindings, compiled.norm.width, compiled.row.args(), values);
            let searched =
                Solver::new(&mut work.bindings, &self.store).solve(&compiled.condition, 0, &mut |solver| {
                    facts.push(solver.value(fact, 0)?);
                    Ok(false)
                });
            work.warnings.extend(searched.err().map(|fault| trouble(&compiled.norm, &fault)));
        }
        facts
    }
}
