//! The trait that users' artifacts implement.

use std::sync::Arc;

use obligo_logic::{Term, Time};

use crate::{Context, Failure};

/// A thing in a workspace that agents act on and observe.
///
/// An operation is atomic: nothing else runs meanwhile, observers hear of its changes when it ends, and
/// if it fails or has to wait, all that it did to this artifact through its [`Context`] is taken back.
/// So change your own fields only once the operation is sure to succeed.
pub trait Artifact: Send + Sync {
    /// Runs once, with the arguments of `makeArtifact` or of the `.jcm` file.
    fn init(&mut self, _context: &mut Context, args: &[Term]) -> Result<(), Failure> {
        if args.is_empty() { Ok(()) } else { Err(Failure::new("this artifact takes no arguments")) }
    }

    /// Whether it has an operation with this name and this many arguments.
    fn offers(&self, operation: &str, arity: usize) -> bool;

    /// Its operations as they are written, such as `move(x, y)`, for those who look at it from outside.
    fn operations(&self) -> Vec<String> {
        Vec::new()
    }

    /// Carries out an operation that it [`offers`](Self::offers). The arguments that the caller wants
    /// results in are variables.
    fn operate(&mut self, context: &mut Context, operation: &str, args: &[Term])
    -> Result<Progress, Failure>;

    /// Whether it keeps state in its own fields. If all of that is in properties and notes, a blocked
    /// operation starts over only when one that it looked for has come or gone.
    fn has_fields(&self) -> bool {
        true
    }

    /// What it holds in its own fields. Properties and notes are saved without this.
    fn save(&self) -> Term {
        Term::Nil
    }

    /// Takes the state that [`save`](Self::save) gave, in place of [`init`](Self::init).
    fn load(&mut self, _state: &Term) -> Result<(), Failure> {
        Ok(())
    }
}

/// Makes the artifacts of one type.
pub type Factory = Arc<dyn Fn() -> Box<dyn Artifact> + Send + Sync>;

/// How far an operation has got.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// It has ended.
    Done,
    /// Its guard does not hold. It starts over each time that another operation has succeeded.
    Blocked,
    /// What it did so far stands. After this many milliseconds it goes on with the given operation,
    /// which gives results in the caller's variables that are passed on to it. The artifact need not offer
    /// that operation to agents.
    Sleep(Time, Term),
}
