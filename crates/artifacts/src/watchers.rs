//! The percepts that suspended intentions wait for.

use obligo_logic::{Sym, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::observe::{Wanted, wanted};
use crate::{Interest, Want};

/// A functor and an arity, and perhaps the position and value of an argument.
type Topic = (Sym, usize, Option<(usize, Term)>);

/// The percepts that suspended intentions wait for, found by their first bound argument.
#[derive(Default)]
pub(crate) struct Watchers {
    pub by_agent: FxHashMap<Sym, Vec<Interest>>,
    by_topic: FxHashMap<Topic, FxHashSet<Sym>>,
    /// For each functor and arity, how many interests look at each set of arguments.
    pub counts: FxHashMap<(Sym, usize), FxHashMap<Wanted, usize>>,
}

fn topic(interest: &Interest) -> Topic {
    let value = interest.args.iter().enumerate().find_map(|(at, want)| match want {
        Want::Value(value) => Some((at, value.clone())),
        _ => None,
    });
    (interest.name.clone(), interest.args.len(), value)
}

impl Watchers {
    pub fn set(&mut self, agent: &Sym, interests: Vec<Interest>) {
        for old in self.by_agent.remove(agent).into_iter().flatten() {
            let (topic, bits, predicate) = (topic(&old), wanted(&old), (old.name, old.args.len()));
            if self.by_topic.get_mut(&topic).is_some_and(|agents| agents.remove(agent) && agents.is_empty()) {
                self.by_topic.remove(&topic);
            }
            let Some(counts) = self.counts.get_mut(&predicate) else { continue };
            if *counts.entry(bits).and_modify(|count| *count -= 1).or_default() == 0 {
                counts.remove(&bits);
            }
            if counts.is_empty() {
                self.counts.remove(&predicate);
            }
        }
        for new in &interests {
            self.by_topic.entry(topic(new)).or_default().insert(agent.clone());
            *self
                .counts
                .entry((new.name.clone(), new.args.len()))
                .or_default()
                .entry(wanted(new))
                .or_default() += 1;
        }
        if !interests.is_empty() {
            self.by_agent.insert(agent.clone(), interests);
        }
    }

    #[inline]
    pub fn any(&self, name: &Sym, arity: usize) -> bool {
        !self.counts.is_empty() && self.counts.contains_key(&(name.clone(), arity))
    }

    /// The agents that may be waiting for a percept.
    pub fn of<'w>(&'w self, name: &'w Sym, args: &'w [Term]) -> impl Iterator<Item = &'w Sym> {
        let values = args.iter().cloned().enumerate().map(Some).chain([None]);
        values.filter_map(move |value| self.by_topic.get(&(name.clone(), args.len(), value))).flatten()
    }
}
