//! What workers, clones and monitors do when they are obliged to.

use std::collections::BTreeSet;

use obligo_agents::{Address, Agent, Saved};
use obligo_artifacts::{BoardId, Failure};
use obligo_logic::{Sym, Term, atom, literal, sym};
use obligo_norm_engine::{Instance, Modality};

use super::{Account, Acting, LOCAL, REMOTE, Replica, System, Watch};
use crate::system::feed::Feed;

/// How often a board's obligations are gone through between two rounds. A user's norms may never end.
const MAX_PASSES: usize = 32;

/// Whose board it is.
#[derive(Clone, Copy)]
enum Owner {
    Pair(Address),
    Watch(usize),
}

/// A player at work on a board.
struct Task {
    player: Sym,
    board: BoardId,
    goal: Term,
}

impl System {
    /// Asks an agent's clone for its account, through a monitor and on their board.
    pub fn request_account(&mut self, agent: &Sym) -> Result<Account, Failure> {
        let address = self.address(agent)?;
        self.supervise();
        let pair = self.pair(address).ok_or_else(|| Failure::new(format!("`{agent}` is not mirrored")))?;
        let absent =
            || Failure::new(format!("the clone of `{agent}` is acting for it, and has no account to give"));
        let (account, board) = (pair.replica.as_ref().ok_or_else(absent)?.account(), pair.pairing.board);
        let local = self.control.staff.watches[pair.pairing.watch as usize].names[LOCAL].clone();
        self.environment.call_on(&local, board, &literal!("goalAchieved", atom!("request_account")))?;
        self.attend(board);
        Ok(account)
    }

    /// Reports what has failed on a board, and does what is owed there until nothing more is.
    pub(super) fn attend(&mut self, board: BoardId) {
        let watch = || self.control.staff.watches.iter().position(|watch| watch.board == board);
        let pair = self.mirroring.by_board.get(&board).map(|address| Owner::Pair(*address));
        let Some(owner) = pair.or_else(|| watch().map(Owner::Watch)) else { return };
        if matches!(owner, Owner::Pair(address) if self.mirroring.lost.contains(&address)) {
            self.mirroring.busy.insert(board);
            return;
        }
        let outcome = self.notice(owner, board).and_then(|()| self.obey_all(owner, board));
        match owner {
            Owner::Pair(address) => self.check_recovery(address, outcome.err()),
            Owner::Watch(at) => {
                let watch = &self.control.staff.watches[at];
                let about = watch.names[watch.dead.unwrap_or(LOCAL)].clone();
                outcome.err().into_iter().for_each(|failure| self.complain(&about, &failure));
            }
        }
    }

    fn notice(&mut self, owner: Owner, board: BoardId) -> Result<(), Failure> {
        let (watch, side, goal) = match owner {
            Owner::Watch(at) => match self.control.staff.watches[at].dead {
                Some(LOCAL) => (at, REMOTE, sym!("local_alive")),
                Some(_) => (at, LOCAL, sym!("remote_alive")),
                None => return Ok(()),
            },
            Owner::Pair(address) => {
                let pairing = self.pair(address).map(|pair| &pair.pairing);
                let Some((at, goal)) = pairing.and_then(|own| Some((own.watch as usize, own.lapse.clone()?)))
                else {
                    return Ok(());
                };
                self.update(address, |pairing| pairing.lapse = None);
                (at, if goal == sym!("clone_in_step") { LOCAL } else { REMOTE }, goal)
            }
        };
        let Watch { names, dead, .. } = &self.control.staff.watches[watch];
        let monitor = names[side].clone();
        if *dead == Some(side) {
            return Err(Failure::new(format!("`{monitor}` is dead, and has not been recreated")));
        }
        self.environment.call_on(&monitor, board, &literal!("goalFailed", goal))
    }

    /// What is refused is tried again after all else, and is a failure only if that has not helped.
    fn obey_all(&mut self, owner: Owner, board: BoardId) -> Result<(), Failure> {
        let mut norms = BTreeSet::new();
        for pass in 0..MAX_PASSES {
            let (mut is_quiet, mut refusal) = (true, None);
            for instance in self.environment.instances(board) {
                let obeyed = match (self.obey(owner, board, &instance), instance.agent()) {
                    (Ok(false), Term::Atom(agent)) => self.inform(&agent, board, owner).map(|()| false),
                    (obeyed, _) => obeyed,
                };
                is_quiet &= !obeyed.map_err(|failure| refusal = Some(failure)).unwrap_or(false);
                norms.extend((pass > MAX_PASSES / 2).then(|| format!("`{}`", instance.norm().id)));
                // The clone has a turn as the worker before the role is handed back.
                if self.mirroring.busy.contains(&board) {
                    return Ok(());
                }
            }
            if is_quiet {
                return refusal.map_or(Ok(()), Err);
            }
        }
        let norms = Vec::from_iter(norms).join(" and ");
        Err(Failure::new(format!("{norms} give new obligations without end, so the last are left open")))
    }

    /// Whether a goal of a board is owed.
    fn is_owed(&self, board: BoardId, goal: &Term) -> bool {
        self.environment.instances(board).iter().any(|instance| instance.get("G") == Some(goal))
    }

    /// Whether it is a living player of a board.
    fn plays(&self, name: &Sym, owner: Owner) -> bool {
        let (watch, is_copy) = match owner {
            Owner::Watch(at) => (at, false),
            Owner::Pair(address) => self.pair(address).map_or((0, false), |pair| {
                (pair.pairing.watch as usize, [&pair.pairing.worker, &pair.pairing.clone].contains(&name))
            }),
        };
        let watch = &self.control.staff.watches[watch];
        is_copy || [LOCAL, REMOTE].iter().any(|side| watch.names[*side] == *name && watch.dead != Some(*side))
    }

    /// Says whether it is an obligation that a player has known how to fulfil.
    fn obey(&mut self, owner: Owner, board: BoardId, instance: &Instance) -> Result<bool, Failure> {
        let (player, term) = (instance.agent().to_name(), instance.term());
        if instance.modality() != Modality::Obligation || !self.plays(&player, owner) {
            return Ok(false);
        }
        let is_here = |scheme: &Term| self.environment.board_beside(board, &scheme.to_name()) == Some(board);
        match (term.args()[2].shape(), owner) {
            (("committed", [_, mission, scheme]), _) if is_here(scheme) => {
                self.environment.call_on(&player, board, &literal!("commitMission", mission)).map(|()| true)
            }
            (("done", [scheme, goal, _]), owner) if is_here(scheme) => {
                let task = Task { player, board, goal: goal.clone() };
                match owner {
                    Owner::Pair(address) => self.serve_pair(address, &task),
                    Owner::Watch(at) => self.serve_watch(at, &task),
                }
            }
            _ => Ok(false),
        }
    }

    /// Has an agent observe the normative board of a scheme on which a user's norm addresses it.
    fn inform(&mut self, agent: &Sym, board: BoardId, owner: Owner) -> Result<(), Failure> {
        let (Some(_), Owner::Pair(address)) = (self.directory.address(agent), owner) else { return Ok(()) };
        let Some(pairing) = self.pair(address).map(|pair| &pair.pairing) else { return Ok(()) };
        let local = self.control.staff.watches[pairing.watch as usize].names[LOCAL].clone();
        let Some(scheme) = self.environment.board_name(board).cloned() else { return Ok(()) };
        let view = Sym::new(&format!("monitors.{scheme}"));
        if let (None, Some(group)) = (
            self.environment.board_beside(board, &view),
            self.environment.board_beside(board, &sym!("monitors")),
        ) {
            self.environment.call_on(&local, group, &literal!("addScheme", scheme))?;
        }
        let view = self.environment.board_beside(board, &view);
        view.map_or(Ok(()), |view| self.operate(agent, &literal!("focus", view.handle())).map(drop))
    }

    /// Reports a goal as achieved, after these operations and before resetting those goals.
    fn finish(&mut self, task: &Task, first: Option<Term>, resets: &[Term]) -> Result<bool, Failure> {
        let resets = resets.iter().map(|goal| literal!("resetGoal", goal));
        let mut all = first.into_iter().chain([literal!("goalAchieved", &task.goal)]).chain(resets);
        all.try_for_each(|operation| self.environment.call_on(&task.player, task.board, &operation))
            .map(|()| true)
    }

    fn raise(&mut self, task: &Task, exception: Term, argument: Term) -> Result<bool, Failure> {
        self.finish(task, Some(literal!("raiseException", exception, Term::list([argument]))), &[])
    }

    fn serve_watch(&mut self, at: usize, task: &Task) -> Result<bool, Failure> {
        let watch = &mut self.control.staff.watches[at];
        let [local, remote] = watch.names.each_ref().map(|name| literal!("monitor", name));
        let alive = match task.goal.shape().0 {
            "raise_local_lost" => return self.raise(task, atom!("local_lost"), local),
            "raise_remote_lost" => return self.raise(task, atom!("remote_lost"), remote),
            "recreate_local" => atom!("local_alive"),
            "recreate_remote" => atom!("remote_alive"),
            _ => return Ok(false),
        };
        watch.dead = None;
        if self.mirroring.standby.is_none() && self.is_mirroring() {
            self.start_standby();
        }
        self.finish(task, None, &[alive])
    }

    fn serve_pair(&mut self, address: Address, task: &Task) -> Result<bool, Failure> {
        let Some(pair) = self.pair(address) else { return Ok(false) };
        let (pairing, replica) = (&pair.pairing, pair.replica.as_ref());
        match task.goal.shape().0 {
            "create_clone" => {
                // The agent is safer with a clone that has no role than with none.
                let worker = pairing.worker.clone();
                self.cast_clone(address)
                    .err()
                    .into_iter()
                    .for_each(|failure| self.complain(&worker, &failure));
            }
            "send_state" if replica.is_none() => self.copy_to_clone(address),
            "acknowledge_state" if replica.is_none() => return Ok(false),
            "send_state" | "acknowledge_state" | "request_account" => {}
            "raise_worker_lost" => {
                return self.raise(task, atom!("worker_lost"), literal!("worker", &pairing.worker));
            }
            "activate_clone" => {
                self.activate_clone(address)?;
                self.mirroring.busy.insert(task.board);
            }
            "recreate_worker" => self.recreate_worker(address)?,
            "hand_back" => return self.finish(task, None, &[atom!("worker_alive")]),
            "raise_clone_lost" => {
                return self.raise(task, atom!("clone_lost"), literal!("clone", &pairing.clone));
            }
            "rebuild_clone" => return self.finish(task, None, &[atom!("ready"), atom!("clone_alive")]),
            "raise_clone_lags" => {
                return self.raise(
                    task,
                    atom!("clone_lags"),
                    literal!("lag", replica.map_or(0, Replica::lag) as f64),
                );
            }
            // An account that has been asked for shows the lag.
            "catch_up" if replica.is_some() && self.is_owed(task.board, &atom!("give_account")) => {
                return Ok(false);
            }
            "catch_up" => {
                let clock = self.timepiece.clock();
                self.pair_mut(address)
                    .and_then(|pair| pair.replica.as_mut())
                    .into_iter()
                    .for_each(|own| own.work(clock, usize::MAX));
                return self.finish(task, None, &[atom!("clone_in_step")]);
            }
            "give_account" => {
                let Some(Account { lag, memory, time }) = replica.map(Replica::account) else {
                    return Ok(false);
                };
                let time = literal!("time", time.as_micros() as f64);
                let arguments =
                    Term::list([literal!("lag", lag as f64), literal!("memory", memory as f64), time]);
                return self.finish(
                    task,
                    Some(literal!("giveAccount", atom!("clone_account"), arguments)),
                    &[],
                );
            }
            "close_account" => return self.finish(task, None, &[atom!("request_account")]),
            _ => return Ok(false),
        }
        self.finish(task, None, &[])
    }

    fn copy_to_clone(&mut self, address: Address) {
        let replica = self.start_feeding(address).map(Replica::new);
        self.pair_mut(address).into_iter().zip([replica]).for_each(|(pair, replica)| pair.replica = replica);
    }

    /// Seats a copy of a mirrored agent that has this state.
    pub(super) fn revive(&mut self, address: Address, state: Saved) -> Result<(), Failure> {
        let Some(pair) = self.pair(address) else { return Ok(()) };
        let mut agent = Agent::load(state, &pair.program).map_err(Failure::new)?;
        agent.follow_changes();
        self.seats[address as usize].agent = Some(Box::new(agent));
        self.seats[address as usize].feed = Feed::Fed;
        self.review(address);
        Ok(())
    }

    fn activate_clone(&mut self, address: Address) -> Result<(), Failure> {
        let pair = self.pair_mut(address).filter(|pair| pair.pairing.acting == Acting::Neither);
        let Some(replica) = pair.and_then(|pair| pair.replica.take()) else { return Ok(()) };
        self.update(address, |pairing| pairing.acting = Acting::Clone);
        self.revive(address, replica.into_state())
    }

    fn recreate_worker(&mut self, address: Address) -> Result<(), Failure> {
        if self.pair(address).is_none_or(|pair| pair.pairing.acting != Acting::Clone) {
            return Ok(());
        }
        let Some(state) = self.start_feeding(address) else { return Ok(()) };
        self.revive(address, state.clone())?;
        self.pair_mut(address)
            .into_iter()
            .zip([state])
            .for_each(|(pair, state)| pair.replica = Some(Replica::new(state)));
        self.update(address, |pairing| pairing.acting = Acting::Worker);
        Ok(())
    }
}
