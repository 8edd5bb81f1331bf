//! What an agent does: it learns of its obligations, calls operations, and exchanges messages.

use axum::Json;
use axum::http::StatusCode;
use obligo_logic::Sym;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::agents::Agent;
use super::{Answer, Routes};
use crate::extract::{As, Body, Key, Path, Query};
use crate::model::{Call, Called, Letter, MessageView, Modalities, Obligation, Page, Paging, Sent, Wait};
use crate::office::Clerk;
use crate::problem::Outcome;
use crate::session::{Session, wait};

pub fn routes() -> Routes {
    let routes =
        Routes::new().routes(routes!(all_obligations)).routes(routes!(obligations)).routes(routes!(call));
    routes.routes(routes!(withdraw)).routes(routes!(mailbox, send, clear))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Kinds {
    /// By default, obligations.
    modality: Option<Modalities>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Whose {
    agent: Option<String>,
    /// The name or the id of a board.
    board: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "it only describes what `Key` reads")]
struct Retry {
    /// A request with a key that the agent has used gets the first answer again, and does nothing.
    #[param(rename = "Idempotency-Key", min_length = 1, max_length = 200, nullable = false)]
    key: Option<String>,
}

/// List the obligations of all agents, oldest first
#[utoipa::path(get, path = "/v1/obligations", tag = "work", params(Paging, Kinds, Whose), responses(
    (status = 200, description = "A page", body = Page<Obligation>)
))]
async fn all_obligations(
    session: Session,
    Query(paging): Query<Paging>,
    Query(kinds): Query<Kinds>,
    Query(whose): Query<Whose>,
) -> Answer<Page<Obligation>> {
    let (agent, modality) = (whose.agent.as_deref().map(Sym::new), kinds.modality.unwrap_or_default());
    session
        .ask(move |clerk| clerk.obligations((agent.as_ref(), whose.board.as_deref()), modality, paging))
        .await
        .map(Json)
}

/// List or await an agent's obligations, oldest first
#[utoipa::path(get, path = "/v1/agents/{agent}/obligations", tag = "work", params(Agent, Paging, Kinds, Wait), responses(
    (status = 200, description = "A page", body = Page<Obligation>)
))]
async fn obligations(
    As(session, name): As,
    Query(paging): Query<Paging>,
    Query(kinds): Query<Kinds>,
    Query(patience): Query<Wait>,
) -> Answer<Page<Obligation>> {
    let (awaited, modality) =
        ((&name.clone(), wait(patience.wait.unwrap_or(0.0))?), kinds.modality.unwrap_or_default());
    let look = move |clerk: &mut Clerk| {
        clerk.find_agent(&name).and_then(|_| clerk.obligations((Some(&name), None), modality, paging))
    };
    session.watch(awaited, look, |page| !page.items.is_empty()).await.map(Json)
}

/// Call an operation
///
/// Roles are adopted, missions are committed to, and goals are achieved by the operations of boards. The operator
/// acts for nobody in particular as `operator`.
#[utoipa::path(post, path = "/v1/agents/{agent}/operations", tag = "work", params(Agent, Retry), request_body = Call, responses(
    (status = 200, description = "It has ended", body = Called),
    (status = 202, description = "It still waits", body = Called)
))]
async fn call(
    As(session, name): As,
    key: Key,
    Body(call): Body<Call>,
) -> Outcome<(StatusCode, Json<Called>)> {
    let called = session.call(name, call, key).await?;
    Ok((
        if matches!(called, Called::Done { .. }) { StatusCode::OK } else { StatusCode::ACCEPTED },
        Json(called),
    ))
}

/// Withdraw an operation that waits
#[utoipa::path(delete, path = "/v1/agents/{agent}/operations/{key}", tag = "work",
    params(Agent, ("key" = String, Path, description = "The key that its answer gave")),
    responses((status = 204, description = "It is withdrawn"))
)]
async fn withdraw(As(session, name): As, Path((_, key)): Path<(String, String)>) -> Outcome<StatusCode> {
    session.ask(move |clerk| clerk.withdraw(&name, &key)).await.map(|()| StatusCode::NO_CONTENT)
}

/// List or await an outside agent's messages, oldest first
#[utoipa::path(get, path = "/v1/agents/{agent}/messages", tag = "work", params(Agent, Paging, Wait), responses(
    (status = 200, description = "A page", body = Page<MessageView>)
))]
async fn mailbox(
    As(session, name): As,
    Query(paging): Query<Paging>,
    Query(patience): Query<Wait>,
) -> Answer<Page<MessageView>> {
    let awaited = (&name.clone(), wait(patience.wait.unwrap_or(0.0))?);
    session
        .watch(awaited, move |clerk| clerk.messages(&name, paging), |page| !page.items.is_empty())
        .await
        .map(Json)
}

/// Send a message
#[utoipa::path(post, path = "/v1/agents/{agent}/messages", tag = "work", params(Agent, Retry), request_body = Letter, responses(
    (status = 200, description = "It is in its receiver's mailbox", body = Sent)
))]
async fn send(As(session, name): As, key: Key, Body(letter): Body<Letter>) -> Answer<Sent> {
    session.send(name, letter, key).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Through {
    /// The number of the last message to remove.
    through: u64,
}

/// Remove the messages that an outside agent has dealt with
#[utoipa::path(delete, path = "/v1/agents/{agent}/messages", tag = "work", params(Agent, Through), responses(
    (status = 204, description = "They are gone")
))]
async fn clear(As(session, name): As, Query(Through { through }): Query<Through>) -> Outcome<StatusCode> {
    session.ask(move |clerk| clerk.clear_messages(&name, through)).await.map(|()| StatusCode::NO_CONTENT)
}
