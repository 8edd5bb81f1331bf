//! The boards of an organisation. They turn operations into facts and show the result; the rules are
//! all in the NOPL program.

mod announce;
mod group;
mod making;
mod normative;
mod players;
mod query;
mod scheme;
mod show;
mod transaction;

use std::sync::Arc;

use obligo_logic::{Source, Sym, Term, Time, literal, sym};
use obligo_norm_engine::Engine;
use smallvec::SmallVec;

pub(crate) use normative::compile;
pub(crate) use players::Players;
pub use show::Unfinished;
pub(crate) use show::{any_shows, own_name_in, properties, shows};
pub(crate) use transaction::Transaction;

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

const ORGANISATION: &[Kind] = &[Kind::Organisation];
const GROUP: &[Kind] = &[Kind::Group];
const SCHEME: &[Kind] = &[Kind::Scheme];
const NORMS: &[Kind] = &[Kind::Norms];
const BOTH: &[Kind] = &[Kind::Group, Kind::Scheme];
const ANY: &[Kind] = &[Kind::Organisation, Kind::Group, Kind::Scheme, Kind::Norms];

/// The boards that have each operation, how it is written, and what a refusal of it is called.
pub(crate) const OPERATIONS: &[(&[Kind], &str, &str)] = &[
    (SCHEME, "goalAchieved(Goal)", "Error achieving goal {}"),
    (SCHEME, "commitMission(Mission)", "Error committing to mission {}"),
    (NORMS, "addFact(Fact)", "Error adding fact {}"),
    (NORMS, "removeFact(Fact)", "Error removing fact {}"),
    (NORMS, "load(Program[, Scope])", "Error loading {}"),
    (ORGANISATION, "createGroup(Id, Type[, Board])", ""),
    (ORGANISATION, "createScheme(Id, Type[, Board])", ""),
    (ORGANISATION, "createNormativeBoard(Id[, Board])", ""),
    (ORGANISATION, "destroyGroup(Id)", ""),
    (ORGANISATION, "destroyScheme(Id)", ""),
    (GROUP, "adoptRole(Role)", "Error adopting role {}"),
    (GROUP, "leaveRole(Role)", "Error leaving role {}"),
    (GROUP, "setParentGroup(Group)", "Error setting parent group {}"),
    (GROUP, "addScheme(Scheme)", "Error adding scheme {}"),
    (GROUP, "addSchemeWhenFormationOk(Scheme)", "Error adding scheme {}"),
    (GROUP, "removeScheme(Scheme)", "Error removing scheme {}"),
    (SCHEME, "leaveMission(Mission)", "Error leaving mission {}"),
    (SCHEME, "goalFailed(Goal)", "Error setting goal {} as failed"),
    (SCHEME, "goalReleased(Goal)", "Error setting goal {} as released"),
    (SCHEME, "resetGoal(Goal)", "Error resetting goal {}"),
    (SCHEME, "raiseException(Exception, Arguments)", "Error raising exception {}"),
    (SCHEME, "giveAccount(Report, Arguments)", "Error giving account {}"),
    (SCHEME, "setArgumentValue(Goal, Name, Value)", "Error setting an argument of {}"),
    (BOTH, "setOwner(Agent)", ""),
    (BOTH, "setCardinality(Element, Id, Min, Max)", ""),
    (BOTH, "admCommand(Command)", "Error running {}"),
    (ANY, "debug(Kind)", ""),
    (ANY, "destroy", ""),
];

fn operation(kind: Kind, name: &str) -> Option<&'static (&'static [Kind], &'static str, &'static str)> {
    let named =
        |usage: &str| usage.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
    OPERATIONS.iter().find(|(kinds, usage, _)| named(usage) && kinds.contains(&kind))
}

pub(crate) fn offers(kind: Kind, name: &str, arity: usize) -> bool {
    operation(kind, name).is_some_and(|(_, usage, _)| {
        let most = usage.bytes().filter(|byte| matches!(byte, b'(' | b',')).count();
        (most - usize::from(usage.contains('['))..=most).contains(&arity)
    })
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
                if let Some(reason) = failure.norm() {
                    self.signal(id, None, &literal!("normFailure", literal!("fail", reason)));
                    let called = operation(kind, written.shape().0).map_or("", |(_, _, called)| called);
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
            (Kind::Organisation, _) if offers(kind, written.shape().0, written.args().len()) => {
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
        let failure = match operation(kind, name) {
            Some((_, usage, _)) => {
                Failure::new(format!("`{name}` has the wrong number of arguments; write {usage}"))
            }
            None => Failure::new(format!("`{board}` has no operation `{name}`")).suggest(name, own),
        };
        failure.because(literal!("unknown_operation", Sym::new(name)))
    }

    /// The operations that only a board's owner may run, if it has one.
    fn administer(&mut self, me: &Term, id: Id, kind: Kind, written: &Term) -> Result<bool, Failure> {
        let (operation, args) = written.shape();
        let owner = self.facts(id, &literal!("board_owner", Term::Any)).pop();
        if owner.as_ref().is_some_and(|owner| owner.args()[0] != *me) {
            let reason = literal!("reason", literal!("not_allowed_to_start", Sym::new(operation)));
            return Err(Failure::new(format!(
                "Error: agent '{}' is not allowed to run {operation}",
                me.text()
            ))
            .because(reason));
        }
        match (operation, args) {
            ("setOwner", [heir]) => {
                owner.into_iter().try_for_each(|owner| self.retract(id, &owner).map(drop))?;
                self.assert(id, literal!("board_owner", name(heir)?))?;
            }
            ("setCardinality", [element, target, min, max]) => {
                self.set_cardinality(id, kind, [name(element)?, name(target)?], [min, max])?
            }
            ("admCommand", [command]) => {
                let command = literal_argument(command)?
                    .map_variables(&mut |_, variable| Sym::new(&variable.to_string()).into());
                let known = match (kind, command.shape()) {
                    (_, ("setCardinality", _)) => self.administer(me, id, kind, &command)?,
                    (Kind::Scheme, ("goalSatisfied", [goal])) => {
                        self.declare_satisfied(me, id, &name(goal)?).map(|()| true)?
                    }
                    (Kind::Scheme, ("goalDone", [agent, rest @ ..])) => {
                        self.scheme_operation(&name(agent)?, id, "goalAchieved", rest)?
                    }
                    (Kind::Scheme, (operation, [agent, rest @ ..])) => {
                        self.scheme_operation(&name(agent)?, id, operation, rest)?
                    }
                    (_, (operation, [agent, rest @ ..])) => {
                        self.group_operation(&name(agent)?, id, operation, rest)?
                    }
                    _ => false,
                };
                if !known {
                    return Err(Failure::new(format!(
                        "`{command}` is not a command of this board; its first argument is an agent"
                    )));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_cardinality(
        &mut self,
        id: Id,
        kind: Kind,
        [element, target]: [Term; 2],
        bounds: [&Term; 2],
    ) -> Result<(), Failure> {
        let (expected, declared, changed) = match kind {
            Kind::Group => ("role", sym!("role_cardinality"), sym!("role_rebound")),
            _ => ("mission", sym!("mission_cardinality"), sym!("mission_rebound")),
        };
        if element.text() != expected
            || !self.holds(id, &Term::literal(declared, [target.clone(), Term::Any, Term::Any]))
        {
            return Err(Failure::new(format!(
                "this board has no {} `{}` to bound",
                element.text(),
                target.text()
            )));
        }
        let [Some(min), Some(max)] = bounds.map(Term::as_number) else {
            return Err(Failure::new("the bounds of a cardinality are numbers"));
        };
        self.retract_all(id, &Term::literal(changed.clone(), [target.clone(), Term::Any, Term::Any]))?;
        self.assert(id, Term::literal(changed, [target, min.into(), max.into()]))?;
        if kind == Kind::Group { self.pass_formation_up(id, None) } else { Ok(()) }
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
