//! The functions with which a script signals, fails, waits, and reaches its caller and other artifacts.

use obligo_logic::{Term, Time};
use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::properties::open_values;
use super::session::{self, Fallible, Session};
use super::values::{self, variadic};
use crate::{Context, Failure, Progress};

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("artifact_name", || act(|context| context.name().to_owned()))
        .register_fn("caller", || act(|context| context.caller().to_string()))
        .register_fn("caller_roles", || {
            act(|context| context.caller_roles().iter().map(|role| role.as_str().into()).collect::<Array>())
        })
        .register_fn("now", || act(|context| context.now()))
        .register_fn("wait_until", |holds: bool| if holds { Ok(()) } else { wait(|_| Ok(Progress::Blocked)) })
        .register_fn("linked", |port: &str| {
            act(|context| context.linked(port).iter().map(values::value).collect::<Array>())
        })
        .register_fn("lookup_artifact", |name: &str| {
            act(|context| context.lookup(name))?.map_err(session::throw)
        })
        .register_fn("dispose_artifact", |artifact: Dynamic| {
            let artifact = values::term(&artifact)?;
            act(|context| context.dispose(&artifact))?.map_err(session::throw)
        })
        .register_type_with_name::<Failure>("failure")
        .register_get("message", |failure: &mut Failure| failure.message.clone())
        .register_get("reason", |failure: &mut Failure| {
            failure.reason.as_ref().map(values::value).unwrap_or_default()
        })
        .register_fn("to_string", |failure: &mut Failure| failure.to_string());
    variadic(engine, "signal", 1, |_, args| {
        let signal = values::literal(args)?;
        act(|context| context.signal(signal))
    });
    variadic(engine, "signal_to", 2, |_, args| {
        let (agent, signal) = (values::name(&args[0])?, values::literal(&args[1..])?);
        act(|context| context.signal_to(agent, signal))
    });
    variadic::<()>(engine, "fail", 1, |_, args| {
        let reason = (args.len() > 1).then(|| values::literal(&args[1..])).transpose()?;
        Err(session::throw(Failure { reason, ..Failure::new(values::term(&args[0])?.text()) }))
    });
    variadic(engine, "after", 2, |_, args| {
        session::with(|session| {
            let (delay, step) = later(session, args)?;
            session.context.after(delay, step);
            Ok(())
        })
    });
    variadic(engine, "continue_after", 2, |_, args| {
        wait(|session| later(session, args).map(|(delay, step)| Progress::Sleep(delay, step)))
    });
    variadic(engine, "invoke", 2, invoke);
    variadic(engine, "make_artifact", 2, |call, args| {
        let (name, type_name) = (values::name(&args[0])?, values::name(&args[1])?);
        let args = args[2..].iter().map(values::term).collect::<Fallible<Vec<_>>>()?;
        session::nested(call.call_level(), |context| context.make(name.as_str(), type_name.as_str(), &args))
    });
}

fn act<T>(action: impl FnOnce(&mut Context) -> T) -> Fallible<T> {
    session::with(|session| Ok(action(&mut session.context)))
}

/// Rhai's `print`. Outside an operation there is nobody to speak.
pub(super) fn print(text: &str) {
    let _ = session::spend(text.len() / 16).and_then(|()| act(|context| context.print(None, text)));
}

/// Ends the present step of the operation.
fn wait(choose: impl FnOnce(&Session) -> Fallible<Progress>) -> Fallible<()> {
    session::with(|session| {
        session.progress = Some(choose(session)?);
        Err(session::stop())
    })
}

/// The delay and the step that `after` and `continue_after` are given.
fn later(session: &Session, args: &[Dynamic]) -> Fallible<(Time, Term)> {
    let delay = values::term(&args[0])?.as_number().ok_or("the delay is a number of milliseconds")?;
    let (name, rest) = (values::name(&args[1])?, &args[2..]);
    if session.script.function(name.as_str(), rest.len()).is_none() {
        let missing = Failure::new(format!("the script has no function `{name}/{}`", rest.len()));
        return Err(missing.suggest(name.as_str(), session.script.names()).message.into());
    }
    Ok((delay as Time, Term::literal(name, rest.iter().map(values::passed).collect::<Fallible<Vec<_>>>()?)))
}

fn invoke(call: NativeCallContext, args: &[Dynamic]) -> Fallible<Dynamic> {
    let (artifact, operation) = (values::term(&args[0])?, values::literal(&args[1..])?);
    let results = session::nested(call.call_level(), |context| context.call(&artifact, &operation))?;
    Ok(open_values(&operation, &operation.edit(|parts| parts.args = results.into())))
}
