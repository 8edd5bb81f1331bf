//! Gives each step of a run a time, at which just the deadlines that the run misses have passed.

use obligo_logic::Time;
use rustc_hash::FxHashMap;

use super::Run;
use crate::model::Deed;
use crate::stage::START;

/// The earliest time for each step. The zones of the run's states show that there are such times.
pub(super) fn times(run: &Run) -> Vec<Time> {
    // `(a, b, gap)`: moment `b` is at least `gap` after moment `a`. Moment 0 is the start.
    let mut constraints: Vec<(usize, usize, Time)> = Vec::new();
    let mut started = FxHashMap::default();
    let states = std::iter::once(&run.start).chain(run.steps.iter().map(|(_, state)| state));
    for (at, (before, (step, _))) in states.zip(&run.steps).enumerate() {
        constraints.push((at, at + 1, 0));
        started.retain(|serial, _| before.clocks.iter().any(|clock| clock.serial == *serial));
        for clock in &before.clocks {
            let since = *started.entry(clock.serial).or_insert(at);
            if matches!(&step.deed, Deed::Wait(items, _) if items.contains(&clock.item)) {
                constraints.extend([(since, at + 1, clock.length), (at + 1, since, -clock.length)]);
                started.remove(&clock.serial);
            } else {
                constraints.push((at + 1, since, 1 - clock.length));
            }
        }
    }
    let mut times = vec![START; run.len() + 1];
    for _ in 0..=run.len() {
        let before = times.clone();
        constraints.iter().for_each(|(a, b, gap)| times[*b] = times[*b].max(times[*a].saturating_add(*gap)));
        if times == before {
            break;
        }
    }
    times.split_off(1)
}
