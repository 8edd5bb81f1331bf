//! Real boards for a staffing, on which steps are played as `obligo replay` would.

use std::sync::Arc;

use obligo_artifacts::{Environment, Explanation, Failure, Organisation, Step};
use obligo_logic::{Diagnostic, Sym, Term, Time, literal, sym};

use crate::staffing::Cast;
use crate::{Check, Finding};

/// 2026-01-01T00:00Z. The clock of a search stands at it.
pub(crate) const START: Time = 1_767_225_600_000;

pub(crate) struct Stage {
    pub environment: Environment,
    /// The first step of the preamble that a board refused.
    pub refusal: Option<Failure>,
    steps: Vec<Step>,
    preamble: usize,
}

impl Stage {
    /// Makes the groups and gives out the roles, and lets the outermost group take on the scheme.
    pub fn new(organisation: &Arc<Organisation>, cast: &Cast, traced: bool) -> Self {
        let source = &organisation.spec.source;
        let mut environment = Environment::new(Arc::new(vec![source.clone()]));
        environment.add_organisation(organisation.clone());
        environment.advance(START);
        if traced {
            environment.start_trace();
        }
        let (class, file) = (Term::string("ora4mas.nopl.OrgBoard"), Term::string(&source.name));
        let opening = literal!("makeArtifact", sym!("org"), class, Term::list([file]));
        let refusal = environment.call(&cast.founder, &opening).err();
        let mut stage = Self { environment, refusal, steps: Vec::new(), preamble: 0 };
        stage.staff(cast);
        stage.steps = stage.environment.take_trace();
        stage.preamble = stage.steps.len();
        stage
    }

    fn staff(&mut self, cast: &Cast) {
        let mut call = |agent: &Sym, board: &Sym, operation: Term| {
            let refusal = self.call(agent, board, &operation).err();
            self.refusal = self.refusal.take().or(refusal);
        };
        let (founder, org) = (&cast.founder, &sym!("org"));
        for group in &cast.groups {
            call(founder, org, literal!("createGroup", &group.name, &group.kind));
            if let Some(parent) = &group.parent {
                call(founder, &group.name, literal!("setParentGroup", parent));
            }
        }
        for player in &cast.players {
            for (role, group) in &player.roles {
                call(&player.name, group, literal!("adoptRole", role));
            }
        }
        if let Some((name, kind)) = &cast.scheme {
            call(founder, org, literal!("createScheme", name, kind));
            if let Some(outermost) = cast.groups.first() {
                call(founder, &outermost.name, literal!("addScheme", name));
            }
        }
    }

    pub fn call(&mut self, agent: &Sym, board: &Sym, operation: &Term) -> Result<(), Failure> {
        self.environment.call(agent, &operation.annotated(literal!("artifact_name", board))).map(drop)
    }

    /// A finding whose trace is all the steps so far.
    pub fn into_finding(
        mut self,
        check: Check,
        subject: &Sym,
        diagnostic: Diagnostic,
        explanation: Vec<Explanation>,
    ) -> Finding {
        self.steps.append(&mut self.environment.take_trace());
        Finding {
            check,
            subject: subject.clone(),
            diagnostic,
            trace: self.steps,
            preamble: self.preamble,
            explanation,
        }
    }

    /// Attempts an operation, and says why it is refused.
    pub fn refusal_of(&mut self, agent: &Sym, board: &Sym, operation: &Term) -> Vec<Explanation> {
        Vec::from_iter(self.call(agent, board, operation).err().map(|failure| self.why_refused(&failure)))
    }

    pub fn why_refused(&self, failure: &Failure) -> Explanation {
        self.environment.why_refused(failure).unwrap_or_else(|| Explanation::new(failure.to_string()))
    }

    /// Why each of these facts holds, or does not. Those that cannot be asked about are left out.
    pub fn explain(&self, questions: &[Term]) -> Vec<Explanation> {
        questions.iter().filter_map(|question| self.environment.why(&question.to_string()).ok()).collect()
    }
}
