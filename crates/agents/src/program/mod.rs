//! Programs: what a text gives an agent to start with.

mod built_in;
mod lint;
mod patterns;
mod read;

use std::sync::{Arc, OnceLock};

pub use built_in::built_in;
pub(crate) use built_in::has_rules_for;
use obligo_logic::{Change, Diagnostic, Facts, Files, Op, Source, Subject, Sym, Term, literal, sym};
use rustc_hash::FxHashMap;

use crate::CustomAction;
use crate::intention::Trigger;
use crate::library::Library;
use crate::plan::{Place, Plan, PlanRef, hash_text};

/// The beliefs, goals and plans of some texts, ready to run.
#[derive(Default)]
pub struct Program {
    /// What runs, but probably not as its author means it to.
    pub warnings: Vec<Diagnostic>,
    /// The texts that it was read from, without those that they include.
    pub sources: Vec<Arc<Source>>,
    /// A hash of those, by which stored agents refer to it.
    pub key: u64,
    pub(crate) plans: Vec<Plan>,
    pub(crate) library: Library,
    pub(crate) beliefs: Facts,
    /// The beliefs with a function in them, which each agent computes for itself.
    pub(crate) computed: Vec<Term>,
    pub(crate) belief_events: Vec<Trigger>,
    pub(crate) goals: Vec<Term>,
    /// Where the goals and the rules were written.
    goal_places: Vec<Place>,
    rule_places: Vec<(Term, Place)>,
    /// The rule behind each registered function.
    pub(crate) functions: FxHashMap<Sym, Sym>,
    positions: OnceLock<FxHashMap<u64, u32>>,
}

impl Program {
    /// Whether it has the built-in plans that pursue obligations.
    pub fn is_obedient(&self) -> bool {
        let places = self.plans.iter().filter_map(|plan| plan.place.as_ref());
        places.into_iter().any(|place| place.source.name == built_in::OBEDIENT)
    }

    /// Whether some plan could be for this goal.
    pub fn can_achieve(&self, goal: &Term) -> bool {
        self.library.covers(Op::trigger(Change::Add, Subject::Achieve), goal)
    }

    /// The plans that are not built in, each with its file.
    pub fn own_plans(&self) -> impl Iterator<Item = (&Term, &Arc<Source>)> {
        let own = self.plans.iter().filter(|plan| !plan.is_built_in());
        own.filter_map(|plan| Some((&plan.term, &plan.place.as_ref()?.source)))
    }

    /// Its plans, rules, beliefs and goals. A plan or a rule of the user's has its file and its offset.
    pub fn statements(&self) -> impl Iterator<Item = (&Term, Option<(&Arc<Source>, usize)>)> {
        let plans = self.plans.iter().map(|plan| (&plan.term, plan.place.as_ref()));
        let rules = self.rule_places.iter().map(|(rule, place)| (rule, Some(place)));
        let placed = plans.chain(rules).map(|(term, place)| {
            (term, place.filter(|place| !place.is_built_in()).map(|place| (&place.source, place.offset)))
        });
        let facts = self.beliefs.iter().filter(|belief| belief.is_literal());
        placed.chain(facts.chain(&self.computed).chain(&self.goals).map(|term| (term, None)))
    }

    /// The goals of the plans that are labelled `@[test]`, each once.
    pub fn tests(&self) -> Vec<Term> {
        let is_test =
            |plan: &&Plan| plan.label().annotation(&sym!("test")).is_some() && plan.trigger.is_desire();
        let goals = self.plans.iter().filter(is_test).map(|plan| plan.trigger.literal.clone().renumbered());
        goals
            .filter(Term::is_literal)
            .collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>()
            .into_iter()
            .collect()
    }

    /// The position of each plan, by its hash.
    pub(crate) fn positions(&self) -> &FxHashMap<u64, u32> {
        self.positions.get_or_init(|| (0..).zip(&self.plans).map(|(at, plan)| (plan.hash, at)).collect())
    }

    /// Indexes the plans, and finds the events of the initial beliefs. The last belief's comes first.
    fn complete(&mut self, beliefs: Vec<Term>) {
        let references =
            (0..).zip(&self.plans).map(|(index, plan)| PlanRef::Program { hash: plan.hash, index });
        self.library = Library::of(references, &self.plans);
        let addition = Op::trigger(Change::Add, Subject::Belief);
        for belief in beliefs {
            let added = crate::cycle::merge(&mut self.beliefs, belief, obligo_logic::End::Back);
            let noticed = added.filter(|belief| belief.is_literal() && self.library.covers(addition, belief));
            self.belief_events
                .extend(noticed.map(|belief| Trigger::new(Change::Add, Subject::Belief, belief)));
        }
        self.belief_events.reverse();
    }
}

/// Reads programs.
pub struct Loader {
    files: Arc<dyn Files>,
    /// The internal actions that the embedding program has added, by their dotted names.
    pub actions: FxHashMap<Sym, CustomAction>,
    /// Beliefs of one argument that every program gets, in place of its own of that name.
    pub settings: Vec<Term>,
}

impl Loader {
    /// A loader that finds included files among these.
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, actions: FxHashMap::default(), settings: Vec::new() }
    }

    /// A built-in file, or else one of the user's.
    pub fn file(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String> {
        match built_in(name) {
            Some(source) => Ok(source),
            None if name.starts_with('$') => Err(built_in::explain_absence(name)),
            None => self.files.read(name, beside).or_else(|cause| built_in::in_any_folder(name).ok_or(cause)),
        }
    }

    /// Reads these texts as one program. If there is an error, it gives all findings instead.
    pub fn program(&self, sources: &[Arc<Source>]) -> Result<Arc<Program>, Vec<Diagnostic>> {
        let mut program = read::program(self, sources, None, &self.settings)?;
        program.warnings.extend(lint::findings(&program, self));
        program.sources = sources.to_vec();
        let texts = sources.iter().flat_map(|source| [&source.name, &source.text]);
        program.key = texts.fold(0, |key, text| key.rotate_left(7) ^ hash_text(text));
        Ok(Arc::new(program))
    }

    /// Reads a file that a running agent includes.
    pub(crate) fn module(
        &self,
        name: &str,
        beside: Option<&Source>,
        namespace: Option<Sym>,
    ) -> Result<Program, Vec<Diagnostic>> {
        let source = self.file(name, beside).map_err(|cause| vec![Diagnostic::error(cause)])?;
        read::program(self, &[source], namespace, &[])
    }
}

/// A plan with its source on its label. Unless the label is named, it is called by the number.
pub(crate) fn labelled(plan: &Term, source: &Term, is_named: bool, number: u64) -> Term {
    plan.edit(|parts| {
        let name = || Sym::new(&format!("l__{number}"));
        let label = match &parts.args[0] {
            named if is_named => named.clone(),
            notes if notes.is_literal() => notes.edit(|label| (label.name, label.namespace) = (name(), None)),
            _ => name().into(),
        };
        (parts.args[0], parts.braced) = (label.annotated(literal!("source", source)), false);
    })
}
