//! The one type of message.

use obligo_artifacts::Ticket;
use obligo_logic::{Sym, Term};
use serde::{Deserialize, Serialize};

/// What one agent says to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Who says it.
    pub sender: Sym,
    /// Its performative, such as `tell` or `achieve`.
    pub performative: Sym,
    /// What is said.
    pub content: Term,
    pub(crate) thread: Thread,
}

/// How a message relates to a question that an intention waits on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Thread {
    Alone,
    /// The sender waits for an answer under this ticket.
    Asks(Ticket),
    /// It answers the receiver's question with this ticket.
    Answers(Ticket),
}

impl Message {
    /// A message that is neither a question that its sender waits on, nor the answer to one.
    pub fn new(sender: Sym, performative: Sym, content: Term) -> Self {
        Self { sender, performative, content, thread: Thread::Alone }
    }

    /// Makes it a question, whose answer will carry this ticket.
    #[must_use]
    pub fn asking(self, ticket: Ticket) -> Self {
        Self { thread: Thread::Asks(ticket), ..self }
    }

    /// Makes it the answer to the receiver's question with this ticket.
    #[must_use]
    pub fn answering(self, ticket: Ticket) -> Self {
        Self { thread: Thread::Answers(ticket), ..self }
    }

    /// Its ticket, if its sender waits for an answer.
    pub fn asks(&self) -> Option<Ticket> {
        if let Thread::Asks(ticket) = self.thread { Some(ticket) } else { None }
    }

    /// The ticket of the question that it answers.
    pub fn answers(&self) -> Option<Ticket> {
        if let Thread::Answers(ticket) = self.thread { Some(ticket) } else { None }
    }
}

impl Thread {
    /// The atom by which plans refer to a message.
    pub fn id(self) -> Term {
        let ticket = if let Self::Asks(ticket) = self { ticket } else { 0 };
        Sym::new(&format!("mid{ticket}")).into()
    }

    /// The thread of a reply to the message with this id.
    pub fn replying_to(id: &Term) -> Self {
        let ticket = id.as_str().and_then(|id| id.strip_prefix("mid")?.parse().ok());
        ticket.filter(|ticket| *ticket != 0).map_or(Self::Alone, Self::Answers)
    }
}
