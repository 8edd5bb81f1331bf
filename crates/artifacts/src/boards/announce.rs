//! Turns what an operation did to a board's engine into events for its observers.

use obligo_logic::{Change, Sym, Term, literal, sym};
use obligo_norm_engine::{Ending, Event, Instance, Modality, Work};
use smallvec::SmallVec;

use super::making::outcome;
use super::show::{SUMMARIES, formation_status};
use crate::Environment;
use crate::environment::{Id, Kind};
use crate::observe::Wanted;

/// The two arguments of `goalState` that are lists of agents.
const LISTS: Wanted = 0b1100;

fn fact_changes(work: &Work) -> impl Iterator<Item = (Change, &Term)> + Clone {
    work.events.iter().filter_map(|event| match event {
        Event::Added(fact) => Some((Change::Add, fact)),
        Event::Removed(fact) => Some((Change::Delete, fact)),
        _ => None,
    })
}

/// A list as it was before these changes to it.
fn before<'c>(now: &[Term], changes: impl Iterator<Item = (Change, &'c Term)>) -> Vec<Term> {
    let mut list = now.to_vec();
    for (change, item) in changes.collect::<Vec<_>>().into_iter().rev() {
        list.retain(|other| other != item);
        list.extend((change == Change::Delete).then(|| item.clone()));
    }
    list
}

impl Environment {
    /// Properties come first, so that whoever reacts to an obligation has heard what led to it.
    pub(super) fn announce(&mut self, id: Id, work: &Work) {
        let Some(board) = self.board(id) else { return };
        let observed = |own: &Id| !self.artifacts[own].audiences.is_empty();
        let mut boards = SmallVec::<[Id; 2]>::new();
        [id].iter().chain(&board.views).copied().filter(observed).for_each(|own| boards.push(own));
        if boards.is_empty() {
            return;
        }
        if boards.first() == Some(&id) && self.artifacts[&id].kind != Kind::Norms {
            self.announce_facts(id, work);
            self.announce_goals(id, work);
        }
        for event in &work.events {
            for own in &boards {
                match event {
                    Event::Started(instance) => self.announce_instance(*own, instance, None),
                    Event::Ended(instance, ending) => self.announce_instance(*own, instance, Some(*ending)),
                    Event::Sanction { instance, ending, sanction }
                        if self.artifacts[own].kind == Kind::Norms =>
                    {
                        let args = [Term::from(&instance.norm().id), ending.name().into()]
                            .into_iter()
                            .chain(sanction.args().iter().cloned());
                        self.signal(*own, None, &Term::literal(sym!("sanction"), args));
                    }
                    _ => {}
                }
            }
        }
    }

    fn announce_facts(&mut self, id: Id, work: &Work) {
        let kind = self.artifacts[&id].kind;
        for (change, fact) in fact_changes(work) {
            if let Some(property) = self.property_of(id, fact) {
                self.publish(id, change, &property);
            }
        }
        for summary in SUMMARIES.iter().filter(|summary| summary.kind == kind) {
            let changes = fact_changes(work).filter(|(_, fact)| summary.is_of(fact));
            if changes.clone().next().is_some() && self.is_observed(id, &summary.property, 1) {
                let now = self.facts(id, &summary.pattern());
                let [old, new] =
                    [&before(&now, changes), &now].map(|facts| summary.property(summary.names(facts)));
                self.replace(id, &old, &new);
            }
        }
        let board = self.board(id).filter(|_| kind == Kind::Group);
        let formed = board
            .and_then(|board| board.engine.changed_atoms(work, &board.rules()?.formed).next())
            .map(|(_, formed)| formed);
        if let Some(formed) = formed {
            self.replace(id, &formation_status(!formed), &formation_status(formed));
        }
    }

    fn replace(&mut self, id: Id, old: &Term, new: &Term) {
        if old != new {
            self.publish(id, Change::Delete, old);
            self.publish(id, Change::Add, new);
        }
    }

    /// A goal whose lists have changed but not its state is told only if somebody looks at the lists.
    fn announce_goals(&mut self, id: Id, work: &Work) {
        let name = sym!("goalState");
        let Some((board, rules)) = self
            .board(id)
            .filter(|_| self.is_observed(id, &name, 5))
            .and_then(|own| Some((own, own.rules()?)))
        else {
            return;
        };
        let mut changes: SmallVec<[(Change, Term, Wanted); 8]> = SmallVec::new();
        for (atom, holds) in board.engine.changed_atoms(work, &rules.goal_states) {
            changes.push((if holds { Change::Add } else { Change::Delete }, atom.clone(), 0));
        }
        let about = |name: Sym| {
            fact_changes(work).filter(move |(_, fact)| fact.name() == Some(&name) && fact.args().len() == 2)
        };
        if about(sym!("agent_done")).chain(about(sym!("agent_committed"))).next().is_some()
            && self.wanted_of(id, &name, 5) & LISTS != 0
        {
            let goal = Term::Var(0, None);
            let of_mission = |(_, fact): (Change, &Term)| {
                self.solutions(id, &literal!("mission_goal", &fact.args()[1], &goal))
            };
            let listed = about(sym!("agent_committed"))
                .flat_map(of_mission)
                .chain(about(sym!("agent_done")).map(|(_, fact)| fact.clone()));
            let mut seen: rustc_hash::FxHashSet<Term> =
                changes.iter().map(|(_, atom, _)| atom.args()[0].clone()).collect();
            for changed in
                listed.map(|found| found.args()[1].clone()).filter(|changed| seen.insert(changed.clone()))
            {
                let atoms = self.solutions(id, &literal!("goal_state", changed, &goal));
                changes.extend(
                    atoms
                        .into_iter()
                        .flat_map(|atom| [(Change::Delete, atom.clone(), LISTS), (Change::Add, atom, LISTS)]),
                );
            }
        }
        let scheme = self.name_of(id);
        changes.sort_by_key(|(change, _, _)| *change == Change::Add);
        for &(change, ref atom, needed) in &changes {
            let sketch =
                [scheme.clone(), atom.args()[0].clone(), Term::Any, Term::Any, atom.args()[1].clone()];
            self.broadcast_if(id, change, (&name, &sketch), needed, |environment, wanted| {
                let now = environment.goal_state(id, atom, wanted);
                if change == Change::Add || wanted & LISTS == 0 {
                    return now;
                }
                let goal = &atom.args()[0];
                let in_mission = |(_, fact): &(Change, &Term)| {
                    environment.holds(id, &literal!("mission_goal", &fact.args()[1], goal))
                };
                let committed = about(sym!("agent_committed"))
                    .filter(in_mission)
                    .map(|(change, fact)| (change, &fact.args()[0]));
                let done = about(sym!("agent_done"))
                    .filter(|(_, fact)| fact.args()[1] == *goal)
                    .map(|(change, fact)| (change, &fact.args()[0]));
                let lists = [before(now.args()[2].items(), committed), before(now.args()[3].items(), done)];
                now.edit(|parts| {
                    let built = parts.args[2..4].iter_mut().zip(lists).filter(|(arg, _)| arg.is_list());
                    built.for_each(|(arg, list)| *arg = Term::list(list));
                })
            });
        }
    }

    fn announce_instance(&mut self, id: Id, instance: &Instance, ending: Option<Ending>) {
        if !self.displays(id, instance) {
            return;
        }
        let name = instance.modality().name();
        if self.is_observed(id, &name, 4) {
            let sketch = [instance.agent(), Term::Any, Term::Any, Term::Any];
            let change = if ending.is_some() { Change::Delete } else { Change::Add };
            self.broadcast_if(id, change, (&name, &sketch), 0, |_, _| {
                instance.term_with([instance.annotation()].into_iter().chain(ending.map(outcome)))
            });
        }
        let signal = match ending {
            Some(Ending::Fulfilled) => sym!("oblFulfilled"),
            Some(Ending::Unfulfilled) => sym!("oblUnfulfilled"),
            _ => return,
        };
        if instance.modality() != Modality::Permission && self.is_observed(id, &signal, 1) {
            self.signal(id, None, &Term::literal(signal, [instance.term_with([instance.annotation()])]));
        }
    }
}
