//! Who a token stands for, and how often it may call.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use dashmap::DashMap;
use obligo_logic::Sym;
use sha2::{Digest, Sha256};

use crate::model::Grant;
use crate::problem::{Bound, Code, Outcome, quoted};

const SECOND: u64 = 1_000_000_000;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(2 * bytes.len()), |mut text, byte| {
        // Writing to a string cannot fail.
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// SHA-256, in hexadecimal.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// What a token allows.
pub struct Pass {
    /// The outside agent, or `None` for the operator.
    pub agent: Option<Sym>,
    pub grant: Grant,
    is_revoked: AtomicBool,
    /// The time in nanoseconds up to which its requests have used up its rate.
    spent: AtomicU64,
}

impl Pass {
    /// A request that was let in may be served after its token has gone.
    pub fn check(&self) -> Outcome {
        if self.is_revoked.load(Ordering::Relaxed) {
            return Err(Code::Unauthorized.saying("the token's agent has ended, or has a new token"));
        }
        Ok(())
    }

    pub fn require_operator(&self) -> Outcome {
        match &self.agent {
            Some(_) => Err(Code::Forbidden.saying("only the operator's token allows this")),
            None => Ok(()),
        }
    }

    /// The agent with this name, if the pass is its own or the operator's.
    pub fn as_agent(&self, name: &str) -> Outcome<Sym> {
        match &self.agent {
            Some(own) if own.as_str() == name => Ok(own.clone()),
            Some(own) => {
                Err(Code::Forbidden.saying(format!("this is the token of `{own}`, not of {}", quoted(name))))
            }
            None => Ok(Sym::new(name)),
        }
    }
}

/// The passes, by the fingerprints of their tokens. A look-up thus tells nothing of a token by its timing.
pub struct Passes {
    all: DashMap<String, Arc<Pass>>,
    max_rate: u32,
    start: Instant,
}

impl Passes {
    pub fn new(max_rate: u32) -> Self {
        Self { all: DashMap::new(), max_rate, start: Instant::now() }
    }

    pub fn issue(&self, fingerprint: String, agent: Option<Sym>, grant: Grant) {
        let (is_revoked, spent) = Default::default();
        self.all.insert(fingerprint, Arc::new(Pass { agent, grant, is_revoked, spent }));
    }

    pub fn revoke(&self, fingerprint: &str) {
        if let Some((_, pass)) = self.all.remove(fingerprint) {
            pass.is_revoked.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_operator(&self, token: &str) -> bool {
        self.all.get(&fingerprint(token)).is_some_and(|pass| pass.agent.is_none())
    }

    /// Lets one request in. A token may use a second's worth of its rate at once.
    pub fn admit(&self, token: &str) -> Outcome<Arc<Pass>> {
        let pass = self.all.get(&fingerprint(token)).map(|found| found.clone());
        let pass = pass.ok_or_else(|| Code::Unauthorized.saying("this run does not know the token"))?;
        let Some(cost) = SECOND.checked_div(self.max_rate.into()) else { return Ok(pass) };
        let now = self.start.elapsed().as_nanos() as u64;
        let spend = |spent: u64| Some(spent.max(now) + cost).filter(|spent| *spent <= now + SECOND);
        match pass.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend) {
            Ok(_) => Ok(pass),
            Err(_) => Err(Bound::Rate.hit(format!(
                "a token may make {} requests a second; `--max-rate` sets that",
                self.max_rate
            ))),
        }
    }
}
