//! A caller's way to the system, for HTTP and MCP alike.

use std::sync::Arc;
use std::time::Duration;

use obligo_logic::Sym;
use tokio::sync::oneshot;

use crate::extract::Key;
use crate::model::{Call, Called, Letter, Sent};
use crate::office::{Clerk, Operation, Request, Sending};
use crate::passes::Pass;
use crate::problem::{Code, Outcome, Problem};
use crate::server::Shared;

const MAX_WAIT: f64 = 60.0;
const OPERATION_WAIT: f64 = 30.0;

/// Somebody whose token is known.
#[derive(Clone)]
pub struct Session {
    pub shared: Arc<Shared>,
    pub pass: Arc<Pass>,
}

/// A length of time for which an answer may be held back.
pub fn wait(seconds: f64) -> Outcome<Duration> {
    let beyond = || Code::Invalid.saying(format!("a wait is from 0 to {MAX_WAIT} seconds, not {seconds}"));
    Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds <= MAX_WAIT).ok_or_else(beyond)
}

impl Session {
    /// Has something done between two rounds.
    pub async fn ask<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Clerk) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let mut act = Some(act);
        self.submit(None, move |clerk| act.take().map(|act| act(clerk)).transpose()).await
    }

    /// Looks again each time that something has come for an agent, until the result will do or the time is up.
    pub async fn watch<T: Send + 'static>(
        &self,
        (agent, wait): (&Sym, Duration),
        look: impl Fn(&mut Clerk) -> Outcome<T> + Clone + Send + 'static,
        will_do: impl Fn(&T) -> bool + Send + 'static,
    ) -> Outcome<T> {
        if !wait.is_zero() {
            let look = look.clone();
            let found = self
                .submit(Some(agent.clone()), move |clerk| look(clerk).map(|own| Some(own).filter(&will_do)));
            if let Ok(outcome) = tokio::time::timeout(wait, found).await {
                return outcome;
            }
        }
        self.ask(look).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        awaited: Option<Sym>,
        attempt: impl FnMut(&mut Clerk) -> Outcome<Option<T>> + Send + 'static,
    ) -> Outcome<T> {
        let (reply, answer) = oneshot::channel();
        // If the run has ended, the request is dropped, and its reply with it.
        let _ =
            self.shared.errands.send(Box::new(Request { pass: self.pass.clone(), awaited, attempt, reply }));
        self.shared.bell.ring();
        answer.await.unwrap_or_else(|_| Err(Problem::stopped()))
    }

    pub async fn call(&self, agent: Sym, call: Call, Key(key): Key) -> Outcome<Called> {
        let wait = wait(call.wait.unwrap_or(OPERATION_WAIT))?;
        let operation = Operation::read(agent.clone(), call, key, &self.pass)?;
        match self.ask(move |clerk| clerk.call(operation)).await? {
            Called::Waiting { key } if !wait.is_zero() => {
                let own = agent.clone();
                let look = move |clerk: &mut Clerk| clerk.progress(&own, &key);
                self.watch((&agent, wait), look, |called| matches!(called, Called::Done { .. })).await
            }
            called => Ok(called),
        }
    }

    pub async fn send(&self, agent: Sym, letter: Letter, Key(key): Key) -> Outcome<Sent> {
        let sending = Sending::read(agent, letter, key, &self.pass)?;
        self.ask(move |clerk| clerk.send(sending)).await
    }
}
