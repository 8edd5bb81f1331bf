//! Somebody who looks after a running system between its rounds, such as a server.

use std::collections::VecDeque;
use std::time::Duration;

use obligo_agents::{Address, Message};
use obligo_artifacts::{Failure, Ticket};
use obligo_logic::{Sym, Term};

use super::{Mail, Output, System};

/// How long a system in which nothing can happen sleeps at a time, unless its bell rings.
const DOZE: Duration = Duration::from_secs(3600);

/// How many of the latest messages are kept for an attendant.
pub const MAX_TALK: usize = 10_000;

/// Has a turn with the system before each round, and whenever its [`Bell`](super::Bell) has rung.
pub trait Attendant {
    /// Does what it has to do.
    fn attend(&mut self, system: &mut System) -> Visit;
}

/// What comes of an [`Attendant`]'s turn.
#[derive(Default)]
pub struct Visit {
    /// How the run goes on.
    pub pace: Pace,
    /// What it has to tell the outside. With a journal, this is called on that one's thread when the present
    /// state is on disk, and dropped if it never gets there.
    pub outgoing: Option<Box<dyn FnOnce() + Send>>,
    /// Whether somebody waits for that, so that a journal should not let more changes gather.
    pub is_awaited: bool,
}

/// How a run goes on after a [`Visit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// It takes a step, and ends if nothing more can happen.
    #[default]
    Run,
    /// It takes a step, and waits for its bell if nothing more can happen.
    Stay,
    /// It takes no step, and waits for its bell.
    Hold,
}

/// The attendant of a run that has none.
pub(crate) struct Nobody;

impl Attendant for Nobody {
    #[inline]
    fn attend(&mut self, _: &mut System) -> Visit {
        Visit::default()
    }
}

/// Something that an attendant should know of.
#[derive(Clone, Debug)]
pub enum Tiding {
    /// An agent has started.
    Born(Sym),
    /// An agent has ended.
    Ended(Sym),
    /// A message has come for this outside agent.
    Mail(Sym, Mail),
    /// An operation that was [begun](System::begin) has ended.
    Reply(Sym, Ticket, Box<Result<Option<Term>, Failure>>),
    /// A copy of a line or a warning.
    Said(Output),
}

#[derive(Default)]
pub(super) struct Lookout {
    tidings: Vec<Tiding>,
    /// How many items of the outbox have been copied.
    pub copied: usize,
    talk: VecDeque<(Sym, Mail)>,
}

impl System {
    /// Keeps [`Tiding`]s and the [`talk`](Self::talk) from now on.
    pub fn start_tidings(&mut self) {
        self.lookout.get_or_insert_default();
    }

    /// The tidings since the last call.
    pub fn take_tidings(&mut self) -> Vec<Tiding> {
        let Some(lookout) = &mut self.lookout else { return Vec::new() };
        let said = &self.outbox.items[std::mem::replace(&mut lookout.copied, self.outbox.items.len())..];
        lookout.tidings.extend(said.iter().cloned().map(Tiding::Said));
        std::mem::take(&mut lookout.tidings)
    }

    /// The latest messages between all agents, oldest first, each with its receiver.
    pub fn talk(&self) -> impl DoubleEndedIterator<Item = &(Sym, Mail)> {
        self.lookout.iter().flat_map(|lookout| &lookout.talk)
    }

    #[inline]
    pub(super) fn tell_host(&mut self, tiding: impl FnOnce() -> Tiding) {
        if let Some(lookout) = &mut self.lookout {
            lookout.tidings.push(tiding());
        }
    }

    #[cold]
    pub(super) fn overhear(&mut self, receiver: Address, message: &Message) {
        let Some((Lookout { talk, .. }, name)) =
            self.lookout.as_deref_mut().zip(self.directory.name(receiver))
        else {
            return;
        };
        let number = talk.back().map_or(1, |(_, last)| last.number + 1);
        if talk.len() == MAX_TALK {
            talk.pop_front();
        }
        talk.push_back((
            name.clone(),
            Mail { number, time: self.environment.now(), message: message.clone() },
        ));
    }

    /// Goes on at a pace, and says whether the run does.
    #[inline]
    pub(crate) fn advance(&mut self, pace: Pace) -> bool {
        (pace != Pace::Hold && self.step()) || {
            let stays = pace != Pace::Run && self.status().is_none();
            if stays {
                self.timepiece.bell.wait(DOZE);
            }
            stays
        }
    }
}
