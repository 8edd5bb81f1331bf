//! Writes the stream of changes.

use obligo_logic::{Sym, Term, Time};
use obligo_norm_engine::{Event, Work};

use crate::environment::Id;
use crate::saved::Awaited;
use crate::{Change, Environment};

impl Environment {
    /// Starts the stream of changes, with those that make the present state from nothing.
    pub fn start_changes(&mut self) {
        self.changes = Some(self.save().into_changes());
    }

    /// The changes since the last call.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.changes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The time that the `wait` lines of the trace add up to, if there is a trace.
    pub fn traced_time(&self) -> Option<Time> {
        self.tracer.as_ref().filter(|tracer| tracer.is_written()).map(|tracer| tracer.time)
    }

    /// Starts a trace that goes on from one with this [`traced_time`](Self::traced_time).
    pub fn resume_trace(&mut self, time: Time) {
        self.start_trace();
        self.tracer.iter_mut().for_each(|tracer| tracer.time = time);
    }

    /// Records a change that is made from the present state.
    #[inline]
    fn record_state(&mut self, change: impl FnOnce(&Self) -> Change) {
        if self.changes.is_some() {
            let change = change(self);
            self.record(|| change);
        }
    }

    pub(crate) fn record_workspace(&mut self, id: Id) {
        self.record_state(|own| Change::Workspace {
            id,
            path: own.workspaces[&id].path.clone(),
            awaited: Awaited(own.workspaces[&id].awaited.clone()),
        });
    }

    pub(crate) fn record_artifact(&mut self, id: Id) {
        self.record_state(|own| Change::Made(id, own.header(id)));
    }

    pub(crate) fn record_detail(&mut self, id: Id) {
        self.record_state(|own| Change::Detail(id, own.detail(id)));
    }

    pub(crate) fn record_joined(&mut self, agent: &Sym) {
        self.record_state(|own| Change::Joined(agent.clone(), own.joined(agent).to_vec()));
    }

    pub(crate) fn record_fact(&mut self, artifact: Id, change: obligo_logic::Change, fact: &Term, by: &Sym) {
        self.record(|| Change::Fact {
            artifact,
            fact: fact.clone(),
            added: change == obligo_logic::Change::Add,
            by: by.clone(),
        });
    }

    #[inline]
    pub(crate) fn record_work(&mut self, id: Id, work: &Work, by: &Sym) {
        if self.history.is_some() {
            self.chronicle(id, work, by);
        }
        if self.news.is_some() {
            self.report_work(id, work, by);
        }
        let Some(board) = self.changes.as_ref().and_then(|_| self.board(id)) else { return };
        let facts = work.events.iter().filter_map(|event| match event {
            Event::Added(fact) | Event::Removed(fact) => Some(Change::Fact {
                artifact: id,
                fact: fact.clone(),
                added: matches!(event, Event::Added(_)),
                by: by.clone(),
            }),
            _ => None,
        });
        let bindings = board
            .engine
            .changed_bindings(work)
            .into_iter()
            .map(|(serial, binding)| Change::Binding { board: id, serial, binding });
        let changes: Vec<_> = facts.chain(bindings).collect();
        self.changes.get_or_insert_default().extend(changes);
    }
}
