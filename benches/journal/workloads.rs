//! The command on generated workloads, with and without `--data`.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::office::{folder, size};
use crate::shared::{figure, head, median, row, timed};

fn generate(workload: &str, count: usize) -> TempDir {
    let project = folder();
    let make = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/workloads/make.py");
    let mut python = Command::new("python3");
    python.arg("-B").arg(make).args([workload, &count.to_string()]).arg(project.path());
    assert!(python.status().unwrap().success());
    project
}

fn launch(project: &Path, arguments: &[&str]) -> Child {
    let _ = std::fs::remove_dir_all(project.join("data"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_obligo"));
    command.arg("run").args(arguments).current_dir(project).stdout(Stdio::piped()).spawn().unwrap()
}

/// Waits for a run, which must print the generator's result.
fn verify(project: &Path, run: Child) {
    let expected = std::fs::read_to_string(project.join("expected.txt")).unwrap();
    let printed = String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains(&format!("result {} ", expected.trim())), "{printed}");
}

pub fn overhead() {
    head(&["Launch to exit", "In memory", "With `--data`", "Times", "And `--keep-history none`", "Times"]);
    for (workload, count) in [("orders", 5000), ("recovery", 4000)] {
        let project = generate(workload, count);
        let cases: [&[&str]; 3] = [&[], &["--data", "data"], &["--data", "data", "--keep-history", "none"]];
        let time = |arguments| timed(|| verify(project.path(), launch(project.path(), arguments))) / 1e6;
        let runs: Vec<_> = (0..5).map(|_| cases.map(time)).collect();
        let [plain, whole, bare] = [0, 1, 2].map(|case| median(runs.iter().map(|run| run[case]).collect()));
        let ratio = |time: f64| format!("{:.2}", time / plain);
        let title = format!("`{workload}`, {count} schemes");
        row(&[
            &title,
            &figure(plain, "s"),
            &figure(whole, "s"),
            &ratio(whole),
            &figure(bare, "s"),
            &ratio(bare),
        ]);
    }
}

pub fn disk() {
    head(&["Most bytes on disk, `orders` with 50,000 schemes", "First quarter", "Second", "Third", "Fourth"]);
    let project = generate("orders", 50_000);
    let data = project.path().join("data");
    for (title, history, prefix) in [
        ("The database", "all", "obligo"),
        ("The whole folder, with all the history", "all", ""),
        ("The whole folder, with `--keep-history 2MB`", "2MB", ""),
    ] {
        let (mut run, mut sizes) =
            (launch(project.path(), &["--data", "data", "--keep-history", history]), vec![]);
        while run.try_wait().unwrap().is_none() {
            sizes.push(size(&data, prefix) / 1e6);
            std::thread::sleep(Duration::from_millis(20));
        }
        verify(project.path(), run);
        let most = |quarter: &[f64]| figure(quarter.iter().copied().fold(0.0, f64::max), "MB");
        let cells: Vec<_> = sizes.chunks(sizes.len().div_ceil(4)).map(most).collect();
        row(&[title].into_iter().chain(cells.iter().map(String::as_str)).collect::<Vec<_>>());
    }
}
