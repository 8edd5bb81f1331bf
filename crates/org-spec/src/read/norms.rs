//! The normative specification: norms, the management of built-in rules, and embedded NOPL.

use obligo_logic::{Diagnostic, Sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Condition;
use super::findings::{Findings, Mention};
use super::missions::Missions;
use crate::model::{Duration, Embedded, Management, Norm, NormCondition, Property, Spec};
use crate::query::{DEFAULT_MANAGEMENT, SOC};
use crate::xml::{Element, Value};

/// The built-in rules that a property can manage and that `#reason` can name.
const REASONS: &[&str] = &[
    "role_in_group",
    "role_cardinality",
    "role_compatibility",
    "well_formed_responsible",
    "subgroup_in_group",
    "subgroup_cardinality",
    "mission_permission",
    "mission_cardinality",
    "mission_left",
    "ach_not_committed_goal",
    "ach_not_enabled_goal",
    "ach_thr_goal_exc_not_raised",
    "unknown_goal",
    "fail_not_enabled_goal",
    "exc_unknown",
    "exc_agent_not_allowed",
    "exc_condition_not_holding",
    "exc_arg_not_ground",
    "exc_arg_missing",
    "exc_arg_unknown",
    "acc_unknown",
    "acc_agent_not_allowed",
    "acc_arg_not_ground",
    "acc_arg_missing",
    "acc_arg_unknown",
];

const NORMS: &[&str] = &["norm", "deontic-relation"];

/// The normative specifications of all files so far.
#[derive(Default)]
pub(super) struct Norms {
    drafts: Vec<Draft>,
    properties: Vec<Property>,
    programs: Vec<Embedded>,
    /// The reasons that conditions name.
    reasons: Vec<Mention>,
    /// The missions of `<preferred>` elements.
    pub preferred: Vec<Mention>,
}

struct Draft {
    id: Sym,
    obligation: bool,
    role: Mention,
    mission: Mention,
    condition: Option<NormCondition>,
    time_constraint: Option<Duration>,
}

impl Norms {
    /// Reads a `<normative-specification>`. Of an included one, only the norms count.
    pub fn read(&mut self, element: Element, included: bool, findings: &mut Findings) {
        findings.expect(element, &[], &[NORMS[0], NORMS[1], "npl-norms"]);
        for norm in element.all(NORMS) {
            let draft = self.norm(norm, findings);
            self.drafts.extend(draft);
        }
        if included {
            for part in element.all(&["properties", "npl-norms"]) {
                let warning =
                    part.warning(format!("the `<{}>` of an included file are ignored", part.name()));
                findings.add(warning.help("put them in the file that includes it"));
            }
            return;
        }
        for (id, value) in findings.property_values(element) {
            self.property(&id, &value, findings);
        }
        for program in element.all(&["npl-norms"]) {
            findings.expect(program, &[], &[]);
            self.programs.extend(program.content());
        }
    }

    fn norm(&mut self, element: Element, findings: &mut Findings) -> Option<Draft> {
        findings.expect(element, &["id", "type", "role", "mission", "condition", "time-constraint"], &[]);
        let types = [("obligation", true), ("permission", false)];
        let obligation = findings.required_keyword(element, "type", "norm type", &types);
        let (role, mission) = (findings.required(element, "role"), findings.required(element, "mission"));
        let condition = element.get("condition").and_then(|value| match value.text.strip_prefix('#') {
            Some(reason) => {
                let name = Sym::intern(reason.trim());
                self.reasons.push(Mention { name: name.clone(), ..Mention::new(&value) });
                Some(NormCondition::Violated(name))
            }
            // Facts may be added to a normative board at run time, so any predicate may be meant.
            None => Condition::parse(&value, findings).map(|it| NormCondition::Formula(it.embedded)),
        });
        let time_constraint = findings.duration(element, "time-constraint");
        Some(Draft {
            id: element
                .get("id")
                .map_or_else(|| Sym::intern(&format!("n{}", self.drafts.len() + 1)), |id| id.sym()),
            obligation: obligation.unwrap_or(false),
            role: Mention::new(&role?),
            mission: Mention::new(&mission?),
            condition,
            time_constraint,
        })
    }

    fn property(&mut self, id: &Value, value: &Value, findings: &mut Findings) {
        if id.text != DEFAULT_MANAGEMENT && !REASONS.contains(&id.text) {
            let warning =
                id.warning(format!("property `{}` names no built-in rule, so it has no effect", id.text));
            let help = "name a reason for refusal, such as `mission_cardinality`, or `default_management`";
            return findings.unknown(
                warning.help(help),
                id.text,
                REASONS.iter().copied().chain([DEFAULT_MANAGEMENT]),
            );
        }
        let known = ["fail", "ignore", "prohibition"];
        let meaning = known.into_iter().find(|word| *word == value.text).unwrap_or_else(|| {
            let warning = value.warning(format!("unknown value `{}` counts as `prohibition`", value.text));
            findings.unknown(warning.help("write `fail`, `ignore` or `prohibition`"), value.text, known);
            "prohibition"
        });
        if let Some(earlier) = self.properties.iter().position(|property| property.id.as_str() == id.text) {
            findings.add(super::defined_twice("property", id));
            self.properties.remove(earlier);
        }
        self.properties.push(Property { id: id.sym(), value: meaning.to_owned() });
    }

    /// Fills in the normative part of `spec`, whose roles and schemes are complete.
    pub fn resolve(self, spec: &mut Spec, findings: &mut Findings) {
        spec.properties = self.properties;
        spec.npl_norms = self.programs;
        self.reasons.iter().for_each(|reason| check_reason(reason, spec, findings));
        let missions = Missions::new(&spec.schemes);
        for preferred in &self.preferred {
            missions.check(preferred, findings);
        }
        let playable = playable_roles(spec);
        let mut named = FxHashSet::default();
        let mut norms = Vec::new();
        for Draft { id, obligation, role, mission, condition, time_constraint } in self.drafts {
            let found = missions.find(&mission, findings);
            named.extend(found);
            let name = role.name.as_str();
            let Some(&playable) = playable.get(name) else {
                let warning = role.warning(format!("unknown role `{name}`, so norm `{id}` is ignored"));
                let known = spec.roles.iter().map(|role| role.id.as_str());
                findings.unknown(warning.help("list it in the `<roles>` of a group"), name, known);
                continue;
            };
            if !playable {
                let warning =
                    role.warning(format!("no group has role `{name}`, so norm `{id}` applies to nobody"));
                findings.add(warning.help("list it, or a role that extends it, in the `<roles>` of a group"));
            }
            if let Some((scheme, mission)) = found {
                norms.push(Norm {
                    id,
                    place: (role.source, role.span),
                    obligation,
                    role: role.name,
                    scheme,
                    mission,
                    condition,
                    time_constraint,
                });
            }
        }
        spec.norms = norms;
        check_missions_have_norms(spec, &named, findings);
    }
}

fn check_reason(reason: &Mention, spec: &Spec, findings: &mut Findings) {
    let name = reason.name.as_str();
    if !REASONS.contains(&name) {
        let warning = reason.warning(format!("`{name}` is no built-in rule, so this condition never holds"));
        let help = "name a reason for refusal, such as `#mission_cardinality`";
        findings.unknown(warning.help(help), name, REASONS.iter().copied());
    } else if spec.management(name) != Management::Prohibition {
        let warning =
            reason.warning(format!("violations of `{name}` are not recorded, so this condition never holds"));
        findings.add(warning.help(format!("add `<property id=\"{name}\" value=\"prohibition\"/>`")));
    }
}

/// For every role, whether some group lists it or a role that extends it.
fn playable_roles(spec: &Spec) -> FxHashMap<&str, bool> {
    let extends: FxHashMap<_, _> = spec.roles.iter().map(|role| (&role.id, &role.extends)).collect();
    let mut playable: FxHashMap<_, _> = spec.roles.iter().map(|role| (role.id.as_str(), false)).collect();
    let mut pending: Vec<&Sym> =
        spec.groups().into_iter().flat_map(|it| &it.roles).map(|(role, _)| role).collect();
    playable.insert(SOC, !pending.is_empty());
    while let Some(role) = pending.pop() {
        if playable.insert(role.as_str(), true) == Some(false) {
            pending.extend(extends.get(role).copied().into_iter().flatten());
        }
    }
    playable
}

fn check_missions_have_norms(spec: &Spec, named: &FxHashSet<(usize, usize)>, findings: &mut Findings) {
    let verb = if spec.management("mission_permission") == Management::Fail { "may" } else { "is asked to" };
    for (position, scheme) in spec.schemes.iter().enumerate() {
        for (_, mission) in
            scheme.missions.iter().enumerate().filter(|(at, _)| !named.contains(&(position, *at)))
        {
            let id = &mission.id;
            let warning =
                Diagnostic::warning(format!("mission `{id}` is in no norm, so nobody {verb} commit to it"));
            let help = format!("add `<norm id=\"...\" type=\"obligation\" role=\"...\" mission=\"{id}\"/>`");
            findings.add(warning.at(&scheme.source, mission.span.clone()).help(help));
        }
    }
}
