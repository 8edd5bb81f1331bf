//! What every request and every answer goes through.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::problem::{Code, Outcome, quoted};
use crate::server::Shared;

const HEADERS: [(HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];

pub async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let (start, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let mut response = match check_source(request.headers(), &shared.hosts) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    shared.metrics.count(route.as_ref().map_or("", MatchedPath::as_str), response.status(), start.elapsed());
    response
}

/// A page of another site can reach this server only under a name of its own, or with its own `Origin`.
fn check_source(headers: &HeaderMap, known: &[String]) -> Outcome {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let is_known = |name: &str| {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || known.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    if host.contains('@') || !host.parse::<Authority>().is_ok_and(|own| is_known(own.host())) {
        let detail =
            format!("the `Host` {} is not a name of this server; `--allow-host` adds one", quoted(host));
        return Err(Code::Forbidden.saying(detail));
    }
    let is_own = |origin: &str| matches!(origin.split_once("://"), Some(("http" | "https", rest)) if rest.eq_ignore_ascii_case(host));
    match text(header::ORIGIN) {
        Some(origin) if !is_own(origin) => {
            Err(Code::Forbidden.saying(format!("the `Origin` {} is not this server's own", quoted(origin))))
        }
        _ => Ok(()),
    }
}
