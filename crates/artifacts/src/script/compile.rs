//! Compiles a script, and sets up the engine that runs it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use obligo_logic::{Diagnostic, Source, Term};
use rhai::packages::{self, Package};
use rhai::{AST, Dynamic, Engine, EvalAltResult, FnAccess, Module, Scope};

use super::names::Tokens;
use super::values::{MAX_ITEMS, MAX_TEXT};
use super::{actions, properties, session, state, values};

pub(super) struct Script {
    pub source: Arc<Source>,
    pub engine: Engine,
    pub ast: AST,
    /// By the name that callers use.
    functions: BTreeMap<String, Vec<Function>>,
}

pub(super) struct Function {
    /// Perhaps with a `_` at its end, to get round a keyword or a method.
    pub name: String,
    arity: usize,
    pub is_offered: bool,
}

/// Rhai's library without `sleep`, clocks and reflection. It is built when the first script is read.
static LIBRARY: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut library = Module::new();
    packages::ArithmeticPackage::init(&mut library);
    packages::BasicArrayPackage::init(&mut library);
    packages::BasicFnPackage::init(&mut library);
    packages::BasicIteratorPackage::init(&mut library);
    packages::BasicMapPackage::init(&mut library);
    packages::BasicMathPackage::init(&mut library);
    packages::BasicStringPackage::init(&mut library);
    packages::LogicPackage::init(&mut library);
    packages::MoreStringPackage::init(&mut library);
    // Left lazy, the whole library would be searched at each call.
    library.register_lazy_functions().build_index();
    library.into()
});

fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .register_global_module(LIBRARY.clone())
        .disable_symbol("eval")
        .disable_symbol("import")
        .disable_symbol("export")
        .set_max_call_levels(session::MAX_LEVELS)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(MAX_TEXT)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .on_progress(|_| session::spend(1).err().map(|_| Dynamic::UNIT))
        .on_print(actions::print)
        .on_debug(|text, _, _| actions::print(text));
    actions::register(&mut engine);
    properties::register(&mut engine);
    state::register(&mut engine);
    values::register(&mut engine);
    engine
}

impl Script {
    pub fn compile(source: Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        let mut script = Self { source, engine: engine(), ast: AST::empty(), functions: BTreeMap::new() };
        let mut names = Scope::new();
        names.push_constant("ANY", Term::Any);
        let tokens = Tokens::record(&mut script.engine);
        script.parse(&names)?;
        if let Some((name, position)) = tokens.unknown_call(&script.engine, &script.ast) {
            return Err(script.error(None, &EvalAltResult::ErrorFunctionNotFound(name, position)));
        }
        let operations = script.ast.iter_functions().filter(|function| function.access == FnAccess::Public);
        tokens.rename(&mut script.engine, &operations.map(|function| function.name).collect());
        let constants = script.constants(&mut names)?;
        // With all outer names known, a second reading finds the variables that nothing defines.
        script.ast.iter_functions().for_each(|function| _ = names.push(function.name, ()));
        script.engine.set_strict_variables(true);
        script.parse(&names)?;
        for function in script.ast.iter_functions() {
            let (name, arity) = (function.name.to_owned(), function.params.len());
            let is_offered = function.access == FnAccess::Public && name != "init" && !name.contains('$');
            let called = name.strip_suffix('_').unwrap_or(&name).to_owned();
            script.functions.entry(called).or_default().push(Function { name, arity, is_offered });
        }
        // Rhai lists functions in the order of their hashes.
        script.functions.values_mut().for_each(|all| all.sort_by_key(|own| (own.arity, own.name.len())));
        script.engine.on_var(move |name, index, context| {
            Ok(constants.get(name).filter(|_| index == 0 && !context.scope().contains(name)).cloned())
        });
        Ok(script)
    }

    fn parse(&mut self, names: &Scope) -> Result<(), Box<Diagnostic>> {
        // Without their values, so that no constant takes the place of a parameter of the same name.
        let names: Scope = names.iter_raw().map(|(name, ..)| (name, Dynamic::UNIT)).collect();
        self.ast = self
            .engine
            .compile_with_scope(&names, &self.source.text)
            .map_err(|own| self.syntax_error(&own))?;
        Ok(())
    }

    /// Runs what stands outside the functions, which may only define constants.
    fn constants(&self, scope: &mut Scope) -> Result<BTreeMap<String, Dynamic>, Box<Diagnostic>> {
        session::budgeted(|| self.engine.run_ast_with_scope(scope, &self.ast))
            .map_err(|own| self.error(None, &own))?;
        if let Some((name, ..)) = scope.iter_raw().find(|(_, is_constant, _)| !is_constant) {
            let error = Diagnostic::error(format!("operations cannot see the variable `{name}`"))
                .at(&self.source, self.span_of(&format!("let {name}")))
                .help(format!("make it a `const`, or set `this.{name}` in `fn init()`"));
            return Err(error.into());
        }
        Ok(scope.iter().map(|(name, _, value)| (name.to_owned(), value)).collect())
    }

    /// How each function that it offers is written.
    pub fn operations(&self) -> Vec<String> {
        let parameters: BTreeMap<_, _> = self
            .ast
            .iter_functions()
            .map(|own| ((own.name, own.params.len()), own.params.join(", ")))
            .collect();
        let all = self.functions.iter().flat_map(|(name, all)| all.iter().map(move |own| (name, own)));
        let written =
            |(name, own): (&String, &Function)| match parameters.get(&(own.name.as_str(), own.arity)) {
                Some(parameters) if own.arity > 0 => format!("{name}({parameters})"),
                _ => name.clone(),
            };
        all.filter(|(_, own)| own.is_offered).map(written).collect()
    }

    pub fn function(&self, name: &str, arity: usize) -> Option<&Function> {
        self.functions.get(name)?.iter().find(|function| function.arity == arity)
    }

    pub fn arities(&self, name: &str) -> impl Iterator<Item = usize> {
        self.functions.get(name).into_iter().flatten().map(|function| function.arity)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ast.iter_functions().map(|function| function.name)
    }
}
