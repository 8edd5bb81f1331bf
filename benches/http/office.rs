//! A served specification, whose schemes are a sequence of goals for one worker and then one for a checker.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::client::{Connection, field};

pub struct Office {
    child: Child,
    folder: PathBuf,
    address: String,
    pub operator: Hand,
}

/// An outside agent, with its connection.
pub struct Hand {
    pub name: String,
    pub connection: Connection,
}

pub fn operation(artifact: &str, name: &str, arguments: &[&str]) -> String {
    format!(r#"{{"artifact":"{artifact}","operation":"{name}","arguments":{arguments:?}}}"#)
}

impl Hand {
    pub fn path(&self, route: &str) -> String {
        format!("/v1/agents/{}/{route}", self.name)
    }

    pub fn call(&mut self, artifact: &str, name: &str, arguments: &[&str]) {
        self.connection.ask(&self.path("operations"), &operation(artifact, name, arguments));
    }
}

fn spec(goals: usize) -> String {
    let steps: String = (0..goals).map(|at| format!(r#"<goal id="g{at}" ttf="1 hour"/>"#)).collect();
    let work: String = (0..goals).map(|at| format!(r#"<goal id="g{at}"/>"#)).collect();
    format!(
        r#"<organisational-specification id="office">
             <structural-specification><group-specification id="team">
               <roles><role id="worker"/><role id="checker"/></roles>
             </group-specification></structural-specification>
             <functional-specification><scheme id="job">
               <goal id="whole"><plan operator="sequence">{steps}<goal id="check" ttf="1 hour"/></plan></goal>
               <mission id="work" min="1" max="1">{work}</mission>
               <mission id="checking" min="0" max="1"><goal id="check"/></mission>
             </scheme></functional-specification>
             <normative-specification>
               <norm id="n1" type="obligation" role="worker" mission="work"/>
               <norm id="n2" type="permission" role="checker" mission="checking"/>
             </normative-specification>
           </organisational-specification>"#
    )
}

impl Office {
    /// `OBLIGO_BIN` names another build of the command.
    pub fn open(goals: usize, options: &str) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("http-{}", std::process::id()));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("office.xml"), spec(goals)).unwrap();
        let mut command =
            Command::new(std::env::var_os("OBLIGO_BIN").unwrap_or(env!("CARGO_BIN_EXE_obligo").into()));
        command.args(["run", "office.xml", "--listen", "0"]).args(options.split_whitespace());
        let mut child = command.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let line = lines.find(|line| line.contains("#token=")).expect("it did not start");
        let (address, token) = line.split_once("http://").unwrap().1.split_once("/#token=").unwrap();
        let operator = Hand { name: "operator".to_owned(), connection: Connection::new(address, token) };
        Self { child, folder, address: address.to_owned(), operator }
    }

    /// A new agent, which plays a role in a group and is committed to a mission of the scheme `GROUP_job`.
    pub fn hire(&mut self, name: &str, group: &str, [role, mission]: [&str; 2]) -> Hand {
        let registration = format!(r#"{{"name":"{name}","grant":{{"roles":["{role}"]}}}}"#);
        let token = field(self.operator.connection.ask("/v1/agents", &registration), "token").to_owned();
        let mut hand = Hand { name: name.to_owned(), connection: Connection::new(&self.address, &token) };
        hand.call(group, "adoptRole", &[role]);
        hand.call(&format!("{group}_job"), "commitMission", &[mission]);
        hand
    }

    /// A worker with a group of its name, and a scheme of its own.
    pub fn worker(&mut self, name: &str) -> Hand {
        let scheme = format!("{name}_job");
        self.operator.call("org", "createGroup", &[name, "team"]);
        self.operator.call("org", "createScheme", &[&scheme, "job"]);
        self.operator.call(name, "addScheme", &[&scheme]);
        self.hire(name, name, ["worker", "work"])
    }
}

impl Drop for Office {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}
