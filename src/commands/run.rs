//! `obligo run`.

use std::fs::File;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use obligo::artifacts::Unfinished;
use obligo::logic::describe_duration;
use obligo::runtime::{self, Output, trace_text};
use obligo::{Diagnostic, Options, System};

use crate::input::{self, Kind, Settings};
use crate::report::{self, Outcome, Stop};

/// How many unfinished boards, and how many lines about each, are shown at the end.
const MAX_LISTED: usize = 20;

/// The first pause of at least so many milliseconds is explained.
const LONG_PAUSE: i64 = 30_000;

#[derive(clap::Args)]
pub struct Run {
    /// A project (.jcm), its folder, or the program of one agent (.asl)
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Which time waits and deadlines are in
    #[arg(long, value_enum, default_value_t)]
    clock: Clock,
    /// Seed all chance
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Run agents on at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Write the organisation's operations to this .trace file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Clock {
    /// The time of day
    #[default]
    Real,
    /// Jumps to the next timer whenever all agents are idle
    Virtual,
}

impl Run {
    pub fn run(self) -> Outcome {
        let (project, files, read) = input::project(&self.path, "run", &self.settings)?;
        let mut system = project.system(self.options());
        if read.iter().any(Diagnostic::is_error) {
            return Err([read, project.check(&mut system)].concat().into());
        }
        report::show(&read);
        if self.trace.is_some() {
            system.environment_mut().start_trace();
        }
        let started = project.start(&mut system);
        report::show(&files.undecoded());
        report::show(&started?);
        report::show(&files.unused(&self.settings.all));
        let trace = self.trace.as_deref().map(TraceFile::create).transpose()?;
        let mut terminal = Terminal {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            trace,
            has_paused: false,
        };
        let status = system.run(|output| terminal.take(output))?;
        terminal.out.flush()?;
        report::show(&unfinished(&system));
        if system.status().is_none() {
            report::show(&stuck(&system));
        }
        // The process is about to end, and freeing a million agents one by one takes long.
        std::mem::forget(system);
        if status == 0 { Ok(()) } else { Err(Stop::Status(status)) }
    }

    fn options(&self) -> Options {
        let clock = if self.clock == Clock::Real { runtime::Clock::Real } else { runtime::Clock::Virtual };
        Options { clock, seed: self.seed, threads: self.threads.map_or(0, NonZeroUsize::get) }
    }
}

struct TraceFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> TraceFile<'a> {
    fn create(path: &'a Path) -> Result<Self, Diagnostic> {
        if Kind::of(path).is_some_and(|kind| kind != Kind::Trace) {
            let error = Diagnostic::error(format!("`{}` is not the name of a trace", path.display()));
            return Err(error.help("`--trace` names the file to write, such as `run.trace`"));
        }
        let file = File::create(path).map_err(|cause| report::unwritable(path, &cause))?;
        Ok(Self { path, file })
    }
}

/// Where the output of a run goes. It is buffered, and written out whenever the system is idle.
struct Terminal<'a> {
    out: BufWriter<StdoutLock<'static>>,
    trace: Option<TraceFile<'a>>,
    has_paused: bool,
}

impl Terminal<'_> {
    fn take(&mut self, output: Output) -> Outcome {
        match output {
            Output::Line(speaker, text) => writeln!(self.out, "[{speaker}] {text}")?,
            Output::Warning(warning) => {
                self.out.flush()?;
                report::show(&[warning]);
            }
            Output::Traced(steps) => {
                if let Some(TraceFile { path, file }) = &mut self.trace {
                    let text = trace_text(&steps, path.parent().unwrap_or(Path::new("")));
                    file.write_all(text.as_bytes()).map_err(|cause| report::unwritable(path, &cause))?;
                }
            }
            Output::Pause(length) => {
                self.out.flush()?;
                if length >= LONG_PAUSE && !std::mem::replace(&mut self.has_paused, true) {
                    report::note(&format!(
                        "note: all agents are idle, and the next timer or deadline is in {}; `--clock virtual` skips such waits",
                        describe_duration((length + 999) / 1000 * 1000)
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The schemes that have not ended, and the obligations that are still open.
fn unfinished(system: &System) -> Vec<Diagnostic> {
    let describe = |board: Unfinished| {
        let what = if board.is_scheme { "the scheme is unfinished" } else { "obligations are still open" };
        let owed = board.obligations.iter().map(|obligation| {
            let term = obligation.term();
            format!("`{}` still owes `{}`", term.args()[0], term.args()[2])
        });
        let mut lines: Vec<_> = board.obstacles.iter().cloned().chain(owed).collect();
        if let Some(more) = lines.len().checked_sub(MAX_LISTED).filter(|more| *more > 0) {
            lines.splice(MAX_LISTED.., [format!("and {more} more")]);
        }
        let help = (!lines.is_empty()).then(|| lines.join("\n"));
        Diagnostic { help, ..Diagnostic::warning(format!("`{}`: {what}", board.board)) }
    };
    let boards = system.environment().unfinished();
    let more = boards.len().saturating_sub(MAX_LISTED);
    let rest = (more > 0).then(|| Diagnostic::warning(format!("{more} more boards are unfinished")));
    boards.into_iter().take(MAX_LISTED).map(describe).chain(rest).collect()
}

/// The intentions that still wait, when nothing more can happen.
fn stuck(system: &System) -> Vec<Diagnostic> {
    let mut all = system.stuck_intentions();
    let listed: Vec<_> = all.by_ref().take(MAX_LISTED).collect();
    let rest = all.next().map(|_| Diagnostic::warning("more intentions still wait"));
    listed.into_iter().chain(rest).collect()
}
