//! What a running agent sees of the system, and what it asks of it.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use obligo_artifacts::{Environment, Explanation, Refused, Request, Ticket};
use obligo_logic::{Bindings, Diagnostic, Fault, Sym, Term, Time, literal};
use rustc_hash::FxBuildHasher;

use crate::intention::{Intention, Trigger};
use crate::{Address, Directory, Listing, Loader, Message, Saved};

/// The rest of the system, which does not change while agents run.
pub struct Host<'h> {
    /// The artifacts, and the time.
    pub environment: &'h Environment,
    /// The other agents.
    pub directory: &'h Directory,
    /// Files, and the internal actions that the embedding program has added.
    pub loader: &'h Loader,
}

/// An internal action written in Rust. It gets the caller's name and the arguments, and returns its
/// solutions: each has a value for every argument. With none, the action fails.
///
/// Agents call it from several threads at once, so a run repeats only if it depends on nothing else.
pub type CustomAction = Arc<dyn Fn(&Sym, &[Term]) -> Result<Vec<Vec<Term>>, Fault> + Send + Sync>;

/// Something that an agent wants done outside itself.
#[derive(Debug)]
pub enum Effect {
    /// Deliver a message.
    Send(Address, Message),
    /// Carry out an operation on an artifact.
    Operate(Request),
    /// Withdraw an operation that still waits.
    Cancel(Ticket),
    /// Do a service, and answer as an artifact would.
    Serve(Ticket, Box<Service>),
    /// Show a line of this agent's.
    Print(Sym, String),
    /// Report a fault in the agent's program.
    Warn(Box<Diagnostic>),
    /// Report that a refusal has ended an intention.
    Refused(Box<Diagnostic>, Box<Refused>),
    /// Keep why a goal has failed, since the environment follows this agent.
    Setback(Box<Explanation>),
    /// An assertion does not hold, or a test plan has failed.
    Refute(Box<Diagnostic>),
    /// A test plan has ended, one way or the other.
    Tested,
}

/// What only the system can do. The answer, if there is one, is a literal with the arguments of the
/// internal action that asked.
#[derive(Debug)]
pub enum Service {
    /// Start an agent from a file. A name that is taken gets a number after it.
    Create {
        /// Its name.
        name: Sym,
        /// Whether the name is only a suggestion, and the final one is returned.
        suggested: bool,
        /// Its source, unless it starts empty.
        file: Option<String>,
    },
    /// Start an agent with this state.
    Clone(Box<Saved>),
    /// End an agent after some milliseconds.
    Kill(Sym, Time),
    /// Destroy a worker, a clone or a monitor at the end of the round.
    Crash(Sym),
    /// End the run after some milliseconds, with an exit status.
    Stop(Time, u8),
    /// Answer once there is room in this agent's backlog.
    AwaitRoom(Sym),
    /// Add an entry to the directory.
    List(Listing),
    /// Remove one.
    Unlist(Listing),
    /// Write a text to a file.
    Write(String, String),
    /// Find the files under a folder whose names match a pattern. They go in the argument at this position.
    Find(String, String, usize),
}

/// What one thread runs agents with. It keeps the memory that they need only while they work.
#[derive(Default)]
pub struct Bench {
    /// What agents have asked for, in order. The owner takes them out.
    pub effects: Vec<(Address, Effect)>,
    pub(crate) bindings: Bindings,
    /// The actions with effects that a formula has met. They run once it is solved.
    pub(crate) deferred: RefCell<Vec<Term>>,
    /// The events that waiting intentions have yet to be checked against.
    pub(crate) noted: Vec<Trigger>,
    /// The parked intentions whose goal conditions have yet to be checked.
    pub(crate) unchecked: Vec<Ticket>,
    /// Room for the arguments of a command.
    pub(crate) arguments: Vec<Term>,
    /// The `source(..)` annotations that were last needed, by the hash of their name.
    sources: Vec<Term>,
    spare_slots: Vec<Vec<Term>>,
    #[expect(clippy::vec_box, reason = "intentions move between queues as boxes")]
    spare_intentions: Vec<Box<Intention>>,
}

/// How many of each kind of spare part a bench keeps.
const SPARE: usize = 256;

/// Quicker than `clear`, since most terms own nothing.
#[inline]
pub(crate) fn empty(terms: &mut Vec<Term>) {
    while let Some(mut last) = terms.pop() {
        last.clear();
        std::mem::forget(last);
    }
}

impl Bench {
    /// How many goals and facts have been tried here: a measure of work.
    pub fn work(&self) -> u64 {
        self.bindings.work
    }

    /// `source(Name)`. The beliefs of one source mostly share it, and other threads have their own.
    #[inline]
    pub(crate) fn source(&mut self, name: &Sym) -> Term {
        self.sources.resize(SPARE, Term::Any);
        let known = &mut self.sources[FxBuildHasher.hash_one(name) as usize % SPARE];
        if !matches!(known.args(), [Term::Atom(own)] if own == name) {
            *known = literal!("source", name);
        }
        known.clone()
    }

    /// Takes the variables that a plan was selected with.
    #[inline]
    pub(crate) fn take_slots(&mut self) -> Vec<Term> {
        self.bindings.keep();
        std::mem::replace(&mut self.bindings.slots, self.spare_slots.pop().unwrap_or_default())
    }

    #[inline]
    pub(crate) fn return_slots(&mut self, mut slots: Vec<Term>) {
        if self.spare_slots.len() < SPARE && slots.capacity() <= 64 {
            empty(&mut slots);
            self.spare_slots.push(slots);
        }
    }

    #[inline]
    pub(crate) fn take_intention(&mut self) -> Box<Intention> {
        self.spare_intentions.pop().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn return_intention(&mut self, mut intention: Box<Intention>) {
        if self.spare_intentions.len() < SPARE && intention.frames.capacity() <= 16 {
            intention.clear();
            self.spare_intentions.push(intention);
        }
    }
}
