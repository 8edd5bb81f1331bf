//! The outside agents, with their grants and the fingerprints of their tokens.

use std::collections::HashMap;

use obligo_logic::Sym;
use obligo_runtime::System;
use serde::{Deserialize, Serialize};

use super::Clerk;
use crate::Token;
use crate::model::{Credentials, Grant, Registration};
use crate::passes::{Passes, fingerprint};
use crate::problem::{Code, Outcome, quoted};

const NOTE: &str = "agent/";
const MAX_NAME: usize = 64;

/// The name in which the operator acts for nobody in particular.
pub const OPERATOR: &str = "operator";

/// These stand for sources that are no agents.
const RESERVED: [&str; 6] = [OPERATOR, "self", "percept", "df", "clock", "project"];

#[derive(Serialize, Deserialize)]
struct Member {
    fingerprint: String,
    grant: Grant,
}

#[derive(Default)]
pub struct Registry(HashMap<Sym, Member>);

/// Whether a text is an atom that needs no quotes, of a length that is fit to be shown.
pub fn is_plain_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl Registry {
    /// Agents that have ended while nobody listened are forgotten.
    pub fn load(system: &mut System, passes: &Passes) -> serde_json::Result<Self> {
        let mut registry = Self::default();
        for (name, note) in system.notes(NOTE) {
            registry.insert(passes, Sym::new(name), serde_json::from_str(note)?);
        }
        let gone: Vec<_> = registry.0.keys().filter(|name| system.mailbox(name).is_none()).cloned().collect();
        gone.iter().for_each(|name| registry.remove(system, passes, name));
        Ok(registry)
    }

    fn insert(&mut self, passes: &Passes, name: Sym, member: Member) {
        // The server's threads get a copy of the name, so that they do not share its count with the system's.
        passes.issue(member.fingerprint.clone(), Some(Sym::new(name.as_str())), member.grant.clone());
        self.0.insert(name, member).into_iter().for_each(|earlier| passes.revoke(&earlier.fingerprint));
    }

    pub fn remove(&mut self, system: &mut System, passes: &Passes, name: &Sym) {
        if let Some(member) = self.0.remove(name) {
            passes.revoke(&member.fingerprint);
            system.set_note(format!("{NOTE}{name}"), None);
        }
    }

    pub fn has(&self, name: &Sym) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Clerk<'_> {
    pub fn register(&mut self, Registration { name, grant, replace }: Registration) -> Outcome<Credentials> {
        if !is_plain_name(&name) {
            return Err(Code::Invalid.saying(format!(
                "{} is no name for an agent: that is a small letter and then letters, digits and `_`, up to {MAX_NAME} in all",
                quoted(name)
            )));
        } else if RESERVED.contains(&name.as_str()) {
            return Err(Code::Conflict.saying(format!("the name `{name}` is reserved")));
        }
        grant.check()?;
        let token = Token::random()
            .map_err(|error| Code::Stopped.saying(format!("no token can be made: {error}")))?;
        let (agent, books) = (Sym::new(&name), &mut *self.books);
        if !books.registry.has(&agent) {
            self.system
                .add_outside_agent(agent.clone())
                .map_err(|failure| Code::Conflict.saying(failure.message))?;
        } else if !replace {
            return Err(Code::Conflict.saying(format!(
                "there is already an outside agent `{name}`; with `replace`, it gets a new grant and token"
            )));
        }
        let member = Member { fingerprint: fingerprint(token.as_str()), grant };
        self.system.set_note(format!("{NOTE}{name}"), serde_json::to_string(&member).ok());
        books.registry.insert(&books.shared.passes, agent.clone(), member);
        // Whoever waits with its old token is told.
        books.stirred.push(agent);
        Ok(Credentials { name, token: token.as_str().to_owned() })
    }

    pub fn grant_of(&self, agent: &Sym) -> Option<&Grant> {
        self.books.registry.0.get(agent).map(|member| &member.grant)
    }

    /// The address of an agent, inner or outside.
    pub fn find_agent(&self, name: &Sym) -> Outcome<obligo_agents::Address> {
        self.system.address(name).map_err(|failure| Code::NotFound.saying(obligo_artifacts::brief(failure)))
    }

    /// The system's own copy of a name in which something can be done.
    pub(super) fn find_actor(&self, name: &Sym) -> Outcome<Sym> {
        let address = (name.as_str() != OPERATOR).then(|| self.find_agent(name)).transpose()?;
        Ok(address.and_then(|address| self.system.directory().name(address)).unwrap_or(name).clone())
    }
}
