//! Why a fact, an instance or a refusal is there or is not: one step, through one rule or norm.
//!
//! Nothing here runs, or is kept, unless somebody asks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use obligo_logic::inquiry::{Inquiry, Theory, Way, Ways, instantiate};
use obligo_logic::{Op, Source, Sym, Term, World, literal};

use crate::definition::Kind;
use crate::ground::body;
use crate::program::Compiled;
use crate::{Consequence, Ending, Engine, Instance, Modality, Norm, Scope};

/// The texts of a program. Each but the first has its clauses with it.
pub(crate) struct Texts(Vec<(Arc<Source>, Vec<Term>)>);

impl Texts {
    pub fn of(scopes: &[&Scope]) -> Self {
        let is_first =
            |scope: &Scope| scopes.first().is_some_and(|first| Arc::ptr_eq(&first.source, &scope.source));
        let clauses = |scope: &Scope| if is_first(scope) { Vec::new() } else { scope.clauses.clone() };
        Self(scopes.iter().map(|scope| (scope.source.clone(), clauses(scope))).collect())
    }

    fn origin(&self, clause: &Term) -> Option<Origin> {
        let (head, is_it) = (clause.head(), |own: &Term| {
            own.head() == clause.head() && own.head().place() == clause.head().place()
        });
        let (source, _) = self.0.iter().find(|(_, clauses)| clauses.iter().any(is_it)).or(self.0.first())?;
        let offset = head.place().or_else(|| body(clause).conjuncts().into_iter().find_map(Term::place));
        Some(Origin { source: source.clone(), offset, norm: None })
    }
}

/// A clause or a norm of a program.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The text that it stands in.
    pub source: Arc<Source>,
    /// Where it starts, unless it is made of bare names, which keep no place.
    pub offset: Option<usize>,
    /// The norm, if it is one.
    pub norm: Option<Arc<Norm>>,
}

impl From<&Arc<Norm>> for Origin {
    fn from(norm: &Arc<Norm>) -> Self {
        Self { source: norm.source.clone(), offset: Some(norm.span.start), norm: Some(norm.clone()) }
    }
}

/// An engine that answers questions about itself.
///
/// The [`Way::values`] of a norm are a list of `[Name, Value]`, one for each of its variables.
#[derive(Clone, Copy)]
pub struct Account<'e> {
    engine: &'e Engine,
    work: &'e AtomicU64,
}

impl Theory for Account<'_> {
    fn world(&self) -> &dyn World {
        self.engine.world()
    }

    fn is_fixed(&self, formula: &Term) -> bool {
        self.engine.program().predicates.is_fixed(formula)
    }

    fn is_derived(&self, literal: &Term) -> bool {
        matches!(self.kind(literal), Some(Kind::Tabled | Kind::View))
    }

    fn conceivable(&self, literal: &Term, most: usize) -> Option<Vec<Term>> {
        let store = &self.engine.store;
        let (_, definition) = store
            .program
            .predicates
            .find(literal)
            .filter(|(_, own)| literal.is_literal() && own.kind == Kind::Tabled)?;
        let unmet =
            store.atoms(definition, false, (&(), literal, 0)).filter(|atom| !store.signals.get(*atom));
        let fitting =
            unmet.map(|atom| store.atom(atom)).filter(|atom| instantiate(atom, atom, literal).is_some());
        Some(fitting.take(most).cloned().collect())
    }

    fn count_work(&self, steps: u64) {
        self.work.fetch_add(steps, Ordering::Relaxed);
    }
}

/// `[Name, Variable]` for each named variable of some terms.
fn named<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Term {
    let mut pairs = Vec::new();
    for term in terms {
        term.visit_variables(&mut |_, variable| {
            let pair = Term::pair(Term::string(variable.to_string()), variable.clone());
            pairs.extend(
                (matches!(variable, Term::Var(_, Some(_))) && !pairs.contains(&pair)).then_some(pair),
            );
        });
    }
    Term::list(pairs)
}

/// A formula and the variables to report, once `head` has been unified with what is asked for.
fn posed(head: &Term, formula: Term, asked: &Term, width: usize) -> Option<(Term, Term)> {
    let variables = named([head, &formula]);
    let (head, equations) = head.without_expressions(width as u32);
    let formula = Term::conjunction([formula].into_iter().chain(equations));
    let both = instantiate(&head, &literal!("both", formula, variables), asked)?;
    Some((both.args()[0].clone(), both.args()[1].clone()))
}

impl<'e> Account<'e> {
    /// Starts to question an engine between two operations. The goals and facts looked at are added to `work`.
    pub fn of(engine: &'e Engine, work: &'e AtomicU64) -> Self {
        Self { engine, work }
    }

    /// The engine.
    pub fn engine(&self) -> &'e Engine {
        self.engine
    }

    /// Questions about any formula.
    pub fn ask(&self) -> Inquiry<'_> {
        Inquiry(self)
    }

    fn kind(&self, literal: &Term) -> Option<Kind> {
        self.engine
            .program()
            .predicates
            .find(literal)
            .filter(|_| literal.is_literal())
            .map(|(_, own)| own.kind)
    }

    /// Whether an operation can add or remove facts of a literal's predicate.
    pub fn is_changeable(&self, literal: &Term) -> bool {
        !matches!(self.kind(literal), Some(Kind::Fixed | Kind::Tabled))
    }

    /// The added facts that match a pattern.
    pub fn facts(&self, pattern: &Term) -> Vec<Term> {
        self.ask().solve(pattern.width(), |solver| self.engine.facts_matching(solver, pattern))
    }

    /// The norms that judge no operation, in their order.
    pub fn norms(&self) -> impl Iterator<Item = &'e Arc<Norm>> + use<'e> {
        self.engine.program().norms.iter().map(|compiled| &compiled.norm)
    }

    /// The names of the predicates that the program mentions.
    pub fn predicates(&self) -> impl Iterator<Item = &'e Sym> + use<'e> {
        self.engine.program().predicates.iter().map(|(_, own)| &own.predicate.name)
    }

    /// Where the program itself states a fact.
    pub fn statement(&self, fact: &Term) -> Option<Origin> {
        let program = self.engine.program();
        let listed = program.predicates.find(fact).and_then(|(_, own)| own.clauses.get(fact));
        program.texts.origin(listed.or_else(|| program.initial.iter().find(|own| *own == fact))?)
    }

    /// The formulas that would make a literal true: the bodies of its rules, and the conditions of the
    /// norms that assert it.
    fn derivations(&self, literal: &Term) -> Vec<(Origin, Term, Term)> {
        let (program, mut found) = (self.engine.program(), Vec::new());
        let clauses =
            program.predicates.find(literal).map(|(_, own)| own.clauses.candidates(&(), literal.args(), 0));
        for rule in clauses.into_iter().flatten().filter(|clause| clause.op() == Some(Op::Rule)) {
            let formula = instantiate(rule.head(), body(rule), literal);
            found.extend(
                program.texts.origin(rule).zip(formula).map(|(origin, formula)| (origin, formula, Term::Nil)),
            );
        }
        for norm in self.norms() {
            let Consequence::Assert(fact) = &norm.consequence else { continue };
            let posed = posed(fact, norm.condition.clone(), literal, norm.width);
            found.extend(posed.map(|(formula, variables)| (norm.into(), formula, variables)));
        }
        found
    }

    /// The first rule or norm that gives a literal now, and what that rests on.
    pub fn support(&self, literal: &Term) -> Option<(Origin, Way)> {
        let mut derivations = self.derivations(literal).into_iter();
        derivations.find_map(|(origin, formula, variables)| {
            Some((origin, self.ask().support(&formula, &variables)?))
        })
    }

    /// What each rule or norm that could give a false literal lacks.
    pub fn lacks(&self, literal: &Term) -> Vec<(Origin, Ways)> {
        self.nearest(self.derivations(literal))
    }

    /// What each side of each formula lacks. Those that can never hold count only if none can.
    fn nearest(&self, formulas: Vec<(Origin, Term, Term)>) -> Vec<(Origin, Ways)> {
        let mut found = Vec::new();
        for (origin, formula, variables) in formulas {
            let sides = formula.disjuncts().into_iter();
            found.extend(sides.map(|side| (origin.clone(), self.ask().lacks(side, &variables))));
        }
        let reach = |(_, ways): &(Origin, Ways)| ways.dead_end.unwrap_or(usize::MAX);
        let furthest = found.iter().map(reach).max();
        found.retain(|own| Some(reach(own)) == furthest);
        found
    }

    /// The active instances that match `obligation(Agent, Aim)`, or the same for the other two.
    pub fn instances(&self, asked: &Term) -> Vec<Instance> {
        let (Some(name), [agent, aim]) = (asked.name(), asked.args()) else { return Vec::new() };
        let goal = Term::literal(name.clone(), [agent.clone(), Term::Any, aim.clone(), Term::Any]);
        let mut found = Vec::new();
        // Matching instances cannot go wrong.
        let _ = self.ask().solve(goal.width(), |solver| {
            self.engine.scan_instances(solver, &goal, 0, &mut |_, instance| {
                found.extend(instantiate(&instance.term(), &Term::Nil, &goal).map(|_| instance));
                Ok(false)
            })
        });
        found
    }

    /// What the condition of an instance rests on. Claims about the parts that no longer hold come second.
    pub fn grounds(&self, instance: &Instance) -> (Origin, [Way; 2]) {
        let Compiled { norm, row, .. } = &*instance.compiled;
        let condition =
            instantiate(row, &norm.condition, &instance.tuple.with_annotations([])).unwrap_or_default();
        let mut ways = [Way::default(), Way::default()];
        match self.ask().support(&condition, &Term::Nil) {
            Some(way) => ways[0] = way,
            None => {
                for part in condition.conjuncts() {
                    match self.ask().support(part, &Term::Nil) {
                        Some(way) => ways[0].claims.extend(way.claims),
                        None => ways[1].claims.extend(
                            self.ask().lacks(part, &Term::Nil).all.into_iter().flat_map(|way| way.claims),
                        ),
                    }
                }
            }
        }
        (norm.into(), ways)
    }

    /// What each norm that could give `obligation(Agent, Aim)`, or one of the other two, lacks for a new
    /// instance. A way without claims is a binding that has had its instance.
    pub fn prospects(&self, asked: &Term) -> Vec<(Origin, Ways)> {
        let mut formulas = Vec::new();
        for compiled in &self.engine.program().norms {
            let (norm, Some(deontic)) = (&compiled.norm, compiled.norm.deontic()) else { continue };
            let head = Term::literal(deontic.modality.name(), [deontic.agent.clone(), deontic.aim.clone()]);
            let unmet = (deontic.modality != Modality::Prohibition)
                .then(|| Term::operator(Op::Not, [deontic.aim.clone()]));
            let starts = Term::conjunction(
                [norm.condition.clone(), deontic.maintenance.clone()].into_iter().chain(unmet),
            );
            let Some(posed) = posed(&head, starts, asked, norm.width) else { continue };
            // A negation may mean something else once its variables have values beforehand.
            let is_misread =
                !compiled.takes_rows && self.ask().holds(&posed.0) && !self.ask().holds(&norm.condition);
            let (formula, variables) = if is_misread { (norm.condition.clone(), Term::Nil) } else { posed };
            formulas.push((norm.into(), formula, variables));
        }
        self.nearest(formulas)
    }

    /// The norms that refuse an operation, or with no operation those whose condition is true, each with
    /// its reason and what it rests on.
    pub fn refusals(&self, operation: Option<&Term>) -> Vec<(Origin, Term, Way)> {
        let attempts =
            operation.and_then(|own| self.engine.program().attempts.get(own.name()?)).into_iter().flatten();
        let judging = attempts.map(|own| (&own.norm, &own.operation, own.condition.formula()));
        let standing =
            self.norms().filter(|_| operation.is_none()).map(|norm| (norm, &Term::Nil, &norm.condition));
        let refusal = |(norm, head, condition): (&Arc<Norm>, &Term, &Term)| {
            let Consequence::Fail(reason) = &norm.consequence else { return None };
            let all = literal!("all", condition, reason, named([head, condition]));
            let all = instantiate(head, &all, operation.unwrap_or(&Term::Nil))?;
            let mut way = self.ask().support(&all.args()[0], &Term::list(all.args()[1..].iter().cloned()))?;
            let [reason, values] = way.values.items() else { return None };
            let reason = self.ask().solve(reason.width(), |solver| solver.export(reason, 0)).ok()?;
            way.values = values.clone();
            Some((norm.into(), reason, way))
        };
        judging.chain(standing).filter_map(refusal).collect()
    }

    /// What could give `sanction(Agent, What)`: a norm, how its instance would have to end, that instance as
    /// `obligation(Agent, Aim)`, and the condition of the sanction rule.
    pub fn triggers(&self, sanction: &Term) -> Vec<(Origin, Ending, Term, Term)> {
        let mut found = Vec::new();
        for rule in &self.engine.program().sanction_rules {
            let (head, _) = rule.sanction.without_expressions(rule.width as u32);
            let Some(both) = instantiate(&head, &literal!("both", &rule.head, &rule.condition), sanction)
            else {
                continue;
            };
            for (norm, deontic) in self.norms().filter_map(|norm| Some((norm, norm.deontic()?))) {
                let instance =
                    Term::literal(deontic.modality.name(), [deontic.agent.clone(), deontic.aim.clone()]);
                for (ending, call) in &norm.sanctions {
                    let call = call.without_expressions(norm.width as u32).0;
                    let instance = instantiate(&call, &instance, &both.args()[0]);
                    found.extend(
                        instance.map(|own| (norm.into(), *ending, own.renumbered(), both.args()[1].clone())),
                    );
                }
            }
        }
        found
    }
}
