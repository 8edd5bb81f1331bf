//! What a run was started with, and every file that it has read.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::{IndexMap, IndexSet};
use obligo_logic::{Diagnostic, Files, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::Clock;

/// A name that was asked for, and the name of the file that refers to it.
type Question = (String, Option<String>);

/// The inputs of a run, as they are stored. A file keeps the name under which it was first read.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Inputs {
    pub clock: Clock,
    /// Each option that bears on the result, with its value.
    options: BTreeMap<String, String>,
    /// The file that the run was given.
    main: String,
    files: BTreeMap<String, File>,
    /// The file that each question led to, in the order in which they were asked.
    answers: IndexMap<Question, String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct File {
    text: String,
    /// Whether the run has written it since it first read it.
    is_own: bool,
}

impl Inputs {
    pub fn new(clock: Clock, options: BTreeMap<String, String>, main: &Source) -> Self {
        let files = [(main.name.clone(), File { text: main.text.clone(), is_own: false })].into();
        Self { clock, options, main: main.name.clone(), files, answers: IndexMap::new() }
    }

    fn answer(&self, question: &Question) -> Option<&String> {
        let named = || Some(self.files.get_key_value(&question.0).filter(|_| question.1.is_none())?.0);
        self.answers.get(question).or_else(named)
    }

    fn source(&self, name: &str) -> Option<Arc<Source>> {
        self.files.get(name).map(|file| Source::new(name, &file.text))
    }
}

/// The files of a journalled run.
///
/// A stored state refers to specifications, scripts and included programs by name, so each name has to
/// stand for one text for good. Only a file that the run itself writes is read anew.
pub(super) struct Sources {
    files: Arc<dyn Files>,
    book: Mutex<Book>,
}

struct Book {
    inputs: Inputs,
    is_stored: bool,
    /// While a state is loaded, only stored files are there.
    is_loading: bool,
    /// The present name of each file by its stored one, and the reverse. They differ once a project has
    /// moved, or is run from another folder.
    present: FxHashMap<String, String>,
    stored: FxHashMap<String, String>,
    /// The files that are known to differ from their stored texts.
    differing: FxHashSet<String>,
    warnings: Vec<Diagnostic>,
}

impl Sources {
    /// `main` is the present form of the file that the run was given.
    pub fn new(files: Arc<dyn Files>, inputs: Inputs, main: &Source) -> Self {
        let (present, stored, differing, warnings) = Default::default();
        let mut book =
            Book { inputs, is_stored: false, is_loading: false, present, stored, differing, warnings };
        book.link(book.inputs.main.clone(), &main.name);
        Self { files, book: Mutex::new(book) }
    }

    /// Finds each stored file again, by asking for it as the run did. Says what is no longer the same.
    pub fn compare(&self, main: &Source, options: &BTreeMap<String, String>) -> Vec<String> {
        let book = &mut *self.book();
        let stored = &book.inputs.options;
        let names: IndexSet<_> = stored.keys().chain(options.keys()).collect();
        let option = |name: &String| match (stored.get(name), options.get(name)) {
            (Some(old), Some(new)) => {
                (old != new).then(|| format!("`{name}` was `{old}`, and is now `{new}`"))
            }
            (Some(old), None) => Some(format!("`{name}` was `{old}`, and is now left out")),
            (None, _) => Some(format!("`{name}` was left out")),
        };
        let mut changes: Vec<_> = names.into_iter().filter_map(option).collect();
        changes.extend(book.judge(&book.inputs.main.clone(), Some(main)));
        for (question, name) in book.inputs.answers.clone() {
            let found = book.ask(&*self.files, &question).ok();
            found.iter().for_each(|source| book.link(name.clone(), &source.name));
            changes.extend(book.judge(&name, found.as_deref()));
        }
        changes
    }

    pub fn set_loading(&self, is_loading: bool) {
        self.book().is_loading = is_loading;
    }

    /// Notes that the run is about to write a file.
    pub fn release(&self, path: &str) {
        let Ok(written) = Path::new(path).canonicalize() else { return };
        let Book { inputs, present, is_stored, .. } = &mut *self.book();
        for (name, file) in inputs.files.iter_mut().filter(|(_, file)| !file.is_own) {
            if Path::new(present.get(name).unwrap_or(name)).canonicalize().is_ok_and(|own| own == written) {
                (file.is_own, *is_stored) = (true, false);
            }
        }
    }

    /// The inputs, if they have changed since the last call, and the warnings since then.
    pub fn take_news(&self) -> (Option<Inputs>, Vec<Diagnostic>) {
        let Book { inputs, is_stored, warnings, .. } = &mut *self.book();
        ((!std::mem::replace(is_stored, true)).then(|| inputs.clone()), std::mem::take(warnings))
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Book {
    fn link(&mut self, stored: String, present: &str) {
        self.stored.insert(present.to_owned(), stored.clone());
        self.present.insert(stored, present.to_owned());
    }

    /// Puts a question, which is in stored names, to the files as they are now.
    fn ask(&self, files: &dyn Files, (name, beside): &Question) -> Result<Arc<Source>, String> {
        let present = |name: &String| self.present.get(name).unwrap_or(name).clone();
        match beside {
            Some(beside) => files.read(name, Some(&Source { name: present(beside), text: String::new() })),
            None => files.read(&present(name), None),
        }
    }

    /// How a file differs from its stored text, unless that has been said before.
    fn judge(&mut self, name: &str, found: Option<&Source>) -> Option<String> {
        let file = self.inputs.files.get(name).filter(|file| !file.is_own)?;
        let change = match found {
            Some(source) if source.text == file.text => return None,
            Some(source) => {
                let same = source.text.bytes().zip(file.text.bytes()).take_while(|(new, old)| new == old);
                let (line, _) = source.line_and_column(same.count());
                format!("`{}` has changed, from line {line} on", source.name)
            }
            None => format!("`{name}` can no longer be read"),
        };
        self.differing.insert(name.to_owned()).then_some(change)
    }

    /// The stored name of a file that has just been read.
    fn name_of(&mut self, source: &Source) -> String {
        if let Some(known) = self.stored.get(&source.name) {
            return known.clone();
        }
        let mut name = source.name.clone();
        while self.inputs.files.contains_key(&name) {
            name.push('\'');
        }
        self.link(name.clone(), &source.name);
        name
    }
}

impl Files for Sources {
    fn read(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String> {
        let book = &mut *self.book();
        let question = (name.to_owned(), beside.map(|source| source.name.clone()));
        let unstored = || format!("`{name}` is not among the stored files");
        let known = book.inputs.answer(&question).cloned();
        if book.is_loading {
            return known.and_then(|known| book.inputs.source(&known)).ok_or_else(unstored);
        }
        let found = book.ask(&*self.files, &question);
        let name = match known {
            Some(known) => known,
            None => {
                let name = book.name_of(found.as_ref().map_err(String::clone)?);
                book.inputs.answers.insert(question, name.clone());
                book.is_stored = false;
                name
            }
        };
        if book.inputs.files.get(&name).is_some_and(|file| !file.is_own) {
            let change = book.judge(&name, found.ok().as_deref()).map(Diagnostic::warning);
            let help = "a run with a journal keeps to the text that it first read";
            book.warnings.extend(change.map(|warning| warning.help(help)));
        } else {
            let file = book.inputs.files.entry(name.clone());
            let text = &found?.text;
            file.or_insert(File { text: String::new(), is_own: false }).text.clone_from(text);
            book.is_stored = false;
        }
        book.inputs.source(&name).ok_or_else(unstored)
    }
}
