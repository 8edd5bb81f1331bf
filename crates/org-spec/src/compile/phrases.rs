//! How an explanation words the predicates of a compiled program, and the reasons for its refusals.
//!
//! In a pattern, `_` takes only an argument that has no value. The first pattern that fits counts. A text
//! has the pattern's variables in braces, with `{B}` for the board. `G`, `M`, `R`, `T`, `P` and `E` are a
//! goal, a mission, a role, a kind of group, a policy and a report, and the first of them in a text is what
//! it points to in the specification. `{causes}` lists what its causes are about, and `{raised}` is the
//! verb for an exception or for an account.

use std::sync::LazyLock;

use obligo_logic::Term;
use rustc_hash::FxHashSet;

use crate::Sort;
use Voice::{Aside, Brief, Mute, Say, Through};

/// What an explanation makes of a literal that holds, or of one that does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    /// It says this, and goes on to the causes.
    Say(&'static str),
    /// It says this, and goes on only if that was the question.
    Brief(&'static str),
    /// It says this only if the question or a formula of the user's has it, or there is nothing else to say.
    Aside(&'static str),
    /// The causes take its place.
    Through,
    /// It says nothing.
    Mute,
}

/// A pattern, and its voices when it holds and when it does not.
const PHRASES: &[(&str, Voice, Voice)] = &[
    // Groups
    ("group_id(X)", Mute, Say("this group is `{B}`, and not `{X}`")),
    ("group_formed", Brief("`{B}` is well formed"), Say("`{B}` is not well formed")),
    ("group_in_charge", Through, Through),
    ("play(_,_,X)", Mute, Say("nobody plays a role")),
    ("play(_,R,X)", Mute, Say("nobody plays `{R}`")),
    ("play(A,_,X)", Mute, Say("{A} plays no role")),
    ("play(A,R,_)", Mute, Say("{A} does not play `{R}`")),
    ("play(A,R,X)", Say("{A} plays `{R}` in `{X}`"), Say("{A} does not play `{R}` in `{X}`")),
    ("responsible(_,_)", Mute, Say("no group is responsible for a scheme")),
    ("responsible(X,_)", Mute, Say("`{X}` is responsible for no scheme")),
    ("responsible(_,S)", Mute, Say("no group is responsible for `{S}`")),
    ("responsible(X,S)", Say("`{X}` is responsible for `{S}`"), Say("`{X}` is not responsible for `{S}`")),
    ("role_is(R,X)", Mute, Say("`{R}` does not extend `{X}`")),
    ("role_cardinality(R,Min,Max)", Mute, Say("`{B}` has no role `{R}`")),
    ("subgroup_cardinality(T,Min,Max)", Mute, Say("`{B}` has no sub-groups of type `{T}`")),
    ("subgroup_role_cardinality(R,Min,Max)", Mute, Mute),
    ("role_rebound(R,Min,Max)", Say("`{R}` has been given from {Min} to {Max} players"), Mute),
    ("role_compatible(R,X)", Mute, Mute),
    ("roles_combine(R,X)", Mute, Brief("no `<compatibility>` joins `{R}` and `{X}`")),
    (
        "subgroup(X,T,Y)",
        Say("`{X}` is a sub-group of type `{T}`"),
        Say("`{B}` has no sub-group of type `{T}`"),
    ),
    ("subgroup_formed(X)", Brief("`{X}` is well formed"), Say("a sub-group of `{B}` is not well formed")),
    (
        "subgroup_play(A,R,X)",
        Say("{A} plays `{R}` in `{X}`"),
        Say("nobody plays `{R}` in a sub-group of `{B}`"),
    ),
    ("violated(A,X,Y)", Say("{A} has violated `{X}`"), Say("{A} has not violated `{X}`")),
    // Missions
    ("scheme_id(X)", Mute, Say("this scheme is `{B}`, and not `{X}`")),
    ("scheme_formed", Brief("`{B}` is well formed"), Say("`{B}` is not well formed")),
    ("agent_committed(_,_)", Mute, Say("nobody is committed to a mission")),
    ("agent_committed(A,_)", Mute, Say("{A} is committed to no mission")),
    ("agent_committed(_,M)", Mute, Say("nobody is committed to `{M}`")),
    ("agent_committed(A,M)", Say("{A} is committed to `{M}`"), Say("{A} is not committed to `{M}`")),
    ("mission_finished(M)", Brief("`{M}` is accomplished"), Aside("`{M}` is not accomplished")),
    ("mission_cardinality(M,Min,Max)", Mute, Say("`{B}` has no mission `{M}`")),
    ("mission_rebound(M,Min,Max)", Say("`{M}` has been given from {Min} to {Max} agents"), Mute),
    ("mission_goal(_,G)", Mute, Say("`{G}` is in no mission")),
    ("mission_goal(M,G)", Mute, Say("`{G}` is not in `{M}`")),
    ("mission_role(M,X)", Mute, Say("no norm ties `{M}` to a role that can be played")),
    // Goals
    ("goal_type(G,_)", Mute, Say("`{B}` has no goal `{G}`")),
    ("goal_type(G,maintenance)", Aside("`{G}` is a maintenance goal"), Mute),
    ("goal_type(G,X)", Mute, Say("the type of `{G}` is not `{X}`")),
    ("goal_plan(G,_)", Mute, Say("`{G}` has no plan")),
    ("goal_plan(G,X)", Mute, Mute),
    ("goal_parent(G,X)", Mute, Mute),
    ("goal_needs(G,X)", Mute, Mute),
    ("goal_ttf(G,X)", Mute, Mute),
    ("goal_quorum(G,X)", Mute, Mute),
    ("goal_assigned(G)", Mute, Say("`{G}` is for no agent")),
    (
        "goal_argument(G,X,Y)",
        Say("argument {X} of `{G}` is `{Y}`"),
        Say("argument {X} of `{G}` is not `{Y}`"),
    ),
    ("goal_state(G,satisfied)", Through, Through),
    ("goal_state(_,X)", Mute, Say("no goal is {X}")),
    ("goal_satisfied(_)", Mute, Say("no goal is satisfied")),
    ("goal_failed(_)", Mute, Say("no goal has failed")),
    ("goal_released(_)", Mute, Aside("no goal is released")),
    ("delay(_)", Mute, Say("no goal has missed its deadline")),
    ("goal_state(G,X)", Say("`{G}` is {X}"), Say("`{G}` is not {X}")),
    ("goal_ready(G)", Through, Say("`{G}` waits for {causes}")),
    ("goal_satisfied(G)", Say("`{G}` is satisfied"), Say("`{G}` is not satisfied")),
    ("goal_failed(G)", Say("`{G}` has failed"), Say("`{G}` has not failed")),
    ("goal_released(G)", Say("`{G}` is released"), Aside("`{G}` is not released")),
    ("goal_needless(G)", Say("`{G}` is needless"), Mute),
    ("agent_done(_,_)", Mute, Say("nobody has done a goal")),
    ("agent_done(A,_)", Mute, Say("{A} has done no goal")),
    ("agent_done(_,G)", Mute, Say("nobody has done `{G}`")),
    ("agent_done(A,G)", Say("{A} has done `{G}`"), Say("{A} has not done `{G}`")),
    ("delay(G)", Say("`{G}` has missed its deadline"), Say("`{G}` has missed no deadline")),
    // Policies
    ("policy_target(P,G)", Mute, Mute),
    ("policy_applies(P)", Say("the condition of `{P}` holds"), Say("the condition of `{P}` does not hold")),
    ("goal_conditional(G)", Mute, Mute),
    ("goal_when(G)", Say("the `when` of `{G}` holds"), Say("the `when` of `{G}` does not hold")),
    ("goal_duty(G,requesting,E)", Say("`{G}` is a requesting goal, which nobody ever owes"), Mute),
    ("goal_duty(G,context,E)", Say("`{G}` is a context goal, which nobody ever owes"), Mute),
    ("goal_duty(_,X,E)", Mute, Say("`{E}` has no {X} goal")),
    ("goal_duty(G,X,E)", Mute, Mute),
    ("goal_called(G)", Through, Say("`{G}` is not called for")),
    ("report_of(E,P,X)", Mute, Say("`{B}` has no `{E}` in a policy of type {X}")),
    ("report_argument(E,X,N)", Mute, Say("`{E}` has no argument `{X}/{N}`")),
    ("report_has(Args,X,N)", Mute, Mute),
    ("report_shape(Arg,X,N)", Mute, Mute),
    ("agent_reported(_,_,Args)", Mute, Say("nobody has reported anything")),
    ("agent_reported(A,_,Args)", Mute, Say("{A} has reported nothing")),
    ("agent_reported(_,E,_)", Mute, Say("nobody has {raised} `{E}`")),
    ("agent_reported(_,E,Args)", Mute, Say("nobody has {raised} `{E}` with `{Args}`")),
    ("agent_reported(A,E,_)", Mute, Say("{A} has not {raised} `{E}`")),
    (
        "agent_reported(A,E,Args)",
        Say("{A} has {raised} `{E}` with `{Args}`"),
        Say("{A} has not {raised} `{E}` with `{Args}`"),
    ),
];

/// The predicates that have no words of their own.
const TRANSPARENT: &str = "fplay/3 role_bounds/3 role_unfilled/1 subgroup_unfilled/1 subgroup_role_unfilled/1 \
    subgroup_unformed/0 well_formed/1 mission_bounds/3 mission_short/1 mission_open/1 mission_crowded/1 \
    agent_entitled/2 agent_withdrawn/2 goal_passed/1 goal_enabled/1 goal_chosen/1 goal_performed/1 goal_complete/1 \
    goal_owed/1 goal_to_do/2 goal_to_achieve/2 goal_to_maintain/2 goal_maintained/1 report_given/1 duty_met/2 \
    agent_has_duty/3 committed/3 mission_accomplished/2 done/3 satisfied/2 failed/2 released/2 enabled/2 failure/1 \
    raised/2 raised/3 raised/4 account/2 account/3 account/4 is_finished/1";

/// The query of a count, with `{N}` for so many of the noun.
const COUNTS: &[(&str, &str, &str)] = &[
    ("play(A,R,X)", "player", "`{R}` has {N}"),
    ("subgroup_play(A,R,X)", "player", "`{R}` has {N} in the sub-groups of `{B}`"),
    ("subgroup(X,_,Y)", "sub-group", "`{B}` has {N}"),
    ("subgroup(X,T,Y)", "sub-group", "`{B}` has {N} of type `{T}`"),
    ("subgroup_formed(X)", "well-formed sub-group", "`{B}` has {N}"),
    ("agent_committed(A,M)", "agent", "`{M}` has {N}"),
    ("agent_done(A,G)", "agent", "`{G}` is done by {N}"),
];

const REASONS: &[(&str, &str)] = &[
    ("role_in_group(A,R,X)", "`{R}` cannot be played in `{X}`"),
    ("role_cardinality(R,X,N,Max)", "`{R}` would have {N} players in `{X}`, and may have {Max}"),
    ("role_compatibility(R,X,Y)", "nobody may play both `{R}` and `{X}` in `{Y}`"),
    ("subgroup_in_group(X,T,Y)", "`{X}` cannot be a sub-group of `{Y}`"),
    ("subgroup_cardinality(T,X,N,Max)", "`{X}` would have {N} sub-groups of type `{T}`, and may have {Max}"),
    ("well_formed_responsible(X)", "`{X}` would be responsible for a scheme without being well formed"),
    ("mission_permission(A,M,S)", "{A} would have `{M}` without a role that allows it"),
    ("mission_cardinality(M,S,N,Max)", "`{M}` would have {N} agents, and may have {Max}"),
    ("mission_left(A,M,S)", "{A} may leave `{M}` only when it is accomplished"),
    ("ach_not_committed_goal(S,G,A)", "{A} has no mission with `{G}`"),
    ("ach_not_enabled_goal(S,G,A)", "`{G}` is not enabled"),
    ("ach_thr_goal_exc_not_raised(S,G,E,A)", "`{G}` is done only once {A} has raised `{E}`"),
    ("unknown_goal(S,X)", "the goal is unknown"),
    ("fail_not_enabled_goal(S,G)", "`{G}` can fail only while it is enabled"),
    ("exc_unknown(S,X,A)", "the exception is unknown"),
    ("exc_agent_not_allowed(S,E,A)", "{A} has no raising goal of `{E}`"),
    ("exc_condition_not_holding(S,E,A,P)", "`{E}` cannot be raised now"),
    ("acc_unknown(S,X,A)", "the account is unknown"),
    ("acc_agent_not_allowed(S,E,A)", "{A} has no accounting goal of `{E}`"),
    ("exc_arg_not_ground(S,E,X)", NOT_GROUND),
    ("acc_arg_not_ground(S,E,X)", NOT_GROUND),
    ("exc_arg_missing(S,E,X,N)", MISSING),
    ("acc_arg_missing(S,E,X,N)", MISSING),
    ("exc_arg_unknown(S,E,X)", UNKNOWN),
    ("acc_arg_unknown(S,E,X)", UNKNOWN),
];

/// A reason, and a predicate in its rule that only lets an agent repeat what has been done.
const BESIDE_THE_POINT: &[(&str, &str)] =
    &[("ach_not_enabled_goal", "goal_satisfied"), ("exc_condition_not_holding", "agent_done")];

const NOT_GROUND: &str = "the argument `{X}` of `{E}` has a variable in it";
const MISSING: &str = "`{E}` needs an argument `{X}/{N}`";
const UNKNOWN: &str = "`{X}` is not an argument of `{E}`";

/// The words for one literal.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// What to make of it.
    pub voice: Voice,
    /// The name and the value of each variable of its pattern.
    values: Vec<(String, Term)>,
}

/// The values of a pattern's variables in a literal that fits it.
fn fit(pattern: &str, literal: &Term) -> Option<Vec<(String, Term)>> {
    let (name, args) = pattern.trim_end_matches(')').split_once('(').unwrap_or((pattern, ""));
    let names = || args.split_terminator(',');
    if literal.shape().0 != name || names().count() != literal.args().len() {
        return None;
    }
    let fits = |(own, arg): (&str, &Term)| match own {
        "_" => arg.is_variable(),
        _ => own.starts_with(char::is_uppercase) || arg.as_str() == Some(own),
    };
    let pairs = || names().zip(literal.args());
    pairs().all(fits).then(|| pairs().map(|(own, arg)| (own.to_owned(), arg.clone())).collect())
}

impl Phrase {
    /// For a literal that holds or does not, unless its predicate is not one of the compiler's.
    pub fn of(literal: &Term, holds: bool) -> Option<Self> {
        static ARITIES: LazyLock<FxHashSet<(&str, &str)>> =
            LazyLock::new(|| TRANSPARENT.split(' ').filter_map(|own| own.split_once('/')).collect());
        if ARITIES.contains(&(literal.shape().0, &*literal.args().len().to_string())) {
            return Some(Self { voice: Through, values: Vec::new() });
        }
        PHRASES.iter().find_map(|(pattern, yes, no)| {
            Some(Self { values: fit(pattern, literal)?, voice: if holds { *yes } else { *no } })
        })
    }

    /// For the number of solutions of a query.
    pub fn of_count(query: &Term, count: usize) -> Option<Self> {
        COUNTS.iter().find_map(|(pattern, noun, text)| {
            let mut values = fit(pattern, query)?;
            let number = if count == 0 { "no".to_owned() } else { count.to_string() };
            values.push((
                "N".to_owned(),
                Term::string(format!("{number} {noun}{}", if count == 1 { "" } else { "s" })),
            ));
            Some(Self { voice: Say(text), values })
        })
    }

    /// For the reason of a refusal.
    pub fn of_reason(reason: &Term) -> Option<Self> {
        REASONS
            .iter()
            .find_map(|(pattern, text)| Some(Self { values: fit(pattern, reason)?, voice: Say(text) }))
    }

    /// Whether a literal of the rule for a reason is no help to whoever is refused.
    pub fn is_beside_the_point(reason: &Term, literal: &Term) -> bool {
        BESIDE_THE_POINT.contains(&(reason.shape().0, literal.shape().0))
    }

    fn pieces(&self) -> impl Iterator<Item = &'static str> {
        let (Say(text) | Brief(text) | Aside(text)) = self.voice else { return "".split(['{', '}']) };
        text.split(['{', '}'])
    }

    fn value(&self, variable: &str) -> Option<&Term> {
        self.values.iter().find(|(own, _)| own == variable).map(|(_, value)| value)
    }

    /// The sentence, on the board with this name. `{causes}` and `{raised}` stay as they are.
    pub fn text(&self, board: &str) -> String {
        let piece = |(at, piece): (usize, &str)| match (piece, self.value(piece)) {
            _ if at % 2 == 0 => piece.to_owned(),
            ("B", _) => board.to_owned(),
            ("A", Some(value)) if value.is_variable() => "any agent".to_owned(),
            (_, Some(value)) if value.is_variable() => "_".to_owned(),
            (_, Some(Term::Atom(name))) => name.to_string(),
            (_, Some(value)) => value.text().into_owned(),
            (_, None) => format!("{{{piece}}}"),
        };
        self.pieces().enumerate().map(piece).collect()
    }

    /// The name of the specification that it is about.
    pub fn subject(&self) -> Option<(Sort, &Term)> {
        use Sort::{Goal, Group, Mission, Policy, Report, Role};
        let sorts = [("G", Goal), ("M", Mission), ("R", Role), ("T", Group), ("P", Policy), ("E", Report)];
        self.pieces().skip(1).step_by(2).find_map(|variable| {
            let (_, sort) = sorts.iter().find(|(own, _)| *own == variable)?;
            Some((*sort, self.value(variable).filter(|value| !value.is_variable())?))
        })
    }
}
