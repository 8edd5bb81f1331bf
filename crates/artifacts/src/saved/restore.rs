//! From an environment to its saved state, and back.

use std::sync::Arc;

use obligo_logic::{Facts, Source, Sym, Term, Time};
use obligo_norm_engine::{Engine, Work};
use rustc_hash::FxHashMap;

use super::{Detail, Header, Held, Origin, Saved, SavedArtifact};
use crate::boards::Board;
use crate::environment::{Body, Entry, Id, Kind};
use crate::hosted::Hosted;
use crate::workspace::{MAIN, Workspace};
use crate::{Environment, Failure, Organisation};

/// What the artifacts that have been restored leave for the next.
#[derive(Default)]
struct Known<'s> {
    /// The specifications, by their files.
    specs: FxHashMap<Sym, Arc<Organisation>>,
    /// The last board of each kind of group or scheme.
    boards: FxHashMap<&'s Origin, Id>,
}

impl Environment {
    /// Its state between two operations.
    pub fn save(&self) -> Saved {
        let artifact = |id: Id| {
            let engine = self.board(id).map(|board| board.engine.save()).unwrap_or_default();
            let facts =
                Held::from(self.hosted(id).map_or(engine.facts, |own| own.facts.iter().cloned().collect()));
            (
                id,
                SavedArtifact {
                    header: self.header(id),
                    facts,
                    bindings: engine.bindings,
                    next_serial: engine.next_serial,
                    detail: self.detail(id),
                    paused: self.hosted(id).map(|hosted| hosted.queue.calls.clone()).unwrap_or_default(),
                },
            )
        };
        let away = self.presences.iter().filter(|(_, own)| own.joined[..] != [MAIN]);
        let focus = self.presences.iter().flat_map(|(agent, own)| {
            own.focus.iter().map(|(_, id, space)| (agent.clone(), *id, space.clone()))
        });
        Saved {
            next_id: self.next_id,
            workspaces: self
                .workspaces
                .iter()
                .map(|(id, own)| (*id, (own.path.clone(), own.awaited.clone())))
                .collect(),
            artifacts: self.artifacts.keys().copied().map(artifact).collect(),
            joined: away.map(|(agent, own)| (agent.clone(), own.joined.to_vec())).collect(),
            focus: focus.collect(),
        }
    }

    /// Puts a saved state in the place of this one's. Registered types and specifications stay. The
    /// agents' interests and waits are theirs to give again. A stream of changes goes on from that state.
    pub fn restore(&mut self, saved: &Saved, now: Time) -> Result<(), Failure> {
        let Self { files, factories, organisations, changes, .. } = std::mem::take(self);
        *self = Self { files, factories, organisations, now, next_id: saved.next_id, ..Self::default() };
        for (id, (path, awaited)) in &saved.workspaces {
            self.workspaces.insert(*id, Workspace::new(*id, path));
            awaited.iter().for_each(|call| self.await_artifact(*id, call.clone()));
        }
        let mut known = Known::default();
        self.artifacts.reserve(saved.artifacts.len());
        saved.artifacts.iter().try_for_each(|(id, own)| self.restore_artifact(*id, own, &mut known))?;
        saved
            .joined
            .iter()
            .for_each(|(agent, workspaces)| self.presence(agent).joined = workspaces[..].into());
        for (agent, id, namespace) in &saved.focus {
            let kind = self.artifacts.get(id).ok_or_else(|| Failure::new("the saved state is damaged"))?.kind;
            self.presence(agent).focus.insert((kind, *id, namespace.clone()));
            self.enter_audience(agent, *id, namespace.clone());
        }
        self.changes = changes.map(|_| Vec::new());
        Ok(())
    }

    fn restore_artifact<'s>(
        &mut self,
        id: Id,
        saved: &'s SavedArtifact,
        known: &mut Known<'s>,
    ) -> Result<(), Failure> {
        let Header { name, workspace, maker, origin } = saved.header.clone();
        let mut work: Option<Box<Work>> = None;
        let (kind, body) = match origin {
            Origin::Hosted(type_name) => {
                let (state, links) = saved.detail.hosted.clone().unwrap_or_default();
                let mut artifact = self.factory(type_name.as_str())?();
                artifact.load(&state)?;
                let facts: Facts = saved.facts.iter().cloned().collect();
                self.hosted_properties.extend(
                    facts.relations().into_iter().map(|(own, _)| (own.name.clone(), own.arity.into())),
                );
                let hosted = Hosted { facts, links, ..Hosted::new(type_name, artifact) };
                (Kind::Hosted, Body::Hosted(Box::new(hosted)))
            }
            Origin::Spec(file, None) => {
                (Kind::Organisation, Body::Organisation(self.spec(file, known)?, Box::default()))
            }
            Origin::View(scheme, group) => {
                self.board_mut(scheme).into_iter().for_each(|board| board.views.push(id));
                (Kind::Norms, Body::View { scheme, group })
            }
            Origin::Spec(file, Some(scope)) => {
                let (organisation, is_group) = (self.spec(file, known)?, scope.shape().0 == "group");
                let own = organisation.kind(is_group, scope.args().first().unwrap_or(&Term::Nil))?.clone();
                let work = work.insert(self.transaction.work());
                let like = known.boards.insert(&saved.header.origin, id).and_then(|last| self.board(last));
                let board = restore_board(Some((organisation, own)), like, saved, work)?;
                (if is_group { Kind::Group } else { Kind::Scheme }, board)
            }
            Origin::Norms => {
                (Kind::Norms, restore_board(None, None, saved, work.insert(self.transaction.work()))?)
            }
        };
        self.put(id, Entry::new(workspace, name, kind, maker, body));
        saved.paused.iter().for_each(|(serial, own)| self.enqueue(id, *serial, own.clone(), &[Term::Any]));
        work.into_iter().for_each(|work| self.adopt(id, work));
        self.enrol(id, true);
        self.force_all();
        self.commit(&obligo_logic::sym!("clock"));
        Ok(())
    }

    fn spec(&mut self, file: Sym, Known { specs, .. }: &mut Known) -> Result<Arc<Organisation>, Failure> {
        if let Some(known) = specs.get(&file) {
            return Ok(known.clone());
        }
        self.organisation(file.as_str()).inspect(|read| drop(specs.insert(file, read.clone())))
    }

    pub(crate) fn header(&self, id: Id) -> Header {
        let entry = &self.artifacts[&id];
        let origin = match &entry.body {
            Body::Hosted(hosted) => Origin::Hosted(hosted.type_name.clone()),
            Body::Organisation(organisation, _) => {
                Origin::Spec(Sym::new(&organisation.spec.source.name), None)
            }
            Body::Board(board) => board.of.as_ref().map_or(Origin::Norms, |(own, kind)| {
                Origin::Spec(Sym::new(&own.spec.source.name), Some(kind.scope.clone()))
            }),
            Body::View { scheme, group } => Origin::View(*scheme, group.clone()),
        };
        Header { name: entry.name.clone(), workspace: entry.workspace, maker: entry.maker(), origin }
    }

    pub(crate) fn detail(&self, id: Id) -> Detail {
        let loaded =
            self.board(id).and_then(|board| board.loaded.as_ref()).into_iter().flat_map(|loaded| &loaded.0);
        Detail {
            programs: loaded
                .map(|(source, scope)| (source.name.clone(), source.text.clone(), scope.clone()))
                .collect(),
            hosted: self.hosted(id).map(|own| {
                (own.artifact.as_ref().map_or(Term::Nil, |artifact| artifact.save()), own.links.clone())
            }),
        }
    }
}

fn restore_board(
    of: Option<crate::boards::Of>,
    like: Option<&Board>,
    saved: &SavedArtifact,
    work: &mut Work,
) -> Result<Body, Failure> {
    let loaded: Vec<_> = saved
        .detail
        .programs
        .iter()
        .map(|(name, text, scope)| (Source::new(name, text), scope.clone()))
        .collect();
    let compiled;
    let rules = match &of {
        Some((_, kind)) if loaded.is_empty() => &kind.rules,
        _ => {
            compiled = crate::boards::compile(of.as_ref(), &loaded)?;
            &compiled
        }
    };
    let program = (&rules.program, like.map(|board| &board.engine));
    let engine = Engine::load_parts(program, saved.facts.iter(), &saved.bindings, saved.next_serial, work)?;
    let loaded = (!loaded.is_empty()).then(|| Box::new((loaded, rules.clone())));
    Ok(Body::Board(Box::new(Board { loaded, ..Board::new(engine, of) })))
}
