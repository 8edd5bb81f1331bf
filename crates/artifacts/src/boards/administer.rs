//! The operations of a board's owner.

use obligo_logic::{Sym, Term, literal, sym};

use super::{literal_argument, name};
use crate::environment::{Id, Kind};
use crate::{Environment, Failure};

impl Environment {
    /// The operations that only a board's owner may run, if it has one.
    pub(super) fn administer(
        &mut self,
        me: &Term,
        id: Id,
        kind: Kind,
        written: &Term,
    ) -> Result<bool, Failure> {
        let (operation, args) = written.shape();
        let owner = self.facts(id, &literal!("board_owner", Term::Any)).pop();
        if owner.as_ref().is_some_and(|owner| owner.args()[0] != *me) {
            let reason = literal!("reason", literal!("not_allowed_to_start", Sym::new(operation)));
            return Err(Failure::new(format!(
                "Error: agent '{}' is not allowed to run {operation}",
                me.text()
            ))
            .because(reason));
        }
        match (operation, args) {
            ("setOwner", [heir]) => {
                owner.into_iter().try_for_each(|owner| self.retract(id, &owner).map(drop))?;
                self.assert(id, literal!("board_owner", name(heir)?))?;
            }
            ("setCardinality", [element, target, min, max]) => {
                self.set_cardinality(id, kind, [name(element)?, name(target)?], [min, max])?
            }
            ("admCommand", [command]) => {
                let command = literal_argument(command)?
                    .map_variables(&mut |_, variable| Sym::new(&variable.to_string()).into());
                let known = match (kind, command.shape()) {
                    (_, ("setCardinality", _)) => self.administer(me, id, kind, &command)?,
                    (Kind::Scheme, ("goalSatisfied", [goal])) => {
                        self.declare_satisfied(me, id, &name(goal)?).map(|()| true)?
                    }
                    (Kind::Scheme, ("goalDone", [agent, rest @ ..])) => {
                        self.scheme_operation(&name(agent)?, id, "goalAchieved", rest)?
                    }
                    (Kind::Scheme, (operation, [agent, rest @ ..])) => {
                        self.scheme_operation(&name(agent)?, id, operation, rest)?
                    }
                    (_, (operation, [agent, rest @ ..])) => {
                        self.group_operation(&name(agent)?, id, operation, rest)?
                    }
                    _ => false,
                };
                if !known {
                    return Err(Failure::new(format!(
                        "`{command}` is not a command of this board; its first argument is an agent"
                    )));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_cardinality(
        &mut self,
        id: Id,
        kind: Kind,
        [element, target]: [Term; 2],
        bounds: [&Term; 2],
    ) -> Result<(), Failure> {
        let (expected, declared, changed) = match kind {
            Kind::Group => ("role", sym!("role_cardinality"), sym!("role_rebound")),
            _ => ("mission", sym!("mission_cardinality"), sym!("mission_rebound")),
        };
        if element.text() != expected
            || !self.holds(id, &Term::literal(declared, [target.clone(), Term::Any, Term::Any]))
        {
            return Err(Failure::new(format!(
                "this board has no {} `{}` to bound",
                element.text(),
                target.text()
            )));
        }
        let [Some(min), Some(max)] = bounds.map(Term::as_number) else {
            return Err(Failure::new("the bounds of a cardinality are numbers"));
        };
        self.retract_all(id, &Term::literal(changed.clone(), [target.clone(), Term::Any, Term::Any]))?;
        self.assert(id, Term::literal(changed, [target, min.into(), max.into()]))?;
        if kind == Kind::Group { self.pass_formation_up(id, None) } else { Ok(()) }
    }
}
