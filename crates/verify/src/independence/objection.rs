//! Whether the classes that are held are enough for a state.

use super::envelope::{Envelope, Present};
use super::footprint::Footprint;
use super::wiring::{Kind, fall, rise};
use crate::model::Act;

/// Why the held classes are not enough.
pub(super) enum Objection {
    None,
    /// Because of what this class may lead to.
    From(usize),
    /// Holding more would not help.
    Final,
}

impl Present<'_> {
    pub fn objection(&self, held: &[bool], seed: usize, sought: &[u32]) -> Objection {
        let envelope = self.envelope(held, &[]);
        for class in (0..held.len()).filter(|class| held[*class]) {
            let Footprint { gate, reads, .. } = &self.graph.footprints[class];
            if let Some(cause) = reads.iter().chain(gate).find_map(|node| envelope.changer(*node)) {
                return Objection::From(cause);
            }
            let mut after = envelope.clone();
            let caused = self.spread(class, &mut after);
            let falsifies =
                |node: u32| caused[fall(node) as usize] && self.may_falsify(class, node, held, &envelope);
            let clashes = |(other, _): &(usize, usize)| {
                let is_moot = class != seed
                    && (self.graph.superseded[class].contains(other) || self.wipes(class, *other, &envelope));
                !is_moot
                    && (self.may_clash(class, *other, &caused, &after)
                        || self.graph.footprints[*other].gate.is_some_and(falsifies))
            };
            if let Some(cause) = envelope
                .possible()
                .find(clashes)
                .map(|(_, cause)| cause)
                .or_else(|| self.clock_setter(&caused, &envelope))
            {
                return Objection::From(cause);
            }
            for node in sought.iter().filter(|_| class == seed) {
                let cause = envelope.cause(rise(*node));
                if (cause.is_some() || self.is_true(*node)) && falsifies(*node) {
                    return cause.map_or(Objection::Final, Objection::From);
                }
            }
        }
        Objection::None
    }

    /// Whether a class is a reset that leaves no mark of what another does in the envelope.
    fn wipes(&self, class: usize, other: usize, envelope: &Envelope) -> bool {
        let (own, theirs) = (&self.graph.footprints[class], &self.graph.footprints[other]);
        let changes = |node: &u32| touches(&theirs.cone, *node) && envelope.changer(*node).is_some();
        let asserted = theirs.furthers.iter().chain(&theirs.hinders).copied().filter(changes);
        matches!(self.graph.acts[class], Act::Reset | Act::AskAgain)
            && theirs
                .writes
                .iter()
                .map(|signal| signal / 2)
                .chain(asserted)
                .all(|node| own.writes.contains(&fall(node)))
            && !self.graph.wiring.observed.iter().chain(self.clocks()).any(changes)
    }

    /// Whether a step of a class may make a node false, in a state of the envelope in which that is true.
    fn may_falsify(&self, class: usize, node: u32, held: &[bool], envelope: &Envelope) -> bool {
        let mut absent = self.graph.wiring.excluded_by(node);
        absent.retain(|fact| envelope.cause(rise(*fact)).is_some());
        // A fact that nothing removes has been absent all the way to such a state.
        let is_lasting = |fact: &u32| {
            !envelope.possible().any(|(other, _)| self.graph.footprints[other].cone[fall(*fact) as usize])
        };
        let lasting: Vec<u32> = absent.iter().copied().filter(is_lasting).collect();
        let mut narrower = self.envelope(held, &lasting);
        if lasting.len() < absent.len() {
            narrower = self.without(&narrower, &absent);
        }
        (self.is_true(node) || narrower.cause(rise(node)).is_some())
            && self.spread(class, &mut narrower)[fall(node) as usize]
    }

    /// Whether the order of a held class, which has `caused` these signals, and another may count.
    fn may_clash(&self, class: usize, other: usize, caused: &[bool], after: &Envelope) -> bool {
        let (own, theirs) = (&self.graph.footprints[class], &self.graph.footprints[other]);
        let meet = |a: &[u32], b: &[u32]| a.iter().any(|node| b.contains(node));
        let is_remembered = |theirs: &[bool]| {
            let restarts = |node: &u32| {
                self.is_true(*node) && caused[fall(*node) as usize] && theirs[rise(*node) as usize]
            };
            self.clocks().iter().any(restarts) || self.is_order_observed(caused, theirs, after)
        };
        theirs.reads.iter().any(|node| touches(caused, *node))
            || own.writes.iter().any(|signal| theirs.writes.contains(&(signal ^ 1)))
            || meet(&own.hinders, &theirs.furthers)
            || meet(&theirs.hinders, &own.furthers)
            || is_remembered(&theirs.cone) && is_remembered(&self.spread(other, &mut after.clone()))
    }

    /// Whether a norm with a memory may see both changes, and they are not one and the same.
    fn is_order_observed(&self, caused: &[bool], cone: &[bool], after: &Envelope) -> bool {
        let changing = || self.graph.wiring.observed.iter().filter(|node| after.changer(**node).is_some());
        let signals = || changing().flat_map(|node| [rise(*node) as usize, fall(*node) as usize]);
        let Some(first) = signals().find(|signal| caused[*signal]) else { return false };
        let is_single = || {
            let is_atom = !matches!(self.graph.wiring.kinds[first / 2], Kind::Cell);
            is_atom
                && !self.graph.is_regimented
                && signals().all(|signal| signal == first || !(caused[signal] || cone[signal]))
        };
        signals().any(|signal| cone[signal]) && !is_single()
    }

    /// The nodes that decide which deadlines run.
    fn clocks(&self) -> &[u32] {
        self.graph.wait.map_or(&[], |wait| &self.graph.footprints[wait].reads)
    }

    /// What else may start or stop a clock, if these signals may.
    fn clock_setter(&self, caused: &[bool], envelope: &Envelope) -> Option<usize> {
        let clocks = Some(self.clocks()).filter(|all| all.iter().any(|node| touches(caused, *node)))?;
        clocks.iter().find_map(|node| envelope.changer(*node))
    }
}

fn touches(signals: &[bool], node: u32) -> bool {
    signals[rise(node) as usize] || signals[fall(node) as usize]
}
