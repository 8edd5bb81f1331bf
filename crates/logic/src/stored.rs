//! Terms as plain data for serde, with no trace of how they were compiled.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Contents, Op, Parts, Sym, Term, Terms, VarName, builtins};

#[derive(Serialize, Deserialize)]
enum Stored {
    Any,
    Var(u32, Option<String>),
    Num(f64),
    /// The bits of a number that formats such as JSON cannot write.
    Unbounded(u64),
    Atom(Sym),
    Str(String),
    List(Vec<Term>, Option<Term>),
    Literal(Sym, Vec<Term>),
    Compound(Box<Full>),
    Collection(u64, Contents),
}

#[derive(Serialize, Deserialize)]
struct Full {
    op: Op,
    name: Sym,
    args: Terms,
    annotations: Terms,
    tail: Option<Term>,
    namespace: Option<Term>,
    negated: bool,
    braced: bool,
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match self {
            Self::Any => Stored::Any,
            Self::Var(slot, name) => Stored::Var(*slot, name.map(|name| name.as_str().to_owned())),
            Self::Num(value) if value.is_finite() => Stored::Num(*value),
            Self::Num(value) => Stored::Unbounded(value.to_bits()),
            Self::Atom(name) => Stored::Atom(name.clone()),
            Self::Str(text) => Stored::Str(text.to_string()),
            Self::Nil | Self::List(..) => Stored::List(self.items().to_vec(), self.list_tail().cloned()),
            Self::Compound(plain) if plain.op() == Op::Literal && plain.is_bare() && !plain.negated() => {
                Stored::Literal(plain.name().clone(), plain.args().to_vec())
            }
            Self::Compound(compound) => {
                let Parts { op, name, args, annotations, tail, namespace, negated, braced, .. } =
                    compound.parts();
                // Positions in the tables of built-ins differ between releases; the name finds them again.
                let op = if matches!(op, Op::Builtin(_) | Op::Function(_)) { Op::Action } else { op };
                Stored::Compound(Box::new(Full {
                    op,
                    name,
                    args,
                    annotations,
                    tail,
                    namespace,
                    negated,
                    braced,
                }))
            }
            Self::Collection(collection) => Stored::Collection(collection.id, collection.lock().clone()),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Any => Self::Any,
            Stored::Var(slot, name) => Self::Var(slot, name.as_deref().map(VarName::new)),
            Stored::Num(value) => Self::Num(value),
            Stored::Unbounded(bits) => Self::Num(f64::from_bits(bits)),
            Stored::Atom(name) => Self::Atom(name),
            Stored::Str(text) => Self::string(text),
            Stored::List(items, tail) => Self::list_with_tail(items, tail.unwrap_or(Self::Nil)),
            Stored::Literal(name, args) => Self::literal(name, args),
            Stored::Compound(full) => {
                let Full { op, name, args, annotations, tail, namespace, negated, braced } = *full;
                let op = if op == Op::Action { builtins::resolve(name.as_str(), args.len()) } else { op };
                Parts { op, name, args, annotations, tail, namespace, negated, braced, place: None }.build()
            }
            Stored::Collection(id, contents) => Self::collection(id, contents),
        })
    }
}
