//! The typed model that every published spelling of Moise XML reads into.

use std::sync::Arc;

use obligo_logic::{Source, Span, Sym};

/// An organisation specification.
#[derive(Clone, Debug)]
pub struct Spec {
    /// Its name.
    pub id: Sym,
    /// The file that it was read from.
    pub source: Arc<Source>,
    /// Every role that is defined or that a group lists, without `soc`.
    pub roles: Vec<Role>,
    /// The outermost group.
    pub root_group: Option<Group>,
    /// The schemes.
    pub schemes: Vec<Scheme>,
    /// The norms that tie roles to missions.
    pub norms: Vec<Norm>,
    /// The properties of the normative specification, each once. See [`Spec::management`].
    pub properties: Vec<Property>,
    /// The texts of `<npl-norms>`: statements of NOPL without a scope around them.
    pub npl_norms: Vec<Embedded>,
    /// Where its groups, their roles, its policies and their reports are written. A role follows its group.
    pub declarations: Vec<Declaration>,
}

/// What a name of a specification is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sort {
    Group,
    Role,
    Goal,
    Mission,
    Policy,
    Report,
}

/// A name, and where it is written.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// What it names.
    pub sort: Sort,
    /// The name.
    pub id: Sym,
    /// Its file.
    pub source: Arc<Source>,
    /// Its place there.
    pub span: Span,
}

/// A role.
#[derive(Clone, Debug)]
pub struct Role {
    /// Its name.
    pub id: Sym,
    /// The roles that it extends directly, without `soc`. They form no cycle.
    pub extends: Vec<Sym>,
}

/// How many there must and may be of something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The least.
    pub min: u32,
    /// The most, or `None` if unbounded.
    pub max: Option<u32>,
}

/// A kind of group.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name.
    pub id: Sym,
    /// How many of these its parent has.
    pub bounds: Bounds,
    /// The roles that can be adopted in it, with `<cardinality>` applied.
    pub roles: Vec<(Sym, Bounds)>,
    /// Bounds on the players, all sub-groups together, of roles that only sub-groups have.
    pub subgroup_roles: Vec<(Sym, Bounds)>,
    /// The kinds of sub-group, included ones too.
    pub subgroups: Vec<Group>,
    /// Its `<link>` elements.
    pub links: Vec<Link>,
    /// Each of its roles whose players are mirrored, with the role that their clones play.
    pub mirrored: Vec<(Sym, Sym)>,
    /// Its `<compatibility>` elements, whose kind is `compatibility`.
    pub compatibilities: Vec<Link>,
    /// Its properties.
    pub properties: Vec<Property>,
}

/// A relation between two roles.
#[derive(Clone, Debug)]
pub struct Link {
    /// The role at its start.
    pub from: Sym,
    /// The role at its end.
    pub to: Sym,
    /// Such as `authority`.
    pub kind: Sym,
    /// Whether its scope is `inter-group`.
    pub inter_group: bool,
    /// Whether it also holds in sub-groups.
    pub extends_subgroups: bool,
    /// Whether it holds in both directions.
    pub both_ways: bool,
}

/// The position of a goal in [`Scheme::goals`].
pub type GoalId = usize;

/// A scheme: a goal tree, the policies beside it, and missions.
#[derive(Clone, Debug)]
pub struct Scheme {
    /// Its name.
    pub id: Sym,
    /// The file that it stands in, which the spans of its goals and missions refer to.
    pub source: Arc<Source>,
    /// Its goals and those of its policies. Names are distinct, and a parent comes before its sub-goals.
    ///
    /// A goal that only a `<depends-on>` names is here too, with no parent and no plan.
    pub goals: Vec<Goal>,
    /// The root of the goal tree.
    pub root: Option<GoalId>,
    /// Its missions.
    pub missions: Vec<Mission>,
    /// Its notification policies and accountability agreements.
    pub policies: Vec<Policy>,
    /// Its properties.
    pub properties: Vec<Property>,
}

/// A goal.
#[derive(Clone, Debug)]
pub struct Goal {
    /// Its name.
    pub id: Sym,
    /// Where its name is written.
    pub span: Span,
    /// Its `type`.
    pub kind: GoalKind,
    /// Its `ds`.
    pub description: String,
    /// Its `location`.
    pub location: Option<String>,
    /// How many agents must do it, if that is given.
    pub min: Option<u32>,
    /// The time to fulfil it.
    pub ttf: Option<Duration>,
    /// Its arguments, each with its initial value as written.
    pub arguments: Vec<(String, Option<String>)>,
    /// The goals of its `<depends-on>` elements.
    pub depends_on: Vec<GoalId>,
    /// The goal whose plan it is in; the last such plan, if it is defined more than once.
    pub parent: Option<GoalId>,
    /// Its plan, which has at least one sub-goal.
    pub plan: Option<Plan>,
    /// Its part in a policy, which sub-goals share with their parent.
    pub duty: Option<Duty>,
}

/// What it takes for a goal to be satisfied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalKind {
    /// Every committed agent does it.
    Performance,
    /// One agent achieves it.
    Achievement,
    /// It is kept up until its parent is satisfied.
    Maintenance,
}

/// How a goal is split up.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How the sub-goals combine.
    pub operator: Operator,
    /// The sub-goals, in order, each once. One that is defined again later has another [`Goal::parent`].
    pub goals: Vec<GoalId>,
}

/// How the sub-goals of a plan combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// One after the other.
    Sequence,
    /// All, in any order.
    Parallel,
    /// Any one.
    Choice,
}

/// The part that a goal plays in a policy.
#[derive(Clone, Debug)]
pub struct Duty {
    /// Which part.
    pub kind: DutyKind,
    /// The position of the policy in [`Scheme::policies`].
    pub policy: usize,
    /// The position in [`Policy::reports`]; `None` for a context goal that serves all of them.
    pub report: Option<usize>,
    /// The `when` formula.
    pub when: Option<Embedded>,
}

/// The kinds of goal in a policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DutyKind {
    /// Raises the exception.
    Raising,
    /// Handles the exception.
    Handling,
    /// Must be satisfied before the account can be requested.
    Context,
    /// Requests the account.
    Requesting,
    /// Gives the account.
    Accounting,
    /// Acts on the account.
    Treatment,
}

/// A notification policy or an accountability agreement.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Its name.
    pub id: Sym,
    /// Whether it is about accounts and not exceptions.
    pub accountability: bool,
    /// The goal that it is about; `None` if the spec names one that is not defined.
    pub target: Option<GoalId>,
    /// When it applies; `None` for always.
    pub condition: Option<Embedded>,
    /// Its exceptions or accounts.
    pub reports: Vec<Report>,
}

/// An exception or an account. Its goals are those whose [`Duty`] points here.
#[derive(Clone, Debug)]
pub struct Report {
    /// Its name.
    pub id: Sym,
    /// The name and arity of each argument.
    pub arguments: Vec<(Sym, u32)>,
}

/// A set of goals that agents commit to.
#[derive(Clone, Debug)]
pub struct Mission {
    /// Its name.
    pub id: Sym,
    /// Where its name is written.
    pub span: Span,
    /// How many agents commit to it.
    pub bounds: Bounds,
    /// Its goals, each once.
    pub goals: Vec<GoalId>,
    /// The missions of its `<preferred>` elements.
    pub preferred: Vec<Sym>,
}

/// Obliges or permits the players of a role to commit to a mission.
#[derive(Clone, Debug)]
pub struct Norm {
    /// Its name, which need not be unique.
    pub id: Sym,
    /// Its file, and where its role is written there.
    pub place: (Arc<Source>, Span),
    /// Whether it obliges; otherwise it permits.
    pub obligation: bool,
    /// The role.
    pub role: Sym,
    /// The position of the scheme in [`Spec::schemes`].
    pub scheme: usize,
    /// The position of the mission in [`Scheme::missions`].
    pub mission: usize,
    /// When it applies.
    pub condition: Option<NormCondition>,
    /// The time to commit.
    pub time_constraint: Option<Duration>,
}

/// The `condition` of a norm.
#[derive(Clone, Debug)]
pub enum NormCondition {
    /// A formula.
    Formula(Embedded),
    /// `#reason`: the agent has violated that rule.
    Violated(Sym),
}

/// A `<property>`.
#[derive(Clone, Debug)]
pub struct Property {
    /// Its name.
    pub id: Sym,
    /// Its value.
    pub value: String,
}

/// What happens to an operation that breaks a built-in rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Management {
    /// It is refused.
    Fail,
    /// The rule is dropped.
    Ignore,
    /// It is accepted, and a violation is recorded.
    Prohibition,
}

/// A length of time.
#[derive(Clone, Debug)]
pub struct Duration {
    /// As written, such as `10 seconds`.
    pub text: String,
    /// Its length, which is finite.
    pub milliseconds: f64,
}

/// Logic that stands in the XML.
#[derive(Clone, Debug)]
pub struct Embedded {
    /// The text, with XML escapes resolved.
    pub text: String,
    /// The file that it stands in, which may be an included one.
    pub source: Arc<Source>,
    /// Where it is written.
    pub span: Span,
}
