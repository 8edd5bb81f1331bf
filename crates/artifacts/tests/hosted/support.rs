use std::sync::Arc;

use obligo_artifacts::{Environment, Factory, Failure, Interests, Notice, Request, Saved, Ticket};
use obligo_logic::{Bindings, Change, Facts, Solver, Source, Sym, Term, Time, sym};

pub fn term(text: &str) -> Term {
    Term::parse(text).unwrap()
}

pub fn environment(files: &[(&str, &str)]) -> Environment {
    let files: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    Environment::new(Arc::new(files))
}

/// An environment in which `ann` hears of everything that she observes.
///
/// Each step is also taken in a twin, which is first loaded from the stream of changes so far. So every
/// test checks as well that its artifacts are saved whole.
pub struct World {
    pub environment: Environment,
    twin: Environment,
    copy: Saved,
    /// The ticket of the latest operation.
    pub ticket: Ticket,
}

impl World {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut world = Self {
            environment: environment(files),
            twin: environment(files),
            copy: Saved::default(),
            ticket: 0,
        };
        world.environment.start_changes();
        world
    }

    /// A world in which `ann` observes the artifact `it`, which runs this script.
    pub fn scripted(script: &str) -> Self {
        let mut world = Self::new(&[("It.rhai", script)]);
        world.check(r#"makeArtifact(it, "It")"#, "ok");
        world.run("focus(it)");
        world
    }

    pub fn register(&mut self, type_name: &str, factory: Factory) {
        self.environment.register(type_name, factory.clone());
        self.twin.register(type_name, factory);
    }

    /// What follows from a step: what is printed, `ann`'s percepts, and the replies.
    pub fn step(&mut self, step: impl Fn(&mut Environment)) -> String {
        self.environment.take_changes().into_iter().for_each(|change| self.copy.apply(change));
        assert_eq!(self.copy, self.environment.save());
        let stored = serde_json::to_string(&self.copy).unwrap();
        self.twin.restore(&serde_json::from_str(&stored).unwrap(), self.environment.now()).unwrap();
        let mut everything = Interests::default();
        everything.add(None);
        let [own, twin] = [&mut self.environment, &mut self.twin].map(|environment| {
            environment.set_interests(&sym!("ann"), &Arc::new(everything.clone()));
            step(environment);
            effects(environment, self.ticket)
        });
        assert_eq!(own, twin);
        own
    }

    /// Runs `agent: operation`, or an operation of `ann`.
    pub fn run(&mut self, line: &str) -> String {
        let named = line.split_once(": ").filter(|(agent, _)| agent.chars().all(char::is_alphanumeric));
        let (agent, operation) = named.unwrap_or(("ann", line));
        self.ticket += 1;
        let request =
            Request { agent: Sym::new(agent), ticket: self.ticket, operation: term(operation), scheme: None };
        self.step(|environment| environment.perform(&request))
    }

    #[track_caller]
    pub fn check(&mut self, line: &str, expected: &str) {
        assert_eq!(self.run(line), expected, "{line}");
    }

    pub fn wait(&mut self, milliseconds: Time) -> String {
        self.ticket += 1;
        self.step(|environment| environment.advance(environment.now() + milliseconds))
    }

    /// The percepts of `ann` that match a query.
    pub fn beliefs(&self, query: &str) -> Vec<String> {
        let (query, facts, mut found) = (term(query), Facts::default(), Vec::new());
        let mut bindings = Bindings::with_slots(query.width());
        let goal = (&mut Solver::new(&mut bindings, &facts), &query, 0);
        let mut visit = |_: &mut Solver, percept: &Term| {
            found.push(percept.with_annotations([]).to_string());
            Ok(false)
        };
        self.environment.scan_percepts(&sym!("ann"), goal, &mut visit).unwrap();
        found
    }
}

/// A failure in one line, with its place and its advice if it is a fault in a file.
pub fn describe(failure: &Failure) -> String {
    let Some(fault) = failure.diagnostics.first() else {
        let reason = failure.reason.as_ref().map_or(String::new(), |own| format!(" <{own}>"));
        return format!("{}{reason}", failure.message);
    };
    let (source, span) = fault.place.as_ref().unwrap();
    let (line, column) = source.line_and_column(span.start);
    let help = fault.help.as_ref().map_or(String::new(), |help| format!(" // {help}"));
    format!("{}:{line}:{column}: {}{help}", source.name, fault.message)
}

/// A reply to an operation before the `latest` has its agent's name.
fn effects(environment: &mut Environment, latest: Ticket) -> String {
    let mut all: Vec<_> =
        environment.printed.drain(..).map(|(who, text)| format!("[{who}] {text}")).collect();
    all.extend(environment.warnings.drain(..).map(|warning| format!("warning: {}", warning.message)));
    for (agent, notice) in environment.notices.drain(..) {
        match notice {
            Notice::Percept(_, percept) if percept.shape().0 == "focusing" => {}
            Notice::Percept(change, percept) => {
                all.push(format!(
                    "{}{}",
                    if change == Change::Add { '+' } else { '-' },
                    percept.with_annotations([])
                ));
            }
            Notice::Reply(ticket, result) => {
                let result = match *result {
                    Ok(results) => results.map_or("ok".into(), |results| results.to_string()),
                    Err(failure) => format!("! {}", describe(&failure)),
                };
                all.push(if ticket == latest { result } else { format!("{agent}: {result}") });
            }
        }
    }
    all.join("; ")
}
