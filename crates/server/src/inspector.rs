//! Serves the inspector's files, which are part of the binary.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use crate::extract::Path;
use crate::problem::{Code, Outcome};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/inspector");

const POLICY: &str = "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

pub async fn page() -> Outcome<Response> {
    file(Path("index.html".to_owned())).await
}

pub async fn file(Path(path): Path<String>) -> Outcome<Response> {
    let media_type = match path.rsplit('.').next() {
        Some("html") => Some("text/html; charset=utf-8"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let (file, media_type) = FILES
        .get_file(&path)
        .zip(media_type)
        .ok_or_else(|| Code::NotFound.saying("there is no such file"))?;
    let headers = [(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, POLICY)];
    Ok((headers, file.contents()).into_response())
}
