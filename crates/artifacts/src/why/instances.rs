//! Statements about obligations, permissions and prohibitions, their outcomes, and sanctions.

use obligo_logic::inquiry::blanked;
use obligo_logic::{Term, Time, literal};
use obligo_norm_engine::{Ending, Instance, Origin};
use obligo_org_spec::Sort;

use super::explanation::describe_length;
use super::leads::{Item, Lead};
use super::scene::Scene;
use super::shown;
use crate::environment::Kind;
use crate::trace::visible_instance;

const ANY: Term = Term::Any;

impl<'e> Scene<'e> {
    /// What an aim asks for, and the name of the specification in it.
    fn aim(self, aim: &Term) -> (String, Option<(Sort, &Term)>) {
        let (verb, sort, name) = match aim.shape() {
            _ if aim.is_variable() => return ("do anything".to_owned(), None),
            ("done", [_, goal, _]) if self.kind() == Kind::Scheme => ("do", Sort::Goal, goal),
            ("satisfied", [_, goal]) if self.kind() == Kind::Scheme => ("achieve", Sort::Goal, goal),
            ("committed", [_, mission, _]) if self.kind() == Kind::Scheme => {
                ("commit to", Sort::Mission, mission)
            }
            _ => return (format!("bring about `{}`", shown(aim)), None),
        };
        match sort {
            _ if !name.is_variable() => (format!("{verb} `{}`", name.text()), Some((sort, name))),
            Sort::Goal => (format!("{verb} any goal"), None),
            _ => (format!("{verb} any mission"), None),
        }
    }

    /// A statement about `obligation(Agent, Aim)`, or one of the other two, with a verb such as `is not`.
    fn deontic(self, asked: &Term, verb: &str) -> Item<'e> {
        let (modality, [agent, aim]) = asked.shape() else { return self.item(shown(asked)) };
        let who = match verb.strip_suffix(" not") {
            _ if !agent.is_variable() => format!("{} {verb}", agent.text()),
            Some(verb) => format!("nobody {verb}"),
            None => format!("everyone {verb}"),
        };
        let how = match modality {
            "obligation" => "obliged",
            "permission" => "permitted",
            _ => "forbidden",
        };
        let (what, subject) = self.aim(aim);
        self.about(format!("{who} {how} to {what}"), subject)
    }

    /// An instance like `obligation(Agent, Aim)` that is over.
    fn ended(self, fact: &Term, outcome: &str) -> Item<'e> {
        let mut item = self.deontic(fact, "was");
        item.line.text += &format!(", and that ended as {outcome}");
        item
    }

    /// An active instance, without causes.
    pub fn instance(self, instance: &Instance) -> Item<'e> {
        let fact = visible_instance(instance);
        let mut item = self.deontic(&fact, "is").of(&fact, true);
        match (instance.deadline(), &instance.term().args()[3]) {
            (Some(time), _) if fact.shape().0 == "obligation" => {
                item.line.text += &format!(" within {}", describe_length(time - self.environment.now))
            }
            (Some(time), _) => {
                item.line.text += &format!(" for another {}", describe_length(time - self.environment.now))
            }
            (None, formula) if formula.as_number().is_none() && !formula.has_expression() => {
                item.line.text += &format!(" until `{}`", shown(formula))
            }
            _ => {}
        }
        item.line.since = self.stamp(&fact, true);
        item
    }

    /// The norm of an instance, and what its condition rests on.
    pub fn grounds(self, instance: &Instance) -> Vec<Lead<'e>> {
        let (origin, [held, gone]) = self.account.grounds(instance);
        let values =
            Term::list(instance.bindings().map(|(name, value)| Term::pair(name.clone(), value.clone())));
        let mut leads = vec![self.cite("by {}", &origin, &values).lead()];
        let scene = self.mending(false);
        leads.extend(scene.way(&origin, held, true));
        if !gone.claims.is_empty() {
            let item = self.item("its condition no longer holds, which does not end it");
            leads.push(
                item.because(move || Self { is_real: false, ..scene.mending(true) }.way(&origin, gone, true))
                    .lead(),
            );
        }
        leads
    }

    /// The active obligations that have an aim, each with the operation that would fulfil it.
    pub fn duties(self, aim: &Term) -> Vec<Lead<'e>> {
        let all = self.account.instances(&literal!("obligation", ANY, aim));
        let total = all.len();
        Lead::few(all, total, |instance| {
            let (mut item, fact) = (self.instance(&instance), visible_instance(&instance));
            item.line.since = None;
            vec![item.because(move || self.fulfilment(&fact.args()[0], &fact.args()[1])).lead()]
        })
    }

    /// That there is no instance like `obligation(Agent, Aim)`, and why.
    pub fn absence(self, asked: &Term) -> Item<'e> {
        let (item, asked) = (self.deontic(asked, "is not").of(asked, false), asked.clone());
        item.because(move || {
            let past = self.last_instance(&asked).map(|(instance, ending, since)| {
                let mut item = self.ended(&visible_instance(instance), ending.name().as_str());
                item.line.since = Some(since);
                item.lead()
            });
            past.into_iter().chain(self.mending(true).obstacles(&asked)).collect()
        })
    }

    fn obstacles(self, asked: &Term) -> Vec<Lead<'e>> {
        let (prospects, aim) = (self.account.prospects(asked), &asked.args()[1]);
        if prospects.is_empty() {
            return vec![self.item(format!("no norm of `{}` gives such a thing", self.name())).lead()];
        }
        if asked.shape().0 != "prohibition" && aim.is_ground() && self.holds(aim) {
            let aim = aim.clone();
            return vec![
                self.item("the aim holds already").because(move || self.owning(true).solutions(&aim)).lead(),
            ];
        }
        let is_users = |origin: &Origin| self.cite("", origin, &Term::Nil).line.place.is_some();
        let (users, built_in): (Vec<_>, Vec<_>) =
            prospects.into_iter().partition(|(origin, _)| is_users(origin));
        let mut ways = vec![self.ways(built_in)];
        // One `<norm>` may have been compiled to several.
        for same in users
            .chunk_by(|a, b| a.0.norm.as_ref().map(|own| &own.id) == b.0.norm.as_ref().map(|own| &own.id))
        {
            let spent = same.iter().flat_map(|(_, ways)| &ways.all).find(|way| way.claims.is_empty());
            let (origin, same) = (&same[0].0, same.to_vec());
            let item = match spent {
                Some(way) => {
                    self.cite("{} fires again only after its condition has been false", origin, &way.values)
                }
                None => self.cite("{} does not apply", origin, &Term::Nil).because(move || self.ways(same)),
            };
            ways.push(vec![item.lead()]);
        }
        Lead::any(ways, false)
    }

    /// The statement for `unfulfilled(obligation(Agent, Maintenance, Aim, Deadline))` and its like.
    pub fn outcome(self, literal: &Term, holds: bool) -> Option<Vec<Lead<'e>>> {
        let (state @ ("fulfilled" | "unfulfilled" | "inactive" | "active"), [instance]) = literal.shape()
        else {
            return None;
        };
        let ("obligation" | "permission" | "prohibition", [agent, _, aim, _]) = instance.shape() else {
            return None;
        };
        let asked = Term::literal(instance.name()?.clone(), [agent.clone(), aim.clone()]);
        if state == "active" || !holds {
            let noun = format!("`{}`", shown(&blanked(&asked)));
            let item = match state {
                _ if !self.is_own && !self.is_mending => return Some(Vec::new()),
                "active" => return Some(self.presence(&asked)),
                _ => self.item(format!("no {noun} has ended as {state}")).of(literal, false),
            };
            return Some(vec![
                item.because(move || if self.is_mending { self.presence(&asked) } else { Vec::new() }).lead(),
            ]);
        }
        let stored = self.account.facts(literal).pop()?;
        let (instance, since) = (stored.args()[0].clone(), self.stamp(&stored, true));
        let (agent, aim) = (instance.args()[0].clone(), instance.args()[2].clone());
        let overdue = instance.args()[3].as_number().map(|time| self.environment.now - time as Time);
        let mut item = match (self.aim(&aim).1, overdue) {
            (Some((Sort::Goal, goal)), Some(overdue)) if state == "unfulfilled" && !self.holds(&aim) => {
                let text = match overdue {
                    0 => format!("{} has just missed the deadline for `{}`", agent.text(), goal.text()),
                    _ => format!(
                        "{} is overdue with `{}` by {}",
                        agent.text(),
                        goal.text(),
                        describe_length(overdue)
                    ),
                };
                let (item, goal) = (self.about(text, Some((Sort::Goal, goal))), goal.clone());
                let mend =
                    move || vec![self.fulfilment(&agent, &aim), self.recovery(&goal), self.retry(&goal)];
                item.because(move || if self.is_mending { Lead::any(mend(), false) } else { Vec::new() })
            }
            _ => self.ended(&Term::literal(instance.name()?.clone(), [agent, aim]), state),
        };
        item.line.since = since;
        Some(vec![item.of(literal, true).lead()])
    }

    /// The instances like `obligation(Agent, Aim)`, or why there is none.
    fn presence(self, asked: &Term) -> Vec<Lead<'e>> {
        let all = self.account.instances(asked);
        match all.len() {
            0 if self.is_mending => vec![self.absence(asked).lead()],
            0 => vec![Item { causes: None, ..self.absence(asked) }.lead()],
            total => Lead::few(all, total, |instance| vec![self.instance(&instance).lead()]),
        }
    }

    /// The instance whose end gave a sanction, or those whose end could.
    pub fn sanction(self, fact: &Term, holds: bool) -> Vec<Lead<'e>> {
        if let Some((instance, ending, _)) = self.last_instance(fact).filter(|_| holds) {
            let item = self.ended(&visible_instance(instance), ending.name().as_str());
            return vec![item.because(move || self.grounds(instance)).lead()];
        }
        let trigger = |(origin, ending, asked, condition): (Origin, Ending, Term, Term)| {
            let text = format!("{{}} gives it when `{}` ends as {}", shown(&asked), ending.name());
            let item = self.cite(&text, &origin, &Term::Nil);
            let causes = move || {
                let lacks = (!self.holds(&condition))
                    .then(|| (origin, self.account.ask().lacks(&condition, &Term::Nil)));
                self.presence(&asked).into_iter().chain(self.ways(lacks.into_iter().collect())).collect()
            };
            vec![if holds { item } else { item.because(causes) }.lead()]
        };
        let leads = Lead::any(self.account.triggers(fact).into_iter().map(trigger).collect(), false);
        if leads.is_empty() && !holds {
            vec![self.item("no sanction rule that a norm calls gives it").lead()]
        } else {
            leads
        }
    }
}
