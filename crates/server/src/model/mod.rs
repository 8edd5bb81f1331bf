//! What goes over the wire. These types are the source of `/openapi.json`.

mod agents;
mod boards;
mod events;
mod work;

pub use agents::*;
pub use boards::*;
pub use events::*;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
pub use work::*;

use crate::problem::{Code, Outcome};

const DEFAULT_PAGE: usize = 100;
pub const MAX_PAGE: usize = 1000;

/// A part of a list.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `after` of the next page, or null on the last.
    pub next: Option<u64>,
}

/// Which part of a list is wanted.
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next` of the page before.
    pub after: Option<u64>,
    /// The most items.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<usize>,
}

impl Paging {
    pub fn first(limit: usize) -> Self {
        Self { after: None, limit: Some(limit) }
    }

    /// The lowest number that is on this page.
    pub fn from(self) -> u64 {
        self.after.map_or(0, |after| after.saturating_add(1))
    }

    pub fn size(self) -> Outcome<usize> {
        let limit = self.limit.unwrap_or(DEFAULT_PAGE);
        let beyond = || Code::Invalid.saying(format!("`limit` is from 1 to {MAX_PAGE}, not {limit}"));
        (1..=MAX_PAGE).contains(&limit).then_some(limit).ok_or_else(beyond)
    }

    /// The page that starts with the first of these numbered items.
    pub fn of<I, T>(
        self,
        numbered: impl IntoIterator<Item = (u64, I)>,
        mut show: impl FnMut(I) -> T,
    ) -> Outcome<Page<T>> {
        let (mut numbered, mut last) = (numbered.into_iter(), None);
        let shown = numbered.by_ref().take(self.size()?).map(|(number, item)| {
            last = Some(number);
            show(item)
        });
        let items = shown.collect();
        Ok(Page { items, next: last.filter(|_| numbered.next().is_some()) })
    }

    /// A page of a whole list whose items have only their positions for numbers.
    pub fn among<I, T>(self, all: impl IntoIterator<Item = I>, show: impl FnMut(I) -> T) -> Outcome<Page<T>> {
        self.following(all.into_iter().skip(self.skipped()), show)
    }

    /// How many items of such a list come before this page.
    pub fn skipped(self) -> usize {
        usize::try_from(self.from()).unwrap_or(usize::MAX)
    }

    /// The page of such a list, from the items after those that are skipped.
    pub fn following<I, T>(
        self,
        rest: impl IntoIterator<Item = I>,
        show: impl FnMut(I) -> T,
    ) -> Outcome<Page<T>> {
        self.of((self.from()..=u64::MAX).zip(rest), show)
    }
}

/// A text to look for.
#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Keeps what contains this text, in capitals or not.
    pub search: Option<String>,
}

impl Search {
    pub fn matcher(&self) -> impl Fn(&str) -> bool + use<> {
        let wanted = self.search.as_deref().unwrap_or_default().to_lowercase();
        move |text| wanted.is_empty() || text.to_lowercase().contains(&wanted)
    }
}

/// Which part of a list is wanted, where the newest come first.
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Backwards {
    /// The `next` of the page before.
    pub before: Option<u64>,
    /// The most items.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<usize>,
}

impl Backwards {
    pub fn paging(self) -> Paging {
        Paging { after: None, limit: self.limit }
    }
}

/// For how long an empty list is held back.
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// The seconds for which an empty list is held back until it has an item.
    #[param(minimum = 0, maximum = 60, default = 0)]
    pub wait: Option<f64>,
}

/// How the system stands.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SystemView {
    /// The name of the project.
    pub name: String,
    /// The system's clock, in milliseconds since 1970. All other times are on it.
    pub time: i64,
    pub paused: bool,
    /// Whether the run has a journal.
    pub durable: bool,
    pub rounds: u64,
    /// How many agents there are, outside ones included.
    pub agents: usize,
    /// How many obligations are active.
    pub obligations: usize,
    /// The number of the latest event.
    pub last_event: u64,
    /// The agent whose token was given, or null for the operator.
    pub caller: Option<String>,
}

/// A statement and its causes.
#[derive(ToSchema)]
#[schema(as = Explanation)]
#[expect(dead_code, reason = "it only describes how an `Explanation` is written")]
pub struct ExplanationSchema {
    text: String,
    /// The fact or the formula that it is about.
    fact: Option<String>,
    holds: Option<bool>,
    file: Option<String>,
    line: Option<u64>,
    /// `id` and `bindings`.
    #[schema(value_type = Option<Object>)]
    norm: Option<()>,
    /// The step that made it so: `step`, `time` from the start, `agent` and `operation`.
    #[schema(value_type = Option<Object>)]
    since: Option<()>,
    /// An operation that would be accepted now: `agent` and `call`.
    #[schema(value_type = Option<Object>)]
    action: Option<()>,
    /// Whether it starts another way to the same end.
    alternative: Option<bool>,
    #[schema(no_recursion)]
    because: Option<Vec<ExplanationSchema>>,
}

/// The answer to a question.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Why {
    /// The explanation as an indented text.
    pub text: String,
    #[schema(value_type = ExplanationSchema)]
    pub explanation: obligo_artifacts::Explanation,
}
