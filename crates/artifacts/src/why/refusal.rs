//! Why an operation was refused. A refusal notes only where to look, so that it costs next to nothing.

use obligo_logic::inquiry::Way;
use obligo_logic::{Diagnostic, Term};
use obligo_norm_engine::{Event, Origin, Refusal, Work};
use obligo_org_spec::{Phrase, Voice};
use serde::{Deserialize, Serialize};

use super::Explanation;
use super::leads::{Item, ROOM};
use super::scene::Scene;
use crate::environment::Id;
use crate::{Environment, Failure};

/// Where a norm refused an operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    board: Id,
    reason: Term,
    ground: Ground,
    /// The facts that the operation had added to the board by then, or removed.
    changes: Vec<(Term, bool)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ground {
    /// A norm judged this attempt.
    Attempt(Term),
    /// The operation made the condition of a norm true.
    Condition,
    /// The board looked for this fact in vain.
    Lack(Term),
}

impl Refused {
    /// `events` are those of the operation on the board so far.
    #[cold]
    pub(crate) fn failure(refusal: Refusal, board: Id, ground: Ground, events: &[Event]) -> Failure {
        let Refusal::Norm(reason) = &refusal else { return refusal.into() };
        let changes = events.iter().filter_map(|event| match event {
            Event::Added(fact) | Event::Removed(fact) => {
                Some((fact.clone(), matches!(event, Event::Added(_))))
            }
            _ => None,
        });
        let refused = Self { board, reason: reason.clone(), ground, changes: changes.collect() };
        Failure { refused: Some(Box::new(refused)), ..refusal.into() }
    }

    /// Asks the norm again. If the board has changed so that it would now give no such reason, the answer
    /// says so, and has the reason alone.
    pub fn explain(&self, environment: &Environment) -> Explanation {
        let (reason, lead) = (&self.reason, "refused");
        let Some(scene) = environment.scene(self.board) else {
            return Explanation::new(format!("{lead} as `{reason}`, by a board that is no longer there"));
        };
        let changed = (!self.changes.is_empty()).then(|| {
            let (mut engine, work) = (scene.account.engine().clone(), &mut Work::default());
            // All of this has been done once, and is expected to end in the same refusal.
            for (fact, added) in &self.changes {
                let _ = if *added { engine.assert(work, fact.clone()) } else { engine.retract(work, fact) };
            }
            let _ = engine.settle(work, environment.now);
            engine
        });
        let scene = match &changed {
            Some(engine) => Scene { is_real: false, ..environment.scene_with(scene.id, engine) },
            None => scene,
        }
        .mending(true);
        let attempt = if let Ground::Attempt(attempt) = &self.ground { Some(attempt) } else { None };
        let found = scene.account.refusals(attempt).into_iter().find(|(_, own, _)| own == reason);
        let is_found = found.is_some();
        let mut item = scene.refusal(lead, reason, found.map(|(origin, _, way)| (origin, way)));
        if let Ground::Lack(fact) = &self.ground {
            item = item.because(|| scene.literal(fact.clone(), false));
        } else if let Some(causes) = item.causes.take_if(|_| is_found && changed.is_some()) {
            item = item.because(|| vec![scene.item("had it been accepted:").because(causes).lead()]);
        }
        item.tell(ROOM / 2)
    }

    /// Puts the explanation before the help of a finding that reports the refusal.
    pub fn annotate(&self, environment: &Environment, finding: &mut Diagnostic) {
        let help = finding.help.take().map(|help| format!("\n{help}")).unwrap_or_default();
        finding.help = Some(format!("{}{help}", self.explain(environment)));
    }
}

impl Environment {
    /// Why a norm refused an operation; `None` for any other failure. See [`Refused::explain`].
    pub fn why_refused(&self, failure: &Failure) -> Option<Explanation> {
        Some(failure.refused.as_ref()?.explain(self))
    }
}

impl<'e> Scene<'e> {
    /// A statement that starts with `lead` and gives a reason, with the norm and what that rests on.
    pub fn refusal(self, lead: &str, reason: &Term, grounds: Option<(Origin, Way)>) -> Item<'e> {
        let is_users = grounds.as_ref().is_some_and(|(origin, _)| self.written(origin, None).is_some());
        let mut item = match Phrase::of_reason(reason).filter(|_| !is_users && self.organisation().is_some())
        {
            Some(phrase) => self.phrased(&phrase),
            None => self.item(""),
        };
        item.line.text = match item.line.text.as_str() {
            "" => format!("{lead} as `{reason}`"),
            text => format!("{lead} as `{}`: {text}", reason.shape().0),
        };
        let mut item = item.of(reason, true);
        let Some((origin, mut way)) = grounds else {
            return item
                .because(move || vec![self.item(format!("`{}` has changed since", self.name())).lead()]);
        };
        way.claims.retain(|claim| is_users || !Phrase::is_beside_the_point(reason, &claim.formula));
        let cited = self.cite("by {}", &origin, &way.values);
        item.line.norm.clone_from(&cited.line.norm);
        item.because(move || {
            let mut leads = self.way(&origin, way.clone(), true);
            if leads.is_empty() {
                let is_aside = |own: Phrase| matches!(own.voice, Voice::Aside(_));
                let asides = way
                    .claims
                    .into_iter()
                    .filter(|claim| Phrase::of(&claim.formula, claim.holds).is_some_and(is_aside));
                leads.extend(asides.flat_map(|claim| self.owning(true).claim(claim, None)));
            }
            is_users.then(|| cited.lead()).into_iter().chain(leads).collect()
        })
    }
}
