//! Messages from and to the outside.

use std::collections::VecDeque;

use obligo_agents::Message;
use obligo_logic::{Sym, Term};
use obligo_runtime::{MAX_MAIL, Mail};

use super::keys::Keyed;
use super::registry::is_plain_name;
use super::{Clerk, rights};
use crate::model::{Letter, MessageView, Page, Paging, Sent};
use crate::passes::{Pass, fingerprint};
use crate::problem::{Bound, Code, Outcome, quoted};
use crate::terms::{Reader, weight};

/// Messages are kept in their thousands, so each is bounded more narrowly than a body.
const MAX_CONTENT: usize = 64 << 10;

/// A letter that has been read, which is done off the system's thread.
pub struct Sending {
    to: Sym,
    message: Message,
    answers: Option<u64>,
    /// With the fingerprint of the request.
    key: Option<(String, String)>,
}

impl Sending {
    pub fn read(sender: Sym, letter: Letter, key: Option<String>, pass: &Pass) -> Outcome<Self> {
        let Letter { to, performative, content, answers } = letter;
        if !is_plain_name(&performative) {
            return Err(
                Code::Invalid.saying(format!("{} is no performative, as `tell` is", quoted(performative)))
            );
        }
        let key = key.map(|key| {
            (key, fingerprint(serde_json::json!([to, performative, content, answers]).to_string()))
        });
        let content = Reader::default().read(&content, "`content`")?;
        rights::check_data(pass, &content)?;
        if weight(&content, MAX_CONTENT) > MAX_CONTENT {
            let detail = format!(
                "a message has at most {MAX_CONTENT} bytes, counting its texts and 16 for each term in it"
            );
            return Err(Bound::MessageSize.hit(detail));
        }
        Ok(Self {
            to: Sym::new(&to),
            message: Message::new(sender, Sym::new(&performative), content),
            answers,
            key,
        })
    }
}

impl MessageView {
    pub fn of(receiver: &Sym, Mail { number, time, message }: &Mail) -> Self {
        Self {
            number: *number,
            time: *time,
            from: message.sender.to_string(),
            to: receiver.to_string(),
            performative: message.performative.to_string(),
            content: (&message.content).into(),
            text: message.content.to_string(),
            asks: message.asks().is_some(),
            in_reply_to: message.answers(),
        }
    }
}

impl Clerk<'_> {
    pub fn send(&mut self, Sending { to, mut message, answers, key }: Sending) -> Outcome<Sent> {
        let (agent, performative) = (message.sender.clone(), message.performative.clone());
        self.find_actor(&agent)?;
        if let Some(key) = &key
            && let Some(earlier) = Keyed::earlier(self.system, &agent, key)?
        {
            return earlier.repeat();
        }
        self.find_agent(&to)?;
        let question = answers.map(|number| self.question(&agent, number, &to)).transpose()?;
        let ticket = question.and_then(Message::asks);
        match self.system.mailbox(&to) {
            // The other half is left to inner agents.
            Some(mailbox) if mailbox.len() >= MAX_MAIL / 2 => {
                return Err(Bound::Mailbox
                    .hit(format!("`{to}` has {} messages that it has not removed", mailbox.len())));
            }
            Some(_) => {}
            None => {
                self.check_message(&to, &message, question.filter(|_| ticket.is_some()))?;
                ticket.map_or_else(|| check_content(performative.as_str(), &message.content), |_| Ok(()))?;
            }
        }
        let serial = self.books.next_serial();
        message = match ticket {
            Some(ticket) => message.answering(ticket),
            None if performative.as_str().starts_with("ask") => message.asking(serial),
            None => message,
        };
        let sent = Ok(Sent { question: message.asks() });
        self.system.send(&to, message).map_err(|failure| Bound::Mailbox.hit(failure.message))?;
        if let Some((key, fingerprint)) = key {
            let keyed = Keyed { agent, key, serial, fingerprint, results: Vec::new(), answer: None };
            self.books.keys.keep(self.system, keyed.answered(&sent));
        }
        sent
    }

    /// The message in an agent's mailbox that it answers.
    fn question(&self, agent: &Sym, number: u64, asker: &Sym) -> Outcome<&Message> {
        let mailbox = self.mailbox(agent)?;
        let found = mailbox.binary_search_by_key(&number, |mail| mail.number).map(|at| &mailbox[at].message);
        let missing = || {
            Code::Conflict.saying(format!("the mailbox of `{agent}` has no message {number} from `{asker}`"))
        };
        found.ok().filter(|message| message.sender == *asker).ok_or_else(missing)
    }

    fn mailbox(&self, agent: &Sym) -> Outcome<&VecDeque<Mail>> {
        self.find_agent(agent)?;
        let inner = || Code::Conflict.saying(format!("`{agent}` is an inner agent, and reads its own mail"));
        self.system.mailbox(agent).ok_or_else(inner)
    }

    pub fn messages(&self, agent: &Sym, paging: Paging) -> Outcome<Page<MessageView>> {
        let mailbox = self.mailbox(agent)?;
        let later = mailbox.range(mailbox.partition_point(|mail| mail.number < paging.from())..);
        paging.of(later.map(|mail| (mail.number, mail)), |mail| MessageView::of(agent, mail))
    }

    pub fn clear_messages(&mut self, agent: &Sym, last: u64) -> Outcome {
        self.mailbox(agent)?;
        self.system.clear_mailbox(agent, last);
        Ok(())
    }
}

/// An inner agent could only warn of this, where the sender would not see it.
fn check_content(performative: &str, content: &Term) -> Outcome {
    let is_text = |item: &Term| matches!(item, Term::Str(_) | Term::Num(_)) || item.is_variable();
    let needs_literals = matches!(performative, "tell" | "untell" | "achieve" | "signal");
    match std::iter::once(content).chain(content.items()).find(|item| needs_literals && is_text(item)) {
        Some(item) => Err(Code::Invalid.saying(format!(
            r#"an inner agent takes `{performative}` with a literal such as {{"functor": "price", "args": [3]}}, not with {}"#,
            quoted(item)
        ))),
        None => Ok(()),
    }
}
