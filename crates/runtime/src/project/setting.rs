//! Values given from outside a project, and their `${NAME}` in its file.

use std::str::FromStr;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Sym, Term};

/// `NAME=TERM`: a belief `NAME(TERM)` for every agent, and the value of `${NAME}` in the project file.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The name.
    pub name: Sym,
    /// The value.
    pub value: Term,
}

impl Setting {
    /// `NAME(TERM)`.
    pub fn belief(&self) -> Term {
        Term::literal(self.name.clone(), [self.value.clone()])
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, written) = text.split_once('=').ok_or("write NAME=TERM, such as `plates=5`")?;
        let name = name.trim();
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(format!("`{name}` is not a name"));
        }
        let as_text = |cause: &str| format!("{cause}; for a text, write '{name}=\"{written}\"'");
        let value = Term::parse(written).map_err(|error| as_text(&error.message))?;
        if !value.is_ground() {
            return Err(as_text("a word that starts with a capital or `_` is a variable"));
        }
        Ok(Self { name: Sym::new(name), value })
    }
}

/// The text with each `${NAME}` and `${NAME:-DEFAULT}` outside comments filled in, line for line.
pub(super) fn substitute(source: &Arc<Source>, settings: &[Setting]) -> Result<Arc<Source>, Vec<Diagnostic>> {
    if !source.text.contains("${") {
        return Ok(source.clone());
    }
    let (mut filled, mut errors) = (String::new(), Vec::new());
    let (mut rest, mut in_string) = (source.text.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let mut value = None;
        let length = match first {
            '\\' if in_string => rest.ceil_char_boundary(2),
            '/' if !in_string && rest.starts_with("//") => line(),
            '/' if !in_string && rest.starts_with("/*") => rest.find("*/").unwrap_or(rest.len()),
            '$' if let Some(inside) = placeholder(rest) => {
                let start = source.text.len() - rest.len();
                let length = inside.len() + "${}".len();
                value = value_of(inside, settings, in_string);
                // A string may hold `${...}` for its own reasons.
                if value.is_none() && !in_string {
                    errors.push(unset(inside, settings).at(source, start..start + length));
                }
                length
            }
            _ => first.len_utf8(),
        };
        in_string = (in_string != (first == '"')) && first != '\n';
        filled.push_str(value.as_deref().unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    if errors.is_empty() { Ok(Source::new(&source.name, filled)) } else { Err(errors) }
}

/// What stands between `${` and `}` at the start of a text.
fn placeholder(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("${")?;
    let end = inside.find(['}', '\n', '$'])?;
    inside[end..].starts_with('}').then(|| &inside[..end])
}

fn value_of(placeholder: &str, settings: &[Setting], in_string: bool) -> Option<String> {
    let (name, default) = placeholder.split_once(":-").unzip();
    let name = name.unwrap_or(placeholder).trim();
    let Some(setting) = settings.iter().rfind(|setting| setting.name.as_str() == name) else {
        return default.map(str::to_owned);
    };
    if !in_string {
        return Some(setting.value.to_string());
    }
    let quoted = Term::string(setting.value.text()).to_string();
    Some(quoted[1..quoted.len() - 1].to_owned())
}

fn unset(name: &str, settings: &[Setting]) -> Diagnostic {
    Diagnostic::error(format!("`${{{name}}}` has no value"))
        .help(format!("pass `--set {name}=VALUE`, or give a default: `${{{name}:-VALUE}}`"))
        .suggest(name, settings.iter().map(|setting| setting.name.as_str()))
}
