//! What a goal, and so a scheme, waits for.

use obligo_logic::inquiry::Claim;
use obligo_logic::{Compare, Op, Term, atom, literal};
use obligo_org_spec::Sort;
use rustc_hash::FxHashSet;

use super::leads::{Item, Lead, WIDTH};
use super::scene::Scene;

const ANY: Term = Term::Any;
const X: Term = Term::Var(0, None);

/// How many goals of a chain are gone through one by one, before the rest is passed over.
const LINKS: usize = 3;

pub(super) fn not(formula: Term) -> Term {
    Term::operator(Op::Not, [formula])
}

impl<'e> Scene<'e> {
    /// Whether a scheme has reached its end, and why or why not.
    pub fn progress(self) -> Item<'e> {
        let name = self.name();
        let Some(root) = self.scheme().and_then(|scheme| Some(Term::from(&scheme.goals[scheme.root?].id)))
        else {
            return self.item(format!("`{name}` has no goal"));
        };
        let passed = literal!("goal_passed", &root);
        let is_over = self.holds(&passed);
        let item = self.about(
            format!("`{name}` is {}finished", if is_over { "" } else { "not " }),
            Some((Sort::Goal, &root)),
        );
        item.of(&literal!("satisfied", name, &root), is_over).because(move || {
            let scene = self.mending(!is_over);
            let absent = [literal!("responsible", ANY, name), atom!("scheme_formed")];
            let first = absent.into_iter().find(|fact| !is_over && !self.holds(fact));
            scene.literal(first.unwrap_or(passed), is_over)
        })
    }

    /// A goal that is not ready. The middle of a long chain of such goals is passed over.
    pub fn waiting(self, goal: &Term) -> Item<'e> {
        let scene = Self { links: self.links + 1, ..self };
        let mut chain = vec![goal.clone()];
        let mut seen: FxHashSet<Term> = chain.iter().cloned().collect();
        while let Some(last) = chain.last().filter(|_| self.links >= LINKS) {
            let earlier =
                self.values(1, [literal!("goal_needs", last, X), not(literal!("goal_passed", X))]).pop();
            match earlier.filter(|own| !self.holds(&literal!("goal_ready", own)) && seen.insert(own.clone()))
            {
                Some(earlier) => chain.push(earlier),
                None => break,
            }
        }
        let [_, _, _, .., last] = &chain[..] else { return scene.fact(literal!("goal_ready", goal), false) };
        let (between, last) = (chain.len() - 2, last.clone());
        let text = format!("`{}` waits, through {between} other goals, for {{causes}}", goal.text());
        self.about(text, Some((Sort::Goal, goal)))
            .because(move || scene.literal(literal!("goal_satisfied", last), false))
    }

    /// The aims that obligations for a goal have.
    fn aims(self, goal: &Term) -> [Term; 2] {
        [literal!("done", self.name(), goal, ANY), literal!("satisfied", self.name(), goal)]
    }

    /// The active obligations for a goal.
    pub fn owed(self, goal: &Term) -> Vec<Lead<'e>> {
        self.aims(goal).iter().flat_map(|aim| self.duties(aim)).collect()
    }

    /// Who is to do a goal that too few have done, or why nobody is.
    pub fn performers(self, goal: &Term) -> Vec<Lead<'e>> {
        let mut leads = self.owed(goal);
        for aim in self.aims(goal) {
            let aim = aim.map_children(|arg| if arg.is_variable() { X } else { arg.clone() });
            let missed = literal!("unfulfilled", literal!("obligation", X, ANY, aim, ANY));
            let late = [missed.clone(), not(literal!("agent_done", X, goal))];
            let total = self.account.ask().count(&Term::conjunction(late.clone()));
            let each = |agent: Term| self.literal(missed.map_variables(&mut |_, _| agent.clone()), true);
            leads.extend(Lead::few(self.values(WIDTH, late), total, each));
        }
        if !leads.is_empty() {
            return leads;
        }
        let lacks = self.account.lacks(&literal!("goal_performed", goal));
        let claims = lacks.into_iter().flat_map(|(_, ways)| ways.all).flat_map(|way| way.claims);
        let is_partial = |claim: &Claim| {
            claim
                .tally
                .as_ref()
                .is_some_and(|tally| tally.found > 0 && matches!(tally.relation, Some((Compare::Less, _))))
        };
        let is_free = [
            literal!("mission_goal", Term::Var(1, None), goal),
            literal!("agent_committed", X, Term::Var(1, None)),
            not(literal!("agent_done", X, goal)),
        ];
        if let Some(count) =
            claims.into_iter().find(is_partial).filter(|_| self.values(1, is_free.clone()).is_empty())
        {
            return self.claim(count, None);
        }
        let agent = self.values(1, is_free).pop().unwrap_or_default();
        let asked = self.aims(goal).map(|aim| literal!("obligation", &agent, aim));
        let mut prospects: Vec<_> = asked.iter().flat_map(|own| self.account.prospects(own)).collect();
        prospects.retain(|(_, ways)| ways.dead_end.is_none());
        let is_optional = |kind: Term| self.holds(&literal!("goal_duty", goal, kind, ANY));
        if !is_optional(atom!("requesting")) && !is_optional(atom!("context")) {
            leads = self.ways(prospects);
        }
        if leads.is_empty() || self.holds(&literal!("goal_needless", goal)) {
            leads.extend(self.remedies(&literal!("agent_done", ANY, goal)));
        }
        leads
    }

    /// What the policies that watch a goal wait for, once it has failed or is late.
    pub fn recovery(self, goal: &Term) -> Vec<Lead<'e>> {
        let way = |own: Term| {
            let (report, formula) = (Term::Var(1, None), literal!("goal_satisfied", &own));
            let policy = self
                .values(
                    1,
                    [literal!("goal_duty", &own, ANY, &report), literal!("report_of", &report, X, ANY)],
                )
                .pop()?;
            let item = self.about(
                format!("policy `{}` waits for `{}`", policy.text(), own.text()),
                Some((Sort::Policy, &policy)),
            );
            Some(vec![item.because(move || self.literal(formula, false)).lead()])
        };
        Lead::any(self.recovering(goal).into_iter().filter_map(way).collect(), false)
    }

    /// The policies that target a failed goal or apply because of it, though none has a goal to wait for.
    pub fn idle_policies(self, goal: &Term) -> Vec<Vec<Lead<'e>>> {
        let way = |policy: Term| {
            let target = self.values(1, [literal!("policy_target", &policy, X)]).pop()?;
            let (applies, id) = (literal!("policy_applies", &policy), policy.text());
            let is_its_cause = || {
                let mut claims = self.account.support(&applies).into_iter().flat_map(|(_, way)| way.claims);
                claims.any(|claim| claim.holds && claim.formula.args().contains(goal))
            };
            let (holds, name) = (self.holds(&applies), target.text());
            let text = match (target == *goal, holds) {
                (true, true) => format!("policy `{id}` targets `{name}` and applies, but has not mended it"),
                (true, false) => format!("policy `{id}` targets `{name}`, but does not apply"),
                (false, true) if is_its_cause() => {
                    format!("policy `{id}` applies, but its target is `{name}`")
                }
                _ => return None,
            };
            let causes = move || if holds { Vec::new() } else { self.derivation(&applies, false) };
            Some(vec![self.about(text, Some((Sort::Policy, &policy))).because(causes).lead()])
        };
        self.values(usize::MAX, [literal!("policy_target", X, ANY)]).into_iter().filter_map(way).collect()
    }

    /// The raising goals of the policies that watch a goal, or once an exception is raised its handling goals.
    pub fn recovering(self, goal: &Term) -> Vec<Term> {
        let (policy, report) = (Term::Var(1, None), Term::Var(2, None));
        let pending = |kind: Term| {
            let formula = [
                literal!("policy_target", &policy, goal),
                literal!("policy_applies", &policy),
                literal!("report_of", &report, &policy, atom!("exception")),
                literal!("goal_duty", X, kind, &report),
                not(literal!("goal_parent", X, ANY)),
                not(literal!("goal_passed", X)),
            ];
            self.values(WIDTH, formula)
        };
        let raising = pending(atom!("raising"));
        let is_raised = |goal: &Term| {
            self.holds(&Term::conjunction([
                literal!("goal_duty", goal, ANY, X),
                literal!("duty_met", atom!("raising"), X),
            ]))
        };
        if raising.iter().all(is_raised) { pending(atom!("handling")) } else { raising }
    }
}
