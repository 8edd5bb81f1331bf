//! The text of a trace, read and written.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use obligo_artifacts::{Line, Step};
use obligo_logic::{Diagnostic, Source, Span, Sym, Term, Time, describe_duration, parse_duration};

const FORMS: &str =
    "a step is `AGENT: BOARD.OPERATION(...)`, `wait LENGTH`, `spec FILE`, `norms FILE` or `kill AGENT`";

/// What a line of a trace asks for.
pub(super) enum Command {
    /// It is empty, or a comment.
    Nothing,
    /// Opens a normative board with the program in this file, under this name.
    Program(String, String),
    Line(Line),
}

/// A line that is not indented, and the effect that is written under it.
pub(super) struct Entry<'t> {
    pub span: Span,
    pub command: Result<Command, Vec<Diagnostic>>,
    pub recorded: Vec<&'t str>,
}

pub(super) fn read(source: &Arc<Source>) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    let reader = LineReader(source);
    for line in source.text.lines() {
        if !line.starts_with([' ', '\t']) {
            let command = reader.command(line.trim_end()).map_err(|error| vec![error]);
            entries.push(Entry { span: reader.span(line), command, recorded: Vec::new() });
        } else if let Some(entry) = entries.last_mut().filter(|_| !line.trim().is_empty()) {
            entry.recorded.push(line.trim());
        }
    }
    entries
}

/// Reads pieces of one text, and knows from their addresses where they stand.
struct LineReader<'t>(&'t Arc<Source>);

impl LineReader<'_> {
    fn span(&self, piece: &str) -> Span {
        let start = piece.as_ptr().addr().saturating_sub(self.0.text.as_ptr().addr());
        start..start + piece.len()
    }

    fn error(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.0, self.span(piece))
    }

    fn command(&self, line: &str) -> Result<Command, Diagnostic> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(Command::Nothing);
        }
        let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        let rest = rest.trim_start();
        let (file, board) =
            match rest.strip_prefix("as ").map(|board| ("", board)).or(rest.rsplit_once(" as ")) {
                Some((file, board)) => (file.trim().to_owned(), Some(name(board).to_string())),
                None => (rest.to_owned(), None),
            };
        let board = |default: &str| board.unwrap_or_else(|| default.to_owned());
        Ok(Command::Line(match word {
            _ if rest.starts_with(':') => self.operation(line)?,
            "spec" if file.is_empty() => {
                return Err(self.error(line, "`spec` names no file").help("write `spec FILE.xml`"));
            }
            "spec" => Line::Spec(file, board("org")),
            "norms" if file.is_empty() => Line::Norms(board("norms")),
            "norms" => return Ok(Command::Program(file, board("norms"))),
            "wait" => {
                let length = parse_duration(rest).filter(|length| length.is_finite()).ok_or_else(|| {
                    let error =
                        self.error(if rest.is_empty() { line } else { rest }, "expected a length of time");
                    error.help("write a number and a unit, such as `wait 10 seconds` or `wait 2 days`")
                })?;
                Line::Wait(length.ceil() as Time)
            }
            "kill" if !rest.is_empty() => Line::Death(name(rest)),
            _ if line.contains(':') => self.operation(line)?,
            _ => {
                let error = self.error(line, "this is not a step of a trace").help(FORMS);
                return Err(error.suggest(word, ["spec", "norms", "wait", "kill"]));
            }
        }))
    }

    fn operation(&self, line: &str) -> Result<Line, Diagnostic> {
        let colon = outermost(line, ':').next().unwrap_or(0);
        let (agent, call) = (line[..colon].trim(), line.get(colon + 1..).unwrap_or(line).trim());
        if agent.is_empty() {
            return Err(self.error(line, "this operation has no agent").help(FORMS));
        }
        let open = outermost(call, '(').next().unwrap_or(call.len());
        let (board, functor) = match outermost(&call[..open], '.').last() {
            Some(dot) if dot > 0 && dot + 1 < open => (&call[..dot], call[dot + 1..open].trim()),
            _ => return Err(self.error(call, "expected `BOARD.OPERATION(...)`").help(FORMS)),
        };
        let mut args = Vec::new();
        if open < call.len() {
            let inside = call[open + 1..].strip_suffix(')').ok_or_else(|| {
                self.error(&call[open..], "this `(` is not closed at the end of the line")
                    .help("a step stands on one line, and a comment on a line of its own")
            })?;
            let mut start = 0;
            for end in outermost(inside, ',').chain([inside.len()]).filter(|_| !inside.trim().is_empty()) {
                args.push(self.argument(inside[start..end].trim())?);
                start = end + 1;
            }
        }
        Ok(Line::Operation(name(agent), name(board).to_string(), Term::literal(Sym::new(functor), args)))
    }

    /// An argument that is one word is a name however it starts, as an id is in a specification.
    fn argument(&self, text: &str) -> Result<Term, Diagnostic> {
        let is_number =
            text.starts_with(|c: char| c.is_ascii_digit() || c == '-') && text.parse::<f64>().is_ok();
        if is_word(text) && !is_number && text != "_" {
            return Ok(Sym::new(text).into());
        }
        Term::parse(text).map_err(|error| {
            let (start, inside) = (self.span(text).start, error.place.clone().map_or(0..0, |(_, span)| span));
            error.at(self.0, start + inside.start..start + inside.end)
        })
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

/// The name of an agent or a board, which may stand in quotes.
fn name(text: &str) -> Sym {
    let quoted = text.trim().starts_with('\'').then(|| Term::parse(text).ok()).flatten();
    quoted.map_or_else(|| Sym::new(text.trim()), |term| term.to_name())
}

/// Where a character stands outside all brackets and quotes.
fn outermost(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
    text.char_indices().filter_map(move |(at, c)| {
        let found = c == wanted && depth == 0 && quote.is_none();
        match (c, quote) {
            _ if std::mem::take(&mut escaped) => {}
            ('\\', Some(_)) => escaped = true,
            (_, Some(open)) => quote = (c != open).then_some(open),
            ('"' | '\'' | '`', None) => quote = Some(c),
            ('(' | '[' | '{', None) => depth += 1,
            (')' | ']' | '}', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        found.then_some(at)
    })
}

/// Writes steps as a trace that [`replay`](crate::replay) gives back unchanged. `folder` is where the
/// trace will be kept, since its specifications are named relative to it.
pub fn trace_text(steps: &[Step], folder: &Path) -> String {
    let written =
        |name: &str| if is_word(name) { name.to_owned() } else { Term::from(Sym::new(name)).to_string() };
    let called = |board: &str, default: &str| {
        if board == default { String::new() } else { format!(" as {}", written(board)) }
    };
    let mut text = String::new();
    for Step { line, effects } in steps {
        // Writing to a string cannot fail.
        let _ = match line {
            Line::Spec(file, board) => {
                writeln!(text, "spec {}{}", relative(file, folder), called(board, "org"))
            }
            Line::Norms(board) => writeln!(text, "norms{}", called(board, "norms")),
            Line::Operation(agent, board, operation) => {
                let args =
                    operation.map_children(|arg| if arg.is_variable() { Term::Any } else { arg.clone() });
                writeln!(text, "{}: {}.{args}", written(agent.as_str()), written(board))
            }
            Line::Wait(length) => writeln!(text, "wait {}", describe_duration(*length)),
            Line::Death(agent) => writeln!(text, "kill {}", written(agent.as_str())),
        };
        for effect in effects {
            let _ = writeln!(text, "  {effect}");
        }
    }
    text
}

/// The way from a folder to a file, or the file's own name if either is not on the disk.
fn relative(file: &str, folder: &Path) -> String {
    if let Some(mirrored) = file.strip_suffix(obligo_org_spec::MIRRORING) {
        return relative(mirrored, folder) + obligo_org_spec::MIRRORING;
    }
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let (Ok(to), Ok(from)) = (Path::new(file).canonicalize(), folder.canonicalize()) else {
        return file.to_owned();
    };
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = if shared == 0 { to } else { up.chain(to.components().skip(shared)).collect() };
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
