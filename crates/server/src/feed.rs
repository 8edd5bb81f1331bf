//! The latest events. They are put into words only when somebody reads them, on that one's thread.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use obligo_artifacts::{Deed, News, Occurrence};
use obligo_logic::{Sym, Time};
use obligo_runtime::{Mail, Output};
use tokio::sync::watch;

use crate::model::Event;
use crate::passes::Pass;
use crate::terms::weight;

/// How many entries are kept, and about how many bytes of texts and terms in them.
const KEPT: usize = 100_000;
const KEPT_BYTES: usize = 64 << 20;

/// How many entries a reader takes at a time, so that it holds the lock only briefly.
pub const HANDFUL: u64 = 256;

pub struct Entry {
    pub number: u64,
    pub time: Time,
    pub content: Content,
    weight: usize,
}

pub enum Content {
    /// With the number of its instance, if it is about one.
    Board(News, Option<u64>),
    Joined(Sym),
    Left(Sym),
    /// For this outside agent.
    Mail(Sym, Mail),
    Said(Output),
    Paused(bool),
}

/// The entries that have left the system. Their numbers have no gaps.
#[derive(Default)]
pub struct Feed {
    entries: RwLock<VecDeque<Arc<Entry>>>,
    /// Of all of them. It changes only under their lock.
    weight: AtomicUsize,
    /// The number that the next entry has.
    pub end: watch::Sender<u64>,
}

impl Feed {
    pub fn publish(&self, new: Vec<Arc<Entry>>) {
        let Some(last) = new.last().map(|entry| entry.number) else { return };
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        let mut weight = self.weight.load(Ordering::Relaxed);
        for entry in new {
            weight += entry.weight;
            while let Some(oldest) =
                (entries.len() == KEPT || weight > KEPT_BYTES).then(|| entries.pop_front()).flatten()
            {
                weight -= oldest.weight;
            }
            entries.push_back(entry);
        }
        self.weight.store(weight, Ordering::Relaxed);
        self.end.send_replace(last + 1);
    }

    /// The numbers of the entries that are kept.
    pub fn kept(&self) -> Range<u64> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        let first = entries.front().map_or_else(|| *self.end.borrow(), |entry| entry.number);
        first..first + entries.len() as u64
    }

    /// Those of some entries that are still kept.
    pub fn read(&self, numbers: Range<u64>) -> Vec<Arc<Entry>> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        let first = entries.front().map_or(0, |entry| entry.number);
        let position = |number: u64| number.saturating_sub(first).min(entries.len() as u64) as usize;
        entries.range(position(numbers.start)..position(numbers.end)).cloned().collect()
    }
}

impl Entry {
    pub fn new(number: u64, time: Time, content: Content) -> Self {
        let of = |term| weight(term, KEPT_BYTES / 16);
        let weight = match &content {
            Content::Mail(_, mail) => of(&mail.message.content),
            Content::Said(Output::Line(_, line)) => line.len(),
            Content::Board(News { what: Occurrence::Deed(_, deed), .. }, _) => match &**deed {
                Deed::Raised(_, arguments) | Deed::Accounted(_, arguments) => of(arguments),
                _ => 0,
            },
            _ => 0,
        };
        Self { number, time, content, weight }
    }

    pub fn kind(&self) -> &'static str {
        match &self.content {
            Content::Board(news, _) => match &news.what {
                Occurrence::Instance(instance, _) => match instance.modality() {
                    obligo_norm_engine::Modality::Obligation => "obligation",
                    obligo_norm_engine::Modality::Permission => "permission",
                    obligo_norm_engine::Modality::Prohibition => "prohibition",
                },
                Occurrence::Deed(_, deed) => deed.kind(),
                Occurrence::Goal(..) => "goal",
                Occurrence::Made => "board_made",
                Occurrence::Destroyed => "board_destroyed",
            },
            Content::Joined(_) => "agent_joined",
            Content::Left(_) => "agent_left",
            Content::Mail(..) => "message",
            Content::Said(Output::Line(..)) => "print",
            Content::Said(_) => "warning",
            Content::Paused(true) => "paused",
            Content::Paused(false) => "resumed",
        }
    }

    /// What agents print, and the warnings about their plans, show their minds.
    pub fn is_for(&self, pass: &Pass) -> bool {
        pass.agent.as_ref().is_none_or(|own| match &self.content {
            Content::Mail(receiver, mail) => receiver == own || mail.message.sender == *own,
            Content::Said(_) => false,
            _ => true,
        })
    }

    pub fn event(&self) -> Event {
        let bare = Event { number: self.number, time: self.time, kind: self.kind(), ..Event::default() };
        let of = |agent: &Sym, text| Event { agent: Some(agent.to_string()), text, ..bare.clone() };
        match &self.content {
            Content::Board(news, obligation) => {
                let (board, board_id) = (Some(news.name.to_string()), Some(news.board.handle().to_string()));
                on_board(news, Event { board, board_id, obligation: *obligation, ..bare })
            }
            Content::Joined(agent) => of(agent, format!("{agent} has joined")),
            Content::Left(agent) => of(agent, format!("{agent} has left")),
            Content::Mail(receiver, Mail { message, .. }) => {
                let text = format!("{receiver} gets `{}` from {}", message.performative, message.sender);
                Event { term: Some(message.content.to_string()), ..of(receiver, text) }
            }
            Content::Said(Output::Line(speaker, line)) => of(speaker, line.clone()),
            Content::Said(Output::Warning(warning)) => Event { text: warning.render(false), ..bare },
            Content::Said(_) | Content::Paused(_) => {
                Event { text: format!("the system is {}", bare.kind), ..bare }
            }
        }
    }
}

fn on_board(news: &News, mut event: Event) -> Event {
    if let Occurrence::Goal(goal, [previous, state]) = &news.what {
        (event.previous, event.state) = (Some(previous.to_string()), Some(state.to_string()));
        return Event { text: format!("{goal} is {state}"), name: Some(goal.text().into_owned()), ..event };
    }
    let Some((agent, deed)) = news.what.clone().deed() else {
        let verb = if matches!(news.what, Occurrence::Made) { "made" } else { "destroyed" };
        return Event { text: format!("{} is {verb}", news.name), ..event };
    };
    event.text = deed.describe(&agent, "");
    event.agent = (!agent.is_variable()).then(|| agent.text().into_owned());
    let (name, term) = match deed {
        Deed::Instance { norm, aim, deadline, outcome, .. } => {
            event.state = Some(outcome.map_or_else(|| "active".to_owned(), |own| own.to_string()));
            event.deadline = deadline;
            (norm.into(), Some(aim))
        }
        Deed::Sanctioned(norm, sanction) => (norm.into(), Some(sanction)),
        Deed::Raised(name, arguments) | Deed::Accounted(name, arguments) => (name, Some(arguments)),
        Deed::Role(name, _) | Deed::Mission(name, _) | Deed::Failed(name) | Deed::Released(name) => {
            (name, None)
        }
    };
    Event { name: Some(name.text().into_owned()), term: term.map(|own| own.to_string()), ..event }
}
