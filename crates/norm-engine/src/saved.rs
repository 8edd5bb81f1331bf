//! An engine's state as plain data, in the words of its program and not of how that was compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Sym, Term, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::rows::{NEVER, Rows, Status};
use crate::seeds::Target;
use crate::{Consequence, Engine, Program, Refusal, Work};

/// Engines of up to so many facts are compared fact by fact.
const FEW: usize = 64;

type Listed<'t> = SmallVec<[&'t Term; FEW]>;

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
        Self::load_parts((program, None), saved.facts.iter(), &saved.bindings, saved.next_serial, work)
    }

    /// [`load`](Self::load), for a state whose fields are kept apart. `like` is a settled engine that may
    /// have much the same facts, so that only what follows from the others has to be derived.
    pub fn load_parts<'s>(
        (program, like): (&Arc<Program>, Option<&Self>),
        facts: impl Iterator<Item = &'s Term>,
        bindings: &BTreeMap<u64, Binding>,
        next_serial: u64,
        work: &mut Work,
    ) -> Result<Self, Refusal> {
        let mut facts: Listed = facts.collect();
        let like = like.filter(|like| Arc::ptr_eq(like.program(), program));
        let mut engine = match like.and_then(|like| Some((like, like.difference(&facts)?))) {
            Some((like, (surplus, missing))) => {
                facts = missing;
                like.without(&surplus, work)?
            }
            None => Self::empty(program, work),
        };
        for fact in facts {
            engine.assert(work, fact.clone())?;
        }
        engine.derive_tabled(work)?;
        // The saved state is where the operation starts from.
        work.events.clear();
        work.flips.clear();
        for (serial, binding) in bindings {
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
        engine.rows.next_serial = engine.rows.next_serial.max(next_serial);
        Ok(engine)
    }

    /// The facts to remove and then to add, so that it has these, and those of each predicate in their
    /// order. There are none if that would be more work than adding all.
    fn difference<'e, 's>(&'e self, wanted: &[&'s Term]) -> Option<(Listed<'e>, Listed<'s>)> {
        let (mut surplus, mut missing): (Listed, Listed) =
            (self.facts().take(FEW + 1).collect(), Listed::new());
        if wanted.len().max(surplus.len()) > FEW {
            return None;
        }
        for &fact in wanted {
            let is_akin = |other: &&Term| other.name() == fact.name();
            match surplus.iter().position(is_akin) {
                Some(at) if surplus[at] == fact && !missing.iter().any(is_akin) => drop(surplus.remove(at)),
                _ => missing.push(fact),
            }
        }
        (surplus.len() + missing.len() < wanted.len()).then_some((surplus, missing))
    }

    /// A copy without some of its facts and without rows, in the middle of an operation that will find
    /// the bindings of all norms.
    fn without(&self, facts: &[&Term], work: &mut Work) -> Result<Self, Refusal> {
        let mut engine = Self { store: self.store.clone(), rows: Rows::default() };
        // Any other norm has no binding now, and gains one only by way of a changed fact.
        for (norm, compiled) in (0..).zip(&self.program().norms) {
            if self.rows.may_have(norm) || matches!(compiled.norm.consequence, Consequence::Assert(_)) {
                engine.agenda(work, Target::Condition(norm)).close(Target::Condition(norm));
            }
        }
        facts.iter().try_for_each(|fact| engine.retract(work, fact).map(drop)).map(|()| engine)
    }
}
