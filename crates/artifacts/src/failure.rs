//! Why an operation failed.

use std::fmt;

use obligo_logic::{Diagnostic, Fault, Term, literal};
use obligo_norm_engine::Refusal;
use serde::{Deserialize, Serialize};

/// A failed operation. Its caller's failure plan sees `error_msg(Message)` and
/// `env_failure_reason(Reason)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// What went wrong, for people.
    pub message: String,
    /// What went wrong, for plans.
    pub reason: Option<Term>,
    /// What is wrong with a file that the operation read.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// If a norm refused it, what [`Environment::why_refused`](crate::Environment::why_refused) goes by.
    #[serde(default)]
    pub refused: Option<Box<crate::Refused>>,
}

impl Failure {
    /// A failure with no reason for plans.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), reason: None, diagnostics: Vec::new(), refused: None }
    }

    /// Adds the reason.
    #[must_use]
    pub fn because(self, reason: Term) -> Self {
        Self { reason: Some(reason), ..self }
    }

    /// Adds the known name that is nearest to a misspelt one, if any is near.
    #[must_use]
    pub fn suggest<'a>(mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.message
            .extend(obligo_logic::nearest(name, known).map(|near| format!("; did you mean `{near}`?")));
        self
    }

    /// The reason that a regimented norm gave, if one refused the operation.
    pub fn norm(&self) -> Option<&Term> {
        match self.reason.as_ref()?.shape() {
            ("reason", [inner]) if inner.shape().0 == "fail" => inner.args().first(),
            _ => None,
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Norm(reason) => {
                Self::new("refused by a norm").because(literal!("reason", literal!("fail", reason)))
            }
            Refusal::Error(error) if error.place.is_none() => Self::new(error.message),
            Refusal::Error(error) => vec![*error].into(),
        }
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let first = diagnostics.iter().find(|found| found.is_error()).or(diagnostics.first());
        Self {
            message: first.map(|first| first.message.clone()).unwrap_or_default(),
            reason: None,
            diagnostics,
            refused: None,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::new(fault.message())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.norm().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

impl std::error::Error for Failure {}
