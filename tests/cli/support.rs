//! A folder to run the command in.

use std::fmt::{self, Write};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// One role, one scheme of two goals, and a sub-group.
pub const FERRY: &str = r#"<organisational-specification id="ferry">
  <structural-specification>
    <group-specification id="crew">
      <roles><role id="skipper" min="1" max="1"/></roles>
      <subgroups>
        <group-specification id="galley" min="0" max="1"><roles><role id="cook" min="1"/></roles></group-specification>
      </subgroups>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="crossing">
      <goal id="cross"><plan operator="sequence"><goal id="cast_off"/><goal id="moor"/></plan></goal>
      <mission id="sailing" min="1" max="1"><goal id="cast_off"/><goal id="moor"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="n1" type="obligation" role="skipper" mission="sailing"/>
  </normative-specification>
</organisational-specification>"#;

pub struct Folder {
    root: TempDir,
    /// The files that a snapshot shows.
    shown: String,
}

/// How a command ended. It prints as a session in a terminal.
pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
    heading: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let mut folder = Self { root: TempDir::new().unwrap(), shown: String::new() };
        for (name, text) in files {
            folder.write(name, text);
            if *text != FERRY {
                writeln!(folder.shown, "--- {name}\n{}", text.trim_end()).unwrap();
            }
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these arguments, which have spaces between them and none inside.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_obligo"));
        command.args(arguments.split_whitespace()).current_dir(self.root.path());
        command
    }

    pub fn obligo(&self, arguments: &str) -> Ended {
        let output = self.command(arguments).output().unwrap();
        Ended {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
            heading: format!("{}$ obligo {arguments}", self.shown),
        }
    }

    /// Both output streams, in the order in which they were written.
    pub fn on_a_terminal(&self, arguments: &str) -> String {
        let screen = fs::File::create(self.path(".screen")).unwrap();
        self.command(arguments).stdout(screen.try_clone().unwrap()).stderr(screen).status().unwrap();
        self.read(".screen")
    }

    /// What a run on the virtual clock prints. It must go well, with nothing else to say.
    #[track_caller]
    pub fn printed(&self, arguments: &str) -> String {
        let ended = self.obligo(&format!("run --clock virtual {arguments}"));
        assert!(ended.status == 0 && ended.err.is_empty(), "{ended}");
        ended.out
    }
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.heading, self.out)?;
        if !self.err.is_empty() {
            write!(f, "--- standard error\n{}", self.err)?;
        }
        write!(f, "--- exit status {}", self.status)
    }
}
