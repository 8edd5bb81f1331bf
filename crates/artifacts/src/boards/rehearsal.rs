//! A scheme's board that can be put in any state that it has had, to try out what may happen.

use obligo_logic::{Diagnostic, Sym, Term, sym};
use obligo_norm_engine::Engine;

use crate::environment::Id;
use crate::workspace::MAIN;
use crate::{Environment, Failure};

/// One scheme's board, in an environment that nobody observes and whose clock stands still.
///
/// A state of the board is an [`Engine`]. Each step starts from one and gives the next.
pub struct Rehearsal {
    environment: Environment,
    board: Id,
    start: Engine,
}

impl Rehearsal {
    /// Takes over the board with this name in `/main`, and adds the rules of a NOPL program to it.
    pub fn new(mut environment: Environment, name: &Sym, rules: &str) -> Result<Self, Failure> {
        let me = sym!("rehearsal");
        let board = environment.find_artifact(&me, &name.into(), Some(MAIN))?;
        environment.normative_operation(&(&me).into(), board, "load", &[Term::string(rules)])?;
        environment.commit(&me);
        let start = environment.board(board).map(|own| own.engine.clone());
        let start = start.ok_or_else(|| Failure::new(format!("`{name}` is not a board")))?;
        Ok(Self { environment, board, start })
    }

    /// The state in which the board was taken over.
    pub fn start(&self) -> &Engine {
        &self.start
    }

    /// The state after an operation that concerns this board alone.
    pub fn perform(&mut self, from: &Engine, agent: &Sym, operation: &Term) -> Result<Engine, Failure> {
        self.step(from, |environment, board| environment.board_operation(agent, board, operation).map(drop))
    }

    /// The state after the instances with these numbers have reached their deadlines.
    pub fn lapse(&mut self, from: &Engine, serials: &[u64]) -> Result<Engine, Failure> {
        self.step(from, |environment, board| {
            let now = environment.now;
            let (engine, work) = environment.open(board, true)?;
            let moved = engine.move_deadlines(work, serials, now);
            environment.pass_deadlines(&[board]);
            Ok(moved?)
        })
    }

    fn step(
        &mut self,
        from: &Engine,
        act: impl FnOnce(&mut Environment, Id) -> Result<(), Failure>,
    ) -> Result<Engine, Failure> {
        let mut engine = from.clone();
        self.exchange(&mut engine);
        let outcome = act(&mut self.environment, self.board);
        self.exchange(&mut engine);
        outcome.map(|()| engine)
    }

    fn exchange(&mut self, engine: &mut Engine) {
        if let Some(board) = self.environment.board_mut(self.board) {
            std::mem::swap(&mut board.engine, engine);
        }
    }

    /// The patterns of the facts that `resetGoal` removes for a goal.
    pub fn wiped_by_reset(&self, goal: &Term) -> Vec<Term> {
        self.environment.reset_marks(self.board, goal)
    }

    /// The formulas that could not be evaluated since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.environment.warnings)
    }
}

impl Environment {
    /// The solutions of a query on the board with this name in `/main`, each as the query with its values.
    pub fn ask_board(&self, name: &Sym, query: &Term) -> Vec<Term> {
        let board = self.workspaces.get(&MAIN).and_then(|main| main.names.get(name));
        board.map_or_else(Vec::new, |board| self.solutions(*board, query))
    }
}
