//! What an agent's token allows. The operator's allows everything.

use obligo_agents::Message;
use obligo_artifacts::{Environment, Failure, Kind, Question, Survey};
use obligo_logic::{Sym, Term, literal};

use super::Clerk;
use crate::model::{Grant, Why};
use crate::passes::Pass;
use crate::problem::{Code, Outcome, Problem, quoted};
use crate::terms::{beyond_data, check_depth};

const ANY: Term = Term::Any;

/// The operations that need no artifact.
const OF_WORKSPACES: &str = "an operation without an `artifact` is one of a workspace";

/// One of the lists of a grant: its name, and the word that narrows an entry to one place.
#[derive(Clone, Copy)]
struct List<'g>(&'static str, &'static str, &'g [String]);

impl Grant {
    fn lists(&self) -> [List<'_>; 4] {
        [
            List("roles", "in", &self.roles),
            List("goals", "of", &self.goals),
            List("questions", "of", &self.questions),
            List("operations", "on", &self.operations),
        ]
    }

    pub(super) fn check(&self) -> Outcome {
        for List(list, word, entries) in self.lists() {
            let is_faulty = |entry: &&String| match entry.split_whitespace().collect::<Vec<_>>()[..] {
                [name] => name.contains(['(', ',']),
                [name, between, _] => name.contains(['(', ',']) || between != word,
                _ => true,
            };
            if let Some(entry) = entries.iter().find(is_faulty) {
                let forms = format!("an entry is `NAME` or `NAME {word} NAME`");
                return Err(Code::Invalid.saying(format!("in `{list}`, {forms}, not {}", quoted(entry))));
            }
        }
        Ok(())
    }
}

impl List<'_> {
    /// `places` are the names under which the place is known.
    fn require(self, name: &str, places: &[&str], what: impl FnOnce() -> String) -> Outcome {
        let Self(list, _, entries) = self;
        let allows = |entry: &String| {
            let mut words = entry.split_whitespace();
            words.next() == Some(name) && words.nth(1).is_none_or(|place| places.contains(&place))
        };
        let lack = || forbidden(format!("{}: the grant's `{list}` are {entries:?}", what()));
        if entries.iter().any(allows) { Ok(()) } else { Err(lack()) }
    }
}

fn forbidden(detail: String) -> Box<Problem> {
    Code::Forbidden.saying(detail)
}

pub fn check_data(pass: &Pass, term: &Term) -> Outcome {
    match pass.agent.as_ref().and_then(|_| beyond_data(term)) {
        Some(part) => Err(forbidden(format!(
            "{} is not plain data: an agent's terms have no rules, plans, expressions, annotations or namespaces",
            quoted(part)
        ))),
        None => Ok(()),
    }
}

pub fn check_operation(pass: &Pass, artifact: Option<Survey>, operation: &Term) -> Outcome {
    let Some(agent) = &pass.agent else { return Ok(()) };
    let ([roles, _, _, operations], (name, args)) = (pass.grant.lists(), operation.shape());
    let Some(board) = artifact else {
        return operations
            .require(name, &[], || format!("{OF_WORKSPACES}, and {} is not granted", quoted(name)));
    };
    let handle = board.handle();
    let places = [board.name().as_str(), handle.as_str().unwrap_or_default()];
    let granted = || operations.require(name, &places, || format!("{} is for the operator", quoted(name)));
    let is_committed = || board.holds(&literal!("agent_committed", agent, ANY));
    let outsider =
        |lack: &str| granted().map_err(|_| forbidden(format!("`{agent}` {lack} `{}`", board.name())));
    match (board.kind(), name, args) {
        (Kind::Hosted, ..) | (Kind::Group, "leaveRole", _) | (Kind::Group, "adoptRole", []) => Ok(()),
        (Kind::Group, "adoptRole", [role, ..]) => {
            let what = || format!("`{agent}` may not adopt {} in `{}`", quoted(role.text()), board.name());
            roles.require(&role.text(), &places, what)
        }
        // The board would parse a text.
        (Kind::Scheme, "raiseException" | "giveAccount", [_, arguments]) if !arguments.is_list() => {
            Err(Code::Invalid
                .saying(format!("the arguments of `{name}` are a list, not {}", quoted(arguments))))
        }
        (
            Kind::Scheme,
            "commitMission" | "leaveMission" | "goalAchieved" | "raiseException" | "giveAccount",
            _,
        ) => match is_committed() || board.holds(&literal!("play", agent, ANY, ANY)) {
            true => Ok(()),
            false => outsider("plays no role in a group that is responsible for"),
        },
        (Kind::Scheme, "goalFailed" | "goalReleased" | "resetGoal" | "setArgumentValue", _) => {
            // The board takes a text for the term that it spells.
            for value in args.iter().skip(2).map(obligo_org_spec::argument_value) {
                check_depth(&value).and_then(|()| check_data(pass, &value))?;
            }
            if is_committed() { Ok(()) } else { outsider("is committed to no mission of") }
        }
        _ => granted().map_err(|refusal| misspelt(board, name).unwrap_or(refusal)),
    }
}

/// An agent that names no operation of a board lacks no right.
fn misspelt(board: Survey, name: &str) -> Option<Box<Problem>> {
    let usages = board.operations();
    let known = || usages.iter().filter_map(|usage| usage.split('(').next());
    let unknown = || {
        Failure::new(format!("`{}` has no operation {}", board.name(), quoted(name))).suggest(name, known())
    };
    known().all(|own| own != name).then(|| Code::Failed.saying(unknown().message))
}

impl Clerk<'_> {
    /// For a message to an inner agent. `answered` is the question that it waits on, if this is the answer.
    pub(super) fn check_message(&self, to: &Sym, message: &Message, answered: Option<&Message>) -> Outcome {
        let Some(agent) = &self.pass.agent else { return Ok(()) };
        let ([_, goals, questions, _], content) = (self.pass.grant.lists(), &message.content);
        let opened = |list: List, item: &Term, verb: &str| {
            let name = item.name().filter(|_| item.is_literal()).map_or("", Sym::as_str);
            list.require(name, &[to.as_str()], || format!("`{agent}` may not {verb} `{to}` {}", quoted(item)))
        };
        let is_percept = |item: &&Term| {
            self.system.environment().may_show(item)
                || Environment::is_board_signal(item)
                || self.system.agent(to).is_some_and(|receiver| receiver.takes_for_built_in(item))
        };
        let is_about_plans =
            |own: &Message| matches!(own.performative.as_str(), "tellHow" | "untellHow" | "askHow");
        let items = if content.is_list() { content.items() } else { std::slice::from_ref(content) };
        match message.performative.as_str() {
            _ if is_about_plans(message) || answered.is_some_and(is_about_plans) => {
                Err(forbidden("an outside agent has no say in plans".to_owned()))
            }
            // An answer is only a value for the intention that waits for it.
            _ if answered.is_some() => Ok(()),
            "achieve" => items.iter().try_for_each(|goal| opened(goals, goal, "send")),
            "unachieve" => opened(goals, content, "withdraw from"),
            "askOne" | "askAll" | "askIf" => opened(questions, content, "ask"),
            "tell" | "untell" | "signal" => match items.iter().find(is_percept) {
                Some(item) => Err(forbidden(format!("`{to}` would take {} for a percept", quoted(item)))),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub fn why(&self, question: &str) -> Outcome<Why> {
        if let Some(own) = &self.pass.agent {
            // Only a fact with arguments is sure not to be the name of an agent, living or ended.
            let (text, subject) = (question.trim(), Question::new(question).subject());
            let is_fact = subject.as_str() == text
                && text.split_once('(').is_some_and(|(functor, _)| super::registry::is_plain_name(functor));
            if !is_fact && subject != *own && !self.system.environment().has_board(&subject) {
                return Err(forbidden(format!(
                    "`{own}` may ask about a fact, a group, a scheme or itself, and {} is none of them",
                    quoted(text)
                )));
            }
        }
        let explanation = self.system.why(question).map_err(|error| {
            let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
            Code::Invalid.saying(format!("{}{help}", error.message))
        })?;
        Ok(Why { text: explanation.to_string(), explanation })
    }
}
