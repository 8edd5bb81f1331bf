//! The group board: roles, sub-groups, and the schemes that a group is responsible for.

use obligo_logic::{Sym, Term, atom, literal};

use super::name;
use crate::environment::{Id, Kind};
use crate::{Environment, Failure};

const ANY: Term = Term::Any;

impl Environment {
    /// Says whether it is an operation of this board.
    pub(super) fn group_operation(
        &mut self,
        me: &Term,
        id: Id,
        operation: &str,
        args: &[Term],
    ) -> Result<bool, Failure> {
        let [arg] = args else { return Ok(false) };
        match operation {
            "adoptRole" => self.adopt_role(me, id, &name(arg)?)?,
            "leaveRole" => {
                self.leave_role(Some(me), id, &literal!("play", me, name(arg)?, self.name_of(id)))?
            }
            "setParentGroup" => self.set_parent(me, id, self.sibling(id, Kind::Group, &name(arg)?)?)?,
            "addScheme" => self.add_scheme(me, id, self.sibling(id, Kind::Scheme, &name(arg)?)?)?,
            "removeScheme" => self.remove_scheme(id, self.sibling(id, Kind::Scheme, &name(arg)?)?)?,
            "addSchemeWhenFormationOk" => {
                self.sibling(id, Kind::Scheme, &name(arg)?)?;
                self.assert(id, literal!("awaits_formation", name(arg)?))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The boards that the facts which match a pattern name in one of their arguments.
    fn related(&self, id: Id, pattern: &Term, position: usize) -> Vec<Id> {
        self.facts(id, pattern)
            .iter()
            .filter_map(|fact| self.beside(id, fact.args()[position].name()?))
            .collect()
    }

    fn parent(&self, id: Id) -> Option<Id> {
        self.related(id, &literal!("group_parent", ANY), 0).pop()
    }

    fn ancestors(&self, id: Id) -> Vec<Id> {
        std::iter::successors(self.parent(id), |group| self.parent(*group)).collect()
    }

    fn subgroups(&self, id: Id) -> Vec<Id> {
        self.related(id, &literal!("subgroup", ANY, ANY, ANY), 0)
    }

    pub(super) fn schemes(&self, id: Id) -> Vec<Id> {
        self.related(id, &literal!("responsible", ANY, ANY), 1)
    }

    /// The ancestors of a group that bound a role which only their sub-groups have.
    fn bounding(&self, id: Id, role: &Term) -> Vec<Id> {
        let bounds = literal!("subgroup_role_cardinality", role, ANY, ANY);
        self.ancestors(id).into_iter().filter(|ancestor| self.holds(*ancestor, &bounds)).collect()
    }

    fn adopt_role(&mut self, me: &Term, id: Id, role: &Term) -> Result<(), Failure> {
        let play = literal!("play", me, role, self.name_of(id));
        if self.holds(id, &play) {
            return Ok(());
        }
        self.judge(id, &literal!("adoptRole", me, role))?;
        for ancestor in self.bounding(id, role) {
            self.judge(ancestor, &literal!("adoptRoleInSubgroup", me, role))?;
            self.assert(ancestor, in_subgroup(&play))?;
        }
        self.assert(id, play.clone())?;
        self.schemes(id).into_iter().try_for_each(|scheme| self.assert(scheme, play.clone()).map(drop))?;
        self.pass_formation_up(id, None)
    }

    /// `me` is the agent to judge it as, unless it cannot be refused.
    pub(super) fn leave_role(&mut self, me: Option<&Term>, id: Id, play: &Term) -> Result<(), Failure> {
        if !self.retract(id, play)? {
            return Ok(());
        }
        for ancestor in self.bounding(id, &play.args()[1]) {
            self.retract(ancestor, &in_subgroup(play))?;
        }
        self.pass_formation_up(id, me)?;
        for scheme in self.schemes(id) {
            self.retract(scheme, play)?;
            me.map_or(Ok(()), |me| self.judge(scheme, &literal!("keepMissions", me)))?;
            for lost in
                self.solutions(scheme, &literal!("agent_withdrawn", &play.args()[0], Term::Var(0, None)))
            {
                self.retract(scheme, &literal!("agent_committed", &lost.args()[0], &lost.args()[1]))?;
            }
        }
        Ok(())
    }

    /// Settles a group and then each group above it, telling each whether the one below is well formed.
    /// If `me` is given, each may refuse what that agent has done.
    pub(super) fn pass_formation_up(&mut self, mut id: Id, me: Option<&Term>) -> Result<(), Failure> {
        loop {
            self.settle(id)?;
            me.map_or(Ok(()), |me| self.judge(id, &literal!("keepFormation", me)))?;
            let Some(parent) = self.parent(id) else { return Ok(()) };
            let formed = literal!("subgroup_formed", self.name_of(id));
            if self.holds(id, &atom!("group_formed")) {
                self.assert(parent, formed)?
            } else {
                self.retract(parent, &formed)?
            };
            id = parent;
        }
    }

    /// The `play` facts of a group and of all the groups below it.
    fn players_under(&self, id: Id) -> Vec<Term> {
        let below = self.subgroups(id).into_iter().flat_map(|sub| self.players_under(sub));
        self.facts(id, &literal!("play", ANY, ANY, ANY)).into_iter().chain(below).collect()
    }

    /// `subgroup(Child, Type, Parent)`.
    fn membership(&self, id: Id, parent: Id) -> Term {
        let kind =
            self.board(id).and_then(|board| board.of.as_ref()).map_or(ANY, |(_, kind)| kind.id().clone());
        literal!("subgroup", self.name_of(id), kind, self.name_of(parent))
    }

    fn set_parent(&mut self, me: &Term, id: Id, parent: Id) -> Result<(), Failure> {
        if self.parent(id) == Some(parent) {
            return Ok(());
        }
        let membership = self.membership(id, parent);
        self.judge(parent, &literal!("addSubgroup", me, &membership.args()[0], &membership.args()[1]))?;
        if parent == id || self.ancestors(parent).contains(&id) {
            return Err(Failure::new("a group cannot be inside itself"));
        }
        self.leave_parent(id, Some(me))?;
        self.assert(parent, membership)?;
        self.assert(id, literal!("group_parent", self.name_of(parent)))?;
        for play in self.players_under(id) {
            self.bounding(id, &play.args()[1])
                .into_iter()
                .try_for_each(|above| self.assert(above, in_subgroup(&play)).map(drop))?;
        }
        self.schemes(parent).into_iter().try_for_each(|scheme| self.share(id, scheme))?;
        self.pass_formation_up(id, Some(me))
    }

    fn leave_parent(&mut self, id: Id, me: Option<&Term>) -> Result<(), Failure> {
        let Some(parent) = self.parent(id) else { return Ok(()) };
        self.schemes(parent).into_iter().try_for_each(|scheme| self.remove_scheme(id, scheme))?;
        for play in self.players_under(id) {
            self.bounding(id, &play.args()[1])
                .into_iter()
                .try_for_each(|above| self.retract(above, &in_subgroup(&play)).map(drop))?;
        }
        self.retract(parent, &self.membership(id, parent))?;
        self.retract(parent, &literal!("subgroup_formed", self.name_of(id)))?;
        self.retract(id, &literal!("group_parent", self.name_of(parent)))?;
        self.pass_formation_up(parent, me)
    }

    fn add_scheme(&mut self, me: &Term, id: Id, scheme: Id) -> Result<(), Failure> {
        self.share(id, scheme)?;
        self.settle(id)?;
        self.judge(id, &literal!("keepFormation", me))
    }

    /// What a scheme knows of a responsible group.
    fn shared_facts(&self, id: Id) -> Vec<Term> {
        [literal!("play", ANY, ANY, ANY), literal!("violated", ANY, ANY, ANY)]
            .iter()
            .flat_map(|pattern| self.facts(id, pattern))
            .collect()
    }

    /// Makes a group, and all the groups below it, responsible for a scheme.
    fn share(&mut self, id: Id, scheme: Id) -> Result<(), Failure> {
        let responsible = literal!("responsible", self.name_of(id), self.name_of(scheme));
        if self.assert(id, responsible.clone())? {
            self.shared_facts(id)
                .into_iter()
                .chain([responsible])
                .try_for_each(|fact| self.assert(scheme, fact).map(drop))?;
        }
        self.subgroups(id).into_iter().try_for_each(|sub| self.share(sub, scheme))
    }

    fn remove_scheme(&mut self, id: Id, scheme: Id) -> Result<(), Failure> {
        let responsible = literal!("responsible", self.name_of(id), self.name_of(scheme));
        self.retract(id, &literal!("awaits_formation", self.name_of(scheme)))?;
        if self.retract(id, &responsible)? {
            self.retract(scheme, &responsible)?;
            self.retract_all(scheme, &literal!("play", ANY, ANY, self.name_of(id)))?;
            self.dismiss(scheme, &self.artifacts[&id].name.clone())?;
        }
        self.subgroups(id).into_iter().try_for_each(|sub| self.remove_scheme(sub, scheme))
    }

    pub(super) fn dissolve_group(&mut self, id: Id) -> Result<(), Failure> {
        self.schemes(id).into_iter().try_for_each(|scheme| self.remove_scheme(id, scheme))?;
        self.subgroups(id).into_iter().try_for_each(|sub| self.leave_parent(sub, None))?;
        self.leave_parent(id, None)
    }

    /// Does what waits for a group to settle: passes new violations on to its schemes, and starts the
    /// schemes that wait for it to be well formed. Says whether there was anything to do.
    pub(super) fn follow_up(&mut self, agent: &Sym, id: Id) -> Result<bool, Failure> {
        let mut changed = false;
        for violation in self.added(id, "violated") {
            for scheme in self.schemes(id) {
                changed |= self.assert(scheme, violation.clone())?;
            }
        }
        if self.holds(id, &atom!("group_formed")) {
            for waiting in self.facts(id, &literal!("awaits_formation", ANY)) {
                changed |= self.retract(id, &waiting)?;
                if let Ok(scheme) = self.sibling(id, Kind::Scheme, &waiting.args()[0]) {
                    self.add_scheme(&agent.into(), id, scheme)?;
                }
            }
        }
        Ok(changed)
    }
}

fn in_subgroup(play: &Term) -> Term {
    play.edit(|parts| parts.name = obligo_logic::sym!("subgroup_play"))
}
