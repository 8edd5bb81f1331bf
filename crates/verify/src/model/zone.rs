//! All the ages that the running deadlines may have, without absolute time.

use obligo_logic::Time;

const UNBOUNDED: Time = Time::MAX;

/// The most sets of clocks that may be next to run out.
const MOST_CASES: usize = 1024;

/// A difference bound matrix over clocks that count whole milliseconds.
///
/// Clock 0 is always zero, and clock `i` is the age of an instance. The entry `(i, j)` is the most by which
/// `i` can exceed `j`. Every entry is as tight as the others allow, so equal zones are equal matrices. A
/// zone without clocks has no entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Zone(Box<[Time]>);

impl Zone {
    fn side(&self) -> usize {
        self.0.len().isqrt()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// The zone of some of its clocks in a new order, and of new ones (`None`) that start now.
    pub fn select(&self, clocks: &[Option<usize>]) -> Self {
        if clocks.is_empty() {
            return Self::default();
        }
        let side = self.side();
        let old = || std::iter::once(0).chain(clocks.iter().map(|clock| clock.map_or(0, |at| at + 1)));
        let entry = |i: usize, j: usize| self.0.get(i * side + j).copied().unwrap_or(0);
        Self(old().flat_map(|i| old().map(move |j| entry(i, j))).collect())
    }

    /// Lets any time pass.
    fn elapse(&mut self) {
        let side = self.side();
        (1..side).for_each(|clock| self.0[clock * side] = UNBOUNDED);
    }

    /// Keeps the ages at which `i` exceeds `j` by at most this much. Says whether any are left.
    fn constrain(&mut self, i: usize, j: usize, most: Time) -> bool {
        let side = self.side();
        let sum =
            |a: Time, b: Time| if a == UNBOUNDED || b == UNBOUNDED { UNBOUNDED } else { a.saturating_add(b) };
        if sum(most, self.0[j * side + i]) < 0 {
            return false;
        }
        for (from, to) in (0..side).flat_map(|from| (0..side).map(move |to| (from, to))) {
            let through = sum(sum(self.0[from * side + i], most), self.0[j * side + to]);
            self.0[from * side + to] = self.0[from * side + to].min(through);
        }
        true
    }

    /// Lets time pass until just before a clock reaches its length.
    pub fn linger(mut self, lengths: impl Iterator<Item = Time>) -> Self {
        self.elapse();
        for (clock, length) in (1..).zip(lengths) {
            self.constrain(clock, 0, length - 1);
        }
        self
    }

    /// Each set of clocks that can be the first to reach their lengths, with the zone at that moment.
    /// `None` if there are too many.
    pub fn expiries(&self, lengths: &[Time]) -> Option<Vec<(Vec<usize>, Self)>> {
        let mut start = self.clone();
        start.elapse();
        let mut cases = vec![(Vec::new(), start)];
        for (at, length) in lengths.iter().enumerate() {
            let split = |(due, mut zone): (Vec<usize>, Self)| {
                let mut reached = zone.clone();
                let is_due = reached.constrain(at + 1, 0, *length) && reached.constrain(0, at + 1, -length);
                let with = is_due.then(|| ([&due[..], &[at]].concat(), reached));
                zone.constrain(at + 1, 0, length - 1).then_some((due, zone)).into_iter().chain(with)
            };
            cases = cases.into_iter().flat_map(split).collect();
            if cases.len() > MOST_CASES {
                return None;
            }
        }
        cases.retain(|(due, _)| !due.is_empty());
        Some(cases)
    }

    /// Whether it has all the ages that another zone of the same clocks has.
    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own >= other)
    }
}
