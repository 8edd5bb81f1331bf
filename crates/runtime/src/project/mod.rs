//! Projects: `.jcm` files, their checks, and how they become a running system.

mod beliefs;
mod blocks;
mod duties;
mod model;
mod places;
mod plans;
mod roster;
mod setting;
mod start;
mod steps;
mod syntax;

use std::path::Path;
use std::sync::Arc;

pub use model::*;
use obligo_logic::{Diagnostic, Files, Source, Sym};
pub use setting::Setting;
pub use start::distinct;

use crate::{Disk, Options, System};

/// A project that has been read: what it declares, and where its other files are.
#[derive(Clone)]
pub struct Project {
    /// What it declares.
    pub declared: Declarations,
    /// Its programs, specifications and scripts.
    pub files: Arc<dyn Files>,
    /// The values that it is given from outside.
    pub settings: Vec<Setting>,
}

impl Project {
    /// Reads a project file and those that it uses. If any finding is an error, the project holds what
    /// could be read, which is fit for [`check`](Self::check) only.
    pub fn read(
        source: &Arc<Source>,
        files: Arc<dyn Files>,
        settings: &[Setting],
    ) -> (Self, Vec<Diagnostic>) {
        let (declared, findings) = syntax::read(source, &*files, settings);
        (Self { declared, files, settings: settings.to_vec() }, findings)
    }

    /// Like [`read`](Self::read), for a file on disk. Its other files are looked for along its paths.
    pub fn open(source: &Arc<Source>, settings: &[Setting]) -> (Self, Vec<Diagnostic>) {
        let folder = syntax::folder_of(source);
        let (project, findings) = Self::read(source, Arc::new(Disk::new(&folder)), settings);
        let mut disk = Disk::new(&folder);
        let paths = &project.declared.paths;
        paths.iter().for_each(|path| disk.search(path.clone()));
        if let Some(root) = Disk::root_above(&folder) {
            let written = paths.iter().filter_map(|path| path.strip_prefix(&folder).ok());
            written.for_each(|path| disk.search(root.join(path)));
            disk.search_project(&root);
        }
        project.declared.used_folders.iter().for_each(|folder| disk.search_project(folder));
        (Self { files: Arc::new(disk), ..project }, findings)
    }

    /// A project of one agent, which is named after its program's file.
    pub fn of_agent(program: &Arc<Source>, files: Arc<dyn Files>, settings: &[Setting]) -> Self {
        let path = Path::new(&program.name);
        let named = |part: Option<&std::ffi::OsStr>| Name {
            text: Sym::new(&part.unwrap_or_default().to_string_lossy()),
            source: program.clone(),
            span: 0..0,
        };
        let agent = Agent { sources: vec![named(path.file_name())], ..Agent::new(named(path.file_stem())) };
        let declared = Declarations { agents: vec![agent], is_lone: true, ..Declarations::default() };
        Self { declared, files, settings: settings.to_vec() }
    }

    /// A project without agents, whose one organisation `org` has this specification and no boards yet.
    pub fn of_spec(spec: &Arc<Source>, files: Arc<dyn Files>) -> Self {
        let named = |text: &str| Name { text: Sym::new(text), source: spec.clone(), span: 0..0 };
        let file = Path::new(&spec.name).file_name().unwrap_or_default().to_string_lossy();
        let (agents, groups, schemes) = Default::default();
        let organisation = Organisation { name: named("org"), source: named(&file), agents, groups, schemes };
        let declared = Declarations { organisations: vec![organisation], ..Declarations::default() };
        Self { declared, files, settings: Vec::new() }
    }

    /// An empty system that reads this project's files. Register artifact types and internal actions with
    /// it, and then [`start`](Self::start) the project in it.
    pub fn system(&self, options: Options) -> System {
        let mut system = System::new(self.files.clone(), options);
        self.settings.iter().for_each(|setting| system.set(setting.belief()));
        system
    }
}
