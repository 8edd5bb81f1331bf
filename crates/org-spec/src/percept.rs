//! A specification as the term that agents observe in `specification(...)`.

use obligo_logic::{Sym, Term, atom, literal};

use crate::{Bounds, GoalId, Group, Link, Property, Scheme, Spec};

fn names<'s>(names: impl IntoIterator<Item = &'s Sym>) -> Term {
    Term::list(names.into_iter().map(Term::from))
}

/// Agents compute with these bounds, so an open one is the largest 32-bit integer, as in JaCaMo.
fn numbers(bounds: Bounds) -> (f64, f64) {
    (bounds.min.into(), bounds.max.map_or(i32::MAX.into(), f64::from))
}

fn properties(all: &[Property]) -> Term {
    literal!(
        "properties",
        Term::list(all.iter().map(|one| literal!("property", &one.id, Term::string(&one.value))))
    )
}

impl Spec {
    /// `os(Id, RootGroup, Schemes, Norms)`.
    pub fn percept(&self) -> Term {
        let norms = self.norms.iter().map(|norm| {
            let scheme = &self.schemes[norm.scheme];
            let mission = Sym::new(&format!("{}.{}", scheme.id, scheme.missions[norm.mission].id));
            let kind = if norm.obligation { atom!("obligation") } else { atom!("permission") };
            literal!("norm", &norm.id, &norm.role, kind, mission)
        });
        let root = self.root_group.as_ref().map_or(atom!("no_group"), |group| self.group_percept(group));
        literal!(
            "os",
            &self.id,
            root,
            Term::list(self.schemes.iter().map(Scheme::percept)),
            Term::list(norms)
        )
    }

    /// `group_specification(Id, Roles, SubGroups, Properties)`.
    pub fn group_percept(&self, group: &Group) -> Term {
        let roles = group.roles.iter().map(|(role, bounds)| {
            let above = self.ancestors(role);
            let other_end = |link: &Link| match (above.contains(&link.from), above.contains(&link.to)) {
                (true, _) => Some(link.to.clone()),
                (_, true) if link.both_ways => Some(link.from.clone()),
                _ => None,
            };
            let links = group.links.iter().filter_map(|link| {
                let scope = if link.inter_group { atom!("inter_group") } else { atom!("intra_group") };
                Some(literal!("link", &link.kind, other_end(link)?, scope))
            });
            let below =
                names(self.roles.iter().filter(|other| other.extends.contains(role)).map(|other| &other.id));
            let compatible = Term::list(group.compatibilities.iter().filter_map(other_end).map(Term::from));
            let (min, max) = numbers(*bounds);
            let supers = names(above.iter().filter(|other| *other != role));
            literal!("role", role, below, supers, min, max, compatible, Term::list(links))
        });
        let subgroups = group.subgroups.iter().map(|sub| {
            let (min, max) = numbers(sub.bounds);
            literal!("subgroup", min, max, self.group_percept(sub))
        });
        literal!(
            "group_specification",
            &group.id,
            Term::list(roles),
            Term::list(subgroups),
            properties(&group.properties)
        )
    }
}

impl Scheme {
    /// `scheme_specification(Id, RootGoal, Missions, Properties)`.
    pub fn percept(&self) -> Term {
        let missions = self.missions.iter().map(|mission| {
            let (min, max) = numbers(mission.bounds);
            let goals = names(mission.goals.iter().map(|goal| &self.goals[*goal].id));
            literal!("mission", &mission.id, min, max, goals, names(&mission.preferred))
        });
        let assigned = self.in_missions();
        let root = self.root.map_or(atom!("no_goal"), |root| self.goal_percept(root, &assigned));
        literal!("scheme_specification", &self.id, root, Term::list(missions), properties(&self.properties))
    }

    fn goal_percept(&self, position: GoalId, assigned: &[bool]) -> Term {
        let goal = &self.goals[position];
        let min = match goal.min {
            Some(min) => Term::Num(min.into()),
            None if goal.plan.is_some() && !assigned[position] => Term::Num(0.0),
            None => atom!("all"),
        };
        let ttf = Term::string(goal.ttf.as_ref().map_or("infinity", |ttf| &ttf.text));
        let arguments = Term::list(goal.arguments.iter().map(|(name, _)| Term::string(name)));
        let plan = goal.plan.as_ref().map_or(atom!("noplan"), |plan| {
            let goals = Term::list(plan.goals.iter().map(|sub| self.goal_percept(*sub, assigned)));
            literal!("plan", Sym::new(plan.operator.name()), goals)
        });
        let location = goal.location.as_ref().filter(|place| !place.is_empty());
        literal!(
            "goal",
            &goal.id,
            Sym::new(goal.kind.name()),
            Term::string(&goal.description),
            min,
            ttf,
            arguments,
            plan
        )
        .with_annotations(location.map(|place| literal!("location", Term::string(place))))
    }
}
