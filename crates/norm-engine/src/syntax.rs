//! NOPL as it is written: scopes of facts, rules, norms and sanction rules.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Predicate, Reader, Source, Span, Sym, Term, sym};

/// How deeply scopes may nest.
const MAX_SCOPES: usize = 50;

/// A scope, with the scopes inside it.
#[derive(Clone, Debug)]
pub struct Scope {
    /// Its name, such as `scheme(dinner)`.
    pub name: Term,
    /// The text that it stands in.
    pub source: Arc<Source>,
    /// Its facts and rules.
    pub clauses: Vec<Term>,
    /// Its norms.
    pub norms: Vec<Arc<Norm>>,
    /// Its sanction rules.
    pub sanction_rules: Vec<SanctionRule>,
    /// The predicates that never change.
    pub fixed: Vec<Predicate>,
    /// The predicates whose answers are kept up to date.
    pub tabled: Vec<Predicate>,
    /// The scopes inside it, which see all of the above.
    pub scopes: Vec<Scope>,
}

/// `norm id: Condition -> Consequence.`
#[derive(Debug)]
pub struct Norm {
    /// Its name. Several norms may share one.
    pub id: Sym,
    /// When it applies.
    pub condition: Term,
    /// What follows.
    pub consequence: Consequence,
    /// The sanction rules that each ending triggers.
    pub sanctions: Vec<(Ending, Term)>,
    /// How many variables it has.
    pub width: usize,
    /// The text that it stands in.
    pub source: Arc<Source>,
    /// Where its name is written.
    pub span: Span,
}

/// What follows from a norm's condition.
#[derive(Debug)]
pub enum Consequence {
    /// `fail(Reason)`: the operation is refused.
    Fail(Term),
    /// `assert(Fact)`: the fact is added, and stays until it is removed.
    Assert(Term),
    /// An instance is created.
    Deontic(Deontic),
}

/// An obligation, a permission or a prohibition.
#[derive(Debug)]
pub struct Deontic {
    /// Which of the three.
    pub modality: Modality,
    /// Whom it addresses.
    pub agent: Term,
    /// What must hold for it to stay active.
    pub maintenance: Term,
    /// What it is about.
    pub aim: Term,
    /// A time or a formula.
    pub deadline: Term,
}

/// The kinds of instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Modality {
    Obligation,
    Permission,
    Prohibition,
}

/// How an instance ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Ending {
    Fulfilled,
    Unfulfilled,
    Inactive,
}

/// `sanction-rule Head : Condition -> sanction(Agent, What).`
#[derive(Clone, Debug)]
pub struct SanctionRule {
    /// What norms call it by.
    pub head: Term,
    /// When it applies.
    pub condition: Term,
    /// The fact that it adds.
    pub sanction: Term,
    /// Where its head is written.
    pub span: Span,
    /// How many variables it has.
    pub width: usize,
}

impl Modality {
    /// The functor of its instances.
    pub fn name(self) -> Sym {
        match self {
            Self::Obligation => sym!("obligation"),
            Self::Permission => sym!("permission"),
            Self::Prohibition => sym!("prohibition"),
        }
    }
}

impl Ending {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Fulfilled, Self::Unfulfilled, Self::Inactive];

    /// The functor of its facts.
    pub fn name(self) -> Sym {
        match self {
            Self::Fulfilled => sym!("fulfilled"),
            Self::Unfulfilled => sym!("unfulfilled"),
            Self::Inactive => sym!("inactive"),
        }
    }
}

impl Norm {
    /// What it obliges, permits or forbids, unless it does none of these.
    pub fn deontic(&self) -> Option<&Deontic> {
        match &self.consequence {
            Consequence::Deontic(deontic) => Some(deontic),
            _ => None,
        }
    }

    /// A message at its name.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.source, self.span.clone())
    }
}

impl Scope {
    /// Reads a program, which is one scope, and reports all its syntax errors.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        let mut parser = Parser { reader: Reader::new(source), errors: Vec::new() };
        let help = "a NOPL program is written `scope NAME { ... }`";
        let scope =
            parser.reader.expect("scope").map_err(|error| error.help(help)).and_then(|()| parser.scope(0));
        match scope.and_then(|scope| {
            if parser.reader.at_end() {
                Ok(scope)
            } else {
                Err(parser.reader.unexpected("the end of the program"))
            }
        }) {
            Ok(scope) if parser.errors.is_empty() => return Ok(scope),
            Err(error) if parser.errors.is_empty() || !parser.reader.at_end() => parser.errors.push(error),
            _ => {}
        }
        Err(parser.errors)
    }

    /// The formulas of its own statements, each with an offset at or before which it starts.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = (usize, &Term)> {
        let norms = self.norms.iter().flat_map(|norm| {
            let own = match &norm.consequence {
                Consequence::Deontic(deontic) => vec![&deontic.maintenance, &deontic.aim, &deontic.deadline],
                Consequence::Assert(fact) => vec![fact],
                Consequence::Fail(_) => Vec::new(),
            };
            own.into_iter().chain([&norm.condition]).map(|formula| (norm.span.end, formula))
        });
        let rules = self.clauses.iter().scan(0, |start, clause| {
            *start = clause.head().place().unwrap_or(*start);
            Some((*start, crate::ground::body(clause)))
        });
        rules.chain(norms).chain(self.sanction_rules.iter().map(|rule| (rule.span.end, &rule.condition)))
    }

    /// The scopes from this one down to the one with this name: all that an engine for it runs.
    pub fn path_to(&self, name: &Term) -> Option<Vec<&Self>> {
        let mut path = if self.name == *name {
            Vec::new()
        } else {
            self.scopes.iter().find_map(|inner| inner.path_to(name))?
        };
        path.insert(0, self);
        Some(path)
    }
}

struct Parser {
    reader: Reader,
    errors: Vec<Diagnostic>,
}

impl Parser {
    fn scope(&mut self, depth: usize) -> Result<Scope, Diagnostic> {
        if depth == MAX_SCOPES {
            return Err(self.reader.unexpected(&format!("at most {MAX_SCOPES} scopes inside each other")));
        }
        let mut scope = Scope {
            name: self.reader.literal()?,
            source: self.reader.source().clone(),
            clauses: Vec::new(),
            norms: Vec::new(),
            sanction_rules: Vec::new(),
            fixed: Vec::new(),
            tabled: Vec::new(),
            scopes: Vec::new(),
        };
        self.reader.expect("{")?;
        while !self.reader.eat("}") {
            if self.reader.at_end() {
                return Err(self.reader.unexpected("`}`"));
            }
            self.reader.next_statement();
            if let Err(error) = self.statement(&mut scope, depth) {
                self.reader.recover(&error);
                self.errors.push(error);
            }
        }
        Ok(scope)
    }

    /// A keyword is one only before a name, so `table(1).` is still a fact.
    fn keyword(&mut self, word: &str) -> bool {
        let start = self.reader.position();
        let found =
            self.reader.eat(word) && self.reader.rest().starts_with(|c: char| c.is_alphabetic() || c == '\'');
        if !found {
            self.reader.seek(start);
        }
        found
    }

    fn statement(&mut self, scope: &mut Scope, depth: usize) -> Result<(), Diagnostic> {
        if self.keyword("scope") {
            scope.scopes.push(self.scope(depth + 1)?);
        } else if self.keyword("norm") {
            scope.norms.push(Arc::new(self.norm()?));
        } else if self.keyword("sanction-rule") {
            scope.sanction_rules.push(self.sanction_rule()?);
        } else if self.keyword("fixed") {
            self.predicates(&mut scope.fixed)?;
        } else if self.keyword("table") {
            self.predicates(&mut scope.tabled)?;
        } else {
            scope.clauses.push(self.reader.clause()?);
        }
        Ok(())
    }

    fn predicates(&mut self, list: &mut Vec<Predicate>) -> Result<(), Diagnostic> {
        loop {
            let start = self.reader.position();
            let written = self.reader.formula()?;
            let ("/", [Term::Atom(name), Term::Num(arity)]) = written.shape() else {
                return Err(self.error(start, "expected a predicate such as `goal/1`"));
            };
            list.push(Predicate {
                name: name.clone(),
                arity: *arity as u16,
                negated: false,
                namespace: None,
            });
            if !self.reader.eat(",") {
                return self.reader.expect(".");
            }
        }
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.reader.source(), self.reader.span_from(start))
    }

    fn norm(&mut self) -> Result<Norm, Diagnostic> {
        let start = self.reader.position();
        let Term::Atom(id) = self.reader.literal()? else {
            return Err(
                self.error(start, "the name of a norm is one word that starts with a lower-case letter")
            );
        };
        let span = self.reader.span_from(start);
        self.reader.expect(":")?;
        let condition = self.reader.formula()?;
        self.reader.expect("->")?;
        let consequence = self.consequence(&id, &condition)?;
        let mut sanctions = Vec::new();
        while self.reader.eat("if") {
            let Some(ending) = Ending::ALL.into_iter().find(|ending| self.reader.eat(ending.name().as_str()))
            else {
                return Err(self.reader.unexpected("`fulfilled`, `unfulfilled` or `inactive`"));
            };
            self.reader.expect(":")?;
            sanctions.push((ending, self.reader.literal()?));
            while self.reader.eat(",") {
                sanctions.push((ending, self.reader.literal()?));
            }
        }
        self.reader.expect(".")?;
        let (width, source) = (self.reader.width(), self.reader.source().clone());
        Ok(Norm { id, condition, consequence, sanctions, width, source, span })
    }

    fn consequence(&mut self, id: &Sym, condition: &Term) -> Result<Consequence, Diagnostic> {
        const KINDS: [Modality; 3] = [Modality::Obligation, Modality::Permission, Modality::Prohibition];
        let start = self.reader.position();
        let written = self.reader.literal()?;
        let modality = KINDS.into_iter().find(|modality| written.name() == Some(&modality.name()));
        match (written.shape(), modality) {
            (("fail", [reason]), _) => Ok(Consequence::Fail(reason.clone())),
            (("assert", [fact]), _) if fact.is_literal() => Ok(Consequence::Assert(fact.clone())),
            ((_, [agent, maintenance, aim, deadline]), Some(modality)) => {
                // The norm's own name stands for its condition.
                let maintenance =
                    if *maintenance == Term::from(id) { condition } else { maintenance }.clone();
                let (agent, aim, deadline) = (agent.clone(), aim.clone(), deadline.clone());
                Ok(Consequence::Deontic(Deontic { modality, agent, maintenance, aim, deadline }))
            }
            ((name, _), Some(_)) => Err(self
                .error(start, format!("`{name}` takes four arguments"))
                .help(format!("write {name}(Agent, Maintenance, Aim, Deadline)"))),
            ((name, _), None) => Err(self
                .error(start, "this is not something that a norm can conclude")
                .help("write `fail(Reason)`, `assert(Fact)`, or an obligation, a permission or a prohibition")
                .suggest(name, ["fail", "assert", "obligation", "permission", "prohibition"])),
        }
    }

    fn sanction_rule(&mut self) -> Result<SanctionRule, Diagnostic> {
        let start = self.reader.position();
        let head = self.reader.literal()?;
        let span = self.reader.span_from(start);
        let condition = if self.reader.eat(":") { self.reader.formula()? } else { Term::boolean(true) };
        self.reader.expect("->")?;
        let start = self.reader.position();
        let sanction = self.reader.literal()?;
        if !matches!(sanction.shape(), ("sanction", [_, _])) {
            return Err(self.error(start, "a sanction rule concludes `sanction(Agent, What)`"));
        }
        self.reader.expect(".")?;
        Ok(SanctionRule { head, condition, sanction, span, width: self.reader.width() })
    }
}
