//! Each route that reads, in a small system and in large ones.

use crate::office::Office;
use crate::shared::{figure, head, median, row, timed};

const REPEATS: usize = 15;

/// The numbers of agents, each with a group and a scheme, and of goals in a scheme.
const SIZES: [(usize, usize); 3] = [(100, 100), (10_000, 100), (100, 10_000)];

const ROUTES: [&str; 20] = [
    "system",
    "agents",
    "agents?search=nobody",
    "agents/w7",
    "agents/w7/obligations",
    "obligations",
    "obligations?modality=prohibition",
    "groups",
    "groups/w7/players",
    "schemes",
    "schemes/w7_job",
    "schemes/w7_job/goals",
    "schemes/w7_job/layout",
    "artifacts",
    "artifacts/w7_job/properties",
    "why?question=enabled(w7_job,g9)",
    "why?question=w7_job",
    "why?question=obligation(w7,X)",
    "timeline",
    "timeline?search=nothing",
];

pub fn routes() {
    let columns = SIZES.map(|(agents, goals)| {
        let mut office = Office::open(goals, "--max-rate 0");
        (0..agents).for_each(|number| drop(office.worker(&format!("w{number}"))));
        let connection = &mut office.operator.connection;
        let mut once =
            |route| timed(|| assert!(!connection.ask(&format!("/v1/{route}"), "").is_empty())) / 1000.0;
        ROUTES.map(|route| figure(median((0..REPEATS).map(|_| once(route)).collect()), "ms"))
    });
    head(&["`GET`", "100 agents, 100 goals", "10,000 agents", "10,000 goals"]);
    for (at, route) in ROUTES.iter().enumerate() {
        row(&[&format!("`{route}`"), &columns[0][at], &columns[1][at], &columns[2][at]]);
    }
}
