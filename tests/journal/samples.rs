//! Folders that this version of the format has written, and that every later build must read.
//!
//! If a change to a stored type breaks them, the format needs a new version. Those of the present version
//! are written by `OBLIGO_WRITE_SAMPLES=1 cargo test --test journal samples`.

use std::fs;
use std::path::Path;

use obligo::journal::{Keeping, VERSION};

use crate::folder::Folder;
use crate::support::{EAGER, WORKS, assert_at_least_once, leave_unfinished, split};

/// Resumes a copy of a sample, which holds a run of [`WORKS`] that was stopped midway.
fn resume(name: &str, keeping: Keeping) {
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/journal/samples/{VERSION}/{name}"));
    if std::env::var_os("OBLIGO_WRITE_SAMPLES").is_some() {
        let _ = fs::remove_dir_all(&sample);
        leave_unfinished(&sample, keeping);
        fs::remove_file(sample.join("obligo.lock")).unwrap();
    }
    let folder = Folder::with(WORKS);
    for file in fs::read_dir(sample).unwrap().map(Result::unwrap) {
        folder.write(&format!("data/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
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
