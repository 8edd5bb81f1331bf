//! The page on internal actions is made from their definitions.

use std::fmt::Write;
use std::path::Path;

use obligo::logic::builtins::functions;

const INTRODUCTION: &str = "# Internal actions and functions

Square brackets mark optional arguments. An action can be a step of a plan or part of a formula, where one with an
effect takes place after the formula is solved. [NOPL](nopl.md) has the functions, and the actions from \"Queries\" on
but for collections and chance.

This page is made from the definitions in the source, by `UPDATE_DOCS=1 cargo test --test system manual`.
";

#[test]
fn the_page_is_up_to_date() {
    let (mut page, mut heading) = (INTRODUCTION.to_owned(), "");
    for (topic, signature) in obligo::agents::actions().chain(functions().map(|own| ("Functions", own))) {
        if std::mem::replace(&mut heading, topic) != topic {
            write!(page, "\n## {topic}\n\n| | |\n| --- | --- |\n").unwrap();
        }
        writeln!(page, "| `{}` | {} |", signature.usage, signature.summary.replace('|', "\\|")).unwrap();
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/actions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&file, &page).unwrap();
    }
    let written = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(written == page, "run `UPDATE_DOCS=1 cargo test --test system manual`");
}
