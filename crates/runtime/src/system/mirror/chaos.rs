//! Crashes at seeded moments.

use serde::{Deserialize, Serialize};

use super::System;
use super::crash::Victim;

/// A round has about this fraction of the crashes that are left.
const PACE: u64 = 24;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Chaos {
    left: u64,
    /// The state of its own random stream.
    random: u64,
}

impl System {
    /// Crashes so many workers, clones and monitors in the coming rounds, but never the last copy of one.
    /// The seed decides which and when.
    pub fn set_chaos(&mut self, crashes: u64) {
        self.control.staff.chaos = Chaos { left: crashes, random: !self.control.seed };
    }

    /// How many of those crashes have not happened.
    pub fn chaos_left(&self) -> u64 {
        self.control.staff.chaos.left
    }

    /// Strikes ahead of a round, which its victims then miss.
    #[cold]
    pub(in crate::system) fn wreak_chaos(&mut self) {
        let (pairs, Chaos { left, random }) =
            (self.mirroring.by_board.len(), self.control.staff.chaos.clone());
        if left == 0 || pairs == 0 || self.ready.is_empty() {
            return;
        }
        let mut random = fastrand::Rng::with_seed(random);
        let tries = left.max(PACE / 4).saturating_add(random.u64(..PACE)) / PACE;
        let mut struck = 0;
        for _ in 0..tries.min(left).min(2 + pairs as u64 / 4) {
            let copies = 2 * (pairs + self.control.staff.watches.len());
            let copy = random.u64(..copies as u64) as usize;
            let victim = match self.mirroring.by_board.get_index(copy / 2).map(|(_, address)| address) {
                Some(address) if copy.is_multiple_of(2) => Victim::Worker(*address),
                Some(address) => Victim::Clone(*address),
                None => Victim::Monitor(copy / 2 - pairs, copy % 2),
            };
            struck += u64::from(self.can_spare(victim) && self.strike(victim).is_ok());
        }
        self.control.staff.chaos = Chaos { left: left - struck, random: random.get_seed() };
    }
}
