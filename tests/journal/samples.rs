//! Folders that this version of the format has written, and that every later build must read.
//!
//! If a change to a stored type breaks them, the format needs a new version. Those of the present version
//! are written by `OBLIGO_WRITE_SAMPLES=1 cargo test --test journal samples`.

use std::fs;
use std::path::Path;

use obligo::journal::{Keeping, VERSION};
use obligo::sym;

use crate::folder::Folder;
use crate::support::{AUCTION, EAGER, WORKS, assert_at_least_once, drive, leave_unfinished, split, start};

/// A project with a copy of a sample as its `data`.
fn with_sample(files: &[(&str, &str)], name: &str, write: impl FnOnce(&Path)) -> Folder {
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/journal/samples/{VERSION}/{name}"));
    if std::env::var_os("OBLIGO_WRITE_SAMPLES").is_some() {
        let _ = fs::remove_dir_all(&sample);
        write(&sample);
        fs::remove_file(sample.join("obligo.lock")).unwrap();
    }
    let folder = Folder::with(files);
    for file in fs::read_dir(sample).unwrap().map(Result::unwrap) {
        folder.write(&format!("data/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    folder
}

/// Resumes a copy of a sample, which holds a run of [`WORKS`] that was stopped midway.
fn resume(name: &str, keeping: Keeping) {
    let folder = with_sample(WORKS, name, |sample| drop(leave_unfinished(sample, keeping)));
    let shown = leave_unfinished(&folder.path("fresh"), keeping);
    assert_eq!(folder.obligo("log data").out, folder.obligo("log fresh").out);

    let resumed = folder.obligo("run --clock virtual --data data");
    assert_eq!((resumed.status, &*resumed.err), (3, "note: resuming the run in `data`\n"));
    let whole = folder.obligo("run --clock virtual --data whole");
    assert!(resumed.out.len() < whole.out.len());
    assert_at_least_once(&[shown, split(&resumed.out)], &split(&whole.out), name);
    assert_eq!(folder.obligo("log data").out, folder.obligo("log whole").out);
}

#[test]
fn changes_alone() {
    resume("changes", Keeping { compact_after: u64::MAX, ..EAGER });
}

#[test]
fn a_snapshot_and_files_of_history() {
    resume("snapshot", EAGER);
}

#[test]
fn mirrored_agents_of_which_some_are_dead() {
    let folder = with_sample(AUCTION, "mirrored", |sample| {
        let files: Vec<_> =
            AUCTION.iter().map(|(name, text)| (name.rsplit('/').next().unwrap(), *text)).collect();
        let mut run = start(obligo::journal::Folder::new(sample), &files, EAGER).unwrap();
        assert!(drive(&mut run, 60, &mut Vec::new()).unwrap());
        let (journal, mut system) = run;
        [sym!("bidder1"), sym!("bidder2_clone"), sym!("remote_monitor")]
            .iter()
            .for_each(|name| system.crash(name).unwrap());
        journal.close(&mut system).unwrap();
    });
    let resumed = folder.obligo("run --clock virtual --data data --as-started");
    let whole = folder.obligo("run --clock virtual");
    assert_eq!((resumed.status, &*resumed.err), (0, "note: resuming the run in `data`\n"));
    assert!(resumed.out.lines().count() > 10 && whole.out.ends_with(&resumed.out), "{}", resumed.out);
    let history = folder.obligo("log data").out;
    for exception in ["worker_lost", "clone_lost", "remote_lost"] {
        assert!(history.contains(&format!("raises {exception} with")), "{exception} is not in\n{history}");
    }
}
