//! What is wrong with a program, and what in it would be ignored.

use std::collections::BTreeSet;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Op, Predicate, Source, Span, Term, builtins, nearest};

use crate::definition::{Kind, Predicates};
use crate::ground::body;
use crate::{Consequence, Ending, Modality, Program, Scope};

/// What the engine itself defines.
const BUILT_IN: [(&str, usize); 6] =
    [("active", 1), ("fulfilled", 1), ("unfulfilled", 1), ("inactive", 1), ("sanction", 2), ("attempt", 1)];

/// Who wrote a part of a program, which tells what to make of a predicate that has no clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// A compiler, whose boards give the facts that it reads.
    Compiler,
    /// A user who reads what is defined elsewhere. Such a predicate is doubtful.
    Reader,
    /// A user whose agents add facts. It is doubtful only if it nearly is another.
    Owner,
}

/// Every error and warning about a program in a file of its own.
pub fn check(source: &Arc<Source>) -> Vec<Diagnostic> {
    let root = match Scope::parse(source) {
        Ok(root) => root,
        Err(errors) => return errors,
    };
    let (mut findings, mut paths) = (Vec::new(), vec![vec![&root]]);
    while let Some(path) = paths.pop() {
        let errors = Program::compile(&path).err().unwrap_or_default();
        for finding in errors.into_iter().chain(doubts(&path, &|_| Author::Owner)) {
            findings.extend((!findings.contains(&finding)).then_some(finding));
        }
        let inner = path.last().into_iter().flat_map(|scope| scope.scopes.iter().rev());
        paths.extend(inner.map(|scope| [&path[..], &[scope]].concat()));
    }
    if let Some(inner) = root.scopes.first() {
        let warning =
            Diagnostic::warning(format!("`load` with one argument leaves out scope `{}`", inner.name));
        let help = format!("to run it with the scopes around it, write load(File, {})", inner.name);
        findings.push(warning.at(source, locate(source, &inner.name, 0)).help(help));
    }
    findings.sort_by_key(|finding| finding.place.as_ref().map(|(_, span)| span.start));
    findings
}

/// Warnings about the statements of these scopes, which run together.
pub fn doubts(scopes: &[&Scope], author: &dyn Fn(&Span) -> Author) -> Vec<Diagnostic> {
    let mut defined: BTreeSet<(String, usize)> =
        BUILT_IN.map(|(name, arity)| (name.to_owned(), arity)).into();
    let key = |literal: &Term| (literal.shape().0.to_owned(), literal.args().len());
    let (mut read, mut warnings) = (Vec::new(), Vec::new());
    for scope in scopes {
        defined.extend(scope.clauses.iter().map(|clause| key(clause.head())));
        defined.extend(
            scope.fixed.iter().chain(&scope.tabled).map(|own| (own.name.to_string(), own.arity.into())),
        );
        for (start, formula) in scope.formulas() {
            formula
                .visit_goals(&mut |goal| read.push((scope, locate(&scope.source, goal, start), key(goal))));
            unknown_built_ins(scope, formula, start, &mut warnings);
        }
        for norm in &scope.norms {
            if let Consequence::Assert(fact) = &norm.consequence {
                defined.insert(key(fact));
            }
        }
        warnings.extend(idle_sanctions(scope, scopes));
    }
    let given = read.iter().filter(|(_, span, _)| author(span) == Author::Compiler);
    defined.extend(given.map(|(_, _, key)| key.clone()));
    for (scope, span, key) in read {
        if !defined.contains(&key) {
            warnings
                .extend(undefined(&key, &defined, author(&span)).map(|found| found.at(&scope.source, span)));
            defined.insert(key);
        }
    }
    warnings
}

fn undefined(
    (name, arity): &(String, usize),
    defined: &BTreeSet<(String, usize)>,
    author: Author,
) -> Option<Diagnostic> {
    let warning = Diagnostic::warning(format!(
        "nothing defines `{name}/{arity}`, so it holds only if an agent adds it"
    ));
    let comparable =
        |(other, count): &&(String, usize)| count == arity && other.len().abs_diff(name.len()) <= 1;
    let near = nearest(name, defined.iter().filter(comparable).map(|(other, _)| other.as_str()));
    match (defined.iter().find(|(other, _)| other == name), near) {
        (Some((_, count)), _) => Some(warning.help(format!("did you mean `{name}/{count}`?"))),
        (_, Some(near)) if name.len() > 4 && !name.ends_with(char::is_numeric) => {
            Some(warning.help(format!("did you mean `{near}`?")))
        }
        _ => (author == Author::Reader).then(|| warning.help("define it in `<npl-norms>`")),
    }
}

/// Where a literal's name is written. A name alone does not know, and is looked for from `start` on.
fn locate(source: &Source, literal: &Term, start: usize) -> Span {
    let (name, in_word) = (literal.shape().0, |c: char| c.is_alphanumeric() || c == '_');
    let mut found = source.text.get(start..).into_iter().flat_map(|rest| rest.match_indices(name));
    let is_word = |at: usize| {
        !source.text[..at].ends_with(in_word) && !source.text[at + name.len()..].starts_with(in_word)
    };
    let at = literal.place().or_else(|| found.find_map(|(at, _)| Some(start + at).filter(|at| is_word(*at))));
    at.unwrap_or(start)..at.unwrap_or(start) + name.len()
}

fn unknown_built_ins(scope: &Scope, term: &Term, start: usize, warnings: &mut Vec<Diagnostic>) {
    let (name, args) = term.shape();
    let warning = match term.op().map(|op| (op, builtins::signature(op))) {
        Some((Op::Action | Op::Call, _)) => {
            let known = builtins::actions().map(|(_, own)| own).chain(builtins::functions());
            let warning = Diagnostic::warning(format!("norms have no `{name}`, so this cannot be evaluated"));
            Some(
                warning
                    .help("they have the built-ins that need no agent")
                    .suggest(name, known.map(|own| own.name())),
            )
        }
        Some((_, Some(own))) => own.check(args.len()).err().map(|fault| Diagnostic::warning(fault.message())),
        _ => None,
    };
    warnings.extend(warning.map(|warning| warning.at(&scope.source, locate(&scope.source, term, start))));
    term.children().for_each(|child| unknown_built_ins(scope, child, start, warnings));
}

/// The triggers that never fire, and the sanction rules that none names.
fn idle_sanctions(scope: &Scope, scopes: &[&Scope]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for norm in &scope.norms {
        let reason = match norm.deontic().map(|deontic| deontic.modality) {
            None if !norm.sanctions.is_empty() => "it creates no instance",
            Some(Modality::Permission) if norm.sanctions.iter().any(|(on, _)| *on != Ending::Inactive) => {
                "a permission always ends as inactive"
            }
            _ => continue,
        };
        warnings.push(
            norm.place(Diagnostic::warning(format!("a sanction of this norm never applies, since {reason}"))),
        );
    }
    for rule in scope.sanction_rules.iter().filter(|rule| !scopes.iter().any(|own| triggers(own, &rule.head)))
    {
        let warning =
            Diagnostic::warning("no norm triggers this sanction rule").at(&scope.source, rule.span.clone());
        warnings.push(warning.help(format!("end a norm with `if unfulfilled: {}`", rule.head)));
    }
    warnings
}

fn triggers(scope: &Scope, head: &Term) -> bool {
    let mut calls = scope.norms.iter().flat_map(|norm| &norm.sanctions);
    calls.any(|(_, call)| Predicate::of(call) == Predicate::of(head))
        || scope.scopes.iter().any(|inner| triggers(inner, head))
}

/// Why these scopes cannot be compiled.
pub(crate) fn errors(scopes: &[&Scope], predicates: &Predicates) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let kind_of = |clause: &Term| predicates.find(clause.head()).map(|(_, definition)| definition.kind);
    for scope in scopes {
        for rule in scope.clauses.iter().filter(|clause| clause.op() == Some(Op::Rule)) {
            if kind_of(rule) == Some(Kind::Fixed) && !predicates.is_fixed(body(rule)) {
                let error = Diagnostic::error(format!(
                    "`{}` is fixed, but this rule reads what can change",
                    rule.head()
                ));
                errors.push(error.at(&scope.source, locate(&scope.source, rule.head(), 0)));
            }
        }
        for norm in &scope.norms {
            if let Consequence::Assert(fact) = &norm.consequence
                && matches!(kind_of(fact), Some(Kind::Fixed | Kind::Tabled))
            {
                errors
                    .push(norm.place(Diagnostic::error("this norm asserts a fact that is fixed or tabled")));
            }
            let rules = || scopes.iter().flat_map(|scope| &scope.sanction_rules).map(|rule| &rule.head);
            for (_, call) in &norm.sanctions {
                if !rules().any(|head| Predicate::of(head) == Predicate::of(call)) {
                    let (name, args) = call.shape();
                    let error =
                        Diagnostic::error(format!("there is no sanction rule `{name}/{}`", args.len()));
                    let error = error.at(&scope.source, locate(&scope.source, call, norm.span.end));
                    let help = format!("write `sanction-rule {call} -> sanction(Agent, What).`");
                    errors.push(error.help(help).suggest(name, rules().map(|head| head.shape().0)));
                }
            }
        }
    }
    errors
}
