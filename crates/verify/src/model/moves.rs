//! The steps that can be taken in a state, and what is wrong in it.

use obligo_logic::{Sym, Term, literal};
use obligo_norm_engine::Modality;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::items::{Deontic, Meaning};
use super::patterns::overlap;
use super::{Act, Model, State, Zone};
use crate::Bound;

#[derive(Clone)]
pub(crate) struct Move {
    pub class: usize,
    pub deed: Deed,
}

#[derive(Clone)]
pub(crate) enum Deed {
    /// An agent calls an operation.
    Call(Sym, Term),
    /// The instances that are these items reach their deadlines, when the clocks are in this zone.
    Wait(Vec<u32>, Zone),
}

/// The same step, in whichever state.
impl PartialEq for Deed {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Call(a, x), Self::Call(b, y)) => a == b && x == y,
            (Self::Wait(a, _), Self::Wait(b, _)) => a == b,
            _ => false,
        }
    }
}

/// Something that is wrong in a state, whichever agent it concerns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Alarm {
    /// The formula at this position holds.
    Never(usize),
    /// The policy of this report applies, and nobody is obliged to raise anything.
    Unraised(Sym),
    /// Nobody is obliged to handle this exception.
    Unhandled(Sym),
    /// An agent is both obliged and forbidden to bring this about.
    Forbidden(Term),
    /// The goal at this position is owed, and the board refuses it for this reason.
    Refused(usize, Sym),
}

type Agents<'a> = SmallVec<[&'a Sym; 2]>;

/// Who has what to do in a state.
struct Situation<'a> {
    /// By mission.
    committed: Vec<Agents<'a>>,
    invited: Vec<Agents<'a>>,
    /// By goal.
    owing: Vec<Agents<'a>>,
    done: Vec<Agents<'a>>,
    reported: FxHashSet<(&'a Sym, &'a Sym)>,
    prohibitions: Vec<&'a Deontic>,
}

impl Model<'_> {
    fn situation(&self, state: &State) -> Situation<'_> {
        let [missions, goals] =
            [self.subject.scheme.missions.len(), self.goals.len()].map(|count| vec![Agents::new(); count]);
        let (reported, prohibitions) = Default::default();
        let mut now = Situation {
            committed: missions.clone(),
            invited: missions,
            owing: goals.clone(),
            done: goals,
            reported,
            prohibitions,
        };
        for item in &state.items {
            match &self.item(*item).meaning {
                Meaning::Committed(agent, mission) => now.committed[*mission].push(agent),
                Meaning::Done(agent, goal) => now.done[*goal].push(agent),
                Meaning::Reported(agent, report) => drop(now.reported.insert((agent, report))),
                Meaning::Late(agent, goal) if state.holds(self.goals[*goal].owed) => {
                    now.owing[*goal].push(agent)
                }
                Meaning::Norm(norm) => match (norm.modality, &norm.agent, norm.goal, norm.mission) {
                    (Modality::Prohibition, ..) if norm.is_active => now.prohibitions.push(norm),
                    (Modality::Prohibition, ..) => {}
                    (Modality::Obligation, Term::Atom(agent), Some(goal), _) if norm.is_active => {
                        now.owing[goal].push(agent)
                    }
                    (_, Term::Atom(agent), _, Some(mission)) => now.invited[mission].push(agent),
                    _ => {}
                },
                _ => {}
            }
        }
        for mission in self.subject.open_to_all {
            now.invited[*mission].extend(self.subject.cast.players.iter().map(|player| &player.name));
        }
        now
    }

    /// All the steps that can be taken in a state, class by class.
    pub fn moves(&self, state: &State) -> Vec<Move> {
        let now = self.situation(state);
        let mut moves = Vec::new();
        for (at, class) in self.classes.iter().enumerate() {
            if class.act == Act::Wait {
                moves.extend(self.waits(state).map(|deed| Move { class: at, deed }));
            } else if class.act == Act::Work || state.holds(class.gate) {
                let mut agents = self.agents(&now, class.act, class.owner);
                agents.sort_unstable_by_key(|agent| (agent.as_str().len(), *agent));
                agents.dedup();
                for agent in agents {
                    let calls = self.operations(&now, at, agent).into_iter();
                    moves.extend(
                        calls.map(|operation| Move { class: at, deed: Deed::Call(agent.clone(), operation) }),
                    );
                }
            }
        }
        moves
    }

    /// Who may take a step for the mission or the goal at a position.
    fn agents<'a>(&'a self, now: &Situation<'a>, act: Act, owner: usize) -> Agents<'a> {
        let committed =
            || self.goals[owner].missions.iter().flat_map(|mission| &now.committed[*mission]).copied();
        let is_to_do = |agent: &&Sym| !now.done[owner].contains(agent);
        match act {
            Act::Commit => {
                let mission = &self.subject.scheme.missions[owner].id;
                let is_free = |agent: &&Sym| {
                    !now.committed[owner].contains(agent)
                        && !now.prohibitions.iter().any(|norm| {
                            forbids(
                                norm,
                                &(*agent).into(),
                                &literal!("committed", *agent, mission, Term::Any),
                            )
                        })
                };
                now.invited[owner].iter().copied().filter(is_free).collect()
            }
            Act::Work => now.owing[owner].iter().copied().filter(is_to_do).collect(),
            Act::Release | Act::Reset => now.owing[owner].iter().chain(&now.done[owner]).copied().collect(),
            Act::AskAgain => now.done[owner].clone(),
            // A goal that no agent has is declared failed by whoever made the boards.
            Act::Fail if self.goals[owner].missions.is_empty() => {
                Agents::from_slice(&[&self.subject.cast.founder])
            }
            Act::Request | Act::Fail | Act::Wait => committed().filter(is_to_do).collect(),
        }
    }

    fn operations(&self, now: &Situation<'_>, class: usize, agent: &Sym) -> Vec<Term> {
        let super::Class { act, owner, object, .. } = &self.classes[class];
        vec![match act {
            Act::Work
                if let Some(own) = &self.goals[*owner].report
                    && !now.reported.contains(&(agent, &own.report)) =>
            {
                let call =
                    |list: &Term| Term::literal(own.operation.clone(), [(&own.report).into(), list.clone()]);
                return own.arguments.iter().map(call).collect();
            }
            Act::Commit => literal!("commitMission", object),
            Act::Work | Act::Request => literal!("goalAchieved", object),
            Act::Release => literal!("goalReleased", object),
            Act::Reset | Act::AskAgain => literal!("resetGoal", object),
            Act::Fail | Act::Wait => literal!("goalFailed", object),
        }]
    }

    /// While a deadline runs that may be missed, time may pass up to any deadline.
    fn waits(&self, state: &State) -> impl Iterator<Item = Deed> {
        let is_missable =
            |item: u32| matches!(&self.item(item).meaning, Meaning::Norm(norm) if norm.is_missable);
        let expiries = state.clocks.iter().any(|clock| is_missable(clock.item)).then(|| state.expiries());
        if let Some(None) = expiries {
            self.gap.set(Some(Bound::Deadlines));
        }
        expiries.into_iter().flatten().flatten().map(|(due, zone)| {
            let mut items: Vec<u32> = due.iter().map(|clock| clock.item).collect();
            items.sort_unstable();
            Deed::Wait(items, zone)
        })
    }

    /// What is wrong in a state, short of trying its steps.
    pub fn alarms(&self, state: &State) -> Vec<Alarm> {
        let watched = self
            .watches
            .iter()
            .filter(|(_, node)| state.engine.signal(*node))
            .map(|(alarm, _)| alarm.clone());
        watched.chain(self.conflicts(state).map(|(obliged, _)| self.conflict_alarm(obliged))).collect()
    }

    pub fn conflict_alarm(&self, obliged: &Deontic) -> Alarm {
        fn without(term: &Term, agent: &Term) -> Term {
            if term == agent { Term::Any } else { term.map_children(|child| without(child, agent)) }
        }
        Alarm::Forbidden(without(&obliged.aim, &obliged.agent))
    }

    /// Each obligation that cannot be fulfilled without breaking a prohibition, with that prohibition.
    pub fn conflicts(&self, state: &State) -> impl Iterator<Item = (&Deontic, &Deontic)> {
        let active = move |modality: Modality| {
            state.items.iter().filter_map(move |item| match &self.item(*item).meaning {
                Meaning::Norm(norm) if norm.is_active && norm.modality == modality => Some(norm),
                _ => None,
            })
        };
        let pairs = active(Modality::Prohibition)
            .flat_map(move |no| active(Modality::Obligation).map(move |yes| (yes, no)));
        pairs.filter(|(obliged, forbidden)| {
            let goal = obliged.goal.map(|goal| &self.subject.scheme.goals[goal].id);
            let ways = goal.into_iter().flat_map(|goal| {
                [literal!("done", Term::Any, goal, &obliged.agent), literal!("satisfied", Term::Any, goal)]
            });
            ways.chain([obliged.aim.clone()]).any(|aim| forbids(forbidden, &obliged.agent, &aim))
        })
    }
}

fn forbids(prohibition: &Deontic, agent: &Term, aim: &Term) -> bool {
    overlap(&prohibition.agent, agent) && overlap(&prohibition.aim, aim)
}
