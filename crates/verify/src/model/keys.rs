//! Numbers states exactly, so that two get one number only if they differ in nothing but who is who.

use obligo_logic::{Sym, Term};

use super::items::Meaning;
use super::{Model, State, Zone};
use crate::IndexSet;

/// About how many bytes a set takes for an entry, beside what that points to.
const ENTRY: usize = 64;

/// A state's items are split into those about no agent and a *profile* for each agent, in which a variable stands
/// for its name. Its key is the former with the sorted profiles. Equal parts are stored once.
#[derive(Default)]
pub(crate) struct Keys {
    /// The agents that may change places.
    agents: IndexSet<Sym>,
    /// For each item that counts: the position of its agent, which is one beyond the last if it has none,
    /// and the number of its form.
    split: Vec<Option<(usize, u32)>>,
    forms: IndexSet<Term>,
    parts: IndexSet<Box<[u32]>>,
    keys: IndexSet<Box<[u32]>>,
    /// Whether an item has had two of the agents. Profiles cannot tell such states apart.
    pub is_tangled: bool,
    pub bytes: usize,
}

/// A state, but for who is who.
#[derive(Clone)]
pub(crate) struct Key {
    /// The number of the board's state.
    pub board: u32,
    /// The zone, with its clocks in an order that goes by the profiles.
    pub zone: Zone,
    /// The agents that can do only what an earlier one can, to the same effect.
    pub twins: Vec<Sym>,
}

impl Keys {
    pub fn new(agents: impl IntoIterator<Item = Sym>) -> Self {
        Self { agents: agents.into_iter().collect(), ..Self::default() }
    }

    fn split(&mut self, model: &Model<'_>, item: u32) -> Option<(usize, u32)> {
        while self.split.len() <= item as usize {
            let next = model.item(self.split.len() as u32);
            let mut agent = None;
            let form = self.anonymous(&next.term, &mut agent);
            let split = (agent.unwrap_or(self.agents.len()), self.forms.insert_full(form).0 as u32);
            self.split.push((!matches!(next.meaning, Meaning::Idle)).then_some(split));
            self.bytes += 8 * ENTRY;
        }
        self.split[item as usize]
    }

    fn anonymous(&mut self, term: &Term, agent: &mut Option<usize>) -> Term {
        let Term::Atom(name) = term else { return term.map_children(|child| self.anonymous(child, agent)) };
        let Some(position) = self.agents.get_index_of(name) else { return term.clone() };
        self.is_tangled |= agent.replace(position).is_some_and(|other| other != position);
        Term::Var(0, None)
    }

    pub fn of(&mut self, model: &Model<'_>, state: &State) -> Key {
        let mut items: Vec<(usize, u32)> =
            state.items.iter().filter_map(|item| self.split(model, *item)).collect();
        items.sort_unstable();
        // The part of an agent without items is `u32::MAX`.
        let mut parts = vec![u32::MAX; self.agents.len() + 1];
        let mut forms = Vec::new();
        for own in items.chunk_by(|a, b| a.0 == b.0) {
            forms.clear();
            forms.extend(own.iter().map(|(_, form)| *form));
            parts[own[0].0] = number(&mut self.parts, &forms, &mut self.bytes);
        }
        let clocks: Vec<_> =
            state.clocks.iter().map(|clock| self.split(model, clock.item).unwrap_or_default()).collect();
        let mut order: Vec<usize> = (0..clocks.len()).collect();
        order.sort_by_key(|at| (clocks[*at].0 == self.agents.len(), parts[clocks[*at].0], clocks[*at]));
        let zone = state.zone.select(&Vec::from_iter(order.into_iter().map(Some)));
        let mut agents: Vec<usize> = (0..self.agents.len()).collect();
        agents.sort_by_key(|agent| parts[*agent]);
        let is_timed = |agent: usize| clocks.iter().any(|(own, _)| *own == agent);
        let alike = agents.windows(2).filter(|pair| parts[pair[0]] == parts[pair[1]] && !is_timed(pair[1]));
        let twins = alike.map(|pair| self.agents[pair[1]].clone()).collect();
        parts[..self.agents.len()].sort_unstable();
        Key { board: number(&mut self.keys, &parts, &mut self.bytes), zone, twins }
    }
}

fn number(set: &mut IndexSet<Box<[u32]>>, values: &[u32], bytes: &mut usize) -> u32 {
    set.get_index_of(values).unwrap_or_else(|| {
        *bytes += ENTRY + size_of_val(values);
        set.insert_full(values.into()).0
    }) as u32
}
