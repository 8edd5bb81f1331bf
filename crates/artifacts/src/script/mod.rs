//! Artifacts that are written as Rhai scripts.
//!
//! A script keeps nothing itself: `this` stands for notes in its artifact, which the environment
//! indexes, saves and takes back. So an operation costs what it touches, and all artifacts of a type
//! share one compiled [`Script`].

mod actions;
mod compile;
mod errors;
mod names;
mod properties;
mod session;
mod state;
mod values;

use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Term};
use rhai::{CallFnOptions, Dynamic, Scope};

use self::compile::Script;
use crate::{Artifact, Context, Environment, Factory, Failure, Progress};

/// The built-in types that are scripts themselves.
const TOOLS: [(&str, &str); 3] = [
    ("cartago.tools.Barrier", include_str!("tools/Barrier.rhai")),
    ("cartago.tools.Clock", include_str!("tools/Clock.rhai")),
    ("cartago.tools.Latch", include_str!("tools/Latch.rhai")),
];

/// Finds and compiles the script of a type.
pub(crate) fn factory(environment: &Environment, type_name: &str) -> Result<Factory, Failure> {
    let is_name =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c));
    if !type_name.split('.').all(is_name) {
        return Err(Failure::new(format!(
            "`{type_name}` is not the name of an artifact type, such as `tools.Counter`"
        )));
    }
    let path = type_name.replace('.', "/");
    let file = format!("{path}.rhai");
    let tool =
        TOOLS.iter().find(|(name, _)| *name == type_name).map(|(_, text)| Ok(Source::new(&file, *text)));
    let source = tool.unwrap_or_else(|| environment.read(&file)).map_err(|unread| {
        let class = path.rsplit('/').next().unwrap_or_default();
        let places = [&path, class, &format!("src/java/{path}"), &format!("src/main/java/{path}")];
        let Some(java) = places.iter().find_map(|place| environment.read(&format!("{place}.java")).ok())
        else {
            return Failure::new(format!("there is no artifact type `{type_name}`: {unread}"))
                .suggest(type_name, environment.factories.keys().map(String::as_str));
        };
        Failure::new(format!(
            "the artifact type `{type_name}` is written in Java ({}), which obligo does not run; \
             port it to `{file}` as docs/porting-artifacts.md shows",
            java.name
        ))
    })?;
    let script = Arc::new(Script::compile(source).map_err(|error| Failure::from(vec![*error]))?);
    Ok(Arc::new(move || Box::new(Scripted(script.clone()))))
}

struct Scripted(Arc<Script>);

impl Scripted {
    fn call(&self, context: &mut Context, function: &str, args: &[Term]) -> Result<Progress, Failure> {
        let script = &self.0;
        let args: Vec<Dynamic> = args.iter().enumerate().map(|(at, arg)| values::argument(at, arg)).collect();
        let mut this = Dynamic::from(state::This);
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let (result, progress) = session::run(context, script, || {
            script.engine.call_fn_with_options::<Dynamic>(
                options,
                &mut Scope::new(),
                &script.ast,
                function,
                args,
            )
        });
        progress.map_or_else(
            || result.map(|_| Progress::Done).map_err(|error| script.failure(function, &error)),
            Ok,
        )
    }

    fn init_fault(&self, message: String) -> Failure {
        vec![Diagnostic::error(message).at(&self.0.source, self.0.span_of_function("init"))].into()
    }
}

impl Artifact for Scripted {
    fn init(&mut self, context: &mut Context, args: &[Term]) -> Result<(), Failure> {
        let arities: Vec<_> = self.0.arities("init").map(|arity| arity.to_string()).collect();
        if self.0.function("init", args.len()).is_some() {
            let done = self.call(context, "init", args)? == Progress::Done;
            done.then_some(()).ok_or_else(|| self.init_fault("`init` cannot wait".into()))
        } else if args.is_empty() && arities.is_empty() {
            Ok(())
        } else {
            let takes = if arities.is_empty() { "none".into() } else { arities.join(" or ") };
            let (name, given) = (context.name(), args.len());
            Err(self.init_fault(format!(
                "the number of arguments for `{name}` is {given}, but its `init` takes {takes}"
            )))
        }
    }

    fn offers(&self, operation: &str, arity: usize) -> bool {
        self.0.function(operation, arity).is_some_and(|function| function.is_offered)
    }

    fn operations(&self) -> Vec<String> {
        self.0.operations()
    }

    fn operate(
        &mut self,
        context: &mut Context,
        operation: &str,
        args: &[Term],
    ) -> Result<Progress, Failure> {
        let function = self.0.function(operation, args.len()).map_or(operation, |function| &function.name);
        self.call(context, function, args)
    }

    fn has_fields(&self) -> bool {
        false
    }
}
