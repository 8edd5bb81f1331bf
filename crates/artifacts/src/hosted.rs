//! Runs the operations of artifacts that implement [`Artifact`]: atomically, with guards and timers.

use std::collections::{BTreeMap, VecDeque};

use obligo_logic::{Change, Facts, Sym, Term, Time};
use serde::{Deserialize, Serialize};

use crate::dispatch::{Outcome, Waiting};
use crate::environment::{Body, Id, Kind};
use crate::{Artifact, Context, Environment, Failure, Progress, Ticket};

/// How deeply operations may call operations of other artifacts.
const MAX_LINKS: usize = 32;

pub(crate) struct Hosted {
    pub type_name: Sym,
    /// Taken out while one of its operations runs.
    pub artifact: Option<Box<dyn Artifact>>,
    /// Its properties and notes.
    pub facts: Facts,
    pub private: Private,
}

/// What the environment keeps for a hosted artifact, beside its facts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Private {
    /// The operations whose guard does not hold, oldest first.
    pub blocked: VecDeque<Waiting>,
    /// The operations to go on with, by time.
    pub timers: BTreeMap<Time, Vec<Waiting>>,
    pub links: Vec<(Sym, Id)>,
}

pub(crate) struct Signal {
    /// How many edits came before it.
    pub after: usize,
    pub agent: Option<Sym>,
    pub signal: Term,
}

impl Hosted {
    pub fn offers(&self, operation: &str, arity: usize) -> bool {
        self.artifact.as_ref().is_some_and(|artifact| artifact.offers(operation, arity))
    }

    pub fn is_running(&self) -> bool {
        self.artifact.is_none()
    }

    pub fn alarm(&self) -> Option<Time> {
        self.private.timers.keys().next().copied()
    }
}

impl Environment {
    pub(crate) fn hosted(&self, id: Id) -> Option<&Hosted> {
        if let Body::Hosted(hosted) = &self.artifacts.get(&id)?.body { Some(hosted) } else { None }
    }

    pub(crate) fn hosted_mut(&mut self, id: Id) -> Option<&mut Hosted> {
        if let Body::Hosted(hosted) = &mut self.artifacts.get_mut(&id)?.body { Some(hosted) } else { None }
    }

    /// Changes what is kept for an artifact, and keeps its alarm right.
    fn edit_private<T>(&mut self, id: Id, edit: impl FnOnce(&mut Private) -> T) -> Option<T> {
        let hosted = self.hosted_mut(id)?;
        let before = hosted.alarm();
        let result = edit(&mut hosted.private);
        let after = hosted.alarm();
        self.move_alarm(id, before, after);
        self.record_detail(id);
        Some(result)
    }

    /// A new artifact of a registered type, or else one that runs the script of that name.
    pub(crate) fn instantiate(&mut self, type_name: &str) -> Result<Box<dyn Artifact>, Failure> {
        self.factory(type_name).map(|factory| factory())
    }

    /// The factory of a registered type, or else of the script of that name.
    pub fn factory(&mut self, type_name: &str) -> Result<crate::Factory, Failure> {
        self.factories
            .get(type_name)
            .cloned()
            .ok_or_else(|| Failure::new(format!("there is no artifact type `{type_name}`")))
    }

    pub(crate) fn make_hosted(
        &mut self,
        agent: &Sym,
        workspace: Id,
        name: Sym,
        type_name: &str,
        args: &[Term],
    ) -> Result<Id, Failure> {
        let artifact = Some(self.instantiate(type_name)?);
        let hosted = Hosted {
            type_name: Sym::new(type_name),
            artifact,
            facts: Facts::default(),
            private: Private::default(),
        };
        let id = self.insert(workspace, name, Kind::Hosted, None, Body::Hosted(Box::new(hosted)));
        let started =
            self.run(id, agent, |artifact, context| artifact.init(context, args).map(|()| Progress::Done));
        started.map(|_| id).inspect_err(|_| self.remove(id))
    }

    pub(crate) fn link(&mut self, from: Id, port: Sym, to: Id) -> Result<(), Failure> {
        let linked = self.edit_private(from, |private| {
            if !private.links.contains(&(port.clone(), to)) {
                private.links.push((port, to));
            }
        });
        linked.ok_or_else(|| Failure::new("a board has no ports to link"))
    }

    pub(crate) fn hosted_operation(&mut self, id: Id, call: Waiting) -> Outcome {
        let (name, args) = call.operation.shape();
        if self.hosted(id).is_some_and(|hosted| !hosted.is_running() && !hosted.offers(name, args.len())) {
            let artifact = &self.artifacts[&id].name;
            return Err(Failure::new(format!(
                "`{artifact}` has no operation `{name}` with {} arguments",
                args.len()
            )));
        }
        let outcome = self.attempt(id, &call);
        self.conclude(id, call, outcome)
    }

    /// Runs an operation once. `None` means that it is blocked.
    fn attempt(&mut self, id: Id, call: &Waiting) -> Option<Outcome> {
        let (name, args) = call.operation.shape();
        Some(match self.run(id, &call.agent, |artifact, context| artifact.operate(context, name, args)) {
            Ok((Progress::Blocked, _)) => return None,
            Ok((Progress::Sleep(delay, operation), _)) => {
                let (time, next) =
                    (self.now.saturating_add(delay.max(0)), Waiting { operation, ..call.clone() });
                self.edit_private(id, |private| private.timers.entry(time).or_default().push(next));
                Ok(None)
            }
            Ok((Progress::Done, results)) => {
                Ok(Some(call.operation.name().filter(|_| !results.is_empty()).map(|name| {
                    let result = |at: usize| {
                        results.iter().rfind(|(own, _)| *own == at).map(|(_, value)| value.clone())
                    };
                    Term::literal(name.clone(), (0..args.len()).map(|at| result(at).unwrap_or_default()))
                })))
            }
            Err(failure) => Err(failure),
        })
    }

    /// Queues a blocked operation, or after a successful one tries those that are queued.
    fn conclude(&mut self, id: Id, call: Waiting, outcome: Option<Outcome>) -> Outcome {
        let Some(outcome) = outcome else {
            self.edit_private(id, |private| private.blocked.push_back(call));
            return Ok(None);
        };
        let mut next = 0;
        while let Some(waiting) =
            self.hosted(id).filter(|_| outcome.is_ok()).and_then(|own| own.private.blocked.get(next)).cloned()
        {
            next += 1;
            if let Some(ended) = self.attempt(id, &waiting) {
                self.edit_private(id, |private| private.blocked.remove(next - 1));
                next = 0;
                ended
                    .transpose()
                    .into_iter()
                    .for_each(|result| self.reply(&waiting.agent, waiting.ticket, result));
            }
        }
        outcome
    }

    /// Goes on with the operations whose time has come.
    pub(crate) fn wake_hosted(&mut self, id: Id) {
        let later = self.now.saturating_add(1);
        let due = self.edit_private(id, |private| {
            let rest = private.timers.split_off(&later);
            std::mem::replace(&mut private.timers, rest)
        });
        for call in due.into_iter().flat_map(BTreeMap::into_values).flatten() {
            let outcome = self.attempt(id, &call);
            let (agent, ticket) = (call.agent.clone(), call.ticket);
            self.conclude(id, call, outcome)
                .transpose()
                .into_iter()
                .for_each(|result| self.reply(&agent, ticket, result));
        }
    }

    /// Runs the artifact's code, and then either publishes or takes back what that did.
    fn run(
        &mut self,
        id: Id,
        agent: &Sym,
        code: impl FnOnce(&mut dyn Artifact, &mut Context) -> Result<Progress, Failure>,
    ) -> Result<(Progress, Vec<(usize, Term)>), Failure> {
        if self.linked_depth == MAX_LINKS {
            return Err(Failure::new(format!("operations call each other more than {MAX_LINKS} deep")));
        }
        let Some(mut artifact) = self.hosted_mut(id).and_then(|hosted| hosted.artifact.take()) else {
            return Err(Failure::new("the artifact is in the middle of the operation that led to this one"));
        };
        self.linked_depth += 1;
        let mut context = Context {
            environment: std::mem::take(self),
            id,
            caller: Some(agent.clone()),
            ..Context::default()
        };
        let progress = code(artifact.as_mut(), &mut context);
        let Context { environment, edits, signals, timers, results, .. } = context;
        *self = environment;
        self.linked_depth -= 1;
        let Some(hosted) = self.hosted_mut(id) else { return progress.map(|progress| (progress, results)) };
        hosted.artifact = Some(artifact);
        if matches!(progress, Err(_) | Ok(Progress::Blocked)) {
            for (change, fact, successor) in edits.into_iter().rev() {
                match (change, hosted.facts.relation_mut(&fact)) {
                    (Change::Delete, Some(relation)) => relation.restore(fact, successor.as_ref()),
                    (_, relation) => drop(relation.and_then(|relation| relation.remove(&fact))),
                }
            }
            return progress.map(|progress| (progress, results));
        }
        let name = self.artifacts[&id].name.clone();
        self.edit_private(id, |private| {
            for (time, operation) in timers {
                private.timers.entry(time).or_default().push(Waiting {
                    agent: name.clone(),
                    ticket: None,
                    operation,
                });
            }
        });
        let mut signals = signals.into_iter().peekable();
        for at in 0..=edits.len() {
            while let Some(Signal { agent, signal, .. }) = signals.next_if(|signal| signal.after == at) {
                self.signal(id, agent.as_ref(), &signal);
            }
            let Some((change, fact, _)) = edits.get(at) else { break };
            self.record_fact(id, *change, fact, agent);
            if fact.namespace().is_none() {
                self.publish(id, *change, fact);
            }
        }
        progress.map(|progress| (progress, results))
    }

    /// Fails the operations that still wait on an artifact that is gone.
    pub(crate) fn abandon(&mut self, id: Id, name: &Sym, hosted: Hosted) {
        self.move_alarm(id, hosted.alarm(), None);
        let Private { blocked, timers, .. } = hosted.private;
        for call in
            blocked.into_iter().chain(timers.into_values().flatten()).filter(|call| call.ticket.is_some())
        {
            self.reply(
                &call.agent,
                call.ticket,
                Err(Failure::new(format!("`{name}` was disposed of meanwhile"))),
            );
        }
    }

    /// Withdraws an agent's operation that waits for a guard or an artifact, or with `None` all of them.
    pub fn cancel(&mut self, agent: &Sym, ticket: Option<Ticket>) {
        let is_it = |call: &Waiting| call.agent == *agent && (ticket.is_none() || call.ticket == ticket);
        let hosted = self
            .workspaces
            .values()
            .flat_map(|own| own.by_kind.range(..(Kind::Organisation, 0)))
            .map(|(_, id)| *id);
        let waited_on = |id: &Id| self.hosted(*id).is_some_and(|own| own.private.blocked.iter().any(is_it));
        for id in hosted.filter(waited_on).collect::<Vec<_>>() {
            self.edit_private(id, |private| private.blocked.retain(|call| !is_it(call)));
        }
        let places: Vec<Id> = self
            .workspaces
            .iter()
            .filter(|(_, own)| own.awaited.iter().any(is_it))
            .map(|(id, _)| *id)
            .collect();
        for id in places {
            self.workspaces.entry(id).and_modify(|own| own.awaited.retain(|call| !is_it(call)));
            self.record_workspace(id);
        }
    }
}
