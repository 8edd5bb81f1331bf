//! The one logic of obligo: terms, unification, formulas, built-ins, their grammar, and diagnostics.
//!
//! Norm conditions, `when` formulas and AgentSpeak contexts are all [`Term`]s, proved by a [`Solver`]
//! against a [`World`] that supplies the facts.
//!
//! ```
//! use obligo_logic::{Bindings, Facts, Solver, Term};
//!
//! let mut facts = Facts::default();
//! facts.push(Term::parse("price(tea, 3)")?);
//! let query = Term::parse("price(Item, P) & P < 5")?;
//! let mut bindings = Bindings::with_slots(query.width());
//! assert!(Solver::new(&mut bindings, &facts).holds(&query, 0)?);
//! assert_eq!(bindings.slots[0].to_string(), "tea");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bindings;
pub mod builtins;
mod collection;
mod diagnostic;
mod display;
mod evaluate;
mod facts;
mod fault;
mod index;
pub mod inquiry;
mod op;
mod order;
mod reader;
mod relation;
mod solver;
mod stored;
mod symbol;
mod term;
mod time;
mod walk;

pub use bindings::{Bindings, Mark, Values};
pub use collection::{Alteration, Collection, Contents, Watch};
pub use diagnostic::{Diagnostic, Files, Severity, Source, Span, find_word, nearest};
pub use facts::{Facts, Predicate};
pub use fault::Fault;
pub use op::{Arith, Change, Compare, Op, Step, Subject};
pub use reader::Reader;
pub use relation::{Candidates, End, Relation};
pub use solver::{Next, Outcome, Solver, World};
pub use symbol::{Sym, VarName};
pub use term::{Compound, MAX_DEPTH, Parts, Term, Terms};
pub use time::{Time, describe_duration, parse_duration};
