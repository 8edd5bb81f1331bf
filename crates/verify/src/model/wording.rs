//! What the specification's own formulas read, which decides what can go wrong in a search.

use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_logic::{Op, Reader, Source, Term, literal};
use obligo_norm_engine::{Consequence, Engine, Norm, Read, Scope};
use obligo_org_spec::Embedded;

use super::Subject;
use super::mentions::mentions;
use super::patterns::{goal_aims, obligation, outcome, overlap};
use super::rules::Rules;

/// The built-ins that give the same answer whichever agent is which.
const IMPARTIAL: [&str; 6] = [".member", ".count", ".length", ".findall", ".ground", ".empty"];

/// The formulas that the author of a specification wrote, and those that must never hold.
pub(crate) struct Wording {
    pub formulas: Vec<Term>,
    /// The same, with each norm's condition joined to all that gets values from it.
    pub flows: Vec<Term>,
    pub rules: Rules,
    /// The failures and missed deadlines that can matter to the condition of each policy.
    conditions: Vec<Vec<Read>>,
    /// Those that can matter to each formula that must never hold.
    never: Vec<Vec<Read>>,
    /// Whether those happen too.
    is_for_never: bool,
    /// What any of the formulas reads.
    pub reads: Vec<Read>,
    /// Whether all that they read can be told.
    pub is_predictable: bool,
    /// Whether a norm of its own judges an operation of the scheme.
    pub judges_attempts: bool,
}

/// Whether a norm is the specification's own, or has a condition that is.
pub(crate) fn is_authored(organisation: &Organisation, norm: &Norm) -> bool {
    organisation.compiled.embedded_at(norm.span.start).is_some()
        || organisation.spec.norms.iter().any(|own| own.id == norm.id && own.condition.is_some())
}

/// The condition of a norm, and the formulas that its instances watch.
pub(crate) fn formulas_of(norm: &Norm) -> Vec<Term> {
    let watched = norm.deontic().into_iter().flat_map(|own| {
        let is_formula =
            matches!(own.deadline.op(), Some(Op::Literal | Op::And | Op::Or | Op::Not | Op::Compare(_)));
        [&own.maintenance, &own.aim].into_iter().chain(is_formula.then_some(&own.deadline))
    });
    watched.chain([&norm.condition]).cloned().collect()
}

/// The condition of a norm, and then what its consequence does with the condition's values.
fn flow_of(norm: &Norm) -> Term {
    let consequence = match (&norm.consequence, norm.deontic()) {
        (Consequence::Assert(fact), _) => vec![literal!("assert", fact)],
        (_, Some(own)) => {
            let instance = [own.agent.clone(), own.aim.clone(), own.deadline.clone()];
            let watched = Term::operator(Op::Not, [own.maintenance.clone()]);
            vec![watched, Term::literal(own.modality.name(), instance)]
        }
        _ => Vec::new(),
    };
    Term::conjunction([norm.condition.clone()].into_iter().chain(consequence))
}

impl Wording {
    pub fn new(subject: &Subject<'_>, board: &Engine, never: &[Term]) -> Self {
        let program = board.program();
        let Subject { organisation, scheme, is_for_never, .. } = *subject;
        let parse = |text: &Embedded| Reader::new(&Source::new("", text.text.as_str())).formula().ok();
        let conditions: Vec<_> =
            scheme.policies.iter().map(|own| own.condition.as_ref().and_then(parse)).collect();
        let whens = scheme.goals.iter().filter_map(|goal| parse(goal.duty.as_ref()?.when.as_ref()?));
        let mut formulas: Vec<Term> =
            conditions.iter().flatten().chain(never).cloned().chain(whens).collect();
        let is_own = |norm: &&Arc<Norm>| is_authored(organisation, norm);
        let norms = || program.norms().chain(program.attempt_norms()).filter(is_own);
        let mut flows = formulas.clone();
        flows.extend(norms().map(|norm| flow_of(norm)));
        formulas.extend(norms().flat_map(|norm| formulas_of(norm)));
        // An aim or a deadline may read a report on its own.
        flows.extend(
            norms().flat_map(|norm| formulas_of(norm).into_iter().filter(|own| *own != norm.condition)),
        );
        let mut clauses = Vec::new();
        for text in &organisation.spec.npl_norms {
            let Ok(own) = Scope::parse(&Source::new("", format!("scope own {{ {}\n}}", text.text))) else {
                continue;
            };
            flows.extend(own.sanction_rules.iter().map(|rule| rule.condition.clone()));
            formulas.extend(own.sanction_rules.into_iter().map(|rule| rule.condition));
            // Other rules are followed from where they are called.
            let is_tabled =
                |rule: &&Term| !rule.is_literal() && own.tabled.iter().any(|it| it.covers(rule.head()));
            formulas
                .extend(own.clauses.iter().filter(is_tabled).filter_map(|rule| rule.args().last().cloned()));
            clauses.extend(own.clauses);
        }
        let asserted = program.norms().filter_map(|norm| match &norm.consequence {
            Consequence::Assert(fact) => Some(fact.clone()),
            _ => None,
        });
        let rules = Rules { clauses, asserted: asserted.collect() };
        let reads: Vec<_> = formulas.iter().map(|formula| program.reads(formula)).collect();
        let of_condition =
            |condition: &Option<Term>| condition.as_ref().map(|own| mentions(own, scheme, &rules, board));
        let is_about_facts = |norm: &Norm| {
            let attempt = norm.condition.conjuncts().first().and_then(|first| first.args().first().cloned());
            attempt.is_some_and(|operation| matches!(operation.shape().0, "addFact" | "removeFact"))
        };
        Self {
            judges_attempts: program.attempt_norms().filter(is_own).any(|norm| !is_about_facts(norm)),
            conditions: conditions.iter().map(|own| of_condition(own).unwrap_or_default()).collect(),
            never: never.iter().map(|own| mentions(own, scheme, &rules, board)).collect(),
            is_for_never,
            is_predictable: reads.iter().all(Option::is_some),
            reads: reads.into_iter().flatten().flatten().collect(),
            formulas,
            flows,
            rules,
        }
    }

    fn mentioned(&self) -> impl Iterator<Item = &Term> {
        let never = self.never.iter().filter(|_| self.is_for_never);
        self.conditions.iter().chain(never).flatten().map(|read| &read.pattern)
    }

    /// Whether the formula at this position, which must never hold, mentions a failure or a missed deadline
    /// that this search may not come to.
    pub fn asks_for_more(&self, never: usize) -> bool {
        let mut patterns = self.never[never].iter().map(|read| &read.pattern);
        patterns.any(|pattern| !self.mentioned().any(|own| own == pattern))
    }

    /// Whether the failure of a goal is mentioned.
    pub fn may_fail(&self, goal: &Term) -> bool {
        self.mentioned().any(|pattern| overlap(pattern, &literal!("goal_failed", goal)))
    }

    /// Whether it is mentioned that such an instance is unfulfilled.
    pub fn may_miss(&self, instance: &Term) -> bool {
        self.mentioned()
            .any(|pattern| matches!(outcome(pattern), Some(("unfulfilled", own)) if overlap(own, instance)))
    }

    pub fn may_be_late(&self, goal: &Term) -> bool {
        goal_aims(goal).iter().any(|aim| self.may_miss(&obligation(aim)))
    }

    /// Whether any formula could tell that such an instance has reached its deadline.
    pub fn watches(&self, instance: &Term) -> bool {
        self.reads.iter().any(|read| outcome(&read.pattern).is_some_and(|(_, own)| overlap(own, instance)))
    }

    /// Whether the condition of the policy at this position mentions a failure or a missed deadline.
    pub fn is_on_failure(&self, policy: usize) -> bool {
        self.conditions[policy].iter().any(|read| !read.negated)
    }

    /// Whether no formula can tell agents apart by the order of their names.
    pub fn is_impartial(&self) -> bool {
        fn is_impartial(term: &Term) -> bool {
            use obligo_logic::Compare::{Greater, GreaterOrEqual, Less, LessOrEqual};
            let is_number = |side: &Term| matches!(side, Term::Num(_)) || side.has_expression();
            let own = match term.op() {
                Some(Op::Compare(Less | LessOrEqual | Greater | GreaterOrEqual)) => {
                    term.args().iter().any(is_number)
                }
                Some(Op::Builtin(_)) => IMPARTIAL.contains(&term.shape().0),
                _ => true,
            };
            own && term.children().all(is_impartial)
        }
        self.formulas.iter().chain(&self.rules.clauses).all(is_impartial)
    }
}
