//! `obligo run`.

use std::num::{NonZeroU8, NonZeroUsize};
use std::path::{Path, PathBuf};

use obligo::artifacts::Unfinished;
use obligo::journal::{Folder, Keeping, Retention};
use obligo::runtime::{self, Output};
use obligo::server::{Office, Server};
use obligo::{Diagnostic, Journal, Options, Project, Sym, System};

use crate::input::{self, Kind, Settings};
use crate::listening::Listening;
use crate::noting::Noting;
use crate::report::{self, Outcome, Stop};
use crate::signals::Signals;
use crate::terminal::{Terminal, TraceFile};

/// How many unfinished boards, and how many waiting intentions, are shown at the end.
const MAX_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Run {
    /// A project (.jcm), its folder, the program of one agent (.asl), or with --listen a specification (.xml)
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
    /// Keep the run in this folder, and resume the one that is there
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// How much history `obligo log` keeps: all, none, an age (30days) or a size (500MB) [default: all]
    #[arg(long, value_name = "LIMIT", requires = "data")]
    keep_history: Option<Retention>,
    /// Resume with the stored sources, settings, seed and clock, even if they have changed
    #[arg(long, requires = "data")]
    as_started: bool,
    /// Crash so many workers, clones and monitors of mirrored agents, at moments that the seed decides
    #[arg(long, value_name = "N", default_value_t)]
    chaos: u64,
    /// Share the mirrored agents among so many local monitors, each with a remote one
    #[arg(long, value_name = "N", default_value = "1")]
    monitors: NonZeroU8,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    listening: Listening,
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
        let (project, files, read) = match self.listening.listen {
            Some(_) => input::served_project(&self.path, &self.settings)?,
            None if Kind::of(&self.path) == Some(Kind::Spec) => {
                let error = Diagnostic::error(format!(
                    "`{}` is a specification, and has no agents to run",
                    self.path.display()
                ));
                return Err(error
                    .help("run a project (.jcm), or add `--listen PORT` for outside agents to play its roles")
                    .into());
            }
            None => input::project(&self.path, "run", &self.settings)?,
        };
        let file = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let server = self.listening.bind(project.declared.name.as_ref().map_or(&file, Sym::as_str))?;
        let signals = Signals::default();
        let (journal, mut system) = match &self.data {
            Some(folder) => self.start_journalled(folder, (&project, &files, read), &signals)?,
            None => {
                self.check(&project, read)?;
                let mut system = project.system(self.options());
                self.equip(&mut system, &signals, false);
                let started = project.start(&mut system);
                self.report_start(&files, started)?;
                (None, system)
            }
        };
        let kept = journal.as_ref().map(Journal::traced_steps);
        let trace = self.trace.as_deref().map(|path| TraceFile::open(path, kept)).transpose()?;
        let mut terminal = Terminal::new(trace, server.is_some());
        let office = server.map(|server| open(server, &mut system, journal.is_some())).transpose()?;
        let take = |output| terminal.take(output);
        let mut status = match (journal, office) {
            (Some(journal), Some(mut office)) => journal.run_with(&mut system, &mut office, take)?,
            (Some(journal), None) => journal.run(&mut system, take)?,
            (None, Some(mut office)) => system.run_with(&mut office, take)?,
            (None, None) => system.run(take)?,
        };
        terminal.take(Output::Pause(0))?;
        match signals.status().filter(|_| system.status().is_none()) {
            Some(signal) => {
                status = signal;
                let next = if self.data.is_some() { "; the same command resumes it" } else { "" };
                report::note(&format!("note: the run was interrupted{next}"));
            }
            None => {
                if status == 0 && system.has_lost_agents() {
                    status = 1;
                }
                self.report_chaos(&system);
                report::show(&unfinished(&system));
                if system.status().is_none() {
                    report::show(&stuck(&system));
                }
            }
        }
        // The process is about to end, and freeing a million agents one by one takes long.
        std::mem::forget(system);
        if status == 0 { Ok(()) } else { Err(Stop::Status(status)) }
    }

    /// Resumes the run in a folder, or starts one there.
    fn start_journalled(
        &self,
        folder: &Path,
        (project, files, read): (&Project, &Noting, Vec<Diagnostic>),
        signals: &Signals,
    ) -> Outcome<(Option<Journal>, System)> {
        let keeping = Keeping { history: self.keep_history.unwrap_or_default(), ..Keeping::default() };
        let mut opening = Journal::open(Folder::new(folder), keeping)?.as_started(self.as_started);
        if self.chaos > 0 {
            opening = opening.with_option("--chaos", self.chaos);
        }
        if self.monitors > NonZeroU8::MIN {
            opening = opening.with_option("--monitors", self.monitors);
        }
        let resumes = opening.resumes();
        if !resumes {
            self.check(project, read)?;
        }
        let mut prepared = opening.prepare(project, &files.own, self.options())?;
        self.equip(&mut prepared.system, signals, resumes);
        let (started, findings) = match prepared.start() {
            Ok((journal, system, warnings)) => (Some((Some(journal), system)), Ok(warnings)),
            Err(findings) => (None, Err(findings)),
        };
        if resumes {
            report::show(&findings?);
            report::note(&format!("note: resuming the run in `{}`", folder.display()));
        } else {
            self.report_start(files, findings)?;
        }
        started.ok_or(Stop::REPORTED)
    }

    /// Shows what was found in the project file. If there is an error, it goes on to find all others.
    fn check(&self, project: &Project, read: Vec<Diagnostic>) -> Outcome {
        if read.iter().any(Diagnostic::is_error) {
            return Err([read, project.check(&mut project.system(self.options()))].concat().into());
        }
        report::show(&read);
        Ok(())
    }

    fn equip(&self, system: &mut System, signals: &Signals, resumes: bool) {
        signals.interrupt(system.bell());
        if self.listening.listen.is_some() && !resumes {
            Server::watch(system);
        }
        system.set_chaos(self.chaos);
        system.set_monitors(self.monitors);
        if self.trace.is_some() {
            system.environment_mut().start_trace();
        }
    }

    fn report_start(&self, files: &Noting, started: Result<Vec<Diagnostic>, Vec<Diagnostic>>) -> Outcome {
        report::show(&files.undecoded());
        report::show(&started?);
        report::show(&files.unused(&self.settings.all));
        Ok(())
    }

    fn report_chaos(&self, system: &System) {
        if self.chaos > 0 && !system.is_mirroring() {
            let warning = Diagnostic::warning("`--chaos` had nothing to crash, since no agent was mirrored");
            report::show(&[warning.help("a `<link>` of type `mirrors` has the players of a role mirrored")]);
        } else if system.chaos_left() > 0 {
            report::note(&format!(
                "note: the run ended with {} of its crashes still to come",
                system.chaos_left()
            ));
        }
    }

    fn options(&self) -> Options {
        let clock = if self.clock == Clock::Real { runtime::Clock::Real } else { runtime::Clock::Virtual };
        Options { clock, seed: self.seed, threads: self.threads.map_or(0, NonZeroUsize::get) }
    }
}

fn open(server: Server, system: &mut System, is_durable: bool) -> Result<Office, Diagnostic> {
    let (link, is_exposed) = (server.link(), server.is_exposed());
    let office = server
        .open(system, is_durable)
        .map_err(|cause| Diagnostic::error(format!("cannot serve the run: {cause}")))?;
    report::note(&format!("listening: the inspector is at {link}"));
    if office.is_paused() {
        report::note("note: the run is paused; the inspector or `POST /v1/system/resume` lets it go on");
    }
    if is_exposed {
        report::note(
            "note: other machines can reach this port, and tokens travel in the clear; put a TLS proxy in front",
        );
    }
    Ok(office)
}

/// The schemes that have not ended, and the obligations that are still open.
fn unfinished(system: &System) -> Vec<Diagnostic> {
    let describe = |board: Unfinished| {
        let what = if board.is_scheme { "the scheme is unfinished" } else { "obligations are still open" };
        let help = Some(system.environment().why_unfinished(&board).causes()).filter(|help| !help.is_empty());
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
