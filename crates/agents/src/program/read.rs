//! Reads the statements and directives of AgentSpeak files.

use std::sync::Arc;

use obligo_logic::{Bindings, Diagnostic, Facts, Op, Reader, Solver, Source, Span, Sym, Term, atom, sym};
use rustc_hash::FxHashSet;

use super::{Loader, Program, built_in, labelled, patterns};
use crate::plan::{Place, Plan, hash_text, own_belief};

/// How deeply includes may nest.
const MAX_INCLUDES: usize = 100;

/// After this many errors in one file, the rest is not read.
const MAX_ERRORS: usize = 200;

/// A program as far as it has been read.
struct Draft<'l> {
    loader: &'l Loader,
    program: Program,
    plans: Vec<(Term, Place)>,
    beliefs: Vec<Term>,
    findings: Vec<Diagnostic>,
    functions: FxHashSet<Sym>,
    /// Each file with the namespace that it has been read into. It is not read into that again.
    included: FxHashSet<(String, Option<Sym>)>,
    /// The files that are being read, outermost first.
    open: Vec<String>,
}

/// One file, and the `begin` directives that are open in it.
struct File {
    reader: Reader,
    /// The place of the present statement.
    place: Place,
    blocks: Vec<(Block, Span)>,
}

enum Block {
    /// The namespace that holds again after it.
    Namespace(Option<Sym>),
    /// A goal pattern, and the position of its first plan.
    Pattern(Term, usize),
}

pub(super) fn program(
    loader: &Loader,
    sources: &[Arc<Source>],
    namespace: Option<Sym>,
    settings: &[Term],
) -> Result<Program, Vec<Diagnostic>> {
    let (program, plans, beliefs, findings, functions, included, open) = Default::default();
    let mut draft = Draft { loader, program, plans, beliefs, findings, functions, included, open };
    sources.iter().for_each(|source| draft.file(source, namespace.clone()));
    let is_test = |(plan, _): &(Term, Place)| plan.args()[0].annotation(&sym!("test")).is_some();
    if let Some(assertions) = built_in::in_any_folder("test_assert.asl")
        && draft.plans.iter().any(is_test)
    {
        draft.file(&assertions, None);
    }
    let Draft { mut program, plans, mut beliefs, mut findings, .. } = draft;
    let mut labels = FxHashSet::default();
    for (number, (plan, place)) in (1..).zip(plans) {
        let label = &plan.args()[0];
        let is_named = label.is_literal() && !label.shape().0.is_empty();
        let span = place.offset..place.offset + 1;
        if is_named && !labels.insert(label.with_annotations([])) {
            let warning =
                Diagnostic::warning(format!("an earlier plan has the label `{}` too", label.shape().0));
            findings.push(warning.at(&place.source, span));
        }
        program.plans.extend(Plan::compile(labelled(&plan, &atom!("self"), is_named, number), Some(place)));
    }
    if findings.iter().any(Diagnostic::is_error) {
        return Err(findings);
    }
    let is_set = |belief: &Term| {
        settings
            .iter()
            .any(|set| obligo_logic::Predicate::of(set).is_some_and(|own| own.covers(belief.head())))
    };
    [&mut beliefs, &mut program.computed].into_iter().for_each(|list| list.retain(|belief| !is_set(belief)));
    beliefs.extend(settings.iter().map(own_belief));
    program.warnings = findings;
    program.complete(beliefs);
    Ok(program)
}

fn has_function(term: &Term) -> bool {
    term.has_expression()
        && (matches!(term.op(), Some(Op::Function(_) | Op::Call | Op::Time))
            || term.children().any(has_function))
}

impl File {
    fn enter(&mut self, namespace: Option<Sym>) {
        let namespace = namespace.filter(|name| name.as_str() != "default");
        (self.reader.namespace, self.reader.module) = (namespace.clone(), namespace);
    }

    /// The name by which a namespace goes outside this file.
    fn resolve(&self, namespace: &Term) -> Sym {
        let name = namespace.to_name();
        self.reader.local_namespaces.get(&name).cloned().unwrap_or(name)
    }

    fn declare(&mut self, namespace: &Term, scope: Option<&Term>) {
        if scope == Some(&atom!("local")) {
            let owner = hash_text(&format!("{} {:?}", self.place.source.name, self.reader.module));
            let hidden = Sym::intern(&format!("#{:x}{}", owner as u32, namespace.text()));
            self.reader.local_namespaces.entry(namespace.to_name()).or_insert(hidden);
        }
    }
}

impl Draft<'_> {
    fn file(&mut self, source: &Arc<Source>, namespace: Option<Sym>) {
        if !self.included.insert((source.name.clone(), namespace.clone())) {
            return;
        }
        let place = Place { source: source.clone(), offset: 0, line: 1 };
        let mut file = File { reader: Reader::new(source), place, blocks: Vec::new() };
        file.enter(namespace);
        file.reader.functions.clone_from(&self.functions);
        self.open.push(source.name.clone());
        let mut errors = 0;
        while !file.reader.at_end() && errors < MAX_ERRORS {
            let start = file.reader.position();
            file.place.line += source.text[file.place.offset..start].matches('\n').count();
            file.place.offset = start;
            file.reader.next_statement();
            let is_directive = file.reader.sees("{");
            let Err(error) =
                (if is_directive { self.directive(&mut file) } else { self.statement(&mut file) })
            else {
                continue;
            };
            match source.text[start..].find('}').filter(|_| is_directive) {
                Some(end) => file.reader.seek(start + end + 1),
                None => file.reader.recover(&error),
            }
            self.findings.push(error);
            errors += 1;
        }
        self.open.pop();
        let unclosed = |(_, span)| Diagnostic::error("this has no `{ end }`").at(source, span);
        self.findings.extend(file.blocks.into_iter().map(unclosed));
    }

    fn statement(&mut self, file: &mut File) -> Result<(), Diagnostic> {
        let (reader, start) = (&mut file.reader, file.place.offset);
        if reader.rest().starts_with(['@', '+', '-', '^']) {
            self.plans.push((reader.plan()?, file.place.clone()));
        } else if reader.eat("!") {
            reader.eat("!");
            let goal = reader.literal()?;
            if !goal.is_literal() {
                let error = Diagnostic::error(format!("`{goal}` cannot be a goal"));
                return Err(error.at(reader.source(), reader.span_from(start)));
            }
            reader.expect(".").map_err(|error| match reader.sees("<-") || reader.sees(":") {
                true => error.help("a plan for a goal starts with `+!`"),
                false => error,
            })?;
            self.program.goals.push(goal);
            self.program.goal_places.push(file.place.clone());
        } else {
            let clause = reader.clause()?;
            if clause.op() == Some(Op::Rule) {
                self.beliefs.push(clause.edit(|parts| parts.args[0] = own_belief(&parts.args[0])));
                self.program.rule_places.push((clause, file.place.clone()));
            } else if has_function(&clause) {
                self.program.computed.push(own_belief(&clause));
            } else {
                let mut bindings = Bindings::with_slots(clause.width());
                match Solver::new(&mut bindings, &Facts::default()).value(&clause, 0) {
                    Ok(value) => self.beliefs.push(own_belief(&value)),
                    Err(fault) => self.findings.push(
                        Diagnostic::error(fault.message()).at(reader.source(), reader.span_from(start)),
                    ),
                }
            }
        }
        Ok(())
    }

    fn directive(&mut self, file: &mut File) -> Result<(), Diagnostic> {
        file.reader.expect("{")?;
        let (begins, start) = (file.reader.eat("begin"), file.reader.position());
        let directive = file.reader.literal()?;
        let span = file.reader.span_from(start);
        file.reader.expect("}")?;
        let end = file.reader.position();
        if file.reader.eat(".") && file.place.source.text[end + 1..].starts_with(char::is_alphabetic) {
            file.reader.seek(end);
        }
        if let Err(finding) = self.obey(file, begins, &directive, span.clone()) {
            self.findings.push(finding.at(&file.place.source, span));
        }
        Ok(())
    }

    fn obey(
        &mut self,
        file: &mut File,
        begins: bool,
        directive: &Term,
        span: Span,
    ) -> Result<(), Diagnostic> {
        match (begins, directive.shape()) {
            (false, ("include", [name, namespace @ ..])) if namespace.len() <= 1 => {
                let namespace = match namespace.first() {
                    Some(open) if open.is_variable() => {
                        Some(Sym::intern(&format!("ns__{}", self.included.len())))
                    }
                    Some(given) => Some(file.resolve(given)).filter(|name| name.as_str() != "default"),
                    None => file.reader.namespace.clone(),
                };
                self.include(&name.text(), &file.place.source, namespace)?;
                file.reader.functions.clone_from(&self.functions);
            }
            (_, ("namespace", [name, scope @ ..])) if scope.len() <= 1 => {
                file.declare(name, scope.first());
                if begins {
                    file.blocks.push((Block::Namespace(file.reader.namespace.clone()), span));
                    file.enter(Some(file.resolve(name)));
                }
            }
            (false, ("register_function", [name, rest @ ..])) if rest.len() <= 2 => {
                let name = Sym::intern(&name.text());
                let rule = rest.get(1).map(|rule| Sym::intern(&rule.text()));
                let is_known = rule.is_some() || self.loader.actions.contains_key(&name);
                self.program.functions.extend(rule.map(|rule| (name.clone(), rule)));
                self.functions.insert(name.clone());
                file.reader.functions.insert(name.clone());
                if !is_known {
                    let help =
                        "name a rule, as in `register_function(\"f\", 1, \"rule\")`, or add it from Rust";
                    return Err(Diagnostic::warning(format!("there is no function `{name}`")).help(help));
                }
            }
            (true, _) => file.blocks.push((Block::Pattern(directive.clone(), self.plans.len()), span)),
            (false, ("end", [])) => match file.blocks.pop() {
                Some((Block::Namespace(outer), _)) => file.enter(outer),
                Some((Block::Pattern(pattern, first), span)) => self.apply(file, &pattern, first, span),
                None => return Err(Diagnostic::error("there is no `{ begin ... }` for this to end")),
            },
            (false, (name, _)) => {
                let error = Diagnostic::error(format!("`{directive}` is not a directive"));
                let help = "there are `include(File[, Namespace])`, `namespace(Name[, Scope])`, `register_function(Name, Arity, Rule)`, `begin` and `end`";
                return Err(error
                    .help(help)
                    .suggest(name, ["include", "namespace", "register_function", "end"]));
            }
        }
        Ok(())
    }

    fn include(&mut self, name: &str, beside: &Source, namespace: Option<Sym>) -> Result<(), Diagnostic> {
        let source = self.loader.file(name, Some(beside)).map_err(Diagnostic::error)?;
        if let Some(first) = self.open.iter().position(|open| *open == source.name) {
            let cycle = format!("{} includes {}", self.open[first..].join(" includes "), source.name);
            return Err(Diagnostic::error(format!("`{}` includes itself", source.name)).help(cycle));
        }
        if self.open.len() >= MAX_INCLUDES {
            return Err(Diagnostic::error(format!("includes nest more than {MAX_INCLUDES} deep")));
        }
        self.file(&source, namespace);
        Ok(())
    }

    /// Rewrites the plans inside a goal pattern. Those that it adds have the place of its `begin`.
    fn apply(&mut self, file: &File, pattern: &Term, first: usize, span: Span) {
        let source = &file.place.source;
        let place =
            Place { source: source.clone(), offset: span.start, line: source.line_and_column(span.start).0 };
        let plans = self.plans.split_off(first);
        let mut rewriter = patterns::Rewriter {
            plans,
            beliefs: Vec::new(),
            place,
            namespace: file.reader.namespace.clone(),
        };
        self.findings.extend(rewriter.apply(pattern).err().map(|error| error.at(source, span)));
        self.plans.extend(rewriter.plans);
        self.beliefs.extend(rewriter.beliefs);
    }
}
