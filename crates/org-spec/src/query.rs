//! Questions that the model answers.

use obligo_logic::Sym;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{GoalId, Group, Management, Operator, Scheme, Spec};

/// The role that every role extends.
pub(crate) const SOC: &str = "soc";

/// The property that manages every rule without one of its own.
pub(crate) const DEFAULT_MANAGEMENT: &str = "default_management";

impl Spec {
    /// Every kind of group, outermost first.
    pub fn groups(&self) -> Vec<&Group> {
        self.root_group.as_ref().map(Group::with_subgroups).unwrap_or_default()
    }

    /// The kind of group with this name; the outermost, if there are several.
    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups().into_iter().find(|group| group.id.as_str() == name)
    }

    /// The scheme with this name.
    pub fn scheme(&self, name: &str) -> Option<&Scheme> {
        self.schemes.iter().find(|scheme| scheme.id.as_str() == name)
    }

    /// The role itself, all that it extends (nearest first), and `soc`.
    pub fn ancestors(&self, role: &Sym) -> Vec<Sym> {
        let extends: FxHashMap<_, _> = self.roles.iter().map(|role| (&role.id, &role.extends)).collect();
        let mut found = vec![role];
        let mut seen = FxHashSet::from_iter([role]);
        let mut next = 0;
        while let Some(&role) = found.get(next) {
            found.extend(extends.get(role).copied().into_iter().flatten().filter(|role| seen.insert(role)));
            next += 1;
        }
        let soc = (role.as_str() != SOC).then(|| Sym::intern(SOC));
        found.into_iter().cloned().chain(soc).collect()
    }

    /// How the properties treat the built-in rule `reason`, such as `mission_cardinality`.
    pub fn management(&self, reason: &str) -> Management {
        let property = |id: &str| self.properties.iter().find(|property| property.id.as_str() == id);
        match property(reason).or_else(|| property(DEFAULT_MANAGEMENT)).map(|it| it.value.as_str()) {
            None | Some("fail") => Management::Fail,
            Some("ignore") => Management::Ignore,
            Some(_) => Management::Prohibition,
        }
    }
}

impl Group {
    /// This group and all below it, outermost first.
    pub fn with_subgroups(&self) -> Vec<&Group> {
        let mut groups = vec![self];
        let mut next = 0;
        while let Some(&group) = groups.get(next) {
            groups.extend(&group.subgroups);
            next += 1;
        }
        groups
    }
}

impl Scheme {
    /// For each goal, whether some mission has it.
    pub(crate) fn in_missions(&self) -> Vec<bool> {
        let mut found = vec![false; self.goals.len()];
        self.missions.iter().flat_map(|mission| &mission.goals).for_each(|goal| found[*goal] = true);
        found
    }

    /// For each goal, the goals that it needs, each once.
    ///
    /// Those are its `depends-on` goals, and: with a sequence plan, its last sub-goal; with another
    /// plan, all its sub-goals; with no plan, the goal just before it in the nearest enclosing
    /// sequence in which it, or an ancestor, is not first.
    pub fn needs(&self) -> Vec<Vec<GoalId>> {
        let mut before: Vec<Option<GoalId>> = vec![None; self.goals.len()];
        let mut last_needed_by = vec![usize::MAX; self.goals.len()];
        let mut needs = Vec::with_capacity(self.goals.len());
        for (id, goal) in self.goals.iter().enumerate() {
            let mut previous = before[id];
            let implied = match &goal.plan {
                None => previous.as_slice(),
                Some(plan) => {
                    let sequence = plan.operator == Operator::Sequence;
                    for &sub in &plan.goals {
                        if self.goals[sub].parent == Some(id) {
                            before[sub] = previous;
                        }
                        if sequence {
                            previous = Some(sub);
                        }
                    }
                    if sequence { previous.as_slice() } else { &plan.goals }
                }
            };
            let all = goal.depends_on.iter().chain(implied).copied();
            needs
                .push(all.filter(|&other| std::mem::replace(&mut last_needed_by[other], id) != id).collect());
        }
        needs
    }
}
