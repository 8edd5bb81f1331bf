//! The formulas that must never hold: read, checked against the specification, and put in a board's words.

use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_logic::{
    Bindings, Diagnostic, Op, Reader, Solver, Source, Sym, Term, World, find_word, literal, sym,
};
use obligo_norm_engine::Scope;
use obligo_org_spec::Scheme;
use rustc_hash::FxHashSet;

use crate::staffing::Cast;

/// What a formula can read beside the predicates of the program.
const SHOWN: [(&str, usize); 8] = [
    ("obligation", 2),
    ("permission", 2),
    ("prohibition", 2),
    ("sanction", 2),
    ("active", 1),
    ("fulfilled", 1),
    ("unfulfilled", 1),
    ("inactive", 1),
];

pub(crate) struct Never {
    pub source: Arc<Source>,
    /// As it is written.
    pub formula: Term,
    /// The names in its literals, but for those in the arguments of reports.
    pub names: Vec<Sym>,
}

impl Never {
    pub fn read(source: &Arc<Source>, organisation: &Organisation) -> Result<Self, Vec<Diagnostic>> {
        let mut reader = Reader::new(source);
        let formula = reader.formula().and_then(|formula| reader.finish().map(|()| formula));
        let mut never = Self {
            source: source.clone(),
            formula: formula.map_err(|error| vec![error])?,
            names: Vec::new(),
        };
        if organisation.spec.schemes.is_empty() {
            return Err(vec![
                never.whole(Diagnostic::error("the specification has no scheme in which this could hold")),
            ]);
        }
        let known = predicates(&Scope::parse(&Source::new("", &organisation.compiled.text))?);
        let (mut errors, mut names) = (Vec::new(), Vec::new());
        never.formula.visit_goals(&mut |goal| {
            let (name, args) = goal.shape();
            if !known.contains(&(name.to_owned(), args.len())) && !SHOWN.contains(&(name, args.len())) {
                let error = Diagnostic::error(format!("nothing defines `{name}/{}`", args.len()))
                    .help("a formula reads the facts that a trace shows, such as `satisfied(Scheme,Goal)`");
                let others = known.iter().map(|(name, _)| name.as_str()).chain(SHOWN.map(|(name, _)| name));
                errors.push(never.at(error.suggest(name, others), name));
            }
            let given = usize::from(matches!(name, "raised" | "account"));
            args[..args.len().saturating_sub(given)].iter().for_each(|arg| atoms(arg, &mut names));
        });
        let mut variables = crate::IndexSet::default();
        never.formula.visit_variables(&mut |_, variable| variables.extend([variable.to_string()]));
        let is_name =
            |word: &&String| word.len() > 1 && organisation.compiled.text.contains(&format!("'{word}'"));
        for word in variables.iter().filter(is_name) {
            let error =
                Diagnostic::error(format!("in a formula `{word}` is a variable, and matches anything"));
            errors.push(never.at(error.help(format!("for the name, write `'{word}'`")), word));
        }
        never.names = names;
        if errors.is_empty() { Ok(never) } else { Err(errors) }
    }

    /// A finding at the first place where the formula has a word.
    fn at(&self, finding: Diagnostic, word: &str) -> Diagnostic {
        let text = &self.source.text;
        finding.at(&self.source, find_word(text, word, 0, "").unwrap_or(0..text.len()))
    }

    pub fn whole(&self, finding: Diagnostic) -> Diagnostic {
        finding.at(&self.source, 0..self.source.text.len())
    }

    /// A board's warning as an error at this formula, if it is about the one at this position.
    pub fn blame(&self, position: usize, warning: &Diagnostic) -> Option<Diagnostic> {
        let trouble = warning.message.strip_prefix(&format!("`verify_never({position})`"))?;
        Some(self.whole(Diagnostic::error(format!("this formula{trouble}"))))
    }

    /// An error for each name that neither the specification nor a staffing has. It would never match.
    pub fn unknown_names(&self, organisation: &Organisation, casts: &[&Cast]) -> Vec<Diagnostic> {
        let text = &organisation.compiled.text;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let given = casts.iter().flat_map(|cast| {
            let boards =
                cast.groups.iter().map(|group| &group.name).chain(cast.scheme.iter().map(|own| &own.0));
            boards.chain(cast.players.iter().map(|player| &player.name)).map(Sym::as_str)
        });
        let known: FxHashSet<&str> = words.chain(given).collect();
        let is_unknown = |name: &&Sym| !known.contains(name.as_str()) && !text.contains(&format!("'{name}'"));
        let error = |name: &Sym| {
            let error = Diagnostic::error(format!("nothing is named `{name}`")).help(
                "a board is named after its group or scheme, and the agents are `ag1`, `ag2` and so on; `_` stands for any",
            );
            self.at(error.suggest(name.as_str(), known.iter().copied()), name.as_str())
        };
        self.names.iter().filter(is_unknown).map(error).collect()
    }

    /// Whether it names a scheme, or one of its goals, missions or reports.
    pub fn names_part_of(&self, scheme: &Scheme) -> bool {
        let reports = scheme.policies.iter().flat_map(|policy| &policy.reports).map(|report| &report.id);
        let parts = scheme.goals.iter().map(|goal| &goal.id).chain(scheme.missions.iter().map(|own| &own.id));
        parts.chain(reports).chain([&scheme.id]).any(|part| self.names.contains(part))
    }

    /// The literals that the formula asks about, with the values of its first solution on a board.
    pub fn witnesses(&self, board: &dyn World) -> Vec<Term> {
        let mut bindings = Bindings::with_slots(self.formula.width());
        let mut solver = Solver::new(&mut bindings, board);
        let mut found = Vec::new();
        if solver.holds(&self.on_board(), 0) == Ok(true) {
            self.formula.visit_goals(&mut |goal| found.extend(solver.export(goal, 0).ok()));
        }
        found
    }

    /// The formula with each visible fact replaced by what a scheme's board has for it.
    pub fn on_board(&self) -> Term {
        fn rewrite(term: &Term) -> Term {
            match (term.op(), term.shape()) {
                (Some(Op::Literal), ("obligation" | "permission" | "prohibition", [agent, aim])) => {
                    let args = [agent.clone(), Term::Any, aim.clone(), Term::Any];
                    literal!("active", term.edit(|parts| parts.args = args.into_iter().collect()))
                }
                (Some(Op::Literal), ("enabled", [_, _])) => {
                    term.edit(|parts| parts.name = sym!("verify_enabled"))
                }
                (Some(Op::Literal), ("well_formed", [_])) => {
                    term.edit(|parts| parts.name = sym!("verify_formed"))
                }
                (Some(Op::Literal), _) => term.clone(),
                _ => term.map_children(rewrite),
            }
        }
        rewrite(&self.formula)
    }
}

/// The name and arity of all that a program defines or reads.
fn predicates(scope: &Scope) -> FxHashSet<(String, usize)> {
    let mut found: FxHashSet<_> = scope.scopes.iter().flat_map(predicates).collect();
    let mut note = |literal: &Term| found.extend([(literal.shape().0.to_owned(), literal.args().len())]);
    for clause in &scope.clauses {
        note(clause.head());
        clause.args().last().filter(|_| !clause.is_literal()).inspect(|body| body.visit_goals(&mut note));
    }
    for norm in &scope.norms {
        norm.condition.visit_goals(&mut note);
        match &norm.consequence {
            obligo_norm_engine::Consequence::Assert(fact) => note(fact),
            _ => norm.deontic().iter().for_each(|deontic| deontic.aim.visit_goals(&mut note)),
        }
    }
    found
}

/// Adds the names that stand in a term.
pub(crate) fn atoms(term: &Term, found: &mut Vec<Sym>) {
    match term {
        Term::Atom(name) if !found.contains(name) => found.push(name.clone()),
        _ => term.children().for_each(|child| atoms(child, found)),
    }
}
