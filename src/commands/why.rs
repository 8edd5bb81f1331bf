//! `obligo why`.

use std::path::PathBuf;
use std::sync::Arc;

use obligo::artifacts::{Answer, Question};
use obligo::{Diagnostic, Disk, Options};

use crate::input::{self, Kind, Settings};
use crate::report::{self, Format, Outcome};

#[derive(clap::Args)]
pub struct Why {
    /// A trace (.trace), or a project to run on the virtual clock: its .jcm, its folder, or one agent (.asl)
    path: PathBuf,
    /// A visible fact, such as 'obligation(bob,done(s1,G,bob))', or the name of a scheme, a group or an agent
    question: String,
    /// Answer right after this step, and not at the end. Steps are the lines of the trace, counted from 1
    /// without effects and comments
    #[arg(long, value_name = "STEP")]
    at: Option<u64>,
    /// Who the answer is for
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Seed all chance in a run
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    #[command(flatten)]
    settings: Settings,
}

impl Why {
    pub fn run(self) -> Outcome {
        let json = |value: serde_json::Value| report::print_report(&format!("{value:#}\n"));
        match (self.answer(), self.format) {
            (Ok(answer), Format::Text) => report::print(&format!("{answer}\n")),
            (Ok(answer), Format::Json) => json(serde_json::json!(answer)),
            (Err(findings), Format::Text) => Err(findings.into()),
            (Err(findings), Format::Json) => {
                json(
                    serde_json::json!({ "findings": findings.iter().map(report::as_json).collect::<Vec<_>>() }),
                )?;
                Err(report::Stop::REPORTED)
            }
        }
    }

    fn answer(&self) -> Result<Answer, Vec<Diagnostic>> {
        let (one, question) = (|error| vec![error], Question::new(&self.question));
        question.check().map_err(one)?;
        let file = input::project_file(&self.path).map_err(one)?;
        if Kind::among(&file, "why", &[Kind::Trace, Kind::Project, Kind::Agent]).map_err(one)? == Kind::Trace
        {
            let trace = Disk::open(&file).map_err(one)?;
            return obligo::runtime::why_trace(&trace, Arc::new(Disk::around(&file)), question, self.at);
        }
        let (project, _, read) = input::project(&file, "why", &self.settings).map_err(one)?;
        let mut system = project.system(Options { seed: self.seed, ..Options::default() });
        if read.iter().any(Diagnostic::is_error) {
            return Err([read, project.check(&mut system)].concat());
        }
        let answer = project.why(&mut system, &question, self.at);
        // The process is about to end, and freeing many agents one by one takes long.
        std::mem::forget(system);
        answer
    }
}
