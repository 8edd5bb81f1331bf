//! Tests of reading, checking and drawing specifications.
#![cfg(test)]

mod diagnostics;
mod drawing;
mod invariants;
mod limits;
mod model;

use obligo_logic::{Diagnostic, Source};
use obligo_org_spec::Spec;

/// A specification that uses most of the XML and has no fault.
const GREENHOUSE: &str = include_str!("greenhouse.xml");

/// Reads the first of the files, which may include the others.
fn read_files(files: &[(&str, &str)]) -> (Option<Spec>, Vec<Diagnostic>) {
    let files: Vec<_> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    let (spec, diagnostics) = obligo_org_spec::read(&files[0], &files);
    invariants::check_reading(spec.as_ref(), &diagnostics);
    (spec, diagnostics)
}

fn read(xml: &str) -> (Option<Spec>, Vec<Diagnostic>) {
    read_files(&[("org.xml", xml)])
}

fn load(xml: &str) -> Spec {
    let (spec, diagnostics) = read(xml);
    spec.unwrap_or_else(|| panic!("{}", render(&diagnostics)))
}

fn render(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n")
}

fn document(inside: &str) -> String {
    format!("<organisational-specification id=\"o\">\n{inside}\n</organisational-specification>")
}

fn structure(inside: &str) -> String {
    document(&format!("<structural-specification>{inside}</structural-specification>"))
}

fn scheme(inside: &str) -> String {
    document(&format!(
        "<functional-specification><scheme id=\"s\">{inside}</scheme></functional-specification>"
    ))
}

/// The greenhouse with each text replaced.
fn greenhouse_with(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(GREENHOUSE.to_owned(), |xml, (old, new)| {
        assert!(xml.contains(old), "no `{old}` to replace");
        xml.replacen(old, new, 1)
    })
}
