//! The death of a worker, a clone or a monitor.

use obligo_agents::{Address, Saved};
use obligo_artifacts::Failure;
use obligo_logic::{Diagnostic, Sym, sym};

use super::{Acting, LOCAL, Pairing, REMOTE, Replica, System};
use crate::Output;

#[derive(Clone, Copy)]
pub(in crate::system) enum Victim {
    Worker(Address),
    Clone(Address),
    /// The position of its watch, and its own in that.
    Monitor(usize, usize),
}

impl System {
    /// Destroys the worker of a mirrored agent, or the clone or the monitor with this name, with all its
    /// state. The next step recovers it. A monitor is spared while its partner is dead.
    pub fn crash(&mut self, name: &Sym) -> Result<(), Failure> {
        if self.environment.has_cues() {
            self.supervise();
        }
        self.strike(self.victim(name)?)
    }

    /// The agents of which both copies have died. Those that are not [`restore`](Self::restore)d before the
    /// next step end there, with an error that says what was lost.
    pub fn lost(&self) -> Vec<Sym> {
        self.mirroring.lost.iter().filter_map(|address| self.directory.name(*address).cloned()).collect()
    }

    /// Gives a [`lost`](Self::lost) agent the state that its stream of changes adds up to.
    pub fn restore(&mut self, state: Saved) -> Result<(), Failure> {
        let address = self.address(&state.name)?;
        if !self.mirroring.lost.remove(&address) {
            return Err(Failure::new(format!("`{}` has not been lost", state.name)));
        }
        match self.pair_mut(address) {
            Some(pair) if pair.pairing.acting != Acting::Clone => pair.replica = Some(Replica::new(state)),
            _ => self.revive(address, state)?,
        }
        Ok(())
    }

    pub(in crate::system) fn victim(&self, name: &Sym) -> Result<Victim, Failure> {
        if let Some((watch, side)) = self.monitor(name) {
            return Ok(Victim::Monitor(watch, side));
        } else if let Some(address) = self.mirroring.by_clone.get(name) {
            return Ok(Victim::Clone(*address));
        }
        let address = self.address(name)?;
        let unmirrored = || Failure::new(format!("`{name}` is not mirrored, so it would not be recovered"));
        self.pair(address).map(|_| Victim::Worker(address)).ok_or_else(unmirrored)
    }

    /// Whether the other copy would still be there.
    pub(super) fn can_spare(&self, victim: Victim) -> bool {
        match victim {
            Victim::Monitor(watch, _) => self.control.staff.watches[watch].dead.is_none(),
            Victim::Worker(address) | Victim::Clone(address) => self
                .pair(address)
                .is_some_and(|pair| pair.pairing.acting == Acting::Worker && pair.replica.is_some()),
        }
    }

    /// Destroys a copy, between two rounds.
    pub(super) fn strike(&mut self, victim: Victim) -> Result<(), Failure> {
        let address = match victim {
            Victim::Monitor(watch, side) => return self.strike_monitor(watch, side),
            Victim::Worker(address) | Victim::Clone(address) => address,
        };
        self.feed_from(address);
        let Some(pair) = self.pair_mut(address) else { return Ok(()) };
        match (victim, pair.pairing.acting) {
            (Victim::Worker(_), Acting::Worker) => {
                self.unseat(address);
                self.update(address, |pairing| pairing.acting = Acting::Neither);
                self.lapse(address, sym!("worker_alive"));
            }
            (Victim::Clone(_), Acting::Worker) => {
                pair.replica = None;
                self.lapse(address, sym!("clone_alive"));
            }
            (Victim::Clone(_), Acting::Neither) => pair.replica = None,
            (Victim::Clone(_), Acting::Clone) => self.unseat(address),
            _ => {}
        }
        if self.seats[address as usize].agent.is_none()
            && self.pair(address).is_some_and(|pair| pair.replica.is_none())
        {
            self.mirroring.lost.insert(address);
        }
        Ok(())
    }

    /// Drops the copy that acts for an agent. Its mail goes to its clone meanwhile.
    pub(super) fn unseat(&mut self, address: Address) {
        self.seats[address as usize].agent = None;
        self.review(address);
    }

    /// Leaves a goal of a pair for a monitor to report as failed.
    pub(super) fn lapse(&mut self, address: Address, goal: Sym) {
        self.update(address, |pairing| pairing.lapse = Some(goal));
        let board = self.pair(address).map(|pair| pair.pairing.board);
        self.mirroring.busy.extend(board);
    }

    /// The first local monitor has the shared state, and the first remote one its standby.
    fn strike_monitor(&mut self, at: usize, side: usize) -> Result<(), Failure> {
        self.feed_environment();
        let watch = &mut self.control.staff.watches[at];
        match watch.dead {
            Some(dead) if dead == side => return Ok(()),
            Some(dead) => {
                let (own, partner) = (&watch.names[side], &watch.names[dead]);
                return Err(Failure::new(format!("`{own}` is spared, since it has to recreate `{partner}`")));
            }
            None => watch.dead = Some(side),
        }
        self.mirroring.busy.insert(watch.board);
        match ((at, side), &self.mirroring.standby) {
            ((0, REMOTE), _) => self.mirroring.standby = None,
            ((0, LOCAL), Some(standby)) => {
                if let Err(failure) = self.environment.fail_over(standby.clone()) {
                    let error = format!("the shared state cannot be rebuilt from its standby: {failure}");
                    self.fail(Diagnostic::error(error));
                    self.control.status = Some(1);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends the agents of which no copy is left.
    pub(in crate::system) fn give_up_lost(&mut self) {
        while let Some(address) = self.mirroring.lost.pop_first() {
            let Some(pairing) = self.pair(address).map(|pair| pair.pairing.clone()) else { continue };
            self.report_loss(&pairing);
            self.end_agent(&pairing.worker);
        }
    }

    pub(super) fn report_loss(&mut self, Pairing { worker, clone, .. }: &Pairing) {
        let roles: Vec<_> =
            self.environment.castings(worker).iter().map(|(_, role)| format!("`{role}`")).collect();
        let help = format!(
            "its beliefs, plans, intentions, mail and timers are gone, and it no longer plays {} or has its missions\n\
             a run with `--data DIR` would have restored it from the journal",
            if roles.is_empty() { "a role".to_owned() } else { roles.join(" and ") }
        );
        self.fail(
            Diagnostic::error(format!("`{worker}` is lost: both its worker and `{clone}` are dead"))
                .help(help),
        );
    }

    /// Reports what has gone wrong on the board of a pair, and whether that has left no copy to act.
    pub(super) fn check_recovery(&mut self, address: Address, failure: Option<Failure>) {
        let Some(pairing) = self.pair(address).map(|pair| &pair.pairing) else { return };
        let (worker, is_dead) = (pairing.worker.clone(), pairing.acting == Acting::Neither);
        match failure {
            Some(failure) if is_dead => self.fail(Diagnostic::error(format!(
                "`{worker}` is not running: its worker is dead, and its clone cannot take over: {failure}"
            ))),
            Some(failure) => self.complain(&worker, &failure),
            None => {}
        }
    }

    fn fail(&mut self, error: Diagnostic) {
        self.control.staff.has_failed = true;
        self.outbox.items.push(Output::Warning(error));
    }
}
