//! The routes. Each handler's attribute is also its entry in `/openapi.json`.

mod agents;
mod boards;
mod events;
mod system;
mod work;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde::Serialize;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;

use crate::model::Modalities;
use crate::problem::{self, Code, Outcome, Problem};
use crate::server::Shared;
use crate::{guard, inspector, mcp};

type Routes = OpenApiRouter<Arc<Shared>>;
type Answer<T> = Outcome<axum::Json<T>>;

#[derive(OpenApi)]
#[openapi(
    info(title = "obligo", description = "A running multi-agent system. Outside agents play roles in its organisation."),
    components(schemas(Problem, Modalities)),
    security(("token" = []))
)]
struct Description;

/// Makes an answer that may be large, where that holds up neither the system nor other requests.
async fn aside<T: Serialize>(make: impl FnOnce() -> Outcome<T> + Send + 'static) -> Outcome<Response> {
    let written = tokio::task::spawn_blocking(|| make().map(|body| axum::Json(body).into_response()));
    written.await.map_err(|_| Problem::stopped())?
}

pub fn all(shared: &Arc<Shared>) -> Router {
    let parts = [system::routes(), agents::routes(), work::routes(), boards::routes(), events::routes()];
    let routes = parts.into_iter().fold(Routes::with_openapi(Description::openapi()), Routes::merge);
    let (router, description) = routes.split_for_parts();
    let description = Bytes::from(complete(description).to_json().unwrap_or_default());
    router
        .route("/openapi.json", get(|| async { ([(header::CONTENT_TYPE, "application/json")], description) }))
        .route("/", get(inspector::page))
        .route("/inspector/{*path}", get(inspector::file))
        .route("/mcp", axum::routing::any(mcp::serve))
        .method_not_allowed_fallback(|| async {
            Code::WrongMethod.saying("this route has other methods; see `Allow`")
        })
        .fallback(|| async { Code::NotFound.saying("there is no such route; `/openapi.json` lists them") })
        .layer(axum::middleware::from_fn_with_state(shared.clone(), guard::guard))
        .with_state(shared.clone())
}

/// Adds what all routes share: the token, and the problems.
fn complete(mut description: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    description.info.license = None;
    let problem = |meaning: &str| {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        ResponseBuilder::new().description(meaning).content(problem::MEDIA_TYPE, content).build().into()
    };
    for item in description.paths.paths.values_mut() {
        for operation in [&mut item.get, &mut item.post, &mut item.delete].into_iter().flatten() {
            let responses = &mut operation.responses.responses;
            responses.insert("4XX".to_owned(), problem("Refused; `code` says why"));
            responses.insert("503".to_owned(), problem("The run has ended"));
        }
    }
    description
}
