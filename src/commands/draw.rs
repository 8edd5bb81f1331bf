//! `obligo draw`.

use std::path::PathBuf;

use clap::ValueEnum;
use obligo::{Diagnostic, org_spec};

use crate::input;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Draw {
    /// A Moise specification (.xml), or a project that has one
    path: PathBuf,
    /// Write to this file (.svg, .dot or .gv) instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The kind of picture [default: as the output's extension says, or svg]
    #[arg(long, value_enum)]
    format: Option<Picture>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Picture {
    /// Laid out, for a browser
    Svg,
    /// For Graphviz
    #[value(alias = "gv")]
    Dot,
}

impl Draw {
    pub fn run(self) -> Outcome {
        let picture = self.picture()?;
        let (source, files) = input::spec(&self.path, "draw")?;
        let spec = report::usable(org_spec::read(&source, &*files))?;
        let text = match picture {
            Picture::Svg => org_spec::draw::svg(&spec),
            Picture::Dot => org_spec::draw::dot(&spec),
        };
        let Some(file) = &self.output else { return report::print(&text) };
        std::fs::write(file, text).map_err(|cause| report::unwritable(file, &cause).into())
    }

    fn picture(&self) -> Result<Picture, Diagnostic> {
        let extension = self.output.as_ref().and_then(|file| file.extension()?.to_str());
        match (self.format, extension) {
            (Some(picture), _) => Ok(picture),
            (None, None) => Ok(Picture::Svg),
            (None, Some(extension)) => Picture::from_str(extension, true).map_err(|_| {
                Diagnostic::error(format!("cannot draw a .{extension} file"))
                    .help("write an .svg file, or a .dot file for Graphviz to convert")
            }),
        }
    }
}
