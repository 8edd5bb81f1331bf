//! What the server knows beside the system's own state, and how that follows the system.

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use obligo_artifacts::Occurrence;
use obligo_logic::{Sym, Time, sym};
use obligo_norm_engine::Modality;
use obligo_runtime::{Pace, System, Tiding};

use super::keys::Keys;
use super::ledger::Ledger;
use super::pacer::Pacer;
use super::registry::Registry;
use crate::Settings;
use crate::feed::{Content, Entry};
use crate::server::Shared;
use crate::views::Charts;

/// What those wait for who have asked for a step. No agent has this name.
pub const STEPS: Sym = sym!("");

pub struct Books {
    pub shared: Arc<Shared>,
    pub name: String,
    pub is_durable: bool,
    pub(super) registry: Registry,
    pub(super) keys: Keys,
    pub ledger: Ledger,
    pub charts: Charts,
    /// The events that have yet to leave, and the number of the last event.
    pub(super) entries: Vec<Arc<Entry>>,
    pub last_event: u64,
    /// The last number given to an operation, a key or a question.
    serial: u64,
    /// The agents for which something has come.
    pub(super) stirred: Vec<Sym>,
    pub pacer: Pacer,
}

impl Books {
    /// Numbers go on from the microseconds since 1970, so that none of an earlier start comes again.
    pub fn open(
        system: &mut System,
        shared: Arc<Shared>,
        settings: &Settings,
        is_durable: bool,
    ) -> io::Result<Self> {
        let damaged =
            |error| io::Error::other(format!("what is stored of its outside agents is damaged: {error}"));
        let registry = Registry::load(system, &shared.passes).map_err(damaged)?;
        let (keys, last_key) = Keys::load(system).map_err(damaged)?;
        let now =
            SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        let start = now.max(last_key).max(Ledger::last_stored(system));
        let mut books = Self {
            shared,
            name: settings.name.clone(),
            is_durable,
            registry,
            keys,
            ledger: Ledger::default(),
            charts: Charts::default(),
            entries: Vec::new(),
            last_event: start,
            serial: start,
            stirred: Vec::new(),
            pacer: Pacer::load(system, settings.paused).map_err(damaged)?,
        };
        let news = system.environment_mut().take_news();
        // A system that has been watched from its start has told of every instance.
        if news.is_empty() {
            books.ledger.load(system, &mut books.last_event);
        }
        books.shared.feed.end.send_replace(books.last_event + 1);
        books.take_tidings(system);
        books.take_news(system, news);
        Ok(books)
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(super) fn after_round(&mut self, system: &mut System) {
        if self.pacer.has_stepped() {
            self.stirred.push(STEPS);
        }
        self.take_in(system);
    }

    /// Takes in all that has happened since the last call. Agents print before they act.
    pub(super) fn take_in(&mut self, system: &mut System) {
        self.take_tidings(system);
        let news = system.environment_mut().take_news();
        self.take_news(system, news);
    }

    fn take_tidings(&mut self, system: &mut System) {
        for tiding in system.take_tidings() {
            let content = match tiding {
                Tiding::Reply(agent, ticket, result) => {
                    self.keys.conclude(system, &agent, ticket, *result);
                    self.stirred.push(agent);
                    continue;
                }
                Tiding::Ended(agent) => {
                    self.registry.remove(system, &self.shared.passes, &agent);
                    self.keys.remove(system, &agent);
                    system.environment_mut().forget_setbacks(&agent);
                    self.stirred.push(agent.clone());
                    Content::Left(agent)
                }
                Tiding::Mail(agent, mail) => {
                    self.stirred.push(agent.clone());
                    Content::Mail(agent, mail)
                }
                Tiding::Born(agent) => Content::Joined(agent),
                Tiding::Said(output) => Content::Said(output),
            };
            self.enter(system.environment().now(), content);
        }
    }

    fn take_news(&mut self, system: &mut System, all: Vec<obligo_artifacts::News>) {
        for news in all {
            let number = match &news.what {
                Occurrence::Instance(instance, None) => {
                    let number = self.last_event + 1;
                    let is_stored = |agent: &Sym| self.is_durable && self.registry.has(agent);
                    self.stirred.extend(self.ledger.add(system, (number, news.board, instance), is_stored));
                    Some(number)
                }
                Occurrence::Instance(instance, Some(ending)) => {
                    if instance.modality() == Modality::Obligation {
                        self.shared.metrics.count_outcome(ending.name().as_str());
                    }
                    self.ledger.remove(system, news.board, instance)
                }
                _ => None,
            };
            self.enter(news.time, Content::Board(news, number));
        }
    }

    fn enter(&mut self, time: Time, content: Content) {
        self.last_event += 1;
        let entry = Entry::new(self.last_event, time, content);
        self.shared.metrics.count_event(entry.kind());
        self.entries.push(Arc::new(entry));
    }

    pub fn set_paused(&mut self, system: &mut System, is_paused: bool) {
        if std::mem::replace(&mut self.pacer.is_paused, is_paused) != is_paused {
            self.enter(system.environment().now(), Content::Paused(is_paused));
        }
    }

    pub(super) fn pace(&mut self, system: &mut System) -> Pace {
        self.pacer.pace(system, !self.registry.is_empty())
    }
}
