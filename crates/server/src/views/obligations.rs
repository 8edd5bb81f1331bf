//! Obligations, permissions and prohibitions.

use obligo_artifacts::Kind;
use obligo_logic::{Sym, Term, sym};

use crate::model::{Modalities, Obligation, Page, Paging};
use crate::office::{Clerk, Owed, Shelf};
use crate::problem::Outcome;

impl Modalities {
    fn names(self) -> &'static [Sym] {
        static ALL: [Sym; 3] = [sym!("obligation"), sym!("permission"), sym!("prohibition")];
        match self {
            Self::All => &ALL,
            one => &ALL[one as usize..=one as usize],
        }
    }
}

impl Clerk<'_> {
    /// Those of one agent, of one board, or of all.
    pub fn obligations(
        &self,
        (agent, board): (Option<&Sym>, Option<&str>),
        modalities: Modalities,
        paging: Paging,
    ) -> Outcome<Page<Obligation>> {
        let (board, modalities) =
            (board.map(|name| self.find_artifact(name, None)).transpose()?, modalities.names());
        let shelves = match agent {
            Some(agent) => {
                modalities.iter().map(|own| Some(Shelf::Agent(agent.clone(), own.clone()))).collect()
            }
            None => vec![board.map(|own| Shelf::Board(own.id()))],
        };
        let fits = |owed: &&Owed| {
            modalities.contains(&owed.instance.modality().name())
                && board.is_none_or(|own| own.id() == owed.board)
        };
        let most = paging.size()? + 1;
        let on = |shelf: &Option<Shelf>| {
            self.books.ledger.list(shelf.as_ref(), paging.from()).filter(fits).take(most)
        };
        let mut found: Vec<_> = shelves.iter().flat_map(on).collect();
        found.sort_by_key(|owed| owed.number);
        paging.of(found.into_iter().map(|owed| (owed.number, owed)), |owed| self.obligation(owed))
    }

    fn obligation(&self, Owed { number, board, agent, instance, .. }: &Owed) -> Obligation {
        let (environment, aim) = (self.system.environment(), instance.aim());
        let (survey, modality) = (environment.survey(*board), instance.modality().name());
        let scheme = |named: &Term| {
            survey.filter(|own| own.kind() == Kind::Scheme && named.name() == Some(own.name()))
        };
        let (mut mission, mut goal) = (None, None);
        match aim.shape() {
            ("committed", [_, name, of]) => mission = scheme(of).and(name.name()).map(ToString::to_string),
            ("done", [of, name, _]) | ("satisfied", [of, name]) => {
                goal = scheme(of).and_then(|board| self.books.charts.goal(board, name.name()?));
            }
            _ => {}
        }
        let (name, id) =
            (survey.map(|own| own.name().to_string()).unwrap_or_default(), board.handle().to_string());
        let is_of_scheme = mission.is_some() || goal.is_some();
        Obligation {
            number: *number,
            modality: modality.to_string(),
            agent: agent.as_ref().map(ToString::to_string),
            aim: aim.to_string(),
            norm: instance.norm().id.to_string(),
            scheme: is_of_scheme.then(|| name.clone()),
            scheme_id: is_of_scheme.then(|| id.clone()),
            board: name,
            board_id: id,
            deadline: instance.deadline(),
            remaining: instance.deadline().map(|deadline| deadline.saturating_sub(environment.now())),
            mission,
            goal,
            question: Term::literal(modality, [instance.agent(), aim]).to_string(),
        }
    }
}
