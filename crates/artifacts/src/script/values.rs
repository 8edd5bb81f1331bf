//! Converts between terms and the values of a script.

use std::any::TypeId;

use obligo_logic::{MAX_DEPTH, Sym, Term, atom, literal};
use rhai::{Array, Dynamic, Engine, ImmutableString, Map, NativeCallContext};

use super::session::{self, Fallible};
use crate::tools::as_artifact_value;

/// The items of one array or map, with those nested in it. Rhai counts them anew after each change,
/// and copying them takes stack in proportion to their depth, which nothing else bounds.
pub(super) const MAX_ITEMS: usize = 5000;

/// The bytes of text in one value.
pub(super) const MAX_TEXT: usize = 1 << 20;

/// How deeply a value that leaves the script may nest.
const MAX_NESTING: usize = 100;

/// The arguments of one of our functions that takes any number.
pub(super) const MAX_ARGUMENTS: usize = 12;

/// The whole numbers up to this one are all doubles.
const EXACT: u64 = 1 << 53;

/// An argument that the caller has left unbound: its position, and its variable.
#[derive(Clone)]
struct Output(usize, Term);

pub(super) fn register(engine: &mut Engine) {
    let same_text = |term: &Term, text: &str| term.as_str() == Some(text);
    engine
        .register_type_with_name::<Term>("term")
        .register_fn("atom", |name: &str| Term::from(Sym::new(name)))
        .register_get("name", |term: &mut Term| term.shape().0.to_owned())
        .register_get("args", |term: &mut Term| term.args().iter().map(value).collect::<Array>())
        .register_fn("to_string", |term: &mut Term| term.text().into_owned())
        .register_fn("to_debug", |term: &mut Term| term.to_string())
        .register_fn("==", |a: Term, b: Term| a == b)
        .register_fn("!=", |a: Term, b: Term| a != b)
        .register_fn("==", move |term: Term, text: &str| same_text(&term, text))
        .register_fn("!=", move |term: Term, text: &str| !same_text(&term, text))
        .register_fn("==", move |text: &str, term: Term| same_text(&term, text))
        .register_fn("!=", move |text: &str, term: Term| !same_text(&term, text))
        .register_type_with_name::<Output>("output")
        .register_fn("set", |output: Output, result: Dynamic| {
            let result = term(&result)?;
            session::with(|session| {
                session.context.output(output.0, result);
                Ok(())
            })
        });
    variadic(engine, "term", 1, |_, args| {
        let [text] = args else { return literal(args).map(Dynamic::from) };
        let text = name(text)?;
        let read = Term::parse(text.as_str())
            .map_err(|error| format!("`{text}` is not a term: {}", error.message))?;
        Ok(value(&read))
    });
}

/// Registers a function that takes `least` arguments or more.
pub(super) fn variadic<T: Clone + Send + Sync + 'static>(
    engine: &mut Engine,
    name: &str,
    least: usize,
    function: fn(NativeCallContext, &[Dynamic]) -> Fallible<T>,
) {
    for arity in least..=MAX_ARGUMENTS {
        engine.register_raw_fn(
            name,
            &[TypeId::of::<Dynamic>(); MAX_ARGUMENTS][..arity],
            move |call, args| function(call, &args.iter().map(|arg| arg.flatten_clone()).collect::<Vec<_>>()),
        );
    }
}

/// An operation's argument. An agent's arrive as in JaCaMo, and those that were [`passed`] as they were.
pub(super) fn argument(at: usize, arg: &Term) -> Dynamic {
    match arg.shape() {
        _ if arg.is_variable() => Dynamic::from(Output(at, arg.clone())),
        ("$stored", [stored]) => load(stored),
        _ => value(&as_artifact_value(arg)),
    }
}

/// An argument for a later step of the script.
pub(super) fn passed(value: &Dynamic) -> Fallible<Term> {
    let variable = value.read_lock::<Output>().map(|output| output.1.clone());
    variable.map_or_else(|| Ok(literal!("$stored", store(value)?)), Ok)
}

/// A term as a script sees it.
pub(super) fn value(term: &Term) -> Dynamic {
    match term {
        Term::Num(number) if number.fract() == 0.0 && number.abs() <= EXACT as f64 => (*number as i64).into(),
        Term::Num(number) => (*number).into(),
        Term::Str(text) => text.as_str().into(),
        Term::Atom(name) if matches!(name.as_str(), "true" | "false") => (name.as_str() == "true").into(),
        _ => term
            .as_list()
            .map_or_else(|| Dynamic::from(term.clone()), |items| items.iter().map(value).collect()),
    }
}

/// The values of some places in a term: a single one as it is, several as an array, and none as `()`.
pub(super) fn one_or_all<'a>(terms: impl Iterator<Item = &'a Term>) -> Dynamic {
    let mut values: Array = terms.map(value).collect();
    if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() }
}

/// A value as agents see it.
pub(super) fn term(value: &Dynamic) -> Fallible<Term> {
    convert(value, false, MAX_NESTING)
}

/// A value as a term from which [`load`] gives the very same.
pub(super) fn store(value: &Dynamic) -> Fallible<Term> {
    convert(value, true, MAX_NESTING)
}

fn convert(value: &Dynamic, exact: bool, room: usize) -> Fallible<Term> {
    let too_deep = || "the value is nested too deeply";
    let room = room.checked_sub(1).ok_or_else(too_deep)?;
    let tagged = |tag: &str, term: Term| if exact { Term::literal(Sym::new(tag), [term]) } else { term };
    session::spend(1)?;
    Ok(if let Ok(number) = value.as_int() {
        let fits = number.unsigned_abs() <= EXACT;
        if exact && !fits {
            tagged("int", Term::string(number.to_string()))
        } else {
            Term::Num(number as f64)
        }
    } else if let Some(text) = value.read_lock::<ImmutableString>() {
        session::spend(text.len() / 64)?;
        Term::string(text.as_str())
    } else if let Ok(truth) = value.as_bool() {
        Term::boolean(truth)
    } else if let Ok(number) = value.as_float() {
        tagged("float", if exact && number.is_nan() { atom!("nan") } else { number.into() })
    } else if let Ok(letter) = value.as_char() {
        tagged("char", Term::string(letter.to_string()))
    } else if value.is_unit() {
        atom!("null")
    } else if let Some(items) = value.read_lock::<Array>() {
        Term::list(items.iter().map(|item| convert(item, exact, room)).collect::<Fallible<Vec<_>>>()?)
    } else if let Some(map) = value.read_lock::<Map>() {
        let entries =
            map.iter().map(|(key, own)| Ok(Term::literal(Sym::new(key), [convert(own, exact, room)?])));
        tagged("map", Term::list(entries.collect::<Fallible<Vec<_>>>()?))
    } else if let Some(term) = value.read_lock::<Term>() {
        if term.depth() + 2 * MAX_NESTING > MAX_DEPTH {
            return Err(too_deep().into());
        }
        if exact && !term.is_constant() {
            return Err(format!(
                "`{}` cannot be kept, since it has a variable or an expression in it",
                *term
            )
            .into());
        }
        weigh(&term)?;
        tagged("term", term.clone())
    } else if value.is::<Output>() {
        return Err("the caller has left this argument unbound".into());
    } else {
        return Err(super::state::unfit(value).into());
    })
}

/// Charges a term's size to the budget. Its parts are shared, so it can be far larger than it was to build.
fn weigh(term: &Term) -> Fallible<()> {
    session::spend(1 + term.as_str().map_or(0, |text| text.len() / 64))?;
    term.args().iter().chain(term.items()).try_for_each(weigh)
}

pub(super) fn load(stored: &Term) -> Dynamic {
    match stored.shape() {
        ("null", []) => Dynamic::UNIT,
        ("int", [text]) => text.text().parse::<i64>().unwrap_or_default().into(),
        ("float", [number]) => number.as_number().unwrap_or(f64::NAN).into(),
        ("char", [text]) => text.text().chars().next().unwrap_or_default().into(),
        ("term", [term]) => Dynamic::from(term.clone()),
        ("map", [entries]) => {
            let entry =
                |entry: &Term| (entry.shape().0.into(), entry.args().first().map(load).unwrap_or_default());
            entries.items().iter().map(entry).collect::<Map>().into()
        }
        _ if stored.is_list() => stored.items().iter().map(load).collect(),
        _ => value(stored),
    }
}

/// The name that a string or an atom spells.
pub(super) fn name(value: &Dynamic) -> Fallible<Sym> {
    let name = term(value)?;
    let fits = name.as_str().is_some() && !value.is_unit();
    fits.then(|| name.to_name()).ok_or_else(|| format!("a name is needed here, not `{name}`").into())
}

/// The literal that a name and its values make, or a literal that is given whole.
pub(super) fn literal(args: &[Dynamic]) -> Fallible<Term> {
    let (first, values) = args.split_first().ok_or("a name is needed here")?;
    if let Some(whole) = first.read_lock::<Term>().filter(|whole| values.is_empty() && whole.is_literal()) {
        return Ok(whole.edit(|parts| parts.namespace = None));
    }
    Ok(Term::literal(name(first)?, values.iter().map(term).collect::<Fallible<Vec<_>>>()?))
}
