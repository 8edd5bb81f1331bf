//! Operations from outside a running system, each answered once it is on disk.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use obligo_artifacts::Failure;
use obligo_logic::{Sym, Term};

use super::Journal;
use super::error::{Cause, Error, Result};
use super::writer::Receipt;
use crate::{Bell, System};

/// How many requests of one [`Caller`] and its clones are served between two rounds.
const MAX_SERVED: usize = 1024;

type Request = Box<dyn FnOnce(&mut System) -> Receipt + Send>;

pub(super) type Inbox = Receiver<Request>;

/// The way into a running system from other threads. While one exists, a run in which nothing more can
/// happen waits for it, and does not end.
#[derive(Clone)]
pub struct Caller {
    /// It is dropped first, so that the system finds it gone when the ringer wakes it.
    requests: Sender<Request>,
    ringer: Arc<Ringer>,
    folder: Sym,
}

/// Wakes the system when the last clone of a [`Caller`] goes.
struct Ringer(Bell);

impl Drop for Ringer {
    fn drop(&mut self) {
        self.0.ring();
    }
}

/// An answer that is given exactly once, if only because the run has ended.
struct Promise<T> {
    answer: Option<Receipt<T>>,
    folder: Sym,
}

impl<T: Send + 'static> Promise<T> {
    fn new(folder: Sym, answer: impl FnOnce(Result<T, Error>) + Send + 'static) -> Self {
        Self { answer: Some(Box::new(answer)), folder }
    }

    fn receipt(mut self, value: T) -> Receipt {
        Box::new(move |stored| self.keep(stored.map(|()| value)))
    }
}

impl<T> Promise<T> {
    fn keep(&mut self, result: Result<T, Error>) {
        if let Some(answer) = self.answer.take() {
            answer(result);
        }
    }
}

impl<T> Drop for Promise<T> {
    fn drop(&mut self) {
        if self.answer.is_some() {
            self.keep(Err(Cause::Closed.at(self.folder.as_str())));
        }
    }
}

impl Caller {
    /// Has `action` run between two rounds. `answer` gets its result when the state after it is on disk,
    /// or else an error, after which a resumed run may or may not have it.
    ///
    /// `answer` is called on the journal's thread, so it should only pass the result on.
    pub fn submit<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut System) -> T + Send + 'static,
        answer: impl FnOnce(Result<T, Error>) + Send + 'static,
    ) {
        let promise = Promise::new(self.folder.clone(), answer);
        let _ = self.requests.send(Box::new(move |system| promise.receipt(action(system))));
        self.ringer.0.ring();
    }

    /// [`System::perform`], which returns when the operation is on disk. So does a refusal, since it tells
    /// of the state that it was judged in.
    pub fn perform(&self, agent: Sym, operation: Term) -> Result<Result<Option<Term>, Failure>, Error> {
        let (answer, answered) = mpsc::sync_channel(1);
        self.submit(
            move |system| system.perform(&agent, &operation),
            move |result| drop(answer.send(result)),
        );
        answered.recv().unwrap_or_else(|_| Err(Cause::Closed.at(self.folder.as_str())))
    }
}

impl Journal {
    /// A new way in, whose requests [`step`](Self::step) and [`run`](Self::run) serve.
    pub fn caller(&mut self) -> Caller {
        let (requests, inbox) = mpsc::channel();
        self.inboxes.push(inbox);
        Caller { requests, ringer: Arc::new(Ringer(self.bell.clone())), folder: Sym::new(&self.name) }
    }

    /// Has `answer` called, on the journal's thread, when the next [`record`](Self::record) is on disk.
    pub fn when_durable(&mut self, answer: impl FnOnce(Result<(), Error>) + Send + 'static) {
        self.is_awaited = true;
        self.receipts.push(Promise::new(Sym::new(&self.name), answer).receipt(()));
    }

    pub(super) fn serve(&mut self, system: &mut System) {
        let mut is_current = false;
        self.inboxes.retain(|inbox| {
            for _ in 0..MAX_SERVED {
                let request = match inbox.try_recv() {
                    Ok(request) => request,
                    Err(error) => return error == TryRecvError::Empty,
                };
                if !std::mem::replace(&mut is_current, true) {
                    system.catch_up();
                }
                self.is_awaited = true;
                self.receipts.push(request(system));
            }
            self.bell.ring();
            true
        });
    }
}
