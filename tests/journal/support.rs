//! Projects to journal, and ways to run them.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Arc;
use std::time::Duration;

use obligo::artifacts::Happening;
use obligo::journal::{Error, Keeping, Log, Volume};
use obligo::{Diagnostic, Journal, Options, Output, Project, Source, System};

use crate::folder::Folder;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("works/", $name)))),*] };
}

/// The project in `works/`. It ends with status 3.
pub const WORKS: &[(&str, &str)] = files![
    "main.jcm",
    "site.jcm",
    "boss.asl",
    "hand.asl",
    "clerk.asl",
    "common.asl",
    "works.xml",
    "stores.xml",
    "Till.rhai"
];

macro_rules! auction {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../specs/auction/", $name)))),*] };
}

pub const AUCTION: &[(&str, &str)] =
    auction!["main.jcm", "src/org/auction.xml", "src/agt/auctioneer.asl", "src/agt/bidder.asl"];

/// Batches only when asked for, and many snapshots and files of history.
pub const EAGER: Keeping =
    Keeping { history: obligo::journal::Retention::All, interval: Duration::MAX, compact_after: 3000 };

/// After so many steps, [`WORKS`] is in its second job.
pub const MIDWAY: usize = 40;

/// A project in memory. The first file is its own.
pub fn project(files: &[(&str, &str)]) -> (Project, Arc<Source>) {
    let files: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    let main = files[0].clone();
    let (project, findings) = Project::read(&main, Arc::new(files), &[]);
    assert_eq!(findings, []);
    (project, main)
}

/// Starts or resumes a project on the virtual clock.
pub fn start(
    volume: impl Volume + 'static,
    files: &[(&str, &str)],
    keeping: Keeping,
) -> Result<(Journal, System), Vec<Diagnostic>> {
    let (project, main) = project(files);
    let prepared = Journal::open(volume, keeping)?.prepare(&project, &main, Options::default())?;
    let (journal, system, warnings) = prepared.start()?;
    if warnings.is_empty() { Ok((journal, system)) } else { Err(warnings) }
}

pub fn lines(output: impl IntoIterator<Item = Output>) -> Vec<String> {
    let line = |output| match output {
        Output::Line(speaker, text) => Some(format!("[{speaker}] {text}")),
        Output::Warning(warning) => panic!("{warning}"),
        _ => None,
    };
    output.into_iter().filter_map(line).collect()
}

/// Takes at most so many steps, with a commit after every other one, and shows the lines that come out. Says
/// whether the system goes on.
pub fn drive(
    (journal, system): &mut (Journal, System),
    steps: usize,
    shown: &mut Vec<String>,
) -> Result<bool, Error> {
    for step in 1..=steps {
        let goes_on = journal.step(system)?;
        if step % 2 == 0 || !goes_on {
            journal.sync(system)?;
            shown.extend(lines(journal.take_output()));
            journal.mark_shown();
        }
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn history(volume: impl Volume + 'static) -> Result<Vec<Happening>, Error> {
    Log::open(volume)?.entries(i64::MIN..=i64::MAX).collect()
}

/// Checks that each run has printed a stretch of the expected lines, and that no line was left out.
#[track_caller]
pub fn assert_at_least_once(runs: &[Vec<String>], expected: &[String], context: &str) {
    let mut covered = 0;
    for run in runs.iter().filter(|run| !run.is_empty()) {
        let from = expected.iter().position(|line| *line == run[0]);
        let from = from.unwrap_or_else(|| panic!("{context}: `{}` is not expected", run[0]));
        assert!(from <= covered, "{context}: `{}` was never printed", expected[covered]);
        assert_eq!(Some(&run[..]), expected.get(from..from + run.len()), "{context}");
        covered = covered.max(from + run.len());
    }
    assert_eq!(covered, expected.len(), "{context}: the last lines were never printed");
}

/// A run of the command that is going on. It is killed when dropped.
pub struct Running {
    child: Child,
    out: BufReader<ChildStdout>,
}

impl Running {
    pub fn new(folder: &Folder, arguments: &str) -> Self {
        let mut child =
            folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { out: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Starts the command, and waits for it to print this line.
    #[track_caller]
    pub fn until(folder: &Folder, arguments: &str, line: &str) -> Self {
        let mut running = Self::new(folder, arguments);
        assert!(std::iter::from_fn(|| running.line()).any(|own| own == line), "it never printed `{line}`");
        running
    }

    pub fn line(&mut self) -> Option<String> {
        (&mut self.out).lines().next().map(Result::unwrap)
    }

    #[cfg(unix)]
    pub fn signal(self, name: &str) -> Self {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the end, and gives the exit status, the rest of the output, and the errors.
    pub fn finish(mut self) -> (Option<i32>, String, String) {
        let out = std::io::read_to_string(&mut self.out).unwrap();
        let err = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        (self.child.wait().unwrap().code(), out, err)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Leaves a run of [`WORKS`] in the folder `data`, stopped [`MIDWAY`].
pub fn leave_unfinished(data: &std::path::Path, keeping: Keeping) -> Vec<String> {
    let (mut run, mut shown) =
        (start(obligo::journal::Folder::new(data), WORKS, keeping).unwrap(), Vec::new());
    assert!(drive(&mut run, MIDWAY, &mut shown).unwrap());
    let (journal, mut system) = run;
    journal.close(&mut system).unwrap();
    shown
}

pub fn split(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}
