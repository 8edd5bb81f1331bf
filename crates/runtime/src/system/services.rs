//! What agents ask of the system: other agents, the directory, files, and the end.

use std::path::Path;
use std::sync::Arc;

use obligo_agents::{Address, Agent, Listing, Message, Program, Service};
use obligo_artifacts::{Failure, Notice, Ticket};
use obligo_logic::{Diagnostic, Sym, Term, Time, atom, literal, sym};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{Change, Feed, System, Tiding};

const MAX_TRIES: u64 = 32;

/// What `.kill_agent` or `.stopMAS` has set for later.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Ending {
    Agent(Sym),
    System(u8),
}

impl System {
    pub(super) fn serve(&mut self, address: Address, ticket: Ticket, service: Service) {
        let result = match service {
            Service::AwaitRoom(receiver) => return self.await_room(address, ticket, &receiver),
            Service::Create { name, suggested, file } => self.create(address, name, suggested, file),
            Service::Clone(saved) => self
                .program_at(address)
                .and_then(|program| Agent::load(*saved, &program).map_err(Failure::new))
                .and_then(|clone| self.admit(clone).map(|_| None)),
            Service::Kill(name, delay) => self.address(&name).map(|victim| {
                self.end_after(delay, Ending::Agent(name), [victim]);
                None
            }),
            Service::Crash(name) => self.victim(&name).map(|_| {
                self.mirroring.doomed.push(name);
                None
            }),
            Service::Stop(delay, status) => {
                let warned = self.directory.agents().map(|(address, _)| address).take_while(|_| delay > 0);
                self.end_after(delay, Ending::System(status), warned.collect::<Vec<_>>());
                Ok(None)
            }
            Service::List(listing) => {
                self.list(listing);
                Ok(None)
            }
            Service::Unlist(listing) => {
                self.directory.unlist(&listing);
                self.record(|| Change::Listed(listing, false));
                Ok(None)
            }
            Service::Write(path, text) => return self.order_writing(address, ticket, path, text),
            Service::Find(folder, pattern, position) => find(&folder, &pattern).map(|files| {
                Some(Term::literal(sym!("found"), std::iter::repeat_n(Term::Any, position).chain([files])))
            }),
        };
        self.reply(address, ticket, result);
    }

    fn program_at(&self, address: Address) -> Result<Arc<Program>, Failure> {
        let agent = self.seats[address as usize].agent.as_ref();
        agent.map(|agent| agent.program().clone()).ok_or_else(|| Failure::new("the agent has ended"))
    }

    fn create(
        &mut self,
        creator: Address,
        mut name: Sym,
        suggested: bool,
        file: Option<String>,
    ) -> Result<Option<Term>, Failure> {
        let own = self.program_at(creator)?;
        let key = (own.key, file);
        if !self.created.contains_key(&key) {
            let read = |file: &String| self.loader.file(file, own.sources.first().map(Arc::as_ref));
            let source = key.1.as_ref().map(read).transpose().map_err(Failure::new)?;
            let program = self.loader.program(source.as_slice())?;
            program.warnings.iter().for_each(|warning| self.outbox.warn(warning.clone()));
            self.created.insert(key.clone(), program);
        }
        let stem = name.clone();
        // The lowest number that is free, unless there are so many that the search would be slow.
        for tries in 1.. {
            if !self.is_taken(&name) {
                break;
            }
            self.control.named += u64::from(tries > MAX_TRIES);
            name = Sym::new(&format!(
                "{stem}_{}",
                if tries > MAX_TRIES { MAX_TRIES + self.control.named } else { tries }
            ));
        }
        if name != stem && !suggested {
            self.outbox.warn(Diagnostic::warning(format!(
                "there is already an agent `{stem}`, so a new one gets a number after that name"
            )));
        }
        let result = suggested.then(|| literal!("created", Term::string(name.as_str())));
        self.admit(Agent::new(name, &self.created[&key], self.control.seed, &[], &[])).map(|_| result)
    }

    fn end_after(&mut self, delay: Time, ending: Ending, warned: impl IntoIterator<Item = Address>) {
        if delay <= 0 {
            return self.end(ending);
        }
        let signal =
            literal!("jag_shutting_down", delay as f64).annotated(literal!("source", atom!("percept")));
        for address in warned {
            self.notify(address, Notice::Percept(obligo_logic::Change::Add, signal.clone()));
        }
        self.control.endings.insert((self.environment.now().saturating_add(delay), ending));
    }

    #[inline]
    pub(super) fn carry_out_endings(&mut self, now: Time) {
        while self.control.endings.first().is_some_and(|(time, _)| *time <= now) {
            self.control.endings.pop_first().into_iter().for_each(|(_, ending)| self.end(ending));
        }
    }

    fn end(&mut self, ending: Ending) {
        match ending {
            Ending::Agent(name) => self.end_agent(&name),
            Ending::System(status) => self.control.status = self.control.status.or(Some(status)),
        }
    }

    /// Ends an agent between two rounds. It loses its roles and missions.
    pub fn remove_agent(&mut self, name: &Sym) -> Result<(), Failure> {
        self.address(name)?;
        self.end_agent(name);
        self.release_vacated();
        Ok(())
    }

    pub(super) fn end_agent(&mut self, name: &Sym) {
        let Some(address) = self.directory.address(name) else { return };
        self.seats[address as usize].agent = None;
        self.seats[address as usize].feed = Feed::Unfollowed;
        self.dissolve(address);
        self.review(address);
        self.control.senders.retain(|(_, sender, _)| *sender != address);
        // A later agent of the same name is another one.
        self.control.endings.retain(|(_, ending)| !matches!(ending, Ending::Agent(own) if own == name));
        self.set_congested(address, false);
        self.directory.remove(address);
        self.outside.guests.remove(&address);
        self.tell_host(|| Tiding::Ended(name.clone()));
        self.vacated.push(address);
        self.record(|| Change::Ended(address));
        self.environment.remove_agent(name);
        self.pass_on_notices();
    }

    /// Adds a listing, and tells subscribers of providers that are new to them.
    fn list(&mut self, listing: Listing) {
        if !self.directory.list(listing.clone()) {
            return;
        }
        let Listing { agent, service, subscribes } = &listing;
        for other in self.directory.listed(service, !subscribes).cloned().collect::<Vec<_>>() {
            let (subscriber, provider) = if *subscribes { (agent, &other) } else { (&other, agent) };
            let news = literal!("provider", provider, Term::string(service.as_str()));
            if let Some(address) = self.directory.address(subscriber) {
                self.deliver(address, Message::new(sym!("df"), sym!("tell"), news));
            }
        }
        self.record(|| Change::Listed(listing, true));
    }
}

/// The files under a folder whose names match, in order. Links to folders are not followed.
fn find(folder: &str, pattern: &str) -> Result<Term, Failure> {
    let regex = Regex::new(&format!("^(?:{pattern})$"))
        .map_err(|error| Failure::new(format!("`{pattern}` is not a regular expression: {error}")))?;
    let (mut folders, mut files) = (vec![Path::new(folder).to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if regex.is_match(&entry.file_name().to_string_lossy()) {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(Term::list(files.iter().map(|file| Term::string(file.to_string_lossy()))))
}
