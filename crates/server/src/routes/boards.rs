//! Reading boards and other artifacts.

use axum::Json;
use axum::response::Response;
use obligo_artifacts::Kind;
use obligo_org_spec::draw;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Answer, Routes, aside};
use crate::extract::{Path, Query};
use crate::model::{
    ArtifactDetail, ArtifactView, Fact, GoalView, GroupView, OrganisationView, Page, Paging, Player,
    SchemeDetail, SchemeView,
};
use crate::problem::Outcome;
use crate::session::Session;
use crate::views::Listing;

pub fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(organisations));
    let routes = routes.routes(routes!(groups)).routes(routes!(group)).routes(routes!(players));
    let routes = routes
        .routes(routes!(schemes))
        .routes(routes!(scheme))
        .routes(routes!(goals))
        .routes(routes!(layout));
    routes.routes(routes!(artifacts)).routes(routes!(artifact)).routes(routes!(properties))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Named {
    /// A name, or an id.
    name: String,
}

/// List the organisation boards, oldest first
#[utoipa::path(get, path = "/v1/organisations", tag = "boards", params(Paging, Listing), responses(
    (status = 200, description = "A page", body = Page<OrganisationView>)
))]
async fn organisations(
    session: Session,
    Query(paging): Query<Paging>,
    Query(listing): Query<Listing>,
) -> Answer<Page<OrganisationView>> {
    session.ask(move |clerk| clerk.artifacts(&[Kind::Organisation], paging, listing)).await.map(Json)
}

/// List the groups, oldest first
#[utoipa::path(get, path = "/v1/groups", tag = "boards", params(Paging, Listing), responses(
    (status = 200, description = "A page", body = Page<GroupView>)
))]
async fn groups(
    session: Session,
    Query(paging): Query<Paging>,
    Query(listing): Query<Listing>,
) -> Answer<Page<GroupView>> {
    session.ask(move |clerk| clerk.artifacts(&[Kind::Group], paging, listing)).await.map(Json)
}

/// Show a group
#[utoipa::path(get, path = "/v1/groups/{name}", tag = "boards", params(Named), responses(
    (status = 200, description = "The group", body = GroupView)
))]
async fn group(session: Session, Path(Named { name }): Path<Named>) -> Answer<GroupView> {
    session.ask(move |clerk| clerk.find_artifact(&name, Some(Kind::Group)).map(Into::into)).await.map(Json)
}

/// List a group's players
#[utoipa::path(get, path = "/v1/groups/{name}/players", tag = "boards", params(Named, Paging), responses(
    (status = 200, description = "A page", body = Page<Player>)
))]
async fn players(
    session: Session,
    Path(Named { name }): Path<Named>,
    Query(paging): Query<Paging>,
) -> Answer<Page<Player>> {
    session.ask(move |clerk| clerk.players(&name, paging)).await.map(Json)
}

/// List the schemes, oldest first
#[utoipa::path(get, path = "/v1/schemes", tag = "boards", params(Paging, Listing), responses(
    (status = 200, description = "A page", body = Page<SchemeView>)
))]
async fn schemes(
    session: Session,
    Query(paging): Query<Paging>,
    Query(listing): Query<Listing>,
) -> Answer<Page<SchemeView>> {
    session.ask(move |clerk| clerk.artifacts(&[Kind::Scheme], paging, listing)).await.map(Json)
}

/// Show a scheme
#[utoipa::path(get, path = "/v1/schemes/{name}", tag = "boards", params(Named), responses(
    (status = 200, description = "The scheme", body = SchemeDetail)
))]
async fn scheme(session: Session, Path(Named { name }): Path<Named>) -> Answer<SchemeDetail> {
    session.ask(move |clerk| clerk.find_artifact(&name, Some(Kind::Scheme)).map(Into::into)).await.map(Json)
}

/// List a scheme's goals, parents first
#[utoipa::path(get, path = "/v1/schemes/{name}/goals", tag = "boards", params(Named, Paging), responses(
    (status = 200, description = "A page", body = Page<GoalView>)
))]
async fn goals(
    session: Session,
    Path(Named { name }): Path<Named>,
    Query(paging): Query<Paging>,
) -> Answer<Page<GoalView>> {
    session.ask(move |clerk| clerk.goals(&name, paging)).await.map(Json)
}

/// Place a scheme's goal tree and policies, as `obligo draw` does
#[utoipa::path(get, path = "/v1/schemes/{name}/layout", tag = "boards", params(Named), responses(
    (status = 200, description = "`width`, `height`, `frames`, `nodes` and `edges`, in CSS pixels", body = Object)
))]
async fn layout(session: Session, Path(Named { name }): Path<Named>) -> Outcome<Response> {
    let found = session.ask(move |clerk| {
        let board = clerk.find_artifact(&name, Some(Kind::Scheme))?;
        Ok((board.organisation().cloned(), board.type_name().to_owned()))
    });
    let (organisation, kind) = found.await?;
    aside(move || Ok(organisation.and_then(|own| own.spec.scheme(&kind).map(draw::goal_layout)))).await
}

/// List the artifacts and boards, oldest first
#[utoipa::path(get, path = "/v1/artifacts", tag = "boards", params(Paging, Listing), responses(
    (status = 200, description = "A page", body = Page<ArtifactView>)
))]
async fn artifacts(
    session: Session,
    Query(paging): Query<Paging>,
    Query(listing): Query<Listing>,
) -> Answer<Page<ArtifactView>> {
    session.ask(move |clerk| clerk.artifacts(&Kind::ALL, paging, listing)).await.map(Json)
}

/// Show an artifact or a board
#[utoipa::path(get, path = "/v1/artifacts/{name}", tag = "boards", params(Named), responses(
    (status = 200, description = "The artifact", body = ArtifactDetail)
))]
async fn artifact(session: Session, Path(Named { name }): Path<Named>) -> Answer<ArtifactDetail> {
    session.ask(move |clerk| clerk.find_artifact(&name, None).map(Into::into)).await.map(Json)
}

/// List an artifact's observable properties
#[utoipa::path(get, path = "/v1/artifacts/{name}/properties", tag = "boards", params(Named, Paging), responses(
    (status = 200, description = "A page", body = Page<Fact>)
))]
async fn properties(
    session: Session,
    Path(Named { name }): Path<Named>,
    Query(paging): Query<Paging>,
) -> Outcome<Response> {
    let properties = session.ask(move |clerk| clerk.properties(&name, paging)).await?;
    aside(|| Ok(Page::<Fact>::from(properties))).await
}
