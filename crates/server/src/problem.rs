//! Refusals, as the problem documents of RFC 9457.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use obligo_artifacts::{Environment, Failure, brief};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::ExplanationSchema;

pub const MEDIA_TYPE: &str = "application/problem+json";

pub type Outcome<T = ()> = Result<T, Box<Problem>>;

/// Why a request was refused.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    pub code: Code,
    pub detail: String,
    /// The term that a norm or an artifact gave as its reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// Why a norm refused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<ExplanationSchema>)]
    pub explanation: Option<serde_json::Value>,
    /// The explanation as an indented text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// The kind of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Invalid,
    Unauthorized,
    Forbidden,
    NotFound,
    WrongMethod,
    Refused,
    Failed,
    Conflict,
    NotOwed,
    KeyReused,
    Bound,
    Stopped,
}

/// A limit of the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    BodySize,
    BodyTime,
    TermDepth,
    MessageSize,
    Connections,
    Rate,
    Mailbox,
    WaitingOperations,
}

impl Problem {
    fn new(status: StatusCode, code: Code, detail: String) -> Box<Self> {
        let (status, title) = (status.as_u16(), status.canonical_reason().unwrap_or_default().to_owned());
        Box::new(Self {
            status,
            title,
            code,
            detail,
            reason: None,
            bound: None,
            explanation: None,
            why: None,
        })
    }

    /// An operation has failed.
    pub fn of(failure: &Failure, environment: &Environment) -> Box<Self> {
        let code = if failure.norm().is_some() { Code::Refused } else { Code::Failed };
        let (mut problem, explanation) = (code.saying(failure.to_string()), environment.why_refused(failure));
        problem.reason = failure.norm().or(failure.reason.as_ref()).map(ToString::to_string);
        problem.why = explanation.as_ref().map(ToString::to_string);
        problem.explanation = explanation.and_then(|own| serde_json::to_value(own).ok());
        problem
    }

    pub fn stopped() -> Box<Self> {
        Code::Stopped
            .saying("the run has ended before it could answer; a request with a key can be sent again")
    }
}

impl Code {
    pub fn saying(self, detail: impl Into<String>) -> Box<Problem> {
        let status = match self {
            Self::Invalid => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Refused | Self::Failed | Self::Conflict => StatusCode::CONFLICT,
            Self::NotOwed => StatusCode::PRECONDITION_FAILED,
            Self::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Bound => StatusCode::TOO_MANY_REQUESTS,
            Self::Stopped => StatusCode::SERVICE_UNAVAILABLE,
        };
        Problem::new(status, self, detail.into())
    }
}

impl Bound {
    pub fn hit(self, detail: impl Into<String>) -> Box<Problem> {
        let status = match self {
            Self::BodySize | Self::MessageSize => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BodyTime => StatusCode::REQUEST_TIMEOUT,
            Self::TermDepth => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::TOO_MANY_REQUESTS,
        };
        let mut problem = Problem::new(status, Code::Bound, detail.into());
        problem.bound = Some(self);
        problem
    }
}

/// A user's text in a message.
pub fn quoted(text: impl ToString) -> String {
    format!("`{}`", brief(text))
}

impl IntoResponse for Box<Problem> {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::BAD_REQUEST);
        let mut response = (status, axum::Json(self)).into_response();
        let mut set = |name, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        set(header::CONTENT_TYPE, MEDIA_TYPE);
        match status {
            StatusCode::UNAUTHORIZED => set(header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => set(header::RETRY_AFTER, "1"),
            _ => None,
        };
        response
    }
}
