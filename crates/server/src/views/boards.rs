//! Artifacts, and the boards among them.

use obligo_artifacts::{Kind, Survey};
use obligo_logic::{Sym, Term, atom, literal, nearest};
use obligo_org_spec::MIRRORING;
use serde::Deserialize;
use utoipa::IntoParams;

use super::goals::{given, scheme_of};
use super::{ANY, FEW, X, Y, Z, texts};
use crate::model::{
    ArtifactDetail, ArtifactView, GroupView, OrganisationView, Page, Paging, Player, Post, SchemeDetail,
    SchemeView, Search,
};
use crate::office::Clerk;
use crate::problem::{Code, Outcome, quoted};

/// A bound from this number up stands for none.
const UNBOUNDED: f64 = u32::MAX as f64;

/// Which artifacts are listed.
#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Listing {
    /// Keeps the names that contain this text, in capitals or not.
    search: Option<String>,
    /// Whether the boards of the built-in mirroring organisation are listed too.
    mirroring: Option<bool>,
}

fn word(kind: Kind) -> &'static str {
    match kind {
        Kind::Hosted => "artifact",
        Kind::Organisation => "organisation",
        Kind::Group => "group",
        Kind::Scheme => "scheme",
        Kind::Norms => "norms",
    }
}

impl From<Survey<'_>> for ArtifactView {
    fn from(artifact: Survey) -> Self {
        Self {
            id: artifact.handle().to_string(),
            name: artifact.name().to_string(),
            workspace: artifact.workspace().to_owned(),
            kind: word(artifact.kind()),
            type_name: artifact.type_name().to_owned(),
        }
    }
}

impl From<Survey<'_>> for ArtifactDetail {
    fn from(artifact: Survey) -> Self {
        Self { artifact: artifact.into(), operations: artifact.operations() }
    }
}

impl From<Survey<'_>> for OrganisationView {
    fn from(board: Survey) -> Self {
        let spec = || board.organisation().into_iter().map(|own| &own.spec);
        Self {
            artifact: board.into(),
            group_types: spec().flat_map(|own| own.groups()).map(|group| group.id.to_string()).collect(),
            scheme_types: spec().flat_map(|own| &own.schemes).map(|scheme| scheme.id.to_string()).collect(),
        }
    }
}

/// Each role or mission, from a query for its bounds and one for those who hold it.
fn posts(board: Survey, bounds: &Term, held: impl Fn(&Term) -> Term) -> Vec<Post> {
    let post = |found: Term| {
        let [name, min, max] = found.args() else { return None };
        let (agents, count) = board.solutions(&X, &held(name), FEW);
        let max = max.as_number().filter(|max| *max < UNBOUNDED).map(|max| max as u32);
        Some(Post {
            name: name.text().into_owned(),
            min: min.as_number()? as u32,
            max,
            count,
            agents: texts(agents),
        })
    };
    board.solutions(bounds, bounds, usize::MAX).0.into_iter().filter_map(post).collect()
}

impl From<Survey<'_>> for GroupView {
    fn from(board: Survey) -> Self {
        let (schemes, scheme_count) = board.solutions(&X, &literal!("responsible", ANY, X), FEW);
        Self {
            artifact: board.into(),
            well_formed: board.holds(&atom!("group_formed")),
            parent: texts(board.solutions(&X, &literal!("group_parent", X), 1).0).pop(),
            roles: posts(board, &literal!("role_bounds", X, Y, Z), |role| literal!("play", X, role, ANY)),
            schemes: texts(schemes),
            scheme_count,
        }
    }
}

impl From<Survey<'_>> for SchemeView {
    fn from(board: Survey) -> Self {
        let root = scheme_of(board).and_then(|scheme| Some(&scheme.goals[scheme.root?].id));
        Self {
            artifact: board.into(),
            well_formed: board.holds(&atom!("scheme_formed")),
            finished: root.is_some_and(|root| board.holds(&literal!("goal_passed", root))),
            groups: texts(board.solutions(&X, &literal!("responsible", X, ANY), usize::MAX).0),
        }
    }
}

impl From<Survey<'_>> for SchemeDetail {
    fn from(board: Survey) -> Self {
        let missions =
            posts(board, &literal!("mission_bounds", X, Y, Z), |own| literal!("agent_committed", X, own));
        Self { scheme: board.into(), missions, reports: given(board, Y) }
    }
}

impl Clerk<'_> {
    /// The one artifact, or the one of a kind, that has this name, `WORKSPACE/NAME` or id.
    pub fn find_artifact(&self, name: &str, kind: Option<Kind>) -> Outcome<Survey<'_>> {
        let environment = self.system.environment();
        let mut found = environment.survey_named(&Sym::new(name));
        if let Some((place, own)) = name.rsplit_once('/').filter(|_| found.is_empty()) {
            found = environment.survey_named(&Sym::new(own));
            found.retain(|own| own.workspace() == place || own.workspace().ends_with(&format!("/{place}")));
        }
        found.retain(|own| kind.is_none_or(|kind| own.kind() == kind));
        match found[..] {
            [one] => Ok(one),
            [] => {
                let kinds = kind.as_ref().map_or(&Kind::ALL[..], std::slice::from_ref);
                let known = environment.survey_all(kinds, 0).take(1000).map(|own| own.name().as_str());
                let advice =
                    nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Err(Code::NotFound.saying(format!(
                    "there is no {} {}{advice}",
                    kind.map_or("artifact", word),
                    quoted(name)
                )))
            }
            _ => {
                let all = found.iter().take(FEW).map(|own| format!("`{}/{}`", own.workspace(), own.name()));
                let all = all.collect::<Vec<_>>().join(", ");
                Err(Code::Conflict
                    .saying(format!("several workspaces have {}; give an id, or one of {all}", quoted(name))))
            }
        }
    }

    pub fn artifacts<T>(&self, kinds: &[Kind], paging: Paging, listing: Listing) -> Outcome<Page<T>>
    where
        T: for<'e> From<Survey<'e>>,
    {
        let matches = Search { search: listing.search }.matcher();
        let is_built_in =
            |own: &Survey| own.organisation().is_some_and(|own| own.spec.source.name.ends_with(MIRRORING));
        let all = self.system.environment().survey_all(kinds, paging.from());
        let found = all.filter(|own| {
            (listing.mirroring == Some(true) || !is_built_in(own)) && matches(own.name().as_str())
        });
        paging.of(found.map(|own| (own.number(), own)), T::from)
    }

    pub fn properties(&self, name: &str, paging: Paging) -> Outcome<Page<Term>> {
        paging.following(
            self.find_artifact(name, None)?.properties(paging.skipped(), paging.size()? + 1),
            |own| own,
        )
    }

    pub fn players(&self, name: &str, paging: Paging) -> Outcome<Page<Player>> {
        let (group, play) = (self.find_artifact(name, Some(Kind::Group))?, literal!("play", X, Y, Z));
        let (plays, _) = group.solutions(&play, &play, paging.skipped().saturating_add(paging.size()? + 1));
        let text = |play: &Term, at: usize| play.args()[at].text().into_owned();
        paging.among(&plays, |play| Player { agent: text(play, 0), role: text(play, 1) })
    }
}
