//! Lends the running operation to the functions that a script calls, and keeps its budget.
//!
//! Rhai's hooks for printing, counting and iterating get no argument of ours, so both are kept with the
//! thread. Nothing is left there when the outermost operation has ended.

use std::cell::Cell;
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, Position};

use super::compile::Script;
use crate::{Context, Failure, Progress};

/// The steps of one operation, with those of all the scripts that it invokes.
pub(super) const MAX_STEPS: usize = 1_000_000;

/// How deeply a script's functions may call each other, and how deep an `invoke` may be in all.
pub(super) const MAX_LEVELS: usize = 32;

pub(super) type Fallible<T> = Result<T, Box<EvalAltResult>>;

pub(super) struct Session {
    pub context: Context,
    pub script: Arc<Script>,
    /// Set when the operation has chosen to wait.
    pub progress: Option<Progress>,
}

thread_local! {
    static SESSION: Cell<Option<Box<Session>>> = const { Cell::new(None) };
    /// The steps that are left, while a script runs.
    static STEPS: Cell<Option<usize>> = const { Cell::new(None) };
    /// The calls that are open in the scripts that led to the running one.
    static LEVELS: Cell<usize> = const { Cell::new(0) };
}

/// Runs code on the budget of the operation that led to it, or else on a new one.
pub(super) fn budgeted<T>(code: impl FnOnce() -> T) -> T {
    /// Clears up even if a Rust artifact panics under the script.
    struct Outermost;
    impl Drop for Outermost {
        fn drop(&mut self) {
            STEPS.set(None);
            LEVELS.set(0);
        }
    }
    let _outermost = STEPS.get().is_none().then(|| {
        STEPS.set(Some(MAX_STEPS));
        Outermost
    });
    code()
}

/// Runs a script's code for an operation. Also says whether that has chosen to wait.
pub(super) fn run<T>(
    context: &mut Context,
    script: &Arc<Script>,
    code: impl FnOnce() -> T,
) -> (T, Option<Progress>) {
    SESSION.set(Some(Box::new(Session {
        context: std::mem::take(context),
        script: script.clone(),
        progress: None,
    })));
    let result = budgeted(code);
    let progress = SESSION.take().and_then(|session| {
        *context = session.context;
        session.progress
    });
    (result, progress)
}

/// Gives the running operation to one of the script's functions.
pub(super) fn with<T>(code: impl FnOnce(&mut Session) -> Fallible<T>) -> Fallible<T> {
    let mut session = SESSION.take().ok_or("only an operation can do this")?;
    // A library function such as `sort` may swallow the error with which a script is stopped.
    let result = if session.progress.is_some() { Err(stop()) } else { code(&mut session) };
    SESSION.set(Some(session));
    result
}

/// Runs another artifact's code from a call that is `level` deep in this script.
pub(super) fn nested<T>(level: usize, code: impl FnOnce(&mut Context) -> Result<T, Failure>) -> Fallible<T> {
    let outer = LEVELS.get();
    if outer + level > MAX_LEVELS {
        return Err(EvalAltResult::ErrorStackOverflow(Position::NONE).into());
    }
    LEVELS.set(outer + level);
    let result = with(|session| code(&mut session.context).map_err(throw));
    LEVELS.set(outer);
    result
}

#[inline]
pub(super) fn spend(steps: usize) -> Fallible<()> {
    let left = STEPS.get().and_then(|left| left.checked_sub(steps));
    STEPS.set(STEPS.get().map(|_| left.unwrap_or(0)));
    left.map(drop).ok_or_else(stop)
}

/// The error that ends a script, and that it cannot catch.
pub(super) fn stop() -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()
}

/// A failure as a script can catch it. If the script does not, its caller gets the failure as it is.
pub(super) fn throw(failure: Failure) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(failure), Position::NONE).into()
}
