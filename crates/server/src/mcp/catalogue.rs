//! The tools as a host is told of them: the fixed ones, and one for each report of a specification.

use std::sync::Arc;

use obligo_artifacts::Organisation;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::model::{Argument, Report};
use crate::problem::{Code, Outcome, quoted};
use crate::terms::Json;

/// The longest name that all hosts take.
const MAX_NAME: usize = 64;

const VALUE: &str = r#"A number, a string, a boolean or an array; or {"functor": "high"} for the atom high, and {"functor": "at", "args": [1, 2]} for at(1,2)"#;

/// A name, which starts with `?` if it is optional, a JSON type, and a description.
type Parameter = (&'static str, &'static str, &'static str);

const SCHEME: Parameter = ("scheme", "string", "The name or the id of the scheme");
const ARTIFACT: Parameter = ("artifact", "string", "The name or the id of an artifact, a group or a scheme");
const AFTER: Parameter = ("?after", "integer", "Leaves out the obligations up to this number");
const ON_GOAL: &[Parameter] = &[
    SCHEME,
    ("goal", "string", "The name of the goal"),
    ("?if_owed", "integer", "The number of your obligation. If that has ended, nothing is done"),
];

/// Each with whether it only reads.
const FIXED: &[(&str, bool, &str, &[Parameter])] = &[
    (
        "status",
        true,
        "Your name, roles, missions and grant, and the groups, schemes and artifacts that there are.",
        &[],
    ),
    (
        "obligations",
        true,
        "What you owe now, each with its goal's description and arguments, the milliseconds remaining, and what to do next.",
        &[AFTER, ("?modality", "string", "obligation (the default), permission, prohibition or all")],
    ),
    (
        "wait_for_work",
        true,
        "Waits until you have an obligation or a message. If both lists are empty, call it again.",
        &[
            ("?seconds", "number", "How long to wait at most: 25 by default, up to 60"),
            AFTER,
            ("?after_message", "integer", "Leaves out the messages up to this number"),
        ],
    ),
    (
        "adopt_role",
        false,
        "Adopts a role that you are granted. The norms of the role then oblige you.",
        &[("group", "string", "The name or the id of the group"), ("role", "string", "The name of the role")],
    ),
    (
        "commit",
        false,
        "Commits you to a mission, and so to its goals.",
        &[SCHEME, ("mission", "string", "The name of the mission")],
    ),
    (
        "achieve",
        false,
        "Reports that you have done a goal. Achieving a requesting goal asks for its account.",
        ON_GOAL,
    ),
    (
        "fail",
        false,
        "Reports that a goal has failed. A policy may then oblige you to raise an exception.",
        ON_GOAL,
    ),
    ("release", false, "Gives a goal up, so that the scheme goes on without it.", ON_GOAL),
    (
        "reset",
        false,
        "Has a goal, and all that follows it, done again. It clears the goal's failure and its exception.",
        ON_GOAL,
    ),
    (
        "call",
        false,
        "Calls an operation of an artifact. If its state is `waiting`, make the same call with its `key` to wait on.",
        &[
            ARTIFACT,
            ("operation", "string", "The name of the operation, without arguments"),
            ("?arguments", "array", "Its arguments, with null for each that is a result"),
            ("?wait", "number", "How many seconds to wait for its end: 25 by default, up to 60"),
            ("?key", "string", "A call that is repeated with the same key counts once"),
        ],
    ),
    (
        "inspect",
        true,
        "An artifact's operations and properties, a scheme's missions and goals, or a group's roles.",
        &[ARTIFACT],
    ),
    (
        "why",
        true,
        "Explains why a fact holds or does not, down to what somebody can do about it.",
        &[(
            "question",
            "string",
            "Such as obligation(bob,done(s1,pack,bob)) or enabled(s1,G), or the name of a scheme, a group or yourself",
        )],
    ),
    (
        "send_message",
        false,
        "Sends a message to another agent.",
        &[
            ("to", "string", "The name of the agent"),
            ("performative", "string", "Such as tell, achieve or askOne"),
            ("content", "", VALUE),
            ("?answers", "integer", "The number of the message that this answers"),
        ],
    ),
    (
        "clear_messages",
        false,
        "Removes the messages that you have dealt with.",
        &[("through", "integer", "The number of the last of them")],
    ),
];

/// The schema of a term. Some hosts refuse one that has no type, or that refers to itself.
fn value() -> Value {
    let kinds = ["number", "string", "boolean", "object", "null"].map(|kind| json!({ "type": kind }));
    json!({ "anyOf": Value::from_iter(kinds.into_iter().chain([json!({ "type": "array", "items": {} })])), "description": VALUE })
}

fn property((name, kind, description): &Parameter) -> (&'static str, Value) {
    let schema = match *kind {
        "" => value(),
        "array" => json!({ "type": kind, "description": description, "items": value() }),
        _ => json!({ "type": kind, "description": description }),
    };
    (name, schema)
}

fn object<'n>(properties: impl IntoIterator<Item = (&'n str, Value)>) -> JsonObject {
    let (mut all, mut required) = (JsonObject::new(), Vec::new());
    for (name, schema) in properties {
        required.extend((!name.starts_with('?')).then_some(name));
        all.insert(name.trim_start_matches('?').to_owned(), schema);
    }
    let fields = [
        ("type", json!("object")),
        ("properties", all.into()),
        ("required", json!(required)),
        ("additionalProperties", json!(false)),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

pub fn fixed() -> impl Iterator<Item = Tool> {
    FIXED.iter().map(|(name, reads, description, parameters)| {
        let tool = Tool::new(*name, *description, object(parameters.iter().map(property)));
        tool.with_annotations(ToolAnnotations::new().read_only(*reads))
    })
}

/// The tool that raises one exception, or gives one account.
pub struct Reporting {
    pub name: String,
    pub report: Report,
    /// What the specification makes of its values.
    consequences: Vec<String>,
}

impl Reporting {
    pub fn all(organisations: &[Arc<Organisation>]) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for scheme in organisations.iter().flat_map(|own| &own.spec.schemes) {
            for (report, consequences) in crate::views::reports(scheme) {
                if let Some(same) = all.iter_mut().find(|own| own.reports(&report)) {
                    let new: Vec<_> =
                        consequences.into_iter().filter(|own| !same.consequences.contains(own)).collect();
                    same.consequences.extend(new);
                    continue;
                }
                let stem =
                    format!("{}_{}", if report.kind == "account" { "account" } else { "raise" }, report.name);
                let names = [stem.clone(), format!("{stem}_{}", scheme.id)].map(|name| fit(&name, MAX_NAME));
                let numbered = (2..).map(|number| format!("{}_{number}", fit(&stem, MAX_NAME - 8)));
                let name =
                    names.into_iter().chain(numbered).find(|name| all.iter().all(|own| own.name != *name));
                all.push(Self { name: name.unwrap_or_default(), report, consequences });
            }
        }
        all
    }

    pub fn reports(&self, other: &Report) -> bool {
        let Report { kind, name, arguments, .. } = &self.report;
        (*kind, name, arguments) == (other.kind, &other.name, &other.arguments)
    }

    pub fn tool(&self) -> Tool {
        let Report { kind, name, target, arguments } = &self.report;
        let schema = |Argument { arity, .. }: &Argument| match arity {
            1 => value(),
            _ => json!({ "type": "array", "items": value(), "minItems": arity, "maxItems": arity }),
        };
        let given =
            object(arguments.iter().filter(|own| own.arity > 0).map(|own| (own.name.as_str(), schema(own))));
        let name_of_arguments =
            if arguments.iter().all(|own| own.arity == 0) { "?arguments" } else { "arguments" };
        let (verb, goal) = if *kind == "account" { ("Gives", "accounting") } else { ("Raises", "raising") };
        let about = target.as_ref().map(|target| format!(" about the goal `{target}`")).unwrap_or_default();
        let consequences: String = self.consequences.iter().flat_map(|own| [" ", own, "."]).collect();
        let description =
            format!("{verb} the {kind} `{name}`{about}. Then `achieve` its {goal} goal.{consequences}");
        Tool::new(
            self.name.clone(),
            description,
            object([property(&SCHEME), (name_of_arguments, given.into())]),
        )
    }

    /// The list of terms that the board takes.
    pub fn arguments(&self, mut given: JsonObject) -> Outcome<Json> {
        let term = |Argument { name, arity }: &Argument| {
            let values = match (given.remove(name), *arity as usize) {
                (None, 0) => Vec::new(),
                (Some(value), 1) => vec![value],
                (Some(Value::Array(values)), arity) if values.len() == arity => values,
                (_, 1) => return Err(Code::Invalid.saying(format!("`arguments` needs `{name}`"))),
                _ => {
                    return Err(Code::Invalid
                        .saying(format!("`arguments` needs `{name}`, an array of {arity} values")));
                }
            };
            Ok(json!({ "functor": name, "args": values }))
        };
        let terms = self.report.arguments.iter().map(term).collect::<Outcome<_>>()?;
        match given.keys().next() {
            Some(name) => {
                Err(Code::Invalid.saying(format!("`{}` has no argument {}", self.report.name, quoted(name))))
            }
            None => Ok(Json(terms)),
        }
    }
}

fn fit(name: &str, length: usize) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(length).collect()
}
