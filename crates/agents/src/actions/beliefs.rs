//! Actions on beliefs, rules and namespaces.

use std::collections::BTreeSet;

use obligo_logic::builtins::{list_apart, remove_source};
use obligo_logic::{Bindings, End, Fault, Op, Sym, Term, atom, literal};

use super::{Action, answer, command, give, name_of, query};
use crate::cycle::{Cycle, Flow, Stepped};
use crate::intention::{Cause, Intention};
use crate::{Effect, report};

pub(super) const ACTIONS: &[Action] = &[
    command(".asserta(Belief)", 1..=1, "Adds a belief or a rule before the others.", |cycle, _, args| {
        assert(cycle, &args[0], End::Front)
    }),
    command(".assertz(Belief)", 1..=1, "Adds a belief or a rule after the others.", |cycle, _, args| {
        assert(cycle, &args[0], End::Back)
    }),
    command(
        ".abolish(Pattern)",
        1..=1,
        "Removes every belief that matches. Rules stay.",
        |cycle, _, args| {
            cycle.abolish(&args[0].clone().renumbered())?;
            Ok(Flow::Next)
        },
    ),
    query(
        ".belief(Literal)",
        1..=1,
        "A belief or a percept, without using rules.",
        |view, solver, args, base, next| {
            let goal = solver.value(&args[0], base)?;
            view.scan(solver, &goal, 0, |solver, fact| {
                Ok(fact.is_literal() && solver.try_clause(&goal, 0, fact, next)?)
            })
        },
    ),
    query(
        ".relevant_rules(Literal, Rules)",
        2..=2,
        "The rules whose head matches.",
        |view, solver, args, base, next| {
            let goal = solver.export(&args[0], base)?;
            let clauses =
                view.mind.beliefs(view.program).relation(&goal).into_iter().flat_map(|own| own.iter());
            let fits = |rule: &&Term| {
                let mut bindings = Bindings::with_slots(goal.width() + rule.width());
                is_rule(rule) && bindings.unify(&goal, 0, rule.head(), goal.width() as u32)
            };
            let rules = clauses.filter(fits).map(|rule| as_written(rule).edit(|parts| parts.braced = true));
            solver.give(&args[1], base, &list_apart(rules.collect()), next)
        },
    ),
    command(".list_rules", 0..=0, "Prints the agent's rules.", |cycle, _, _| {
        let rules = cycle.mind.beliefs(cycle.program).iter().filter(is_rule);
        let lines: Vec<_> = rules.map(|rule| format!("{}.", as_written(rule))).collect();
        lines.into_iter().for_each(|line| cycle.print(line));
        Ok(Flow::Next)
    }),
    query(
        ".namespace(Name)",
        1..=1,
        "A namespace that has beliefs or properties.",
        |view, solver, args, base, next| {
            let relations = view.mind.beliefs(view.program).relations();
            let used = relations
                .into_iter()
                .filter(|(own, _)| !own.is_private())
                .filter_map(|(predicate, _)| predicate.namespace.as_ref().map(Term::from));
            let described = view.mind.agenda.properties.iter().map(|row| row.items()[0].clone());
            let all: BTreeSet<Term> = used.chain(described).chain([atom!("default")]).collect();
            answer(solver, (args, base), all.into_iter().map(|name| Term::list([name])), next)
        },
    ),
    command(
        ".namespace_set_prop(Name, Key, Value)",
        3..=3,
        "Sets a property of a namespace.",
        |cycle, _, args| {
            let row = Term::list([name_of(&args[0])?.into(), name_of(&args[1])?.into(), args[2].clone()])
                .renumbered();
            cycle.mind.journal.iter_mut().for_each(|journal| journal.properties_changed = true);
            let properties = &mut cycle.mind.agenda.properties;
            properties.retain(|old| old.items()[..2] != row.items()[..2]);
            properties.push(row);
            Ok(Flow::Next)
        },
    ),
    query(
        ".namespace_get_prop(Name, Key[, Value[, Default]])",
        2..=4,
        "A property of a namespace, or else the default.",
        |view, solver, args, base, next| {
            let (name, key) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
            let properties = &view.mind.agenda.properties;
            if let [_, _, value, default] = args
                && key.is_ground()
                && !properties.iter().any(|row| row.items()[0] == name && row.items()[1] == key)
            {
                return solver.unify_then(value, base, default, base, next);
            }
            answer(solver, (&args[..args.len().min(3)], base), properties.iter().cloned(), next)
        },
    ),
    command(
        ".include(File[, Namespace])",
        1..=2,
        "Takes in the beliefs, goals and plans of a file. A variable gets a new namespace.",
        include,
    ),
    command(
        ".get_src_info(Literal, Annotated)",
        2..=2,
        "The literal with the present step's `code_src(File)` and `code_line(Line)`.",
        |cycle, intention, args| {
            let mut literal =
                args[0].steps().first().and_then(|step| step.args().first()).unwrap_or(&args[0]).clone();
            if let Some(place) = report::place(cycle.program, intention) {
                literal = literal.annotated(literal!("code_src", Term::string(&place.source.name)));
                literal = literal.annotated(literal!("code_line", place.line));
            }
            give(cycle, intention, &args[1], &literal.renumbered())
        },
    ),
];

fn is_rule(clause: &&Term) -> bool {
    clause.op() == Some(Op::Rule)
}

fn as_written(rule: &Term) -> Term {
    rule.edit(|parts| parts.args[0] = remove_source(&parts.args[0]))
}

fn assert(cycle: &mut Cycle<'_>, belief: &Term, end: End) -> Stepped {
    cycle.believe(Cycle::storable(belief.clone())?, end);
    Ok(Flow::Next)
}

fn include(cycle: &mut Cycle<'_>, intention: &mut Intention, args: &mut [Term]) -> Stepped {
    let file = args[0].as_str().ok_or_else(|| Fault::expected("the name of a file", &args[0]))?;
    let namespace = match args.get(1) {
        Some(open) if open.is_variable() => {
            let name = Sym::new(&format!("ns__{}", cycle.mind.agenda.next_serial()));
            cycle.give(intention, open, &Term::from(&name));
            Some(name)
        }
        given => given.map(name_of).transpose()?,
    };
    let beside = report::place(cycle.program, intention).map(|place| place.source);
    match cycle.host.loader.module(file, beside.as_deref(), namespace) {
        Ok(module) => cycle.absorb(module),
        Err(errors) => {
            let message = errors.first().map(|first| first.message.clone()).unwrap_or_default();
            let placed = errors.into_iter().filter(|error| error.place.is_some());
            placed.for_each(|error| cycle.emit(Effect::Warn(Box::new(error))));
            return Err(Cause::new(obligo_logic::sym!("ia_failed"), message));
        }
    }
    Ok(Flow::Next)
}
