//! The boards of an organisation. They turn operations into facts and show the result; the rules are
//! all in the NOPL program.

mod administer;
mod announce;
mod group;
mod making;
mod mirroring;
mod normative;
mod operations;
mod players;
mod query;
mod rehearsal;
mod reset;
mod scheme;
mod shared;
mod show;
mod transaction;
mod unfinished;

use std::sync::Arc;

use obligo_logic::{Source, Sym, Term, Time, literal};
use obligo_norm_engine::Engine;
use smallvec::SmallVec;

pub use mirroring::{BoardId, Cue};
pub(crate) use normative::compile;
use operations::operation;
pub(crate) use operations::{OPERATIONS, offering};
pub(crate) use players::Players;
pub use rehearsal::Rehearsal;
pub(crate) use reset::Resets;
pub(crate) use shared::Shared;
pub(crate) use show::{any_shows, own_name_in, properties, shows};
pub(crate) use transaction::Transaction;
pub use unfinished::Unfinished;

use crate::environment::{Body, Id, Kind};
use crate::organisation::{Rules, Type};
use crate::{Environment, Failure, Organisation};

/// A board with an engine.
pub(crate) struct Board {
    pub engine: Engine,
    /// Its specification and its kind in it, unless it runs loaded programs only.
    pub of: Option<Of>,
    /// The programs that `load` has added, and all that it runs since.
    pub loaded: Option<Box<(Vec<Loaded>, Rules)>>,
    /// The normative boards of a scheme's responsible groups.
    pub views: SmallVec<[Id; 1]>,
    pub alarm: Option<Time>,
    /// Its position in the running [`Transaction`].
    pub open: Option<u32>,
}

/// A specification, and a kind of board in it.
pub(crate) type Of = (Arc<Organisation>, Arc<Type>);

/// A program, and the scope of it that was asked for.
pub(crate) type Loaded = (Arc<Source>, Option<Term>);

impl Board {
    pub fn new(engine: Engine, of: Option<Of>) -> Self {
        Self { engine, of, loaded: None, views: SmallVec::new(), alarm: None, open: None }
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.loaded.as_ref().map(|loaded| &loaded.1).or(self.of.as_ref().map(|(_, kind)| &kind.rules))
    }
}

/// An argument that names something. A string stands for the name that it spells.
#[inline]
fn name(arg: &Term) -> Result<Term, Failure> {
    match arg {
        Term::Atom(_) => Ok(arg.clone()),
        _ if arg.is_variable() => {
            Err(Failure::new(format!("`{arg}` has no value, but a name is needed here")))
        }
        _ if arg.is_literal() && arg.args().is_empty() => Ok(arg.name().map_or(Term::Nil, Term::from)),
        _ => Ok(arg.to_name().into()),
    }
}

/// An argument that is a literal, or the text of one.
fn literal_argument(arg: &Term) -> Result<Term, Failure> {
    let Term::Str(text) = arg else { return Ok(arg.clone()) };
    Term::parse(text).map_err(|error| Failure::new(format!("`{text}` cannot be read: {}", error.message)))
}

impl Environment {
    #[inline]
    pub(crate) fn board(&self, id: Id) -> Option<&Board> {
        if let Body::Board(board) = &self.artifacts.get(&id)?.body { Some(board) } else { None }
    }

    #[inline]
    pub(crate) fn board_mut(&mut self, id: Id) -> Option<&mut Board> {
        if let Body::Board(board) = &mut self.artifacts.get_mut(&id)?.body { Some(board) } else { None }
    }

    /// The board of this kind and name in the workspace of another.
    fn sibling(&self, id: Id, kind: Kind, name: &Term) -> Result<Id, Failure> {
        let found = name
            .name()
            .and_then(|name| self.beside(id, name))
            .filter(|other| self.artifacts[other].kind == kind);
        found.ok_or_else(|| {
            let what = if kind == Kind::Group { "group" } else { "scheme" };
            let all = &self.workspaces[&self.artifacts[&id].workspace].by_kind;
            let known = all
                .range((kind, 0)..=(kind, Id::MAX))
                .take(1000)
                .map(|(_, other)| self.artifacts[other].name.as_str());
            Failure::new(format!("there is no {what} `{}`", name.text()))
                .because(literal!("unknown_board", name))
                .suggest(&name.text(), known)
        })
    }

    fn name_of(&self, id: Id) -> Term {
        Term::from(&self.artifacts[&id].name)
    }

    /// Carries out an operation on any board, or changes nothing on any board.
    pub(crate) fn board_operation(
        &mut self,
        agent: &Sym,
        id: Id,
        written: &Term,
    ) -> Result<Option<Term>, Failure> {
        let kind = self.artifacts[&id].kind;
        let traced = self.tracer.is_some().then(|| self.trace_line(agent, id, written));
        let outcome =
            self.apply(agent, id, kind, written).and_then(|result| self.settle_all(agent).map(|()| result));
        let outcome = match outcome {
            Ok(result) => {
                self.commit(agent);
                Ok(result)
            }
            Err(mut failure) => {
                self.roll_back();
                if let Some(reason) = failure.reason.as_ref().filter(|_| failure.norm().is_some()) {
                    self.signal(id, None, &literal!("normFailure", &reason.args()[0]));
                    let called = operation(kind, written).map_or("", |own| own.refusal);
                    failure.message =
                        called.replace("{}", &written.args().first().map(Term::text).unwrap_or_default());
                }
                Err(failure)
            }
        };
        traced.into_iter().flatten().for_each(|line| self.trace(line, outcome.as_ref().err()));
        outcome
    }

    fn apply(&mut self, agent: &Sym, id: Id, kind: Kind, written: &Term) -> Result<Option<Term>, Failure> {
        let me = Term::from(agent);
        let known = match (kind, written.shape()) {
            (_, ("debug", [_])) => true,
            (_, ("destroy", [])) => self.destroy(id).map(|()| true)?,
            (Kind::Organisation, _) if offering(written).contains(&kind) => {
                return self.organisation_operation(id, written);
            }
            (Kind::Group | Kind::Scheme, ("setOwner" | "setCardinality" | "admCommand", _)) => {
                self.administer(&me, id, kind, written)?
            }
            (Kind::Group, (operation, args)) => self.group_operation(&me, id, operation, args)?,
            (Kind::Scheme, (operation, args)) => self.scheme_operation(&me, id, operation, args)?,
            (Kind::Norms, (operation, args)) => self.normative_operation(&me, id, operation, args)?,
            _ => false,
        };
        if known { Ok(None) } else { Err(self.no_such_operation(id, kind, written)) }
    }

    fn no_such_operation(&self, id: Id, kind: Kind, written: &Term) -> Failure {
        let (board, name) = (&self.artifacts[&id].name, written.shape().0);
        let own = OPERATIONS
            .iter()
            .filter(|(kinds, _, _)| kinds.contains(&kind))
            .filter_map(|(_, usage, _)| usage.split('(').next());
        let failure = match operation(kind, written) {
            Some(operations::Operation { usage, .. }) => {
                Failure::new(format!("`{name}` has the wrong number of arguments; write {usage}"))
            }
            None => Failure::new(format!("`{board}` has no operation `{name}`")).suggest(name, own),
        };
        failure.because(literal!("unknown_operation", Sym::new(name)))
    }

    /// Whether a board knows the role, mission, goal or report that an operation names.
    pub(crate) fn knows(&self, id: Id, written: &Term) -> bool {
        let (operation, Some(Ok(first))) = (written.shape().0, written.args().first().map(name)) else {
            return true;
        };
        let query = match (self.artifacts[&id].kind, operation) {
            (Kind::Group, "adoptRole" | "leaveRole") => {
                literal!("role_cardinality", first, Term::Any, Term::Any)
            }
            (Kind::Scheme, "commitMission" | "leaveMission") => {
                literal!("mission_cardinality", first, Term::Any, Term::Any)
            }
            (Kind::Scheme, "raiseException" | "giveAccount") => {
                literal!("report_of", first, Term::Any, Term::Any)
            }
            (Kind::Scheme, "goalAchieved" | "goalFailed") => {
                literal!("goal_state", first, obligo_logic::atom!("enabled"))
            }
            (Kind::Scheme, "goalReleased" | "resetGoal" | "setArgumentValue") => {
                literal!("goal_type", first, Term::Any)
            }
            _ => return true,
        };
        self.holds(id, &query)
    }
}
