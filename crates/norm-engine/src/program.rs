//! A compiled NOPL program, which all the engines that run it share.

use std::ops::Range;
use std::sync::Arc;

use obligo_logic::{Bindings, Diagnostic, Op, Sym, Term, sym};
use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, Signals};
use crate::definition::{Kind, Predicates, define_predicates};
use crate::explain::Texts;
use crate::ground::{Solved, body, ground, mentions};
use crate::instance::is_time;
use crate::query::Query;
use crate::seeds::Target;
use crate::sower::Sower;
use crate::unfold::{Sense, Unfolder};
use crate::{Consequence, Engine, Norm, SanctionRule, Scope, Work};

/// A norm, ready to run.
pub(crate) struct Compiled {
    pub norm: Arc<Norm>,
    /// How many norms with the same id come before it.
    pub ordinal: u32,
    /// What is solved to find its bindings.
    pub condition: Query,
    /// Whether the condition means the same when all the values of a row are given beforehand.
    pub takes_rows: bool,
    /// The formulas of its instances, if it has any.
    pub formulas: Option<Formulas>,
    /// `row(Variables...)`, with the variables that its condition binds.
    pub row: Term,
    /// The names of those variables, as strings.
    pub names: Vec<Term>,
    /// Whether the instance's formulas have each of those variables.
    pub watched: Vec<bool>,
    /// The patterns of outcomes, and of `active`, that some formula reads and that this norm may fit.
    pub read_as: Vec<Term>,
}

/// What is asked about an instance, with the values of its row.
pub(crate) struct Formulas {
    pub maintenance: Query,
    pub aim: Query,
    pub deadline: Query,
    /// The position among those values of the variable that is the deadline, if it is one.
    pub deadline_column: Option<usize>,
    /// Whether the agent or the aim has a variable that the condition does not bind.
    pub is_open: bool,
}

/// A norm that starts with `attempt(Operation)`.
pub(crate) struct Attempt {
    pub operation: Term,
    /// The rest of its condition, with the operation's arguments for a key.
    pub condition: Query,
    pub norm: Arc<Norm>,
}

/// The atoms of one tabled predicate, for [`Engine::changed_atoms`](crate::Engine::changed_atoms).
#[derive(Clone, Debug, Default)]
pub struct Atoms(pub(crate) Range<u32>);

/// The scopes of a NOPL program, compiled.
pub struct Program {
    pub(crate) predicates: Predicates,
    pub(crate) circuit: Circuit,
    /// The circuit before there are any facts.
    pub(crate) signals: Signals,
    pub(crate) initial: Vec<Term>,
    /// The tabled rules that could not be wired.
    pub(crate) solved: Vec<Solved>,
    /// The proof of each, with the arguments of its head for a key.
    pub(crate) proofs: Vec<Query>,
    /// What a new engine has to solve: all that holds, or may hold, before there are any facts.
    pub(crate) opening: Vec<Target>,
    pub(crate) norms: Vec<Arc<Compiled>>,
    /// The norms that judge an operation, by its name.
    pub(crate) attempts: FxHashMap<Sym, Vec<Attempt>>,
    pub(crate) sanction_rules: Vec<SanctionRule>,
    /// What has to be solved again after any change, since what it reads cannot be told.
    pub(crate) always: Vec<Target>,
    pub(crate) texts: Texts,
}

impl Program {
    /// Compiles the statements of these scopes, and not those of the scopes inside them.
    pub fn compile(scopes: &[&Scope]) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let (predicates, initial) = define_predicates(scopes);
        let errors = crate::check::errors(scopes, &predicates);
        if !errors.is_empty() {
            return Err(errors);
        }
        let (circuit, signals, solved) = ground(&predicates).map_err(|error| vec![error])?;
        let sanction_rules = scopes.iter().flat_map(|scope| scope.sanction_rules.clone()).collect();
        let (proofs, norms, attempts, always, opening) = Default::default();
        let mut program = Self {
            predicates,
            circuit,
            signals,
            initial,
            solved,
            proofs,
            opening,
            norms,
            attempts,
            sanction_rules,
            always,
            texts: Texts::of(scopes),
        };
        program.index_atoms()?;
        let proof = |Solved { rule, proof, .. }: &Solved| {
            Query::new(proof, rule.head().args(), rule.width(), &program.predicates)
        };
        program.proofs = program.solved.iter().map(proof).collect();
        let outcomes = outcomes_read(scopes);
        scopes.iter().flat_map(|scope| &scope.norms).for_each(|norm| program.add_norm(norm, &outcomes));
        program.sow_seeds();
        Ok(program.solve_opening())
    }

    /// Solves once what every engine would have to solve at its start.
    fn solve_opening(mut self) -> Arc<Self> {
        let rules = (0..self.solved.len() as u32).map(Target::Rule);
        self.opening = rules.chain((0..self.norms.len() as u32).map(Target::Condition)).collect();
        let (mut program, mut work) = (Arc::new(self), Work::default());
        let mut engine = Engine::empty(&program, &mut work);
        if !program.always.is_empty() || engine.derive_tabled(&mut work).is_err() || !work.warnings.is_empty()
        {
            return program;
        }
        let holding = (0..).zip(&program.norms).filter(|(_, compiled)| {
            compiled.condition.holds(&engine.store, &mut work.bindings, &[]) != Ok(false)
        });
        let opening = holding.map(|(position, _)| Target::Condition(position)).collect();
        let signals = engine.store.signals.clone();
        drop(engine);
        if let Some(own) = Arc::get_mut(&mut program) {
            (own.signals, own.opening) = (signals, opening);
        }
        program
    }

    /// The atoms of a tabled predicate; none if there is no such predicate.
    pub fn atoms(&self, name: Sym, arity: usize) -> Atoms {
        let found = self.predicates.find(&Term::literal(name, vec![Term::Any; arity]));
        Atoms(found.map_or(0..0, |(_, definition)| definition.atoms.clone()))
    }

    /// The facts that each engine starts with, in the order of the scopes.
    pub fn facts(&self) -> &[Term] {
        &self.initial
    }

    /// Whether any formula of the program asks for facts of this literal's predicate.
    pub fn mentions(&self, literal: &Term) -> bool {
        self.predicates.find(literal).is_some()
    }

    /// Whether any norm starts with an `attempt` of the operation of this name.
    pub fn judges(&self, operation: &Sym) -> bool {
        self.attempts.contains_key(operation)
    }

    fn index_atoms(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.predicates.add_atoms(&self.circuit.atoms);
        let order = self.circuit.in_order().map_err(|atom| {
            vec![Diagnostic::error(format!(
                "`{atom}` cannot be tabled, since it depends on a cycle of tabled facts"
            ))]
        })?;
        for gate in order {
            if self.circuit.is_stale(&self.signals, gate) {
                self.circuit.flip(&mut self.signals, gate, |_| {});
            }
        }
        Ok(())
    }

    fn add_norm(&mut self, norm: &Arc<Norm>, outcomes: &[Term]) {
        if let Some((operation, rest)) = attempted(norm) {
            let name = operation.name().cloned().unwrap_or(sym!(""));
            let condition = Query::new(&rest, operation.args(), norm.width, &self.predicates);
            return self.attempts.entry(name).or_default().push(Attempt {
                operation,
                condition,
                norm: norm.clone(),
            });
        }
        let condition = match &norm.consequence {
            Consequence::Assert(fact) => {
                Term::conjunction([norm.condition.clone(), Term::operator(Op::Not, [fact.clone()])])
            }
            _ => norm.condition.clone(),
        };
        let mut variables = Vec::new();
        bound_by(&norm.condition, &mut variables);
        let names = variables.iter().map(|variable| Term::string(variable.to_string())).collect();
        let is_watched = |variable: &Term| {
            let formulas =
                norm.deontic().into_iter().flat_map(|own| [&own.maintenance, &own.aim, &own.deadline]);
            matches!(variable, Term::Var(slot, _) if formulas.into_iter().any(|formula| mentions(formula, *slot)))
        };
        let may_fit = |pattern: &&Term| {
            norm.deontic().is_some_and(|deontic| {
                let aim = Some(&deontic.aim).filter(|aim| !aim.has_expression()).cloned().unwrap_or_default();
                let instance = Term::literal(deontic.modality.name(), [Term::Any, Term::Any, aim, Term::Any]);
                let mut bindings = Bindings::with_slots(norm.width);
                let base = bindings.fresh(pattern.width());
                bindings.unify(&pattern.args()[0].with_annotations([]), base, &instance, 0)
            })
        };
        let mut unfolder = Unfolder::new(&self.predicates, norm.width);
        unfolder.unfold(&condition);
        let query = |formula: &Term| Query::new(formula, &variables, norm.width, &self.predicates);
        let formulas = norm.deontic().map(|deontic| {
            let mut is_open = false;
            for part in [&deontic.agent, &deontic.aim] {
                part.visit_variables(&mut |slot, _| {
                    is_open |= !variables.iter().any(|own| mentions(own, slot))
                });
            }
            let [maintenance, aim, deadline] =
                [&deontic.maintenance, &deontic.aim, &deontic.deadline].map(query);
            let deadline_column = variables.iter().position(|variable| *variable == deontic.deadline);
            Formulas { maintenance, aim, deadline, deadline_column, is_open }
        });
        self.norms.push(Arc::new(Compiled {
            ordinal: self.norms.iter().filter(|earlier| earlier.norm.id == norm.id).count() as u32,
            condition: query(&condition),
            takes_rows: variables.iter().all(|variable| unfolder.may_prebind(variable)),
            formulas,
            watched: variables.iter().map(is_watched).collect(),
            row: Term::literal(sym!("row"), variables),
            names,
            read_as: outcomes.iter().filter(may_fit).cloned().collect(),
            norm: norm.clone(),
        }));
    }

    fn sow_seeds(&mut self) {
        let mut found = Vec::new();
        let mut sow = |target: Target, formula: &Term, key: &[Term], width: usize| {
            let mut unfolder = Unfolder::new(&self.predicates, width);
            if matches!(target, Target::Instances(_)) {
                key.iter()
                    .for_each(|part| part.visit_variables(&mut |slot, _| unfolder.bound.extend([slot])));
            }
            let reading = unfolder.unfold(formula);
            let usable = |part: &Term| if unfolder.may_prebind(part) { part.clone() } else { Term::Any };
            let key = key.iter().map(usable).collect();
            let mut sower =
                Sower { target, key, width: unfolder.width as usize, found: &mut found, always: false };
            sower.walk(&reading, Sense::Same, &[], &[]);
            self.always.extend(sower.always.then_some(target));
        };
        for (position, Solved { rule, .. }) in (0..).zip(&self.solved) {
            sow(Target::Rule(position), body(rule), rule.head().args(), rule.width());
        }
        for (position, compiled) in (0..).zip(&self.norms) {
            let (key, width) = (compiled.row.args(), compiled.norm.width);
            sow(Target::Condition(position), compiled.condition.formula(), key, width);
            let Some(deontic) = compiled.norm.deontic() else { continue };
            let deadline =
                Some(&deontic.deadline).filter(|deadline| !is_time(deadline) && !deadline.is_variable());
            for formula in [&deontic.maintenance, &deontic.aim].into_iter().chain(deadline) {
                sow(Target::Instances(position), formula, key, width);
            }
        }
        for (predicate, seed) in found {
            let definition = self.predicates.get_mut(predicate);
            if definition.kind != Kind::Fixed {
                definition.seeds.add(seed);
            }
        }
    }
}

/// The operation that a norm judges, and the rest of its condition, if it starts with `attempt(...)`.
fn attempted(norm: &Norm) -> Option<(Term, Term)> {
    let conjuncts = norm.condition.conjuncts();
    let ("attempt", [operation]) = conjuncts.first()?.shape() else { return None };
    let rest = Term::conjunction(conjuncts[1..].iter().copied().cloned());
    (operation.is_literal() && norm.deontic().is_none()).then(|| (operation.clone(), rest))
}

/// Adds the variables that a formula may bind: those outside its negations and aggregates.
fn bound_by(formula: &Term, variables: &mut Vec<Term>) {
    match (formula, formula.inner_query()) {
        (Term::Var(..), _) if !variables.contains(formula) => variables.push(formula.clone()),
        _ if matches!(formula.op(), Some(Op::Not | Op::Function(_))) => {}
        (_, Some(_)) if formula.shape().0 == ".eval" => bound_by(&formula.args()[0], variables),
        (_, Some(_)) => formula.args().last().into_iter().for_each(|result| bound_by(result, variables)),
        _ => formula.children().for_each(|child| bound_by(child, variables)),
    }
}

fn outcomes_read(scopes: &[&Scope]) -> Vec<Term> {
    let mut patterns = Vec::new();
    for (_, formula) in scopes.iter().flat_map(|scope| scope.formulas()) {
        formula.visit_goals(&mut |goal| {
            if matches!(goal.shape(), ("fulfilled" | "unfulfilled" | "inactive" | "active", [_])) {
                let loose =
                    if goal.has_expression() { goal.map_children(|_| Term::Any) } else { goal.clone() };
                patterns.push(loose.renumbered());
            }
        });
    }
    patterns
}
