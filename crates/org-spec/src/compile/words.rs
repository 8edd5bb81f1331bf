//! The words by which programs and percepts name the model's kinds.

use crate::{DutyKind, GoalKind, Operator};

impl GoalKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Performance => "performance",
            Self::Achievement => "achievement",
            Self::Maintenance => "maintenance",
        }
    }
}

impl Operator {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Parallel => "parallel",
            Self::Choice => "choice",
        }
    }
}

impl DutyKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Raising => "raising",
            Self::Handling => "handling",
            Self::Context => "context",
            Self::Requesting => "requesting",
            Self::Accounting => "accounting",
            Self::Treatment => "treatment",
        }
    }
}
