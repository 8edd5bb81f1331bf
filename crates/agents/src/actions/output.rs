//! Actions that print, log and report.

use obligo_logic::builtins::format;
use obligo_logic::{Diagnostic, Fault, Reader, Source, Term};

use super::{Action, MANY, answer, command, give, query};
use crate::cycle::{Cycle, Flow, Stepped};
use crate::intention::Intention;
use crate::{Effect, report};

pub(super) const ACTIONS: &[Action] = &[
    command(".print(Term, ...)", 0..=MANY, "Prints the terms as one line.", |cycle, _, args| {
        print(cycle, 0, joined(args))
    }),
    command(".println(Term, ...)", 0..=MANY, "The same as `.print`.", |cycle, _, args| {
        print(cycle, 0, joined(args))
    }),
    command(
        ".printf(Format, Term, ...)",
        1..=MANY,
        "Prints the terms in a format such as `\"%s costs %.2f\"`.",
        |cycle, _, args| {
            let text = format(&args[0].text(), &args[1..])?;
            print(cycle, 0, text.strip_suffix('\n').unwrap_or(&text).to_owned())
        },
    ),
    command(
        ".puts(String, ...[, Result])",
        1..=MANY,
        "Prints the strings with each `#{Term}` filled in from the plan's variables, or gives that text to a last variable.",
        |cycle, intention, args| {
            let strings = args.iter().filter(|arg| matches!(arg, Term::Str(_)));
            let text: String = strings.map(|string| interpolate(cycle, intention, &string.text())).collect();
            match args.last().filter(|last| last.is_variable()) {
                Some(result) => give(cycle, intention, result, &Term::string(text)),
                None => print(cycle, 0, text),
            }
        },
    ),
    command(
        ".log(Level, Term, ...)",
        1..=MANY,
        "Prints at the level `severe`, `warning`, `info`, `fine`, `finer` or `finest`.",
        |cycle, _, args| {
            let level = match args[0].shape().0 {
                "severe" | "warning" => -1,
                "fine" => 1,
                "finer" | "finest" => 2,
                _ => 0,
            };
            print(cycle, level, joined(&args[1..]))
        },
    ),
    command(
        ".verbose(N)",
        1..=1,
        "Shows only warnings (0), also `info` and `.print` (1, the default), also `fine` (2), or all (3).",
        |cycle, _, args| {
            let level = args[0].as_number().ok_or_else(|| Fault::expected("a number", &args[0]))?;
            cycle.mind.agenda.verbosity = (level - 1.0) as i8;
            Ok(Flow::Next)
        },
    ),
    command(".print_unifier", 0..=0, "Prints the values of the plan's variables.", |cycle, intention, _| {
        let values = intention.frames.last().map(|top| report::variables(cycle.program, top));
        print(cycle, 0, format!("{{{}}}", values.unwrap_or_default()))
    }),
    command(
        ".refute(Term, ...)",
        1..=MANY,
        "Makes the running test fail with this message. The plan goes on.",
        |cycle, intention, args| {
            let place = report::place(cycle.program, intention);
            cycle.emit(Effect::Refute(Box::new(report::at(Diagnostic::error(joined(args)), place))));
            Ok(Flow::Next)
        },
    ),
    query(
        ".version(Version)",
        1..=1,
        "The version of obligo, as a string.",
        |_, solver, args, base, next| {
            answer(solver, (args, base), [Term::list([Term::string(env!("CARGO_PKG_VERSION"))])], next)
        },
    ),
];

fn joined(terms: &[Term]) -> String {
    let mut line = String::new();
    for term in terms {
        line.push_str(&term.text());
        line.push_str(if term.is_variable() { "<no-value>" } else { "" });
    }
    line
}

fn print(cycle: &mut Cycle<'_>, level: i8, line: String) -> Stepped {
    if level <= cycle.mind.agenda.verbosity {
        cycle.print(line);
    }
    Ok(Flow::Next)
}

/// What is not a term stays as it is written.
fn interpolate(cycle: &mut Cycle<'_>, intention: &Intention, mut rest: &str) -> String {
    let known = intention.frames.last().map(|top| top.variables(&cycle.program.plans)).unwrap_or_default();
    let mut text = String::new();
    while let Some((before, (inside, after))) =
        rest.split_once("#{").and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
        let mut reader = Reader::new(&Source::new("<text>", inside));
        let value = reader.formula().ok().filter(|_| reader.at_end()).and_then(|written| {
            let filled = written.map_variables(&mut |_, variable| {
                let value = known.iter().find(|(name, _)| *name == variable.to_string());
                value.map_or(variable, |(_, value)| value).clone()
            });
            cycle.bench.bindings.reset(filled.width());
            cycle.solve(None, |solver, _| solver.value(&filled, 0)).ok()
        });
        text.push_str(before);
        text.push_str(&value.map_or_else(|| format!("#{{{inside}}}"), |value| value.text().into_owned()));
        rest = after;
    }
    text + rest
}
