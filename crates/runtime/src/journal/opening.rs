//! From a folder to a running journal: a new run is started, and a stored one is resumed.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use obligo_logic::{Diagnostic, Severity, Source};

use super::archive::{Archive, Retention};
use super::error::{Cause, Error, Result};
use super::layout::{claim, holds_run};
use super::said::Outlet;
use super::sources::{Inputs, Sources};
use super::states::States;
use super::store::{Single, Store};
use super::volume::{Handle, Volume};
use super::writer::{Group, Head, Writer};
use super::{Journal, Keeping, STACK_BYTES};
use crate::project::Project;
use crate::{Clock, Options, Output, System};

/// A folder that has been claimed for a run. [`Journal::open`] gives it.
pub struct Opening {
    volume: Arc<dyn Volume>,
    lock: Box<dyn Handle>,
    keeping: Keeping,
    store: Option<Store>,
    options: BTreeMap<String, String>,
    as_started: bool,
}

/// A journal with an empty system, with which artifact types and internal actions can be registered.
pub struct Prepared {
    /// The system.
    pub system: System,
    project: Project,
    sources: Arc<Sources>,
    opening: Opening,
}

impl Journal {
    /// Claims a folder, and checks the run that is stored in it, if there is one.
    pub fn open(volume: impl Volume + 'static, keeping: Keeping) -> Result<Opening, Error> {
        let volume: Arc<dyn Volume> = Arc::new(volume);
        let open = || {
            let lock = claim(&*volume)?;
            let store = holds_run(&*volume)?.then(|| Store::open(volume.clone())).transpose()?;
            Ok(Opening {
                volume: volume.clone(),
                lock,
                keeping,
                store,
                options: BTreeMap::new(),
                as_started: false,
            })
        };
        open().map_err(|cause: Cause| cause.at(&volume.name()))
    }
}

impl Opening {
    /// Whether a stored run will be resumed.
    pub fn resumes(&self) -> bool {
        self.store.is_some()
    }

    /// Names a further option that bears on the run's result, and so has to stay the same.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: impl ToString) -> Self {
        self.options.insert(name.to_owned(), value.to_string());
        self
    }

    /// Says whether a stored run goes on with its stored files, settings, seed and clock, whatever is given
    /// now. Otherwise any difference is an error.
    #[must_use]
    pub fn as_started(self, as_started: bool) -> Self {
        Self { as_started, ..self }
    }

    /// Makes the system for a project, which was read from `source`.
    pub fn prepare(
        mut self,
        project: &Project,
        source: &Arc<Source>,
        options: Options,
    ) -> Result<Prepared, Error> {
        let name = self.volume.name();
        self = self.with_option("--clock", if options.clock == Clock::Real { "real" } else { "virtual" });
        self = self.with_option("--seed", options.seed);
        for setting in &project.settings {
            self = self.with_option(&format!("--set {}", setting.name), &setting.value);
        }
        let inputs = match &self.store {
            Some(store) => store.records.single(Single::Sources).map_err(|cause| cause.at(&name))?,
            None => Inputs::new(options.clock, self.options.clone(), source),
        };
        let options = Options { clock: inputs.clock, ..options };
        let sources = Arc::new(Sources::new(project.files.clone(), inputs, source));
        let changes = sources.compare(source, &self.options);
        if !changes.is_empty() && !self.as_started {
            return Err(Cause::Changed(changes).at(&name));
        }
        if !self.resumes() && !project.declared.used_folders.is_empty() {
            // The project files that it uses were read before there was a journal to note them.
            Project::read(source, sources.clone(), &project.settings);
        }
        let project = Project { files: sources.clone(), ..project.clone() };
        Ok(Prepared { system: project.system(options), project, sources, opening: self })
    }
}

/// What a journal goes on from.
struct Begun {
    store: Store,
    states: States,
    archive: Archive,
    outlet: Outlet,
    warnings: Vec<Diagnostic>,
}

impl Prepared {
    /// Resumes the stored run, or else starts the project. It returns once that is on disk, and also gives
    /// the warnings; or all findings, if one is an error.
    pub fn start(mut self) -> Result<(Journal, System, Vec<Diagnostic>), Vec<Diagnostic>> {
        let (name, resumes) = (self.opening.volume.name(), self.opening.resumes());
        self.system.start_changes();
        let Begun { store, states, archive, outlet, warnings } = match self.opening.store.take() {
            Some(store) => self.resume(store).map_err(|cause| cause.at(&name))?,
            None => {
                self.start_history();
                let warnings = self.project.start(&mut self.system)?;
                let store = Store::create(self.opening.volume.clone()).map_err(|cause| cause.at(&name))?;
                let (states, archive, outlet) = Default::default();
                Begun { store, states, archive, outlet, warnings }
            }
        };
        let Self { mut system, sources, opening: Opening { lock, keeping, .. }, .. } = self;
        let ((to_writer, jobs), (reports, from_writer)) = (mpsc::channel(), mpsc::channel());
        let writer = Writer {
            store,
            states,
            archive,
            keeping,
            bell: system.bell(),
            jobs,
            reports,
            group: Group::default(),
        };
        let thread = std::thread::Builder::new().name("journal".to_owned()).stack_size(STACK_BYTES);
        let thread = thread.spawn(move || writer.run()).map_err(|error| Cause::from(error).at(&name))?;
        let mut journal = Journal {
            name,
            interval: keeping.interval,
            sources,
            bell: system.bell(),
            writer: Some((to_writer, thread)),
            reports: from_writer,
            failure: None,
            batch: outlet.batch,
            ahead: 0,
            unreleased: 0,
            recorded: std::time::Instant::now(),
            wants_snapshot: false,
            shown: Some(outlet.taken.clone()),
            repeats: resumes,
            outlet,
            receipts: Vec::new(),
            is_awaited: false,
            inboxes: Vec::new(),
            _lock: lock,
        };
        journal.sync(&mut system)?;
        Ok((journal, system, warnings))
    }

    fn resume(&mut self, store: Store) -> Result<Begun> {
        let head: Head = store.records.single(Single::Head)?;
        let (states, state) = States::read(&store.records, head.tally)?;
        let is_traced = self.system.environment().traced_time().is_some();
        self.sources.set_loading(true);
        self.system.load(state).map_err(|failure| Cause::Unfit(failure.to_string()))?;
        self.sources.set_loading(false);
        // These only say how the system came by the state that is stored already.
        self.system.take_changes();
        self.start_history();

        let mut outlet = Outlet::read(&store.records)?;
        let environment = self.system.environment_mut();
        // Those about specifications were given when the run first read them.
        environment.warnings.clear();
        if is_traced {
            environment.resume_trace(head.traced.unwrap_or(environment.now()));
        }
        if !is_traced || head.traced.is_none() {
            outlet.taken.steps = 0;
            outlet.waiting.retain(|output| !matches!(output, Output::Traced(_)));
        }

        let mut archive = Archive::read(&store.records, head.marks)?;
        let warn = |cause: Cause| Diagnostic {
            severity: Severity::Warning,
            help: Some("the run can go on, but that part of its history is lost".to_owned()),
            ..cause.at(&store.volume.name()).into()
        };
        let warnings = archive.inspect(&*store.volume)?.into_iter().map(warn).collect();
        Ok(Begun { store, states, archive, outlet, warnings })
    }

    fn start_history(&mut self) {
        if self.opening.keeping.history != Retention::Bytes(0) {
            self.system.environment_mut().start_history();
        }
    }
}
