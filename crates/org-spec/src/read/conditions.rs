//! Checks the formulas in `condition` and `when`.

use obligo_logic::{Diagnostic, Reader, Source, Term, find_word};
use rustc_hash::FxHashSet;

use super::findings::{Findings, list};
use super::goals::Goals;
use crate::model::Embedded;
use crate::xml::Value;

/// The facts that a policy can read, each with the names of its arguments.
const VOCABULARY: &[(&str, &[&str])] = &[
    ("scheme_id", &["Scheme"]),
    ("committed", &["Agent", "Mission", "Scheme"]),
    ("done", &["Scheme", GOAL, "Agent"]),
    ("satisfied", &["Scheme", GOAL]),
    ("failed", &["Scheme", GOAL]),
    ("released", &["Scheme", GOAL]),
    ("enabled", &["Scheme", GOAL]),
    ("failure", &[GOAL]),
    ("delay", &[GOAL]),
    ("raised", &[REPORT, "Argument"]),
    ("raised", &[REPORT, "Agent", "Arguments"]),
    ("raised", &["Scheme", REPORT, "Agent", "Arguments"]),
    ("account", &[REPORT, "Argument"]),
    ("account", &[REPORT, "Agent", "Arguments"]),
    ("account", &["Scheme", REPORT, "Agent", "Arguments"]),
    ("active", &[INSTANCE]),
    ("fulfilled", &[INSTANCE]),
    ("unfulfilled", &[INSTANCE]),
    ("inactive", &[INSTANCE]),
    ("sanction", &["Agent", "What"]),
    ("play", &["Agent", "Role", "Group"]),
    ("fplay", &["Agent", "Role", "Group"]),
    ("responsible", &["Group", "Scheme"]),
    ("well_formed", &["Board"]),
    ("mission_accomplished", &["Scheme", "Mission"]),
    ("is_finished", &["Scheme"]),
];
const GOAL: &str = "Goal";
const REPORT: &str = "Report";
const INSTANCE: &str = "Instance";

/// How many findings one formula gets. Placing one costs the formula's length.
const MAX_FINDINGS: usize = 50;

/// A formula that parses.
pub(super) struct Condition {
    pub embedded: Embedded,
    formula: Term,
}

/// The names that a scheme defines.
pub(super) struct Names<'a> {
    pub goals: &'a Goals<'a>,
    pub reports: &'a FxHashSet<&'a str>,
}

impl Condition {
    /// Parses an attribute; `None` if it is at fault, or plain `true`.
    pub fn parse(value: &Value, findings: &mut Findings) -> Option<Self> {
        if value.text == "true" {
            return None;
        }
        let embedded = value.embedded();
        let mut reader = Reader::new(&Source::new("", embedded.text.as_str()));
        match reader.formula().and_then(|formula| reader.finish().map(|()| formula)) {
            Ok(formula) => Some(Self { embedded, formula }),
            Err(mut error) => {
                let example = "a condition is a formula, such as `failed(S,goal) &amp; not released(S,goal)`";
                error.help.get_or_insert_with(|| example.to_owned());
                findings.add(embedded.relocate(error));
                None
            }
        }
    }

    /// Warns about the predicates, goals and reports in a policy's formula that nothing defines.
    pub fn check(&self, names: &Names, findings: &mut Findings) {
        let limit = findings.diagnostics.len() + MAX_FINDINGS;
        self.formula.visit_goals(&mut |literal| {
            if findings.diagnostics.len() < limit {
                self.check_literal(literal, names, findings);
            }
        });
    }

    fn check_literal(&self, literal: &Term, names: &Names, findings: &mut Findings) {
        let (name, args) = literal.shape();
        let from = literal.place().unwrap_or(0);
        let Some((_, parameters)) =
            VOCABULARY.iter().find(|(known, it)| *known == name && it.len() == args.len())
        else {
            let message = format!("nothing defines `{name}/{}`, so it never holds", args.len());
            let warning = self.warning(message, name, from);
            let forms = VOCABULARY.iter().filter(|(known, _)| *known == name);
            let forms: Vec<String> = forms.map(|(_, it)| format!("{name}({})", it.join(","))).collect();
            findings.undefined.extend(warning.place.clone().map(|place| (name.to_owned(), place)));
            if forms.is_empty() {
                let help =
                    "a policy reads the facts of its scheme, such as `failed(S,G)` or `raised(E,Argument)`";
                return findings.unknown(
                    warning.help(help),
                    name,
                    VOCABULARY.iter().map(|(known, _)| *known),
                );
            }
            let forms: Vec<&str> = forms.iter().map(String::as_str).collect();
            return findings.add(warning.help(format!("its forms are {}", list(&forms, ""))));
        };
        for (&parameter, argument) in parameters.iter().zip(args) {
            match (parameter, argument.shape()) {
                (GOAL | REPORT, _) => self.check_name(parameter, argument, from, names, findings),
                (INSTANCE, ("obligation", [_, _, aim, _]))
                    if matches!(aim.shape(), ("done", [_, _, _]) | ("satisfied", [_, _])) =>
                {
                    self.check_literal(aim, names, findings);
                }
                _ => {}
            }
        }
    }

    fn check_name(&self, kind: &str, argument: &Term, from: usize, names: &Names, findings: &mut Findings) {
        let known =
            |name| if kind == GOAL { names.goals.find(name).is_some() } else { names.reports.contains(name) };
        let what = kind.to_lowercase();
        match argument {
            Term::Atom(name) if !known(name.as_str()) => {
                let name = name.as_str();
                let warning =
                    self.warning(format!("unknown {what} `{name}`, so this never holds"), name, from);
                let warning = warning.help(format!("name a {what} of this scheme"));
                match kind {
                    GOAL => findings.unknown(warning, name, names.goals.names()),
                    _ => findings.unknown(warning, name, names.reports.iter().copied()),
                }
            }
            Term::Var(_, Some(name)) if known(name.as_str()) => {
                let name = name.as_str();
                let warning = self.warning(
                    format!("in a formula `{name}` is a variable, and matches any {what}"),
                    name,
                    from,
                );
                findings.add(warning.help(format!("for the {what} of that name, write `'{name}'`")));
            }
            _ => {}
        }
    }

    /// A warning at the first occurrence of a word from an offset on.
    fn warning(&self, message: String, word: &str, from: usize) -> Diagnostic {
        let Embedded { text, source, span } = &self.embedded;
        let place = find_word(text, word, from, "")
            .map_or(span.clone(), |found| self.embedded.span_of(source, found));
        Diagnostic::warning(message).at(source, place)
    }
}
