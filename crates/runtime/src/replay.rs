//! Runs a trace: a script of operations on boards, without agents.

mod script;
mod why;

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use obligo_artifacts::{Environment, Failure, Line};
use obligo_logic::{Diagnostic, Files, Source, Span, Sym, Term, Time, literal, sym};
use rustc_hash::{FxHashMap, FxHashSet};

pub use script::trace_text;
use script::{Command, Entry};
pub(crate) use why::no_such_step;
pub use why::why_trace;

use crate::Disk;

/// 2026-01-01T00:00Z, where virtual time starts.
const START: Time = 1_767_225_600_000;

/// How many refusals for one reason are explained.
const MAX_EXPLAINED: usize = 10;

/// What came of running a trace.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The trace with the actual effect after each step.
    pub text: String,
    /// What is doubtful about it or about the files that it names.
    pub warnings: Vec<Diagnostic>,
    /// An error for each step whose recorded effect is not the actual one.
    pub differences: Vec<Diagnostic>,
    /// A warning that explains each step which a norm refused, up to ten for one reason.
    pub refusals: Vec<Diagnostic>,
}

/// Runs a trace, whose files are looked for beside it. If any line is at fault, all findings are given.
pub fn replay(trace: &Arc<Source>, files: Arc<dyn Files>) -> Result<Replay, Vec<Diagnostic>> {
    let (mut player, mut replay) = (Player::new(trace, files), Replay::default());
    player.environment.start_trace();
    let mut explained = FxHashMap::<Option<Sym>, usize>::default();
    for Entry { span, command, recorded } in script::read(trace) {
        // Writing to a string cannot fail.
        let _ = writeln!(replay.text, "{}", &trace.text[span.clone()]);
        let effects = player.take(command, (trace, &span), &mut replay.warnings);
        let mut difference = difference(&recorded, &effects).map(|found| found.at(trace, span.clone()));
        if let Some(failure) = player.refusal.take()
            && let (Some(reason), Some(refused)) = (failure.norm(), &failure.refused)
        {
            let count = explained.entry(reason.name().cloned()).or_default();
            *count += 1;
            if *count <= MAX_EXPLAINED {
                let explanation = refused.explain(&player.environment);
                let help = Some(explanation.causes()).filter(|help| !help.is_empty());
                let warning = Diagnostic::warning(format!("this step is {}", explanation.text));
                replay.refusals.push(Diagnostic { help, ..warning.at(trace, span.clone()) });
                difference
                    .iter_mut()
                    .flat_map(|own| &mut own.help)
                    .for_each(|help| *help += &format!("\n{explanation}"));
            }
        }
        replay.differences.extend(difference);
        for effect in effects {
            let _ = writeln!(replay.text, "  {effect}");
        }
    }
    if replay.warnings.iter().any(Diagnostic::is_error) { Err(replay.warnings) } else { Ok(replay) }
}

/// Checks the trace in a file against the effects that it records, or with `update` records the actual
/// ones. It passes unless one of the findings is an error.
pub fn test_trace(path: &Path, update: bool) -> Vec<Diagnostic> {
    let opened = Disk::open(path).map_err(|error| vec![error]);
    let Replay { text, mut warnings, differences, .. } =
        match opened.and_then(|trace| replay(&trace, Arc::new(Disk::around(path)))) {
            Ok(replay) => replay,
            Err(findings) => return findings,
        };
    if !update {
        warnings.extend(differences);
    } else if !differences.is_empty()
        && let Err(cause) = std::fs::write(path, text)
    {
        warnings.push(Diagnostic::error(format!("cannot write `{}`: {cause}", path.display())));
    }
    warnings
}

fn difference(recorded: &[&str], actual: &[String]) -> Option<Diagnostic> {
    if recorded == actual {
        return None;
    }
    let actual: Vec<&str> = actual.iter().map(String::as_str).collect();
    let only = |label: &str, these: &[&str], others: &[&str]| -> Vec<String> {
        let others: FxHashSet<&str> = others.iter().copied().collect();
        these.iter().filter(|line| !others.contains(*line)).map(|line| format!("{label} {line}")).collect()
    };
    let lines =
        [only("recorded only:", recorded, &actual), only("actual only:  ", &actual, recorded)].concat();
    let help = if lines.is_empty() { "its lines are in another order".to_owned() } else { lines.join("\n") };
    Some(Diagnostic::error("this step does not have its recorded effect").help(help))
}

/// The files that a trace names are found beside it.
struct Beside(Arc<dyn Files>, Arc<Source>);

impl Files for Beside {
    fn read(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String> {
        self.0.read(name, beside.or(Some(&self.1)))
    }
}

struct Player {
    environment: Environment,
    /// The boards that some step has tried to make. Any other is a mistake, and not a refusal.
    named: FxHashSet<String>,
    /// Whether a file could not be loaded, after which nothing can be said of the boards.
    file_missing: bool,
    /// The failure of the last operation.
    refusal: Option<Failure>,
}

impl Player {
    fn new(trace: &Arc<Source>, files: Arc<dyn Files>) -> Self {
        let mut environment = Environment::new(Arc::new(Beside(files, trace.clone())));
        environment.advance(START);
        Self { environment, named: FxHashSet::default(), file_missing: false, refusal: None }
    }

    /// Takes the step that stands at a place, and gives its effects. What is wrong with it goes to `findings`.
    fn take(
        &mut self,
        command: Result<Command, Vec<Diagnostic>>,
        (trace, span): (&Arc<Source>, &Span),
        findings: &mut Vec<Diagnostic>,
    ) -> Vec<String> {
        let effects = command.and_then(|command| self.run(command));
        let effects = effects.map_err(|errors| self.environment.warnings.extend(errors)).unwrap_or_default();
        let placed = |found: Diagnostic| match found.place {
            Some(_) => found,
            None => found.at(trace, span.clone()),
        };
        findings.extend(self.environment.warnings.drain(..).map(placed));
        effects
    }

    fn run(&mut self, command: Command) -> Result<Vec<String>, Vec<Diagnostic>> {
        match command {
            Command::Nothing => {}
            Command::Program(file, board) => {
                self.make(&board, "NormativeBoard", None)?;
                let loaded = self.call(&sym!("trace"), &board, &literal!("load", Term::string(file)));
                loaded.map_err(|failure| self.cannot_load(failure))?;
            }
            Command::Line(Line::Spec(file, board)) => self.make(&board, "OrgBoard", Some(&file))?,
            Command::Line(Line::Norms(board)) => self.make(&board, "NormativeBoard", None)?,
            Command::Line(Line::Wait(length)) => {
                self.environment.advance(self.environment.now().saturating_add(length).min(Time::MAX - 1));
            }
            Command::Line(Line::Death(agent)) => self.environment.remove_agent(&agent),
            Command::Line(Line::Operation(..)) if self.file_missing => {}
            Command::Line(Line::Operation(agent, board, operation)) => {
                return self.operate(&agent, &board, &operation);
            }
        }
        Ok(self.effects())
    }

    fn effects(&mut self) -> Vec<String> {
        self.environment.take_trace().into_iter().flat_map(|step| step.effects).collect()
    }

    fn operate(
        &mut self,
        agent: &Sym,
        board: &str,
        operation: &Term,
    ) -> Result<Vec<String>, Vec<Diagnostic>> {
        let prefix = &board[..board.rfind('/').map_or(0, |at| at + 1)];
        if let (name, [made, ..]) = operation.shape()
            && name.starts_with("create")
        {
            self.named.insert(format!("{prefix}{}", made.to_name()));
        }
        let outcome = self.call(agent, board, operation);
        let effects = self.effects();
        let Err(failure) = outcome else { return Ok(effects) };
        match failure.reason.as_ref().map(|reason| reason.shape().0) {
            Some("unknown_operation") => Err(vec![Diagnostic::error(failure.message)]),
            _ if effects.is_empty() => self.unknown_board(board, prefix),
            None => {
                self.environment.warnings.push(Diagnostic::warning(failure.message));
                Ok(effects)
            }
            Some(_) => {
                self.refusal = Some(failure);
                Ok(effects)
            }
        }
    }

    /// A board that has gone, or could not be made, refuses. One that nobody has made is an error.
    fn unknown_board(&self, board: &str, prefix: &str) -> Result<Vec<String>, Vec<Diagnostic>> {
        let is_view = board.split_once('.').is_some_and(|(group, scheme)| {
            self.named.contains(group) && self.named.contains(&format!("{prefix}{scheme}"))
        });
        if is_view || self.named.contains(board) {
            return Ok(vec!["! unknown_board".to_owned()]);
        }
        let error = Diagnostic::error(format!("no step before this one makes a board `{board}`"))
            .help("`spec FILE` makes `org`, which creates groups and schemes; `norms FILE` makes `norms`");
        Err(vec![error.suggest(board, self.named.iter().map(String::as_str))])
    }

    fn make(&mut self, board: &str, class: &str, file: Option<&str>) -> Result<(), Vec<Diagnostic>> {
        self.named.insert(board.to_owned());
        let (workspace, name) = address(board);
        // It is no fault if the workspace is there already.
        let _ = self.environment.call(&sym!("trace"), &literal!("createWorkspace", &workspace));
        let class = Term::string(format!("ora4mas.nopl.{class}"));
        let make = literal!("makeArtifact", name, class, Term::list(file.map(Term::string)));
        let made = self.environment.call(&sym!("trace"), &make.annotated(literal!("wid", workspace)));
        made.map(drop).map_err(|failure| self.cannot_load(failure))
    }

    fn cannot_load(&mut self, failure: Failure) -> Vec<Diagnostic> {
        self.file_missing = true;
        match failure.reason.as_ref().map(|reason| reason.shape().0) {
            _ if !failure.diagnostics.is_empty() => failure.diagnostics,
            Some("id_taken") => {
                vec![Diagnostic::error(failure.message).help("give this one another name with `as NAME`")]
            }
            _ => vec![Diagnostic::error(failure.to_string())],
        }
    }

    fn call(&mut self, agent: &Sym, board: &str, operation: &Term) -> Result<Option<Term>, Failure> {
        let (workspace, name) = address(board);
        let place = [literal!("artifact_name", name), literal!("wid", workspace)];
        self.environment.call(agent, &operation.with_annotations(place))
    }
}

/// The path of a board's workspace, and its name there.
fn address(board: &str) -> (Term, Sym) {
    match board.rsplit_once('/') {
        Some((workspace, name)) => (Term::string(format!("/main/{workspace}")), Sym::new(name)),
        None => (Term::string("/main"), Sym::new(board)),
    }
}
