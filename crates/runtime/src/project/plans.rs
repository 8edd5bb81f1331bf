//! What the text of a program's plans shows before it runs.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_logic::{Op, Source, Step, Sym, Term};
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
