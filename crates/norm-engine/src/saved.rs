//! An engine's state as plain data, in the words of its program and not of how that was compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Sym, Term, Time};
use serde::{Deserialize, Serialize};

use crate::rows::{NEVER, Status};
use crate::seeds::Target;
use crate::{Engine, Program, Refusal, Work};

/// A binding of a norm whose condition holds, or whose instance is active.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The norm's id.
    pub norm: Sym,
    /// How many norms with that id come before it.
    pub ordinal: u32,
    /// The value of each variable, by name.
    pub values: Vec<(Sym, Term)>,
    /// Whether the condition holds.
    pub holds: bool,
    /// Whether it has had an instance since the condition became true.
    pub fired: bool,
    /// Whether that instance is active.
    pub active: bool,
    /// When the instance ends.
    pub deadline: Option<Time>,
}

/// All that an engine knows. The rest is derived again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The added facts, those of each predicate in order.
    pub facts: Vec<Term>,
    /// The bindings, by numbers that order them by age.
    pub bindings: BTreeMap<u64, Binding>,
    /// The number that the next binding gets.
    pub next_serial: u64,
}

impl Engine {
    fn binding(&self, position: u32) -> (u64, Binding) {
        let (row, instance) = (&self.rows[position], self.instance(position));
        let Status { holds, fired, active, .. } = row.status;
        let values = instance.bindings().map(|(name, value)| (name.to_name(), value.clone())).collect();
        let (norm, ordinal) = (instance.norm().id.clone(), instance.compiled.ordinal);
        (row.serial, Binding { norm, ordinal, values, holds, fired, active, deadline: instance.deadline() })
    }

    /// Its state between two operations.
    pub fn save(&self) -> Saved {
        let bindings = self.rows.by_age().into_iter().map(|position| self.binding(position)).collect();
        Saved { facts: self.store.facts().cloned().collect(), bindings, next_serial: self.rows.next_serial }
    }

    /// How a committed operation changed [`Saved::bindings`]: `None` for those that went.
    pub fn changed_bindings(&self, work: &Work) -> BTreeMap<u64, Option<Binding>> {
        let changed = work.changed_rows.iter().map(|position| self.binding(*position));
        let gone = work.dropped_rows.iter().map(|serial| (*serial, None));
        gone.chain(changed.map(|(serial, binding)| (serial, Some(binding)))).collect()
    }

    /// An engine in a saved state, in the middle of an operation that changes nothing unless the program
    /// has grown since.
    pub fn load(program: &Arc<Program>, saved: &Saved, work: &mut Work) -> Result<Self, Refusal> {
        let mut engine = Self::empty(program, work);
        for fact in &saved.facts {
            engine.assert(work, fact.clone())?;
        }
        engine.derive_tabled(work)?;
        // The saved state is where the operation starts from.
        work.events.clear();
        work.flips.clear();
        for (serial, binding) in &saved.bindings {
            let is_it = |compiled: &Arc<crate::program::Compiled>| {
                compiled.norm.id == binding.norm && compiled.ordinal == binding.ordinal
            };
            let norm = program.norms.iter().position(is_it).ok_or_else(|| {
                Refusal::error(Diagnostic::error(format!(
                    "the saved state needs a norm `{}`, which is gone",
                    binding.norm
                )))
            })?;
            let value = |name: &Term| {
                let found = binding.values.iter().find(|(own, _)| name.as_str() == Some(own.as_str()));
                found.map(|(_, value)| value.clone()).unwrap_or_default()
            };
            engine.rows.next_serial = *serial;
            let mut values: Vec<Term> = program.norms[norm].names.iter().map(value).collect();
            let position = engine.rows.add(norm as u32, &program.norms[norm], &mut values);
            let Binding { holds, fired, active, deadline, .. } = *binding;
            engine.rows.set(position, Status { holds, fired, active, deadline: deadline.unwrap_or(NEVER) });
        }
        // New rules may have changed what holds of these bindings.
        for norm in engine.rows.norms() {
            work.norms.close(Target::Holding(norm));
            work.norms.close(Target::Instances(norm));
        }
        engine.rows.next_serial = engine.rows.next_serial.max(saved.next_serial);
        Ok(engine)
    }
}
