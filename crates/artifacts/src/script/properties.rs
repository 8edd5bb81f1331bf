//! The functions with which a script reads and changes its observable properties.

use obligo_logic::Term;
use rhai::{Dynamic, Engine};

use super::session::{self, Fallible};
use super::values::{self, MAX_ARGUMENTS, variadic};
use crate::{Context, Failure};

pub(super) fn register(engine: &mut Engine) {
    variadic(engine, "define_property", 1, |_, args| change(args, Context::define));
    variadic(engine, "update_property", 1, |_, args| change(args, Context::update));
    variadic(engine, "remove_property", 1, |_, args| {
        query(args, |context, pattern| Ok(context.remove(pattern).is_some().into()))
    });
    variadic(engine, "has_property", 1, |_, args| {
        query(args, |context, pattern| Ok(context.property(pattern).is_some().into()))
    });
    variadic(engine, "property", 1, |_, args| {
        query(args, |context, pattern| {
            let found =
                context.property(pattern).ok_or_else(|| format!("there is no property `{pattern}`"))?;
            Ok(open_values(pattern, &found))
        })
    });
    variadic(engine, "properties", 1, |_, args| {
        query(args, |context, pattern| {
            let found = context.properties(pattern);
            session::spend(found.len())?;
            Ok(found.iter().map(|property| open_values(pattern, property)).collect())
        })
    });
}

fn change(args: &[Dynamic], edit: fn(&mut Context, Term) -> Result<(), Failure>) -> Fallible<()> {
    let property = values::literal(args)?;
    session::with(|session| edit(&mut session.context, property).map_err(|own| own.message.into()))
}

/// Looks for a pattern. A name alone stands for the properties of that name with the fewest values.
fn query(args: &[Dynamic], look: impl FnOnce(&mut Context, &Term) -> Fallible<Dynamic>) -> Fallible<Dynamic> {
    let given = values::literal(args)?;
    session::with(|session| {
        let Term::Atom(name) = &given else { return look(&mut session.context, &given) };
        let mut patterns =
            (0..MAX_ARGUMENTS).map(|arity| Term::literal(name.clone(), vec![Term::Any; arity]));
        let pattern = patterns.find(|pattern| session.context.property(pattern).is_some());
        look(&mut session.context, pattern.as_ref().unwrap_or(&given))
    })
}

/// What a property has in the places that a pattern leaves open.
pub(super) fn open_values(pattern: &Term, property: &Term) -> Dynamic {
    let open = pattern.args().iter().zip(property.args()).filter(|(given, _)| !given.is_ground());
    values::one_or_all(open.map(|(_, value)| value))
}
