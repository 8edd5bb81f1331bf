//! The plain twin of the engine. It solves every formula afresh at every turn, treats fixed and tabled
//! predicates as any others, keeps every outcome, and undoes an operation by keeping a copy.

use std::collections::BTreeMap;

use obligo_logic::{Bindings, Facts, Op, Solver, Sym, Term, Time, literal, sym};
use obligo_norm_engine::{Consequence, Deontic, Ending, Modality, Norm, Scope};

use crate::driver::{ENDLESS, Effect, Operation, describe};

const MAX_TURNS: usize = 200;

/// The position of a norm, and the values of the variables of its condition.
type Key = (usize, Vec<Term>);

#[derive(Clone)]
pub struct Twin<'s> {
    scope: &'s Scope,
    pub facts: Facts,
    now: Time,
    /// The bindings whose condition holds, and whether each has fired.
    holding: BTreeMap<Key, bool>,
    active: BTreeMap<Key, Option<Time>>,
    events: Vec<String>,
}

/// The variables that a condition has outside its negations and counts.
fn variables(formula: &Term, found: &mut Vec<Term>) {
    match formula {
        Term::Var(..) if !found.contains(formula) => found.push(formula.clone()),
        _ if matches!(formula.op(), Some(Op::Not | Op::Function(_))) => {}
        _ if formula.inner_query().is_some() => variables(formula.args().last().unwrap(), found),
        _ => formula.children().for_each(|child| variables(child, found)),
    }
}

fn row(norm: &Norm) -> Term {
    let mut found = Vec::new();
    variables(&norm.condition, &mut found);
    Term::list(found)
}

fn judges_attempts(norm: &Norm) -> bool {
    norm.condition.conjuncts()[0].shape().0 == "attempt"
}

impl<'s> Twin<'s> {
    pub fn new(scope: &'s Scope) -> (Self, Effect) {
        let (holding, active, events) = Default::default();
        let facts = scope.clauses.iter().cloned().collect();
        let mut twin = Self { scope, facts, now: 0, holding, active, events };
        let effect = twin.run(&Operation::Wait(0));
        (twin, effect)
    }

    pub fn run(&mut self, operation: &Operation) -> Effect {
        let before = self.clone();
        self.apply(operation).inspect_err(|_| *self = before)?;
        self.events.sort();
        Ok(std::mem::take(&mut self.events))
    }

    pub fn active(&self) -> Vec<(String, Option<Time>)> {
        let mut all: Vec<_> = self.active.iter().map(|(key, deadline)| (self.name(key), *deadline)).collect();
        all.sort();
        all
    }

    fn apply(&mut self, operation: &Operation) -> Result<(), String> {
        match operation {
            Operation::Add(fact) => {
                self.judge(literal!("attempt", literal!("add", fact)))?;
                self.facts.push(fact.clone());
            }
            Operation::Remove(fact) => drop(self.facts.remove(fact)),
            Operation::Wait(length) => self.now += length,
            Operation::Reload => {}
        }
        for _ in 0..MAX_TURNS {
            while self.assert_all() {}
            match (self.solve_conditions(), operation) {
                (Some(reason), Operation::Add(_) | Operation::Remove(_)) => return Err(reason),
                _ if self.end_all() || self.start_all() => {}
                _ => return Ok(()),
            }
        }
        Err(ENDLESS.to_owned())
    }

    fn judge(&mut self, attempt: Term) -> Result<(), String> {
        self.facts.push(attempt.clone());
        for norm in self.scope.norms.iter().filter(|norm| judges_attempts(norm)) {
            if let (Consequence::Fail(reason), [_, ..]) = (&norm.consequence, &self.all(norm, &Term::Nil)[..])
            {
                return Err(reason.shape().0.to_owned());
            }
        }
        self.facts.remove(&attempt);
        Ok(())
    }

    /// A template's value in each solution of a norm's condition.
    fn all(&self, norm: &Norm, template: &Term) -> Vec<Term> {
        let mut bindings = Bindings::with_slots(norm.width);
        Solver::new(&mut bindings, &self.facts).all(template, &norm.condition, 0).unwrap()
    }

    fn assert_all(&mut self) -> bool {
        let asserted = self.scope.norms.iter().flat_map(|norm| match &norm.consequence {
            Consequence::Assert(fact) => self.all(norm, fact),
            _ => Vec::new(),
        });
        let is_new = |fact: &Term| self.facts.relation(fact).is_none_or(|known| known.get(fact).is_none());
        let new: Vec<Term> = asserted.filter(is_new).collect();
        new.iter().for_each(|fact| self.facts.push(fact.clone()));
        !new.is_empty()
    }

    /// Gives the reason of the first regimented norm that has a new binding.
    fn solve_conditions(&mut self) -> Option<String> {
        let before = std::mem::take(&mut self.holding);
        let mut refusal = None;
        for (position, norm) in self.scope.norms.iter().enumerate() {
            for values in self.all(norm, &row(norm)) {
                let key = (position, values.map_variables(&mut |_, _| Term::Any).items().to_vec());
                if let (Consequence::Fail(reason), None) = (&norm.consequence, before.get(&key)) {
                    refusal.get_or_insert(reason.shape().0.to_owned());
                }
                let fired = before.get(&key) == Some(&true);
                self.holding.insert(key, fired);
            }
        }
        refusal
    }

    fn name(&self, (norm, values): &Key) -> String {
        describe(&self.scope.norms[*norm].id, values)
    }

    fn deontic(&self, key: &Key) -> Option<&'s Deontic> {
        self.scope.norms[key.0].deontic()
    }

    /// A part of a norm with a binding's values in it.
    fn bound(&self, (norm, values): &Key, part: &Term) -> Term {
        let row = row(&self.scope.norms[*norm]);
        part.map_variables(&mut |_, variable| {
            let value = row.items().iter().position(|own| own == variable).map(|at| &values[at]);
            value.filter(|value| !value.is_variable()).unwrap_or(variable).clone()
        })
    }

    fn holds(&self, key: &Key, part: &Term) -> bool {
        let formula = self.bound(key, part);
        Solver::new(&mut Bindings::with_slots(formula.width()), &self.facts).holds(&formula, 0).unwrap()
    }

    /// `active(Instance)`, or the same with an outcome.
    fn state(&self, key: &Key, state: Sym) -> Term {
        let Deontic { modality, agent, aim, .. } = self.deontic(key).unwrap();
        let parts = [self.bound(key, agent), Term::string(self.name(key)), self.bound(key, aim), Term::Nil];
        Term::literal(state, [Term::literal(modality.name(), parts)])
            .map_variables(&mut |_, _| sym!("_").into())
    }

    fn ending(&self, key: &Key, deadline: Option<Time>) -> Option<Ending> {
        use Ending::{Fulfilled, Inactive, Unfulfilled};
        let deontic = self.deontic(key)?;
        let columns = [
            self.holds(key, &deontic.aim),
            !self.holds(key, &deontic.maintenance),
            match deontic.deadline.as_number() {
                Some(_) => deadline.is_some_and(|deadline| self.now >= deadline),
                None => self.holds(key, &deontic.deadline),
            },
        ];
        let endings = match deontic.modality {
            Modality::Obligation => [Fulfilled, Inactive, Unfulfilled],
            Modality::Permission => [Inactive; 3],
            Modality::Prohibition => [Unfulfilled, Inactive, Fulfilled],
        };
        columns.iter().position(|applies| *applies).map(|column| endings[column])
    }

    fn end_all(&mut self) -> bool {
        let over = |(key, deadline): (&Key, &Option<Time>)| Some((key.clone(), self.ending(key, *deadline)?));
        let ended: Vec<_> = self.active.iter().filter_map(over).collect();
        for (key, ending) in &ended {
            self.active.remove(key);
            self.facts.remove(&self.state(key, sym!("active")));
            self.facts.push(self.state(key, ending.name()));
            self.events.push(format!("{} {}", ending.name(), self.name(key)));
        }
        let triggers = |(key, ending): &(Key, Ending)| self.calls(key, *ending).next().is_some();
        if ended.iter().any(triggers) {
            while self.assert_all() {}
        }
        let sanctions: Vec<_> = ended.iter().flat_map(|(key, ending)| self.sanctions(key, *ending)).collect();
        for sanction in sanctions {
            self.events.push(sanction.to_string());
            self.facts.push(sanction);
        }
        !ended.is_empty()
    }

    fn calls(&self, key: &Key, ending: Ending) -> impl Iterator<Item = Term> {
        let triggered = self.scope.norms[key.0].sanctions.iter().filter(move |(on, _)| *on == ending);
        triggered.map(|(_, call)| self.bound(key, call))
    }

    fn sanctions(&self, key: &Key, ending: Ending) -> Vec<Term> {
        let mut found = Vec::new();
        for call in self.calls(key, ending) {
            for rule in &self.scope.sanction_rules {
                let mut bindings = Bindings::with_slots(rule.width);
                if bindings.unify(&rule.head, 0, &call, 0) {
                    let mut solver = Solver::new(&mut bindings, &self.facts);
                    found.extend(solver.all(&rule.sanction, &rule.condition, 0).unwrap());
                }
            }
        }
        found.sort();
        found.dedup();
        found
    }

    fn start_all(&mut self) -> bool {
        let may_fire = |key: &&Key| {
            self.deontic(key).is_some_and(|deontic| {
                !self.holding[*key]
                    && !self.active.contains_key(*key)
                    && self.holds(key, &deontic.maintenance)
                    && (deontic.modality == Modality::Prohibition || !self.holds(key, &deontic.aim))
            })
        };
        let started: Vec<Key> = self.holding.keys().filter(may_fire).cloned().collect();
        for key in &started {
            let length = self.deontic(key).unwrap().deadline.as_number().filter(|length| length.is_finite());
            self.active.insert(key.clone(), length.map(|length| self.now + length as Time));
            self.holding.insert(key.clone(), true);
            self.facts.push(self.state(key, sym!("active")));
            self.events.push(format!("start {}", self.name(key)));
        }
        !started.is_empty()
    }
}
