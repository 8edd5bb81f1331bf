//! Turns the state of a system into what goes over the wire.

mod agents;
mod boards;
mod goals;
mod obligations;

pub use boards::Listing;
pub use goals::{Charts, reports};
use obligo_logic::Term;

use crate::model::{Fact, Page, SystemView};
use crate::office::Clerk;

const ANY: Term = Term::Any;
const X: Term = Term::Var(0, None);
const Y: Term = Term::Var(1, None);
const Z: Term = Term::Var(2, None);

/// How many agents or schemes are named where all of them are counted.
const FEW: usize = 10;

fn texts(terms: Vec<Term>) -> Vec<String> {
    terms.iter().map(|term| term.text().into_owned()).collect()
}

impl From<Page<Term>> for Page<Fact> {
    fn from(Page { items, next }: Page<Term>) -> Self {
        let fact = |term: Term| Fact { text: term.to_string(), value: (&term).into() };
        Self { items: items.into_iter().map(fact).collect(), next }
    }
}

impl Clerk<'_> {
    pub fn system_view(&self) -> SystemView {
        SystemView {
            name: self.books.name.clone(),
            time: self.system.environment().now(),
            paused: self.books.pacer.is_paused,
            durable: self.books.is_durable,
            rounds: self.system.rounds(),
            agents: self.system.directory().count(),
            obligations: self.books.ledger.obligations,
            last_event: self.books.last_event,
            caller: self.pass.agent.as_ref().map(ToString::to_string),
        }
    }
}
