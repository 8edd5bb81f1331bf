//! The system as a whole.

use std::time::Duration;

use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Answer, Routes};
use crate::extract::{Operator, Query};
use crate::model::{SystemView, Why};
use crate::office::{Clerk, STEPS};
use crate::problem::Outcome;
use crate::session::Session;

pub fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(health)).routes(routes!(metrics)).routes(routes!(system));
    routes.routes(routes!(pause)).routes(routes!(resume)).routes(routes!(step)).routes(routes!(why))
}

/// Whether the server is up
#[utoipa::path(get, path = "/healthz", tag = "system", security(()), responses((status = 200, description = "It is", body = String)))]
async fn health() -> &'static str {
    "ok\n"
}

/// Counters and gauges for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "system", responses(
    (status = 200, description = "In the OpenMetrics format", body = String, content_type = "application/openmetrics-text")
))]
async fn metrics(Operator(session): Operator) -> Outcome<impl IntoResponse> {
    let system = session.ask(|clerk| Ok(clerk.system_view())).await?;
    Ok(([(header::CONTENT_TYPE, crate::metrics::MEDIA_TYPE)], session.shared.metrics.text(&system)))
}

/// The time, counts, and who the caller is
#[utoipa::path(get, path = "/v1/system", tag = "system", responses((status = 200, description = "The system", body = SystemView)))]
async fn system(session: Session) -> Answer<SystemView> {
    session.ask(|clerk| Ok(clerk.system_view())).await.map(Json)
}

fn set_paused(clerk: &mut Clerk, is_paused: bool) -> Outcome<SystemView> {
    clerk.books.set_paused(clerk.system, is_paused);
    Ok(clerk.system_view())
}

/// Stop the agents and the clock
#[utoipa::path(post, path = "/v1/system/pause", tag = "system", responses((status = 200, description = "Paused", body = SystemView)))]
async fn pause(Operator(session): Operator) -> Answer<SystemView> {
    session.ask(|clerk| set_paused(clerk, true)).await.map(Json)
}

/// Go on after a pause
#[utoipa::path(post, path = "/v1/system/resume", tag = "system", responses((status = 200, description = "Running", body = SystemView)))]
async fn resume(Operator(session): Operator) -> Answer<SystemView> {
    session.ask(|clerk| set_paused(clerk, false)).await.map(Json)
}

/// Pause, and run one round
///
/// If no agent has anything to do, the clock goes to the next timer or deadline.
#[utoipa::path(post, path = "/v1/system/step", tag = "system", responses((status = 200, description = "After the round", body = SystemView)))]
async fn step(Operator(session): Operator) -> Answer<SystemView> {
    let asked = session.ask(|clerk| {
        clerk.books.pacer.steps_asked += 1;
        set_paused(clerk, true).map(|_| clerk.books.pacer.steps_asked)
    });
    let asked = asked.await?;
    let look = |clerk: &mut Clerk| Ok((clerk.books.pacer.steps_taken, clerk.system_view()));
    let (_, system) =
        session.watch((&STEPS, Duration::from_secs(60)), look, move |own| own.0 >= asked).await?;
    Ok(Json(system))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// A fact, which may have variables, or the name of a scheme, a group or an agent.
    #[param(example = "enabled(line,G)")]
    question: String,
}

/// Explain a fact, or its absence
#[utoipa::path(get, path = "/v1/why", tag = "system", params(Asked), responses((status = 200, description = "The explanation", body = Why)))]
async fn why(session: Session, Query(Asked { question }): Query<Asked>) -> Answer<Why> {
    session.ask(move |clerk| clerk.why(&question)).await.map(Json)
}
