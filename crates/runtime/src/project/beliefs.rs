//! Finds the predicates that agents ask about, and that nothing in the project gives them.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_artifacts::Environment;
use obligo_logic::{Compare, Diagnostic, Op, Source, Step, Subject, Sym, Term, nearest};
use rustc_hash::FxHashMap;

use super::{Name, Project, plans};

const MAX_WARNINGS: usize = 50;

/// The directory tells `provider`, and `.wait(never)` means what it says.
const NEEDS_NO_SOURCE: [&str; 2] = ["provider", "never"];

/// A question in a user's file, with the offset from which its name is to be found.
struct Question<'p>(Term, &'p Arc<Source>, usize);

#[derive(Default)]
struct Census<'p> {
    /// How often each functor and arity stands anywhere but in a question or the trigger for a belief.
    mentions: FxHashMap<(Sym, usize), isize>,
    questions: Vec<Question<'p>>,
    /// All strings and scripts, from which any predicate that they name may come.
    texts: String,
    /// Whether literals are put together from their names.
    composes: bool,
    /// Whether programs that are not known here take part.
    is_open: bool,
}

impl<'p> Census<'p> {
    fn count(&mut self, term: &Term, change: isize) {
        if let Some(name) = term.name().filter(|_| term.is_literal()) {
            *self.mentions.entry((name.clone(), term.args().len())).or_default() += change;
        }
    }

    fn take(&mut self, term: &Term, source: Option<&'p Arc<Source>>, offset: usize) {
        let offset =
            term.place().filter(|_| matches!(term.op(), Some(Op::Plan | Op::Step(_)))).unwrap_or(offset);
        self.count(term, 1);
        let formula = match (term.op(), term.shape()) {
            (Some(Op::Plan), (_, [_, trigger, context, ..])) => {
                if trigger
                    .op()
                    .and_then(Op::as_trigger)
                    .is_some_and(|(_, subject)| subject == Subject::Belief)
                {
                    self.count(&trigger.args()[0], -1);
                }
                Some(context)
            }
            (Some(Op::Rule), (_, [_, body])) => Some(body),
            (Some(Op::Step(Step::Test | Step::If | Step::For | Step::While)), (_, [formula, ..])) => {
                Some(formula)
            }
            (Some(Op::Step(Step::Do)), (_, [call])) => match call.shape() {
                (".wait", [formula, ..]) => Some(formula),
                _ => Some(call).filter(|call| !call.is_literal()),
            },
            (op, (name, args)) => {
                self.composes |= op == Some(Op::Compare(Compare::Univ));
                self.is_open |= matches!((name, args), (".include", _) | (".create_agent", [_, _, ..]));
                self.texts
                    .extend(term.as_str().filter(|_| op.is_none()).into_iter().flat_map(|text| [text, " "]));
                None
            }
        };
        formula.into_iter().for_each(|formula| {
            formula.visit_goals(&mut |goal| {
                self.count(goal, -1);
                self.questions.extend(source.map(|source| Question(goal.clone(), source, offset)));
            });
        });
        term.children().for_each(|child| self.take(child, source, offset));
    }

    fn defined(&self) -> impl Iterator<Item = (&str, usize)> {
        self.mentions
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|((name, arity), _)| (name.as_str(), *arity))
    }

    fn advice(&self, name: &str, arity: usize) -> Option<String> {
        let other = self.defined().filter(|(own, _)| *own == name).map(|(_, arity)| arity).min();
        let alike = self.defined().filter(|(_, own)| *own == arity).map(|(name, _)| name);
        let near = || nearest(name, alike).map(|near| format!("did you mean `{near}`?"));
        other.map(|arity| format!("there is `{name}/{arity}`")).or_else(near)
    }
}

impl Project {
    /// A warning for each such predicate. A program on its own may be told anything by agents that are
    /// not known, so there only what looks misspelt is reported.
    pub(super) fn undefined_beliefs(
        &self,
        programs: &[Option<Arc<Program>>],
        environment: &Environment,
    ) -> Vec<Diagnostic> {
        let Some(mut programs) = programs.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let mut seen = rustc_hash::FxHashSet::default();
        programs.retain(|program| seen.insert(program.key));
        let mut census = Census::default();
        for program in &programs {
            program.statements().for_each(|(term, place)| {
                census.take(term, place.map(|own| own.0), place.map_or(0, |own| own.1))
            });
        }
        let agents = &self.declared.agents;
        agents
            .iter()
            .flat_map(|agent| agent.beliefs.iter().chain(&agent.goals))
            .for_each(|term| census.take(term, None, 0));
        let declared =
            self.declared.workspaces.iter().flat_map(|own| &own.artifacts).map(|own| own.kind.clone());
        for kind in declared.chain(programs.iter().flat_map(|program| plans::artifact_types(program))) {
            match self.script(&kind) {
                Some(script) => census.texts.push_str(&script.text),
                None => census.is_open |= !kind.as_str().starts_with("ora4mas."),
            }
        }
        let mut warnings = Vec::new();
        let mut reported = rustc_hash::FxHashSet::default();
        for Question(goal, source, offset) in census.questions.iter().filter(|_| !census.is_open) {
            let (Some(name), arity) = (goal.name(), goal.args().len()) else { continue };
            let has = |arity| census.mentions.get(&(name.clone(), arity)).is_some_and(|count| *count > 0);
            if has(arity)
                || (census.composes && has(0))
                || environment.may_show(goal)
                || !reported.insert((name, arity))
            {
                continue;
            }
            let help = (warnings.len() < MAX_WARNINGS).then(|| census.advice(name.as_str(), arity));
            let Some(help) = help else { break };
            if (help.is_some() || !self.declared.is_lone)
                && !NEEDS_NO_SOURCE.contains(&name.as_str())
                && !census.texts.contains(name.as_str())
            {
                let start = goal
                    .place()
                    .or_else(|| Some(offset + source.text.get(*offset..)?.find(name.as_str())?))
                    .unwrap_or(*offset);
                let warning = Diagnostic::warning(format!(
                    "nothing in the project makes an agent believe `{name}/{arity}`"
                ));
                warnings.push(Diagnostic { help, ..warning.at(source, start..start + name.as_str().len()) });
            }
        }
        warnings
    }

    fn script(&self, kind: &Name) -> Option<Arc<Source>> {
        self.files.read(&format!("{}.rhai", kind.as_str().replace('.', "/")), None).ok()
    }
}
