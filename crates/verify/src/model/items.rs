//! Numbers the facts and the bindings that states are made of, and reads each once.

use obligo_logic::{Sym, Term, sym};
use obligo_norm_engine::{Live, Modality};
use rustc_hash::FxHashMap;

use super::wording::is_authored;
use super::{Model, Subject};

/// What a fact or a binding means for the steps that can be taken. Goals and missions are positions.
pub(crate) enum Meaning {
    Nothing,
    /// A role that no norm of the scheme and no formula asks about.
    Idle,
    Committed(Sym, usize),
    Done(Sym, usize),
    Reported(Sym, Sym),
    /// The agent's obligation for the goal is unfulfilled.
    Late(Sym, usize),
    Norm(Deontic),
}

/// A binding of a regulative norm.
pub(crate) struct Deontic {
    pub modality: Modality,
    pub agent: Term,
    pub aim: Term,
    pub is_active: bool,
    pub goal: Option<usize>,
    pub mission: Option<usize>,
    /// Whether anything can tell when its deadline passes.
    pub is_watched: bool,
    /// Whether a policy's condition mentions that.
    pub is_missable: bool,
}

pub(crate) struct Item {
    /// The fact, or all that there is to the binding but its deadline.
    pub term: Term,
    pub meaning: Meaning,
}

type ByValues = FxHashMap<Box<[Term]>, u32>;

#[derive(Default)]
pub(crate) struct Items {
    pub all: Vec<Item>,
    facts: FxHashMap<Term, u32>,
    /// By norm and status, and then by values.
    bindings: FxHashMap<(u32, [bool; 3]), ByValues>,
    goals: FxHashMap<Sym, usize>,
    missions: FxHashMap<Sym, usize>,
}

impl Items {
    pub fn new(Subject { scheme, .. }: &Subject<'_>) -> Self {
        Self {
            goals: scheme.goals.iter().map(|goal| goal.id.clone()).zip(0..).collect(),
            missions: scheme.missions.iter().map(|mission| mission.id.clone()).zip(0..).collect(),
            ..Self::default()
        }
    }

    fn add(&mut self, term: Term, meaning: Meaning) -> u32 {
        self.all.push(Item { term, meaning });
        self.all.len() as u32 - 1
    }

    fn goal_of(&self, aim: &Term) -> Option<usize> {
        let (("done", [_, goal, _]) | ("satisfied", [_, goal])) = aim.shape() else { return None };
        self.goals.get(goal.name()?).copied()
    }
}

impl Model<'_> {
    pub fn item(&self, number: u32) -> &Item {
        &self.items.all[number as usize]
    }

    pub(super) fn number_fact(&mut self, fact: &Term) -> u32 {
        if let Some(known) = self.items.facts.get(fact) {
            return *known;
        }
        let number = self.items.add(fact.clone(), self.meaning_of_fact(fact).unwrap_or(Meaning::Nothing));
        self.items.facts.insert(fact.clone(), number);
        number
    }

    pub(super) fn number_binding(&mut self, live: &Live<'_>) -> u32 {
        let status = (live.norm, [live.holds, live.fired, live.active]);
        if let Some(known) = self.items.bindings.get(&status).and_then(|own| own.get(live.values)) {
            return *known;
        }
        let marks = status.1.map(Term::boolean).into_iter().chain([(live.norm as usize).into()]);
        let term = Term::literal(sym!(""), marks.chain(live.values.iter().cloned()));
        let number = self.items.add(term, self.meaning_of_binding(live).unwrap_or(Meaning::Nothing));
        self.items.bindings.entry(status).or_default().insert(live.values.into(), number);
        number
    }

    fn meaning_of_fact(&self, fact: &Term) -> Option<Meaning> {
        let Items { goals, missions, .. } = &self.items;
        Some(match fact.shape() {
            ("agent_committed", [agent, mission]) => {
                Meaning::Committed(agent.to_name(), *missions.get(mission.name()?)?)
            }
            ("agent_done", [agent, goal]) => Meaning::Done(agent.to_name(), *goals.get(goal.name()?)?),
            ("agent_reported", [agent, report, _]) => Meaning::Reported(agent.to_name(), report.to_name()),
            ("unfulfilled", [instance]) => {
                let ("obligation", [agent, _, aim, _]) = instance.shape() else { return None };
                let is_goal_norm =
                    instance.annotation(&sym!("norm"))?.first()?.name() == Some(&sym!("ngoal"));
                Meaning::Late(agent.to_name(), self.items.goal_of(aim).filter(|_| is_goal_norm)?)
            }
            ("play", [_, role, _]) => {
                let Subject { organisation, scheme, .. } = self.subject;
                let spec = &organisation.spec;
                let roles = spec.ancestors(role.name()?);
                let mut norms =
                    spec.norms.iter().filter(|norm| std::ptr::eq(&spec.schemes[norm.scheme], *scheme));
                let is_read =
                    self.wording.reads.iter().any(|read| super::patterns::overlap(&read.pattern, fact));
                (!is_read && !norms.any(|norm| roles.contains(&norm.role))).then_some(Meaning::Idle)?
            }
            _ => return None,
        })
    }

    fn meaning_of_binding(&self, live: &Live<'_>) -> Option<Meaning> {
        let instance = live.instance();
        let term = instance.norm().deontic().map(|_| instance.term())?;
        let [agent, _, aim, _] = term.args() else { return None };
        let mission = match aim.shape() {
            ("committed", [_, mission, _]) => {
                mission.name().and_then(|name| self.items.missions.get(name)).copied()
            }
            _ => None,
        };
        let modality = instance.modality();
        let pattern = Term::literal(modality.name(), [agent.clone(), Term::Any, aim.clone(), Term::Any]);
        Some(Meaning::Norm(Deontic {
            modality,
            agent: agent.clone(),
            aim: aim.clone(),
            is_active: live.active,
            goal: self.items.goal_of(aim),
            mission,
            is_watched: self.wording.watches(&pattern)
                || mission.is_none() && is_authored(self.subject.organisation, instance.norm()),
            is_missable: modality == Modality::Obligation && self.wording.may_miss(&pattern),
        }))
    }
}
