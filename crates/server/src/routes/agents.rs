//! Agents: who there is, what they think, and how they come and go.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use obligo_logic::Sym;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Answer, Routes, aside};
use crate::extract::{As, Body, Operator, Path, Query};
use crate::model::{
    AgentDetail, AgentView, Credentials, Fact, IntentionView, Mirror, Page, Paging, Registration, Search,
};
use crate::problem::{Code, Outcome};
use crate::session::Session;

pub fn routes() -> Routes {
    let routes = Routes::new()
        .routes(routes!(agents, register))
        .routes(routes!(agent, remove))
        .routes(routes!(beliefs));
    routes.routes(routes!(intentions)).routes(routes!(crash)).routes(routes!(mirrors))
}

#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "it only describes what `As` reads")]
pub struct Agent {
    /// The name of an agent. An agent's token allows only its own.
    agent: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Side {
    /// Keeps only the outside agents, or only the inner ones.
    outside: Option<bool>,
}

/// List the agents
#[utoipa::path(get, path = "/v1/agents", tag = "agents", params(Paging, Search, Side), responses(
    (status = 200, description = "A page", body = Page<AgentView>)
))]
async fn agents(
    session: Session,
    Query(paging): Query<Paging>,
    Query(search): Query<Search>,
    Query(side): Query<Side>,
) -> Answer<Page<AgentView>> {
    session.ask(move |clerk| clerk.agents(paging, &search, side.outside)).await.map(Json)
}

/// Register an outside agent
#[utoipa::path(post, path = "/v1/agents", tag = "agents", request_body = Registration, responses(
    (status = 201, description = "Its token", body = Credentials)
))]
async fn register(
    Operator(session): Operator,
    Body(registration): Body<Registration>,
) -> Outcome<(StatusCode, Json<Credentials>)> {
    session.ask(move |clerk| clerk.register(registration)).await.map(|made| (StatusCode::CREATED, Json(made)))
}

/// Show an agent
#[utoipa::path(get, path = "/v1/agents/{agent}", tag = "agents", params(Agent), responses(
    (status = 200, description = "The agent", body = AgentDetail)
))]
async fn agent(As(session, name): As) -> Answer<AgentDetail> {
    session.ask(move |clerk| clerk.agent(&name)).await.map(Json)
}

/// End an agent
///
/// It loses its roles and missions, and its token is void.
#[utoipa::path(delete, path = "/v1/agents/{agent}", tag = "agents", params(Agent), responses((status = 204, description = "It has ended")))]
async fn remove(As(session, name): As) -> Outcome<StatusCode> {
    let removed = session.ask(move |clerk| {
        clerk.find_agent(&name)?;
        clerk.system.remove_agent(&name).map_err(|failure| Code::Conflict.saying(failure.message))
    });
    removed.await.map(|()| StatusCode::NO_CONTENT)
}

/// List an inner agent's beliefs
///
/// Its own facts come first, then its percepts but for specifications, and then its rules.
#[utoipa::path(get, path = "/v1/agents/{agent}/beliefs", tag = "agents", params(Agent, Paging, Search), responses(
    (status = 200, description = "A page", body = Page<Fact>)
))]
async fn beliefs(
    As(session, name): As,
    Query(paging): Query<Paging>,
    Query(search): Query<Search>,
) -> Outcome<Response> {
    let beliefs = session.ask(move |clerk| clerk.beliefs(&name, paging, &search)).await?;
    aside(|| Ok(Page::<Fact>::from(beliefs))).await
}

/// List an inner agent's intentions
#[utoipa::path(get, path = "/v1/agents/{agent}/intentions", tag = "agents", params(Agent, Paging), responses(
    (status = 200, description = "A page", body = Page<IntentionView>)
))]
async fn intentions(As(session, name): As, Query(paging): Query<Paging>) -> Answer<Page<IntentionView>> {
    session.ask(move |clerk| clerk.intentions(&name, paging)).await.map(Json)
}

/// Destroy a mirrored worker, a clone or a monitor
#[utoipa::path(post, path = "/v1/agents/{agent}/crash", tag = "agents", params(Agent), responses(
    (status = 204, description = "It is dead; the next round recovers it")
))]
async fn crash(Operator(session): Operator, Path(name): Path<String>) -> Outcome<StatusCode> {
    let crashed = session.ask(move |clerk| {
        let name = Sym::new(&name);
        let code = if clerk.system.is_taken(&name) { Code::Conflict } else { Code::NotFound };
        clerk.system.crash(&name).map_err(|failure| code.saying(obligo_artifacts::brief(failure)))
    });
    crashed.await.map(|()| StatusCode::NO_CONTENT)
}

/// List the workers and their clones
#[utoipa::path(get, path = "/v1/mirrors", tag = "agents", params(Paging, Search), responses(
    (status = 200, description = "A page", body = Page<Mirror>)
))]
async fn mirrors(
    Operator(session): Operator,
    Query(paging): Query<Paging>,
    Query(search): Query<Search>,
) -> Answer<Page<Mirror>> {
    session.ask(move |clerk| clerk.mirrors(paging, &search)).await.map(Json)
}
