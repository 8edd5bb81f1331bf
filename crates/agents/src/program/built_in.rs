//! The files that JaCaMo programs include from its libraries.

use std::sync::Arc;

use obligo_logic::{Source, nearest};

pub(super) const OBEDIENT: &str = "$moise/asl/org-obedient.asl";

/// Each file's text, and its names. The first of those is the one that it is known by.
const FILES: [(&str, &[&str]); 5] = [
    (include_str!("asl/workspaces.asl"), &["$jacamo/templates/common-cartago.asl"]),
    (include_str!("asl/schemes.asl"), &["$jacamo/templates/common-moise.asl"]),
    (
        include_str!("asl/obedient.asl"),
        &[OBEDIENT, "$jacamo/templates/org-obedient.asl", "$moise/templates/org-obedient.asl"],
    ),
    (include_str!("asl/specification.asl"), &["$moise/asl/org-rules.asl"]),
    (
        include_str!("asl/assertions.asl"),
        &[
            "$jason/test/jason/inc/test_assert.asl",
            "$jason/test/jason/inc/tester_agent.asl",
            "$jason/test/jason/inc/test_performance.asl",
        ],
    ),
];

/// The built-in file with this name. `$jacamoJar` is the same as `$jacamo`, and so on.
pub fn built_in(name: &str) -> Option<Arc<Source>> {
    let name = name.starts_with('$').then(|| name.replacen("Jar/", "/", 1))?;
    let (text, names) = FILES.iter().find(|(_, names)| names.contains(&name.as_str()))?;
    Some(Source::new(names[0], *text))
}

/// Whether a built-in file has rules for a predicate of this name.
pub(crate) fn has_rules_for(name: &str) -> bool {
    let mut lines = FILES.iter().flat_map(|(text, _)| text.lines());
    lines.any(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with('(') && rest.contains(":-")))
}

/// The built-in file with this name in one of the libraries' folders, which JaCaMo may have on its path.
pub(super) fn in_any_folder(file: &str) -> Option<Arc<Source>> {
    let mut known = FILES.iter().flat_map(|(_, names)| names.iter());
    built_in(known.find(|name| name.rsplit('/').next() == Some(file))?)
}

pub(super) fn explain_absence(name: &str) -> String {
    let known = FILES.iter().flat_map(|(_, names)| names.iter().copied());
    match nearest(&name.replacen("Jar/", "/", 1), known) {
        Some(near) => format!("there is no built-in file `{name}`; did you mean `{near}`?"),
        None => format!(
            "there is no built-in file `{name}`; copy it into the project, and include it by its path"
        ),
    }
}
