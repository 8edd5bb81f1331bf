//! Reads the parts of a request. Whatever is wrong with one gives a problem document.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::{self, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use http_body_util::LengthLimitError;
use serde::de::DeserializeOwned;

use crate::problem::{Bound, Code, Outcome, Problem};
use crate::server::Shared;
use crate::session::Session;

pub const MAX_BODY: usize = 1 << 20;
pub const PATIENCE: Duration = Duration::from_secs(30);
const MAX_KEY: usize = 200;

/// The token of a request.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then(|| token.trim())
}

impl FromRequestParts<Arc<Shared>> for Session {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Outcome<Self> {
        let missing = || Code::Unauthorized.saying("this needs the header `Authorization: Bearer TOKEN`");
        let pass = shared.passes.admit(bearer(&parts.headers).ok_or_else(missing)?)?;
        Ok(Self { shared: shared.clone(), pass })
    }
}

/// The session of the operator.
pub struct Operator(pub Session);

impl FromRequestParts<Arc<Shared>> for Operator {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Outcome<Self> {
        let session = Session::from_request_parts(parts, shared).await?;
        session.pass.require_operator().map(|()| Self(session))
    }
}

/// The agent of a route's `{agent}`, for a session that may act as that.
pub struct As(pub Session, pub obligo_logic::Sym);

impl FromRequestParts<Arc<Shared>> for As {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Outcome<Self> {
        #[derive(serde::Deserialize)]
        struct Named {
            agent: String,
        }
        let session = Session::from_request_parts(parts, shared).await?;
        let Path(Named { agent }) = Path::from_request_parts(parts, shared).await?;
        session.pass.as_agent(&agent).map(|agent| Self(session, agent))
    }
}

pub struct Path<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Path<T> {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Outcome<Self> {
        let read = extract::Path::from_request_parts(parts, state).await;
        read.map(|own| Self(own.0)).map_err(|error| Code::Invalid.saying(error.body_text()))
    }
}

pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Outcome<Self> {
        let read = extract::Query::try_from_uri(&parts.uri);
        read.map(|own| Self(own.0)).map_err(|error| Code::Invalid.saying(error.body_text()))
    }
}

/// An `Idempotency-Key`, if one is given.
pub struct Key(pub Option<String>);

impl Key {
    pub fn new(text: Option<&str>) -> Outcome<Self> {
        let fits = |own: &str| {
            (1..=MAX_KEY).contains(&own.len()) && own.chars().all(|c| c.is_ascii() && !c.is_ascii_control())
        };
        match text {
            Some(own) if !fits(own) => {
                Err(Code::Invalid.saying(format!("a key has from 1 to {MAX_KEY} printable ASCII characters")))
            }
            _ => Ok(Self(text.map(str::to_owned))),
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Key {
    type Rejection = Box<Problem>;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Outcome<Self> {
        Self::new(parts.headers.get("idempotency-key").map(|value| value.to_str().unwrap_or_default()))
    }
}

/// A whole body, within the bounds on its size and its time.
pub async fn bytes(body: axum::body::Body) -> Outcome<Bytes> {
    let too_large = || Bound::BodySize.hit(format!("a body has at most {MAX_BODY} bytes"));
    let stated = body.size_hint().exact();
    if stated.is_some_and(|size| size > MAX_BODY as u64) {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, MAX_BODY)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(error))
            if std::error::Error::source(&error).is_some_and(|own| own.is::<LengthLimitError>()) =>
        {
            Err(too_large())
        }
        Ok(Err(error)) => Err(Code::Invalid.saying(format!("the body cannot be read: {error}"))),
        Err(_) => Err(Bound::BodyTime.hit(format!("a body has to arrive within {} s", PATIENCE.as_secs()))),
    }
}

/// A JSON body.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Box<Problem>;

    async fn from_request(request: Request, _: &S) -> Outcome<Self> {
        let bytes = bytes(request.into_body()).await?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map(Self).map_err(|error| match error.to_string() {
            cause if cause.starts_with("recursion limit") => crate::terms::too_deep(),
            cause => Code::Invalid.saying(format!(
                "the body is not the JSON that is expected: {}",
                obligo_artifacts::brief(cause)
            )),
        })
    }
}
