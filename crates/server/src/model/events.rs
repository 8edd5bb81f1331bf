//! What has happened.

use serde::Serialize;
use utoipa::ToSchema;

/// One event. Its kind decides which of the optional fields it has.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Event {
    /// Later ones have higher numbers, also after a restart.
    pub number: u64,
    pub time: i64,
    /// `obligation`, `permission`, `prohibition`, `sanction`, `raised`, `account`, `goal`, `goal_failed`,
    /// `goal_released`, `role_adopted`, `role_left`, `mission_committed`, `mission_left`, `board_made`,
    /// `board_destroyed`, `agent_joined`, `agent_left`, `message`, `print`, `warning`, `paused` or `resumed`.
    pub kind: &'static str,
    /// The event in words, without its board.
    pub text: String,
    /// Who did it, whom a norm addresses, who got the message, or who printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_id: Option<String>,
    /// The goal, role, mission, exception, account or norm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Of a norm: `active`, then `fulfilled`, `unfulfilled` or `inactive`. Of a goal: its new state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// The state that a goal had before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    /// The aim of a norm, a sanction, the arguments of a report, or the content of a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub term: Option<String>,
    /// The number of the obligation, permission or prohibition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obligation: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<i64>,
}
