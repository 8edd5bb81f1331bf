//! The rules by which boards refuse operations, in the order in which they are tried.

/// A rule that the agent `A` breaks by attempting an operation while a condition holds.
pub(super) struct Rule {
    pub operation: &'static str,
    pub condition: &'static str,
    /// The reason, whose functor names the rule.
    pub reason: &'static str,
}

impl Rule {
    pub fn name(&self) -> &'static str {
        self.reason.split('(').next().unwrap_or(self.reason)
    }
}

const fn rule(reason: &'static str, operation: &'static str, condition: &'static str) -> Rule {
    Rule { operation, condition, reason }
}

pub(super) const GROUP: &[Rule] = &[
    rule("role_in_group(A,R,G)", "adoptRole(A,R)", "not role_cardinality(R,_,_) & group_id(G)"),
    rule(
        "role_cardinality(R,G,N,Max)",
        "adoptRole(A,R)",
        "role_bounds(R,_,Max) & N = .count(play(_,R,_)) + 1 & N > Max & group_id(G)",
    ),
    rule(
        "role_cardinality(R,G,N,Max)",
        "adoptRoleInSubgroup(A,R)",
        "subgroup_role_cardinality(R,_,Max) & N = .count(subgroup_play(_,R,_)) + 1 & N > Max & group_id(G)",
    ),
    rule(
        "role_compatibility(R1,R2,G)",
        "adoptRole(A,R)",
        "play(A,Held,G) & not roles_combine(R,Held) & .sort([R,Held],[R1,R2])",
    ),
    rule(
        "subgroup_in_group(Sub,T,G)",
        "addSubgroup(A,Sub,T)",
        "not subgroup_cardinality(T,_,_) & group_id(G)",
    ),
    rule(
        "subgroup_cardinality(T,G,N,Max)",
        "addSubgroup(A,_,T)",
        "subgroup_cardinality(T,_,Max) & N = .count(subgroup(_,T,_)) + 1 & N > Max & group_id(G)",
    ),
    rule(
        "well_formed_responsible(G)",
        "keepFormation(A)",
        "group_in_charge & not group_formed & group_id(G)",
    ),
];

pub(super) const SCHEME: &[Rule] = &[
    rule("mission_permission(A,M,S)", "commitMission(A,M)", "not agent_entitled(A,M) & scheme_id(S)"),
    rule(
        "mission_permission(A,M,S)",
        "keepMissions(A)",
        "agent_committed(A,M) & not mission_finished(M) & not agent_entitled(A,M) & scheme_id(S)",
    ),
    rule(
        "mission_cardinality(M,S,N,Max)",
        "commitMission(A,M)",
        "mission_bounds(M,_,Max) & N = .count(agent_committed(_,M)) + 1 & N > Max & scheme_id(S)",
    ),
    rule("mission_left(A,M,S)", "leaveMission(A,M)", "not mission_finished(M) & scheme_id(S)"),
    rule(
        "ach_not_committed_goal(S,G,A)",
        "goalAchieved(A,G)",
        "not (mission_goal(M,G) & (agent_committed(A,M) | mission_finished(M))) & scheme_id(S)",
    ),
    rule(
        "ach_not_enabled_goal(S,G,A)",
        "goalAchieved(A,G)",
        "not goal_enabled(G) & not goal_satisfied(G) & scheme_id(S)",
    ),
    rule(
        "ach_thr_goal_exc_not_raised(S,G,E,A)",
        "goalAchieved(A,G)",
        "goal_duty(G,raising,E) & not goal_parent(G,_) & not agent_reported(A,E,_) & scheme_id(S)",
    ),
    rule("unknown_goal(S,G)", "goalFailed(A,G)", "not goal_type(G,_) & scheme_id(S)"),
    rule("unknown_goal(S,G)", "goalReleased(A,G)", "not goal_type(G,_) & scheme_id(S)"),
    rule("unknown_goal(S,G)", "resetGoal(A,G)", "not goal_type(G,_) & scheme_id(S)"),
    rule(
        "fail_not_enabled_goal(S,G)",
        "goalFailed(A,G)",
        "mission_goal(_,G) & not goal_enabled(G) & scheme_id(S)",
    ),
    rule("exc_unknown(S,E,A)", "raiseException(A,E,_)", "not report_of(E,_,exception) & scheme_id(S)"),
    rule(
        "exc_agent_not_allowed(S,E,A)",
        "raiseException(A,E,_)",
        "not agent_has_duty(A,raising,E) & scheme_id(S)",
    ),
    rule(
        "exc_condition_not_holding(S,E,A,P)",
        "raiseException(A,E,_)",
        "report_of(E,P,_) & not policy_applies(P) & not (goal_duty(G,raising,E) & agent_done(A,G)) & scheme_id(S)",
    ),
    rule("exc_arg_not_ground(S,R,Arg)", "raiseException(A,R,Args)", NOT_GROUND),
    rule("exc_arg_missing(S,R,Name,Arity)", "raiseException(A,R,Args)", MISSING),
    rule("exc_arg_unknown(S,R,Arg)", "raiseException(A,R,Args)", UNKNOWN),
    rule("acc_unknown(S,R,A)", "giveAccount(A,R,_)", "not report_of(R,_,accountability) & scheme_id(S)"),
    rule(
        "acc_agent_not_allowed(S,R,A)",
        "giveAccount(A,R,_)",
        "not agent_has_duty(A,accounting,R) & scheme_id(S)",
    ),
    rule("acc_arg_not_ground(S,R,Arg)", "giveAccount(A,R,Args)", NOT_GROUND),
    rule("acc_arg_missing(S,R,Name,Arity)", "giveAccount(A,R,Args)", MISSING),
    rule("acc_arg_unknown(S,R,Arg)", "giveAccount(A,R,Args)", UNKNOWN),
];

const NOT_GROUND: &str = ".member(Arg,Args) & not .ground(Arg) & scheme_id(S)";
const MISSING: &str = "report_argument(R,Name,Arity) & not report_has(Args,Name,Arity) & scheme_id(S)";
const UNKNOWN: &str =
    ".member(Arg,Args) & not (report_shape(Arg,Name,Arity) & report_argument(R,Name,Arity)) & scheme_id(S)";
