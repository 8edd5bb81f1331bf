//! What a running operation can do.

use std::cell::RefCell;

use obligo_logic::{Bindings, Change, End, MAX_DEPTH, Solver, Sym, Term, Time, atom};

use crate::dispatch::Waiting;
use crate::environment::{Id, Kind, handle};
use crate::hosted::{Effects, Hosted, IMPATIENT, Signal};
use crate::{Environment, Failure};

/// The running operation's view of its artifact and its surroundings.
///
/// It owns all that it refers to, so that a script engine can hold it for the length of a call.
#[derive(Default)]
pub struct Context {
    pub(crate) environment: Environment,
    pub(crate) id: Id,
    pub(crate) caller: Option<Sym>,
    pub(crate) effects: Effects,
    /// The patterns that it has looked for, and `_` if it has looked outside its artifact.
    pub(crate) reads: RefCell<Vec<Term>>,
}

/// Notes are kept beside the properties, in a namespace that observers cannot ask for.
fn hidden(note: &Term) -> Term {
    note.edit(|parts| parts.namespace = Some(atom!("note")))
}

fn revealed(note: Term) -> Term {
    note.edit(|parts| parts.namespace = None)
}

impl Context {
    fn hosted(&self) -> Option<&Hosted> {
        self.environment.hosted(self.id)
    }

    fn workspace(&self) -> Id {
        self.environment.artifacts.get(&self.id).map_or(crate::workspace::MAIN, |entry| entry.workspace)
    }

    fn look_outside(&self) {
        self.reads.borrow_mut().push(Term::Any);
    }

    /// The artifact's name.
    pub fn name(&self) -> &str {
        self.environment.artifacts.get(&self.id).map_or("", |entry| entry.name.as_str())
    }

    /// The atom by which agents and other artifacts refer to it.
    pub fn handle(&self) -> Term {
        handle(self.id)
    }

    /// The agent that called the operation. An operation that the artifact started has its name.
    pub fn caller(&self) -> Sym {
        self.caller.clone().unwrap_or_else(|| Sym::new(self.name()))
    }

    /// The roles that the caller plays in any group, and the roles that those extend.
    pub fn caller_roles(&self) -> Vec<Sym> {
        self.look_outside();
        self.environment.roles_of(&self.caller())
    }

    /// The time, in milliseconds since 1970.
    pub fn now(&self) -> Time {
        self.look_outside();
        self.environment.now
    }

    /// The first property that matches a pattern such as `count(_)`.
    pub fn property(&self, pattern: &Term) -> Option<Term> {
        self.matching(pattern, 1).pop()
    }

    /// The properties that match a pattern, oldest first.
    pub fn properties(&self, pattern: &Term) -> Vec<Term> {
        self.matching(pattern, usize::MAX)
    }

    fn matching(&self, pattern: &Term, most: usize) -> Vec<Term> {
        self.reads.borrow_mut().push(pattern.clone());
        let (mut found, mut bindings) = (Vec::new(), Bindings::with_slots(pattern.width()));
        if let Some(hosted) = self.hosted() {
            let _ = hosted.facts.scan(
                &mut Solver::new(&mut bindings, &hosted.facts),
                pattern,
                0,
                |solver, fact| {
                    solver.try_clause(pattern, 0, fact, &mut |_| {
                        found.push(fact.clone());
                        Ok(found.len() == most)
                    })
                },
            );
        }
        found
    }

    /// Adds an observable property, beside any others with its name.
    pub fn define(&mut self, property: Term) -> Result<(), Failure> {
        let (Some(name), true) = (property.name(), property.is_literal() && property.is_constant()) else {
            return Err(Failure::new(format!("a property is a literal without variables, not `{property}`")));
        };
        if property.depth() > MAX_DEPTH {
            return Err(Failure::new(format!("a property nests more than {MAX_DEPTH} deep")));
        }
        if property.namespace().is_none() {
            self.environment.hosted_properties.insert((name.clone(), property.args().len()));
        }
        let relation =
            self.environment.hosted_mut(self.id).and_then(|hosted| hosted.facts.relation_mut(&property));
        if let Some(relation) = relation.filter(|relation| relation.get(&property).is_none()) {
            relation.insert(property.clone(), End::Back);
            self.effects.edits.push((Change::Add, property, None));
        }
        Ok(())
    }

    /// Puts a property in the place of the one with its name and arity, or else adds it.
    pub fn update(&mut self, property: Term) -> Result<(), Failure> {
        let pattern =
            property.name().map(|name| Term::literal(name.clone(), vec![Term::Any; property.args().len()]));
        pattern.and_then(|pattern| self.remove(&pattern));
        self.define(property)
    }

    /// Removes the first property that matches a pattern, and returns it.
    pub fn remove(&mut self, pattern: &Term) -> Option<Term> {
        let property = self.property(pattern)?;
        let relation = self.environment.hosted_mut(self.id)?.facts.relation_mut(&property)?;
        self.effects.edits.push((Change::Delete, property.clone(), relation.successor(&property).cloned()));
        relation.remove(&property)
    }

    /// Keeps a fact that nobody observes. Like a property, it is indexed, saved, and taken back.
    pub fn note(&mut self, note: &Term) -> Result<(), Failure> {
        self.define(hidden(note))
    }

    /// The oldest note that matches a pattern.
    pub fn find_note(&self, pattern: &Term) -> Option<Term> {
        self.property(&hidden(pattern)).map(revealed)
    }

    /// The notes that match a pattern, oldest first.
    pub fn notes(&self, pattern: &Term) -> Vec<Term> {
        self.properties(&hidden(pattern)).into_iter().map(revealed).collect()
    }

    /// Removes the oldest note that matches a pattern, and returns it.
    pub fn take_note(&mut self, pattern: &Term) -> Option<Term> {
        self.remove(&hidden(pattern)).map(revealed)
    }

    /// Gives all observers an event that leaves no belief.
    pub fn signal(&mut self, signal: Term) {
        self.effects.signals.push(Signal { after: self.effects.edits.len(), agent: None, signal });
    }

    /// Gives one agent a signal, whether or not it observes the artifact.
    pub fn signal_to(&mut self, agent: Sym, signal: Term) {
        self.effects.signals.push(Signal { after: self.effects.edits.len(), agent: Some(agent), signal });
    }

    /// Gives the caller a result in the argument at this position, counted from 0.
    pub fn output(&mut self, position: usize, value: Term) {
        self.effects.results.push((position, value));
    }

    /// Starts an operation of this artifact after some milliseconds, at least one. Agents need not be
    /// offered it.
    pub fn after(&mut self, milliseconds: Time, operation: Term) {
        self.effects.timers.push((milliseconds, operation));
    }

    /// Prints a line under the artifact's name, or under another.
    pub fn print(&mut self, speaker: Option<Sym>, text: impl Into<String>) {
        let speaker = speaker.unwrap_or_else(|| Sym::new(self.name()));
        self.effects.printed.push((speaker, text.into()));
    }

    /// The handle of an artifact in this one's workspace.
    pub fn lookup(&self, name: &str) -> Result<Term, Failure> {
        self.find(&Term::string(name)).map(handle)
    }

    fn find(&self, artifact: &Term) -> Result<Id, Failure> {
        self.look_outside();
        self.environment.find_artifact(&self.caller(), artifact, Some(self.workspace()))
    }

    /// The handles of the artifacts that `linkArtifacts` has joined to a port of this one.
    pub fn linked(&self, port: &str) -> Vec<Term> {
        self.look_outside();
        let links = self.hosted().into_iter().flat_map(|hosted| &hosted.links);
        let live =
            links.filter(|(own, to)| own.as_str() == port && self.environment.artifacts.contains_key(to));
        live.map(|(_, to)| handle(*to)).collect()
    }

    /// Runs an operation of another artifact, given by handle or name, in the caller's name. Returns
    /// its arguments with their results. What it does stands even if this operation then fails.
    pub fn call(&mut self, artifact: &Term, operation: &Term) -> Result<Vec<Term>, Failure> {
        let target = self.find(artifact)?;
        let call = Waiting { agent: self.caller(), ticket: Some(IMPATIENT), operation: operation.clone() };
        let results = self.environment.operate(target, call)?.ok_or_else(|| {
            Failure::new(format!("`{operation}` would have to wait, which a linked operation cannot"))
        })?;
        let result =
            |at: usize| results.as_ref().and_then(|own| own.args().get(at)).filter(|own| !own.is_variable());
        let args = operation.args().iter().enumerate();
        Ok(args.map(|(at, given)| result(at).unwrap_or(given).clone()).collect())
    }

    /// Makes an artifact in this one's workspace, and returns its handle. It is disposed of again if
    /// this operation fails.
    pub fn make(&mut self, name: &str, type_name: &str, args: &[Term]) -> Result<Term, Failure> {
        self.look_outside();
        let id = self.environment.make(&self.caller(), self.workspace(), Sym::new(name), type_name, args)?;
        self.effects.made.push(id);
        Ok(handle(id))
    }

    /// Disposes of an artifact, given by handle or name, when this operation ends. A board goes at once.
    pub fn dispose(&mut self, artifact: &Term) -> Result<(), Failure> {
        let target = self.find(artifact)?;
        if self.environment.artifacts[&target].kind != Kind::Hosted {
            return self.environment.dispose(&self.caller(), target);
        }
        if target != self.id && self.environment.hosted(target).is_some_and(Hosted::is_running) {
            return Err(Failure::new("an artifact cannot be disposed of by an operation that it has called"));
        }
        self.effects.disposed.push(target);
        Ok(())
    }
}
