//! Saved artifacts in a form that has each term once.
//!
//! Schemes of one kind have most of their facts in common. They are read the faster for it, and share those
//! facts in memory afterwards, as they did before they were saved.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use obligo_logic::{Sym, Term, Time};
use obligo_norm_engine::Binding;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Detail, Header, Held, Origin, Saved, SavedArtifact};
use crate::environment::Id;
use crate::waits::Paused;

/// Some of the artifacts of a [`Saved`] environment, to be written and read apart from the rest.
pub struct Artifacts(Vec<(Id, SavedArtifact)>);

impl Artifacts {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Saved {
    /// Takes the artifacts out, in parts of at most so many.
    pub fn take_artifacts(&mut self, most: usize) -> impl Iterator<Item = Artifacts> + use<> {
        let mut all = std::mem::take(&mut self.artifacts).into_iter().peekable();
        std::iter::from_fn(move || all.peek().is_some().then(|| Artifacts(all.by_ref().take(most).collect())))
    }

    /// Puts artifacts back that were [taken](Self::take_artifacts).
    pub fn put_artifacts(&mut self, artifacts: Artifacts) {
        self.artifacts.extend(artifacts.0);
    }
}

/// A norm's id, its ordinal, and the names of its variables.
type Norm = (Sym, u32, Vec<Sym>);

/// The terms, the origins and the norms, and the artifacts that refer to them by position.
type Tables = (Vec<Term>, Vec<Origin>, Vec<Norm>, Vec<Packed>);

#[derive(Serialize, Deserialize)]
struct Packed {
    id: Id,
    name: Sym,
    workspace: Id,
    maker: Option<Id>,
    origin: usize,
    facts: Vec<usize>,
    bindings: Vec<PackedBinding>,
    next_serial: u64,
    detail: Detail,
    paused: BTreeMap<u64, Paused>,
}

#[derive(Serialize, Deserialize)]
struct PackedBinding {
    serial: u64,
    norm: usize,
    values: Vec<usize>,
    holds: bool,
    fired: bool,
    active: bool,
    deadline: Option<Time>,
}

impl Serialize for Artifacts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut terms = IndexSet::<&Term, FxBuildHasher>::default();
        let mut origins = IndexSet::<&Origin, FxBuildHasher>::default();
        let mut norms = IndexSet::<(&Sym, u32, Vec<&Sym>), FxBuildHasher>::default();
        let mut artifacts = Vec::with_capacity(self.0.len());
        for (id, SavedArtifact { header, facts, bindings, next_serial, detail, paused }) in &self.0 {
            let bindings = bindings.iter().map(|(serial, binding)| {
                let Binding { ref norm, ordinal, ref values, holds, fired, active, deadline } = *binding;
                let norm =
                    norms.insert_full((norm, ordinal, values.iter().map(|(name, _)| name).collect())).0;
                let values = values.iter().map(|(_, value)| terms.insert_full(value).0).collect();
                PackedBinding { serial: *serial, norm, values, holds, fired, active, deadline }
            });
            artifacts.push(Packed {
                id: *id,
                name: header.name.clone(),
                workspace: header.workspace,
                maker: header.maker,
                origin: origins.insert_full(&header.origin).0,
                bindings: bindings.collect(),
                facts: facts.iter().map(|fact| terms.insert_full(fact).0).collect(),
                next_serial: *next_serial,
                detail: detail.clone(),
                paused: paused.clone(),
            });
        }
        (terms, origins, norms, artifacts).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Artifacts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (terms, origins, norms, artifacts) = Tables::deserialize(deserializer)?;
        let positions = |own: &Packed| {
            let has_terms = |all: &[usize]| all.iter().all(|at| *at < terms.len());
            let is_whole = |own: &PackedBinding| own.norm < norms.len() && has_terms(&own.values);
            own.origin < origins.len() && has_terms(&own.facts) && own.bindings.iter().all(is_whole)
        };
        if !artifacts.iter().all(positions) {
            return Err(serde::de::Error::custom("an artifact refers to what is not there"));
        }
        let binding = |PackedBinding { serial, norm, values, holds, fired, active, deadline }| {
            let (norm, ordinal, names): &Norm = &norms[norm];
            let values =
                names.iter().zip(values).map(|(name, at)| (name.clone(), terms[at].clone())).collect();
            (
                serial,
                Binding { norm: norm.clone(), ordinal: *ordinal, values, holds, fired, active, deadline },
            )
        };
        let unpack = |own: Packed| {
            let Packed { id, name, workspace, maker, next_serial, detail, paused, .. } = own;
            let header = Header { name, workspace, maker, origin: origins[own.origin].clone() };
            let facts = Held::from(Vec::from_iter(own.facts.iter().map(|at| terms[*at].clone())));
            let bindings = own.bindings.into_iter().map(binding).collect();
            (id, SavedArtifact { header, facts, bindings, next_serial, detail, paused })
        };
        Ok(Self(artifacts.into_iter().map(unpack).collect()))
    }
}
