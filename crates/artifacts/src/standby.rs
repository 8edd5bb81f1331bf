//! The monitors' copy of the shared state, and how it takes the place of the original.

use std::sync::Arc;

use crate::{Change, Environment, Failure, Saved};

impl Environment {
    /// Whether a change is to a scheme of a mirroring organisation. Those outlast any one monitor, and so
    /// are no part of the standby.
    fn is_monitors_own(&self, change: &Change) -> bool {
        match change {
            Change::Made(id, _)
            | Change::Detail(id, _)
            | Change::Fact { artifact: id, .. }
            | Change::Binding { board: id, .. } => self.is_mirroring(*id),
            _ => false,
        }
    }

    /// Starts the stream of changes from the present state, unless that has been started.
    pub fn follow_changes(&mut self) {
        self.changes.get_or_insert_default();
    }

    /// A copy of the shared state, for [`feed`](Self::feed) to keep up to date.
    pub fn standby(&self) -> Saved {
        let mut standby = Saved::default();
        self.feed(&mut standby, self.save().into_changes());
        standby
    }

    /// Gives a standby the changes that were taken last.
    pub fn feed(&self, standby: &mut Saved, changes: impl IntoIterator<Item = Change>) {
        changes
            .into_iter()
            .filter(|change| !self.is_monitors_own(change))
            .for_each(|change| standby.apply(change));
    }

    /// Drops the workspaces, artifacts and boards, and builds them again from a standby. The trace and the
    /// stream of changes go on, and observers notice nothing.
    pub fn fail_over(&mut self, mut standby: Saved) -> Result<(), Failure> {
        let is_kept = |change: &Change| matches!(change, Change::Numbered(_)) || self.is_monitors_own(change);
        self.save().into_changes().into_iter().filter(is_kept).for_each(|change| standby.apply(change));
        // The specifications are those that are running, whatever their files say by now.
        let specs: Vec<_> = self.organisations.values().map(|own| own.spec.source.clone()).collect();
        let (factories, organisations) = (self.factories.clone(), self.organisations.clone());
        let mut new = Self { files: Some(Arc::new(specs)), factories, organisations, ..Self::default() };
        new.restore(&standby, self.now)?;
        let mut present: Vec<_> = self.presences.iter().collect();
        present.sort_unstable_by_key(|(agent, _)| *agent);
        present.into_iter().for_each(|(agent, presence)| new.set_interests(agent, &presence.interests));
        (self.workspaces, self.artifacts, self.next_id) = (new.workspaces, new.artifacts, new.next_id);
        (self.presences, self.players, self.alarms, self.waits) =
            (new.presences, new.players, new.alarms, new.waits);
        Ok(())
    }
}
