//! Statements about literals and tests, and their causes.

use obligo_logic::inquiry::{Claim, Tally, Theory, Way, Ways};
use obligo_logic::{Compare, Term, atom, literal, nearest};
use obligo_norm_engine::Origin;
use obligo_org_spec::{Phrase, Sort, Voice};

use super::leads::{Item, Lead, WIDTH};
use super::scene::Scene;
use super::{Place, describe, shown};
use crate::environment::Kind;

impl<'e> Scene<'e> {
    /// The words for a literal, if the compiler has written its predicate.
    fn phrase(self, literal: &Term, holds: bool) -> Option<Phrase> {
        self.organisation().and_then(|_| Phrase::of(literal, holds))
    }

    /// The leads that one binding of a rule or a norm gives.
    pub fn way(self, origin: &Origin, way: Way, can_hold: bool) -> Vec<Lead<'e>> {
        let mut leads = Vec::new();
        for claims in way.claims.chunk_by(|a, b| a.against == b.against) {
            let causes = claims.iter().flat_map(|claim| self.part(origin, claim.clone(), can_hold)).collect();
            let written = |own: &Term| self.written(origin, Some(own.place()?));
            match claims[0].against.as_ref().and_then(|own| Some((own, written(own)?))) {
                Some((negation, place)) => {
                    let mut item = self.item(format!("`{}` is false", shown(negation)));
                    item.line.place = Some(place);
                    // Two bindings of one negation are two statements.
                    item.binding = claims.iter().map(|claim| claim.formula.to_string()).collect();
                    leads.push(item.because(|| causes).lead());
                }
                None => leads.extend::<Vec<_>>(causes),
            }
        }
        leads.extend((way.more > 0 && !leads.is_empty()).then_some(Lead::More(way.more)));
        leads
    }

    /// The leads for one claim about a rule or a norm.
    fn part(self, origin: &Origin, claim: Claim, can_hold: bool) -> Vec<Lead<'e>> {
        if origin.norm.is_some() && claim.formula.shape() == ("false", &[]) {
            return vec![self.item("its condition says `false`").of(&claim.formula, false).lead()];
        }
        let place = self.written(origin, claim.written.place());
        let scene = self.owning(place.is_some() || (self.is_own && claim.formula.is_literal()));
        // What the specification itself says is news only where it rules something out.
        let is_given =
            can_hold && claim.holds && claim.formula.is_literal() && self.account.is_fixed(&claim.formula);
        if scene.is_own || !is_given { scene.claim(claim, place) } else { Vec::new() }
    }

    /// The leads that the near misses of some rules give.
    pub fn ways(self, all: Vec<(Origin, Ways)>) -> Vec<Lead<'e>> {
        let has_more = all.iter().any(|(_, ways)| ways.has_more);
        let is_hopeless = all.iter().all(|(_, ways)| ways.dead_end.is_some());
        let each = |(origin, ways): (Origin, Ways)| {
            ways.all.into_iter().map(move |way| self.way(&origin, way, !is_hopeless))
        };
        let ways: Vec<_> = all.into_iter().flat_map(each).collect();
        if self.is_mending && !is_hopeless {
            Lead::any(ways, has_more)
        } else {
            ways.into_iter().flatten().collect()
        }
    }

    pub fn literal(self, literal: Term, holds: bool) -> Vec<Lead<'e>> {
        self.claim(Claim::new(literal, holds), None)
    }

    /// A statement for each of the first solutions of a query.
    pub fn solutions(self, query: &Term) -> Vec<Lead<'e>> {
        let (ask, scene) = (self.account.ask(), self.mending(false));
        let each = |found: Term| {
            let claims = ask.support(&found, &Term::Nil).into_iter().flat_map(|way| way.claims);
            claims.flat_map(|claim| scene.claim(claim, None)).collect()
        };
        let found = ask.solutions(WIDTH, query);
        let total = if found.len() < WIDTH { found.len() } else { ask.count(query) };
        Lead::few(found, total, each)
    }

    /// `place` is where the user has written the claim's formula.
    pub fn claim(self, claim: Claim, place: Option<Place>) -> Vec<Lead<'e>> {
        let mut leads = match &claim.tally {
            Some(tally) => self.tally(&claim, tally),
            None if claim.fault.is_some() || !claim.formula.is_literal() => self.test(claim),
            None => self.statement(claim.formula, claim.holds),
        };
        for lead in &mut leads {
            if let Lead::One(item) = lead {
                item.line.place = item.line.place.take().or(place.clone());
            }
        }
        leads
    }

    fn test(self, claim: Claim) -> Vec<Lead<'e>> {
        if !self.is_own && claim.fault.is_none() {
            return Vec::new();
        }
        let item = self.item(describe(&claim)).of(&claim.formula, claim.holds);
        // Where all of a binding is told, these facts stand beside the test.
        let given = if self.is_mending && !claim.holds { claim.given } else { Vec::new() };
        let given = move || given.into_iter().flat_map(|own| self.mending(false).claim(own, None)).collect();
        vec![item.because(given).lead()]
    }

    fn tally(self, claim: &Claim, tally: &Tally) -> Vec<Lead<'e>> {
        let Tally { query, found, relation } = tally.clone();
        let is_short = matches!(relation, Some((Compare::Less | Compare::LessOrEqual, _)));
        let phrase =
            Phrase::of_count(&query, found).filter(|_| !self.is_own && self.organisation().is_some());
        let mut item = match &phrase {
            None => self.item(describe(claim)),
            Some(_) if claim.formula.shape().0 == ".count" => return Vec::new(),
            Some(_)
                if !self.is_mending
                    && relation
                        .as_ref()
                        .is_some_and(|(how, _)| *how != Compare::Less && (is_short || found == 0)) =>
            {
                return Vec::new();
            }
            Some(phrase) => self.phrased(phrase),
        };
        let bound = claim.written.args().last().map(|side| side.to_string().to_lowercase());
        if let (Some(_), Some((_, value)), Some(bound @ ("min" | "max"))) =
            (&phrase, &relation, bound.as_deref())
        {
            item.line.text += &format!(", and its `{bound}` is {value}");
        }
        let causes = move || match query.is_literal() && is_short && self.is_mending {
            true if found == 0 && phrase.is_none() => self.literal(query, false),
            true if self.is_real => {
                let needed = relation.and_then(|(_, value)| value.as_number());
                needed
                    .and_then(|needed| self.ceiling(&query, needed))
                    .unwrap_or_else(|| self.remedies(&query))
            }
            _ => self.solutions(&query),
        };
        vec![item.of(&claim.formula, claim.holds).because(causes).lead()]
    }

    /// What there is to say of a literal.
    fn statement(self, literal: Term, holds: bool) -> Vec<Lead<'e>> {
        if let Some(leads) = self.outcome(&literal, holds).or_else(|| self.in_other_words(&literal, holds)) {
            return leads;
        }
        let voice = self.phrase(&literal, holds).map(|phrase| phrase.voice);
        let is_wanted = self.is_own || self.is_mending || holds;
        match voice {
            Some(Voice::Through) => self.derivation(&literal, holds),
            Some(Voice::Mute | Voice::Aside(_)) if !self.is_own => Vec::new(),
            Some(Voice::Mute) if !self.is_mending || holds => Vec::new(),
            _ if !is_wanted => Vec::new(),
            Some(Voice::Brief(_)) if holds => vec![Item { causes: None, ..self.fact(literal, holds) }.lead()],
            _ if !holds && !self.is_mending => {
                vec![Item { causes: None, ..self.fact(literal, holds) }.lead()]
            }
            _ => vec![self.fact(literal, holds).lead()],
        }
    }

    /// A statement about a literal, whatever its voice, with all its causes.
    pub fn fact(self, literal: Term, holds: bool) -> Item<'e> {
        let phrase = self.phrase(&literal, holds);
        let mut item = match &phrase {
            Some(phrase) if !matches!(phrase.voice, Voice::Through | Voice::Mute) => self.phrased(phrase),
            _ => self.item(describe(&Claim::new(literal.clone(), holds))),
        };
        if let Some((sort, name)) =
            phrase.as_ref().and_then(Phrase::subject).filter(|_| item.line.place.is_none())
        {
            let near = nearest(&name.text(), self.names(sort).map(|own| own.as_str()));
            item.line.text.extend(near.map(|near| format!("; did you mean `{near}`?")));
        }
        if !holds
            && self.kind() == Kind::Scheme
            && matches!(literal.shape(), ("play", [_, _, group]) if group.is_variable())
        {
            item.line.text += " in a responsible group";
        }
        if let (("goal_assigned", [goal @ Term::Atom(_)]), Some(_), false) = (literal.shape(), &phrase, holds)
        {
            let is_listed = self.holds(&literal!("mission_goal", Term::Any, goal));
            let reason = if is_listed { "has `min=\"0\"`" } else { "is in no mission" };
            item.line.text = format!("`{}` {reason}", goal.text());
        }
        if let ("agent_reported", [_, report, _]) = literal.shape() {
            let verb =
                if self.environment.is_exception(self.id, report) { "raised" } else { "given the account" };
            item.line.text = item.line.text.replace("{raised}", verb);
        }
        item.line.since = self.stamp(&literal, holds);
        if phrase.is_none() && holds && item.line.since.as_ref().is_none_or(|step| step.agent.is_none()) {
            item.line.place = self.account.statement(&literal).and_then(|origin| self.written(&origin, None));
        }
        item.folds = literal.shape().0 == "goal_satisfied";
        let visible = self.environment.visible_fact(self.id, &literal);
        item.of(visible.as_ref().unwrap_or(&literal), holds)
            .because(move || self.owning(false).causes(&literal, holds))
    }

    fn causes(self, literal: &Term, holds: bool) -> Vec<Lead<'e>> {
        if let Some(leads) = self.other_causes(literal, holds) {
            return leads;
        }
        // Why a mark was once given is past, and no longer anything to mend.
        let is_mark = holds && !self.account.facts(literal).is_empty();
        let mut leads = self.mending(self.is_mending && !is_mark).derivation(literal, holds);
        if !self.is_mending || !self.is_real {
            return leads;
        }
        if is_mark && leads.is_empty() {
            leads = self.removals(literal);
        } else if !holds && self.account.is_changeable(literal) {
            let owed = self.duties(literal);
            leads = match () {
                () if !owed.is_empty() => owed,
                () if leads.is_empty() => self.remedies(literal),
                () => leads,
            };
        }
        leads
    }

    /// The causes of a literal by its rules, and by the norms that assert it.
    pub fn derivation(self, literal: &Term, holds: bool) -> Vec<Lead<'e>> {
        if !holds {
            return self.ways(self.account.lacks(literal));
        }
        let Some((origin, way)) = self.account.support(literal) else { return Vec::new() };
        let is_users = origin.norm.is_some() && self.written(&origin, None).is_some();
        let cited = is_users.then(|| self.cite("by {}", &origin, &way.values).lead());
        cited.into_iter().chain(self.way(&origin, way, true)).collect()
    }

    /// What stands for a literal of the compiler's that is better told by others.
    fn in_other_words(self, literal: &Term, holds: bool) -> Option<Vec<Lead<'e>>> {
        self.organisation().filter(|_| self.kind() == Kind::Scheme)?;
        let is_alone = || !self.holds(&literal!("responsible", Term::Any, Term::Any));
        Some(match (literal.shape(), holds) {
            (("goal_performed", [goal]), true) => self.solutions(&literal!("agent_done", Term::Any, goal)),
            (("goal_performed", [goal]), false) if self.is_mending && self.is_real => self.performers(goal),
            (("goal_ready", [goal]), false) if self.is_mending && goal.is_ground() => {
                vec![self.waiting(goal).lead()]
            }
            (("play", [_, _, _]), false) if self.is_mending && is_alone() => {
                self.literal(literal!("responsible", Term::Any, self.name()), false)
            }
            _ => return None,
        })
    }

    /// The causes of a literal that no rule gives.
    fn other_causes(self, literal: &Term, holds: bool) -> Option<Vec<Lead<'e>>> {
        match literal.shape() {
            ("sanction", [_, _]) => Some(self.sanction(literal, holds)),
            ("delay", [goal]) if !holds && self.kind() == Kind::Scheme => Some(self.owed(goal)),
            ("goal_called", [goal]) if !holds && self.kind() == Kind::Scheme => {
                let duty = literal!("goal_duty", goal, atom!("accounting"), Term::Var(0, None));
                let report = self.values(1, [duty]).pop()?;
                let text = format!("`{}` has no requesting goal", report.text());
                (!self.holds(&literal!("goal_duty", Term::Any, atom!("requesting"), &report)))
                    .then(|| vec![self.about(text, Some((Sort::Report, &report))).lead()])
            }
            _ => None,
        }
    }
}
