//! Notification policies and accountability agreements, in every published spelling.

use obligo_logic::Sym;
use rustc_hash::FxHashSet;

use super::conditions::{Condition, Names};
use super::findings::Findings;
use super::goals::Goals;
use crate::model::{Duty, DutyKind, Embedded, Policy, Report};
use crate::xml::{Element, Value};

pub(super) const POLICIES: &[&str] = &["notification-policy", "accountability-agreement"];
const REPORTS: &[&str] = &["report", "exception-specification", "account-template"];
const ARGUMENTS: &[&str] = &["argument", "exception-argument", "account-argument"];

/// The elements that define a goal of a report.
const GOALS: &[(&str, DutyKind)] = &[
    ("raise-goal", DutyKind::Raising),
    ("raising-goal", DutyKind::Raising),
    ("handle-goal", DutyKind::Handling),
    ("handling-goal", DutyKind::Handling),
    ("context-goal", DutyKind::Context),
    ("requesting-goal", DutyKind::Requesting),
    ("accounting-goal", DutyKind::Accounting),
    ("treatment-goal", DutyKind::Treatment),
];

/// The values of `<goal atype>`.
const ATYPES: &[(&str, DutyKind)] = &[
    ("context", DutyKind::Context),
    ("requesting", DutyKind::Requesting),
    ("accounting", DutyKind::Accounting),
    ("treatment", DutyKind::Treatment),
    ("raising", DutyKind::Raising),
    ("handling", DutyKind::Handling),
];

/// The most arguments that an argument of a report may have.
const MAX_ARITY: u32 = 1024;

/// The policies of a scheme, before the goals that they name are all known.
#[derive(Default)]
pub(super) struct Drafts<'a> {
    policies: Vec<(Policy, Option<Value<'a>>)>,
    conditions: Vec<Condition>,
    report_names: FxHashSet<&'a str>,
}

/// Reads the policies of a `<scheme>`, and adds their goals to `goals`.
pub(super) fn read<'a>(scheme: Element<'a>, goals: &mut Goals<'a>, findings: &mut Findings) -> Drafts<'a> {
    let mut reader = PolicyReader { drafts: Drafts::default(), goals, findings };
    for policy in scheme.all(POLICIES) {
        reader.policy(policy);
    }
    reader.drafts
}

impl Drafts<'_> {
    /// Finds the targets, and checks the names in the conditions.
    pub fn resolve(self, goals: &Goals, findings: &mut Findings) -> Vec<Policy> {
        for condition in &self.conditions {
            condition.check(&Names { goals, reports: &self.report_names }, findings);
        }
        let resolve = |(mut policy, target): (Policy, Option<Value>)| {
            policy.target = target.as_ref().and_then(|target| goals.find(target.text));
            if let (None, Some(name)) = (policy.target, target) {
                let warning = name
                    .warning(format!("`{}` targets goal `{}`, which is not defined", policy.id, name.text));
                findings.unknown(warning.help("name a goal of this scheme"), name.text, goals.names());
            }
            policy
        };
        self.policies.into_iter().map(resolve).collect()
    }
}

struct PolicyReader<'a, 'b> {
    drafts: Drafts<'a>,
    goals: &'b mut Goals<'a>,
    findings: &'b mut Findings,
}

impl<'a> PolicyReader<'a, '_> {
    fn policy(&mut self, element: Element<'a>) {
        let children = [REPORTS, &["target", "requesting-condition", "context-goal", "goal"]].concat();
        self.findings.expect(element, &["id", "target", "condition", "type"], &children);
        let Some(id) = self.findings.required(element, "id") else { return };
        self.findings.declare(crate::Sort::Policy, &id);
        let types = [("exception", false), ("accountability", true)];
        let accountability = match element.get("type") {
            Some(kind) => self.findings.keyword(&kind, "policy type", &types).unwrap_or(false),
            None => {
                element.name() == POLICIES[1]
                    || element.descendants().any(|it| it.name() == "accounting-goal")
            }
        };
        let target = self.attribute_or_child(element, "target", &["target"], "id");
        if target.is_none() {
            let warning = id.warning(format!("`{}` has no target", id.text));
            self.findings.add(warning.help("name the goal that it is about with `target=\"...\"`"));
        }
        let condition = self.attribute_or_child(element, "condition", &["requesting-condition"], "value");
        let mut policy = Policy {
            id: id.sym(),
            accountability,
            target: None,
            condition: self.formula(condition),
            reports: Vec::new(),
        };
        for goal in element.all(&["context-goal", "goal"]) {
            match self.duty_kind(goal) {
                Some(DutyKind::Context) => self.goal(goal, DutyKind::Context, None),
                Some(_) => self.findings.add(
                    goal.error("only a context goal may stand directly in a policy")
                        .help("move it into the report"),
                ),
                None => {}
            }
        }
        for report in element.all(REPORTS) {
            let name = report.get("id").unwrap_or_else(|| id.clone());
            let report = self.report(report, &name, &policy);
            policy.reports.push(report);
        }
        if policy.reports.is_empty() {
            let warning = id.warning(format!("`{}` has no report, so it does nothing", id.text));
            self.findings.add(warning.help("add a `<report>`"));
        }
        self.drafts.policies.push((policy, target));
    }

    /// A value that one spelling gives as an attribute, and another as an attribute of a child.
    fn attribute_or_child(
        &mut self,
        element: Element<'a>,
        attribute: &str,
        child: &'a [&str],
        child_attribute: &str,
    ) -> Option<Value<'a>> {
        let mut value = element.get(attribute);
        for child in element.all(child) {
            self.findings.expect(child, &[child_attribute], &[]);
            if value.is_some() {
                let warning =
                    child.warning(format!("the policy has a {attribute} already, so this one is ignored"));
                self.findings.add(warning.help("remove one of the two"));
            } else {
                value = self.findings.wanted(child, child_attribute);
            }
        }
        value
    }

    fn report(&mut self, element: Element<'a>, name: &Value<'a>, policy: &Policy) -> Report {
        let children: Vec<&str> = GOALS.iter().map(|(name, _)| *name).chain(["goal"]).collect();
        self.findings.expect(element, &["id"], &[ARGUMENTS, &children].concat());
        if !self.drafts.report_names.insert(name.text) {
            let warning = name.warning(format!(
                "there is another report `{}`, and agents cannot tell them apart",
                name.text
            ));
            self.findings.add(warning.help("give each report an `id` of its own"));
        }
        let mut kinds = Vec::new();
        for goal in element.children() {
            let Some(kind) = self.duty_kind(goal) else { continue };
            if policy.accountability == matches!(kind, DutyKind::Raising | DutyKind::Handling) {
                let (is, wanted) = if policy.accountability {
                    ("accounts", "exception")
                } else {
                    ("exceptions", "accountability")
                };
                let warning =
                    goal.warning(format!("this goal does not fit `{}`, which is about {is}", policy.id));
                self.findings.add(warning.help(format!("move it to a policy with `type=\"{wanted}\"`")));
            }
            kinds.push(kind);
            self.goal(goal, kind, Some(policy.reports.len()));
        }
        let essential: &[_] = match policy.accountability {
            true => &[(DutyKind::Requesting, "requesting-goal"), (DutyKind::Accounting, "accounting-goal")],
            false => &[(DutyKind::Raising, "raise-goal")],
        };
        for (_, missing) in essential.iter().filter(|(kind, _)| !kinds.contains(kind)) {
            let warning =
                element.warning(format!("`{}` has no `<{missing}>`, so it is never reported", name.text));
            self.findings.add(warning.help("add one, and list it in a mission"));
        }
        let arguments = element.all(ARGUMENTS).filter_map(|argument| self.argument(argument)).collect();
        self.findings.declare(crate::Sort::Report, name);
        Report { id: name.sym(), arguments }
    }

    fn argument(&mut self, element: Element) -> Option<(Sym, u32)> {
        self.findings.expect(element, &["id", "arity"], &[]);
        let arity = match self.findings.required(element, "arity") {
            Some(arity) if arity.text.parse::<i32>().is_ok_and(i32::is_negative) => {
                self.findings.add(arity.warning("a negative arity counts as 0").help("write `0`"));
                Some(0)
            }
            arity => arity.and_then(|arity| self.findings.count(&arity, MAX_ARITY)),
        };
        Some((self.findings.required(element, "id")?.sym(), arity?))
    }

    /// The kind of goal that an element defines, if it defines one.
    fn duty_kind(&mut self, element: Element) -> Option<DutyKind> {
        if element.name() != "goal" {
            return GOALS.iter().find(|(name, _)| *name == element.name()).map(|(_, kind)| *kind);
        }
        let Some(atype) = element.get("atype") else {
            let error = element.error("this goal does not say what part it plays in the policy");
            self.findings
                .add(error.help("write `<raise-goal>`, `<handle-goal>`, `<requesting-goal>` or the like"));
            return None;
        };
        self.findings.keyword(&atype, "`atype`", ATYPES)
    }

    fn goal(&mut self, element: Element<'a>, kind: DutyKind, report: Option<usize>) {
        let mut when = element.get("when");
        if let Some(ignored) = when.take_if(|when| kind == DutyKind::Context && when.text != "true") {
            let warning = ignored.warning("the `when` of a context goal is ignored");
            self.findings.add(warning.help("put the condition on the requesting goal"));
        }
        let duty = Duty { kind, policy: self.drafts.policies.len(), report, when: self.formula(when) };
        self.goals.define(element, None, Some(&duty), self.findings);
    }

    fn formula(&mut self, value: Option<Value>) -> Option<Embedded> {
        let condition = Condition::parse(&value?, self.findings)?;
        let embedded = condition.embedded.clone();
        self.drafts.conditions.push(condition);
        Some(embedded)
    }
}
