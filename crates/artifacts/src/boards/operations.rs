//! Which board has which operation.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use obligo_logic::{Sym, Term};
use rustc_hash::FxHashMap;

use crate::environment::Kind;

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
    (SCHEME, "setMirrors(Clone, Worker)", "Error giving a worker the clone {}"),
    (SCHEME, "setMonitors(Local, Remote)", "Error giving a scheme the monitor {}"),
    (BOTH, "setOwner(Agent)", ""),
    (BOTH, "setCardinality(Element, Id, Min, Max)", ""),
    (BOTH, "admCommand(Command)", "Error running {}"),
    (ANY, "debug(Kind)", ""),
    (ANY, "destroy", ""),
];

/// A row of [`OPERATIONS`].
pub(super) struct Operation {
    kinds: &'static [Kind],
    arity: RangeInclusive<usize>,
    pub usage: &'static str,
    pub refusal: &'static str,
}

static BY_NAME: LazyLock<FxHashMap<Sym, Operation>> = LazyLock::new(|| {
    let row = |&(kinds, usage, refusal): &(_, &'static str, _)| {
        let most = usage.matches(['(', ',']).count();
        let arity = most - usize::from(usage.contains('['))..=most;
        (Sym::intern(usage.split('(').next().unwrap_or(usage)), Operation { kinds, arity, usage, refusal })
    };
    OPERATIONS.iter().map(row).collect()
});

/// The operation of a kind of board that has the name of this one.
pub(super) fn operation(kind: Kind, written: &Term) -> Option<&'static Operation> {
    BY_NAME.get(written.name()?).filter(|found| found.kinds.contains(&kind))
}

/// The kinds of board that have an operation with this name and this many arguments.
pub(crate) fn offering(written: &Term) -> &'static [Kind] {
    let found = written.name().and_then(|name| BY_NAME.get(name));
    found.filter(|found| found.arity.contains(&written.args().len())).map_or(&[], |found| found.kinds)
}
