//! Artifacts that are written in Rust.

use std::sync::Arc;

use obligo_artifacts::{Artifact, Context, Failure, Progress};
use obligo_logic::{Term, atom, literal};

use crate::support::World;

/// Keeps its litres in a field of its own, so only `save` and `load` carry them over.
#[derive(Default)]
struct Tank {
    litres: f64,
}

impl Artifact for Tank {
    fn init(&mut self, context: &mut Context, _: &[Term]) -> Result<(), Failure> {
        context.define(literal!("valve", atom!("shut")))
    }

    fn offers(&self, operation: &str, arity: usize) -> bool {
        matches!((operation, arity), ("fill", 1) | ("draw", 2))
    }

    fn operate(
        &mut self,
        context: &mut Context,
        operation: &str,
        args: &[Term],
    ) -> Result<Progress, Failure> {
        if operation == "shut" {
            context.update(literal!("valve", atom!("shut")))?;
            context.output(0, self.litres.into());
            return Ok(Progress::Done);
        }
        if operation == "draw" {
            context.update(literal!("valve", atom!("open")))?;
        }
        let amount = args[0].as_number().ok_or_else(|| Failure::new("no amount").because(args[0].clone()))?;
        if operation == "fill" {
            self.litres += amount;
            return Ok(Progress::Done);
        }
        if amount > self.litres {
            return Ok(Progress::Blocked);
        }
        self.litres -= amount;
        Ok(Progress::Sleep(50, literal!("shut", &args[1])))
    }

    fn save(&self) -> Term {
        self.litres.into()
    }

    fn load(&mut self, state: &Term) -> Result<(), Failure> {
        self.litres = state.as_number().ok_or_else(|| Failure::new("no litres"))?;
        Ok(())
    }
}

#[test]
fn fields_guards_time_and_failure() {
    let mut world = World::new(&[]);
    world.register("Tank", Arc::new(|| Box::new(Tank::default())));
    world.check(r#"makeArtifact(tank, "Tank")"#, "ok");
    world.check("focus(tank)", "+valve(shut); ok");
    world.check("draw(f(lots), Left)", "! no amount <f(lots)>");
    world.check("bob: draw(5, Left)", "");
    world.check("fill(3)", "ok");
    world.check("fill(4)", "-valve(shut); +valve(open); ok");
    world.check("shut(X)[artifact_name(tank)]", "! `tank` has no operation `shut` with 1 argument");
    assert_eq!(world.wait(50), "-valve(open); +valve(shut); bob: draw(_,2)");
}
