//! An agent's random numbers.

use std::cell::Cell;

use obligo_logic::Sym;
use serde::{Deserialize, Serialize};

use crate::plan::hash_text;

const MULTIPLIER: u64 = 0x5_DEEC_E66D;

/// The linear congruential generator that Java specifies, so that `.set_random_seed` gives the numbers
/// that it gives in Jason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Random(Cell<u64>);

impl Random {
    pub fn with_seed(seed: u64) -> Self {
        Self(Cell::new(seed ^ MULTIPLIER))
    }

    /// A stream that has nothing in common with that of another seed or name.
    pub fn of_agent(seed: u64, name: &Sym) -> Self {
        let stir = |bits| fastrand::Rng::with_seed(bits).u64(..);
        Self::with_seed(stir(stir(seed) ^ hash_text(name.as_str())))
    }

    fn bits(&self, count: u32) -> u64 {
        self.0.set(self.0.get().wrapping_mul(MULTIPLIER).wrapping_add(11) & ((1 << 48) - 1));
        self.0.get() >> (48 - count)
    }

    /// 53 random bits, at the top.
    pub fn next(&self) -> u64 {
        (self.bits(26) << 27 | self.bits(27)) << 11
    }
}
