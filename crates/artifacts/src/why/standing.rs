//! How things stand with a board or an agent that a question names.

use obligo_logic::{Diagnostic, Source, Sym, Term, atom, literal};
use rustc_hash::FxHashSet;

use super::goals::not;
use super::leads::{Item, Lead, ROOM, WIDTH};
use super::question::Asked;
use super::scene::Scene;
use super::{Explanation, count};
use crate::Environment;
use crate::environment::Kind;
use crate::trace::visible_instance;

const ANY: Term = Term::Any;
const X: Term = Term::Var(0, None);

impl Environment {
    /// The answer for a name that no board has.
    pub(super) fn about_name(&self, name: &Sym, asked: &Asked<'_>) -> Option<Item<'_>> {
        let is_fact = || {
            self.scenes(None)
                .iter()
                .any(|scene| scene.kind() == Kind::Norms && scene.own_form(&name.into()).is_some())
        };
        let is_bound = || self.scenes(None).iter().any(|scene| !scene.bonds(name).is_empty());
        if self.is_agent(name) || asked.agents.contains(name) || (!is_fact() && is_bound()) {
            return Some(self.about_agent(name));
        }
        self.missing_board(name).filter(|item| item.line.since.is_some() || asked.boards.contains(name))
    }

    /// The two names in `GROUP.SCHEME`, if both are those of boards that are there, have been, or are `coming`.
    pub(super) fn normative_parts(&self, name: &str, coming: &FxHashSet<Sym>) -> Option<[Sym; 2]> {
        let is_board =
            |name: &Sym| self.has_board(name) || coming.contains(name) || self.burial(name).is_some();
        let mut all = name.match_indices('.').map(|(at, _)| [&name[..at], &name[at + 1..]].map(Sym::new));
        all.find(|parts| parts.iter().all(is_board))
    }

    /// The normative board of a group and a scheme is there while the group is responsible for the scheme.
    pub(super) fn about_normative_board(
        &self,
        name: &Sym,
        asked: &Asked<'_>,
    ) -> Option<Result<Explanation, Diagnostic>> {
        let [group, scheme] = self.normative_parts(name.as_str(), asked.boards)?;
        let fact = literal!("responsible", &group, &scheme);
        let shown =
            self.scenes(Some(&scheme)).into_iter().find(|own| own.kind() == Kind::Scheme && own.holds(&fact));
        Some(match shown {
            Some(scene) => Ok(Explanation {
                because: vec![scene.standing(ROOM)],
                ..Explanation::new(format!("`{name}` has the norms of `{scheme}` for `{group}`"))
            }),
            None => self
                .about_fact(&Asked { source: Source::new("question", fact.to_string()), fact, ..*asked })
                .map(|item| {
                    Item::new(format!("there is no board `{name}` now"))
                        .because(|| vec![item.lead()])
                        .tell(ROOM)
                }),
        })
    }

    pub(super) fn missing_board(&self, name: &Sym) -> Option<Item<'_>> {
        let since = self.burial(name);
        let text = if since.is_some() {
            format!("`{name}` has been destroyed")
        } else {
            format!("`{name}` has not been created")
        };
        self.scenes(Some(name)).is_empty().then(|| Explanation { since, ..Explanation::new(text) }.into())
    }

    /// An agent's roles, missions and instances, and what has gone wrong for it.
    fn about_agent(&self, name: &Sym) -> Item<'_> {
        let (name, scenes) = (name.clone(), self.scenes(None));
        let bonds: Vec<_> = scenes
            .iter()
            .flat_map(|scene| scene.bonds(&name).into_iter().map(|fact| (*scene, fact)))
            .collect();
        let owes = bonds.iter().filter(|(_, fact)| fact.shape().0 == "obligation").count();
        let text = format!("{name} has {}", count(owes, "obligation"));
        Item::new(text).because(move || {
            let mut leads = Vec::new();
            for kinds in [&["obligation", "prohibition"][..], &["play", "committed", "permission"]] {
                let own: Vec<_> = bonds.iter().filter(|(_, fact)| kinds.contains(&fact.shape().0)).collect();
                let total = own.len();
                let each = |(scene, fact): &(Scene<'_>, Term)| {
                    scene
                        .matches(fact, 1)
                        .0
                        .into_iter()
                        .map(|item| Item::from(scene.located(item).line).lead())
                        .collect()
                };
                leads.push(Lead::few(own, total, each));
            }
            let (parts, mut leads) = (leads.pop().unwrap_or_default(), leads.pop().unwrap_or_default());
            leads.extend(self.setbacks(&name).map(|own| Item::from(own.clone()).lead()));
            leads.extend(
                (!parts.is_empty())
                    .then(|| Item::new(format!("{name} has these parts")).because(|| parts).lead()),
            );
            let idle = bonds
                .iter()
                .filter(|(_, fact)| owes == 0 && fact.shape().0 == "committed")
                .filter_map(|(scene, fact)| {
                    let open = [
                        literal!("mission_goal", &fact.args()[1], X),
                        not(literal!("goal_needless", X)),
                        not(literal!("agent_done", &name, X)),
                        not(literal!("goal_duty", X, ANY, ANY)),
                    ];
                    let goal = scene.values(1, open).pop()?;
                    let aims = [
                        literal!("done", scene.name(), &goal, &name),
                        literal!("satisfied", scene.name(), &goal),
                    ];
                    let asked = aims.map(|aim| literal!("obligation", &name, aim));
                    let hopeful = asked.iter().find(|own| {
                        scene.account.prospects(own).iter().any(|(_, ways)| ways.dead_end.is_none())
                    });
                    Some(scene.located(scene.absence(hopeful?)).lead())
                });
            leads.extend(idle.take(2));
            leads
        })
    }
}

impl<'e> Scene<'e> {
    /// How things stand with a board. The open obligations that this does not come to follow it.
    pub(super) fn standing(self, room: isize) -> Explanation {
        let open = self.account.instances(&literal!("obligation", ANY, ANY));
        let mut answer = match self.kind() {
            // A scheme of the mirroring organisation has no end to reach.
            Kind::Scheme if !self.environment.is_mirroring(self.id) => self.progress().tell(room),
            Kind::Group => self.asked(atom!("group_formed"), self.holds(&atom!("group_formed"))).tell(room),
            _ => Explanation::new(format!("`{}` has {}", self.name(), count(open.len(), "open obligation"))),
        };
        let told = answer.statements().into_iter().filter(|own| own.holds == Some(true));
        let told: Vec<Term> = told.filter_map(|own| Term::parse(own.fact.as_ref()?).ok()).collect();
        let mut others = open.iter().filter(|own| !told.contains(&visible_instance(own)));
        let mut listed: Vec<_> = others.by_ref().take(2 * WIDTH).map(|own| self.instance(own).line).collect();
        listed.extend(Explanation::more(others.count()));
        if answer.because.is_empty() {
            answer.because = listed;
        } else if !listed.is_empty() {
            answer.because.push(Explanation {
                because: listed,
                ..Explanation::new("these obligations are open as well")
            });
        }
        answer
    }

    /// The visible facts of this board that bind an agent.
    fn bonds(self, agent: &Sym) -> Vec<Term> {
        let own = match self.kind() {
            Kind::Group => self.account.facts(&literal!("play", agent, ANY, ANY)),
            Kind::Scheme => self.account.facts(&literal!("agent_committed", agent, ANY)),
            _ => Vec::new(),
        };
        let asked = [
            literal!("obligation", agent, ANY),
            literal!("prohibition", agent, ANY),
            literal!("permission", agent, ANY),
        ];
        let instances =
            asked.iter().flat_map(|own| self.account.instances(own)).map(|own| visible_instance(&own));
        own.iter().filter_map(|fact| self.environment.visible_fact(self.id, fact)).chain(instances).collect()
    }
}
