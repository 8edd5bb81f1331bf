//! The real process, killed at random moments.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fastrand::Rng;

use crate::folder::Folder;
use crate::support::{AUCTION, WORKS, assert_at_least_once, split};

const KILLS: usize = 100;

/// A run is left alone after so many kills, so that it ends however slow the machine is.
const MOST_IN_A_ROW: usize = 12;

/// Runs a command to its end again and again, with kills on the way, until there have been enough. `check`
/// gets the lines that each process of a run has printed.
fn persist(folder: &Folder, arguments: &str, status: i32, check: impl Fn(&[Vec<String>])) {
    let arguments = format!("run --data data {arguments}");
    let began = Instant::now();
    assert_eq!(folder.obligo(&arguments).status, status);
    let (mut length, mut random) = (began.elapsed(), Rng::with_seed(5));
    let (mut kills, mut resumed) = (0, 0);
    while kills < KILLS {
        fs::remove_dir_all(folder.path("data")).unwrap();
        let mut runs = Vec::new();
        loop {
            let [out, err] = ["out", "err"].map(|name| File::create(folder.path(name)).unwrap());
            let mut child = folder.command(&arguments).stdout(out).stderr(err).spawn().unwrap();
            if runs.len() < MOST_IN_A_ROW {
                std::thread::sleep(length.mul_f64(0.6 * random.f64()));
                child.kill().unwrap();
            }
            let (ended, out, err) = (child.wait().unwrap(), folder.read("out"), folder.read("err"));
            assert!(["", "note: resuming the run in `data`\n"].contains(&&*err), "{err}");
            resumed += usize::from(!err.is_empty());
            // A kill may cut the last line short.
            runs.push(split(&out[..out.rfind('\n').map_or(0, |end| end + 1)]));
            if let Some(code) = ended.code() {
                assert_eq!(code, status);
                break;
            }
            kills += 1;
        }
        // The first measure may have been taken while the machine was busy.
        if runs.len() <= 2 {
            length /= 2;
        }
        check(&runs);
    }
    assert!(resumed > 0);
}

#[test]
fn a_hundred_kills_lose_no_line_no_step_of_the_trace_and_no_history() {
    let folder = Folder::with(WORKS);
    let arguments = "--clock virtual --set jobs=120 --trace run.trace";
    let expected = split(&folder.obligo(&format!("run {arguments}")).out);
    let trace = folder.read("run.trace");
    folder.obligo(&format!("run {arguments} --data whole"));
    let history = folder.obligo("log whole").out;
    assert!(expected.len() > 400 && trace.lines().count() > 1200 && history.lines().count() > 1200);
    persist(&folder, arguments, 3, |runs| {
        assert_at_least_once(runs, &expected, "after kills");
        assert_eq!(runs.last().unwrap().last(), expected.last());
        assert!(folder.read("run.trace") == trace);
        assert!(folder.obligo("log data").out == history);
    });
}

#[test]
fn a_hundred_kills_of_the_auction_under_chaos() {
    let (folder, arguments) = (Folder::with(AUCTION), "--clock virtual --set rounds=60");
    let expected = split(&folder.obligo(&format!("run {arguments}")).out);
    assert_eq!(expected.len(), 61);
    persist(&folder, &format!("{arguments} --chaos 300"), 0, |runs| {
        assert_at_least_once(runs, &expected, "after kills");
        assert_eq!(runs.last().unwrap().last(), expected.last());
    });
}

/// A workload of the benchmarks, on the real clock. Its generator works out the result by itself.
fn workload(name: &str, size: &str) {
    let (folder, make) =
        (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workloads/make.py"));
    let made = Command::new("python3").arg("-B").arg(make).args([name, size]).arg(folder.path("")).status();
    assert!(made.expect("this test needs Python 3").success());
    let result = format!("[{name}] result {} elapsed ", folder.read("expected.txt").trim());
    persist(&folder, "", 0, |runs| {
        assert_eq!(runs.last().unwrap().len(), 1);
        runs.iter().flatten().for_each(|line| assert!(line.starts_with(&result), "{line}"));
    });
}

#[test]
fn a_hundred_kills_of_orders() {
    workload("orders", "250");
}

#[test]
fn a_hundred_kills_of_recovery() {
    workload("recovery", "180");
}
