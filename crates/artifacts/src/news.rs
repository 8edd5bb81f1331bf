//! What happens on the boards, for somebody who watches a running system.

use obligo_logic::{Sym, Term, Time};
use obligo_norm_engine::{Ending, Instance, Work};
use rustc_hash::FxHashMap;

use crate::environment::Id;
use crate::{BoardId, Deed, Environment};

/// Something that has happened on a board.
#[derive(Clone)]
pub struct News {
    /// When, on the system's clock.
    pub time: Time,
    /// The board.
    pub board: BoardId,
    /// Its name.
    pub name: Sym,
    /// What has happened.
    pub what: Occurrence,
}

/// What a piece of [`News`] is about.
#[derive(Clone)]
pub enum Occurrence {
    /// An instance of a norm started, or ended in this way.
    Instance(Instance, Option<Ending>),
    /// This agent did something, or was sanctioned.
    Deed(Term, Box<Deed>),
    /// A goal went from one state to another.
    Goal(Term, [Sym; 2]),
    /// The board was made.
    Made,
    /// The board was destroyed.
    Destroyed,
}

impl Occurrence {
    /// Its agent and its deed, if it is a part of the history.
    pub fn deed(self) -> Option<(Term, Deed)> {
        match self {
            Self::Deed(agent, deed) => Some((agent, *deed)),
            Self::Instance(instance, ending) => {
                let deed = Deed::Instance {
                    modality: instance.modality().name(),
                    norm: instance.norm().id.clone(),
                    aim: instance.aim(),
                    deadline: instance.deadline(),
                    outcome: ending.map(Ending::name),
                };
                Some((instance.agent(), deed))
            }
            Self::Goal(..) | Self::Made | Self::Destroyed => None,
        }
    }
}

impl Environment {
    /// Keeps [`News`] from now on.
    pub fn start_news(&mut self) {
        self.news.get_or_insert_default();
    }

    /// The news since the last call.
    pub fn take_news(&mut self) -> Vec<News> {
        self.news.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn report(&mut self, id: Id, what: Occurrence) {
        if let Some(news) = &mut self.news {
            news.push(News {
                time: self.now,
                board: BoardId(id),
                name: self.artifacts[&id].name.clone(),
                what,
            });
        }
    }

    /// An operation's deeds come first, then the states of goals, and then what the norms made of them.
    #[cold]
    pub(crate) fn report_work(&mut self, id: Id, work: &Work, by: &Sym) {
        let mut all: Vec<_> = work.events.iter().filter_map(|event| self.occurrence(id, event, by)).collect();
        if let Some((board, rules)) = self.board(id).and_then(|board| Some((board, board.rules()?))) {
            let changed = |holds: bool| {
                let atoms = board.engine.changed_atoms(work, &rules.goal_states);
                atoms
                    .filter(move |own| own.1 == holds)
                    .map(|(atom, _)| (&atom.args()[0], atom.args()[1].to_name()))
            };
            let before: FxHashMap<_, _> = changed(false).collect();
            let goals = changed(true).filter_map(|(goal, state)| {
                Some(Occurrence::Goal(goal.clone(), [before.get(goal)?.clone(), state]))
            });
            let deeds = all.iter().take_while(|own| matches!(own, Occurrence::Deed(..))).count();
            all.splice(deeds..deeds, goals);
        }
        all.into_iter().for_each(|what| self.report(id, what));
    }

    pub(crate) fn report_burial(&mut self, id: Id) {
        if self.news.is_some() && self.board(id).is_some() {
            let all: Vec<_> = self.last_occurrences(id).chain([Occurrence::Destroyed]).collect();
            all.into_iter().for_each(|what| self.report(id, what));
        }
    }
}
