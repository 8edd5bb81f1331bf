//! `this`: a script's state, kept as notes of its artifact.
//!
//! A field is the note `field(Name, Value)`, which is read and written whole. A table or a queue is a
//! field whose items are notes of their own, `entry(Name, Key, Value)`, with `bounds(Name, From, To)`:
//! it has `To - From` items, and a queue's keys are the numbers between the two.

use obligo_logic::{Term, atom, literal};
use rhai::{Array, Dynamic, Engine};

use super::session::{self, Fallible};
use super::values::{load, store};
use crate::{Context, Failure};

#[derive(Clone)]
pub(super) struct This;

/// The table or the queue in a field; with `Nil` for the field, a new one that is in none yet.
#[derive(Clone)]
struct Items<const QUEUE: bool>(Term);

type Table = Items<false>;
type Queue = Items<true>;

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<This>("artifact")
        .register_indexer_get_set(
            |_: &mut This, name: &str| get(name),
            |_: &mut This, name: &str, value: Dynamic| set(name, &value),
        )
        .register_fn("contains", |_: This, name: &str| {
            session::with(|session| Ok(read(&session.context, &field(&Term::string(name))).is_some()))
        });
    Table::register(engine, "table");
    engine
        .register_indexer_get(|table: &mut Table, key: Dynamic| {
            Ok(table.get(&store(&key)?)?.unwrap_or_default()) as Fallible<_>
        })
        .register_indexer_set(|table: &mut Table, key: Dynamic, value: Dynamic| {
            table.put(&store(&key)?, &value)
        })
        .register_fn("contains", |table: Table, key: Dynamic| {
            table.get(&store(&key)?).map(|own| own.is_some())
        })
        .register_fn("remove", |table: Table, key: Dynamic| table.take(&store(&key)?))
        .register_fn("keys", |table: Table| table.column(1))
        .register_fn("values", |table: Table| table.column(2));
    Queue::register(engine, "queue");
    engine
        .register_fn("push", |queue: Queue, value: Dynamic| queue.put(&queue.bounds()?.1.into(), &value))
        .register_fn("shift", |queue: Queue| queue.take(&queue.bounds()?.0.into()))
        .register_fn("first", |queue: Queue| {
            queue.get(&queue.bounds()?.0.into()).map(Option::unwrap_or_default)
        })
        .register_fn("values", |queue: Queue| queue.column(2));
}

/// Why a value cannot become a term.
pub(super) fn unfit(value: &Dynamic) -> &'static str {
    if value.is::<Table>() || value.is::<Queue>() {
        "a table or a queue stays in the one field of `this` that it was made for"
    } else {
        "only numbers, text, booleans, arrays, maps and terms can be kept or passed on"
    }
}

fn field(name: &Term) -> Term {
    literal!("field", name, Term::Any)
}

/// The last argument of the note that matches a pattern.
fn read(context: &Context, pattern: &Term) -> Option<Term> {
    context.find_note(pattern)?.args().last().cloned()
}

/// Gives a value to the note whose last argument a pattern leaves open. Returns the one before.
fn write(context: &mut Context, pattern: &Term, value: Term) -> Fallible<Option<Term>> {
    let old = read(context, pattern);
    if old.as_ref() != Some(&value) {
        context.take_note(pattern);
        let note =
            pattern.edit(|parts| parts.args.last_mut().into_iter().for_each(|last| *last = value.clone()));
        context.note(&note).map_err(|failure| failure.message)?;
    }
    Ok(old)
}

fn get(name: &str) -> Fallible<Dynamic> {
    let own = Term::string(name);
    session::with(|session| match read(&session.context, &field(&own)) {
        Some(value) if value == Table::MARK => Ok(Dynamic::from(Items::<false>(own))),
        Some(value) if value == Queue::MARK => Ok(Dynamic::from(Items::<true>(own))),
        Some(value) => Ok(load(&value)),
        None => {
            let fields = session.context.notes(&field(&Term::Any));
            let known = fields.iter().filter_map(|field| field.args()[0].as_str());
            Err(Failure::new(format!("`this.{name}` has not been set")).suggest(name, known).message.into())
        }
    })
}

fn set(name: &str, value: &Dynamic) -> Fallible<()> {
    let name = Term::string(name);
    let stored = match Table::of(value).or_else(|| Queue::of(value)) {
        // Rhai writes a field back after each change to a part of it.
        Some((home, _)) if home == name => return Ok(()),
        Some((Term::Nil, mark)) => mark,
        _ => store(value)?,
    };
    let old = session::with(|session| write(&mut session.context, &field(&name), stored))?;
    if old.is_some_and(|old| old == Table::MARK || old == Queue::MARK) { clear(&name) } else { Ok(()) }
}

fn clear(field: &Term) -> Fallible<()> {
    session::with(|session| {
        while session.context.take_note(&literal!("entry", field, Term::Any, Term::Any)).is_some() {}
        session.context.take_note(&literal!("bounds", field, Term::Any, Term::Any));
        Ok(())
    })
}

impl<const QUEUE: bool> Items<QUEUE> {
    const MARK: Term = if QUEUE { atom!("queue") } else { atom!("table") };

    /// Registers what tables and queues have in common.
    fn register(engine: &mut Engine, name: &str) {
        let len = |items: &mut Self| items.bounds().map(|(from, to)| (to - from) as i64);
        let is_empty = move |items: &mut Self| len(items).map(|len| len == 0);
        engine
            .register_type_with_name::<Self>(name)
            .register_fn(name, || Self(Term::Nil))
            .register_fn("len", move |mut items: Self| len(&mut items))
            .register_get("len", len)
            .register_fn("is_empty", move |mut items: Self| is_empty(&mut items))
            .register_get("is_empty", is_empty)
            .register_fn("clear", |items: Self| clear(&items.0))
            .register_iterator_result::<Self, Dynamic>();
    }

    /// The field and the mark of a value of this kind.
    fn of(value: &Dynamic) -> Option<(Term, Term)> {
        value.read_lock::<Self>().map(|items| (items.0.clone(), Self::MARK))
    }

    fn with<T>(&self, code: impl FnOnce(&mut Context) -> Fallible<T>) -> Fallible<T> {
        session::with(|session| {
            if read(&session.context, &field(&self.0)) != Some(Self::MARK) {
                return Err(
                    format!("this {0} is in no field; write `this.name = {0}()` first", Self::MARK).into()
                );
            }
            code(&mut session.context)
        })
    }

    fn entry(&self, key: &Term) -> Term {
        literal!("entry", &self.0, key, Term::Any)
    }

    fn bounds(&self) -> Fallible<(f64, f64)> {
        self.with(|context| {
            Ok(bounds_of(context.find_note(&literal!("bounds", &self.0, Term::Any, Term::Any))))
        })
    }

    fn move_bounds(&self, context: &mut Context, (gone, come): (f64, f64)) -> Fallible<()> {
        let (from, to) = bounds_of(context.take_note(&literal!("bounds", &self.0, Term::Any, Term::Any)));
        Ok(context.note(&literal!("bounds", &self.0, from + gone, to + come)).map_err(|own| own.message)?)
    }

    fn get(&self, key: &Term) -> Fallible<Option<Dynamic>> {
        self.with(|context| Ok(read(context, &self.entry(key)).as_ref().map(load)))
    }

    fn put(&self, key: &Term, value: &Dynamic) -> Fallible<()> {
        let value = store(value)?;
        self.with(|context| match write(context, &self.entry(key), value)? {
            None => self.move_bounds(context, (0.0, 1.0)),
            Some(_) => Ok(()),
        })
    }

    fn take(&self, key: &Term) -> Fallible<Dynamic> {
        self.with(|context| {
            let Some(entry) = context.take_note(&self.entry(key)) else { return Ok(Dynamic::UNIT) };
            self.move_bounds(context, (1.0, 0.0)).map(|()| load(&entry.args()[2]))
        })
    }

    /// The keys or the values, in the order of the keys.
    fn column(&self, at: usize) -> Fallible<Array> {
        let mut entries = self.with(|context| Ok(context.notes(&self.entry(&Term::Any))))?;
        session::spend(entries.len())?;
        entries.sort_by(|a, b| a.args()[1].cmp(&b.args()[1]));
        Ok(entries.iter().map(|entry| load(&entry.args()[at])).collect())
    }
}

fn bounds_of(note: Option<Term>) -> (f64, f64) {
    let bound = |at: usize| note.as_ref().and_then(|note| note.args()[at].as_number()).unwrap_or(0.0);
    (bound(1), bound(2))
}

/// A loop goes over a table's keys and a queue's values.
impl<const QUEUE: bool> IntoIterator for Items<QUEUE> {
    type Item = Fallible<Dynamic>;
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        let items = self.column(if QUEUE { 2 } else { 1 });
        items.map_or_else(|error| vec![Err(error)], |all| all.into_iter().map(Ok).collect()).into_iter()
    }
}
