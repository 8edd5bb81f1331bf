//! The server's side on the system's thread. It runs errands between two rounds, and keeps the books.

mod books;
mod calls;
mod keys;
mod ledger;
mod mail;
mod pacer;
mod registry;
mod rights;

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

pub(crate) use books::{Books, STEPS};
pub(crate) use calls::Operation;
pub(crate) use ledger::{Owed, Shelf};
pub(crate) use mail::Sending;
use obligo_logic::Sym;
use obligo_runtime::{Attendant, System, Visit};
use tokio::sync::oneshot;

use crate::passes::Pass;
use crate::problem::Outcome;
use crate::server::Threads;

/// How many errands are run between two rounds.
const MAX_ERRANDS: usize = 1024;

/// With no disk to wait for, so many answers leave at once, and are written while the next errands run.
const HANDFUL: usize = 8;

type Answer = Box<dyn FnOnce() + Send>;

/// The system and the books, in the service of one caller.
pub(crate) struct Clerk<'c> {
    pub system: &'c mut System,
    pub books: &'c mut Books,
    pub pass: &'c Pass,
}

pub(crate) trait Errand: Send {
    /// Gives its answer, or else itself with the agent that it waits for.
    fn run(self: Box<Self>, system: &mut System, books: &mut Books)
    -> Result<Answer, (Sym, Box<dyn Errand>)>;

    /// Whether its caller has gone.
    fn is_abandoned(&self) -> bool;
}

pub(crate) struct Request<T, F> {
    pub pass: Arc<Pass>,
    /// While the attempt gives `None`, it is made again each time that something has come for this agent.
    pub awaited: Option<Sym>,
    pub attempt: F,
    pub reply: oneshot::Sender<Outcome<T>>,
}

impl<T: Send + 'static, F: FnMut(&mut Clerk) -> Outcome<Option<T>> + Send + 'static> Errand
    for Request<T, F>
{
    fn run(
        mut self: Box<Self>,
        system: &mut System,
        books: &mut Books,
    ) -> Result<Answer, (Sym, Box<dyn Errand>)> {
        let Self { pass, attempt, .. } = &mut *self;
        match (
            pass.check().and_then(|()| attempt(&mut Clerk { system, books, pass })).transpose(),
            &self.awaited,
        ) {
            (None, Some(agent)) => Err((agent.clone(), self)),
            (outcome, _) => Ok(Box::new(move || drop(outcome.map(|outcome| self.reply.send(outcome))))),
        }
    }

    fn is_abandoned(&self) -> bool {
        self.reply.is_closed()
    }
}

/// Serves requests between the rounds of a system, as its [`Attendant`].
pub struct Office {
    // These two go before the threads do, so that all who still wait are told that the run has ended.
    inbox: mpsc::Receiver<Box<dyn Errand>>,
    waiting: HashMap<Sym, Vec<Box<dyn Errand>>>,
    books: Books,
    _threads: Threads,
}

impl Office {
    pub(crate) fn new(inbox: mpsc::Receiver<Box<dyn Errand>>, books: Books, threads: Threads) -> Self {
        Self { inbox, waiting: HashMap::new(), books, _threads: threads }
    }

    /// Whether the system is paused, as it is after `--paused` or when it was stored so.
    pub fn is_paused(&self) -> bool {
        self.books.pacer.is_paused
    }

    fn run(&mut self, errand: Box<dyn Errand>, system: &mut System) -> Option<Answer> {
        if errand.is_abandoned() {
            return None;
        }
        let outcome = errand.run(system, &mut self.books);
        self.books.take_in(system);
        let wait = |(agent, errand)| {
            let own = self.waiting.entry(agent).or_default();
            own.retain(|earlier| !earlier.is_abandoned());
            own.push(errand);
        };
        outcome.map_err(wait).ok()
    }

    /// Runs the errands that wait for agents for which something has come.
    fn look_again(&mut self, system: &mut System, answers: &mut Vec<Answer>) {
        while let Some(agent) = self.books.stirred.pop() {
            for errand in self.waiting.remove(&agent).into_iter().flatten() {
                answers.extend(self.run(errand, system));
            }
        }
    }

    /// The events so far go out before the answers, so that whoever has an answer can read its events.
    fn outgoing(&mut self, answers: Vec<Answer>) -> Option<Answer> {
        if answers.is_empty() && self.books.entries.is_empty() {
            return None;
        }
        let (shared, entries) = (self.books.shared.clone(), std::mem::take(&mut self.books.entries));
        Some(Box::new(move || {
            shared.feed.publish(entries);
            answers.into_iter().for_each(|answer| answer());
        }))
    }
}

impl Attendant for Office {
    fn attend(&mut self, system: &mut System) -> Visit {
        let mut answers = Vec::new();
        self.books.after_round(system);
        for served in 0.. {
            if served == MAX_ERRANDS {
                self.books.shared.bell.ring();
                break;
            }
            let Ok(errand) = self.inbox.try_recv() else { break };
            if served == 0 {
                system.catch_up();
                self.books.take_in(system);
            }
            answers.extend(self.run(errand, system));
            if answers.len() >= HANDFUL && !self.books.is_durable {
                self.look_again(system, &mut answers);
                self.outgoing(std::mem::take(&mut answers)).into_iter().for_each(|send| send());
            }
        }
        self.look_again(system, &mut answers);
        let (pace, is_awaited) = (self.books.pace(system), !answers.is_empty());
        Visit { pace, outgoing: self.outgoing(answers), is_awaited }
    }
}
