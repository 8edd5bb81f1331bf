//! Projects that are held in memory.

use std::sync::Arc;

use obligo::{Diagnostic, Options, Output, Project, Source, System};

/// A started project, and its warnings.
#[track_caller]
pub fn start_warned(project: &str, files: &[(&str, &str)]) -> (System, Vec<Diagnostic>) {
    let files: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    let source = Source::new("main.jcm", format!("mas m {{ {project} }}"));
    let (project, read) = Project::read(&source, Arc::new(files), &[]);
    let mut system = project.system(Options::default());
    let warnings = project.start(&mut system).unwrap_or_else(|errors| panic!("{}", errors[0]));
    (system, [read, warnings].concat())
}

/// A started project that has no warnings.
#[track_caller]
pub fn start(project: &str, files: &[(&str, &str)]) -> System {
    let (system, warnings) = start_warned(project, files);
    assert!(warnings.is_empty(), "{}", warnings[0]);
    system
}

/// What is printed until nothing more can happen. No plan may fail.
pub fn lines(system: &mut System) -> Vec<String> {
    while system.step() {}
    let line = |output| match output {
        Output::Line(speaker, text) => format!("{speaker}: {text}"),
        Output::Warning(warning) => panic!("{warning}"),
        other => panic!("{other:?}"),
    };
    system.take_output().map(line).collect()
}

/// What a project prints.
#[track_caller]
pub fn run(project: &str, files: &[(&str, &str)]) -> Vec<String> {
    lines(&mut start(project, files))
}

/// A specification with a `crew` of one `hand`, who is obliged to these goals of the scheme `job`.
pub fn spec(plan: &str, goals: &[&str]) -> String {
    let goals: String = goals.iter().map(|goal| format!(r#"<goal id="{goal}"/>"#)).collect();
    format!(
        r#"<organisational-specification id="o">
<structural-specification><group-specification id="crew"><roles><role id="hand" max="1"/></roles></group-specification></structural-specification>
<functional-specification><scheme id="job"><goal id="all">
{plan}
</goal><mission id="work" min="1">{goals}</mission></scheme></functional-specification>
<normative-specification><norm id="n" type="obligation" role="hand" mission="work"/></normative-specification>
</organisational-specification>"#
    )
}

/// The project in which `ann` is that hand.
pub const JOB: &str =
    "agent ann { roles: hand in g } organisation o { group g : crew { responsible-for: s } scheme s : job }";

/// A program that also does what it is obliged to.
pub fn obedient(program: &str) -> String {
    format!("{{ include(\"$moise/asl/org-obedient.asl\") }}\n{program}")
}
