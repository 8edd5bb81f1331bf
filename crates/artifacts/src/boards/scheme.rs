//! The scheme board: missions, goals, exceptions and accounts.

use obligo_logic::{Term, literal, sym};

use super::name;
use crate::environment::Id;
use crate::{Environment, Failure};

impl Environment {
    /// Says whether it is an operation of this board.
    pub(super) fn scheme_operation(
        &mut self,
        me: &Term,
        id: Id,
        operation: &str,
        args: &[Term],
    ) -> Result<bool, Failure> {
        let Some(first) = args.first().map(name).transpose()? else { return Ok(false) };
        match (operation, &args[1..]) {
            ("goalAchieved", []) => {
                let done = self.shared.literal(sym!("agent_done"), [me, &first]);
                self.judge_with(id, &sym!("goalAchieved"), done.args())?;
                self.assert(id, done)?;
            }
            ("commitMission", []) => {
                let committed = self.shared.literal(sym!("agent_committed"), [me, &first]);
                if !self.holds(id, &committed) {
                    self.judge_with(id, &sym!("commitMission"), committed.args())?;
                    self.assert(id, committed)?;
                }
            }
            ("leaveMission", []) => {
                let committed = literal!("agent_committed", me, &first);
                if self.holds(id, &committed) {
                    self.judge(id, &literal!("leaveMission", me, first))?;
                    self.retract(id, &committed)?;
                }
            }
            ("goalFailed", []) => {
                self.judge(id, &literal!("goalFailed", me, &first))?;
                self.assert(id, literal!("goal_failed", first))?;
            }
            ("goalReleased", []) => self.release(me, id, &first, literal!("goal_released", &first))?,
            ("resetGoal", []) => self.reset(me, id, &first)?,
            ("raiseException" | "giveAccount", [arguments]) => {
                let arguments = super::literal_argument(arguments)?;
                if arguments.as_list().is_none() {
                    return Err(Failure::new(format!(
                        "the arguments of `{operation}` are a list, not `{arguments}`"
                    )));
                }
                let attempt = [me.clone(), first, arguments];
                self.judge(id, &Term::literal(obligo_logic::Sym::new(operation), attempt.clone()))?;
                self.assert(id, Term::literal(sym!("agent_reported"), attempt))?;
            }
            ("setArgumentValue", [argument, value]) => {
                let known = literal!("goal_type", &first, Term::Any);
                if !self.holds(id, &known) {
                    let unknown =
                        obligo_norm_engine::Refusal::Norm(literal!("unknown_goal", self.name_of(id), first));
                    return Err(crate::Refused::failure(unknown, id, crate::why::Ground::Lack(known), &[]));
                }
                let (argument, value) =
                    (Term::string(argument.text()), obligo_org_spec::argument_value(value));
                let new = literal!("goal_argument", &first, &argument, value);
                for old in self
                    .facts(id, &literal!("goal_argument", first, argument, Term::Any))
                    .iter()
                    .filter(|old| **old != new)
                {
                    self.retract(id, old)?;
                }
                self.assert(id, new)?;
            }
            ("setMirrors", [worker]) => self.staff(id, sym!("mirrors"), [first, name(worker)?])?,
            ("setMonitors", [remote]) => self.staff(id, sym!("monitors"), [first, name(remote)?])?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Gives a goal a mark that lets the scheme go on past it, in place of its failure.
    fn release(&mut self, me: &Term, id: Id, goal: &Term, mark: Term) -> Result<(), Failure> {
        self.judge(id, &literal!("goalReleased", me, goal))?;
        self.retract(id, &literal!("goal_failed", goal))?;
        self.assert(id, mark).map(drop)
    }

    /// The owner's command `goalSatisfied`.
    pub(super) fn declare_satisfied(&mut self, me: &Term, id: Id, goal: &Term) -> Result<(), Failure> {
        self.release(me, id, goal, literal!("goal_satisfied", goal))
    }
}
