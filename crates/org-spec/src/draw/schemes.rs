//! The panels of a scheme: its goals with their policies, and its missions with their norms.

use rustc_hash::FxHashMap;

use super::diagram::{Branch, Item, Panel};
use super::geometry::{EdgeKind, NodeKind};
use crate::{DutyKind, Goal, GoalId, GoalKind, Norm, NormCondition, Operator, Policy, Scheme};

/// The goal tree, with each policy beside its target.
pub(super) fn goals(scheme: &Scheme) -> Panel {
    let mut tree = GoalTree::new(scheme);
    let tops =
        scheme.goals.iter().enumerate().filter(|(_, goal)| goal.parent.is_none() && goal.duty.is_none());
    for (id, _) in tops {
        tree.grow(Task::Goal(id), None);
    }
    for policy in 0..scheme.policies.len() {
        tree.grow(Task::Policy(policy), None);
    }
    for (goal, from) in scheme.goals.iter().zip(&tree.boxes) {
        for ends in goal.depends_on.iter().filter_map(|&needed| from.zip(tree.boxes[needed])) {
            tree.panel.link(EdgeKind::Dependency, ends, false, "depends on");
        }
    }
    tree.panel
}

/// Each mission, with the roles that must or may commit to it.
pub(super) fn missions(scheme: &Scheme, norms: &[&Norm]) -> Panel {
    let mut panel = Panel::new("Missions of", Some(scheme.id.as_str()));
    for mission in &scheme.missions {
        let goals: Vec<&str> = mission.goals.iter().map(|&goal| scheme.goals[goal].id.as_str()).collect();
        panel.add(
            Item::new(NodeKind::Mission, mission.id.as_str())
                .bounded(mission.bounds)
                .detail(goals.join(", ")),
            None,
        );
    }
    for norm in norms {
        let verb = if norm.obligation { "must commit" } else { "may commit" };
        let deadline = norm.time_constraint.as_ref().map(|time| format!(" within {}", time.text));
        let condition = norm.condition.as_ref().map(|condition| match condition {
            NormCondition::Formula(formula) => format!("if {}", formula.text),
            NormCondition::Violated(reason) => format!("after breaking {reason}"),
        });
        let item = Item::new(NodeKind::Role, norm.role.as_str());
        let item = item.detail(format!("{verb}{}", deadline.unwrap_or_default())).optional(condition);
        panel.add(item, Branch::part(norm.mission));
    }
    panel
}

/// Something that is yet to be added to the tree.
enum Task {
    Goal(GoalId),
    /// A goal in a plan other than that of its last definition.
    Reference(GoalId),
    Policy(usize),
}

struct GoalTree<'a> {
    scheme: &'a Scheme,
    panel: Panel,
    pending: Vec<(Task, Option<Branch>)>,
    /// The box of each goal.
    boxes: Vec<Option<usize>>,
    /// The names of each goal's missions.
    missions: Vec<Vec<&'a str>>,
    /// The policies that target each goal.
    targeted_by: Vec<Vec<usize>>,
    /// The top goals of each policy and report.
    duties: FxHashMap<(usize, Option<usize>), Vec<GoalId>>,
    policies_drawn: Vec<bool>,
}

impl<'a> GoalTree<'a> {
    fn new(scheme: &'a Scheme) -> Self {
        let mut tree = Self {
            scheme,
            panel: Panel::new("Scheme", Some(scheme.id.as_str())),
            pending: Vec::new(),
            boxes: vec![None; scheme.goals.len()],
            missions: vec![Vec::new(); scheme.goals.len()],
            targeted_by: vec![Vec::new(); scheme.goals.len()],
            duties: FxHashMap::default(),
            policies_drawn: vec![false; scheme.policies.len()],
        };
        for mission in &scheme.missions {
            mission.goals.iter().for_each(|&goal| tree.missions[goal].push(mission.id.as_str()));
        }
        for (position, policy) in scheme.policies.iter().enumerate() {
            policy.target.into_iter().for_each(|goal| tree.targeted_by[goal].push(position));
        }
        for (id, goal) in scheme.goals.iter().enumerate() {
            if let (Some(duty), None) = (&goal.duty, goal.parent) {
                tree.duties.entry((duty.policy, duty.report)).or_default().push(id);
            }
        }
        tree
    }

    /// Adds a box and all that hangs from it. Policies chain to any length, so this does not recurse.
    fn grow(&mut self, task: Task, branch: Option<Branch>) {
        self.pending.push((task, branch));
        while !self.pending.is_empty() {
            for (task, branch) in std::mem::take(&mut self.pending) {
                match task {
                    Task::Goal(id) => self.goal(id, branch),
                    Task::Policy(position) => self.policy(position, branch),
                    Task::Reference(id) => {
                        let item = Item::new(NodeKind::Reference, self.scheme.goals[id].id.as_str());
                        self.panel.add(item.detail("defined again elsewhere"), branch);
                    }
                }
            }
        }
    }

    fn goal(&mut self, id: GoalId, branch: Option<Branch>) {
        let goal = &self.scheme.goals[id];
        let this = self.panel.add(goal_item(goal, &self.missions[id]), branch);
        self.boxes[id] = Some(this);
        // Policies come before the plan, so that they stand right beside their target.
        for policy in std::mem::take(&mut self.targeted_by[id]) {
            self.policy(policy, Branch::new(this, EdgeKind::Policy));
        }
        let Some(plan) = &goal.plan else { return };
        let operator = match plan.operator {
            Operator::Sequence => "sequence",
            Operator::Parallel => "parallel",
            Operator::Choice => "choice",
        };
        let parent = self.panel.add(Item::new(NodeKind::Operator, operator), Branch::part(this));
        for (&sub, number) in plan.goals.iter().zip(1..) {
            let task = if self.scheme.goals[sub].parent == Some(id) {
                Task::Goal(sub)
            } else {
                Task::Reference(sub)
            };
            let step = (plan.operator == Operator::Sequence).then_some(number);
            self.pending.push((task, Some(Branch { parent, kind: EdgeKind::Part, step })));
        }
    }

    fn policy(&mut self, position: usize, branch: Option<Branch>) {
        if std::mem::replace(&mut self.policies_drawn[position], true) {
            return;
        }
        let Policy { id, accountability, target, condition, reports } = &self.scheme.policies[position];
        let (kind, policy_word, report_word) = match accountability {
            true => (NodeKind::Account, "agreement", "account"),
            false => (NodeKind::Exception, "policy", "exception"),
        };
        let apart =
            target.filter(|_| branch.is_none()).map(|goal| format!("on {}", self.scheme.goals[goal].id));
        let item = Item::new(kind, id.as_str()).optional(apart);
        let item = item.optional(condition.as_ref().map(|formula| format!("if {}", formula.text)));
        let this = self.panel.add(Item { title: format!("{policy_word} {}", item.title), ..item }, branch);
        self.duties_of(position, None, this);
        for (number, report) in reports.iter().enumerate() {
            let arguments: Vec<_> =
                report.arguments.iter().map(|(name, arity)| format!("{name}/{arity}")).collect();
            let item = Item::new(kind, report.id.as_str()).detail(arguments.join(", "));
            let item = Item { title: format!("{report_word} {}", item.title), ..item };
            let report = self.panel.add(item, Branch::part(this));
            self.duties_of(position, Some(number), report);
        }
    }

    fn duties_of(&mut self, policy: usize, report: Option<usize>, parent: usize) {
        let goals = self.duties.remove(&(policy, report)).unwrap_or_default();
        self.pending.extend(goals.into_iter().map(|goal| (Task::Goal(goal), Branch::part(parent))));
    }
}

fn goal_item(goal: &Goal, missions: &[&str]) -> Item {
    let duty = goal.duty.as_ref().filter(|_| goal.parent.is_none()).map(|duty| {
        let part = match duty.kind {
            DutyKind::Raising => "raises",
            DutyKind::Handling => "handles",
            DutyKind::Context => "context",
            DutyKind::Requesting => "requests",
            DutyKind::Accounting => "accounts",
            DutyKind::Treatment => "treats",
        };
        duty.when.as_ref().map_or(part.to_owned(), |when| format!("{part} when {}", when.text))
    });
    let arguments = goal.arguments.iter().map(|(name, value)| match value {
        Some(value) => format!("{name} = {value}"),
        None => name.clone(),
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    let notes = [
        (!missions.is_empty()).then(|| format!("by {}", missions.join(", "))),
        (missions.is_empty() && goal.plan.is_none()).then(|| "in no mission".to_owned()),
        goal.ttf.as_ref().map(|time| format!("within {}", time.text)),
        goal.min.filter(|min| *min > 1).map(|min| format!("{min} agents")),
        (goal.kind == GoalKind::Maintenance).then(|| "maintained".to_owned()),
    ];
    Item::new(NodeKind::Goal, goal.id.as_str())
        .optional((!arguments.is_empty()).then(|| format!("({arguments})")))
        .optional(duty)
        .detail(notes.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}
