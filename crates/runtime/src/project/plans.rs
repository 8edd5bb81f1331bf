//! What the text of a program's plans shows before it runs.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_logic::{Diagnostic, Op, Source, Step, Sym, Term};
use rustc_hash::FxHashSet;

use super::Name;

/// Visits every part of the plans that the user has written.
fn visit(program: &Program, each: &mut impl FnMut(&Term, &Arc<Source>)) {
    for (plan, source) in program.own_plans() {
        let mut open = vec![plan];
        while let Some(term) = open.pop() {
            each(term, source);
            open.extend(term.children());
        }
    }
}

/// All names and strings in its plans.
pub(super) fn words(program: &Program) -> FxHashSet<Sym> {
    let mut words = FxHashSet::default();
    visit(program, &mut |term, _| words.extend(term.name().cloned().or_else(|| term.as_str().map(Sym::new))));
    words
}

/// The types that it gives to `makeArtifact` as constants, each at its step.
pub(super) fn artifact_types(program: &Program) -> Vec<Name> {
    const MAKE: &str = "makeArtifact";
    let mut types = Vec::new();
    visit(program, &mut |step, source| {
        if let (Some(Op::Step(Step::Do)), [operation], Some(start)) = (step.op(), step.args(), step.place())
            && let (MAKE, [_, kind @ Term::Str(_), ..]) = operation.shape()
        {
            types.push(Name {
                text: kind.to_name(),
                source: source.clone(),
                span: start..start + MAKE.len(),
            });
        }
    });
    types.sort_by(|a, b| (&a.source.name, a.span.start).cmp(&(&b.source.name, b.span.start)));
    types
}

/// A warning for each annotation that has the arguments of CArtAgO 2, and so matches no percept.
pub(super) fn outdated_annotations(program: &Program) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    visit(program, &mut |term, source| {
        for annotation in term.annotations() {
            let (name, args) = annotation.shape();
            let usage = match (name, args.len()) {
                ("workspace", 3) => "workspace(Path, Workspace)",
                ("artifact_name", 2) => "artifact_name(Name)",
                _ => continue,
            };
            let Some(start) = annotation.place().or(term.place()) else { continue };
            let warning =
                Diagnostic::warning(format!("no percept has `{name}` with {} arguments", args.len()));
            let help = format!("since CArtAgO 3 it is `{usage}`");
            warnings.push(warning.at(source, start..start + name.len()).help(help));
        }
    });
    warnings
}
