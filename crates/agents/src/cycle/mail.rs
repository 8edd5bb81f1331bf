//! Sending messages, and what each performative does to its receiver.

use obligo_artifacts::Ticket;
use obligo_logic::builtins::{add_nested_source, remove_source};
use obligo_logic::{Change, Compound, End, Fault, Op, Subject, Sym, Term, Time, atom, literal, sym};
use rustc_hash::FxHashMap;

use super::{Cycle, Flow, Stepped};
use crate::intention::{Event, Origin, Trigger};
use crate::message::Thread;
use crate::waiting::Wait;
use crate::{Address, Effect, Message, Service};

const MAIL_AHEAD: usize = 32;

/// Whether an event is `+!kqml_received(Sender, Performative, Content, Id)`.
#[inline]
pub(super) fn is_delivery(event: &Trigger) -> bool {
    event.literal.name() == Some(&sym!("kqml_received"))
        && event.literal.args().len() == 4
        && event.is_desire()
}

/// Whether a term is a ground literal with no annotations and no namespace, as most messages are.
#[inline]
fn is_plain(content: &Term) -> bool {
    content.is_literal() && content.is_ground() && content.as_compound().is_none_or(Compound::is_bare)
}

/// The items of a list, or else the one term.
#[inline]
fn each(content: &Term) -> &[Term] {
    if content.is_list() { content.items() } else { std::slice::from_ref(content) }
}

/// A question with a variable for each `_`, so that its answer has their values.
fn without_wildcards(term: &Term, width: &mut u32) -> Term {
    match term {
        Term::Any => Term::Var(std::mem::replace(width, *width + 1), None),
        _ if term.is_ground() => term.clone(),
        _ => term.map_children(|child| without_wildcards(child, width)),
    }
}

impl Cycle<'_> {
    /// A term that shares no set, map or queue with any other.
    #[inline(always)]
    pub fn apart(&self, term: Term) -> Term {
        if term.has_collection() { self.unshared(&term) } else { term }
    }

    #[cold]
    fn unshared(&self, term: &Term) -> Term {
        term.unshared(&mut FxHashMap::default(), &mut |_| self.mind.agenda.next_collection())
    }

    #[inline]
    pub fn address_of(&self, receiver: &Term) -> Result<Address, Fault> {
        let found = match receiver {
            Term::Atom(name) if *name == sym!("self") => Some(self.address),
            Term::Atom(name) => self.host.directory.address(name),
            Term::Str(_) => self.host.directory.address(&receiver.to_name()),
            // A source that is nested in another stands for the outer one.
            _ if receiver.is_literal() && receiver.args().is_empty() => {
                receiver.name().and_then(|name| self.host.directory.address(name))
            }
            _ => return Err(Fault::expected("an agent's name", receiver)),
        };
        found.ok_or_else(|| {
            let known = self.host.directory.agents().take(1000).map(|(_, name)| name.as_str());
            let advice = obligo_logic::nearest(&receiver.text(), known)
                .map(|near| format!("; did you mean `{near}`?"));
            Fault::new(
                sym!("receiver_not_found"),
                format!("there is no agent `{}`{}", receiver.text(), advice.unwrap_or_default()),
            )
        })
    }

    /// `.send` with the arguments after the content, to agents that exist.
    pub fn send(
        &mut self,
        receivers: &[Address],
        as_list: bool,
        performative: &Term,
        content: Term,
        rest: &[Term],
    ) -> Stepped {
        let Term::Atom(performative) = performative else {
            return Err(Fault::expected("a performative", performative).into());
        };
        let asks =
            !rest.is_empty() && matches!(performative.as_str(), "askOne" | "askAll" | "askHow" | "askIf");
        let replying = rest.first().filter(|_| !asks).map_or(Thread::Alone, Thread::replying_to);
        let congested = &self.host.directory.congested;
        if let Some(full) = receivers
            .iter()
            .find(|to| !congested.is_empty() && replying == Thread::Alone && congested.contains(to))
            && let Some(name) = self.host.directory.name(*full)
        {
            self.emit(Effect::Serve(
                self.mind.agenda.serial.get() + 1,
                Box::new(Service::AwaitRoom(name.clone())),
            ));
            return Ok(Flow::Wait(Wait::Room(name.clone()), None));
        }
        let timeout = rest
            .get(1)
            .map(|time| time.as_number().ok_or_else(|| Fault::expected("milliseconds", time)))
            .transpose()?;
        let content = self.apart(content.renumbered());
        let thread = if asks { Thread::Asks(self.mind.agenda.serial.get() + 1) } else { replying };
        let Some((last, others)) = receivers.split_last() else {
            return Ok(if asks { Flow::Wait(answers(&rest[0], 0, true), Some(0)) } else { Flow::Next });
        };
        let message =
            Message { sender: self.mind.name.clone(), performative: performative.clone(), content, thread };
        others.iter().for_each(|to| self.emit(Effect::Send(*to, message.clone())));
        self.emit(Effect::Send(*last, message));
        if !asks {
            return Ok(Flow::Next);
        }
        Ok(Flow::Wait(answers(&rest[0], receivers.len(), as_list), timeout.map(|length| length as Time)))
    }

    /// Replies to an agent, if it is still there.
    pub(super) fn answer(&mut self, asker: &Sym, thread: Thread, performative: Sym, content: Term) {
        if let Ok(to) = self.address_of(&asker.into()) {
            let content = self.apart(content.renumbered());
            self.emit(Effect::Send(
                to,
                Message { sender: self.mind.name.clone(), performative, content, thread },
            ));
        }
    }

    /// Reads a little of each of the next messages. They were made long ago or on another core, and the
    /// processor fetches many at once much faster than one after the other.
    #[inline]
    fn fetch_mail(&self) {
        let mail = &self.mind.agenda.mail;
        if mail.len() > 2 {
            std::hint::black_box(
                mail.iter()
                    .take(MAIL_AHEAD)
                    .fold(0, |sum, next| sum + next.content.depth() + next.content.args().len()),
            );
        }
    }

    /// Takes the next message, and says whether there was one.
    #[inline]
    pub(super) fn process_message(&mut self) -> bool {
        let Some(Message { sender, performative, content, thread }) = self.mind.agenda.mail.pop_front()
        else {
            return false;
        };
        if self.mind.agenda.mail.len().is_multiple_of(MAIL_AHEAD) || self.mail_due == 0 {
            self.fetch_mail();
        }
        self.mail_due = self.steps + super::MAIL_INTERVAL;
        let content = self.apart(content);
        if let Thread::Answers(ticket) = thread {
            self.take_answer(ticket, &sender, &performative, &content);
            return true;
        }
        let sender = if sender == self.mind.name { sym!("self") } else { sender };
        let own_handling = self.library().handles_messages;
        if !own_handling && performative == sym!("achieve") && content.is_literal() {
            self.adopt(Trigger::sent(Subject::Achieve, content, sender));
        } else if !own_handling && performative == sym!("tell") && is_plain(&content) {
            let belief = content.annotated(self.bench.source(&sender));
            self.believe(belief, End::Front);
        } else if own_handling || !self.accept(&sender, &performative, &content) {
            // A question waits its turn among the events, so that it never sees an atomic plan half done.
            let received = literal!("kqml_received", sender, performative, content, thread.id());
            self.post(Trigger::own(Change::Add, Subject::Achieve, received));
        }
        true
    }

    /// Does what a performative that needs no answer means. Says whether it is one.
    #[inline]
    fn accept(&mut self, sender: &Sym, performative: &Sym, content: &Term) -> bool {
        let sourced = |item: &Term| add_nested_source(item, sender.into()).renumbered();
        let mut literals =
            each(content).iter().filter(|item| matches!(item.op(), Some(Op::Literal | Op::Rule)));
        let outcome = match performative.as_str() {
            "tell" | "untell" | "achieve" | "signal"
                if !content.is_list() && literals.clone().next().is_none() =>
            {
                Err(Fault::expected("a literal", content))
            }
            "tell" => literals.try_for_each(|item| {
                Self::storable(sourced(item)).map(|belief| self.believe(belief, End::Front))
            }),
            "untell" => literals.try_for_each(|item| self.disbelieve(&sourced(item))),
            "achieve" | "signal" => {
                for item in literals.filter(|item| item.is_literal()).map(|item| item.clone().renumbered()) {
                    self.post(match performative.as_str() {
                        "achieve" => Trigger::sent(Subject::Achieve, item, sender.clone()),
                        _ => Trigger::sent(Subject::Belief, item.annotated(atom!("signal")), sender.clone()),
                    });
                }
                Ok(())
            }
            "tellHow" => self.add_plans(&remove_source(content), &sender.into(), End::Back),
            "untellHow" => {
                self.remove_plans(content, &sender.into());
                Ok(())
            }
            _ => return false,
        };
        if let Err(fault) = outcome {
            self.warn(None, &format!("cannot take `{performative}` from `{sender}`: {fault}"));
        }
        true
    }

    /// The usual handling of a message that no `kqml_received` plan has taken.
    pub(super) fn deliver(&mut self, received: &Term) {
        let [sender, performative, content, id] = received.args() else { return };
        let (sender, thread, content) =
            (sender.to_name(), Thread::replying_to(id), content.clone().renumbered());
        let content = if performative.shape().0.starts_with("ask") {
            without_wildcards(&content, &mut (content.width() as u32))
        } else {
            content
        };
        match performative.shape().0 {
            "unachieve" => {
                self.drop_intended(&content);
                self.drop_events(Some(&content));
            }
            "askAll" => {
                let answers = self.known(&content, usize::MAX);
                self.answer(&sender, thread, sym!("tell"), Term::list(answers));
            }
            "askOne" | "askIf" => match self.known(&content, 1).pop() {
                Some(answer) => self.answer(&sender, thread, sym!("tell"), answer),
                None if content.is_literal()
                    && self.library().covers(Op::trigger(Change::Add, Subject::Test), &content) =>
                {
                    let mut intention = self.new_intention();
                    intention.origin = Origin::Question(sender.clone(), thread);
                    let trigger = Trigger::sent(Subject::Test, content, sender);
                    self.note(&trigger);
                    self.mind.agenda.events.push_front(Event { trigger, intention: Some(intention) });
                }
                None => self.answer(&sender, thread, sym!("untell"), content),
            },
            "askHow" => {
                let plans = self.solve(None, |_, view| view.relevant_plans(&content));
                self.answer(
                    &sender,
                    thread,
                    sym!("tellHow"),
                    remove_source(&plans.map(Term::list).unwrap_or(Term::Nil)),
                );
            }
            _ if self.accept(&sender, &performative.to_name(), &content) => {}
            other => self.warn(
                None,
                &format!("no `kqml_received` plan takes `{other}` from `{sender}`, with `{content}`"),
            ),
        }
    }

    /// The first answers to a question, each with its annotations but for `source(self)`.
    fn known(&mut self, question: &Term, most: usize) -> Vec<Term> {
        let rest = Term::Var(question.width() as u32, None);
        let query = if question.is_literal() {
            question.edit(|parts| parts.tail = Some(rest.clone()))
        } else {
            question.clone()
        };
        let (mut answers, own) = (Vec::new(), literal!("source", atom!("self")));
        self.bench.bindings.reset(question.width() + 1);
        let solved = self.solve(None, |solver, _| {
            solver.solve(&query, 0, &mut |solver| {
                answers.push(
                    solver.export(&query, 0)?.edit(|parts| parts.annotations.retain(|other| *other != own)),
                );
                Ok(answers.len() == most)
            })
        });
        solved
            .err()
            .into_iter()
            .for_each(|fault| self.warn(None, &format!("cannot answer `{question}`: {fault}")));
        answers
    }

    fn take_answer(&mut self, ticket: Ticket, sender: &Sym, performative: &Sym, content: &Term) {
        if !matches!(
            self.mind.waiting.all().get(&ticket).map(|parked| &parked.wait),
            Some(Wait::Answers { .. })
        ) {
            return;
        }
        let Some(mut parked) = self.mind.waiting.unpark(ticket) else { return };
        let Wait::Answers { result, left, received } = &mut parked.wait else { return };
        let answer = match performative.as_str() {
            "untell" => Term::boolean(false),
            _ => add_nested_source(content, sender.into()),
        };
        *left -= 1;
        received.iter_mut().for_each(|received| received.push(answer.clone()));
        if *left > 0 {
            return self.mind.waiting.park(ticket, parked);
        }
        self.resume_with(
            parked.intention,
            result,
            &received.take().map_or(answer, Term::list),
            sym!("ask_failed"),
        );
    }
}

fn answers(result: &Term, left: usize, as_list: bool) -> Wait {
    Wait::Answers { result: result.clone(), left, received: as_list.then(Vec::new) }
}
