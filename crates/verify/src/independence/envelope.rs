//! All that may change from a state on, while some classes of steps are held back.

use super::Independence;
use super::wiring::{Kind, Signal, fall, rise};
use crate::model::State;

/// In place of a class: nothing brings it about.
const NONE: u32 = u32::MAX;

/// A state, as the graph sees it.
pub(super) struct Present<'p> {
    pub graph: &'p Independence,
    /// For each class, whether it has a step now.
    pub enabled: &'p [bool],
    /// For each signal, how many of its sources must come for it to come; [`NONE`] if it cannot, as when a
    /// node that is true would rise.
    slack: Vec<u32>,
}

/// The signals that may come and the classes that may get a step, each with the class, enabled now, that
/// it goes back to. It errs only by having too many.
#[derive(Clone)]
pub(super) struct Envelope {
    signals: Vec<u32>,
    classes: Vec<u32>,
    /// For each signal, how many of its sources may come.
    counts: Vec<u32>,
}

impl Envelope {
    pub fn cause(&self, signal: Signal) -> Option<usize> {
        Some(self.signals[signal as usize]).filter(|class| *class != NONE).map(|class| class as usize)
    }

    /// What may change a node.
    pub fn changer(&self, node: u32) -> Option<usize> {
        self.cause(rise(node)).or_else(|| self.cause(fall(node)))
    }

    /// The classes that may get a step, each with its cause.
    pub fn possible(&self) -> impl Iterator<Item = (usize, usize)> {
        self.classes
            .iter()
            .enumerate()
            .filter(|(_, cause)| **cause != NONE)
            .map(|(at, cause)| (at, *cause as usize))
    }

    /// Notes a signal, and calls `ripe` with those that have all their sources by it.
    fn raise(
        &mut self,
        present: &Present<'_>,
        signal: Signal,
        cause: u32,
        mut ripe: impl FnMut(Signal),
    ) -> bool {
        if self.signals[signal as usize] != NONE || present.slack[signal as usize] == NONE {
            return false;
        }
        self.signals[signal as usize] = cause;
        for target in &present.graph.wiring.targets[signal as usize] {
            self.counts[*target as usize] += 1;
            if self.counts[*target as usize] == present.slack[*target as usize] {
                ripe(*target);
            }
        }
        true
    }
}

impl<'p> Present<'p> {
    pub fn new(graph: &'p Independence, state: &State, enabled: &'p [bool]) -> Self {
        let slack = (0..).zip(&graph.wiring.kinds).flat_map(|(node, kind)| {
            let away = match kind {
                Kind::Cell => return [1, 1],
                Kind::Frozen => NONE,
                Kind::Solved | Kind::Stored => 1,
                Kind::Gate(threshold, inputs) => {
                    let count = inputs
                        .iter()
                        .filter(|(input, negated)| state.engine.signal(*input) != *negated)
                        .count() as u32;
                    if count < *threshold { threshold - count } else { count - threshold + 1 }
                }
            };
            if state.engine.signal(node) { [NONE, away] } else { [away, NONE] }
        });
        Self { graph, enabled, slack: slack.collect() }
    }

    pub fn is_true(&self, node: u32) -> bool {
        self.slack[rise(node) as usize] == NONE && self.slack[fall(node) as usize] != NONE
    }

    fn empty(&self) -> Envelope {
        let signals = self.slack.len();
        Envelope {
            signals: vec![NONE; signals],
            classes: vec![NONE; self.enabled.len()],
            counts: vec![0; signals],
        }
    }

    /// What the classes that are not `held` may do, on the ways on which none of the `absent` facts comes.
    pub fn envelope(&self, held: &[bool], absent: &[u32]) -> Envelope {
        let (mut envelope, mut pending) = (self.empty(), Vec::new());
        let admit = |envelope: &mut Envelope, pending: &mut Vec<(Signal, u32)>, class: usize, cause: u32| {
            if !held[class] && envelope.classes[class] == NONE {
                envelope.classes[class] = cause;
                pending.extend(self.graph.footprints[class].writes.iter().map(|signal| (*signal, cause)));
            }
        };
        for class in (0..held.len()).filter(|class| self.enabled[*class]) {
            admit(&mut envelope, &mut pending, class, class as u32);
        }
        while let Some((signal, cause)) = pending.pop() {
            let is_barred = matches!(self.graph.wiring.kinds[signal as usize / 2], Kind::Stored)
                && absent.contains(&(signal / 2));
            if is_barred || !envelope.raise(self, signal, cause, |target| pending.push((target, cause))) {
                continue;
            }
            for class in &self.graph.woken[signal as usize] {
                let gate = self.graph.footprints[*class].gate;
                if gate.is_some_and(|gate| self.is_true(gate) || envelope.cause(rise(gate)).is_some()) {
                    admit(&mut envelope, &mut pending, *class, cause);
                }
            }
        }
        envelope
    }

    /// The part of an envelope that takes in the states in which some facts are absent, whatever came before.
    pub fn without(&self, wider: &Envelope, absent: &[u32]) -> Envelope {
        let is_source = |signal: &Signal| {
            matches!(self.graph.wiring.kinds[*signal as usize / 2], Kind::Stored | Kind::Cell)
        };
        let sources =
            (0..self.slack.len() as u32).filter(|signal| wider.cause(*signal).is_some()).filter(is_source);
        let mut pending: Vec<Signal> = sources.filter(|signal| !absent.contains(&(signal / 2))).collect();
        let mut envelope = self.empty();
        while let Some(signal) = pending.pop() {
            envelope
                .raise(self, signal, 0, |target| pending.extend(Some(target).filter(|own| !is_source(own))));
        }
        envelope
    }

    /// For each signal, whether a step of a class may bring it about in some state of an envelope. The
    /// envelope then has the states after that step too.
    pub fn spread(&self, class: usize, envelope: &mut Envelope) -> Vec<bool> {
        let mut caused = vec![false; self.slack.len()];
        // What has reached a node, which passes it on once it is known that the node may change.
        let mut reached = caused.clone();
        let mut pending = self.graph.footprints[class].writes.clone();
        pending.iter().for_each(|signal| envelope.counts[*signal as usize] += 1);
        while let Some(signal) = pending.pop() {
            reached[signal as usize] = true;
            if envelope.counts[signal as usize] >= self.slack[signal as usize] {
                envelope.raise(self, signal, class as u32, |_| {});
            }
            if envelope.changer(signal / 2).is_none() {
                continue;
            }
            for own in [signal, signal ^ 1] {
                if reached[own as usize] && !std::mem::replace(&mut caused[own as usize], true) {
                    pending.extend(&self.graph.wiring.targets[own as usize]);
                }
            }
        }
        caused
    }
}
