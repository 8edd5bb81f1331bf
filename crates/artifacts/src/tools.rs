//! The artifacts that every workspace has: the console and the tuple space.

use std::sync::Arc;

use obligo_logic::{Term, literal};

use crate::{Artifact, Context, Environment, Failure, Progress};

pub(crate) fn register(environment: &mut Environment) {
    environment.register("cartago.tools.Console", Arc::new(|| Box::new(Console)));
    environment.register("cartago.tools.TupleSpace", Arc::new(|| Box::new(TupleSpace)));
}

/// A value as it comes back from an artifact in JaCaMo: atoms and structures have become strings.
pub(crate) fn as_artifact_value(term: &Term) -> Term {
    match term {
        Term::Nil | Term::List(..) => Term::list(term.items().iter().map(as_artifact_value)),
        Term::Atom(name) if matches!(name.as_str(), "true" | "false") => term.clone(),
        Term::Atom(name) => Term::string(name.as_str()),
        Term::Compound(_) | Term::Collection(_) => Term::string(term.to_string()),
        _ => term.clone(),
    }
}

struct Console;

impl Artifact for Console {
    fn has_fields(&self) -> bool {
        false
    }

    fn offers(&self, operation: &str, _: usize) -> bool {
        matches!(operation, "print" | "println" | "printWithAgName" | "printlnWithAgName")
    }

    fn operations(&self) -> Vec<String> {
        vec!["println(text, ...)".to_owned()]
    }

    fn operate(&mut self, context: &mut Context, _: &str, args: &[Term]) -> Result<Progress, Failure> {
        context.print(Some(context.caller()), args.iter().map(Term::text).collect::<String>());
        Ok(Progress::Done)
    }
}

/// Each tuple is a note with a serial number first, so that equal tuples are kept apart.
struct TupleSpace;

impl TupleSpace {
    const OPERATIONS: [&str; 5] = ["out", "in", "inp", "rd", "rdp"];
}

impl Artifact for TupleSpace {
    fn has_fields(&self) -> bool {
        false
    }

    fn offers(&self, operation: &str, arity: usize) -> bool {
        arity > 0 && Self::OPERATIONS.contains(&operation)
    }

    fn operations(&self) -> Vec<String> {
        Self::OPERATIONS.map(|name| format!("{name}(name, value, ...)")).into()
    }

    fn operate(
        &mut self,
        context: &mut Context,
        operation: &str,
        args: &[Term],
    ) -> Result<Progress, Failure> {
        let tuple = |serial: Term| {
            Term::literal(
                obligo_logic::sym!("tuple"),
                [serial].into_iter().chain(args.iter().map(as_artifact_value)),
            )
        };
        if operation == "out" {
            let last =
                context.take_note(&literal!("serial", Term::Any)).and_then(|note| note.args()[0].as_number());
            let serial = last.unwrap_or_default() + 1.0;
            context.note(&literal!("serial", serial))?;
            context
                .note(&tuple(serial.into()))
                .map_err(|_| Failure::new("a tuple cannot have a variable in it"))?;
            return Ok(Progress::Done);
        }
        let pattern = tuple(Term::Any);
        let found = if operation.starts_with("in") {
            context.take_note(&pattern)
        } else {
            context.find_note(&pattern)
        };
        let Some(found) = found else {
            return if operation.ends_with('p') {
                Err(Failure::new("no_match"))
            } else {
                Ok(Progress::Blocked)
            };
        };
        for (at, (given, value)) in args.iter().zip(&found.args()[1..]).enumerate() {
            if given.is_variable() {
                context.output(at, value.clone());
            }
        }
        Ok(Progress::Done)
    }
}
