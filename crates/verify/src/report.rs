//! What a verification finds.

use std::fmt;

use obligo_artifacts::{Explanation, Step};
use obligo_logic::{Diagnostic, Sym};

use crate::{Headcount, Player};

/// All that was found out about a specification.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Each kind of group, outermost first.
    pub groups: Vec<GroupReport>,
    /// Each scheme.
    pub schemes: Vec<SchemeReport>,
    /// The violations, and then the warnings.
    pub findings: Vec<Finding>,
}

/// What a report comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every search was complete, and found at most warnings.
    Verified,
    /// There is a violation.
    Violated,
    /// No violation was found, but a search ended at a bound. Nothing is proved.
    GaveUp,
}

impl Report {
    /// What it comes to.
    pub fn verdict(&self) -> Verdict {
        if self.findings.iter().any(Finding::is_violation) {
            Verdict::Violated
        } else if self.bounds().next().is_some() {
            Verdict::GaveUp
        } else {
            Verdict::Verified
        }
    }

    /// Each group and scheme whose search a bound has ended, with that bound.
    pub fn bounds(&self) -> impl Iterator<Item = (&Sym, Bound)> {
        let groups = self.groups.iter().map(|group| (&group.id, group.ending));
        groups.chain(self.schemes.iter().map(|scheme| (&scheme.id, scheme.ending))).filter_map(
            |(id, ending)| {
                if let Ending::Bound(bound) = ending { Some((id, bound)) } else { None }
            },
        )
    }
}

/// What it takes to make a kind of group well formed.
#[derive(Clone, Debug)]
pub struct GroupReport {
    /// Its name.
    pub id: Sym,
    /// The fewest agents, if a staffing was found.
    pub fewest: Option<Headcount>,
    /// How the search for a staffing ended.
    pub ending: Ending,
}

/// The search of one scheme.
#[derive(Clone, Debug)]
pub struct SchemeReport {
    /// Its name.
    pub id: Sym,
    /// The fewest agents, if a staffing was found.
    pub fewest: Option<Headcount>,
    /// The staffing that was searched.
    pub players: Vec<Player>,
    /// How many states were kept.
    pub states: usize,
    /// How many steps between them were taken.
    pub steps: usize,
    /// How the search ended.
    pub ending: Ending,
    /// If that is [`Bound::Values`], the test and the report that it is about.
    pub obstacle: Option<String>,
    /// The goals that can be owed, and whose failure no policy's condition mentions.
    pub uncovered: Vec<Sym>,
    /// The missions with goals to which nobody is ever obliged to commit.
    pub voluntary: Vec<Sym>,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing was left to search.
    Complete,
    /// It had found a violation, and there may be others.
    Violation,
    /// It gave up.
    Bound(Bound),
}

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It had this many states.
    States(usize),
    /// It held this many bytes.
    Memory(usize),
    /// Its caller said so.
    Stopped,
    /// There are too many players, or too many ways to choose them.
    Staffing,
    /// A report has too many combinations of arguments.
    Arguments,
    /// A test of a report's arguments may come out in a way for which no values were found.
    Values,
    /// Too many sets of deadlines may pass at one moment.
    Deadlines,
    /// A formula reads the clock, or calls a goal that a variable holds.
    Unpredictable,
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(most) => write!(f, "it reached its bound of {most} states"),
            Self::Memory(most) => write!(f, "it reached its bound of {} MiB of memory", most >> 20),
            Self::Stopped => f.write_str("its time was up"),
            Self::Staffing => f.write_str("it reached its bound on the staffings that are tried"),
            Self::Arguments => {
                f.write_str("it reached its bound on the combinations of a report's arguments")
            }
            Self::Values => f.write_str("it cannot cover all the values that a test tells apart"),
            Self::Deadlines => {
                f.write_str("it reached its bound on the sets of deadlines that may pass at once")
            }
            Self::Unpredictable => {
                f.write_str("a formula reads the clock or calls a goal in a variable, which it cannot follow")
            }
        }
    }
}

/// What is checked, in the order in which findings are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    /// Every group and scheme can be staffed.
    Staffing,
    /// No formula of [`Options::never`](crate::Options::never) holds.
    Never,
    /// Nobody owes a goal that would be refused, or is both obliged and forbidden.
    Consistency,
    /// Someone is obliged to raise each exception that a failure calls for, and to handle it.
    Exceptions,
    /// Dutiful steps can always get the root goal satisfied or released.
    Completion,
    /// Every goal can become enabled.
    Enabling,
}

impl Check {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Staffing => "staffing",
            Self::Never => "never",
            Self::Consistency => "consistency",
            Self::Exceptions => "exceptions",
            Self::Completion => "completion",
            Self::Enabling => "enabling",
        }
    }
}

/// A violation or a warning.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The check that it fails.
    pub check: Check,
    /// The group or the scheme that it is about.
    pub subject: Sym,
    /// What is wrong, and where. It is an error for a violation.
    pub diagnostic: Diagnostic,
    /// A run that shows it, from the opening of the specification on.
    pub trace: Vec<Step>,
    /// How many of those steps make the boards and give the agents their roles.
    pub preamble: usize,
    /// Why it is so.
    pub explanation: Vec<Explanation>,
}

impl Finding {
    /// Whether it is more than a warning.
    pub fn is_violation(&self) -> bool {
        self.diagnostic.is_error()
    }
}
