//! Obligations, and the operations that meet them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Goal;
use crate::terms::Json;

/// An active obligation, permission or prohibition.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Obligation {
    /// Later ones have higher numbers. A goal that is owed again has a new one.
    pub number: u64,
    /// `obligation`, `permission` or `prohibition`.
    pub modality: String,
    /// Null if it addresses anyone.
    pub agent: Option<String>,
    /// Such as `done(line,forgePlate,press)`.
    pub aim: String,
    pub norm: String,
    /// The name and the id of the scheme, the group or the normative board.
    pub board: String,
    pub board_id: String,
    /// When it ends by itself, if that is at a time.
    pub deadline: Option<i64>,
    /// The milliseconds until then.
    pub remaining: Option<i64>,
    /// The name and the id of the scheme, if the aim is a mission or a goal of it.
    pub scheme: Option<String>,
    pub scheme_id: Option<String>,
    /// The mission, if the aim is to commit to one.
    pub mission: Option<String>,
    /// The goal, if the aim is to do one.
    pub goal: Option<Goal>,
    /// The question whose answer explains it.
    pub question: String,
}

/// Which instances of norms are wanted.
#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Modalities {
    #[default]
    Obligation,
    Permission,
    Prohibition,
    All,
}

/// An operation on an artifact.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The name or the id of the artifact. Only the operations of workspaces need none.
    #[schema(example = "crew")]
    pub artifact: Option<String>,
    #[schema(example = "adoptRole")]
    pub operation: String,
    /// Null stands for a result.
    #[serde(default)]
    pub arguments: Vec<Json>,
    /// The number of an obligation of the caller. If that has ended, the operation is not carried out.
    pub if_owed: Option<u64>,
    /// For how many seconds the answer is held back if the operation has to wait.
    #[schema(minimum = 0, maximum = 60, default = 30)]
    pub wait: Option<f64>,
}

/// An operation that has been accepted.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Called {
    /// It has ended.
    Done {
        /// A value for each argument that was null, in order.
        results: Vec<Json>,
    },
    /// It goes on. The same request with this `Idempotency-Key` waits for its end.
    Waiting { key: String },
}
