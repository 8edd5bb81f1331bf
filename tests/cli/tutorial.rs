//! Follows `docs/tutorial.md`. A code block whose fence has `file=PATH` is written to that file, one with
//! `append=PATH` is added to it, and each `$ obligo` line of a `console` block must print what follows it.

use crate::support::Folder;

#[test]
fn the_tutorial_does_what_it_says() {
    let folder = Folder::with(&[]);
    let mut commands = 0;
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = fence.split_once("file=") {
            folder.write(file, body);
        } else if let Some((_, file)) = fence.split_once("append=") {
            folder.write(file, folder.read(file) + body);
        } else if fence == "console" {
            for step in body.split("$ obligo ").skip(1) {
                let (arguments, expected) = step.split_once('\n').unwrap();
                assert_eq!(
                    folder.on_a_terminal(arguments).trim_end(),
                    expected.trim_end(),
                    "obligo {arguments}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 5);
}
