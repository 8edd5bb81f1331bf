//! Systems from source text.

use std::sync::Arc;

use obligo::runtime::{Output, trace_text};
use obligo::{Options, Project, Source, System};

/// A started system. The first file is the project's.
#[track_caller]
pub fn start(files: &[(&str, &str)], options: Options) -> System {
    let project = project(files);
    let mut system = project.system(options);
    system.environment_mut().start_trace();
    project.start(&mut system).unwrap_or_else(|errors| panic!("{}", errors[0]));
    system
}

#[track_caller]
pub fn project(files: &[(&str, &str)]) -> Project {
    let files: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    let (project, findings) = Project::read(&files[0].clone(), Arc::new(files), &[]);
    assert_eq!(findings, []);
    project
}

/// A system of agents with these names and programs.
#[track_caller]
pub fn agents(programs: &[(&str, &str)]) -> System {
    let declared: String = programs.iter().map(|(name, _)| format!("agent {name}\n")).collect();
    let (jcm, names) =
        (format!("mas test {{ {declared} }}"), programs.iter().map(|(name, _)| format!("{name}.asl")));
    let names: Vec<_> = names.collect();
    let files = names.iter().zip(programs).map(|(name, (_, text))| (name.as_str(), *text));
    start(&[("main.jcm", jcm.as_str())].into_iter().chain(files).collect::<Vec<_>>(), Options::default())
}

/// What the system has said since it was last asked, as the command would show it.
pub fn said(system: &mut System) -> String {
    let show = |output| match output {
        Output::Line(speaker, text) => format!("[{speaker}] {text}\n"),
        Output::Warning(warning) => format!("{warning}\n"),
        Output::Traced(steps) => trace_text(&steps, "".as_ref()),
        Output::Pause(_) => String::new(),
    };
    system.take_output().map(show).collect()
}

/// All that a system says up to its end.
pub fn finish(system: &mut System) -> String {
    let mut text = said(system);
    while system.step() {
        text += &said(system);
    }
    text
}

/// What one agent says, without its name, and with ` / ` between the lines.
#[track_caller]
pub fn alone(program: &str) -> String {
    let text = finish(&mut agents(&[("ann", program)]));
    text.lines().map(|line| line.trim_start_matches("[ann] ")).collect::<Vec<_>>().join(" / ")
}

/// A specification in which each `hand` must do the goals of the mission `work`.
pub fn firm(goals: &str, mission: &str) -> String {
    format!(
        r#"<organisational-specification id="firm">
          <structural-specification><group-specification id="staff">
            <roles><role id="hand" min="1"/><role id="guest"/></roles>
          </group-specification></structural-specification>
          <functional-specification><scheme id="job">
            {goals}<mission id="work" min="1">{mission}</mission>
          </scheme></functional-specification>
          <normative-specification><norm id="n" type="obligation" role="hand" mission="work"/></normative-specification>
        </organisational-specification>"#
    )
}
