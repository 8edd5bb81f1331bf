//! Actions that concern other agents, and the system.

use std::fmt::Write;

use obligo_logic::builtins::remove_source;
use obligo_logic::{Fault, Sym, Term, literal, sym};

use super::{Action, answer, command, milliseconds, name_of, query};
use crate::cycle::{Cycle, Flow, Stepped};
use crate::intention::Intention;
use crate::{Listing, Service};

pub(super) const ACTIONS: &[Action] = &[
    command(
        ".send(To, Performative, Content[, Answer[, Timeout]])",
        3..=5,
        "Sends a message to an agent or a list of them. With `Answer`, a question waits for its reply; for other performatives it is the id of the message that is answered.",
        send,
    ),
    command(".broadcast(Performative, Content)", 2..=2, "Sends to all other agents.", |cycle, _, args| {
        let directory = cycle.host.directory;
        let others = directory.agents().filter(|(_, name)| **name != cycle.mind.name);
        let mut others: Vec<_> = others.map(|(address, _)| address).collect();
        for absent in
            others.extract_if(.., |own| !directory.absent.is_empty() && directory.absent.contains(own))
        {
            let name = directory.name(absent).map_or("", Sym::as_str);
            cycle.warn(
                None,
                &format!("a broadcast leaves out the outside agent `{name}`, whose mailbox is full"),
            );
        }
        cycle.send(&others, true, &args[0], args[1].clone(), &[])
    }),
    query(".my_name(Name)", 1..=1, "The agent's own name.", |view, solver, args, base, next| {
        solver.unify_then(&args[0], base, &Term::from(&view.mind.name), 0, next)
    }),
    query(".all_names(Names)", 1..=1, "The names of all agents.", |view, solver, args, base, next| {
        let names = Term::list(view.host.directory.agents().map(|(_, name)| name.into()));
        solver.give(&args[0], base, &names, next)
    }),
    command(
        ".create_agent(Name[, File[, Options]])",
        1..=3,
        "Starts an agent. A name that is taken gets `_1` or the like after it, and a variable gets a new name. The options name Java classes, and are ignored.",
        |_, _, args| {
            let suggested = args[0].is_variable();
            let name = match &args[0] {
                Term::Var(_, Some(name)) => Sym::new(&name.as_str().trim_start_matches('_').to_lowercase()),
                _ if suggested => sym!("agent"),
                given => name_of(given)?,
            };
            let file = args.get(1).map(|file| file.text().into_owned());
            serve(Service::Create { name, suggested, file })
        },
    ),
    command(
        ".clone(Name)",
        1..=1,
        "Starts an agent with this one's beliefs, plans and other intentions.",
        |cycle, _, args| {
            let name = name_of(&args[0])?;
            serve(Service::Clone(Box::new(cycle.mind.save(cycle.program).for_clone(name))))
        },
    ),
    command(
        ".kill_agent(Name[, Delay])",
        1..=2,
        "Ends an agent. With a delay in milliseconds, it first gets the signal `jag_shutting_down(Delay)`.",
        |cycle, _, args| {
            let (name, delay) = (name_of(&args[0])?, args.get(1).map_or(Ok(0), milliseconds)?);
            if name == cycle.mind.name && delay <= 0 {
                cycle.halt();
            }
            serve(Service::Kill(name, delay))
        },
    ),
    command(
        ".crash_agent(Name)",
        1..=1,
        "Destroys a mirrored agent's worker, a clone or a monitor at the end of the round, to see it recovered.",
        |_, _, args| serve(Service::Crash(name_of(&args[0])?)),
    ),
    command(
        ".stopMAS[(Delay[, Status])]",
        0..=2,
        "Ends the run with an exit status. With a delay, all agents first get `jag_shutting_down(Delay)`.",
        |cycle, _, args| {
            let [delay, status] = [0, 1].map(|at| args.get(at).and_then(Term::as_number).unwrap_or(0.0));
            if delay <= 0.0 {
                cycle.halt();
            }
            serve(Service::Stop(delay as _, status as i64 as u8))
        },
    ),
    command(".df_register(Service[, Type])", 1..=2, "Offers a service.", |cycle, _, args| {
        serve(Service::List(listing(cycle, &args[0], false)?))
    }),
    command(".df_deregister(Service[, Type])", 1..=2, "Withdraws an offer.", |cycle, _, args| {
        serve(Service::Unlist(listing(cycle, &args[0], false)?))
    }),
    command(
        ".df_subscribe(Service[, Type])",
        1..=2,
        "Asks to be told `provider(Agent, Service)` for each present and future offer.",
        |cycle, _, args| serve(Service::List(listing(cycle, &args[0], true)?)),
    ),
    query(
        ".df_search(Service[, Type], Agents)",
        2..=3,
        "The agents that offer a service.",
        |view, solver, args, base, next| {
            let service = name_of(&solver.value(&args[0], base)?)?;
            let providers = Term::list(view.host.directory.listed(&service, false).map(Term::from));
            solver.give(&args[args.len() - 1], base, &providers, next)
        },
    ),
    query(
        ".policy_targets(Board, Goal)",
        2..=2,
        "Whether a notification policy of the scheme on this board has the goal for its target.",
        |view, solver, args, base, next| {
            let (board, goal) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
            let targeted = view.host.environment.is_targeted(&board, &goal);
            answer(solver, (&[], base), targeted.then_some(Term::Nil), next)
        },
    ),
    command(
        ".save_agent(File[, Goals])",
        1..=2,
        "Writes the agent's beliefs and plans, and these initial goals, as a program.",
        |cycle, _, args| {
            let text = program_text(cycle, args.get(1).map_or(&[], Term::items));
            serve(Service::Write(args[0].text().into_owned(), text))
        },
    ),
    command(
        ".list_files(Folder[, Pattern], Files)",
        2..=3,
        "The files under a folder whose names match a regular expression.",
        |_, _, args| {
            let pattern = if args.len() == 3 { args[1].text().into_owned() } else { ".*".to_owned() };
            serve(Service::Find(args[0].text().into_owned(), pattern, args.len() - 1))
        },
    ),
];

fn serve(service: Service) -> Stepped {
    Ok(Flow::Serve(Box::new(service)))
}

fn send(cycle: &mut Cycle<'_>, _: &mut Intention, args: &mut [Term]) -> Stepped {
    let content = std::mem::take(&mut args[2]);
    if !args[0].is_list() {
        let receiver = cycle.address_of(&args[0])?;
        return cycle.send(&[receiver], false, &args[1], content, &args[3..]);
    }
    let receivers =
        args[0].items().iter().map(|name| cycle.address_of(name)).collect::<Result<Vec<_>, _>>()?;
    cycle.send(&receivers, true, &args[1], content, &args[3..])
}

fn listing(cycle: &Cycle<'_>, service: &Term, subscribes: bool) -> Result<Listing, Fault> {
    Ok(Listing { agent: cycle.mind.name.clone(), service: name_of(service)?, subscribes })
}

fn program_text(cycle: &Cycle<'_>, goals: &[Term]) -> String {
    let own = literal!("source", sym!("self"));
    let plain = |literal: &Term| literal.edit(|parts| parts.annotations.retain(|other| *other != own));
    let beliefs = cycle.mind.beliefs(cycle.program).iter().map(|clause| match clause.args() {
        [head, body] if !clause.is_literal() => format!("{} :- {body}", plain(head)),
        _ => plain(clause).to_string(),
    });
    let plans = cycle.library().plans.iter().map(|plan| remove_source(&plan.get(&cycle.program.plans).term));
    let statements =
        beliefs.chain(goals.iter().map(|goal| format!("!{goal}"))).chain(plans.map(|plan| plan.to_string()));
    statements.fold(String::new(), |mut text, statement| {
        let _ = writeln!(text, "{statement}{}", if statement.ends_with(". }") { "" } else { "." });
        text
    })
}
