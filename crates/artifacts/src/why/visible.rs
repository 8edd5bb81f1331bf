//! From a question about a fact to the boards that have it, or could.

use obligo_logic::inquiry::instantiate;
use obligo_logic::{Diagnostic, Sym, Term, atom, literal};

use super::leads::{Item, Lead, WIDTH};
use super::question::{Asked, Slot, slots};
use super::scene::Scene;
use crate::Environment;
use crate::environment::Kind;

const ANY: Term = Term::Any;

impl Environment {
    pub(super) fn about_fact(&self, asked: &Asked<'_>) -> Result<Item<'_>, Diagnostic> {
        let fact = &asked.fact;
        let parts = slots(fact);
        let aim = if is_deontic(fact) { &fact.args()[1] } else { fact };
        // A program of the user's may give any meaning to a name such as `done`.
        let mut programs = self.survey_all(&[Kind::Norms], 0).filter_map(|own| self.board(own.number()));
        let is_plain = programs.any(|board| board.engine.program().mentions(aim));
        let boards = parts
            .iter()
            .flatten()
            .filter(|(slot, _)| matches!(slot, Slot::Group | Slot::Scheme | Slot::Board));
        let boards: Vec<Sym> =
            boards.filter(|(_, arg)| !arg.is_variable() && !is_plain).map(|(_, arg)| arg.to_name()).collect();
        let scenes = self.scenes(boards.first());
        if !is_plain {
            asked.check(self, &scenes)?;
        }
        let none = Item::new(format!("`{}` does not hold", asked.text())).of(fact, false);
        if let Some(missing) = boards.iter().find_map(|name| self.missing_board(name)) {
            return Ok(none.because(|| vec![missing.lead()]));
        }
        let (mut items, mut total) = (Vec::new(), 0);
        for scene in &scenes {
            let (found, count) = scene.matches(fact, WIDTH - items.len());
            items.extend(found.into_iter().map(|item| scene.located(item)));
            total += count;
        }
        if total > 1 {
            let item = Item::new(format!("`{}` holds {total} times", asked.text())).of(fact, true);
            return Ok(item.because(move || Lead::few(items, total, |item| vec![item.lead()])));
        }
        if items.is_empty() {
            items.extend(
                scenes.iter().filter_map(|scene| Some(scene.located(scene.lack(fact)?))).take(WIDTH + 1),
            );
        }
        if items.is_empty() && !boards.is_empty() {
            items.extend(scenes.iter().filter_map(|scene| Some(scene.located(scene.any_lack(fact)?))));
        }
        match items.len() {
            0 if parts.is_none() => Err(asked.unknown(self)),
            0 => {
                let (name, known) = (
                    aim.shape().0,
                    scenes
                        .iter()
                        .flat_map(|scene| scene.account.norms())
                        .filter_map(|norm| Some(norm.deontic()?.aim.shape().0)),
                );
                if let Some(near) =
                    obligo_logic::nearest(name, known).filter(|_| is_deontic(fact) && !is_plain)
                {
                    return Err(asked
                        .error(name, format!("no norm has an aim like `{name}`"))
                        .help(format!("did you mean `{near}`?")));
                }
                let text = if is_deontic(fact) {
                    "no norm of any board gives such a thing"
                } else {
                    "there is no board that could have it"
                };
                Ok(none.because(move || vec![Item::new(text).lead()]))
            }
            1 => Ok(items.remove(0)),
            count => Ok(none.because(move || {
                Lead::any(
                    items.into_iter().take(WIDTH).map(|item| vec![item.lead()]).collect(),
                    count > WIDTH,
                )
            })),
        }
    }
}

impl<'e> Scene<'e> {
    /// The literal by which this board has a fact, if it can have it.
    pub(super) fn own_form(self, fact: &Term) -> Option<Term> {
        let own = match (self.kind(), fact.shape()) {
            (Kind::Group, ("well_formed", [board])) | (Kind::Scheme, ("well_formed", [board])) => {
                let formed =
                    if self.kind() == Kind::Group { atom!("group_formed") } else { atom!("scheme_formed") };
                (board, formed)
            }
            (Kind::Group, ("play", [_, _, board]) | ("responsible", [board, _])) => (board, fact.clone()),
            (Kind::Scheme, ("committed", [agent, mission, board])) => {
                (board, literal!("agent_committed", agent, mission))
            }
            (Kind::Scheme, ("done", [board, goal, agent])) => (board, literal!("agent_done", agent, goal)),
            (Kind::Scheme, ("satisfied", [board, goal])) => (board, literal!("goal_satisfied", goal)),
            (Kind::Scheme, (state @ ("enabled" | "failed" | "released"), [board, goal])) => {
                (board, literal!("goal_state", goal, Sym::new(state)))
            }
            (Kind::Scheme, ("raised" | "account", [board, _, _, _])) => (board, fact.clone()),
            (Kind::Scheme, ("play", [_, _, _]) | ("responsible", [_, _])) => return None,
            (_, ("sanction", [_, _])) => return Some(fact.clone()),
            _ => {
                let is_there = self.account.engine().program().mentions(fact)
                    || !self.account.facts(&fact.map_children(|_| ANY)).is_empty();
                return is_there.then(|| fact.clone());
            }
        };
        instantiate(own.0, &own.1, &self.name().into())
    }

    /// The first statements for what matches a fact on this board, and how many there are in all.
    pub(super) fn matches(self, fact: &Term, most: usize) -> (Vec<Item<'e>>, usize) {
        if is_deontic(fact) {
            let all = self.account.instances(fact);
            let total = all.len();
            let item = |instance| self.instance(&instance).because(move || self.grounds(&instance));
            return (all.into_iter().take(most).map(item).collect(), total);
        }
        let Some(own) = self.own_form(fact) else { return (Vec::new(), 0) };
        let found = self.account.ask().solutions(usize::MAX, &own);
        let total = found.len();
        (found.into_iter().take(most).map(|own| self.asked(own, true)).collect(), total)
    }

    /// The statement for a literal that is the question.
    pub(super) fn asked(self, own: Term, holds: bool) -> Item<'e> {
        let scene = self.mending(!holds).owning(true);
        // A goal that lacks the mark of a state needs that first.
        if let ("goal_state", [goal, state]) = own.shape()
            && let Some(name @ ("failed" | "released")) = state.as_str()
            && let mark = Term::literal(Sym::new(&format!("goal_{name}")), [goal.clone()])
            && !self.holds(&mark)
        {
            return scene
                .fact(mark, false)
                .of(&Term::literal(Sym::new(name), [self.name().into(), goal.clone()]), false);
        }
        let ("raised" | "account", [_, report, agent, args]) = own.shape() else {
            return scene.fact(own, holds);
        };
        let stored = literal!("agent_reported", agent, report, args);
        let kind = if own.shape().0 == "raised" { atom!("exception") } else { atom!("accountability") };
        let is_same = report.is_ground() && self.holds(&literal!("report_of", report, ANY, kind));
        scene.fact(if is_same { stored } else { own.clone() }, holds).of(&own, holds)
    }

    /// Why nothing on this board matches a fact, unless it has nothing to do with it.
    fn lack(self, fact: &Term) -> Option<Item<'e>> {
        let knows = |(slot, name): (Slot, &Term)| match (slot, self.kind()) {
            (Slot::Name(_), Kind::Group) if !name.is_variable() => {
                self.holds(&literal!("role_cardinality", name, ANY, ANY))
            }
            (Slot::Name(sort), Kind::Scheme) if !name.is_variable() => {
                self.names(sort).any(|own| Some(own) == name.name())
            }
            _ => true,
        };
        if !slots(fact).into_iter().flatten().all(knows)
            || (matches!(fact.shape(), ("sanction", [_, _]))
                && self.kind() != Kind::Norms
                && self.account.triggers(fact).is_empty())
            || (is_deontic(fact) && self.account.prospects(fact).is_empty())
        {
            return None;
        }
        self.any_lack(fact)
    }

    fn any_lack(self, fact: &Term) -> Option<Item<'e>> {
        if is_deontic(fact) {
            Some(self.absence(fact))
        } else {
            Some(self.asked(self.own_form(fact)?, false))
        }
    }

    /// Says which board a statement is about.
    pub(super) fn located(self, mut item: Item<'e>) -> Item<'e> {
        let name = format!("`{}`", self.name());
        if self.kind() != Kind::Norms && !item.line.text.contains(&name) {
            item.line.text = format!("in {name}, {}", item.line.text);
        }
        item
    }
}

fn is_deontic(fact: &Term) -> bool {
    matches!(fact.shape(), ("obligation" | "permission" | "prohibition", [_, _]))
}
