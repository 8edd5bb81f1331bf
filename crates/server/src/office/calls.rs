//! Operations from outside.

use obligo_artifacts::{Failure, Kind};
use obligo_logic::{Sym, Term, atom, literal};

use super::keys::{Keyed, called};
use super::{Clerk, rights};
use crate::model::{Call, Called};
use crate::passes::{Pass, fingerprint};
use crate::problem::{Bound, Code, Outcome, quoted};
use crate::terms::{self, Reader};

const MAX_WAITING: usize = 1000;

/// A call that has been read, which is done off the system's thread.
pub struct Operation {
    agent: Sym,
    artifact: Option<String>,
    term: Term,
    if_owed: Option<u64>,
    /// With the fingerprint of the request.
    key: Option<(String, String)>,
}

impl Operation {
    pub fn read(agent: Sym, call: Call, key: Option<String>, pass: &Pass) -> Outcome<Self> {
        let mut reader = Reader::default();
        let read = |(argument, at)| reader.read(argument, format_args!("argument {at}"));
        let arguments = call.arguments.iter().zip(1..).map(read).collect::<Outcome<_>>()?;
        let term = terms::literal(&call.operation, arguments)?;
        rights::check_data(pass, &term)?;
        let mut operation = Self { agent, artifact: call.artifact, term, if_owed: call.if_owed, key: None };
        operation.key = key.map(|key| (key, operation.fingerprint()));
        Ok(operation)
    }

    /// How long the caller waits is no part of the request.
    fn fingerprint(&self) -> String {
        fingerprint(serde_json::json!([self.artifact, self.term.to_string(), self.if_owed]).to_string())
    }
}

impl Clerk<'_> {
    pub fn call(&mut self, mut operation: Operation) -> Outcome<Called> {
        let agent = self.find_actor(&operation.agent)?;
        if let Some(key) = &operation.key
            && let Some(earlier) = Keyed::earlier(self.system, &agent, key)?
        {
            return earlier.repeat();
        }
        let addressed = self.admit(&operation)?;
        let serial = self.books.next_serial();
        let arguments = operation.term.args().iter().enumerate();
        let results: Vec<_> = arguments.filter(|(_, own)| own.is_variable()).map(|(at, _)| at).collect();
        let end = if self.books.keys.waiting(&agent).len() < MAX_WAITING {
            self.system.begin(&agent, serial, addressed)
        } else {
            // It is taken back if it would have to wait too.
            match self.system.perform(&agent, &addressed) {
                Err(failure) if failure.reason == Some(atom!("would_wait")) => {
                    return Err(Bound::WaitingOperations
                        .hit(format!("`{agent}` has {MAX_WAITING} operations that wait")));
                }
                end => Some(end),
            }
        };
        let answer = end.map(|end| called(self.system, &results, end));
        let ((key, fingerprint), answer) = match (operation.key.take(), answer) {
            (Some(key), answer) => (key, answer),
            (None, Some(answer)) => return answer,
            (None, None) => ((format!("waiting-{serial}"), operation.fingerprint()), None),
        };
        let keyed = Keyed { agent, key: key.clone(), serial, fingerprint, results, answer: None };
        self.books
            .keys
            .keep(self.system, if let Some(answer) = &answer { keyed.answered(answer) } else { keyed });
        answer.unwrap_or(Ok(Called::Waiting { key }))
    }

    /// The operation with the id of its artifact, if it may be carried out now.
    fn admit(&self, Operation { agent, artifact, term, if_owed, .. }: &Operation) -> Outcome<Term> {
        if let Some(number) = if_owed
            && self.books.ledger.get(*number).is_none_or(|owed| owed.agent.as_ref() != Some(agent))
        {
            return Err(
                Code::NotOwed.saying(format!("`{agent}` has no obligation {number}, so nothing was done"))
            );
        }
        let artifact = artifact.as_deref().map(|name| self.find_artifact(name, None)).transpose()?;
        rights::check_operation(self.pass, artifact, term)?;
        let Some(artifact) = artifact else { return Ok(term.clone()) };
        let takes_name =
            matches!(artifact.kind(), Kind::Group | Kind::Scheme) && term.shape().0 != "admCommand";
        Ok(term.edit(|parts| {
            parts.annotations.push(literal!("artifact_id", artifact.handle()));
            // The board would do this too, but traces and explanations then show a name as it is written.
            if let Some(name @ Term::Str(_)) = parts.args.first_mut().filter(|_| takes_name) {
                *name = Sym::known(&name.text()).into();
            }
        }))
    }

    fn keyed(&self, agent: &Sym, key: &str) -> Outcome<Keyed> {
        let unknown = || Code::NotFound.saying(format!("{} has no request {}", quoted(agent), quoted(key)));
        Keyed::find(self.system, agent, key).ok_or_else(unknown)
    }

    pub fn waiting_keys(&self, agent: &Sym) -> Vec<String> {
        let mut keys: Vec<_> = self.books.keys.waiting(agent).cloned().collect();
        keys.sort();
        keys
    }

    /// How far the operation with a key has got.
    pub fn progress(&self, agent: &Sym, key: &str) -> Outcome<Called> {
        self.keyed(agent, key)?.repeat()
    }

    pub fn withdraw(&mut self, agent: &Sym, key: &str) -> Outcome {
        let keyed = self.keyed(agent, key)?;
        if keyed.answer.is_some() {
            return Err(Code::Conflict.saying("the operation has ended already"));
        }
        self.system.withdraw(agent, keyed.serial);
        let end = Failure::new("the operation was withdrawn; if it had taken a step, it goes on to its end");
        self.books.keys.conclude(self.system, agent, keyed.serial, Err(end));
        self.books.stirred.push(agent.clone());
        Ok(())
    }
}
