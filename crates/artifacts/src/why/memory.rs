//! Who caused each fact, and when. It is kept only once somebody has asked for it.

use std::collections::VecDeque;
use std::sync::Arc;

use obligo_logic::inquiry::instantiate;
use obligo_logic::{Sym, Term, Time, describe_duration, literal};
use obligo_norm_engine::{Ending, Event, Instance, Work};
use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::{Explanation, Stamp, shown};
use crate::environment::Id;
use crate::trace::visible_instance;
use crate::{Environment, Failure, Line};

/// How many facts that are gone a board remembers, at least, and how many setbacks an agent does.
const GONE: usize = 10_000;
const SETBACKS: usize = 4;

/// A step, which is put into words only if an answer names it.
#[derive(Default)]
struct Taken {
    step: u64,
    time: Time,
    line: Option<Line>,
}

impl Taken {
    fn stamp(&self) -> Stamp {
        let (agent, operation) = self.line.as_ref().map(operation).unwrap_or_default();
        Stamp { step: self.step, time: self.time, agent, operation }
    }
}

/// The last change to a fact, or to the instances that are shown as one.
struct Mark {
    holds: bool,
    stamp: Arc<Taken>,
    /// The instance that ended, for an instance or for the sanction that it gave.
    ended: Option<Ended>,
}

#[derive(Default)]
struct Marks {
    all: FxHashMap<Term, Mark>,
    /// The steps at which facts went, oldest first.
    gone: VecDeque<(u64, Term)>,
}

type Ended = (Instance, Ending);
type Watch = Box<dyn FnOnce(&Environment) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Memory {
    start: Time,
    last: Arc<Taken>,
    /// Whether the owner numbers the steps.
    is_numbered: bool,
    boards: FxHashMap<Id, Marks>,
    /// What the running step has changed.
    pending: Vec<(Id, Term, bool, Option<Ended>)>,
    /// The boards that are gone, each with the step that took it. The newest is last.
    buried: VecDeque<(Sym, Option<Arc<Taken>>)>,
    /// The one agent whose setbacks are kept, if not all.
    only: Option<Sym>,
    setbacks: FxHashMap<Sym, VecDeque<Explanation>>,
    watch: Option<(u64, Watch)>,
}

impl Marks {
    fn set(&mut self, fact: Term, mark: Mark) {
        self.gone.extend((!mark.holds).then(|| (mark.stamp.step, fact.clone())));
        self.all.insert(fact, mark);
        if let Some((step, old)) = (self.gone.len() > GONE).then(|| self.gone.pop_front()).flatten()
            && self.all.get(&old).is_some_and(|own| !own.holds && own.stamp.step == step)
        {
            self.all.remove(&old);
        }
        // A scheme that is reset again and again loses the same few facts each time.
        if self.gone.len() > 2 * self.all.len() {
            self.gone.retain(|(step, fact)| {
                self.all.get(fact).is_some_and(|own| !own.holds && own.stamp.step == *step)
            });
        }
    }
}

fn operation(line: &Line) -> (Option<String>, String) {
    match line {
        Line::Spec(..) => (None, "opening the specification".to_owned()),
        Line::Operation(_, _, call) if call.shape().0 == "load" => (None, "loading the program".to_owned()),
        Line::Norms(_) => (None, "opening the board".to_owned()),
        Line::Operation(agent, board, call) => {
            (Some(agent.to_string()), format!("{agent}: {board}.{}", shown(call)))
        }
        Line::Wait(length) => (None, format!("wait {}", describe_duration(*length))),
        Line::Death(agent) => (Some(agent.to_string()), format!("kill {agent}")),
    }
}

impl Environment {
    /// Starts to keep who causes each fact of a board and when, and the last refusals and failed goals of
    /// each agent, or `only` of one. Explanations then have these. Steps are counted as in a trace.
    pub fn start_memory(&mut self, only: Option<Sym>) {
        let memory = Some(Memory { start: self.now, only, ..Memory::default() });
        match &mut self.tracer {
            Some(tracer) => tracer.memory = memory,
            None => self.start_tracer(None, memory),
        }
    }

    fn memory(&self) -> Option<&Memory> {
        self.tracer.as_ref()?.memory.as_ref()
    }

    fn memory_mut(&mut self) -> Option<&mut Memory> {
        self.tracer.as_mut()?.memory.as_mut()
    }

    /// The last step of the memory, which is step 0 before there is any.
    pub fn last_step(&self) -> Option<Stamp> {
        self.memory().map(|memory| memory.last.stamp())
    }

    /// Gives a number to the step that follows. From then on steps are not counted.
    pub fn number_step(&mut self, step: u64) {
        // A `wait` at which nothing was due has not been a step of the memory yet.
        self.trace_clock(false);
        if let Some(memory) = self.memory_mut() {
            (memory.last, memory.is_numbered) = (Arc::new(Taken { step, ..Taken::default() }), true);
        }
    }

    /// Has `watch` called right after a step of the memory, even if that is in the middle of a round.
    pub fn after_step(&mut self, step: u64, watch: impl FnOnce(&Self) + Send + Sync + 'static) {
        self.memory_mut()
            .into_iter()
            .zip([watch])
            .for_each(|(memory, watch)| memory.watch = Some((step, Box::new(watch))));
    }

    /// Whether the setbacks of an agent are kept.
    #[inline]
    pub fn follows(&self, agent: &Sym) -> bool {
        self.memory().is_some_and(|memory| memory.only.as_ref().is_none_or(|only| only == agent))
    }

    /// Keeps what has gone wrong for an agent, in place of an earlier setback that reads the same.
    pub fn note_setback(&mut self, agent: &Sym, mut setback: Explanation) {
        let now = self.now;
        let Some(memory) = self.memory_mut() else { return };
        if setback.since.is_none() {
            setback.text =
                format!("at {}, {}", super::explanation::describe_length(now - memory.start), setback.text);
        }
        let kept = memory.setbacks.entry(agent.clone()).or_default();
        kept.retain(|earlier| earlier.fact != setback.fact);
        kept.push_back(setback);
        kept.drain(..kept.len().saturating_sub(SETBACKS));
    }

    /// Forgets what has gone wrong for an agent.
    pub fn forget_setbacks(&mut self, agent: &Sym) {
        self.memory_mut().map(|memory| memory.setbacks.remove(agent));
    }

    pub(super) fn setbacks(&self, agent: &Sym) -> impl Iterator<Item = &Explanation> {
        self.memory().and_then(|memory| memory.setbacks.get(agent)).into_iter().flatten()
    }

    /// The step that destroyed a board.
    pub(super) fn burial(&self, name: &Sym) -> Option<Stamp> {
        self.memory()?.buried.iter().rev().find(|(own, _)| own == name)?.1.as_deref().map(Taken::stamp)
    }

    pub(crate) fn remember_work(&mut self, id: Id, work: &Work) {
        let Some(board) = self.memory().and_then(|_| self.board(id)) else { return };
        let atoms = board.rules().into_iter().flat_map(|rules| [&rules.formed, &rules.goal_states]);
        let changed = atoms.flat_map(|atoms| board.engine.changed_atoms(work, atoms));
        let mut changes: Vec<_> = changed.map(|(atom, holds)| (id, atom.clone(), holds, None)).collect();
        for (at, event) in work.events.iter().enumerate() {
            changes.push(match event {
                Event::Added(fact) => (id, fact.clone(), true, None),
                Event::Removed(fact) => (id, fact.clone(), false, None),
                Event::Started(instance) => (id, visible_instance(instance), true, None),
                Event::Ended(instance, ending) => {
                    (id, visible_instance(&instance.as_started()), false, Some((instance.clone(), *ending)))
                }
                Event::Sanction { instance, ending, sanction } => {
                    if !matches!(work.events[..at].last(), Some(Event::Added(fact)) if fact == sanction) {
                        continue;
                    }
                    (id, sanction.clone(), true, Some((instance.clone(), *ending)))
                }
            });
        }
        self.memory_mut()
            .into_iter()
            .zip([changes])
            .for_each(|(memory, changes)| memory.pending.extend(changes));
    }

    pub(crate) fn remember_burial(&mut self, id: Id) {
        let name = self.memory().and_then(|_| self.board(id)).map(|_| self.artifacts[&id].name.clone());
        if let Some((memory, name)) = self.memory_mut().zip(name) {
            memory.boards.remove(&id);
            memory.pending.retain(|change| change.0 != id);
            memory.buried.push_back((name, None));
            memory.buried.drain(..memory.buried.len().saturating_sub(GONE));
        }
    }

    pub(crate) fn remember_step(&mut self, line: &Line, failure: Option<&Failure>) {
        let now = self.now;
        let Some(memory) = self.memory_mut() else { return };
        let step = memory.last.step + u64::from(!memory.is_numbered);
        let stamp = Arc::new(Taken { step, time: now - memory.start, line: Some(line.clone()) });
        memory.last = stamp.clone();
        // A board that `makeArtifact` makes takes two steps, and its facts are those of the second.
        for (id, fact, holds, ended) in
            memory.pending.drain(..if matches!(line, Line::Spec(..)) { 0 } else { memory.pending.len() })
        {
            memory.boards.entry(id).or_default().set(fact, Mark { holds, stamp: stamp.clone(), ended });
        }
        let fresh = memory.buried.iter_mut().rev().take_while(|(_, own)| own.is_none());
        fresh.for_each(|(_, own)| *own = Some(stamp.clone()));
        let watch = memory.watch.take_if(|(wanted, _)| *wanted == step);
        if let (Line::Operation(agent, ..), Some(failure)) = (line, failure)
            && self.follows(agent)
            && let Some(refusal) = self.why_refused(failure)
        {
            let text = format!("an operation was {}", refusal.text);
            self.note_setback(agent, Explanation { text, since: Some(stamp.stamp()), ..refusal });
        }
        watch.into_iter().for_each(|(_, watch)| watch(self));
    }
}

impl<'e> Scene<'e> {
    fn marks(self) -> Option<&'e Marks> {
        self.environment.memory()?.boards.get(&self.id)
    }

    /// The step that added a fact which holds, or removed one which does not. A scheme has its players from
    /// their groups.
    pub fn stamp(self, fact: &Term, holds: bool) -> Option<Stamp> {
        if let ("play" | "subgroup_play", [agent, role, group]) = fact.shape()
            && group.name() != Some(self.name())
        {
            return self.beside(group)?.stamp(&literal!("play", agent, role, group), holds);
        }
        let marks = self.marks()?;
        let stored = holds.then(|| self.account.facts(fact).pop()).flatten();
        let mark = marks.all.get(stored.as_ref().unwrap_or(fact))?;
        (mark.holds == holds).then(|| mark.stamp.stamp())
    }

    /// The instance that last ended of those like `obligation(Agent, Aim)`, or the one that gave a sanction.
    pub fn last_instance(self, asked: &Term) -> Option<(&'e Instance, Ending, Stamp)> {
        let marks = self.marks()?;
        let mut fitting = marks
            .gone
            .iter()
            .rev()
            .map(|(_, fact)| fact)
            .filter(|fact| instantiate(fact, &Term::Nil, asked).is_some());
        let mark = marks.all.get(if asked.is_ground() { asked } else { fitting.next()? })?;
        mark.ended.as_ref().map(|(instance, ending)| (instance, *ending, mark.stamp.stamp()))
    }
}
