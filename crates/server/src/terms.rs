//! Terms as JSON. A string is a string, and only `{"term": ...}` is ever parsed.

use std::borrow::Cow;

use obligo_logic::{Op, Sym, Term};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use utoipa::openapi::schema::{
    AdditionalProperties, AnyOfBuilder, ArrayBuilder, ObjectBuilder, Schema, Type,
};
use utoipa::openapi::{Ref, RefOr};

use crate::problem::{Bound, Code, Outcome, Problem, quoted};

/// How deeply a term from outside may nest.
const MAX_DEPTH: usize = 32;

/// The greatest whole number below which a double holds all of them.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

const FORMS: &str = r#"an object is `{"functor": NAME, "args": [...]}` or `{"term": TEXT}`"#;

/// A term on the wire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Json(pub Value);

/// Annotations are left out, since inner agents put their sources on all that they pass on.
impl From<&Term> for Json {
    fn from(term: &Term) -> Self {
        let all = |terms: &[Term]| Value::from_iter(terms.iter().map(|own| Self::from(own).0));
        Self(match term {
            Term::Any | Term::Var(..) => Value::Null,
            Term::Num(number) if number.fract() == 0.0 && number.abs() <= MAX_WHOLE => json!(*number as i64),
            Term::Num(number) if number.is_finite() => json!(number),
            Term::Str(text) => json!(text.as_str()),
            Term::Atom(name) => {
                name.as_str().parse().map_or_else(|_| json!({ "functor": name.as_str() }), Value::Bool)
            }
            Term::Compound(own) if own.op() == Op::Literal && own.namespace().is_none() && !own.negated() => {
                match own.args() {
                    [] => Self::from(&Term::from(own.name())).0,
                    args => json!({ "functor": own.name().as_str(), "args": all(args) }),
                }
            }
            _ => term.as_list().map_or_else(|| json!({ "term": term.to_string() }), all),
        })
    }
}

/// Reads the terms of one request, whose variables are all different.
#[derive(Default)]
pub struct Reader {
    variables: u32,
}

pub fn too_deep() -> Box<Problem> {
    Bound::TermDepth.hit(format!("a term may nest at most {MAX_DEPTH} levels deep"))
}

pub fn check_depth(term: &Term) -> Outcome {
    if term.depth() > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
}

/// About how many bytes a term takes, counted up to a limit, since it may share its parts many times over.
pub fn weight(term: &Term, limit: usize) -> usize {
    let mut sum = size_of::<Term>() + term.as_str().or(term.name().map(Sym::as_str)).map_or(0, str::len);
    let mut children = term.children();
    while let Some(child) = children.next().filter(|_| sum <= limit) {
        sum += weight(child, limit - sum);
    }
    sum
}

impl Reader {
    /// `place` says which part of the request it is.
    pub fn read(&mut self, Json(value): &Json, place: impl std::fmt::Display) -> Outcome<Term> {
        self.term(value, MAX_DEPTH).map_err(|mut problem| {
            problem.detail = format!("in {place}: {}", problem.detail);
            problem
        })
    }

    fn term(&mut self, value: &Value, room: usize) -> Outcome<Term> {
        Ok(match value {
            Value::Null => {
                self.variables += 1;
                Term::Var(self.variables - 1, None)
            }
            Value::Bool(truth) => Term::boolean(*truth),
            Value::Number(number) => Term::Num(number.as_f64().unwrap_or_default()),
            Value::String(text) => Term::string(text),
            Value::Array(items) => Term::list(self.all(items, room)?),
            Value::Object(fields) => self.object(fields, room)?,
        })
    }

    fn all(&mut self, items: &[Value], room: usize) -> Outcome<Vec<Term>> {
        items.iter().map(|item| self.term(item, room.checked_sub(1).ok_or_else(too_deep)?)).collect()
    }

    fn object(&mut self, fields: &Map<String, Value>, room: usize) -> Outcome<Term> {
        match (fields.len(), fields.get("term"), fields.get("functor"), fields.get("args")) {
            (1, Some(Value::String(text)), ..) => self.written(text, room),
            (1, _, Some(Value::String(name)), _) => literal(name, Vec::new()),
            (2, _, Some(Value::String(name)), Some(Value::Array(args))) => {
                literal(name, self.all(args, room)?)
            }
            _ => Err(Code::Invalid.saying(FORMS)),
        }
    }

    fn written(&mut self, text: &str, room: usize) -> Outcome<Term> {
        let term = Term::parse(text).map_err(|error| match &error.place {
            _ if [" nest", "operators in a row"].iter().any(|words| error.message.contains(words)) => {
                too_deep()
            }
            place => {
                let at = place.as_ref().map(|(source, span)| source.line_and_column(span.start).1);
                let at = at.map(|column| format!(" at column {column}")).unwrap_or_default();
                Code::Invalid.saying(format!("{} cannot be read{at}: {}", quoted(text), error.message))
            }
        })?;
        if term.depth() > room {
            return Err(too_deep());
        }
        let first = self.variables;
        self.variables += term.width() as u32;
        Ok(term.map_variables(&mut |slot, _| Term::Var(first + slot, None)))
    }
}

/// A literal with a name from outside.
pub fn literal(name: &str, args: Vec<Term>) -> Outcome<Term> {
    if name.is_empty() || name.contains(char::is_control) {
        return Err(Code::Invalid.saying("a name is not empty, and has no control characters"));
    } else if args.len() > usize::from(u16::MAX) {
        return Err(Code::Invalid.saying(format!("a term has at most {} arguments", u16::MAX)));
    }
    Ok(Term::literal(Sym::known(name), args))
}

/// The first part of a term that is more than data: a rule, a plan, an expression, an internal action, or a
/// literal with annotations or a namespace.
pub fn beyond_data(term: &Term) -> Option<&Term> {
    let is_data = match term {
        Term::Compound(own) => {
            own.op() == Op::Literal
                && own.annotations().is_empty()
                && own.tail().is_none()
                && own.namespace().is_none()
        }
        Term::Collection(_) => false,
        _ => true,
    };
    if is_data { term.children().find_map(beyond_data) } else { Some(term) }
}

impl utoipa::PartialSchema for Json {
    fn schema() -> RefOr<Schema> {
        let of = |kind| ObjectBuilder::new().schema_type(kind);
        let list = || ArrayBuilder::new().items(Ref::from_schema_name("Term"));
        let with = |name| {
            let closed = of(Type::Object).additional_properties(Some(AdditionalProperties::FreeForm(false)));
            closed.property(name, of(Type::String)).required(name)
        };
        let plain = [Type::String, Type::Number, Type::Boolean, Type::Null].into_iter();
        let any = plain.fold(AnyOfBuilder::new(), |any, kind| any.item(of(kind)));
        let any = any.item(list()).item(with("functor").property("args", list())).item(with("term"));
        let description = format!("A term. A string stays a string, null is a variable, and {FORMS}.");
        RefOr::T(Schema::AnyOf(any.description(Some(description)).build()))
    }
}

impl utoipa::ToSchema for Json {
    fn name() -> Cow<'static, str> {
        "Term".into()
    }
}
