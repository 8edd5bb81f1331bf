//! `obligo log`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use obligo::artifacts::{Deed, Happening};
use obligo::journal::{self, Folder};
use obligo::logic::Time;
use obligo::{Diagnostic, Term};
use serde_json::{Value, json};

use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Log {
    /// The folder that was given to `obligo run --data`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Show only what this agent owed or did; may be repeated
    #[arg(long, value_name = "NAME")]
    agent: Vec<String>,
    /// Show only this scheme, group or normative board; may be repeated
    #[arg(long, visible_alias = "board", value_name = "NAME")]
    scheme: Vec<String>,
    /// Leave out what came before this time, such as 2026-01-01 or 2026-01-01T09:30:00+01:00
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Time>,
    /// Leave out what came after this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Time>,
    /// Who the entries are for
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object a line
    Json,
}

impl Log {
    pub fn run(self) -> Outcome {
        let times = self.since.unwrap_or(Time::MIN)..=self.until.unwrap_or(Time::MAX);
        if times.is_empty() {
            return Err(Diagnostic::error("`--since` is later than `--until`").into());
        }
        let log = journal::Log::open(Folder::new(&self.folder))?;
        if let Some(dropped) = log.dropped().filter(|dropped| dropped >= times.start()) {
            let time = time_text(dropped);
            report::note(&format!("note: `--keep-history` has dropped entries up to {time}"));
        }
        let (mut out, mut errors) = (BufWriter::new(io::stdout().lock()), Vec::new());
        for entry in log.entries(times) {
            match (entry, self.format) {
                (Err(error), _) => errors.push(error.into()),
                (Ok(entry), _) if !self.admits(&entry) => {}
                (Ok(entry), Format::Text) => writeln!(out, "{}", as_text(&entry))?,
                (Ok(entry), Format::Json) => writeln!(out, "{}", as_json(&entry))?,
            }
        }
        out.flush()?;
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    fn admits(&self, entry: &Happening) -> bool {
        let among = |names: &[String], own: &str| names.is_empty() || names.iter().any(|name| name == own);
        among(&self.agent, &entry.agent.text()) && among(&self.scheme, entry.board.as_str())
    }
}

/// A time as the log shows it, a date with perhaps a time of day in UTC, or milliseconds since 1970.
fn parse_time(text: &str) -> Result<Time, String> {
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?);
    let stamp = text.parse::<Timestamp>().or_else(in_utc).map(Timestamp::as_millisecond).ok();
    // A year on its own is not meant as a moment in the first seconds of 1970.
    let millis = text.parse().ok().filter(|_| text.len() > 8);
    millis.or(stamp).ok_or_else(|| "write a time such as `2026-01-01` or `2026-01-01T09:30:00Z`".to_owned())
}

fn time_text(time: Time) -> String {
    Timestamp::from_millisecond(time).map_or_else(|_| time.to_string(), |stamp| format!("{stamp:.3}"))
}

fn as_text(Happening { time, board, agent, deed, .. }: &Happening) -> String {
    let due = match deed {
        Deed::Instance { deadline: Some(deadline), .. } => format!(" until {}", time_text(*deadline)),
        _ => String::new(),
    };
    format!("{} {}: {}", time_text(*time), Term::from(board), deed.describe(agent, &due))
}

fn as_json(Happening { time, workspace, board, agent, deed }: &Happening) -> Value {
    let texts = |list: &Term| list.items().iter().map(Term::to_string).collect::<Vec<_>>();
    let mut entry = match deed {
        Deed::Instance { norm, aim, deadline, outcome, .. } => json!({
            "state": outcome.as_ref().map_or("active", |own| own.as_str()),
            "norm": norm,
            "aim": aim.to_string(),
            "deadline": deadline.map(time_text),
        }),
        Deed::Sanctioned(norm, what) => json!({ "norm": norm, "sanction": what.to_string() }),
        Deed::Raised(name, args) => json!({ "exception": name.text(), "arguments": texts(args) }),
        Deed::Accounted(name, args) => json!({ "report": name.text(), "arguments": texts(args) }),
        Deed::Role(role, _) => json!({ "role": role.text() }),
        Deed::Mission(mission, _) => json!({ "mission": mission.text() }),
        Deed::Failed(goal) | Deed::Released(goal) => json!({ "goal": goal.text() }),
    };
    entry["time"] = json!(time_text(*time));
    entry["workspace"] = json!(workspace);
    entry["board"] = json!(board);
    entry["agent"] = json!((!agent.is_variable()).then(|| agent.text()));
    entry["event"] = json!(deed.kind());
    entry
}
