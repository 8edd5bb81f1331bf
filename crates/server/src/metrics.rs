//! What Prometheus is told.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::model::SystemView;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Label = [(&'static str, String); 1];

/// Labels are routes and words of this crate, and never names that users choose.
pub struct Metrics {
    requests: Family<[(&'static str, String); 2], Counter>,
    durations: Family<Label, Histogram, fn() -> Histogram>,
    events: Family<[(&'static str, &'static str); 1], Counter>,
    outcomes: Family<Label, Counter>,
    pub connections: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let (requests, events, outcomes, connections) = Default::default();
        let durations =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(1e-4, 4.0, 10))) as _);
        Self { requests, durations, events, outcomes, connections }
    }
}

impl Metrics {
    pub fn count(&self, route: &str, status: StatusCode, duration: Duration) {
        self.requests
            .get_or_create(&[("route", route.to_owned()), ("status", status.as_str().to_owned())])
            .inc();
        self.durations.get_or_create(&[("route", route.to_owned())]).observe(duration.as_secs_f64());
    }

    pub fn count_event(&self, kind: &'static str) {
        self.events.get_or_create(&[("kind", kind)]).inc();
    }

    pub fn count_outcome(&self, outcome: &str) {
        self.outcomes.get_or_create(&[("outcome", outcome.to_owned())]).inc();
    }

    pub fn text(&self, system: &SystemView) -> String {
        let (mut all, mut text) = (Registry::with_prefix("obligo"), String::new());
        all.register("http_requests", "Requests, by route and status", self.requests.clone());
        all.register(
            "http_request_seconds",
            "The time to an answer, waiting included",
            self.durations.clone(),
        );
        all.register("http_connections", "Open connections", self.connections.clone());
        all.register("events", "Events, by kind", self.events.clone());
        all.register("obligations_ended", "Obligations that have ended, by outcome", self.outcomes.clone());
        all.register("obligations", "Active obligations", ConstGauge::new(system.obligations as i64));
        all.register("agents", "Agents, outside ones included", ConstGauge::new(system.agents as i64));
        all.register("paused", "1 while the system is paused", ConstGauge::new(i64::from(system.paused)));
        all.register("rounds", "Rounds of the scheduler", ConstCounter::new(system.rounds));
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &all);
        text
    }
}
