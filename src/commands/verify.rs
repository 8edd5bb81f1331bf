//! `obligo verify`.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use obligo::artifacts::Step;
use obligo::runtime::trace_text;
use obligo::verify::{
    Bound, Ending, Finding, Headcount, Options, Progress, Report, SchemeReport, Verdict, verify,
};
use obligo::{Organisation, Source, Sym};
use serde_json::{Value, json};

use crate::input;
use crate::report::{self, Format, Outcome, Stop, count};

/// The exit status of a search that gave up.
const GAVE_UP: u8 = 3;

/// How long a search runs before it shows its progress, and between two showings.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Verify {
    /// A Moise specification (.xml), or a project that has one
    spec: PathBuf,
    /// Staff each scheme with this many agents [default: as few as it takes]
    #[arg(long, value_name = "N")]
    agents: Option<NonZero<usize>>,
    /// A formula that must not hold in any state; may be given several times
    #[arg(long, value_name = "FORMULA")]
    never: Vec<String>,
    /// Write the counterexample of the first violation as a trace that `obligo replay` runs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give up on a scheme that has more states than this
    #[arg(long, value_name = "N", default_value_t = Options::default().max_states)]
    max_states: usize,
    /// Give up on a scheme whose search takes more memory than this
    #[arg(long, value_name = "MIB", default_value_t = Options::default().max_memory >> 20)]
    max_memory: usize,
    /// Give up after this long [default: no limit]
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<u64>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let outcome = self.search();
        let (report, doubts) = match (outcome, self.format) {
            (Ok(done), _) => done,
            (Err(findings), Format::Text) => return Err(findings.into()),
            (Err(findings), Format::Json) => {
                let findings: Vec<Value> = findings.iter().map(report::as_json).collect();
                report::print_report(&format!(
                    "{:#}\n",
                    json!({ "verdict": "error", "diagnostics": findings })
                ))?;
                return Err(Stop::REPORTED);
            }
        };
        match self.format {
            Format::Text => {
                report::show(&doubts);
                report::print_report(&as_text(&report, self.agents.map_or(0, NonZero::get)))?;
            }
            Format::Json => {
                let mut all = as_json(&report);
                all["diagnostics"] = doubts.iter().map(report::as_json).collect();
                report::print_report(&format!("{all:#}\n"))?;
            }
        }
        if let Some((file, finding)) =
            self.output.as_ref().zip(report.findings.iter().find(|own| own.is_violation()))
        {
            let text = as_trace(finding, file.parent().unwrap_or(Path::new("")));
            std::fs::write(file, text).map_err(|cause| report::unwritable(file, &cause))?;
        } else if let Some(file) = self.output.as_ref().filter(|file| file.is_file()) {
            let warning =
                format!("nothing was written to `{}`, since no violation was found", file.display());
            report::show(&[obligo::Diagnostic::warning(warning).help("what the file holds is from before")]);
        }
        match report.verdict() {
            Verdict::Verified => Ok(()),
            Verdict::Violated => Err(Stop::REPORTED),
            Verdict::GaveUp => Err(Stop::Status(GAVE_UP)),
        }
    }

    /// The report, and the warnings that reading the specification gave.
    fn search(&self) -> Result<(Report, Vec<obligo::Diagnostic>), Vec<obligo::Diagnostic>> {
        let (source, files) = input::spec(&self.spec, "verify")?;
        let (organisation, doubts) = Organisation::read(&source, &*files);
        let Some(organisation) = organisation else { return Err(doubts) };
        let options = Options {
            agents: self.agents.map(NonZero::get),
            never: self.never.iter().map(|text| Source::new("--never", text)).collect(),
            max_states: self.max_states,
            max_memory: self.max_memory.saturating_mul(1 << 20),
            ..Options::default()
        };
        let (started, is_terminal) = (Instant::now(), io::stderr().is_terminal());
        let mut shown = None;
        let report = verify(&organisation, &options, &mut |progress| {
            let elapsed = started.elapsed();
            if is_terminal && elapsed >= shown.unwrap_or_default() + PAUSE {
                shown = Some(elapsed);
                show_progress(Some((progress, elapsed)));
            }
            self.max_time.is_none_or(|most| elapsed < Duration::from_secs(most))
        });
        shown.inspect(|_| show_progress(None));
        Ok((report?, doubts))
    }
}

/// Replaces the terminal's last line.
fn show_progress(progress: Option<(Progress<'_>, Duration)>) {
    let line = progress.map(|(Progress { scheme, states, pending, memory }, elapsed)| {
        format!(
            "{scheme}: {states} states, {pending} to go on from, {} MiB, {} s",
            memory >> 20,
            elapsed.as_secs()
        )
    });
    // If that fails, there is nowhere left to say so.
    let _ =
        io::Write::write_all(&mut io::stderr(), format!("\r\x1b[K{}", line.unwrap_or_default()).as_bytes());
}

fn as_trace(finding: &Finding, folder: &Path) -> String {
    let said = [&finding.diagnostic.message].into_iter().chain(&finding.diagnostic.help);
    let comments: String = said.flat_map(|text| text.lines()).map(|line| format!("# {line}\n")).collect();
    [comments, trace_text(&finding.trace, folder)].concat()
}

fn names<'n>(all: impl IntoIterator<Item = &'n Sym>) -> Vec<&'n str> {
    all.into_iter().map(Sym::as_str).collect()
}

fn headcount(fewest: Option<Headcount>, ending: Ending) -> String {
    match (fewest, ending) {
        (Some(Headcount { agents, is_least: true }), _) => format!("takes {}", count(agents, "agent")),
        (Some(Headcount { agents, .. }), _) => format!("takes at most {}", count(agents, "agent")),
        (None, Ending::Bound(_)) => "no staffing was found".to_owned(),
        (None, _) => "cannot be staffed".to_owned(),
    }
}

// Writing to a string cannot fail.
fn as_text(report: &Report, asked: usize) -> String {
    let mut text = String::new();
    for group in &report.groups {
        let _ = writeln!(text, "group {}: {}", group.id, headcount(group.fewest, group.ending));
    }
    report.schemes.iter().for_each(|scheme| write_scheme(&mut text, scheme, asked));
    let colour =
        io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    for finding in &report.findings {
        let _ = writeln!(text, "\n{}", finding.diagnostic.render(colour));
        // Of the effects, refusals and missed deadlines are shown.
        let is_telling = |effect: &&String| effect.starts_with('!') || effect.ends_with(" unfulfilled");
        let brief = |step: &Step| Step {
            line: step.line.clone(),
            effects: step.effects.iter().filter(is_telling).cloned().collect(),
        };
        let steps =
            trace_text(&Vec::from_iter(finding.trace[finding.preamble..].iter().map(brief)), Path::new(""));
        let causes: Vec<String> = finding.explanation.iter().map(ToString::to_string).collect();
        for (heading, lines) in [("steps", steps), ("why", causes.join("\n"))] {
            if !lines.is_empty() {
                let _ = writeln!(text, "  {heading}:");
                text.extend(lines.lines().map(|line| format!("    {line}\n")));
            }
        }
    }
    text.push('\n');
    for (subject, bound) in report.bounds() {
        let scheme = report.schemes.iter().find(|own| own.id == *subject && bound == Bound::Values);
        let obstacle = scheme.and_then(|own| own.obstacle.as_ref()).map(|test| format!(": {test}"));
        let advice = obstacle.as_deref().unwrap_or(advice(bound));
        let _ = writeln!(text, "the search of `{subject}` gave up: {bound}{advice}");
    }
    let violations = report.findings.iter().filter(|finding| finding.is_violation()).count();
    let warnings = count(report.findings.len() - violations, "warning");
    let _ = match report.verdict() {
        Verdict::Verified => writeln!(text, "verified, with {warnings}"),
        Verdict::Violated => writeln!(text, "{} and {warnings}", count(violations, "violation")),
        Verdict::GaveUp => writeln!(text, "no verdict: nothing is proved"),
    };
    text
}

fn advice(bound: Bound) -> &'static str {
    match bound {
        Bound::States(_) => " (--max-states)",
        Bound::Memory(_) => " (--max-memory)",
        Bound::Stopped => " (--max-time)",
        _ => "",
    }
}

fn write_scheme(text: &mut String, scheme: &SchemeReport, asked: usize) {
    let _ = writeln!(text, "scheme {}: {}", scheme.id, headcount(scheme.fewest, scheme.ending));
    let cast =
        scheme.players.iter().map(|player| match &names(player.roles.iter().map(|(role, _)| role))[..] {
            [] => player.name.to_string(),
            roles => format!("{} ({})", player.name, roles.join(", ")),
        });
    let extent = match scheme.ending {
        Ending::Complete => "all",
        Ending::Violation => "until a violation was found",
        Ending::Bound(_) => "not all",
    };
    let searched =
        format!("{} and {} ({extent})", count(scheme.states, "state"), count(scheme.steps, "step"));
    let spare = Some(asked.saturating_sub(scheme.players.len()))
        .filter(|spare| *spare > 0 && scheme.fewest.is_some());
    let lines = [
        ("agents", cast.collect::<Vec<_>>().join(", ")),
        ("agents for whom there is no room", spare.map(|spare| spare.to_string()).unwrap_or_default()),
        ("searched", if scheme.states > 0 { searched } else { String::new() }),
        ("missions that nobody is obliged to take", names(&scheme.voluntary).join(", ")),
        ("goals whose failure no policy covers", names(&scheme.uncovered).join(", ")),
    ];
    text.extend(
        lines.iter().filter(|(_, line)| !line.is_empty()).map(|(label, line)| format!("  {label}: {line}\n")),
    );
}

fn as_json(report: &Report) -> Value {
    let part = |id: &Sym, fewest: Option<Headcount>, ending: Ending| {
        json!({
            "id": id.as_str(),
            "agents": fewest.map(|own| own.agents),
            "fewest": fewest.map(|own| own.is_least),
            "complete": ending == Ending::Complete,
            "bound": if let Ending::Bound(bound) = ending { Some(bound.to_string()) } else { None },
        })
    };
    let scheme = |scheme: &SchemeReport| {
        let mut own = part(&scheme.id, scheme.fewest, scheme.ending);
        let players = scheme.players.iter().map(|player| {
            let roles = player
                .roles
                .iter()
                .map(|(role, group)| json!({ "role": role.as_str(), "group": group.as_str() }));
            json!({ "name": player.name.as_str(), "roles": Value::from_iter(roles) })
        });
        own["obstacle"] = json!(scheme.obstacle);
        own["players"] = players.collect();
        (own["states"], own["steps"]) = (scheme.states.into(), scheme.steps.into());
        (own["uncovered"], own["voluntary"]) =
            (names(&scheme.uncovered).into(), names(&scheme.voluntary).into());
        own
    };
    let finding = |finding: &Finding| {
        let mut own = report::as_json(&finding.diagnostic);
        (own["check"], own["subject"]) = (finding.check.name().into(), finding.subject.as_str().into());
        own["explanation"] = json!(finding.explanation);
        own["trace"] = trace_text(&finding.trace, Path::new("")).into();
        own
    };
    json!({
        "verdict": match report.verdict() {
            Verdict::Verified => "verified",
            Verdict::Violated => "violated",
            Verdict::GaveUp => "gave_up",
        },
        "groups": Value::from_iter(report.groups.iter().map(|group| part(&group.id, group.fewest, group.ending))),
        "schemes": Value::from_iter(report.schemes.iter().map(scheme)),
        "findings": Value::from_iter(report.findings.iter().map(finding)),
    })
}
