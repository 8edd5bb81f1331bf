//! The thread that encodes batches of changes, and commits all that have gathered at once.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use obligo_artifacts::{Happening, History};
use obligo_logic::{Sym, Time};
use serde::{Deserialize, Serialize};

use super::archive::{Archive, Marks};
use super::error::{Error, Result};
use super::said::{self, Shown};
use super::sources::Inputs;
use super::states::{States, Tally};
use super::store::{Draft, Single, Store};
use super::{Keeping, MAX_AHEAD};
use crate::{Bell, Change, Output, State};

/// How long the seal may stay unsynced. Syncing it with every commit would halve their rate.
const SEAL_DELAY: Duration = Duration::from_secs(1);

/// Batches are merged until they have so many changes, since a few of them would compress badly.
const LEAST_ENCODED: usize = 256;

/// Tells somebody that a batch is on disk, or why it is not.
pub(super) type Receipt<T = ()> = Box<dyn FnOnce(Result<T, Error>) + Send>;

/// All that a system has done between two of its rounds.
pub(super) struct Batch {
    pub number: u64,
    pub changes: Vec<Change>,
    /// The state after the changes, if that has been asked for.
    pub snapshot: Option<Box<State>>,
    pub history: History,
    pub output: Vec<Output>,
    pub shown: Option<Shown>,
    pub inputs: Option<Inputs>,
    pub now: Time,
    pub traced: Option<Time>,
    pub receipts: Vec<Receipt>,
}

impl Batch {
    /// What it counts towards [`MAX_AHEAD`].
    pub fn weight(&self) -> usize {
        let steps = |output: &Output| if let Output::Traced(steps) = output { steps.len() } else { 1 };
        self.changes.len() + self.history.count() + self.output.iter().map(steps).sum::<usize>()
    }
}

pub(super) enum Job {
    Store(Box<Batch>),
    Agents(Vec<Sym>, Sender<Result<Vec<obligo_agents::Saved>>>),
}

/// What a commit has put on disk.
#[derive(Default)]
pub(super) struct Committed {
    /// The number of its last batch.
    pub batch: u64,
    pub weight: usize,
    pub output: Vec<Output>,
    pub wants_snapshot: bool,
}

/// The record that every commit writes anew.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Head {
    pub tally: Tally,
    pub marks: Marks,
    /// The [`traced_time`](obligo_artifacts::Environment::traced_time).
    pub traced: Option<Time>,
}

pub(super) struct Writer {
    pub store: Store,
    pub states: States,
    pub archive: Archive,
    pub keeping: Keeping,
    pub bell: Bell,
    pub jobs: Receiver<Job>,
    pub reports: Sender<Result<Committed>>,
    pub group: Group,
}

/// The next commit, and what those before it have taught.
#[derive(Default)]
pub(super) struct Group {
    draft: Draft,
    /// What has not been encoded for the draft yet.
    changes: Vec<Change>,
    happenings: Vec<Happening>,
    /// There is none while the draft is empty.
    report: Option<Committed>,
    receipts: Vec<Receipt>,
    now: Time,
    traced: Option<Time>,
    has_snapshot: bool,
    awaits_snapshot: bool,
    /// The jobs that came during the last commit.
    queued: VecDeque<Job>,
    /// How many callers were waiting when the last commit ended, and how long that took.
    callers: usize,
    commit_time: Duration,
    /// When the seal has to be synced.
    seal_due: Option<Instant>,
}

impl Writer {
    /// Works until no more jobs can come. After a failure it writes nothing more, and refuses them.
    pub fn run(mut self) {
        let name = self.store.volume.name();
        let worked = self.work();
        let Self { store, bell, jobs, reports, group, .. } = self;
        let Err(cause) = worked.and_then(|()| store.close()) else { return };
        let _ = reports.send(Err(cause.clone()));
        bell.ring();
        let refuse = |receipt: Receipt| receipt(Err(cause.clone().at(&name)));
        group.receipts.into_iter().for_each(refuse);
        for job in group.queued.into_iter().chain(jobs) {
            match job {
                Job::Store(batch) => batch.receipts.into_iter().for_each(refuse),
                Job::Agents(_, answer) => drop(answer.send(Err(cause.clone()))),
            }
        }
    }

    fn work(&mut self) -> Result {
        loop {
            if self.group.seal_due.take_if(|due| *due <= Instant::now()).is_some() {
                self.store.sync_seal()?;
            }
            match self.next_job(self.group.seal_due) {
                Ok(job) => self.take(job)?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            // Callers that have just been told come back with more. Without a short wait for them, they
            // would split into two groups, each of which waits for the other's sync as well as its own.
            let (began, patience) = (Instant::now(), self.group.commit_time / 2);
            while self.group.report.as_ref().is_some_and(|report| report.weight < MAX_AHEAD / 2) {
                let expects_more = (1..self.group.callers).contains(&self.group.receipts.len());
                let Ok(job) = self.next_job(Some(if expects_more { began + patience } else { began })) else {
                    break;
                };
                self.take(job)?;
            }
            self.commit()?;
        }
    }

    fn next_job(&mut self, until: Option<Instant>) -> Result<Job, RecvTimeoutError> {
        match (self.group.queued.pop_front(), until) {
            (Some(job), _) => Ok(job),
            (None, Some(until)) => self.jobs.recv_timeout(until.saturating_duration_since(Instant::now())),
            (None, None) => Ok(self.jobs.recv()?),
        }
    }

    fn take(&mut self, job: Job) -> Result {
        match job {
            Job::Store(batch) => self.add(*batch),
            Job::Agents(names, answer) => {
                let committed = self.commit();
                let _ = answer
                    .send(committed.clone().and_then(|()| self.states.agents(&self.store.records, &names)));
                committed
            }
        }
    }

    fn add(&mut self, batch: Batch) -> Result {
        (self.group.now, self.group.traced) = (batch.now, batch.traced);
        self.group.has_snapshot |= batch.snapshot.is_some();
        let Group { draft, changes, happenings, report, receipts, .. } = &mut self.group;
        let report = report.get_or_insert_default();
        (report.batch, report.weight) = (batch.number, report.weight + batch.weight());
        receipts.extend(batch.receipts);
        match batch.snapshot {
            Some(state) => self.states.replace(draft, *state).map(|()| changes.clear())?,
            None if changes.is_empty() => *changes = batch.changes,
            None => changes.extend(batch.changes),
        }
        happenings.extend(batch.history.into_happenings());
        batch.inputs.iter().try_for_each(|inputs| draft.set(Single::Sources, inputs))?;
        batch.shown.iter().try_for_each(|shown| shown.store(draft))?;
        said::store(draft, batch.number, &batch.output)?;
        report.output.extend(batch.output);
        if changes.len() < LEAST_ENCODED { Ok(()) } else { self.encode() }
    }

    fn encode(&mut self) -> Result {
        let Group { draft, changes, happenings, .. } = &mut self.group;
        self.states.append(draft, std::mem::take(changes))?;
        self.archive.append(draft, &std::mem::take(happenings))
    }

    fn commit(&mut self) -> Result {
        self.encode()?;
        let Self { store, states, archive, keeping, group, .. } = self;
        let Some(mut report) = group.report.take() else { return Ok(()) };
        let mut draft = std::mem::take(&mut group.draft);
        archive.retain(&mut draft, keeping.history, group.now);
        archive.roll_over(&mut draft, store, keeping.compact_after / 4)?;
        draft.set(Single::Head, &Head { tally: states.tally, marks: archive.marks, traced: group.traced })?;
        let began = Instant::now();
        store.commit(draft)?;
        let has_snapshot = std::mem::take(&mut group.has_snapshot);
        if !has_snapshot {
            group.commit_time = began.elapsed();
        }
        group.seal_due.get_or_insert(began + SEAL_DELAY);

        group.queued.extend(self.jobs.try_iter());
        let receipts = |job: &Job| if let Job::Store(batch) = job { batch.receipts.len() } else { 0 };
        group.callers = group.receipts.len() + group.queued.iter().map(receipts).sum::<usize>();
        group.awaits_snapshot &= !has_snapshot;
        report.wants_snapshot = !group.awaits_snapshot && states.is_due(keeping.compact_after);
        group.awaits_snapshot |= report.wants_snapshot;
        let needs_attention = report.wants_snapshot || !report.output.is_empty();
        let _ = self.reports.send(Ok(report));
        if needs_attention {
            self.bell.ring();
        }
        group.receipts.drain(..).for_each(|receipt| receipt(Ok(())));

        archive.sweep(&*store.volume);
        if has_snapshot {
            store.shrink(room(states.snapshot_bytes(), keeping))?;
        }
        Ok(())
    }
}

/// The size that the database may keep, since it will need that much again: two snapshots and the changes
/// between them, in a file that grows by doubling.
fn room(snapshot_bytes: u64, keeping: &Keeping) -> u64 {
    snapshot_bytes.saturating_add(keeping.compact_after).saturating_add(1 << 18).saturating_mul(4)
}
