//! Operations that wait: for a guard, for a time, or for an artifact to be made.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use obligo_logic::{Predicate, Sym, Term, Time};
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

use crate::dispatch::{Outcome, Waiting};
use crate::environment::Id;
use crate::hosted::{Hosted, IMPATIENT, Run};
use crate::{Change, Environment, Failure, Progress, Ticket};

/// An operation that has not ended yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paused {
    /// The step to run next.
    call: Waiting,
    /// When that is due, unless it waits for a guard.
    until: Option<Time>,
    /// The caller's own operation and its results so far, once the step is a later one.
    asked: Option<(Term, Vec<(usize, Term)>)>,
}

impl Paused {
    pub(crate) fn new(call: Waiting) -> Self {
        Self { call, until: None, asked: None }
    }

    /// The caller's own operation and its results, with those of the present step.
    fn answer(&mut self, results: Vec<(usize, Term)>) -> (Term, Vec<(usize, Term)>) {
        let Some((asked, mut all)) = self.asked.take() else { return (self.call.operation.clone(), results) };
        for (at, value) in results {
            let variable = self.call.operation.args().get(at).filter(|arg| matches!(arg, Term::Var(..)));
            let own = asked.args().iter().position(|arg| Some(arg) == variable);
            all.extend(own.map(|own| (own, value)));
        }
        (asked, all)
    }
}

/// The operations that wait on one artifact.
///
/// A guard is tried again only when a fact comes or goes that it looked for. Each pattern that it read
/// is filed under a topic: a hash of its predicate and its bound arguments. A changed fact is hashed
/// once for each choice of bound arguments that is in use. Topics that collide cost one idle try.
#[derive(Default)]
pub(crate) struct Queue {
    /// By serial number, oldest first.
    pub calls: BTreeMap<u64, Paused>,
    timers: BTreeSet<(Time, u64)>,
    by_topic: BTreeSet<(u64, u64)>,
    topics: FxHashMap<u64, Vec<u64>>,
    /// Each choice of bound arguments, with a bit for each of them.
    choices: BTreeSet<u64>,
}

/// The topic of the guards that are tried again after every operation.
const ANYTHING: u64 = 0;

/// How often a guard is tried while none opens. Guards that call each other's artifacts would never rest.
const MAX_IDLE_TRIES: usize = 8;

fn topic(literal: &Term, choice: u64) -> u64 {
    let mut hasher = FxHasher::default();
    (Predicate::code_of(literal), choice).hash(&mut hasher);
    let chosen = literal.args().iter().take(64).enumerate().filter(|(at, _)| choice >> at & 1 == 1);
    chosen.for_each(|(_, arg)| arg.hash(&mut hasher));
    hasher.finish()
}

impl Queue {
    fn alarm(&self) -> Option<Time> {
        self.timers.first().map(|(time, _)| *time)
    }

    /// Files a guard under the patterns that it read, in place of those before.
    fn file(&mut self, serial: u64, reads: &[Term]) {
        for old in self.topics.remove(&serial).into_iter().flatten() {
            self.by_topic.remove(&(old, serial));
        }
        for pattern in reads {
            let bound = pattern.args().iter().take(64).enumerate().filter(|(_, arg)| arg.is_constant());
            let choice = bound.fold(0, |bits, (at, _)| bits | 1 << at);
            self.choices.insert(choice);
            let new = if pattern.is_literal() { topic(pattern, choice) } else { ANYTHING };
            if self.by_topic.insert((new, serial)) {
                self.topics.entry(serial).or_default().push(new);
            }
        }
    }
}

/// What the environment knows of all waiting operations.
#[derive(Default)]
pub(crate) struct Waits {
    /// For each caller's ticket, the artifact and the serial number, or the workspace and 0.
    by_caller: BTreeMap<(Sym, Ticket, Id), u64>,
    /// The guards to try again. There are none between two operations.
    stirred: BTreeSet<(Id, u64)>,
}

impl Waits {
    fn remember(&mut self, call: &Waiting, place: Id, serial: u64) {
        self.by_caller.extend(call.ticket.map(|ticket| ((call.agent.clone(), ticket, place), serial)));
    }

    /// Says whether the caller was waiting there.
    pub fn forget(&mut self, call: &Waiting, place: Id) -> bool {
        call.ticket.and_then(|ticket| self.by_caller.remove(&(call.agent.clone(), ticket, place))).is_some()
    }
}

impl Environment {
    /// Changes an artifact's queue, and keeps its alarm right.
    fn edit_queue<T>(&mut self, id: Id, edit: impl FnOnce(&mut Queue) -> T) -> Option<T> {
        let queue = &mut self.hosted_mut(id)?.queue;
        let (before, result, after) = (queue.alarm(), edit(queue), queue.alarm());
        self.move_alarm(id, before, after);
        Some(result)
    }

    pub(crate) fn enqueue(&mut self, id: Id, serial: u64, paused: Paused, reads: &[Term]) {
        self.waits.remember(&paused.call, id, serial);
        self.record(|| Change::Paused { artifact: id, serial, paused: Some(paused.clone()) });
        self.edit_queue(id, |queue| {
            match paused.until {
                Some(time) => queue.timers.extend([(time, serial)]),
                None => queue.file(serial, reads),
            }
            queue.calls.insert(serial, paused);
        });
    }

    fn dequeue(&mut self, id: Id, serial: u64) -> Option<Paused> {
        let paused = self.edit_queue(id, |queue| {
            queue.file(serial, &[]);
            let paused = queue.calls.remove(&serial)?;
            paused.until.map(|time| queue.timers.remove(&(time, serial)));
            Some(paused)
        })??;
        self.waits.forget(&paused.call, id);
        self.waits.stirred.remove(&(id, serial));
        self.record(|| Change::Paused { artifact: id, serial, paused: None });
        Some(paused)
    }

    /// Lets an operation wait for a delay, or else for a change to what it has read.
    pub(crate) fn pause(&mut self, id: Id, paused: Paused, delay: Option<Time>, reads: &[Term]) {
        // With no delay at all, an operation that starts itself again would stop the virtual clock.
        let until = delay.map(|delay| self.now.saturating_add(delay.max(1)));
        let last = self.hosted(id).and_then(|hosted| hosted.queue.calls.keys().next_back());
        self.enqueue(id, last.map_or(0, |last| last + 1), Paused { until, ..paused }, reads);
    }

    /// Gives the results of an operation whose last step has run, or lets it wait.
    pub(crate) fn conclude(&mut self, id: Id, mut paused: Paused, run: Run) -> Outcome {
        match run.progress {
            Progress::Done => {
                let (asked, results) = paused.answer(run.results);
                let result =
                    |at: usize| results.iter().rfind(|(own, _)| *own == at).map(|(_, own)| own.clone());
                let args = (0..asked.args().len()).map(|at| result(at).unwrap_or_default());
                let name = asked.name().filter(|_| !results.is_empty());
                return Ok(Some(name.map(|name| Term::literal(name.clone(), args))));
            }
            _ if paused.call.ticket == Some(IMPATIENT) => {}
            _ if self.hosted(id).is_none() => {
                return Err(Failure::new("the artifact has disposed of itself"));
            }
            Progress::Blocked => self.pause(id, paused, None, &run.reads),
            Progress::Sleep(delay, next) => {
                paused.asked = Some(paused.answer(run.results));
                paused.call.operation = next;
                self.pause(id, paused, Some(delay), &[]);
            }
        }
        Ok(None)
    }

    /// Runs the next step of a waiting operation. One that is still blocked keeps its place, and gives `false`.
    fn resume(&mut self, id: Id, serial: u64) -> bool {
        let Some(paused) = self.hosted(id).and_then(|hosted| hosted.queue.calls.get(&serial)) else {
            return false;
        };
        let paused = paused.clone();
        let Waiting { agent, ticket, .. } = paused.call.clone();
        // If the step disposes of its own artifact, its caller is still answered from here.
        self.waits.forget(&paused.call, id);
        match self.attempt(id, &paused.call) {
            Ok(Run { progress: Progress::Blocked, reads, .. }) if paused.until.is_none() => {
                self.waits.remember(&paused.call, id, serial);
                self.edit_queue(id, |queue| queue.file(serial, &reads));
                false
            }
            run => {
                self.dequeue(id, serial);
                if let Some(result) = run.and_then(|run| self.conclude(id, paused, run)).transpose() {
                    self.reply(&agent, ticket, result);
                }
                true
            }
        }
    }

    /// Marks the guards that looked for a fact, or with `None` those that any operation may open.
    pub(crate) fn stir(&mut self, id: Id, fact: Option<&Term>) {
        let Some(queue) = self.hosted(id).map(|own| &own.queue).filter(|own| !own.by_topic.is_empty()) else {
            return;
        };
        let topics =
            fact.into_iter().flat_map(|fact| queue.choices.iter().map(|choice| topic(fact, *choice)));
        let topics = topics.chain(fact.is_none().then_some(ANYTHING));
        let guards = topics.flat_map(|topic| queue.by_topic.range((topic, 0)..=(topic, u64::MAX)));
        let stirred: Vec<_> = guards.map(|(_, serial)| (id, *serial)).collect();
        self.waits.stirred.extend(stirred);
    }

    /// Tries the marked guards, oldest first, once no operation is running.
    pub(crate) fn retry_stirred(&mut self) {
        let mut tries = FxHashMap::<_, usize>::default();
        while self.linked_depth == 0
            && let Some((id, serial)) = self.waits.stirred.pop_first()
        {
            self.observer_steps += 1;
            let tried = *tries.entry((id, serial)).and_modify(|count| *count += 1).or_default();
            if tried < MAX_IDLE_TRIES && self.resume(id, serial) {
                tries = FxHashMap::default();
            }
        }
    }

    /// Goes on with the operations whose time has come.
    pub(crate) fn wake_hosted(&mut self, id: Id) {
        let due = self.hosted(id).into_iter().flat_map(|own| own.queue.timers.range(..=(self.now, u64::MAX)));
        for (_, serial) in due.copied().collect::<Vec<_>>() {
            self.resume(id, serial);
            self.retry_stirred();
        }
    }

    /// Fails the operations that still wait on an artifact that is gone.
    pub(crate) fn abandon(&mut self, id: Id, name: &Sym, hosted: Hosted) {
        self.move_alarm(id, hosted.queue.alarm(), None);
        for Paused { call, .. } in hosted.queue.calls.into_values() {
            if self.waits.forget(&call, id) {
                self.reply(
                    &call.agent,
                    call.ticket,
                    Err(Failure::new(format!("`{name}` was disposed of meanwhile"))),
                );
            }
        }
    }

    /// Lets a call of `focusWhenAvailable` wait for its artifact.
    pub(crate) fn await_artifact(&mut self, workspace: Id, call: Waiting) {
        self.waits.remember(&call, workspace, 0);
        self.workspaces.entry(workspace).and_modify(|own| own.awaited.push(call));
        self.record_workspace(workspace);
    }

    /// Whether an agent's operation with this ticket still waits.
    pub fn is_waiting(&self, agent: &Sym, ticket: Ticket) -> bool {
        let own = (agent.clone(), ticket, 0)..=(agent.clone(), ticket, Id::MAX);
        self.waits.by_caller.range(own).next().is_some()
    }

    /// Withdraws an agent's waiting operation, or with `None` all of them. One that has taken a step
    /// already goes on to its end, without a reply.
    pub fn cancel(&mut self, agent: &Sym, ticket: Option<Ticket>) {
        let (first, last) = ticket.map_or((0, Ticket::MAX), |ticket| (ticket, ticket));
        let own = (agent.clone(), first, 0)..=(agent.clone(), last, Id::MAX);
        let waits: Vec<_> = self.waits.by_caller.extract_if(own, |_, _| true).collect();
        for ((_, ticket, place), serial) in waits {
            if let Some(workspace) = self.workspaces.get_mut(&place) {
                workspace.awaited.retain(|call| call.agent != *agent || call.ticket != Some(ticket));
                self.record_workspace(place);
            } else if let Some(mut paused) = self.dequeue(place, serial).filter(|own| own.asked.is_some()) {
                paused.call.ticket = None;
                self.enqueue(place, serial, paused, &[Term::Any]);
            }
        }
    }
}
