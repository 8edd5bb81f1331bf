//! The normative board: loaded programs, and facts that agents add and remove.

use std::sync::Arc;

use obligo_logic::{Source, Term, sym};
use obligo_norm_engine::{Engine, Scope};

use super::{Loaded, Of, literal_argument};
use crate::environment::{Body, Id};
use crate::organisation::Rules;
use crate::{Environment, Failure};

/// The facts that only a scheme's own operations may change, though its normative board reads them.
const OWNED_BY_SCHEME: &[&str] = &[
    "scheme_id",
    "responsible",
    "play",
    "violated",
    "board_owner",
    "agent_committed",
    "agent_done",
    "agent_reported",
    "goal_satisfied",
    "goal_failed",
    "goal_released",
    "goal_argument",
    "mission_rebound",
    "reset_spreads",
    "reset_mark",
    "committed",
    "done",
    "satisfied",
    "failed",
    "released",
    "enabled",
    "well_formed",
];

/// All that a board runs: its part of a specification, and the programs that were loaded.
pub(crate) fn compile(of: Option<&Of>, loaded: &[Loaded]) -> Result<Rules, Failure> {
    let programs = loaded.iter().map(|(source, _)| Scope::parse(source)).collect::<Result<Vec<_>, _>>()?;
    let mut scopes = of.map(|(organisation, kind)| organisation.scopes(kind)).unwrap_or_default();
    for (program, (source, name)) in programs.iter().zip(loaded) {
        let name = name.as_ref().unwrap_or(&program.name);
        scopes.extend(
            program
                .path_to(name)
                .ok_or_else(|| Failure::new(format!("`{}` has no scope `{name}`", source.name)))?,
        );
    }
    Ok(Rules::compile(&scopes)?)
}

impl Environment {
    /// Says whether it is an operation of this board.
    pub(super) fn normative_operation(
        &mut self,
        me: &Term,
        board: Id,
        operation: &str,
        args: &[Term],
    ) -> Result<bool, Failure> {
        let id = if let Body::View { scheme, .. } = self.artifacts[&board].body { scheme } else { board };
        let fact = |arg: &Term| {
            let fact = literal_argument(arg)?;
            let is_owned = |name: &str| {
                OWNED_BY_SCHEME.contains(&name)
                    && self.board(id).is_some_and(|own| own.engine.program().mentions(&fact))
            };
            if id != board && is_owned(fact.shape().0) {
                return Err(Failure::new(format!(
                    "`{fact}` can change only through the operations of the scheme and its groups"
                )));
            }
            // What an agent believes carries its source, which is no part of the fact.
            Ok(if fact.annotations().is_empty() {
                fact
            } else {
                obligo_logic::builtins::remove_source(&fact)
            })
        };
        match (operation, args) {
            ("addFact" | "removeFact", [arg]) => {
                let (fact, adds) = (fact(arg)?, operation == "addFact");
                let name = if adds { sym!("addFact") } else { sym!("removeFact") };
                if self.board(id).is_some_and(|own| own.engine.program().judges(&name)) {
                    self.judge(id, &Term::literal_of(name, [me.clone(), fact.clone()]))?;
                }
                match fact {
                    _ if adds => drop(self.assert(id, fact)?),
                    ground if ground.is_ground() => drop(self.retract(id, &ground)?),
                    pattern => self.retract_all(id, &pattern)?,
                }
            }
            ("load", [program, scope @ ..]) if scope.len() <= 1 => {
                self.load(id, &program.text(), scope.first())?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A program that `load` is given: its text, or the name of its file.
    pub(crate) fn program(&self, given: &str) -> Result<Arc<Source>, Failure> {
        if given.contains('{') { Ok(Source::new("<program>", given)) } else { self.read(given) }
    }

    /// Moves a board's state into an engine for the grown program.
    fn load(&mut self, id: Id, program: &str, scope: Option<&Term>) -> Result<(), Failure> {
        let Some(board) = self.board(id) else { return Ok(()) };
        let new = (self.program(program)?, scope.map(literal_argument).transpose()?);
        let mut loaded = board.loaded.as_ref().map(|own| own.0.clone()).unwrap_or_default();
        if loaded.contains(&new) {
            return Ok(());
        }
        loaded.push(new);
        let (rules, saved, known) =
            (compile(board.of.as_ref(), &loaded)?, board.engine.save(), board.engine.program().clone());
        let mut work = self.transaction.work();
        let mut engine = Engine::load(&rules.program, &saved, &mut work)?;
        for fact in rules.program.facts().iter().skip(known.facts().len()) {
            engine.assert(&mut work, fact.clone())?;
        }
        engine.settle(&mut work, self.now)?;
        // Nothing can refuse the operation from here on.
        if let Some(board) = self.board_mut(id) {
            (board.engine, board.loaded) = (engine, Some(Box::new((loaded, rules))));
        }
        self.record_detail(id);
        self.adopt(id, work);
        Ok(())
    }
}
