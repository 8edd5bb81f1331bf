//! Why a formula could not be evaluated.

use std::fmt;

use crate::{Sym, Term, sym};

/// An evaluation that went wrong, as opposed to a formula that is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<(Sym, String)>);

impl Fault {
    /// A fault of a kind that failure plans can match as `error(Kind)`.
    #[cold]
    pub fn new(kind: Sym, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// Something was given arguments that it cannot work with.
    #[cold]
    pub fn arguments(message: impl Into<String>) -> Self {
        Self::new(sym!("wrong_arguments"), message)
    }

    /// An argument is not of the kind that is needed, such as "a list".
    #[cold]
    pub fn expected(what: &str, found: &Term) -> Self {
        if found.is_variable() {
            Self::arguments(format!("expected {what}, but `{found}` has no value"))
        } else {
            Self::arguments(format!("expected {what}, found `{found}`"))
        }
    }

    /// A stated limit was passed.
    #[cold]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(sym!("limit_exceeded"), message)
    }

    /// The kind.
    pub fn kind(&self) -> &Sym {
        &self.0.0
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Fault {}
