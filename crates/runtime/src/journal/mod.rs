//! Keeps a run on disk, so that it outlasts the process and the machine.
//!
//! A [`Journal`] takes a system's stream of changes in batches, which a thread of its own commits in groups.
//! Rounds run ahead of the disk; printed lines, traces, written files and answers to callers wait for it.
//! `docs/journal.md` has the guarantees and the format.

mod archive;
mod backend;
mod callers;
mod error;
mod format;
mod layout;
mod log;
mod opening;
mod running;
mod said;
mod sources;
mod states;
mod store;
mod volume;
mod writer;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use archive::Retention;
pub use callers::Caller;
pub use error::{Cause, Error};
pub use format::VERSION;
pub use log::Log;
use obligo_logic::Sym;
pub use opening::{Opening, Prepared};
pub use volume::{Access, Folder, Handle, Volume};

use self::callers::Inbox;
use self::error::Result;
use self::said::{Outlet, Shown};
use self::sources::Sources;
use self::writer::{Batch, Committed, Job, Receipt};
use crate::{Bell, Output, System};

/// How many changes, entries of the history and items of output may wait for the disk. A batch that goes
/// beyond it holds the system up.
const MAX_AHEAD: usize = 200_000;

/// The stack of a thread that encodes or decodes terms, which may be deep.
const STACK_BYTES: usize = 64 << 20;

/// How a journal is kept.
#[derive(Clone, Copy, Debug)]
pub struct Keeping {
    /// How much of the history stays.
    pub history: Retention,
    /// How long busy agents go on between two batches. One that is longer saves work, since an agent's
    /// changes merge meanwhile, and delays output.
    pub interval: Duration,
    /// How many bytes of changes are always let gather before a snapshot takes their place. The files of
    /// the history are about a quarter of that.
    pub compact_after: u64,
}

impl Default for Keeping {
    fn default() -> Self {
        Self { history: Retention::All, interval: Duration::from_millis(20), compact_after: 4 << 20 }
    }
}

/// The journal of one running system. If it is dropped, what has been recorded is still written.
///
/// After an error it stores nothing more, and the system has to be given up.
pub struct Journal {
    name: String,
    interval: Duration,
    sources: Arc<Sources>,
    bell: Bell,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
    reports: Receiver<Result<Committed>>,
    failure: Option<Cause>,
    /// The number of the last batch, and when it was recorded.
    batch: u64,
    recorded: Instant,
    /// The weight of the batches that are not on disk yet, and how many items of output they have.
    ahead: usize,
    unreleased: usize,
    wants_snapshot: bool,
    outlet: Outlet,
    /// How far the output has been shown, if the disk does not know that yet.
    shown: Option<Shown>,
    /// Whether it may still repeat the last lines of a stored run.
    repeats: bool,
    receipts: Vec<Receipt>,
    /// Whether somebody waits for one of those.
    is_awaited: bool,
    inboxes: Vec<Inbox>,
    _lock: Box<dyn Handle>,
}

impl Journal {
    /// Hands all that the system has done to the journal's thread. It waits only if that is far behind, or
    /// to restore a mirrored agent of which both copies have died.
    pub fn record(&mut self, system: &mut System) -> Result<(), Error> {
        self.collect(usize::MAX)?;
        let (inputs, warnings) = self.sources.take_news();
        self.batch += 1;
        self.is_awaited = false;
        // Only the stream has the state of these, so a snapshot has to wait until they are back.
        let lost = system.lost();
        let batch = Batch {
            number: self.batch,
            changes: system.take_changes(),
            snapshot: (lost.is_empty() && std::mem::take(&mut self.wants_snapshot))
                .then(|| Box::new(system.save())),
            history: system.environment_mut().take_history(),
            output: warnings.into_iter().map(Output::Warning).chain(system.take_output()).collect(),
            shown: self.shown.take(),
            inputs,
            now: system.environment().now(),
            traced: system.environment().traced_time(),
            receipts: std::mem::take(&mut self.receipts),
        };
        self.ahead += batch.weight();
        self.unreleased += batch.output.len();
        self.send(Job::Store(Box::new(batch)));
        if !lost.is_empty() {
            let restored = self.agents(lost)?.into_iter().try_for_each(|state| system.restore(state));
            restored.map_err(|failure| Cause::Unfit(failure.to_string()).at(&self.name))?;
        }
        let collected = self.collect(MAX_AHEAD);
        self.recorded = Instant::now();
        collected
    }

    /// [`record`](Self::record)s, and waits until all is on disk.
    pub fn sync(&mut self, system: &mut System) -> Result<(), Error> {
        self.record(system).and_then(|()| self.collect(0))
    }

    /// The output that has reached the disk since the last call. After a resumption, it starts with what
    /// was not [marked](Self::mark_shown) as shown.
    pub fn take_output(&mut self) -> Vec<Output> {
        // A failure stays, for the next call that can return it.
        let _ = self.collect(usize::MAX);
        if self.outlet.waiting.is_empty() { Vec::new() } else { self.outlet.take() }
    }

    /// Notes that all output that has been taken has reached its reader.
    pub fn mark_shown(&mut self) {
        self.shown = Some(self.outlet.taken.clone());
    }

    /// How many steps of the trace come before those that [`take_output`](Self::take_output) gives next.
    /// A file that is cut to so many gets each step exactly once.
    pub fn traced_steps(&self) -> u64 {
        self.outlet.taken.steps
    }

    /// Reads the state of one agent as of the last [`record`](Self::record), once that is on disk.
    pub fn agent(&mut self, name: &Sym) -> Result<Option<obligo_agents::Saved>, Error> {
        self.agents(vec![name.clone()]).map(|mut found| found.pop())
    }

    fn agents(&mut self, names: Vec<Sym>) -> Result<Vec<obligo_agents::Saved>, Error> {
        let (answer, answered) = mpsc::channel();
        self.send(Job::Agents(names, answer));
        answered.recv().unwrap_or(Err(Cause::Closed)).map_err(|cause| cause.at(&self.name))
    }

    /// Puts all that the system has done on disk, and frees the folder.
    pub fn close(mut self, system: &mut System) -> Result<(), Error> {
        self.sync(system)?;
        if self.wants_snapshot {
            self.sync(system)?;
        }
        self.stop();
        self.reports.try_iter().try_for_each(|report| report.map(drop)).map_err(|cause| cause.at(&self.name))
    }

    fn send(&self, job: Job) {
        // If the thread has gone, the next look at its reports says so.
        self.writer.as_ref().map(|(jobs, _)| jobs.send(job));
    }

    /// Takes in what has been committed, and waits until no more than this weight is left.
    fn collect(&mut self, most: usize) -> Result<(), Error> {
        while self.failure.is_none() {
            let report = match self.reports.try_recv() {
                Err(TryRecvError::Empty) if self.ahead <= most => return Ok(()),
                report => report.or_else(|_| self.reports.recv()).unwrap_or(Err(Cause::Closed)),
            };
            match report {
                Ok(Committed { batch, weight, output, wants_snapshot }) => {
                    (self.ahead, self.unreleased) = (self.ahead - weight, self.unreleased - output.len());
                    self.wants_snapshot |= wants_snapshot;
                    self.outlet.batch = batch;
                    self.outlet.waiting.extend(output);
                }
                Err(cause) => self.failure = Some(cause),
            }
        }
        self.failure.clone().map_or(Ok(()), |cause| Err(cause.at(&self.name)))
    }

    fn stop(&mut self) {
        if let Some((jobs, thread)) = self.writer.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.stop();
    }
}
