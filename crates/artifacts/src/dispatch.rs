//! Finds the artifact that an operation is meant for, and answers its caller.

use obligo_logic::{Sym, Term};
use serde::{Deserialize, Serialize};

use crate::environment::{Body, Id, Kind};
use crate::{Environment, Failure, Notice, boards, workspace};

/// How many boards are asked whether they know the first argument of an operation that names none.
const MAX_ASKED: usize = 64;

/// What a caller tells its operations apart by.
pub type Ticket = u64;

/// An operation that an agent wants carried out.
#[derive(Clone, Debug)]
pub struct Request {
    /// The caller.
    pub agent: Sym,
    /// Comes back in the [`Notice::Reply`].
    pub ticket: Ticket,
    /// The operation. `artifact_id`, `artifact_name` and `wid` annotations say where it goes.
    pub operation: Term,
    /// The scheme that the caller is working for, whose boards come first if it names no artifact.
    pub scheme: Option<Sym>,
}

/// `None` if the operation goes on, and otherwise the operation with its results, if it has any.
pub(crate) type Outcome = Result<Option<Option<Term>>, Failure>;

/// An operation that has not ended yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub agent: Sym,
    /// `None` if nobody waits for the answer.
    pub ticket: Option<Ticket>,
    pub operation: Term,
}

impl Waiting {
    pub fn of(request: &Request) -> Self {
        Self {
            agent: request.agent.clone(),
            ticket: Some(request.ticket),
            operation: request.operation.clone(),
        }
    }
}

/// The end of an operation whose last argument is its result.
pub(crate) fn with_result(operation: &Term, result: Term) -> Option<Option<Term>> {
    let given = operation.args().len().saturating_sub(1);
    let args = std::iter::repeat_n(Term::Any, given).chain([result]);
    Some(operation.name().map(|name| Term::literal(name.clone(), args)))
}

impl Environment {
    /// Carries out an operation. Its percepts, and then its [`Notice::Reply`], are added to
    /// [`notices`](Self::notices); the reply comes later if the operation has to wait.
    pub fn perform(&mut self, request: &Request) {
        if let Some(result) = self.begin(request) {
            self.reply(&request.agent, Some(request.ticket), result);
        }
    }

    /// As [`perform`](Self::perform), but there is a [`Notice::Reply`] only if the operation has to wait.
    /// Otherwise this gives its end.
    pub fn begin(&mut self, request: &Request) -> Option<Result<Option<Term>, Failure>> {
        self.dispatch(request).transpose()
    }

    /// Carries out an operation for a caller that cannot wait, and gives its results, if it has any.
    pub fn call(&mut self, agent: &Sym, operation: &Term) -> Result<Option<Term>, Failure> {
        let request =
            Request { agent: agent.clone(), ticket: Ticket::MAX, operation: operation.clone(), scheme: None };
        self.dispatch(&request)?.ok_or_else(|| {
            self.cancel(agent, Some(Ticket::MAX));
            Failure::new(format!("`{operation}` would have to wait"))
                .because(obligo_logic::atom!("would_wait"))
        })
    }

    pub(crate) fn reply(
        &mut self,
        agent: &Sym,
        ticket: Option<Ticket>,
        result: Result<Option<Term>, Failure>,
    ) {
        match (ticket, result) {
            (Some(ticket), result) => {
                self.notices.push((agent.clone(), Notice::Reply(ticket, Box::new(result))))
            }
            (None, Err(failure)) if failure.diagnostics.is_empty() => {
                self.warnings.push(obligo_logic::Diagnostic::warning(format!(
                    "an operation of `{agent}` failed: {failure}"
                )));
            }
            (None, result) => {
                self.warnings.extend(result.err().into_iter().flat_map(|failure| failure.diagnostics))
            }
        }
    }

    fn dispatch(&mut self, request: &Request) -> Outcome {
        let (agent, operation) = (&request.agent, &request.operation);
        let (mut within, mut artifact) = (None, None);
        // They are sorted, so `artifact_id` comes before `artifact_name`.
        for annotation in operation.annotations() {
            match annotation.shape() {
                // As in CArtAgO, an unbound variable names nothing.
                (_, [reference]) if reference.is_variable() => {}
                ("artifact_id" | "artifact_name" | "aid" | "art", [reference, ..]) => {
                    artifact = artifact.or(Some(reference))
                }
                ("wid" | "wsp" | "wsp_id", [reference, ..]) => within = within.or(Some(reference)),
                _ => {}
            }
        }
        let within = within.map(|reference| self.find_workspace(reference, workspace::MAIN)).transpose()?;
        let target = match artifact {
            Some(reference) => self.find_artifact(agent, reference, within)?,
            None => match self.workspace_operation(request, within) {
                Some(outcome) => return outcome,
                None => self.choose(request, within).ok_or_else(|| self.nobody_offers(request))?,
            },
        };
        match self.artifacts[&target].kind {
            Kind::Hosted => self.operate(target, Waiting::of(request)),
            _ => self.board_operation(agent, target, operation).map(Some),
        }
    }

    pub(crate) fn operate(&mut self, id: Id, call: Waiting) -> Outcome {
        if self.artifacts[&id].kind == Kind::Hosted {
            return self.hosted_operation(id, call);
        }
        self.board_operation(&call.agent, id, &call.operation).map(Some)
    }

    /// Of the artifacts that have the operation, one that the agent observes in the operation's namespace
    /// comes first, then one that it observes where it works, then any that it observes. Of boards, that of
    /// the scheme at hand comes first, or one that knows the operation's first argument.
    fn choose(&self, request: &Request, within: Option<Id>) -> Option<Id> {
        let (name, args) = request.operation.shape();
        let offers = |id: &Id| {
            let entry = &self.artifacts[id];
            within.is_none_or(|workspace| entry.workspace == workspace)
                && if let Body::Hosted(hosted) = &entry.body { hosted.offers(name, args.len()) } else { true }
        };
        let boards = boards::offering(&request.operation);
        let kinds = || [Kind::Hosted].iter().chain(boards).copied();
        let best = |candidates: &mut dyn Iterator<Item = Id>| {
            let mut offering = candidates.filter(offers).peekable();
            let first = offering.next()?;
            if self.artifacts[&first].kind == Kind::Hosted || offering.peek().is_none() {
                return Some(first);
            }
            let mut asked = std::iter::once(first).chain(offering).take(MAX_ASKED);
            Some(asked.find(|id| self.knows(*id, &request.operation)).unwrap_or(first))
        };
        let presence = self.presences.get(&request.agent);
        let focused = || presence.into_iter().flat_map(|own| kinds().flat_map(|kind| own.focused(kind)));
        if let Some(namespace) = request.operation.namespace().and_then(Term::name)
            && let Some(id) =
                best(&mut focused().filter(|(_, own)| *own == Some(namespace)).map(|(id, _)| id))
        {
            return Some(id);
        }
        let at_hand = request
            .scheme
            .as_ref()
            .filter(|_| !boards.is_empty())
            .and_then(|scheme| self.find_artifact(&request.agent, &scheme.into(), within).ok());
        if let Some(id) = at_hand.filter(|id| boards.contains(&self.artifacts[id].kind)) {
            return Some(id);
        }
        let observed = best(&mut focused().map(|(id, _)| id)).map(|first| {
            let is_here = |id: &Id| self.joined(&request.agent).last() == Some(&self.artifacts[id].workspace);
            if !boards.is_empty() || is_here(&first) {
                return first;
            }
            focused().map(|(id, _)| id).filter(is_here).find(offers).unwrap_or(first)
        });
        observed.or_else(|| {
            self.joined(&request.agent).iter().rev().chain(&within).find_map(|workspace| {
                let all = &self.workspaces[workspace].by_kind;
                best(&mut kinds().flat_map(|kind| all.range((kind, 0)..=(kind, Id::MAX)).map(|(_, id)| *id)))
            })
        })
    }

    fn nobody_offers(&self, request: &Request) -> Failure {
        let (name, args) = request.operation.shape();
        let built_in =
            || workspace::OPERATIONS.iter().chain(boards::OPERATIONS.iter().map(|(_, usage, _)| usage));
        let functor = |usage: &&'static str| usage.split(['(', '[']).next().unwrap_or(usage);
        let plural = if args.len() == 1 { "" } else { "s" };
        let message = format!(
            "no artifact in the agent's workspaces has an operation `{name}` with {} argument{plural}",
            args.len()
        );
        match built_in().find(|usage| functor(usage) == name) {
            Some(usage) => Failure::new(format!("{message}; the built-in one is {usage}")),
            None => Failure::new(message).suggest(name, built_in().map(functor)),
        }
    }
}
