//! The life cycle of instances: after each operation they end and start until nothing changes.

use obligo_logic::{Diagnostic, Fault, Solver, Term, Time, literal, sym};
use smallvec::SmallVec;

use crate::derive::{MAX_WAVES, trouble};
use crate::query::prebind;
use crate::rows::{NEVER, Status};
use crate::seeds::Target;
use crate::store::UNMENTIONED;
use crate::subject::Subject;
use crate::work::Undo;
use crate::{Consequence, Ending, Engine, Event, Instance, Modality, Refusal, Work};

/// A deadline below this many milliseconds is a length of time, and one above it a moment.
const FIRST_MOMENT: f64 = 1e12;

impl Engine {
    /// Works out what follows from an operation. It is refused if it makes a regimented norm's
    /// condition true, or if norms trigger each other without end.
    pub fn settle(&mut self, work: &mut Work, now: Time) -> Result<(), Refusal> {
        self.run(work, now, true)
    }

    /// Moves the clock, or takes in a change that cannot be refused.
    pub fn force(&mut self, work: &mut Work, now: Time) {
        if let Err(Refusal::Error(error)) = self.run(work, now, false) {
            work.warnings.push(*error);
        }
    }

    fn run(&mut self, work: &mut Work, now: Time, may_refuse: bool) -> Result<(), Refusal> {
        self.store.now = now;
        self.sow(work, UNMENTIONED, &Term::Nil, true);
        for _ in 0..MAX_WAVES {
            self.derive(work)?;
            if !work.doubted.is_empty() {
                self.confirm_rows(work);
            }
            if !work.norms.is_empty()
                && let Some(refusal) = self.update_rows(work).filter(|_| may_refuse)
            {
                return Err(refusal);
            }
            self.rows.due(now, &mut work.touched);
            if work.touched.is_empty() {
                return Ok(());
            }
            work.touched.sort_unstable_by_key(|at| self.rows[*at].serial);
            work.touched.dedup();
            if !self.end_instances(work)? {
                self.start_instances(work)?;
            }
        }
        let last = work.events.iter().rev().find_map(|event| match event {
            Event::Started(instance) => Some(instance.norm()),
            _ => None,
        });
        let error =
            Diagnostic::error(format!("norms have triggered each other {MAX_WAVES} times in one operation"));
        Err(Refusal::error(last.into_iter().fold(error, |error, norm| norm.place(error))))
    }

    #[inline]
    fn set(&mut self, work: &mut Work, position: u32, status: Status) {
        work.undo.push(Undo::Row(position, self.rows.set(position, status)));
    }

    /// Asks of each doubted row whether its condition still holds.
    fn confirm_rows(&mut self, work: &mut Work) {
        work.doubted.sort_unstable();
        work.doubted.dedup();
        while let Some(at) = work.doubted.pop() {
            let row = &self.rows[at];
            let condition = &self.store.program.norms[row.norm as usize].condition;
            match row.status.holds.then(|| condition.decide(&self.store, &mut work.bindings, row.values())) {
                None | Some(Some(true)) => {}
                Some(Some(false)) => self.set(work, at, Status { holds: false, fired: false, ..row.status }),
                Some(None) => work.norms.add(Target::Holding(row.norm), row.values().iter().cloned()),
            }
        }
    }

    /// Solves the conditions on the agenda again, and notes which rows need a look. Returns the
    /// refusal of the first regimented norm that has gained a binding.
    fn update_rows(&mut self, work: &mut Work) -> Option<Refusal> {
        let mut refusal: Option<(u32, Refusal)> = None;
        let Work { norms: agenda, bindings, touched, scratch, values: found, undo, warnings, .. } = work;
        let (store, rows) = (&self.store, &mut self.rows);
        while let Some((
            target @ (Target::Condition(norm) | Target::Holding(norm) | Target::Instances(norm)),
            values,
        )) = agenda.pop()
        {
            let compiled = &store.program.norms[norm as usize];
            if target == Target::Instances(norm) {
                rows.matching(norm, (&(), values), &mut bindings.work, touched);
                continue;
            }
            if rows.may_have(norm) {
                rows.matching(norm, (&(), values), &mut bindings.work, scratch);
                scratch.retain(|at| rows[*at].status.holds);
            }
            if scratch.is_empty() && target == Target::Holding(norm) {
                continue;
            }
            scratch.iter().for_each(|at| rows.set_unconfirmed(*at, true));
            let mut refuse = |new: Refusal| {
                if refusal.as_ref().is_none_or(|(earlier, _)| norm < *earlier) {
                    refusal = Some((norm, new));
                }
            };
            let variables = compiled.row.args();
            let (count, fault) = compiled.condition.solutions((store, bindings), values, variables, found);
            for start in (0..count).map(|solution| solution * variables.len()) {
                let at = rows.find_or_add(norm, compiled, &mut found[start..start + variables.len()]);
                rows.set_unconfirmed(at, false);
                if !rows[at].status.holds {
                    undo.push(Undo::Row(at, rows.set(at, Status { holds: true, ..rows[at].status })));
                    let Consequence::Fail(reason) = &compiled.norm.consequence else {
                        touched.push(at);
                        continue;
                    };
                    prebind(bindings, compiled.norm.width, variables, rows[at].values());
                    let reason = Solver::new(bindings, store).export(reason, 0);
                    refuse(
                        reason.map_or_else(
                            |fault| Refusal::error(trouble(&compiled.norm, &fault)),
                            Refusal::Norm,
                        ),
                    );
                }
            }
            found.clear();
            match (fault, &compiled.norm.consequence) {
                (None, _) => {}
                (Some(fault), Consequence::Fail(_)) => {
                    refuse(Refusal::error(trouble(&compiled.norm, &fault)))
                }
                (Some(fault), _) => warnings.push(trouble(&compiled.norm, &fault)),
            }
            for at in scratch.drain(..) {
                if rows[at].unconfirmed && rows[at].status.holds {
                    undo.push(Undo::Row(
                        at,
                        rows.set(at, Status { holds: false, fired: false, ..rows[at].status }),
                    ));
                }
            }
        }
        refusal.map(|(_, refusal)| refusal)
    }

    /// Evaluates something about a row. A fault is reported and counts as nothing.
    #[inline(always)]
    fn about<T>(
        &self,
        work: &mut Work,
        position: u32,
        evaluate: impl FnOnce(&mut Subject<'_>) -> Result<Option<T>, Fault>,
    ) -> Option<T> {
        let mut subject = Subject::of(self, position, &mut work.bindings)?;
        evaluate(&mut subject).unwrap_or_else(|fault| {
            work.warnings.push(trouble(subject.norm(), &fault));
            None
        })
    }

    /// How an active row ends now, if it does, and what its aim bound.
    fn ending(&self, work: &mut Work, position: u32) -> Option<(Ending, Option<Term>)> {
        let is_due = self.rows[position].status.deadline <= self.store.now;
        let ending = self.about(work, position, |subject| {
            let [on_aim, on_deadline] = outcomes(subject.deontic.modality);
            if subject.holds(|formulas| &formulas.aim)? {
                return Ok(Some((on_aim, subject.witness()?)));
            }
            if !subject.holds(|formulas| &formulas.maintenance)? {
                return Ok(Some((Ending::Inactive, None)));
            }
            let reached = is_due || (!subject.has_time() && subject.holds(|formulas| &formulas.deadline)?);
            Ok(reached.then_some((on_deadline, None)))
        });
        // Even an instance whose formulas cannot be evaluated ends at its time.
        ending.or_else(|| is_due.then(|| (outcomes(self.instance(position).modality())[1], None)))
    }

    /// Ends the touched instances that are over, all judged on the same state. Says whether that
    /// changed any fact.
    fn end_instances(&mut self, work: &mut Work) -> Result<bool, Refusal> {
        let mut ended = SmallVec::<[(u32, Instance, Ending); 2]>::new();
        for index in 0..work.touched.len() {
            let at = work.touched[index];
            if self.rows[at].status.active
                && let Some((ending, witness)) = self.ending(work, at)
            {
                ended.push((at, Instance { witness, ..self.instance(at) }, ending));
            }
        }
        let mut changed = false;
        for (at, instance, ending) in &ended {
            changed |= self.end(work, *at, instance, *ending)?;
        }
        ended.retain(|(_, instance, ending)| instance.norm().sanctions.iter().any(|(on, _)| on == ending));
        if !ended.is_empty() {
            self.derive(work)?;
            let sanctions: Vec<_> = ended
                .iter()
                .map(|(at, instance, ending)| self.sanctions(work, *at, instance, *ending))
                .collect();
            for ((_, instance, ending), sanctions) in ended.into_iter().zip(sanctions) {
                for sanction in sanctions {
                    changed |= self.assert(work, sanction.clone())?;
                    work.events.push(Event::Sanction { instance: instance.clone(), ending, sanction });
                }
            }
        }
        Ok(changed)
    }

    /// Says whether the end of an instance changed any fact.
    fn end(
        &mut self,
        work: &mut Work,
        position: u32,
        instance: &Instance,
        ending: Ending,
    ) -> Result<bool, Refusal> {
        self.set(work, position, Status { active: false, deadline: NEVER, ..self.rows[position].status });
        work.events.push(Event::Ended(instance.clone(), ending));
        let mut changed = false;
        if !instance.compiled.read_as.is_empty() {
            if let Some(active) = kept(work, &instance.as_started(), sym!("active")) {
                changed |= self.retract(work, &active)?;
            }
            if let Some(outcome) = kept(work, instance, ending.name()) {
                changed |= self.assert(work, outcome)?;
            }
        }
        Ok(changed)
    }

    /// Ends the chosen instances as inactive, whatever their formulas say, and without sanctions.
    pub fn dismiss(&mut self, work: &mut Work, chosen: impl Fn(&Instance) -> bool) -> Result<(), Refusal> {
        for position in self.rows.by_age() {
            let instance = self.instance(position);
            if self.rows[position].status.active && chosen(&instance) {
                self.end(work, position, &instance, Ending::Inactive)?;
                work.touched.push(position);
            }
        }
        Ok(())
    }

    fn sanctions(&self, work: &mut Work, position: u32, instance: &Instance, ending: Ending) -> Vec<Term> {
        let mut found = Vec::new();
        self.about(work, position, |subject| {
            let (deontic, mut solver) = (subject.deontic, subject.solver());
            if let Some(witness) = &instance.witness {
                let pair = literal!("pair", &deontic.agent, &deontic.aim);
                solver.give(&pair, 0, witness, &mut |_| Ok(true))?;
            }
            for (_, call) in instance.norm().sanctions.iter().filter(|(on, _)| *on == ending) {
                let call = solver.value(call, 0)?;
                for rule in &self.store.program.sanction_rules {
                    let base = solver.bindings.fresh(rule.width);
                    solver.unify_then(&rule.head, base, &call, 0, &mut |solver| {
                        for sanction in solver.all(&rule.sanction, &rule.condition, base)? {
                            if !sanction.is_constant() {
                                return Err(Fault::expected("a sanction without variables", &sanction));
                            }
                            found.extend((!found.contains(&sanction)).then_some(sanction));
                        }
                        Ok(false)
                    })?;
                }
            }
            Ok(Some(()))
        });
        found
    }

    /// Creates an instance for each touched row that may fire, all judged on the same state.
    fn start_instances(&mut self, work: &mut Work) -> Result<(), Refusal> {
        let mut facts = Vec::new();
        let mut touched = std::mem::take(&mut work.touched);
        touched.retain(|at| {
            let status = self.rows[*at].status;
            let start =
                (status.holds && !status.fired && !status.active).then(|| self.start(work, *at)).flatten();
            let Some((deadline, may_be_over)) = start else { return false };
            self.set(work, *at, Status { fired: true, active: true, deadline, ..status });
            let instance = self.instance(*at);
            facts.extend(kept(work, &instance, sym!("active")));
            work.events.push(Event::Started(instance));
            may_be_over
        });
        work.touched = touched;
        facts.into_iter().try_for_each(|fact| self.assert(work, fact).map(drop))
    }

    /// The deadline of the instance that a row gives now, if any, and whether that may end at once.
    fn start(&self, work: &mut Work, position: u32) -> Option<(Time, bool)> {
        let now = self.store.now;
        self.about(work, position, |subject| {
            let forbids = subject.deontic.modality == Modality::Prohibition;
            if !subject.holds(|formulas| &formulas.maintenance)?
                || (!forbids && subject.holds(|formulas| &formulas.aim)?)
            {
                return Ok(None);
            }
            if !subject.has_time() {
                return Ok(Some((NEVER, true)));
            }
            let time = subject.time()?;
            Ok(Some((
                if time < FIRST_MOMENT { now.saturating_add(time.ceil() as Time) } else { time as Time },
                forbids,
            )))
        })
    }
}

/// How an instance ends when its aim holds, and when its deadline is reached.
fn outcomes(modality: Modality) -> [Ending; 2] {
    match modality {
        Modality::Obligation => [Ending::Fulfilled, Ending::Unfulfilled],
        Modality::Permission => [Ending::Inactive, Ending::Inactive],
        Modality::Prohibition => [Ending::Unfulfilled, Ending::Fulfilled],
    }
}

/// The fact that an instance is in this state, if any formula of the program could read it.
#[inline]
fn kept(work: &mut Work, instance: &Instance, state: obligo_logic::Sym) -> Option<Term> {
    let mut patterns =
        instance.compiled.read_as.iter().filter(|pattern| pattern.name() == Some(&state)).peekable();
    patterns.peek()?;
    let fact = instance.fact(state.clone());
    let read = patterns.any(|pattern| {
        work.bindings.restart(pattern.width());
        work.bindings.unify(pattern, 0, &fact, 0)
    });
    read.then_some(fact)
}
