//! Organisations, their boards, and other artifacts.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::terms::Json;

/// An artifact of any kind.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ArtifactView {
    /// It stands for the artifact wherever a name does, and no other artifact ever has it.
    #[schema(example = "cobj_7")]
    pub id: String,
    pub name: String,
    pub workspace: String,
    /// `organisation`, `group`, `scheme`, `norms`, or `artifact` for all others.
    pub kind: &'static str,
    /// For a group or a scheme, its type in the specification.
    #[serde(rename = "type")]
    pub type_name: String,
}

/// An artifact, with what can be done with it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ArtifactDetail {
    #[serde(flatten)]
    pub artifact: ArtifactView,
    /// Its operations as they are written, such as `locatePerson(x, y)`, as far as it lists them.
    pub operations: Vec<String>,
}

/// An organisation board, and what it can create.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OrganisationView {
    #[serde(flatten)]
    pub artifact: ArtifactView,
    pub group_types: Vec<String>,
    pub scheme_types: Vec<String>,
}

/// How many agents hold a role or a mission, and how many should.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Post {
    pub name: String,
    pub min: u32,
    /// Null if there is no bound.
    pub max: Option<u32>,
    pub count: usize,
    /// The first ten of them.
    pub agents: Vec<String>,
}

/// A group.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct GroupView {
    #[serde(flatten)]
    pub artifact: ArtifactView,
    pub well_formed: bool,
    pub parent: Option<String>,
    pub roles: Vec<Post>,
    /// The first ten of the schemes that it is responsible for.
    pub schemes: Vec<String>,
    pub scheme_count: usize,
}

/// An agent with a role.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Player {
    pub agent: String,
    pub role: String,
}

/// A scheme.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SchemeView {
    #[serde(flatten)]
    pub artifact: ArtifactView,
    pub well_formed: bool,
    /// Whether its root goal is satisfied or released.
    pub finished: bool,
    /// The groups that are responsible for it.
    pub groups: Vec<String>,
}

/// A scheme, with its missions and reports.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SchemeDetail {
    #[serde(flatten)]
    pub scheme: SchemeView,
    pub missions: Vec<Post>,
    /// The exceptions that are raised and the accounts that are given.
    pub reports: Vec<Given>,
}

/// An exception that is raised, or an account that is given.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Given {
    /// `exception` or `account`.
    pub kind: &'static str,
    pub name: String,
    pub agent: String,
    pub arguments: Vec<Json>,
    /// The arguments as AgentSpeak writes them.
    pub text: String,
}

/// An exception or an account, as the specification declares it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Report {
    /// `exception` or `account`.
    pub kind: &'static str,
    pub name: String,
    /// The goal that its policy is about.
    pub target: Option<String>,
    pub arguments: Vec<Argument>,
}

/// An argument of a report, which is a term with this functor and so many values.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Argument {
    pub name: String,
    pub arity: u32,
}

/// A goal of a running scheme, as its specification has it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Goal {
    pub name: String,
    pub description: String,
    /// `performance`, `achievement` or `maintenance`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its arguments, with null for those that have no value.
    pub arguments: BTreeMap<String, Json>,
    /// Its part in a policy: `raising`, `handling`, `context`, `requesting`, `accounting` or `treatment`.
    pub duty: Option<&'static str>,
    /// The report of that policy.
    pub report: Option<Report>,
    /// What has been raised or given as that report.
    pub given: Vec<Given>,
    /// Whether a policy has it for its target, and so sees to its failure.
    pub targeted: bool,
}

/// A goal, and how it stands.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct GoalView {
    #[serde(flatten)]
    pub goal: Goal,
    /// `waiting`, `enabled`, `satisfied`, `failed` or `released`.
    pub state: String,
    pub parent: Option<String>,
    pub missions: Vec<String>,
    /// The first ten of the agents that are committed to it, and of those that have done it.
    pub committed: Vec<String>,
    pub done: Vec<String>,
}
