//! Where the output of a run goes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, StdoutLock, Write};
use std::path::Path;

use obligo::Diagnostic;
use obligo::logic::describe_duration;
use obligo::runtime::{Output, trace_text};

use crate::input::Kind;
use crate::report::{self, Outcome};

/// The first pause of at least so many milliseconds is explained.
const LONG_PAUSE: i64 = 30_000;

pub struct TraceFile<'a> {
    path: &'a Path,
    file: File,
    /// Whether a journal relies on what has been written, and whether some of that is not on disk yet.
    is_journalled: bool,
    is_unsynced: bool,
}

impl<'a> TraceFile<'a> {
    /// Opens a trace. For a run with a journal, so many of the steps that it has are kept.
    pub fn open(path: &'a Path, kept: Option<u64>) -> Result<Self, Diagnostic> {
        if Kind::of(path).is_some_and(|kind| kind != Kind::Trace) {
            let error = Diagnostic::error(format!("`{}` is not the name of a trace", path.display()));
            return Err(error.help("`--trace` names the file to write, such as `run.trace`"));
        }
        let file = match kept {
            Some(steps @ 1..) if path.is_file() || !path.exists() => Self::cut(path, steps),
            _ => File::create(path),
        };
        let file = file.map_err(|cause| report::unwritable(path, &cause))?;
        Ok(Self { path, file, is_journalled: kept.is_some() && path.is_file(), is_unsynced: false })
    }

    fn cut(path: &Path, kept: u64) -> io::Result<File> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        let (mut reader, mut line, mut size, mut steps) = (BufReader::new(&file), Vec::new(), 0, 0);
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let starts_step = !line.starts_with(b" ");
            if starts_step && steps == kept {
                break;
            }
            (size, steps) = (size + line.len() as u64, steps + u64::from(starts_step));
            line.clear();
        }
        if steps < kept {
            let lack = format!("`{}` has only {steps} of the {kept} steps traced so far", path.display());
            report::show(
                &[Diagnostic::warning(lack).help("the rest is added to it, but it will not replay")],
            );
        }
        file.set_len(size).map(|()| file)
    }

    fn take(&mut self, output: &Output) -> io::Result<()> {
        match output {
            Output::Traced(steps) => {
                self.is_unsynced = self.is_journalled;
                self.file.write_all(trace_text(steps, self.path.parent().unwrap_or(Path::new(""))).as_bytes())
            }
            Output::Pause(_) if std::mem::take(&mut self.is_unsynced) => self.file.sync_data(),
            _ => Ok(()),
        }
    }
}

/// Standard output, standard error and the trace. Lines are buffered until the next pause.
pub struct Terminal<'a> {
    out: BufWriter<StdoutLock<'static>>,
    trace: Option<TraceFile<'a>>,
    has_paused: bool,
    /// Whether texts may come from outside agents, and so must not pass for other lines or steer the terminal.
    is_guarded: bool,
}

/// A text with its control characters escaped, but for tabs and the ends of lines.
fn defused(text: &str) -> String {
    // Besides those: the separators of lines and paragraphs, and what turns the direction of writing.
    let is_harmful = |c: char| {
        c.is_control() && !matches!(c, '\t' | '\n')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().fold(String::new(), |mut defused, c| {
        if is_harmful(c) {
            defused.extend(c.escape_default())
        } else {
            defused.push(c)
        }
        defused
    })
}

impl<'a> Terminal<'a> {
    pub fn new(trace: Option<TraceFile<'a>>, is_guarded: bool) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            trace,
            has_paused: false,
            is_guarded,
        }
    }

    pub fn take(&mut self, output: Output) -> Outcome {
        if let Some(trace) = &mut self.trace {
            trace.take(&output).map_err(|cause| report::unwritable(trace.path, &cause))?;
        }
        match output {
            Output::Line(speaker, text) if self.is_guarded => {
                let speaker = defused(speaker.as_str()).replace('\n', "\\n");
                defused(&text).split('\n').try_for_each(|line| writeln!(self.out, "[{speaker}] {line}"))?;
            }
            Output::Line(speaker, text) => writeln!(self.out, "[{speaker}] {text}")?,
            Output::Warning(mut warning) => {
                if self.is_guarded {
                    warning.message = defused(&warning.message).replace('\n', "\\n");
                    warning.help = warning.help.as_deref().map(defused);
                }
                self.out.flush()?;
                report::show(&[warning]);
            }
            Output::Traced(_) => {}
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
