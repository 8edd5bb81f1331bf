//! Events as they come, past ones, and the talk between agents.

use std::convert::Infallible;

use axum::Json;
use axum::http::HeaderMap;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Answer, Routes, aside};
use crate::extract::{Operator, Query};
use crate::feed::HANDFUL;
use crate::model::{Backwards, Event, MessageView, Page, Search};
use crate::problem::{Code, Outcome};
use crate::session::Session;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(events)).routes(routes!(timeline)).routes(routes!(talk))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// The number of the last event that is not wanted. By default the stream starts with the next event.
    after: Option<u64>,
}

/// Follow the events
///
/// Each has its `number` as its id, and its `kind` as its name. An event `gap` says that some are lost to the reader.
#[utoipa::path(get, path = "/v1/events", tag = "events",
    params(Since, ("Last-Event-ID" = Option<u64>, Header, nullable = false, description = "It goes before `after`")),
    responses((status = 200, description = "Server-sent events, whose data is an `Event`", body = String, content_type = "text/event-stream"))
)]
async fn events(
    session: Session,
    Query(since): Query<Since>,
    headers: HeaderMap,
) -> Outcome<impl IntoResponse> {
    let resumed = headers.get("last-event-id").filter(|id| !id.is_empty()).map(|id| {
        let number = id.to_str().ok().and_then(|id| id.parse::<u64>().ok());
        number.ok_or_else(|| Code::Invalid.saying("`Last-Event-ID` is the number of an event"))
    });
    let next = resumed
        .transpose()?
        .or(since.after)
        .map_or_else(|| session.shared.feed.kept().end, |last| last.saturating_add(1));
    // A client that loses the stream before its first event still knows where to resume.
    let opening = sse::Event::default().id((next - 1).to_string());
    let batches = stream::unfold((session, next), |(session, mut next)| async move {
        let batch = follow(&session, &mut next).await?;
        Some((stream::iter(batch), (session, next)))
    });
    let all = stream::iter([opening]).chain(batches.flatten()).map(Ok::<_, Infallible>);
    Ok(Sse::new(all).keep_alive(KeepAlive::default()))
}

/// The next events for a reader, or `None` when the run or its token has ended.
async fn follow(Session { shared, pass }: &Session, next: &mut u64) -> Option<Vec<sse::Event>> {
    // A reader that never has to wait must not keep its thread from the others.
    tokio::task::yield_now().await;
    let mut end = shared.feed.end.subscribe();
    tokio::select! {
        biased;
        _ = end.wait_for(|end| *end != *next) => {}
        () = shared.ended() => return None,
    }
    pass.check().ok()?;
    let entries = shared.feed.read(*next..next.saturating_add(HANDFUL));
    if entries.first().is_none_or(|first| first.number != *next) {
        let kept = shared.feed.kept();
        let resumed = if *next > kept.end { kept.end } else { kept.start };
        let gap = json!({ "kind": "gap", "after": *next - 1, "resumes": resumed });
        *next = resumed;
        return Some(vec![
            sse::Event::default().id((resumed - 1).to_string()).event("gap").data(gap.to_string()),
        ]);
    }
    *next += entries.len() as u64;
    let shown = entries.iter().filter(|entry| entry.is_for(pass)).map(|entry| entry.event());
    let sent = |event: Event| {
        sse::Event::default().id(event.number.to_string()).event(event.kind).json_data(event).ok()
    };
    Some(shown.filter_map(sent).collect())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Kinds of event, with commas between them.
    kind: Option<String>,
    agent: Option<String>,
    /// The name or the id of a board.
    board: Option<String>,
}

/// List past events, newest first
#[utoipa::path(get, path = "/v1/timeline", tag = "events", params(Backwards, Filter, Search), responses(
    (status = 200, description = "A page", body = Page<Event>)
))]
async fn timeline(
    Session { shared, pass }: Session,
    Query(from): Query<Backwards>,
    Query(filter): Query<Filter>,
    Query(search): Query<Search>,
) -> Outcome<Response> {
    let look = move || {
        let (kept, matches) = (shared.feed.kept(), search.matcher());
        let ends =
            (kept.start + 1..=kept.end.min(from.before.unwrap_or(u64::MAX))).rev().step_by(HANDFUL as usize);
        let entries =
            ends.flat_map(|end| shared.feed.read(end.saturating_sub(HANDFUL)..end).into_iter().rev());
        let is_of_kind =
            |kind| filter.kind.as_ref().is_none_or(|kinds| kinds.split(',').any(|own| own.trim() == kind));
        let fits = |event: &Event| {
            (filter.agent.is_none() || filter.agent == event.agent)
                && (filter.board.is_none() || filter.board == event.board || filter.board == event.board_id)
                && matches(&event.text)
        };
        let events = entries
            .filter(|entry| entry.is_for(&pass) && is_of_kind(entry.kind()))
            .map(|entry| entry.event());
        from.paging().of(events.filter(fits).map(|event| (event.number, event)), |event| event)
    };
    aside(look).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Party {
    /// Keeps the messages from this agent and to it.
    agent: Option<String>,
}

/// List the latest messages between all agents, newest first
#[utoipa::path(get, path = "/v1/messages", tag = "events", params(Backwards, Party), responses(
    (status = 200, description = "A page", body = Page<MessageView>)
))]
async fn talk(
    Operator(session): Operator,
    Query(from): Query<Backwards>,
    Query(Party { agent }): Query<Party>,
) -> Answer<Page<MessageView>> {
    let page = session.ask(move |clerk| {
        let found = clerk.system.talk().rev().filter(|(receiver, mail)| {
            from.before.is_none_or(|before| mail.number < before)
                && agent
                    .as_ref()
                    .is_none_or(|own| receiver.as_str() == own || mail.message.sender.as_str() == own)
        });
        from.paging()
            .of(found.map(|own| (own.1.number, own)), |(receiver, mail)| MessageView::of(receiver, mail))
    });
    page.await.map(Json)
}
