//! Agents, their minds, and their clones.

use obligo_agents::{Address, Agent, Outline};
use obligo_logic::{Sym, Term, literal, sym};

use super::{ANY, X};
use crate::model::{
    AgentDetail, AgentView, Casting, Commitment, IntentionView, Mirror, Page, Paging, Search,
};
use crate::office::{Clerk, Shelf};
use crate::problem::Outcome;

const MAX_COMMITMENTS: usize = 100;

impl Clerk<'_> {
    fn agents_on(&self, paging: Paging, search: &Search) -> impl Iterator<Item = (Address, &Sym)> + use<'_> {
        let (first, matches) = (Address::try_from(paging.from()).unwrap_or(Address::MAX), search.matcher());
        self.system.directory().agents_from(first).filter(move |(_, name)| matches(name.as_str()))
    }

    pub fn agents(&self, paging: Paging, search: &Search, outside: Option<bool>) -> Outcome<Page<AgentView>> {
        let fits = |name: &Sym| outside.is_none_or(|wanted| self.grant_of(name).is_some() == wanted);
        let found = self.agents_on(paging, search).filter(|(_, name)| fits(name));
        paging.of(found.map(|own| (own.0.into(), own)), |(address, name)| self.agent_view(address, name))
    }

    fn agent_view(&self, address: Address, name: &Sym) -> AgentView {
        let environment = self.system.environment();
        let casting = |(group, role): (_, Sym)| {
            Some(Casting { role: role.to_string(), group: environment.board_name(group)?.to_string() })
        };
        AgentView {
            name: name.to_string(),
            outside: self.grant_of(name).is_some(),
            mirrored: self.system.mirrored(address).is_some(),
            roles: environment.castings(name).into_iter().filter_map(casting).collect(),
            obligations: self.books.ledger.count(&Shelf::Agent(name.clone(), sym!("obligation"))),
        }
    }

    pub fn agent(&self, name: &Sym) -> Outcome<AgentDetail> {
        let mail = self.system.mailbox(name).map(|mailbox| mailbox.len());
        Ok(AgentDetail {
            agent: self.agent_view(self.find_agent(name)?, name),
            missions: self.commitments(name),
            waiting: self.waiting_keys(name),
            grant: self.grant_of(name).cloned(),
            backlog: mail.or(self.system.agent(name).map(Agent::backlog)).unwrap_or(0),
        })
    }

    /// An agent has missions only in the schemes of its groups.
    fn commitments(&self, agent: &Sym) -> Vec<Commitment> {
        let environment = self.system.environment();
        let schemes = environment.castings(agent).into_iter().flat_map(|(group, _)| {
            let names = environment
                .survey(group)
                .map(|own| own.solutions(&X, &literal!("responsible", ANY, X), usize::MAX));
            names
                .unwrap_or_default()
                .0
                .into_iter()
                .filter_map(move |name| environment.board_beside(group, &name.to_name()))
        });
        let schemes: std::collections::BTreeSet<_> = schemes.collect();
        let commitments = schemes.into_iter().filter_map(|id| environment.survey(id)).flat_map(|scheme| {
            let (missions, _) = scheme.solutions(&X, &literal!("agent_committed", agent, X), MAX_COMMITMENTS);
            missions.into_iter().map(move |mission| Commitment {
                mission: mission.text().into_owned(),
                scheme: scheme.name().to_string(),
                scheme_id: scheme.handle().to_string(),
            })
        });
        commitments.take(MAX_COMMITMENTS).collect()
    }

    /// An outside agent has none here, and neither has a mirrored one in the middle of a takeover.
    fn mind(&self, name: &Sym) -> Outcome<Option<&Agent>> {
        self.find_agent(name).map(|_| self.system.agent(name))
    }

    /// Its own facts, its percepts but for specifications, and then its rules.
    pub fn beliefs(&self, name: &Sym, paging: Paging, search: &Search) -> Outcome<Page<Term>> {
        let (mind, matches) = (self.mind(name)?, search.matcher());
        let fits = |belief: &Term| search.search.is_none() || matches(&belief.to_string());
        let own = |is_fact: bool| {
            let all = mind.into_iter().flat_map(|own| own.beliefs().iter());
            all.filter(move |belief| belief.is_literal() == is_fact && fits(belief)).cloned()
        };
        let most = paging.skipped().saturating_add(paging.size()? + 1);
        let is_listed = |percept: &Term| percept.shape().0 != "specification" && fits(percept);
        let percepts =
            mind.into_iter().flat_map(|_| self.system.environment().percepts(name, most, is_listed));
        paging.among(own(true).chain(percepts).chain(own(false)), |belief| belief)
    }

    pub fn intentions(&self, name: &Sym, paging: Paging) -> Outcome<Page<IntentionView>> {
        let outlines = self.mind(name)?.into_iter().flat_map(|own| own.outlines(paging.skipped()));
        paging.following(outlines, |Outline { goal, waits, stack }| IntentionView { goal, waits, stack })
    }

    pub fn mirrors(&self, paging: Paging, search: &Search) -> Outcome<Page<Mirror>> {
        let agents = self.agents_on(paging, search).take_while(|_| self.system.is_mirroring());
        let pairs = agents.filter_map(|(address, _)| Some((address.into(), self.system.mirrored(address)?)));
        paging.of(pairs, |pair| Mirror {
            worker: pair.worker.to_string(),
            clone: pair.clone.to_string(),
            acting: pair.acting,
            lag: pair.lag,
            monitors: pair.monitors.iter().map(ToString::to_string).collect(),
        })
    }
}
