//! Idempotency keys. Each is a note of the system, so it is stored together with what its request did.

use std::collections::{HashMap, VecDeque};

use obligo_artifacts::{Failure, Ticket};
use obligo_logic::{Sym, Term};
use obligo_runtime::System;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::Called;
use crate::problem::{Code, Outcome, Problem, quoted};

const NOTE: &str = "key/";

/// How many keys of requests that have ended are kept for each agent.
const KEPT: usize = 10_000;

/// A request with a key.
#[derive(Serialize, Deserialize)]
pub struct Keyed {
    pub agent: Sym,
    pub key: String,
    /// Later ones have higher numbers. It is the ticket of an operation.
    pub serial: u64,
    /// Of what was asked.
    pub fingerprint: String,
    /// Of an operation, the positions of the arguments that are results.
    pub results: Vec<usize>,
    /// `None` while an operation waits.
    pub answer: Option<Outcome<Value>>,
}

#[derive(Default)]
struct Own {
    ended: VecDeque<String>,
    waiting: HashMap<Ticket, String>,
}

#[derive(Default)]
pub struct Keys(HashMap<Sym, Own>);

fn note(agent: &Sym, key: &str) -> String {
    format!("{NOTE}{}/{key}", Term::from(agent))
}

/// The answer to an operation that has ended.
pub fn called(system: &System, results: &[usize], end: Result<Option<Term>, Failure>) -> Outcome<Called> {
    let filled = end.map_err(|failure| Problem::of(&failure, system.environment()))?.unwrap_or_default();
    let value = |at: &usize| filled.args().get(*at).map(Into::into).unwrap_or_default();
    Ok(Called::Done { results: results.iter().map(value).collect() })
}

impl Keyed {
    pub fn find(system: &System, agent: &Sym, key: &str) -> Option<Self> {
        serde_json::from_str(system.note(&note(agent, key))?).ok()
    }

    /// The first request with a key, which has to be the same as this one.
    pub fn earlier(
        system: &System,
        agent: &Sym,
        (key, fingerprint): &(String, String),
    ) -> Outcome<Option<Self>> {
        match Self::find(system, agent, key) {
            Some(earlier) if earlier.fingerprint != *fingerprint => {
                Err(Code::KeyReused.saying(format!("the key {} belongs to another request", quoted(key))))
            }
            earlier => Ok(earlier),
        }
    }

    pub fn answered(self, answer: &Outcome<impl Serialize>) -> Self {
        Self { answer: Some(answer.as_ref().map(|own| json!(own)).map_err(Clone::clone)), ..self }
    }

    /// What it was told, or that it waits.
    pub fn repeat<T: DeserializeOwned>(self) -> Outcome<T> {
        let answer = self.answer.unwrap_or_else(|| Ok(json!(Called::Waiting { key: self.key })))?;
        T::deserialize(answer).map_err(|error| Code::Conflict.saying(format!("it was done, but {error}")))
    }
}

impl Keys {
    /// Also gives the highest serial number.
    pub fn load(system: &mut System) -> serde_json::Result<(Self, u64)> {
        let stored = system.notes(NOTE).map(|(_, note)| serde_json::from_str::<Keyed>(note));
        let (mut all, mut keys) = (stored.collect::<Result<Vec<_>, _>>()?, Self::default());
        all.sort_by_key(|keyed| keyed.serial);
        let last = all.last().map_or(0, |keyed| keyed.serial);
        for keyed in all {
            if keyed.answer.is_some() || system.is_waiting(&keyed.agent, keyed.serial) {
                keys.index(system, keyed);
            } else {
                let lost = "the operation has ended while the run did not listen, so its result is not known";
                keys.keep(system, keyed.answered(&Err::<(), _>(Code::Conflict.saying(lost))));
            }
        }
        Ok((keys, last))
    }

    pub fn keep(&mut self, system: &mut System, keyed: Keyed) {
        system.set_note(note(&keyed.agent, &keyed.key), serde_json::to_string(&keyed).ok());
        self.index(system, keyed);
    }

    fn index(&mut self, system: &mut System, Keyed { agent, key, serial, answer, .. }: Keyed) {
        let own = self.0.entry(agent.clone()).or_default();
        if answer.is_none() {
            own.waiting.insert(serial, key);
            return;
        }
        own.waiting.remove(&serial);
        own.ended.push_back(key);
        let surplus = own.ended.len().saturating_sub(KEPT);
        own.ended.drain(..surplus).for_each(|oldest| system.set_note(note(&agent, &oldest), None));
    }

    /// The keys of an agent's operations that wait.
    pub fn waiting(&self, agent: &Sym) -> impl ExactSizeIterator<Item = &String> {
        self.0.get(agent).map(|own| own.waiting.values()).unwrap_or_default()
    }

    /// Takes in the end of an operation that has waited.
    pub fn conclude(
        &mut self,
        system: &mut System,
        agent: &Sym,
        ticket: Ticket,
        end: Result<Option<Term>, Failure>,
    ) {
        let key = self.0.get(agent).and_then(|own| own.waiting.get(&ticket));
        if let Some(keyed) = key.and_then(|key| Keyed::find(system, agent, key)) {
            let answer = called(system, &keyed.results, end);
            self.keep(system, keyed.answered(&answer));
        }
    }

    /// A later agent of the same name is another one.
    pub fn remove(&mut self, system: &mut System, agent: &Sym) {
        let Some(Own { ended, waiting }) = self.0.remove(agent) else { return };
        ended
            .into_iter()
            .chain(waiting.into_values())
            .for_each(|key| system.set_note(note(agent, &key), None));
    }
}
