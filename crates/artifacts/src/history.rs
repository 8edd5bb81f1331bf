//! The history of an organisation: who owed what, who raised what, and who accounted for what.

use obligo_logic::{Sym, Term, Time};
use obligo_norm_engine::{Ending, Event, Work};
use serde::{Deserialize, Serialize};

use crate::environment::{Id, Kind};
use crate::{Environment, Occurrence};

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
    what: Occurrence,
}

impl History {
    /// How many entries it has.
    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// Its entries, oldest first.
    pub fn into_happenings(self) -> impl Iterator<Item = Happening> {
        self.notes.into_iter().filter_map(|Note { time, workspace, board, what }| {
            what.deed().map(|(agent, deed)| Happening { time, workspace, board, agent, deed })
        })
    }
}

impl Deed {
    /// The deed in words, such as `bob owes done(s1,pack,bob)`. `due` stands after the aim of a new instance.
    pub fn describe(&self, agent: &Term, due: &str) -> String {
        let what = match self {
            Self::Instance { modality, norm, aim, outcome, .. } => {
                let verb = match (modality.as_str(), outcome.as_ref().map(|own| own.as_str())) {
                    ("obligation", None) => "owes",
                    ("obligation", Some("fulfilled")) => "has fulfilled",
                    ("obligation", Some("unfulfilled")) => "has left unfulfilled",
                    ("obligation", _) => "no longer owes",
                    ("permission", None) => "is permitted",
                    ("permission", _) => "is no longer permitted",
                    (_, None) => "is forbidden",
                    (_, Some("fulfilled")) => "has kept from",
                    (_, Some("unfulfilled")) => "has broken the ban on",
                    _ => "is no longer forbidden",
                };
                format!("{verb} {aim}{} (norm {norm})", if outcome.is_none() { due } else { "" })
            }
            Self::Sanctioned(norm, sanction) => format!("is sanctioned with {sanction} (norm {norm})"),
            Self::Raised(exception, args) => format!("raises {exception} with {args}"),
            Self::Accounted(report, args) => format!("accounts for {report} with {args}"),
            Self::Role(role, true) => format!("adopts the role {role}"),
            Self::Role(role, false) => format!("leaves the role {role}"),
            Self::Mission(mission, true) => format!("commits to the mission {mission}"),
            Self::Mission(mission, false) => format!("leaves the mission {mission}"),
            Self::Failed(goal) => format!("fails the goal {goal}"),
            Self::Released(goal) => format!("releases the goal {goal}"),
        };
        if agent.is_variable() { format!("anyone {what}") } else { format!("{agent} {what}") }
    }

    /// The word for its kind, such as `obligation` or `role_adopted`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Instance { modality, .. } => match modality.as_str() {
                "obligation" => "obligation",
                "permission" => "permission",
                _ => "prohibition",
            },
            Self::Sanctioned(..) => "sanction",
            Self::Raised(..) => "raised",
            Self::Accounted(..) => "account",
            Self::Role(_, true) => "role_adopted",
            Self::Role(_, false) => "role_left",
            Self::Mission(_, true) => "mission_committed",
            Self::Mission(_, false) => "mission_left",
            Self::Failed(_) => "goal_failed",
            Self::Released(_) => "goal_released",
        }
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
            work.events.iter().filter_map(|event| own.occurrence(id, event, by)).for_each(note);
        });
    }

    /// What an event of a board's engine is in the history, if it has a place there.
    pub(crate) fn occurrence(&self, id: Id, event: &Event, by: &Sym) -> Option<Occurrence> {
        let deed = |(agent, deed)| Occurrence::Deed(agent, Box::new(deed));
        match event {
            Event::Started(instance) => Some(Occurrence::Instance(instance.clone(), None)),
            Event::Ended(instance, ending) => Some(Occurrence::Instance(instance.clone(), Some(*ending))),
            Event::Added(fact) => self.deed(id, fact, true, by).map(deed),
            Event::Removed(fact) => self.deed(id, fact, false, by).map(deed),
            Event::Sanction { instance, sanction, .. } => match sanction.args() {
                [agent, what] => {
                    Some(deed((agent.clone(), Deed::Sanctioned(instance.norm().id.clone(), what.clone()))))
                }
                _ => None,
            },
        }
    }

    /// The ends of the instances of a board that goes.
    pub(crate) fn last_occurrences(&self, id: Id) -> impl Iterator<Item = Occurrence> {
        let instances = self.board(id).into_iter().flat_map(|board| board.engine.instances());
        instances.map(|instance| Occurrence::Instance(instance, Some(Ending::Inactive)))
    }

    /// Notes that the instances of a board end with it.
    pub(crate) fn chronicle_burial(&mut self, id: Id) {
        self.note_all(id, |own, note| own.last_occurrences(id).for_each(note));
    }

    fn note_all(&mut self, id: Id, find: impl FnOnce(&Self, &mut dyn FnMut(Occurrence))) {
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
