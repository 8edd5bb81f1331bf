//! A running system: agents and their environment, as one deterministic state machine.

mod attendant;
mod backlog;
mod clock;
mod feed;
mod mirror;
mod output;
mod outside;
mod round;
mod services;
mod state;
mod testing;
mod why;
mod workers;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use attendant::Nobody;
pub use attendant::{Attendant, MAX_TALK, Pace, Tiding, Visit};
pub use clock::{Bell, Clock};
pub use mirror::{Account, Mirrored};
use obligo_agents::{Address, Agent, Directory, Host, Loader, Message, Program};
use obligo_artifacts::{Environment, Failure};
use obligo_logic::{Diagnostic, Fault, Files, Source, Sym, Term, Time};
pub use output::Output;
pub use outside::{MAX_MAIL, Mail};
use rustc_hash::FxHashMap;
pub(crate) use state::Core;
pub use state::{Change, State};

use self::attendant::Lookout;
use self::clock::Timepiece;
use self::feed::Feed;
use self::mirror::{Mirroring, Pair};
use self::output::Outbox;
use self::outside::Outside;
use self::state::{Control, Stream};
use self::workers::Workers;

/// How a system runs.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Which time it runs in; by default, virtual time.
    pub clock: Clock,
    /// Seeds all chance.
    pub seed: u64,
    /// The most threads that run agents; with 0, one for each core. Results do not depend on it.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { clock: Clock::Virtual, seed: 0, threads: 0 }
    }
}

/// Agents, their environment and a clock.
///
/// It moves in [`step`](Self::step)s. In each, every agent that has something to do works on its own
/// state for a counted number of steps, while the rest stands still. The messages and operations of that
/// round are then applied in the order of the agents' addresses.
pub struct System {
    environment: Environment,
    directory: Directory,
    loader: Loader,
    /// By address.
    seats: Vec<Seat>,
    /// The agents of the next round.
    ready: Vec<Address>,
    alarms: BTreeSet<(Time, Address)>,
    /// The addresses of the agents that have ended in this round.
    vacated: Vec<Address>,
    control: Control,
    /// The programs that `.create_agent` has read, by their creator's program and their file.
    created: FxHashMap<(u64, Option<String>), Arc<Program>>,
    timepiece: Timepiece,
    workers: Workers,
    outbox: Outbox,
    stream: Option<Box<Stream>>,
    mirroring: Box<Mirroring>,
    outside: Outside,
    lookout: Option<Box<Lookout>>,
}

/// An address, and what the scheduler knows of the agent there.
#[derive(Default)]
struct Seat {
    /// The copy that acts. A mirrored agent may be without one for a round.
    agent: Option<Box<Agent>>,
    pair: Option<Box<Pair>>,
    feed: Feed,
    /// Its entry in the system's alarms.
    alarm: Option<Time>,
    /// How much work its last turn was.
    cost: u32,
    /// How often something has come for it since.
    arrivals: u32,
    is_queued: bool,
    is_congested: bool,
    /// Whether its clone has kept the changes of its last turn for later.
    is_behind: bool,
}

impl System {
    /// A system with no agents, which reads programs, specifications and scripts from `files`.
    pub fn new(files: Arc<dyn Files>, options: Options) -> Self {
        let timepiece = Timepiece::new(options.clock);
        let mut environment = Environment::new(files.clone());
        environment.advance(timepiece.origin());
        environment.start_cues();
        Self {
            control: Control::new(environment.now(), options.seed),
            environment,
            directory: Directory::default(),
            loader: Loader::new(files),
            seats: Vec::new(),
            ready: Vec::new(),
            alarms: BTreeSet::new(),
            vacated: Vec::new(),
            created: FxHashMap::default(),
            timepiece,
            workers: Workers::new(options.threads),
            outbox: Outbox::default(),
            stream: None,
            mirroring: Box::default(),
            outside: Outside::default(),
            lookout: None,
        }
    }

    /// The workspaces and their artifacts.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The environment, to register artifact types or to start a trace. Operations go through
    /// [`perform`](Self::perform), so that agents hear of them.
    pub fn environment_mut(&mut self) -> &mut Environment {
        &mut self.environment
    }

    /// Adds an internal action, under a name with a dot in it. Do so before programs are read.
    ///
    /// The code gets the caller's name and the arguments, and returns its solutions, each with a value
    /// for every argument. Agents call it from several threads at once.
    pub fn add_action(
        &mut self,
        name: &str,
        code: impl Fn(&Sym, &[Term]) -> Result<Vec<Vec<Term>>, Fault> + Send + Sync + 'static,
    ) {
        self.loader.actions.insert(Sym::intern(name), Arc::new(code));
    }

    /// Gives every program that is read from now on a belief, in place of its own of that predicate.
    pub fn set(&mut self, belief: Term) {
        self.loader.settings.retain(|earlier| earlier.name() != belief.name());
        self.loader.settings.push(belief);
    }

    /// Reads texts as one program, which any number of agents can run.
    pub fn program(&self, sources: &[Arc<Source>]) -> Result<Arc<Program>, Vec<Diagnostic>> {
        self.loader.program(sources)
    }

    /// Starts an agent with a program, and with further beliefs and goals.
    pub fn add_agent(
        &mut self,
        name: Sym,
        program: &Arc<Program>,
        beliefs: &[Term],
        goals: &[Term],
    ) -> Result<(), Failure> {
        self.admit(Agent::new(name, program, self.control.seed, beliefs, goals)).map(drop)
    }

    /// The names of all agents, outside ones included, and their services.
    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    /// The agent with this name, unless it lives outside.
    pub fn agent(&self, name: &Sym) -> Option<&Agent> {
        self.seats[self.directory.address(name)? as usize].agent.as_deref()
    }

    /// Gives an agent a belief, with the event of that.
    pub fn add_belief(&mut self, agent: &Sym, belief: Term) -> Result<(), Failure> {
        self.await_recovery(agent);
        let address = self.address(agent)?;
        let host = Host { environment: &self.environment, directory: &self.directory, loader: &self.loader };
        let lost = || Failure::new(format!("`{agent}` lives outside, or no copy of it is left"));
        let agent = self.seats[address as usize].agent.as_mut().ok_or_else(lost)?;
        agent.believe(belief, address, &host, &mut self.workers.benches[0])?;
        self.conclude(&[address]);
        Ok(())
    }

    /// Puts a message in an agent's mailbox, unless its backlog is full.
    pub fn send(&mut self, receiver: &Sym, message: Message) -> Result<(), Failure> {
        let address = self.address(receiver)?;
        if self.seats[address as usize].is_congested {
            return Err(Failure::new(format!("the backlog of `{receiver}` is full")));
        }
        self.deliver(address, message);
        Ok(())
    }

    /// Carries out an operation in someone's name, who need not be an agent, and gives its results.
    pub fn perform(&mut self, agent: &Sym, operation: &Term) -> Result<Option<Term>, Failure> {
        self.await_recovery(agent);
        self.operate(agent, operation)
    }

    /// Has the monitors act at once, if a mirrored agent is needed whose worker is dead.
    fn await_recovery(&mut self, agent: &Sym) {
        if self.is_mirroring() && self.directory.address(agent).is_some() && self.agent(agent).is_none() {
            self.supervise();
        }
    }

    fn operate(&mut self, agent: &Sym, operation: &Term) -> Result<Option<Term>, Failure> {
        self.act_as(agent, |environment| environment.call(agent, operation))
    }

    fn act_as<T>(&mut self, agent: &Sym, act: impl FnOnce(&mut Environment) -> T) -> T {
        if let Some(address) = self.directory.address(agent) {
            self.share_interests(address, true);
            self.wake(address);
        }
        let result = act(&mut self.environment);
        self.pass_on_notices();
        result
    }

    /// Runs one round. If no agent has anything to do, it first waits for the next timer or deadline.
    /// Says whether the system goes on: it does not after `.stopMAS`, or when nothing more can happen.
    pub fn step(&mut self) -> bool {
        if !self.control.writes.is_empty() {
            self.write_files();
        }
        if self.control.status.is_some() {
            return false;
        }
        if self.is_supervising() {
            self.give_up_lost();
            self.supervise();
            if self.is_idle() {
                return true;
            }
        }
        if self.is_idle() && !self.break_cycle() {
            let Some(next) = self.next_alarm() else { return false };
            self.timepiece.wait_until(next, &mut self.control.time);
        }
        self.ring_alarms();
        if self.is_mirroring() {
            self.wreak_chaos();
        }
        self.round();
        true
    }

    /// The exit status that an agent has given to `.stopMAS`.
    pub fn status(&self) -> Option<u8> {
        self.control.status
    }

    /// How many rounds it has run.
    pub fn rounds(&self) -> u64 {
        self.control.rounds
    }

    /// Goes on from the present time on another clock.
    pub fn set_clock(&mut self, clock: Clock) {
        self.timepiece.switch(clock, &mut self.control.time);
    }

    /// How many milliseconds its clock, as that was last read, is behind the time of day.
    pub fn lag(&self) -> Time {
        Timepiece::lag(&self.control.time)
    }

    /// Has a real clock run so many milliseconds behind the time of day. It never goes back.
    pub fn set_lag(&mut self, lag: Time) {
        self.timepiece.set_lag(lag);
    }

    /// Which time it runs in.
    pub fn clock(&self) -> Clock {
        self.timepiece.clock()
    }

    /// A count of the work done so far, by agents and in the environment.
    pub fn work(&self) -> u64 {
        self.environment.steps() + self.workers.work()
    }

    /// A warning for each intention that still waits.
    pub fn stuck_intentions(&self) -> impl Iterator<Item = Diagnostic> {
        self.seats.iter().filter_map(|seat| seat.agent.as_deref()).flat_map(Agent::stuck_intentions)
    }

    /// The address of an agent, or an error that suggests a name.
    pub fn address(&self, name: &Sym) -> Result<Address, Failure> {
        let known = || self.directory.agents().take(1000).map(|(_, name)| name.as_str());
        let unknown = || Failure::new(format!("there is no agent `{name}`")).suggest(name.as_str(), known());
        self.directory.address(name).ok_or_else(unknown)
    }

    fn admit(&mut self, agent: Agent) -> Result<Address, Failure> {
        self.enter(agent.name()).inspect(|address| self.seat(*address, agent))
    }

    /// Gives a name that is free an address and a seat.
    fn enter(&mut self, name: &Sym) -> Result<Address, Failure> {
        if self.is_taken(name) {
            return Err(Failure::new(format!("there is already an agent `{name}`")));
        }
        let address = self.directory.enter(name.clone());
        self.make_room(address);
        self.tell_host(|| Tiding::Born(name.clone()));
        Ok(address)
    }

    fn make_room(&mut self, address: Address) {
        if self.seats.len() <= address as usize {
            self.seats.resize_with(address as usize + 1, Seat::default);
        }
    }

    fn seat(&mut self, address: Address, agent: Agent) {
        self.make_room(address);
        self.seats[address as usize].agent = Some(Box::new(agent));
        self.record_birth(address);
        self.review(address);
    }
}
