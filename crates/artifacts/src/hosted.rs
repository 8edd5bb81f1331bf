//! Runs the operations of artifacts that implement [`Artifact`], atomically.

use obligo_logic::{Change, Facts, Sym, Term, Time};
use rustc_hash::FxHashMap;

use crate::dispatch::{Outcome, Waiting};
use crate::environment::{Body, Id, Kind};
use crate::waits::{Paused, Queue};
use crate::{Artifact, Context, Environment, Factory, Failure, Progress, Ticket};

/// How deeply operations may call operations of other artifacts.
const MAX_LINKS: usize = 32;

/// The ticket of a caller that cannot wait. Its operation is taken back if it would have to.
pub(crate) const IMPATIENT: Ticket = Ticket::MAX;

pub(crate) struct Hosted {
    pub type_name: Sym,
    /// Taken out while one of its operations runs.
    pub artifact: Option<Box<dyn Artifact>>,
    /// Its properties and notes.
    pub facts: Facts,
    /// Its ports, and the artifacts that they lead to.
    pub links: Vec<(Sym, Id)>,
    pub queue: Queue,
}

/// What an operation has done, to be published or taken back when it ends.
#[derive(Default)]
pub(crate) struct Effects {
    /// The facts that were added or removed, each removed one with its successor.
    pub edits: Vec<(Change, Term, Option<Term>)>,
    pub signals: Vec<Signal>,
    /// The operations to start, each with its delay.
    pub timers: Vec<(Time, Term)>,
    pub results: Vec<(usize, Term)>,
    pub printed: Vec<(Sym, String)>,
    pub made: Vec<Id>,
    pub disposed: Vec<Id>,
}

pub(crate) struct Signal {
    /// How many edits came before it.
    pub after: usize,
    pub agent: Option<Sym>,
    pub signal: Term,
}

/// How one run of an artifact's code ended.
pub(crate) struct Run {
    pub progress: Progress,
    pub results: Vec<(usize, Term)>,
    /// The patterns that it looked for, and `_` if anything else could change how it ends.
    pub reads: Vec<Term>,
}

impl Hosted {
    pub fn new(type_name: Sym, artifact: Box<dyn Artifact>) -> Self {
        let (facts, links, queue) = Default::default();
        Self { type_name, artifact: Some(artifact), facts, links, queue }
    }

    pub fn offers(&self, operation: &str, arity: usize) -> bool {
        self.artifact.as_ref().is_some_and(|artifact| artifact.offers(operation, arity))
    }

    pub fn is_running(&self) -> bool {
        self.artifact.is_none()
    }
}

impl Environment {
    pub(crate) fn hosted(&self, id: Id) -> Option<&Hosted> {
        if let Body::Hosted(hosted) = &self.artifacts.get(&id)?.body { Some(hosted) } else { None }
    }

    pub(crate) fn hosted_mut(&mut self, id: Id) -> Option<&mut Hosted> {
        if let Body::Hosted(hosted) = &mut self.artifacts.get_mut(&id)?.body { Some(hosted) } else { None }
    }

    /// The factory of a registered type, or else of the script of that name, which is compiled once:
    /// `tools.Counter` is the file `tools/Counter.rhai`. A script's errors are the failure's diagnostics.
    pub fn factory(&mut self, type_name: &str) -> Result<Factory, Failure> {
        if let Some(known) = self.factories.get(type_name) {
            return Ok(known.clone());
        }
        let factory = crate::script::factory(self, type_name)?;
        self.register(type_name, factory.clone());
        Ok(factory)
    }

    pub(crate) fn make_hosted(
        &mut self,
        agent: &Sym,
        workspace: Id,
        name: Sym,
        type_name: &str,
        args: &[Term],
    ) -> Result<Id, Failure> {
        let hosted = Hosted::new(Sym::new(type_name), self.factory(type_name)?());
        let id = self.insert(workspace, name, Kind::Hosted, None, Body::Hosted(Box::new(hosted)));
        self.record_detail(id);
        let init =
            |own: &mut dyn Artifact, context: &mut Context| own.init(context, args).map(|()| Progress::Done);
        let started = self.run(id, agent, false, init).map(|_| id).inspect_err(|_| self.remove(id));
        self.retry_stirred();
        started
    }

    pub(crate) fn link(&mut self, from: Id, port: Sym, to: Id) -> Result<(), Failure> {
        let hosted = self.hosted_mut(from).ok_or_else(|| Failure::new("a board has no ports to link"))?;
        if !hosted.links.contains(&(port.clone(), to)) {
            hosted.links.push((port, to));
            self.record_detail(from);
            self.stir(from, None);
            self.retry_stirred();
        }
        Ok(())
    }

    pub(crate) fn hosted_operation(&mut self, id: Id, call: Waiting) -> Outcome {
        let (name, args) = call.operation.shape();
        if self.hosted(id).is_some_and(|hosted| !hosted.is_running() && !hosted.offers(name, args.len())) {
            let (artifact, plural) = (&self.artifacts[&id].name, if args.len() == 1 { "" } else { "s" });
            return Err(Failure::new(format!(
                "`{artifact}` has no operation `{name}` with {} argument{plural}",
                args.len()
            )));
        }
        let run = self.attempt(id, &call);
        let outcome = run.and_then(|run| self.conclude(id, Paused::new(call), run));
        self.retry_stirred();
        outcome
    }

    /// Runs an operation once.
    pub(crate) fn attempt(&mut self, id: Id, call: &Waiting) -> Result<Run, Failure> {
        let ((name, args), may_sleep) = (call.operation.shape(), call.ticket != Some(IMPATIENT));
        self.run(id, &call.agent, may_sleep, |artifact, context| artifact.operate(context, name, args))
    }

    /// Runs the artifact's code, and then either publishes or takes back what that did.
    fn run(
        &mut self,
        id: Id,
        agent: &Sym,
        may_sleep: bool,
        code: impl FnOnce(&mut dyn Artifact, &mut Context) -> Result<Progress, Failure>,
    ) -> Result<Run, Failure> {
        if self.linked_depth == MAX_LINKS {
            return Err(Failure::new(format!("operations call each other more than {MAX_LINKS} deep")));
        }
        let Some(mut artifact) = self.hosted_mut(id).and_then(|hosted| hosted.artifact.take()) else {
            return Err(Failure::new("the artifact is in the middle of the operation that led to this one"));
        };
        self.linked_depth += 1;
        let (effects, reads) = Default::default();
        let mut context =
            Context { environment: std::mem::take(self), id, caller: Some(agent.clone()), effects, reads };
        let progress = code(artifact.as_mut(), &mut context);
        let (mut effects, mut reads) = (context.effects, context.reads.into_inner());
        *self = context.environment;
        self.linked_depth -= 1;
        let (has_fields, results) = (artifact.has_fields(), std::mem::take(&mut effects.results));
        if let Some(hosted) = self.hosted_mut(id) {
            hosted.artifact = Some(artifact);
        }
        if has_fields {
            reads = vec![Term::Any];
            self.record_detail(id);
        }
        match progress {
            Ok(Progress::Done) => self.publish_effects(id, agent, effects),
            Ok(Progress::Sleep(..)) if may_sleep => self.publish_effects(id, agent, effects),
            _ => self.take_back(id, agent, effects),
        }
        progress.map(|progress| Run { progress, results, reads })
    }

    fn take_back(&mut self, id: Id, agent: &Sym, effects: Effects) {
        let Some(hosted) = self.hosted_mut(id) else { return };
        for (change, fact, successor) in effects.edits.into_iter().rev() {
            match (change, hosted.facts.relation_mut(&fact)) {
                (Change::Delete, Some(relation)) => relation.restore(fact, successor.as_ref()),
                (_, relation) => drop(relation.and_then(|relation| relation.remove(&fact))),
            }
        }
        self.dispose_all(agent, effects.made);
    }

    fn publish_effects(&mut self, id: Id, agent: &Sym, effects: Effects) {
        let Effects { edits, signals, timers, printed, disposed, .. } = effects;
        self.printed.extend(printed);
        let mut published = 0;
        for Signal { after, agent: hearer, signal } in signals {
            self.publish_edits(id, agent, &edits[published..after]);
            self.signal(id, hearer.as_ref(), &signal);
            published = after;
        }
        self.publish_edits(id, agent, &edits[published..]);
        self.stir(id, None);
        for (delay, operation) in timers {
            let call = Waiting { agent: self.artifacts[&id].name.clone(), ticket: None, operation };
            self.pause(id, Paused::new(call), Some(delay), &[]);
        }
        self.dispose_all(agent, disposed);
    }

    /// Publishes edits, but for the facts that came and went again.
    fn publish_edits(&mut self, id: Id, agent: &Sym, edits: &[(Change, Term, Option<Term>)]) {
        let (mut added, mut passing) = (FxHashMap::default(), smallvec::SmallVec::<[bool; 16]>::new());
        for (at, (change, fact, _)) in edits.iter().enumerate() {
            let undone = match change {
                Change::Delete => added.remove(fact),
                _ if at + 1 < edits.len() => added.insert(fact, at),
                _ => None,
            };
            undone.into_iter().for_each(|earlier| passing[earlier] = true);
            passing.push(undone.is_some());
        }
        for ((change, fact, _), _) in edits.iter().zip(passing).filter(|(_, passing)| !passing) {
            self.record_fact(id, *change, fact, agent);
            self.stir(id, Some(fact));
            if fact.namespace().is_none() {
                self.publish(id, *change, fact);
            }
        }
    }

    fn dispose_all(&mut self, agent: &Sym, artifacts: Vec<Id>) {
        for id in artifacts {
            if self.artifacts.contains_key(&id) {
                let disposed = self.dispose(agent, id);
                self.reply(agent, None, disposed.map(|()| None));
            }
        }
    }
}
