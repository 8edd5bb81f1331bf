//! How pairs and monitors come and go, as agents take up mirrored roles and lose them.

use obligo_agents::{Address, Agent};
use obligo_artifacts::{BoardId, Failure};
use obligo_logic::{Sym, Term, atom, literal, sym};

use super::{Acting, LOCAL, Pair, Pairing, REMOTE, Replica, Site, System, Watch};
use crate::Change;

/// `stem`, `stem_2`, `stem_3` and so on.
fn numbered(stem: &str) -> impl Iterator<Item = Sym> {
    (1..u32::MAX)
        .map(move |number| if number == 1 { Sym::new(stem) } else { Sym::new(&format!("{stem}_{number}")) })
}

impl Watch {
    /// The operation that puts its monitors in charge of a scheme.
    fn staffing(&self) -> Term {
        literal!("setMonitors", &self.names[LOCAL], &self.names[REMOTE])
    }
}

impl System {
    /// Gives an agent a clone that plays the roles which its own call for, or ends one that has none left.
    pub(super) fn recast(&mut self, address: Address) {
        let Some(worker) = self.directory.name(address).cloned() else { return };
        let castings = self.environment.clone_castings(&worker);
        let outcome = match (castings.first(), self.pair(address)) {
            (Some((group, _)), None) => self.pair_up(address, &worker, *group),
            (Some(_), Some(_)) => self.cast_clone(address),
            // Its clone may be all that is left of it, so it is recovered first.
            (None, Some(pair)) => {
                self.attend(pair.pairing.board);
                if self.seats[address as usize].agent.is_some() {
                    self.dissolve(address);
                }
                Ok(())
            }
            (None, None) => Ok(()),
        };
        outcome.err().into_iter().for_each(|failure| self.complain(&worker, &failure));
    }

    pub(super) fn cast_clone(&mut self, address: Address) -> Result<(), Failure> {
        let Some(Pairing { worker, clone, .. }) = self.pair(address).map(|pair| pair.pairing.clone()) else {
            return Ok(());
        };
        let (held, wanted) = (self.environment.castings(&clone), self.environment.clone_castings(&worker));
        for (group, role) in held.iter().filter(|own| !wanted.contains(own)) {
            self.environment.call_on(&clone, *group, &literal!("leaveRole", role))?;
        }
        for (group, role) in wanted.iter().filter(|own| !held.contains(own)) {
            self.environment.call_on(&clone, *group, &literal!("adoptRole", role))?;
        }
        Ok(())
    }

    fn free_name(&self, stem: &str) -> Sym {
        numbered(stem).find(|name| !self.is_taken(name)).unwrap_or_else(|| Sym::new(stem))
    }

    fn create_board(&mut self, maker: &Sym, organisation: BoardId, create: Term) -> Result<BoardId, Failure> {
        self.environment.call_on(maker, organisation, &create)?;
        let made = self.environment.board_beside(organisation, &create.args()[0].to_name());
        made.ok_or_else(|| Failure::new("the board is no longer there"))
    }

    fn pair_up(&mut self, address: Address, worker: &Sym, group: BoardId) -> Result<(), Failure> {
        let Some(program) = self.seats[address as usize].agent.as_ref().map(|agent| agent.program().clone())
        else {
            let is_outside = self.mailbox(worker).is_some();
            return if is_outside {
                Err(Failure::new("it lives outside the system, and so gets no clone"))
            } else {
                Ok(())
            };
        };
        let organisation = self.site(group)?;
        let watch = self.mirroring.by_board.len() % self.control.staff.watches.len();
        let own = &self.control.staff.watches[watch];
        let (local, monitors, clone) =
            (own.names[LOCAL].clone(), own.staffing(), self.free_name(&format!("{worker}_clone")));
        // In a trace, what comes before a slash is a workspace.
        let stem = format!("pair_{worker}").replace('/', "_");
        let scheme = numbered(&stem).find(|name| self.environment.board_beside(organisation, name).is_none());
        let create = literal!("createScheme", scheme.map_or(Term::Any, Term::from), atom!("pair"));
        let board = self.create_board(&local, organisation, create)?;
        let mirrors = literal!("setMirrors", &clone, worker);
        let pairing = Pairing {
            worker: worker.clone(),
            clone,
            board,
            watch: watch as u32,
            acting: Acting::Worker,
            lapse: None,
        };
        self.enter_pair(address, Pair { pairing, program, replica: None });
        for operation in [monitors, mirrors] {
            self.environment.call_on(&local, board, &operation)?;
        }
        self.attend(board);
        self.feed_environment();
        Ok(())
    }

    fn enter_pair(&mut self, address: Address, pair: Pair) {
        self.mirroring.by_board.insert(pair.pairing.board, address);
        self.mirroring.by_clone.insert(pair.pairing.clone.clone(), address);
        self.seats[address as usize].pair = Some(Box::new(pair));
        self.update(address, |_| {});
    }

    /// The board of the organisation that mirrors the players of a group. It is made when first needed,
    /// and the monitors with the first.
    fn site(&mut self, group: BoardId) -> Result<BoardId, Failure> {
        let spec = self.environment.mirroring_of(group).unwrap_or_default();
        if let Some(site) = self.control.staff.sites.iter().find(|site| site.spec == spec) {
            return Ok(site.organisation);
        }
        let spec = spec.to_owned();
        let mut names: Vec<_> = self.control.staff.watches.iter().map(|watch| watch.names.clone()).collect();
        if names.is_empty() {
            let free = |stem| numbered(stem).filter(|name| !self.is_taken(name));
            let both = free("local_monitor").zip(free("remote_monitor")).map(<[Sym; 2]>::from);
            names.extend(both.take(usize::from(self.control.staff.further) + 1));
        }
        let maker = names[0][LOCAL].clone();
        let mut paths = numbered("/main/mirroring").map(|path| Term::string(path.as_str()));
        let path =
            paths.find(|path| self.environment.call(&maker, &literal!("createWorkspace", path)).is_ok());
        let class = Term::string("ora4mas.nopl.OrgBoard");
        let make =
            literal!("makeArtifact", atom!("org"), class, Term::list([Term::string(&spec)]), Term::Any);
        let made =
            self.environment.call(&maker, &make.annotated(literal!("wid", path.unwrap_or_default())))?;
        let organisation = made.and_then(|made| BoardId::of(made.args().last()?));
        let organisation = organisation.ok_or_else(|| Failure::new("the board is no longer there"))?;
        let group = self.create_board(
            &maker,
            organisation,
            literal!("createGroup", atom!("monitors"), atom!("mirroring")),
        )?;
        self.control.staff.sites.push(Site { spec, organisation, group });
        for (name, role) in
            names.iter().flat_map(|both| both.iter().zip([sym!("local_monitor"), sym!("remote_monitor")]))
        {
            self.environment.call_on(name, group, &literal!("adoptRole", role))?;
        }
        if !self.is_mirroring() {
            for (names, scheme) in names.into_iter().zip(numbered("watch")) {
                let local = names[LOCAL].clone();
                let board = self.create_board(
                    &local,
                    organisation,
                    literal!("createScheme", scheme, atom!("watch")),
                )?;
                let watch = Watch { names, dead: None, board };
                let staff = watch.staffing();
                self.control.staff.watches.push(watch);
                self.environment.call_on(&local, board, &staff)?;
                self.attend(board);
            }
            self.start_standby();
        }
        Ok(organisation)
    }

    /// Ends an agent's clone and its scheme.
    pub(in crate::system) fn dissolve(&mut self, address: Address) {
        let Some(pair) = self.seats[address as usize].pair.take() else { return };
        self.mirroring.by_board.swap_remove(&pair.pairing.board);
        self.mirroring.by_clone.remove(&pair.pairing.clone);
        self.mirroring.lost.remove(&address);
        self.stop_feeding(address);
        self.bury(address, &pair.pairing);
    }

    fn bury(&mut self, address: Address, pairing: &Pairing) {
        self.record(|| Change::Paired(address, None));
        self.environment.remove_agent(&pairing.clone);
        let local = self.control.staff.watches[pairing.watch as usize].names[LOCAL].clone();
        // It is no fault if an agent has destroyed it already.
        let _ = self.environment.call_on(&local, pairing.board, &atom!("destroy"));
    }

    /// Takes up the pairs of a loaded state, whose agents are all in their seats.
    pub(in crate::system) fn load_pairs(
        &mut self,
        pairs: impl Iterator<Item = (Address, Pairing)>,
    ) -> Result<(), Failure> {
        let watches = &self.control.staff.watches;
        self.mirroring.busy.extend(watches.iter().map(|watch| watch.board));
        if watches.first().is_some_and(|first| first.dead != Some(REMOTE)) {
            self.start_standby();
        }
        for (address, pairing) in pairs {
            if pairing.watch as usize >= self.control.staff.watches.len() {
                return Err(Failure::new("the saved state is damaged"));
            }
            let agent = self.seats.get(address as usize).and_then(|seat| seat.agent.as_deref());
            let Some(program) = agent.map(Agent::program).cloned() else {
                self.report_loss(&pairing);
                self.bury(address, &pairing);
                self.environment.remove_agent(&pairing.worker);
                continue;
            };
            let acting = pairing.acting;
            let has_clone = acting != Acting::Clone && pairing.lapse != Some(sym!("clone_alive"));
            self.mirroring.busy.insert(pairing.board);
            let replica = self.start_feeding(address).filter(|_| has_clone).map(Replica::new);
            self.enter_pair(address, Pair { pairing, program, replica });
            if acting == Acting::Neither {
                self.unseat(address);
            }
        }
        // An agent may have changed its roles in the last round.
        let agents = self.directory.agents().map(|(_, name)| name.clone());
        let cast = agents.filter(|name| self.environment.is_mirrored(name)).collect::<Vec<_>>();
        let paired =
            self.mirroring.by_board.values().filter_map(|address| self.directory.name(*address).cloned());
        cast.into_iter().chain(paired).for_each(|name| self.environment.cue_agent(name));
        Ok(())
    }
}
