//! Takes the steps of a state that symmetry and independence leave.

use obligo_artifacts::Failure;
use obligo_logic::{Sym, sym};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Options;
use crate::independence::Independence;
use crate::model::{Act, Alarm, Conduct, Deed, Key, Keys, Model, Move, State};

/// The most states that are looked at to tell whether one state can still finish.
const MOST_AHEAD: usize = 5000;

pub(crate) struct Explorer<'s> {
    pub model: Model<'s>,
    pub keys: Keys,
    independence: Option<Independence>,
    /// For some states of the board, whether no steps as good as a conduct finish the scheme from there.
    doomed: FxHashMap<(Conduct, u32), bool>,
}

/// What the steps of a state lead to.
#[derive(Default)]
pub(crate) struct Expansion {
    pub successors: Vec<(Conduct, State)>,
    pub refusals: Vec<Alarm>,
}

impl<'s> Explorer<'s> {
    pub fn new(model: Model<'s>, options: &Options) -> Self {
        let subject = model.subject;
        let mut named = Vec::new();
        subject.never.iter().for_each(|never| crate::never::atoms(&never.formula, &mut named));
        let is_symmetric = options.symmetry && model.wording.is_impartial();
        let agents = subject.cast.players.iter().map(|player| player.name.clone());
        let keys = Keys::new(agents.filter(|agent| is_symmetric && !named.contains(agent)));
        Self {
            independence: options.independence.then(|| Independence::new(&model)).flatten(),
            doomed: FxHashMap::default(),
            keys,
            model,
        }
    }

    pub fn key(&mut self, state: &State) -> Key {
        self.keys.of(&self.model, state)
    }

    /// The steps that are no worse than `conduct`, and for each class whether it has any.
    fn moves(&self, state: &State, conduct: Conduct) -> (Vec<Move>, Vec<bool>) {
        let mut moves = self.model.moves(state);
        moves.retain(|own| self.model.classes[own.class].conduct <= conduct);
        let mut enabled = vec![false; self.model.classes.len()];
        moves.iter().for_each(|own| enabled[own.class] = true);
        (moves, enabled)
    }

    /// Takes enough of the steps that are no worse than `conduct` not to miss a state with one of the
    /// `sought` nodes true.
    pub fn expand(&mut self, state: &State, twins: &[Sym], conduct: Conduct, sought: &[u32]) -> Expansion {
        let (mut moves, enabled) = self.moves(state, conduct);
        let is_impersonal = |own: &Move| self.model.classes[own.class].act.is_impersonal();
        moves.retain(|own| {
            is_impersonal(own) || !matches!(&own.deed, Deed::Call(agent, _) if twins.contains(agent))
        });
        let chosen =
            self.independence.as_ref().map(|own| own.stubborn(state, &enabled, sought)).unwrap_or(enabled);
        let (first, rest): (Vec<Move>, Vec<Move>) = moves.into_iter().partition(|own| chosen[own.class]);
        let mut expansion = Expansion::default();
        // A refused step cannot stand in for the others.
        if !self.take(state, &first, &mut expansion) {
            self.take(state, &rest, &mut expansion);
        }
        expansion
    }

    /// Says whether the board accepted them all.
    fn take(&mut self, state: &State, moves: &[Move], expansion: &mut Expansion) -> bool {
        let (mut all, mut taken) = (true, Vec::new());
        for own in moves {
            let class = &self.model.classes[own.class];
            let (conduct, effect) = (class.conduct, (class.act, class.object.clone()));
            let is_shared =
                class.act.is_impersonal() && class.act != Act::Wait && !self.model.wording.judges_attempts;
            if is_shared && taken.contains(&effect) {
                continue;
            }
            taken.extend(is_shared.then_some(effect));
            match self.model.after(state, &own.deed) {
                Ok(next) => expansion.successors.push((conduct, next)),
                Err(failure) => {
                    all = false;
                    expansion.refusals.extend(self.refusal(own, &failure));
                }
            }
        }
        all
    }

    /// The alarm for a refused step, if it was owed.
    pub fn refusal(&self, refused: &Move, failure: &Failure) -> Option<Alarm> {
        let class = &self.model.classes[refused.class];
        let reason = failure.norm().and_then(|reason| reason.name().cloned()).unwrap_or(sym!("error"));
        (class.act == Act::Work).then_some(Alarm::Refused(class.owner, reason))
    }

    /// Whether it is certain that no steps as good as `conduct` finish the scheme from a state.
    pub fn is_doomed(&mut self, state: &State, conduct: Conduct) -> bool {
        let sought = Vec::from_iter(self.model.finished);
        let (mut seen, mut pending) = (FxHashSet::default(), vec![state.clone()]);
        let start = self.key(state).board;
        while let Some(state) = pending.pop() {
            let key = self.key(&state);
            let known = self.doomed.get(&(conduct, key.board)).copied();
            if state.holds(self.model.finished) || known == Some(false) || seen.len() > MOST_AHEAD {
                self.doomed.insert((conduct, start), false);
                return false;
            }
            if known.is_none() && seen.insert(key.board) && self.may_finish(&state, conduct) {
                let successors = self.expand(&state, &key.twins, conduct, &sought).successors;
                pending.extend(successors.into_iter().rev().map(|(_, next)| next));
            }
        }
        self.doomed.extend(seen.into_iter().map(|board| ((conduct, board), true)));
        true
    }

    /// Whether what the steps read and write leaves any hope of finishing.
    fn may_finish(&self, state: &State, conduct: Conduct) -> bool {
        self.independence.as_ref().zip(self.model.finished).is_none_or(|(independence, finished)| {
            let barred: Vec<bool> = self.model.classes.iter().map(|class| class.conduct > conduct).collect();
            independence.may_come(state, &self.moves(state, conduct).1, &barred, finished)
        })
    }
}
