//! Runs that show a finding: found again on the board, cut down, and played with a real clock.

mod schedule;

use std::rc::Rc;

use obligo_logic::{Term, literal};
use rustc_hash::FxHashSet;

use crate::explorer::Explorer;
use crate::model::{Act, Conduct, Deed, Move, State};
use crate::stage::Stage;

/// Steps from the start of a scheme, each with the state that it leads to.
#[derive(Clone)]
pub(crate) struct Run {
    start: Rc<State>,
    steps: Vec<(Move, Rc<State>)>,
}

impl Run {
    pub fn new(explorer: &mut Explorer<'_>) -> Self {
        Self { start: Rc::new(explorer.model.start()), steps: Vec::new() }
    }

    /// A run through these states of the board. The search knows them only but for who is who.
    pub fn along(explorer: &mut Explorer<'_>, way: &[u32]) -> Option<Self> {
        let mut runs = vec![Self::new(explorer)];
        for board in way {
            let (mut longer, mut zones) = (Vec::new(), FxHashSet::default());
            for run in &runs {
                for step in explorer.model.moves(run.end()) {
                    let Ok(next) = explorer.model.after(run.end(), &step.deed) else { continue };
                    let key = explorer.key(&next);
                    if key.board == *board && zones.insert(key.zone) {
                        let steps = run.steps.iter().cloned().chain([(step, Rc::new(next))]).collect();
                        longer.push(Self { start: run.start.clone(), steps });
                    }
                }
            }
            runs = longer;
        }
        runs.into_iter().next()
    }

    pub fn end(&self) -> &State {
        self.steps.last().map_or(&self.start, |(_, state)| state)
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn last_step(&self) -> Option<&Move> {
        self.steps.last().map(|(step, _)| step)
    }

    /// Takes the first of these steps that the board accepts. Says whether there was one.
    fn take<'m>(&mut self, explorer: &mut Explorer<'_>, mut steps: impl Iterator<Item = &'m Move>) -> bool {
        let taken = steps.find_map(|step| Some((explorer.model.after(self.end(), &step.deed).ok()?, step)));
        taken.map(|(next, step)| self.steps.push((step.clone(), Rc::new(next)))).is_some()
    }

    /// Takes steps as good as `conduct` that only add facts, until there are none or `is_there`.
    pub fn go_on(
        &mut self,
        explorer: &mut Explorer<'_>,
        conduct: Conduct,
        is_there: impl Fn(&State) -> bool,
    ) {
        while !is_there(self.end()) {
            let rank = |step: &Move| {
                let class =
                    Some(&explorer.model.classes[step.class]).filter(|class| class.conduct <= conduct)?;
                [Act::Commit, Act::Work, Act::Request, Act::Release].iter().position(|act| *act == class.act)
            };
            let mut steps = explorer.model.moves(self.end());
            steps.retain(|step| rank(step).is_some());
            steps.sort_by_key(rank);
            if !self.take(explorer, steps.iter()) {
                break;
            }
        }
    }

    /// Leaves out steps, other than the first `kept`, until none can go without the end ceasing to show it.
    /// A goal that fails or is released is achieved instead, where that does as well. It ends early once
    /// `may_go_on` does not hold.
    pub fn minimise(
        &mut self,
        explorer: &mut Explorer<'_>,
        kept: usize,
        may_go_on: &mut dyn FnMut() -> bool,
        shows: &dyn Fn(&mut Explorer<'_>, &State) -> bool,
    ) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (kept..self.len()).rev() {
                if !may_go_on() {
                    return;
                }
                let class = &explorer.model.classes[self.steps[at].0.class];
                let achieved = matches!(class.act, Act::Fail | Act::Release)
                    .then(|| literal!("goalAchieved", &class.object));
                for instead in [None].into_iter().chain(achieved.as_ref().map(Some)) {
                    let simpler = self.without(explorer, at, instead);
                    if shows(explorer, simpler.end()) {
                        (*self, changed) = (simpler, true);
                        break;
                    }
                }
            }
        }
    }

    /// The run without a step, or with another operation in its place, and without the later steps that can
    /// then no longer be taken.
    fn without(&self, explorer: &mut Explorer<'_>, at: usize, instead: Option<&Term>) -> Self {
        let mut run = Self { start: self.start.clone(), steps: self.steps[..at].to_vec() };
        let mut open = explorer.model.moves(run.end());
        for (position, (old, _)) in self.steps.iter().enumerate().skip(at) {
            let is_it = |step: &&Move| match &step.deed {
                deed if position > at => *deed == old.deed,
                deed => matches!(deed, Deed::Call(_, operation) if Some(operation) == instead),
            };
            if run.take(explorer, open.iter().filter(is_it)) {
                open = explorer.model.moves(run.end());
            }
        }
        run
    }

    /// Plays the run on boards of its own, whose clock moves.
    pub fn play(&self, explorer: &Explorer<'_>) -> Stage {
        let subject = explorer.model.subject;
        let mut stage = Stage::new(subject.organisation, subject.cast, true);
        for ((step, _), time) in self.steps.iter().zip(schedule::times(self)) {
            stage.environment.advance(time);
            if let Deed::Call(agent, operation) = &step.deed {
                // The trace shows a refusal, should there be one.
                let _ = stage.call(agent, subject.board, operation);
            }
        }
        stage
    }
}

/// Whether the goal at a position is ready, and yet is neither done with nor needless.
pub(crate) fn is_in_the_way(explorer: &Explorer<'_>, state: &State, goal: usize) -> bool {
    let id = &explorer.model.subject.scheme.goals[goal].id;
    let holds = |atom| state.holds(explorer.model.node(&atom));
    holds(literal!("goal_ready", id))
        && !holds(literal!("goal_needless", id))
        && !holds(literal!("goal_passed", id))
}
