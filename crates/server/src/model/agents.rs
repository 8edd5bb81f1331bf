//! Agents, their minds and their mail.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::terms::Json;

/// What the operator lets an outside agent do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grant {
    /// The roles that it may adopt: `ROLE`, or `ROLE in GROUP`.
    pub roles: Vec<String>,
    /// The goals that it may send to inner agents: `GOAL`, or `GOAL of AGENT`.
    pub goals: Vec<String>,
    /// The beliefs that it may ask inner agents about: `NAME`, or `NAME of AGENT`.
    pub questions: Vec<String>,
    /// The operator's operations that it may call too: `NAME`, or `NAME on BOARD`.
    pub operations: Vec<String>,
}

/// A new outside agent.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Registration {
    #[schema(pattern = "^[a-z][A-Za-z0-9_]{0,63}$", example = "press")]
    pub name: String,
    #[serde(default)]
    pub grant: Grant,
    /// If an outside agent has this name, it gets this grant and a new token, and keeps all else.
    #[serde(default)]
    pub replace: bool,
}

/// An outside agent's secret, which is shown only once.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Credentials {
    pub name: String,
    pub token: String,
}

/// A role that an agent has adopted.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Casting {
    pub role: String,
    pub group: String,
}

/// A mission that an agent is committed to.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Commitment {
    pub mission: String,
    pub scheme: String,
    pub scheme_id: String,
}

/// An agent, as anybody may see it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct AgentView {
    pub name: String,
    /// Whether it acts through this interface.
    pub outside: bool,
    pub mirrored: bool,
    pub roles: Vec<Casting>,
    /// How many obligations it has.
    pub obligations: usize,
}

/// An agent, as it and the operator see it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct AgentDetail {
    #[serde(flatten)]
    pub agent: AgentView,
    /// The first hundred.
    pub missions: Vec<Commitment>,
    /// The keys of the operations that were called in its name and still wait.
    pub waiting: Vec<String>,
    /// Null for an inner agent.
    pub grant: Option<Grant>,
    /// How many messages, percepts and events it has yet to take in.
    pub backlog: usize,
}

/// A belief, or a property of an artifact.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fact {
    /// As AgentSpeak writes it, with its annotations.
    pub text: String,
    /// Without its annotations.
    pub value: Json,
}

/// Something that an inner agent is doing.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct IntentionView {
    /// The event of its innermost plan, such as `+!forgePlate`.
    pub goal: String,
    /// What it waits for, or null if it can go on.
    pub waits: Option<String>,
    /// Its plans in progress, innermost first, each with its place and its variables.
    pub stack: Vec<String>,
}

/// A worker and its clone.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Mirror {
    pub worker: String,
    pub clone: String,
    /// `worker`, `clone`, or `neither` during a takeover.
    pub acting: &'static str,
    /// How many changes the clone has yet to take in, or null if it is dead or acts itself.
    pub lag: Option<usize>,
    /// The local monitor and the remote one.
    pub monitors: Vec<String>,
}

/// A message to send.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Letter {
    pub to: String,
    /// Such as `tell`, `achieve` or `askOne`.
    #[schema(example = "tell")]
    pub performative: String,
    pub content: Json,
    /// The `number` of the question that it answers, which has to be in the sender's mailbox still.
    pub answers: Option<u64>,
}

/// A message has been put in its receiver's mailbox.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Sent {
    /// If it is a question, the `in_reply_to` that its answer will have.
    pub question: Option<u64>,
}

/// A message that has been sent.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct MessageView {
    /// Later messages have higher numbers.
    pub number: u64,
    pub time: i64,
    pub from: String,
    pub to: String,
    pub performative: String,
    pub content: Json,
    /// The content as AgentSpeak writes it.
    pub text: String,
    /// Whether its sender waits for an answer.
    pub asks: bool,
    /// The question that it answers.
    pub in_reply_to: Option<u64>,
}
