//! What a verification is asked to do, and what it tells while it runs.

use std::sync::Arc;

use obligo_logic::{Source, Sym};

/// What to search for, and how far.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many agents there are; `None` for as few as each scheme takes.
    pub agents: Option<usize>,
    /// Formulas that must not hold in any state.
    pub never: Vec<Arc<Source>>,
    /// The most states that the search of one scheme keeps.
    pub max_states: usize,
    /// About how many bytes the search of one scheme may hold.
    pub max_memory: usize,
    /// Whether states that differ only in which agent is which are taken as one.
    pub symmetry: bool,
    /// Whether steps that cannot affect each other are taken in one order only.
    pub independence: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            agents: None,
            never: Vec::new(),
            max_states: 1_000_000,
            max_memory: 1 << 30,
            symmetry: true,
            independence: true,
        }
    }
}

/// How far the search of a scheme has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'p> {
    /// The scheme.
    pub scheme: &'p Sym,
    /// How many states it has found.
    pub states: usize,
    /// How many of those it has yet to go on from.
    pub pending: usize,
    /// About how many bytes it holds.
    pub memory: usize,
}

/// Is told of progress, and says whether to go on.
pub(crate) type Watcher<'w> = &'w mut dyn FnMut(Progress<'_>) -> bool;
