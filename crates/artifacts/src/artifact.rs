//! The trait that users' artifacts implement, and what an operation can do.

use std::sync::Arc;

use obligo_logic::{Bindings, Change, End, Solver, Sym, Term, Time, atom};

use crate::dispatch::Waiting;
use crate::environment::{Id, Kind, handle};
use crate::hosted::{Hosted, Signal};
use crate::{Environment, Failure};

/// A thing in a workspace that agents act on and observe.
///
/// An operation is atomic: nothing else runs meanwhile, observers hear of its changes when it ends, and
/// if it fails or has to wait, all that it did to this artifact through its [`Context`] is taken back.
/// So change your own fields only once the operation is sure to succeed.
pub trait Artifact: Send + Sync {
    /// Runs once, with the arguments of `makeArtifact` or of the `.jcm` file.
    fn init(&mut self, _context: &mut Context, args: &[Term]) -> Result<(), Failure> {
        if args.is_empty() { Ok(()) } else { Err(Failure::new("this artifact takes no arguments")) }
    }

    /// Whether it has an operation with this name and this many arguments.
    fn offers(&self, operation: &str, arity: usize) -> bool;

    /// Carries out an operation that it [`offers`](Self::offers). The arguments that the caller wants
    /// results in are variables.
    fn operate(&mut self, context: &mut Context, operation: &str, args: &[Term])
    -> Result<Progress, Failure>;

    /// What it holds in its own fields. Properties and notes are saved without this.
    fn save(&self) -> Term {
        Term::Nil
    }

    /// Takes the state that [`save`](Self::save) gave, in place of [`init`](Self::init).
    fn load(&mut self, _state: &Term) -> Result<(), Failure> {
        Ok(())
    }
}

/// Makes the artifacts of one type.
pub type Factory = Arc<dyn Fn() -> Box<dyn Artifact> + Send + Sync>;

/// How far an operation has got.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// It has ended.
    Done,
    /// Its guard does not hold. It starts over each time that another operation has succeeded.
    Blocked,
    /// What it did so far stands. After this many milliseconds it goes on with the given operation,
    /// whose results are the caller's. The artifact need not offer that operation to agents.
    Sleep(Time, Term),
}

/// The running operation's view of its artifact and its surroundings.
///
/// It owns all that it refers to, so that a script engine can hold it for the length of a call.
#[derive(Default)]
pub struct Context {
    pub(crate) environment: Environment,
    pub(crate) id: Id,
    pub(crate) caller: Option<Sym>,
    /// The facts that were added or removed, each removed one with its successor.
    pub(crate) edits: Vec<(Change, Term, Option<Term>)>,
    pub(crate) signals: Vec<Signal>,
    pub(crate) timers: Vec<(Time, Term)>,
    pub(crate) results: Vec<(usize, Term)>,
}

/// Notes are kept beside the properties, in a namespace that observers cannot ask for.
fn hidden(note: &Term) -> Term {
    note.edit(|parts| parts.namespace = Some(atom!("note")))
}

impl Context {
    fn hosted(&self) -> Option<&Hosted> {
        self.environment.hosted(self.id)
    }

    fn workspace(&self) -> Id {
        self.environment.artifacts.get(&self.id).map_or(crate::workspace::MAIN, |entry| entry.workspace)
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
        self.environment.roles_of(&self.caller())
    }

    /// The time, in milliseconds since 1970.
    pub fn now(&self) -> Time {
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

    /// The properties with this name, whatever their arguments.
    pub fn properties_named(&self, name: &str) -> Vec<Term> {
        let relations = self.hosted().map(|hosted| hosted.facts.relations()).unwrap_or_default();
        let named =
            relations.into_iter().filter(|(own, _)| own.name.as_str() == name && own.namespace.is_none());
        named.flat_map(|(_, relation)| relation.iter().cloned()).collect()
    }

    fn matching(&self, pattern: &Term, most: usize) -> Vec<Term> {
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
        if property.namespace().is_none() {
            self.environment.hosted_properties.insert((name.clone(), property.args().len()));
        }
        let relation =
            self.environment.hosted_mut(self.id).and_then(|hosted| hosted.facts.relation_mut(&property));
        if let Some(relation) = relation.filter(|relation| relation.get(&property).is_none()) {
            relation.insert(property.clone(), End::Back);
            self.edits.push((Change::Add, property, None));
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
        self.edits.push((Change::Delete, property.clone(), relation.successor(&property).cloned()));
        relation.remove(&property)
    }

    /// Keeps a fact that nobody observes. Like a property, it is indexed, saved, and taken back.
    pub fn note(&mut self, note: &Term) -> Result<(), Failure> {
        self.define(hidden(note))
    }

    /// The oldest note that matches a pattern.
    pub fn find_note(&self, pattern: &Term) -> Option<Term> {
        self.property(&hidden(pattern)).map(|note| note.edit(|parts| parts.namespace = None))
    }

    /// Removes the oldest note that matches a pattern, and returns it.
    pub fn take_note(&mut self, pattern: &Term) -> Option<Term> {
        self.remove(&hidden(pattern)).map(|note| note.edit(|parts| parts.namespace = None))
    }

    /// Gives all observers an event that leaves no belief.
    pub fn signal(&mut self, signal: Term) {
        self.signals.push(Signal { after: self.edits.len(), agent: None, signal });
    }

    /// Gives one agent a signal, whether or not it observes the artifact.
    pub fn signal_to(&mut self, agent: Sym, signal: Term) {
        self.signals.push(Signal { after: self.edits.len(), agent: Some(agent), signal });
    }

    /// Gives the caller a result in the argument at this position, counted from 0.
    pub fn output(&mut self, position: usize, value: Term) {
        self.results.push((position, value));
    }

    /// Starts an operation of this artifact after some milliseconds. Agents need not be offered it.
    pub fn after(&mut self, milliseconds: Time, operation: Term) {
        self.timers.push((self.now().saturating_add(milliseconds.max(0)), operation));
    }

    /// Prints a line under the artifact's name, or under another.
    pub fn print(&mut self, speaker: Option<Sym>, text: impl Into<String>) {
        let speaker = speaker.unwrap_or_else(|| Sym::new(self.name()));
        self.environment.printed.push((speaker, text.into()));
    }

    /// The handle of an artifact in this one's workspace.
    pub fn lookup(&self, name: &str) -> Result<Term, Failure> {
        self.find(&Term::string(name)).map(handle)
    }

    fn find(&self, artifact: &Term) -> Result<Id, Failure> {
        self.environment.find_artifact(&self.caller(), artifact, Some(self.workspace()))
    }

    /// The handles of the artifacts that `linkArtifacts` has joined to a port of this one.
    pub fn linked(&self, port: &str) -> Vec<Term> {
        let links = self.hosted().into_iter().flat_map(|hosted| &hosted.private.links);
        let live =
            links.filter(|(own, to)| own.as_str() == port && self.environment.artifacts.contains_key(to));
        live.map(|(_, to)| handle(*to)).collect()
    }

    /// Runs an operation of another artifact, given by handle or name, in the caller's name. Returns
    /// its arguments with their results. What it does stands even if this operation then fails.
    pub fn call(&mut self, artifact: &Term, operation: &Term) -> Result<Vec<Term>, Failure> {
        let (target, agent) = (self.find(artifact)?, self.caller());
        let call =
            Waiting { agent: agent.clone(), ticket: Some(crate::Ticket::MAX), operation: operation.clone() };
        let Some(results) = self.environment.operate(target, call)? else {
            self.environment.cancel(&agent, Some(crate::Ticket::MAX));
            return Err(Failure::new(format!(
                "`{operation}` would have to wait, which a linked operation cannot"
            )));
        };
        let result =
            |at: usize| results.as_ref().and_then(|own| own.args().get(at)).filter(|own| !own.is_variable());
        Ok(operation
            .args()
            .iter()
            .enumerate()
            .map(|(at, given)| result(at).unwrap_or(given).clone())
            .collect())
    }

    /// Makes an artifact in this one's workspace, and returns its handle.
    pub fn make(&mut self, name: &str, type_name: &str, args: &[Term]) -> Result<Term, Failure> {
        self.environment.make(&self.caller(), self.workspace(), Sym::new(name), type_name, args).map(handle)
    }

    /// Disposes of another artifact, given by handle or name.
    pub fn dispose(&mut self, artifact: &Term) -> Result<(), Failure> {
        let target = self.find(artifact)?;
        let busy = self.environment.artifacts[&target].kind == Kind::Hosted
            && self.environment.hosted(target).is_some_and(Hosted::is_running);
        if busy {
            return Err(Failure::new("an artifact cannot be disposed of during one of its own operations"));
        }
        self.environment.dispose(&self.caller(), target)
    }
}
