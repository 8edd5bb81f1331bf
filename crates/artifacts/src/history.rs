//! The history of an organisation: who owed what, who raised what, and who accounted for what.

use obligo_logic::{Sym, Term, Time};
use obligo_norm_engine::{Ending, Event, Instance, Work};
use serde::{Deserialize, Serialize};

use crate::Environment;
use crate::environment::{Id, Kind};

/// One entry of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    /// When, on the system's clock.
    pub time: Time,
    /// The path of the board's workspace.
    pub workspace: Sym,
    /// The scheme, the group or the normative board.
    pub board: Sym,
    /// Who did it, or whom a norm addresses; `_` for anyone.
    pub agent: Term,
    /// What happened.
    pub deed: Deed,
}

/// What a [`Happening`] is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    /// An instance of a norm started or ended.
    Instance {
        /// `obligation`, `permission` or `prohibition`.
        modality: Sym,
        /// The norm's id.
        norm: Sym,
        /// What is owed, allowed or forbidden.
        aim: Term,
        /// When it ends by itself, if that is at a time.
        deadline: Option<Time>,
        /// `fulfilled`, `unfulfilled` or `inactive`, if it ended.
        outcome: Option<Sym>,
    },
    /// The end of an instance of this norm led to this sanction.
    Sanctioned(Sym, Term),
    /// An exception was raised, with these arguments.
    Raised(Term, Term),
    /// An account was given, with these arguments.
    Accounted(Term, Term),
    /// A role was adopted, or else left.
    Role(Term, bool),
    /// A mission was committed to, or else left.
    Mission(Term, bool),
    /// A goal was set as failed.
    Failed(Term),
    /// A goal was released.
    Released(Term),
}

/// What has happened lately. Its instances become terms only as it is read, which another thread can do.
#[derive(Default)]
pub struct History {
    notes: Vec<Note>,
}

struct Note {
    time: Time,
    workspace: Sym,
    board: Sym,
    what: Noted,
}

enum Noted {
    Instance(Instance, Option<Ending>),
    Deed(Term, Box<Deed>),
}

impl History {
    /// How many entries it has.
    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// Its entries, oldest first.
    pub fn into_happenings(self) -> impl Iterator<Item = Happening> {
        self.notes.into_iter().map(|Note { time, workspace, board, what }| {
            let (agent, deed) = match what {
                Noted::Deed(agent, deed) => (agent, *deed),
                Noted::Instance(instance, ending) => {
                    let deed = Deed::Instance {
                        modality: instance.modality().name(),
                        norm: instance.norm().id.clone(),
                        aim: instance.aim(),
                        deadline: instance.deadline(),
                        outcome: ending.map(Ending::name),
                    };
                    (instance.agent(), deed)
                }
            };
            Happening { time, workspace, board, agent, deed }
        })
    }
}

impl Environment {
    /// Starts to keep the history.
    pub fn start_history(&mut self) {
        self.history = Some(Box::default());
    }

    /// What has happened since the last call.
    pub fn take_history(&mut self) -> History {
        self.history.as_deref_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Notes what an operation did to a board. Its deeds come before what the norms made of them.
    pub(crate) fn chronicle(&mut self, id: Id, work: &Work, by: &Sym) {
        self.note_all(id, |own, note| {
            for event in &work.events {
                let deed = |(agent, deed)| Noted::Deed(agent, Box::new(deed));
                let noted = match event {
                    Event::Started(instance) => Some(Noted::Instance(instance.clone(), None)),
                    Event::Ended(instance, ending) => Some(Noted::Instance(instance.clone(), Some(*ending))),
                    Event::Added(fact) => own.deed(id, fact, true, by).map(deed),
                    Event::Removed(fact) => own.deed(id, fact, false, by).map(deed),
                    Event::Sanction { instance, sanction, .. } => match sanction.args() {
                        [agent, what] => Some(deed((
                            agent.clone(),
                            Deed::Sanctioned(instance.norm().id.clone(), what.clone()),
                        ))),
                        _ => None,
                    },
                };
                noted.into_iter().for_each(&mut *note);
            }
        });
    }

    /// Notes that the instances of a board end with it.
    pub(crate) fn chronicle_burial(&mut self, id: Id) {
        self.note_all(id, |own, note| {
            let instances = own.board(id).into_iter().flat_map(|board| board.engine.instances());
            instances.for_each(|instance| note(Noted::Instance(instance, Some(Ending::Inactive))));
        });
    }

    fn note_all(&mut self, id: Id, find: impl FnOnce(&Self, &mut dyn FnMut(Noted))) {
        let Some(mut history) = self.history.take() else { return };
        let entry = &self.artifacts[&id];
        let path = &self.workspaces[&entry.workspace].path;
        find(self, &mut |what| {
            let known = history.notes.last().map(|last| &last.workspace).filter(|own| own.as_str() == path);
            let workspace = known.map_or_else(|| Sym::new(path), Sym::clone);
            history.notes.push(Note { time: self.now, workspace, board: entry.name.clone(), what });
        });
        self.history = Some(history);
    }

    /// Who has done what, if a fact that came or went says so.
    fn deed(&self, id: Id, fact: &Term, added: bool, by: &Sym) -> Option<(Term, Deed)> {
        Some(match (self.artifacts[&id].kind, fact.shape()) {
            (Kind::Group, ("play", [agent, role, _])) => (agent.clone(), Deed::Role(role.clone(), added)),
            (Kind::Scheme, ("agent_committed", [agent, mission])) => {
                (agent.clone(), Deed::Mission(mission.clone(), added))
            }
            (Kind::Scheme, ("agent_reported", [agent, report, args])) if added => {
                let deed = if self.is_exception(id, report) { Deed::Raised } else { Deed::Accounted };
                (agent.clone(), deed(report.clone(), args.clone()))
            }
            (Kind::Scheme, ("goal_failed", [goal])) if added => (by.into(), Deed::Failed(goal.clone())),
            (Kind::Scheme, ("goal_released", [goal])) if added => (by.into(), Deed::Released(goal.clone())),
            _ => return None,
        })
    }
}
