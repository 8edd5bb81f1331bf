//! `obligo new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use obligo::Diagnostic;

use crate::report::{self, Outcome};

macro_rules! template {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../template/", $path)))),*] };
}

const FILES: [(&str, &str); 5] = template!(
    "main.jcm",
    "src/agt/courier.asl",
    "src/agt/packer.asl",
    "src/org/post.xml",
    "tests/delivery.trace"
);

#[derive(clap::Args)]
pub struct New {
    /// The folder to write it in, which is made if need be
    dir: PathBuf,
}

impl New {
    pub fn run(self) -> Outcome {
        let files = FILES.map(|(path, text)| (self.dir.join(path), text));
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let error = Diagnostic::error(format!("`{}` is there already", taken.display()));
            return Err(error.help("nothing was written; name a new folder").into());
        }
        for (path, text) in &files {
            create(path, text).map_err(|cause| report::unwritable(path, &cause))?;
        }
        let dir = self.dir.display();
        report::print(&format!(
            "Wrote a project in `{dir}`. Try `obligo run {dir}` and `obligo test {dir}`.\n"
        ))
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
