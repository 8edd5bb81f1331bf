//! A journalled organisation without agents, whose schemes are those of [`firm`](crate::firm).

use std::path::Path;
use std::sync::Arc;

use obligo::journal::{Folder, Keeping};
use obligo::{Journal, Options, Project, Source, Sym, System, Term, literal, sym};
use tempfile::TempDir;

use crate::firm::{MISSIONS, STAGES, name, specification};

/// How many steps of a scheme's [`life`] lead to its second stage.
pub const SECOND_STAGE: usize = 2 + MISSIONS + STAGES[0];

pub fn folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// How many bytes the files in a folder have.
pub fn size(folder: &Path, prefix: &str) -> f64 {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    wanted.filter_map(|entry| entry.metadata().ok()).map(|own| own.len()).sum::<u64>() as f64
}

/// Starts or resumes a project, whose own file is the first.
pub fn start(folder: &Path, files: Vec<Arc<Source>>) -> (Journal, System) {
    let (main, opening) = (files[0].clone(), Journal::open(Folder::new(folder), Keeping::default()).unwrap());
    let (project, _) = Project::read(&main, Arc::new(files), &[]);
    let (journal, system, _) = opening.prepare(&project, &main, Options::default()).unwrap().start().unwrap();
    (journal, system)
}

pub fn open(folder: &Path) -> (Journal, System) {
    let spec = Source::new("firm.xml", specification(&STAGES, 1));
    start(folder, vec![Source::new("main.jcm", "mas firm {}"), spec])
}

/// Makes the organisation, and fills its roles.
pub fn staff(system: &mut System) {
    for text in [r#"makeArtifact(org,"ora4mas.nopl.OrgBoard",["firm.xml"],_)"#, "createGroup(team,staff)"] {
        system.perform(&sym!("a0"), &Term::parse(text).unwrap()).unwrap();
    }
    for agent in 0..MISSIONS {
        system.perform(&name("a", agent), &literal!("adoptRole", name("r", agent))).unwrap();
    }
}

/// Every operation on a scheme, from its creation to its end, each with its agent.
pub fn life(number: usize) -> Vec<(Sym, Term)> {
    let scheme = name("s", number);
    let on = |agent: usize, board: &Sym, operation: Term| {
        (name("a", agent % MISSIONS), operation.annotated(literal!("artifact_name", board)))
    };
    let mut life = vec![
        on(0, &sym!("org"), literal!("createScheme", &scheme, sym!("job"))),
        on(0, &sym!("team"), literal!("addScheme", &scheme)),
    ];
    life.extend((0..MISSIONS).map(|own| on(own, &scheme, literal!("commitMission", name("m", own)))));
    life.extend(
        (0..STAGES.iter().sum()).map(|leaf| on(leaf, &scheme, literal!("goalAchieved", name("g", leaf)))),
    );
    life.push(on(0, &sym!("org"), literal!("destroyScheme", &scheme)));
    life
}
