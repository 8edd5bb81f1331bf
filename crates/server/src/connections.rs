//! Accepts connections, up to a bound, and serves each until the run ends.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::extract::{PATIENCE, bearer};
use crate::problem::Bound;
use crate::server::Shared;

const MAX_HEADERS: usize = 64 << 10;

/// How many connections beyond the bound get one answer at once, and how long each has for that.
const MAX_TURNED_AWAY: usize = 64;
const TURNING_TIME: Duration = Duration::from_secs(2);

/// How long to wait when the process has no file descriptor left for a connection.
const BACK_OFF: Duration = Duration::from_millis(50);

/// Returns when the run has ended and the last answers have been written.
pub async fn accept(listener: TcpListener, routes: Router, shared: Arc<Shared>, most: u32) {
    let [places, spare] = [most as usize, MAX_TURNED_AWAY].map(|count| Arc::new(Semaphore::new(count)));
    let refusal = routes.clone().layer(middleware::from_fn_with_state((shared.clone(), most), turn_away));
    let mut open = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            Some(_) = open.join_next() => continue,
            () = shared.ended() => break,
        };
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(BACK_OFF).await;
            continue;
        };
        if let Ok(place) = places.clone().try_acquire_owned() {
            let (routes, shared) = (routes.clone(), shared.clone());
            open.spawn(async move {
                shared.metrics.connections.inc();
                serve(stream, routes, &shared, true).await;
                shared.metrics.connections.dec();
                drop(place);
            });
        } else if let Ok(place) = spare.clone().try_acquire_owned() {
            let (refusal, shared) = (refusal.clone(), shared.clone());
            open.spawn(async move {
                let _ = tokio::time::timeout(TURNING_TIME, serve(stream, refusal, &shared, false)).await;
                drop(place);
            });
        }
    }
    drop(listener);
    while open.join_next().await.is_some() {}
}

/// Beyond the bound the operator is still served, so that it can end whoever holds all connections.
async fn turn_away(
    State((shared, most)): State<(Arc<Shared>, u32)>,
    request: Request,
    next: Next,
) -> Response {
    if bearer(request.headers()).is_some_and(|token| shared.passes.is_operator(token)) {
        return next.run(request).await;
    }
    Bound::Connections
        .hit(format!("the server has {most} connections; `--max-connections` sets that"))
        .into_response()
}

/// A connection that breaks is its client's business.
async fn serve(stream: TcpStream, routes: Router, shared: &Shared, stays: bool) {
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEADERS)
        .keep_alive(stays);
    let connection = builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    let mut connection = std::pin::pin!(connection);
    tokio::select! {
        biased;
        _ = connection.as_mut() => {}
        () = shared.ended() => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}
