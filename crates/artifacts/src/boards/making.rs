//! The organisation board, and how boards come and go.

use std::sync::Arc;

use obligo_logic::{Change, Sym, Term, literal, sym};
use obligo_norm_engine::{Ending, Engine, Event, Work};

use super::{Board, name};
use crate::dispatch::with_result;
use crate::environment::{Body, Entry, Id, Kind, handle};
use crate::organisation::Rules;
use crate::{Environment, Failure, Occurrence, Organisation};

/// Where a new board goes: its workspace, and the organisation board that makes it.
type Site = (Id, Option<Id>);

impl Environment {
    /// `makeArtifact` for the four kinds of board.
    pub(crate) fn make_board(
        &mut self,
        agent: &Sym,
        workspace: Id,
        name: Sym,
        type_name: &str,
        args: &[Term],
    ) -> Result<Id, Failure> {
        let made = match (type_name, args) {
            ("OrgBoard", [file]) => {
                let body = Body::Organisation(self.organisation(&file.text())?, Box::default());
                let id = self.insert(workspace, name, Kind::Organisation, None, body);
                self.trace_new_board(agent, id);
                return Ok(id);
            }
            // JaCaMo's further arguments are about its windows.
            ("GroupBoard" | "SchemeBoard", [file, kind, ..]) => {
                let organisation = self.organisation(&file.text())?;
                self.create(
                    (workspace, None),
                    name,
                    Some((&organisation, type_name == "GroupBoard", &super::name(kind)?)),
                )
            }
            ("NormativeBoard", []) => self.create((workspace, None), name, None),
            _ => {
                let usage = "OrgBoard takes [File], GroupBoard and SchemeBoard take [File, Type], and NormativeBoard takes []";
                return Err(Failure::new(format!(
                    "cannot make `ora4mas.nopl.{type_name}` with {} arguments: {usage}",
                    args.len()
                )));
            }
        };
        let id = made.and_then(|id| self.settle_all(agent).map(|()| id)).inspect_err(|_| self.roll_back())?;
        self.trace_clock(false);
        self.commit(agent);
        self.trace_new_board(agent, id);
        Ok(id)
    }

    pub(super) fn organisation_operation(&mut self, id: Id, written: &Term) -> Result<Option<Term>, Failure> {
        let Entry { body: Body::Organisation(organisation, _), workspace, .. } = &*self.artifacts[&id] else {
            return Ok(None);
        };
        let (organisation, site) = (organisation.clone(), (*workspace, Some(id)));
        let (operation, args) = written.shape();
        let board = name(&args[0])?;
        let (made, has_result) = match operation {
            "createGroup" | "createScheme" => {
                let of = (&organisation, operation == "createGroup", &name(&args[1])?);
                (self.create(site, board.to_name(), Some(of))?, args.len() == 3)
            }
            "createNormativeBoard" => (self.create(site, board.to_name(), None)?, args.len() == 2),
            _ => {
                let kind = if operation == "destroyGroup" { Kind::Group } else { Kind::Scheme };
                return self.destroy(self.sibling(id, kind, &board)?).map(|()| None);
            }
        };
        Ok(with_result(written, handle(made)).flatten().filter(|_| has_result))
    }

    /// A board for a group or a scheme of a specification, or else an empty normative board.
    fn create(
        &mut self,
        (workspace, maker): Site,
        name: Sym,
        of: Option<(&Arc<Organisation>, bool, &Term)>,
    ) -> Result<Id, Failure> {
        self.claim(workspace, &name)?;
        let (kind, of, program) = match of {
            Some((organisation, is_group, type_name)) => {
                let own = organisation.kind(is_group, type_name)?;
                (
                    if is_group { Kind::Group } else { Kind::Scheme },
                    Some((organisation.clone(), own.clone())),
                    own.rules.program.clone(),
                )
            }
            None => (Kind::Norms, None, Rules::compile(&[])?.program),
        };
        let mut work = self.transaction.work();
        let board = Board::new(Engine::new(&program, &mut work), of);
        let id = self.insert(workspace, name.clone(), kind, maker, Body::Board(Box::new(board)));
        self.adopt(id, work);
        self.transaction.made.push(id);
        match kind {
            Kind::Group => self.assert(id, literal!("group_id", name))?,
            Kind::Scheme => self.assert(id, literal!("scheme_id", name))?,
            _ => true,
        };
        Ok(id)
    }

    /// Cuts a board's ties to the others. It goes once the operation stands.
    pub(super) fn destroy(&mut self, id: Id) -> Result<(), Failure> {
        match (&self.artifacts[&id].body, self.artifacts[&id].kind) {
            (Body::Organisation(_, boards), _) => Vec::from_iter(boards.iter().copied())
                .into_iter()
                .rev()
                .try_for_each(|board| self.destroy(board))?,
            (Body::View { .. }, _) => {
                return Err(Failure::new("this board goes when its scheme is removed from its group"));
            }
            (_, Kind::Group) => self.dissolve_group(id)?,
            (_, Kind::Scheme) => {
                for fact in self.facts(id, &literal!("responsible", Term::Any, Term::Any)) {
                    self.retract(self.sibling(id, Kind::Group, &fact.args()[0])?, &fact)?;
                }
            }
            _ => {}
        }
        self.transaction.doomed.push(id);
        Ok(())
    }

    /// `group(Id,Type,Board)`, `scheme(Id,Type,Board)` or `normative_board(Id,Board)`.
    pub(super) fn listing(&self, id: Id) -> Term {
        let entry @ Entry { name, kind, .. } = &*self.artifacts[&id];
        let handle = entry.handle(id);
        match self.board(id).and_then(|board| board.of.as_ref()) {
            Some((_, own)) if *kind == Kind::Group => literal!("group", name, own.id(), handle),
            Some((_, own)) => literal!("scheme", name, own.id(), handle),
            None => literal!("normative_board", name, handle),
        }
    }

    fn list(&mut self, id: Id, change: Change) {
        let observed =
            |maker: &Id| self.artifacts.get(maker).is_some_and(|maker| !maker.audiences.is_empty());
        if let Some(maker) = self.artifacts[&id].maker().filter(observed) {
            self.publish(maker, change, &self.listing(id));
        }
    }

    /// Tells of a board that an operation has made.
    pub(super) fn introduce(&mut self, id: Id) {
        self.report(id, Occurrence::Made);
        self.list(id, Change::Add);
        self.welcome(id);
    }

    /// Removes a board whose ties are cut. Its instances end as inactive.
    pub(super) fn bury(&mut self, id: Id) {
        let Some(entry) = self.artifacts.get(&id) else { return };
        let destroyed = literal!("destroyed", &entry.name);
        self.trace_burial(id);
        self.chronicle_burial(id);
        self.report_burial(id);
        self.enrol(id, false);
        self.signal(id, None, &destroyed);
        self.list(id, Change::Delete);
        self.board(id)
            .map(|board| board.views.clone())
            .into_iter()
            .flatten()
            .for_each(|view| self.bury(view));
        self.remove(id);
    }

    /// Makes the normative board of each group that has become responsible for a scheme.
    pub(super) fn open_views(&mut self, scheme: Id, work: &Work) {
        for group in self.responsibilities(scheme, work, true) {
            let Entry { name, workspace, .. } = &*self.artifacts[&scheme];
            let (name, workspace) = (Sym::new(&format!("{group}.{name}")), *workspace);
            if self.claim(workspace, &name).is_ok() {
                let view = self.insert(workspace, name, Kind::Norms, None, Body::View { scheme, group });
                self.board_mut(scheme).into_iter().for_each(|board| board.views.push(view));
                self.welcome(view);
            }
        }
    }

    /// Removes the normative board of each group that is no longer responsible for a scheme.
    pub(super) fn close_views(&mut self, scheme: Id, work: &Work) {
        for group in self.responsibilities(scheme, work, false) {
            if let Some(view) = self.view(scheme, &group) {
                self.board_mut(scheme)
                    .into_iter()
                    .for_each(|board| board.views.retain(|other| *other != view));
                self.bury(view);
            }
        }
    }

    pub(super) fn view(&self, scheme: Id, group: &Sym) -> Option<Id> {
        let is_it =
            |view: &Id| matches!(&self.artifacts[view].body, Body::View { group: own, .. } if own == group);
        self.board(scheme)?.views.iter().copied().find(is_it)
    }

    /// The groups that an operation has made responsible for a scheme, or relieved of it.
    fn responsibilities(&self, scheme: Id, work: &Work, gained: bool) -> Vec<Sym> {
        let net = changed_responsibilities(work).filter(|fact| {
            self.artifacts[&scheme].kind == Kind::Scheme && self.holds(scheme, fact) == gained
        });
        net.filter_map(|fact| fact.args().first()?.name().cloned()).collect()
    }
}

/// The `responsible` facts that an operation has added or removed.
#[inline]
pub(super) fn changed_responsibilities(work: &Work) -> impl Iterator<Item = &Term> {
    let facts = work.events.iter().filter_map(|event| match event {
        Event::Added(fact) | Event::Removed(fact) => Some(fact),
        _ => None,
    });
    facts.filter(|fact| fact.name() == Some(&sym!("responsible")) && fact.args().len() == 2)
}

/// The annotation that tells observers how an instance ended.
pub(super) fn outcome(ending: Ending) -> Term {
    literal!("outcome", ending.name())
}
