//! Goal trees: plans, arguments, dependencies, and goals that are defined more than once.

use obligo_logic::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use crate::graph::post_order;
use crate::model::{Duty, Goal, GoalId, GoalKind, Operator, Plan};
use crate::xml::{Element, Value};

/// The attributes of a goal. The last two belong to the top goals of a policy alone.
const ATTRIBUTES: &[&str] = &["id", "type", "min", "ttf", "ds", "location", "when", "atype"];

const KINDS: &[(&str, GoalKind)] = &[
    ("performance", GoalKind::Performance),
    ("achievement", GoalKind::Achievement),
    ("maintenance", GoalKind::Maintenance),
];

const OPERATORS: &[(&str, Operator)] =
    &[("sequence", Operator::Sequence), ("parallel", Operator::Parallel), ("choice", Operator::Choice)];

/// The goals of one scheme, while it is read.
#[derive(Default)]
pub(super) struct Goals<'a> {
    pub list: Vec<Goal>,
    positions: FxHashMap<&'a str, GoalId>,
    /// Every definition: the goal, the goal whose plan it stands in, and its name.
    definitions: Vec<(GoalId, Option<GoalId>, Value<'a>)>,
    /// Every `<depends-on>`: the goal that has it, and the name that it gives.
    dependencies: Vec<(GoalId, Value<'a>)>,
    /// Where each dependency is written, once they are resolved.
    pub dependency_spans: FxHashMap<(GoalId, GoalId), Span>,
    /// How many goals have a definition. Those that only a `<depends-on>` names come after them.
    pub defined: usize,
}

impl<'a> Goals<'a> {
    pub fn find(&self, name: &str) -> Option<GoalId> {
        self.positions.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.list[..self.defined].iter().map(|goal| goal.id.as_str())
    }

    /// Reads a goal and all below it. A second definition replaces what it gives, and keeps the rest.
    pub fn define(
        &mut self,
        element: Element<'a>,
        parent: Option<GoalId>,
        duty: Option<&Duty>,
        findings: &mut Findings,
    ) -> Option<GoalId> {
        let attributes = if duty.is_some() && parent.is_none() { ATTRIBUTES } else { &ATTRIBUTES[..6] };
        findings.expect(element, attributes, &["argument", "depends-on", "plan"]);
        let name = findings.required(element, "id")?;
        let id = self.position(&name);
        if id < self.defined {
            findings.add(super::defined_twice("goal", &name));
        }
        self.defined = self.list.len();
        let goal = &mut self.list[id];
        goal.span = name.span.clone();
        goal.parent = parent;
        goal.duty = duty.cloned();
        read_details(goal, element, findings);
        self.definitions.push((id, parent, name));
        for dependency in element.all(&["depends-on"]) {
            findings.expect(dependency, &["goal"], &[]);
            self.dependencies.extend(findings.required(dependency, "goal").map(|name| (id, name)));
        }
        let mut plans = element.all(&["plan"]);
        if let Some(plan) = plans.next().and_then(|plan| self.plan(plan, id, duty, findings)) {
            self.list[id].plan = Some(plan);
        }
        for extra in plans {
            let warning = extra.warning("a goal has one plan, so this one is ignored");
            findings.add(warning.help("for alternatives, use one plan with `operator=\"choice\"`"));
        }
        Some(id)
    }

    fn plan(
        &mut self,
        element: Element<'a>,
        of: GoalId,
        duty: Option<&Duty>,
        findings: &mut Findings,
    ) -> Option<Plan> {
        findings.expect(element, &["operator", "success-rate"], &["goal"]);
        let operator = findings.required_keyword(element, "operator", "operator", OPERATORS);
        let goals: Vec<_> =
            element.all(&["goal"]).filter_map(|sub| self.define(sub, Some(of), duty, findings)).collect();
        if element.all(&["goal"]).next().is_none() {
            findings.add(
                element.warning("a plan with no goals is ignored").help("add a `<goal>`, or remove the plan"),
            );
        }
        // After an error, `parallel` adds no order that could be mistaken for a cycle.
        (!goals.is_empty()).then(|| Plan { operator: operator.unwrap_or(Operator::Parallel), goals })
    }

    fn position(&mut self, name: &Value<'a>) -> GoalId {
        *self.positions.entry(name.text).or_insert_with(|| {
            self.list.push(Goal {
                id: name.sym(),
                span: name.span.clone(),
                kind: GoalKind::Performance,
                description: String::new(),
                location: None,
                min: None,
                ttf: None,
                arguments: Vec::new(),
                depends_on: Vec::new(),
                parent: None,
                plan: None,
                duty: None,
            });
            self.list.len() - 1
        })
    }

    /// Resolves the dependencies. Positions that [`Self::define`] returned are stale afterwards.
    pub fn finish(&mut self, findings: &mut Findings) {
        if self.definitions.len() > self.list.len() {
            self.untangle(findings);
            self.renumber();
        }
        for (goal, name) in std::mem::take(&mut self.dependencies) {
            let needed = self.position(&name);
            if needed >= self.defined {
                let message =
                    format!("`{}` waits for goal `{}`, which is not defined", self.list[goal].id, name.text);
                let warning = name.warning(message).help("define it in a plan of this scheme");
                findings.unknown(warning, name.text, self.names());
            }
            if self.dependency_spans.insert((goal, needed), name.span).is_none() {
                self.list[goal].depends_on.push(needed);
            }
        }
    }

    fn sub_goals(&self) -> Vec<Vec<GoalId>> {
        self.list
            .iter()
            .map(|goal| goal.plan.iter().flat_map(|plan| &plan.goals).copied().collect())
            .collect()
    }

    /// After repeated definitions: no goal is below itself or twice in a plan, and its parent lists it.
    fn untangle(&mut self, findings: &mut Findings) {
        let mut closing = FxHashSet::default();
        post_order(&self.sub_goals(), 0..self.list.len(), |cycle| {
            closing.insert((cycle[cycle.len() - 1], cycle[0]));
        });
        let mut listed = FxHashSet::default();
        for (id, goal) in self.list.iter_mut().enumerate() {
            goal.parent = None;
            if let Some(plan) = &mut goal.plan {
                plan.goals.reverse();
                plan.goals.retain(|&sub| !closing.contains(&(id, sub)) && listed.insert((id, sub)));
                plan.goals.reverse();
            }
            goal.plan.take_if(|plan| plan.goals.is_empty());
        }
        for (id, parent, name) in &self.definitions {
            match *parent {
                Some(parent) if closing.contains(&(parent, *id)) => {
                    let warning = name.warning(format!("goal `{}` cannot be its own sub-goal", name.text));
                    findings.add(warning.help("it is left out of this plan; give the sub-goal another name"));
                }
                Some(parent) if !listed.contains(&(parent, *id)) => {}
                parent => self.list[*id].parent = parent,
            }
        }
    }

    /// Puts every goal after all whose plans list it, and otherwise keeps the order of the text.
    fn renumber(&mut self) {
        let mut listed_by = vec![Vec::new(); self.list.len()];
        for (id, sub_goals) in self.sub_goals().into_iter().enumerate() {
            sub_goals.into_iter().for_each(|sub| listed_by[sub].push(id));
        }
        let order = post_order(&listed_by, 0..self.list.len(), |_| {});
        let mut moved_to = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| moved_to[old] = new);
        self.list = order.iter().map(|&old| self.list[old].clone()).collect();
        let in_goals = self.list.iter_mut().flat_map(|goal| {
            goal.parent.iter_mut().chain(goal.plan.iter_mut().flat_map(|plan| &mut plan.goals))
        });
        let in_dependencies = self.dependencies.iter_mut().map(|(goal, _)| goal);
        for id in in_goals.chain(in_dependencies).chain(self.positions.values_mut()) {
            *id = moved_to[*id];
        }
    }
}

/// Reads the attributes and arguments of a goal.
fn read_details(goal: &mut Goal, element: Element, findings: &mut Findings) {
    if let Some(kind) = element.get("type").and_then(|kind| findings.keyword(&kind, "goal type", KINDS)) {
        goal.kind = kind;
    }
    if let Some(min) = element.get("min") {
        goal.min = findings.count(&min, u32::MAX);
    }
    if element.get("ttf").is_some() {
        goal.ttf = findings.duration(element, "ttf");
    }
    if let Some(description) = element.get("ds") {
        goal.description = description.text.to_owned();
    }
    if let Some(location) = element.get("location") {
        goal.location = Some(location.text.to_owned());
    }
    let mut positions = FxHashMap::default();
    let mut arguments = Vec::new();
    for argument in element.all(&["argument"]) {
        findings.expect(argument, &["id", "value"], &[]);
        let Some(name) = findings.required(argument, "id") else { continue };
        let entry = (name.text.to_owned(), argument.get("value").map(|value| value.text.to_owned()));
        let position = *positions.entry(name.text).or_insert(arguments.len());
        match arguments.get_mut(position) {
            Some(earlier) => {
                findings.add(super::defined_twice("argument", &name));
                *earlier = entry;
            }
            None => arguments.push(entry),
        }
    }
    if !arguments.is_empty() {
        goal.arguments = arguments;
    }
}
