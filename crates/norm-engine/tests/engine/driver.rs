//! Runs operations on the engine, and tells in words what they did.

use std::sync::Arc;

use obligo_logic::{Source, Term, Time};
use obligo_norm_engine::{Engine, Event, Instance, Program, Refusal, Scope, Work};

#[derive(Clone, Debug)]
pub enum Operation {
    /// Is judged as `attempt(add(Fact))`, and adds the fact.
    Add(Term),
    Remove(Term),
    Wait(Time),
    /// Saves the engine, and goes on with one that is loaded from that.
    Reload,
}

/// The sorted events of an operation, or the functor of its refusal.
pub type Effect = Result<Vec<String>, String>;

/// What an operation is refused as if norms trigger each other without end.
pub const ENDLESS: &str = "endless";

impl Operation {
    /// Reads `+fact`, `-fact`, `reload`, or a number of milliseconds.
    pub fn parse(text: &str) -> Self {
        match text.split_at(1) {
            ("+", fact) => Self::Add(Term::parse(fact).unwrap()),
            ("-", fact) => Self::Remove(Term::parse(fact).unwrap()),
            _ => text.parse().map_or(Self::Reload, Self::Wait),
        }
    }
}

pub fn scope(statements: &str) -> Scope {
    let source = Source::new("test.npl", format!("scope test {{\n{statements}\n}}"));
    Scope::parse(&source).unwrap_or_else(|errors| panic!("{}", errors[0]))
}

/// A norm's id and the values of its variables.
pub fn describe<'t>(norm: impl std::fmt::Display, values: impl IntoIterator<Item = &'t Term>) -> String {
    format!("{norm}{}", Term::list(values.into_iter().cloned()))
}

fn named(instance: &Instance) -> String {
    describe(&instance.norm().id, instance.bindings().map(|(_, value)| value))
}

pub struct Driver {
    pub engine: Engine,
    /// The engine as it was before each of its operations.
    earlier: Vec<Engine>,
    program: Arc<Program>,
    work: Work,
    now: Time,
}

impl Driver {
    /// An engine that has settled on the program's own facts, and what that did.
    pub fn new(scope: &Scope) -> (Self, Effect) {
        let program = Program::compile(&[scope]).unwrap_or_else(|errors| panic!("{}", errors[0]));
        let mut work = Work::default();
        let mut driver =
            Self { engine: Engine::new(&program, &mut work), earlier: Vec::new(), program, work, now: 0 };
        let effect = driver.run(&Operation::Wait(0));
        driver.earlier.clear();
        (driver, effect)
    }

    pub fn run(&mut self, operation: &Operation) -> Effect {
        let Self { engine, earlier, work, now, .. } = self;
        earlier.push(engine.clone());
        let before = engine.save();
        let outcome = match operation {
            Operation::Add(fact) => engine
                .attempt(work, &obligo_logic::literal!("add", fact))
                .and_then(|()| engine.assert(work, fact.clone()))
                .and_then(|_| engine.settle(work, *now)),
            Operation::Remove(fact) => engine.retract(work, fact).and_then(|_| engine.settle(work, *now)),
            Operation::Wait(length) => {
                *now += length;
                engine.force(work, *now);
                Ok(())
            }
            Operation::Reload => {
                *engine = Engine::load(&self.program, &before, work).unwrap();
                engine.force(work, *now);
                assert_eq!(engine.save(), before, "loading changed the state");
                // Every other time, it goes on with one that is loaded by way of an earlier state.
                if earlier.len() % 2 == 0 {
                    engine.commit(work);
                    work.clear();
                    let like = (&self.program, earlier.get(earlier.len().saturating_sub(4)));
                    let (facts, next) = (before.facts.iter(), before.next_serial);
                    *engine = Engine::load_parts(like, facts, &before.bindings, next, work).unwrap();
                    engine.force(work, *now);
                    assert_eq!(engine.save(), before, "loading beside a like engine changed the state");
                }
                Ok(())
            }
        };
        if let Err(refusal) = outcome {
            engine.roll_back(work);
            assert_eq!(engine.save(), before, "a refusal left a trace");
            return Err(match refusal {
                Refusal::Norm(reason) => reason.shape().0.to_owned(),
                Refusal::Error(error) if error.is_error() => ENDLESS.to_owned(),
                Refusal::Error(fault) => panic!("{fault}"),
            });
        }
        engine.commit(work);
        let told = |event: &Event| match event {
            Event::Started(instance) => Some(format!("start {}", named(instance))),
            Event::Ended(instance, ending) => Some(format!("{} {}", ending.name(), named(instance))),
            Event::Sanction { sanction, .. } => Some(sanction.to_string()),
            Event::Added(_) | Event::Removed(_) => None,
        };
        let mut events: Vec<_> = work.events.iter().filter_map(told).collect();
        events.sort();
        let trouble = work.warnings.first().cloned();
        work.clear();
        match trouble {
            Some(error) if error.is_error() => Err(ENDLESS.to_owned()),
            Some(fault) => panic!("{fault}"),
            None => Ok(events),
        }
    }

    /// The active instances with their deadlines, sorted.
    pub fn active(&self) -> Vec<(String, Option<Time>)> {
        let mut all: Vec<_> = self.engine.instances().map(|own| (named(&own), own.deadline())).collect();
        all.sort();
        all
    }
}
