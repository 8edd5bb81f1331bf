//! Questions to a system about its organisation and its agents.

use std::sync::{Arc, OnceLock};

use obligo_agents::{Address, Host};
use obligo_artifacts::{Answer, Explanation, Question, Refused};
use obligo_logic::{Diagnostic, Sym};

use super::{Output, System};
use crate::project::Project;
use crate::replay::no_such_step;

impl System {
    /// Explains a visible fact or its absence, or how things stand with a scheme, a group or an agent, as
    /// [`Environment::why`](obligo_artifacts::Environment::why) does. For an agent it adds its intentions.
    pub fn why(&self, question: &str) -> Result<Explanation, Diagnostic> {
        self.answer(&Question::new(question))
    }

    fn informed(&self, question: &Question) -> Question {
        question.clone().among(self.directory.agents().map(|(_, name)| name.clone()), [])
    }

    fn answer(&self, question: &Question) -> Result<Explanation, Diagnostic> {
        let mut explanation = self.environment.answer(&self.informed(question))?;
        // A board goes before an agent of the same name.
        let name = question.subject();
        if let Some(agent) = self.agent(&name).filter(|_| !self.environment.has_board(&name)) {
            let host =
                Host { environment: &self.environment, directory: &self.directory, loader: &self.loader };
            agent.explain(&host, &mut explanation);
        }
        Ok(explanation)
    }

    #[cold]
    pub(super) fn keep_setback(&mut self, address: Address, setback: Explanation) {
        if let Some(name) = self.directory.name(address) {
            self.environment.note_setback(name, setback);
        }
    }

    /// Gives a warning about a refusal with its explanation, which is looked for only if it is shown.
    #[cold]
    pub(super) fn warn_of_refusal(&mut self, warning: Diagnostic, refused: &Refused) {
        let shown = self.outbox.items.len();
        self.outbox.warn(warning);
        if let Some(Output::Warning(warning)) = self.outbox.items.get_mut(shown) {
            refused.annotate(&self.environment, warning);
        }
    }
}

impl Project {
    /// Runs the project in a system that has not started, up to its end or to the step with the number `at`,
    /// and answers a question there. The steps are those of the run's trace. What agents print is dropped.
    ///
    /// Several steps may be in one round. An answer about an agent is given at the end of that round.
    pub fn why(
        &self,
        system: &mut System,
        question: &Question,
        at: Option<u64>,
    ) -> Result<Answer, Vec<Diagnostic>> {
        let (early, start) = (Arc::new(OnceLock::new()), system.environment.now());
        system.environment.start_memory(Some(question.subject()));
        let agents =
            self.declared.agents.iter().flat_map(|own| (0..own.count()).map(|index| own.instance(index)));
        let boards = self
            .declared
            .organisations
            .iter()
            .flat_map(|own| own.groups.iter().map(|group| &group.board).chain(&own.schemes));
        let question = &question.clone().among(agents, boards.map(|board| Sym::new(board.name.as_str())));
        if let Some(at) = at {
            let (early, question) = (early.clone(), question.clone());
            system.environment.after_step(at, move |environment| {
                early.get_or_init(|| (environment.last_step(), environment.answer(&question)));
            });
        }
        if at != Some(0) {
            self.start(system)?;
        }
        while at != Some(0) && early.get().is_none() && system.step() {
            system.take_output().for_each(drop);
        }
        let last = system.environment.last_step().unwrap_or_default();
        let (after, explanation) = match (at, early.get()) {
            (Some(at @ 1..), None) => return Err(vec![no_such_step(at, last.step, "the run")]),
            (_, Some((after, answer))) if system.agent(&question.subject()).is_none() => {
                (after.clone(), answer.clone())
            }
            _ => (None, system.answer(question)),
        };
        let time = after.as_ref().map_or(system.environment.now() - start, |step| step.time);
        Ok(Answer {
            time,
            after: after.unwrap_or(last),
            explanation: explanation.map_err(|error| vec![error])?,
        })
    }
}
