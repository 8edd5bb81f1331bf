//! Which steps of a state have to be taken there, and which can wait for the states after those.

mod envelope;
mod footprint;
mod objection;
mod sealed;
mod wiring;

use envelope::Present;
use footprint::{Footprint, footprints};
use objection::Objection;
use obligo_norm_engine::Consequence;
use wiring::{Wiring, fall, rise};

use crate::model::{Act, Model, State};

/// Finds stubborn sets of classes from what the compiled program reads and writes.
///
/// Some of the classes that have a step are *held*, and the [envelope](envelope::Envelope) tells what all the others may do
/// meanwhile. The held ones are enough for a state if, all over that envelope,
///
/// - their steps stay the same,
/// - none of their steps takes away another step,
/// - and each gives the same state before another step as after it.
///
/// The last two are not asked of a step that a held reset wipes out, or that a held release makes needless
/// for good. Where one fails, the class that the trouble goes back to is held too.
///
/// Every set grows from a *seed*, a class of [progress](Act::is_progress) that makes false no node which the
/// search looks for. Progress cannot go on for ever, so no step is put off for ever. And it is dutiful, so a
/// state that is left out leads by dutiful steps to one that is kept. If the first cannot finish the scheme
/// then neither can the second, and what is looked for in the first still holds in the second.
pub(crate) struct Independence {
    wiring: Wiring,
    footprints: Vec<Footprint>,
    /// For each signal, the classes to which it may give a step.
    woken: Vec<Vec<usize>>,
    /// For each class, those of the same goal, which are held along with it.
    siblings: Vec<Vec<usize>>,
    /// For each class, those whose steps make no difference if one of its own follows.
    superseded: Vec<Vec<usize>>,
    acts: Vec<Act>,
    wait: Option<usize>,
    /// Whether a norm of the specification's own may refuse a step.
    is_regimented: bool,
}

impl Independence {
    /// `None` if no two steps are known to be independent.
    pub fn new(model: &Model<'_>) -> Option<Self> {
        let (wiring, footprints) = footprints(model)?;
        let mut woken = vec![Vec::new(); wiring.targets.len()];
        for (class, Footprint { gate, reads, .. }) in footprints.iter().enumerate() {
            let signals = reads.iter().flat_map(|node| [rise(*node), fall(*node)]).chain(gate.map(rise));
            signals.for_each(|signal| woken[signal as usize].push(class));
        }
        let siblings = model.classes.iter().enumerate().map(|(at, class)| match class.act {
            Act::Commit | Act::Wait => vec![at],
            _ => model.goals[class.owner].classes.clone(),
        });
        let mut norms = model.rehearsal.start().program().norms();
        let superseded =
            (0..footprints.len()).map(|class| sealed::superseded(model, &wiring, &footprints, class));
        Some(Self {
            superseded: superseded.collect(),
            wiring,
            footprints,
            woken,
            siblings: siblings.collect(),
            acts: model.classes.iter().map(|class| class.act).collect(),
            wait: model.wait,
            is_regimented: norms.any(|norm| matches!(norm.consequence, Consequence::Fail(_))),
        })
    }

    /// For each class, whether its steps have to be taken in a state. `enabled` says which have any, and
    /// `sought` are the nodes whose being true must not be missed.
    pub fn stubborn(&self, state: &State, enabled: &[bool], sought: &[u32]) -> Vec<bool> {
        let size = |set: &[bool]| set.iter().filter(|held| **held).count();
        let (mut best, mut tried, mut present) = (enabled.to_vec(), vec![false; enabled.len()], None);
        for seed in (0..enabled.len()).filter(|class| enabled[*class] && self.acts[*class].is_progress()) {
            let (mut held, mut next, mut rounds) = (vec![false; enabled.len()], seed, 0);
            // A set that takes in an earlier seed is unlikely to be smaller than that one's.
            while !tried[next] {
                self.siblings[next].iter().for_each(|class| held[*class] = enabled[*class]);
                if size(&held) >= size(&best) {
                    break;
                }
                let present = present.get_or_insert_with(|| Present::new(self, state, enabled));
                match present.objection(&held, seed, sought) {
                    Objection::None if rounds == 0 => return held,
                    Objection::None => best.clone_from(&held),
                    Objection::From(class) => next = class,
                    Objection::Final => break,
                }
                rounds += 1;
            }
            self.siblings[seed].iter().for_each(|class| tried[*class] = true);
        }
        best
    }

    /// Whether a node may come to be true from a state on, if the `barred` classes take no step.
    pub fn may_come(&self, state: &State, enabled: &[bool], barred: &[bool], node: u32) -> bool {
        let present = Present::new(self, state, enabled);
        present.is_true(node) || present.envelope(barred, &[]).cause(rise(node)).is_some()
    }
}
