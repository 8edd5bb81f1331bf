//! A shop whose packer and courier are outside agents, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

/// A test that would hang fails after this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

const PROJECT: &str = "mas shop {
    agent clerk { focus: desk.till }
    workspace desk { artifact till: Till() }
    organisation firm : shop.xml {
        group crew : staff { responsible-for: job }
        scheme job : order
    }
}";

const CLERK: &str = r#"
    { include("$jacamo/templates/common-moise.asl") }
    secret(combination_4711).
    price(tea, 3).
    +ping[source(Sender)] <- .send(Sender, tell, pong(Sender)).
    +note(Text) <- .print(Text).
    +!quiz[source(Sender)] <- .send(Sender, askOne, colour(_), colour(Colour)); .send(Sender, tell, heard(Colour)).
    +!flood(Count)[source(Sender)] <- for (.range(N, 1, Count)) { .send(Sender, tell, n(N)) }; .send(Sender, tell, last).
    +!chatter(Count) <- for (.range(N, 1, Count)) { .print(N) }.
    +!open_safe : secret(other) <- true.
    +!sack(Agent) <- .kill_agent(Agent).
    +!learn[source(Sender)] <- .send(Sender, askHow, { +!trick }, Plan); .add_plan(Plan).
    +!announce <- .broadcast(tell, news).
    +!nap <- .wait(3600000); .print(awake).
    +!close <- .stopMAS(0, 4).
"#;

const TILL: &str = r#"
    fn init() { define_property("total", 0); }
    fn add(amount, sum) { update_property("total", property("total") + amount); sum.set(property("total")); }
    fn reach(least, sum) { wait_until(property("total") >= least); sum.set(property("total")); }
    fn echo(given, back) { back.set(given); }
    fn jam() { fail("the drawer is stuck", "stuck"); }
"#;

pub fn shop() -> Folder {
    Folder::with(&[
        ("main.jcm", PROJECT),
        ("shop.xml", include_str!("shop.xml")),
        ("clerk.asl", CLERK),
        ("Till.rhai", TILL),
    ])
}

/// A run, which is killed when this is dropped.
pub struct Served {
    pub child: Child,
    pub errors: BufReader<ChildStderr>,
    pub operator: Client,
}

#[derive(Clone)]
pub struct Client {
    /// Such as `127.0.0.1:8080`.
    pub address: String,
    pub name: String,
    pub token: Option<String>,
    pub headers: Vec<(&'static str, String)>,
    http: ureq::Agent,
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub media_type: String,
    /// A body that is no JSON is a string.
    pub body: Value,
}

impl Served {
    /// What it prints goes to the file `out`.
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        Self::of(folder, folder.command(&format!("run --listen 0 {arguments}")).env_remove("OBLIGO_TOKEN"))
    }

    pub fn of(folder: &Folder, command: &mut Command) -> Self {
        let out = std::fs::File::create(folder.path("out")).unwrap();
        let mut child = command.stdout(out).stderr(Stdio::piped()).spawn().unwrap();
        let (mut errors, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !said.contains("#token=") {
            assert!(errors.read_line(&mut said).unwrap() > 0, "it did not start:\n{said}");
        }
        let (address, token) = said.rsplit_once("http://").unwrap().1.trim().split_once("/#token=").unwrap();
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        let (address, token, http) = (address.to_owned(), Some(token.to_owned()), config.build().into());
        Self {
            child,
            errors,
            operator: Client { address, name: "operator".to_owned(), token, headers: Vec::new(), http },
        }
    }

    pub fn register(&self, name: &str, grant: Value) -> Client {
        let made = self.operator.post("/v1/agents", json!({ "name": name, "grant": grant }));
        assert_eq!(made.status, 201, "{made:?}");
        Client { token: made.body["token"].as_str().map(str::to_owned), ..self.operator.named(name) }
    }

    /// The packer `ann` and the courier `bob`, committed to their missions.
    pub fn staff(&self) -> [Client; 2] {
        let staff = [("ann", "packer"), ("bob", "courier")].map(|(name, role)| {
            let agent = self.register(name, json!({ "roles": [role] }));
            agent.call("crew", "adoptRole", json!([role])).ok();
            agent
        });
        for (agent, mission) in staff.iter().zip(["packing", "driving"]) {
            agent.call("job", "commitMission", json!([mission])).ok();
        }
        staff
    }

    /// Kills the run, and starts it again. The clients are given its new port.
    pub fn crash<const N: usize>(self, folder: &Folder, arguments: &str, clients: [&mut Client; N]) -> Self {
        drop(self);
        let served = Self::start(folder, arguments);
        clients.into_iter().for_each(|client| client.address.clone_from(&served.operator.address));
        served
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Client {
    /// The same token, in another's name.
    pub fn named(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }

    pub fn with_token(&self, token: Option<&str>) -> Self {
        Self { token: token.map(str::to_owned), ..self.clone() }
    }

    pub fn with(&self, header: &'static str, value: &str) -> Self {
        Self { headers: [&self.headers[..], &[(header, value.to_owned())]].concat(), ..self.clone() }
    }

    pub fn keyed(&self, key: &str) -> Self {
        self.with("Idempotency-Key", key)
    }

    /// `ME` in a path stands for its name.
    fn open(
        &self,
        method: &str,
        path: &str,
        body: &str,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let url = format!("http://{}{}", self.address, path.replace("ME", &self.name));
        let token = self.token.iter().map(|token| ("Authorization", format!("Bearer {token}")));
        let request = ureq::http::Request::builder().method(method).uri(url);
        let request =
            token.chain(self.headers.clone()).fold(request, |own, (name, value)| own.header(name, value));
        if method == "POST" {
            self.http.run(request.body(body).unwrap())
        } else {
            self.http.run(request.body(()).unwrap())
        }
    }

    pub fn attempt(&self, method: &str, path: &str, body: &str) -> Result<Answer, ureq::Error> {
        let mut answer = self.open(method, path, body)?;
        let media_type = answer.body().mime_type().unwrap_or_default().to_owned();
        let text = if media_type == "text/event-stream" {
            String::new()
        } else {
            answer.body_mut().read_to_string()?
        };
        Ok(Answer {
            status: answer.status().as_u16(),
            media_type,
            body: serde_json::from_str(&text).unwrap_or(text.into()),
        })
    }

    pub fn request(&self, method: &str, path: &str, body: &str) -> Answer {
        self.attempt(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Answer {
        self.request("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.request("POST", path, &body.to_string())
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.request("DELETE", path, "")
    }

    #[track_caller]
    pub fn items(&self, path: &str) -> Vec<Value> {
        self.get(path).ok()["items"].as_array().unwrap().clone()
    }

    /// One field of each item of a list.
    #[track_caller]
    pub fn column(&self, path: &str, field: &str) -> Vec<String> {
        self.items(path).iter().map(|item| item[field].as_str().unwrap_or_default().to_owned()).collect()
    }

    pub fn operate(&self, call: Value) -> Answer {
        self.post("/v1/agents/ME/operations", call)
    }

    pub fn call(&self, artifact: &str, operation: &str, arguments: Value) -> Answer {
        self.operate(json!({ "artifact": artifact, "operation": operation, "arguments": arguments }))
    }

    pub fn send(&self, to: &str, performative: &str, content: &str) -> Answer {
        self.post(
            "/v1/agents/ME/messages",
            json!({ "to": to, "performative": performative, "content": { "term": content } }),
        )
    }

    pub fn why(&self, question: &str) -> Answer {
        let escaped: String = question.bytes().map(|byte| format!("%{byte:02x}")).collect();
        self.get(&format!("/v1/why?question={escaped}"))
    }

    pub fn total(&self) -> String {
        self.column("/v1/artifacts/till/properties", "text").remove(0)
    }

    /// The server-sent events that have data, each as its id and that data.
    pub fn events(&self, path: &str) -> impl Iterator<Item = (u64, Value)> + use<> {
        let (lines, mut id) =
            (BufReader::new(self.open("GET", path, "").unwrap().into_body().into_reader()).lines(), 0);
        lines.map_while(Result::ok).filter_map(move |line| {
            id = line.strip_prefix("id: ").map_or(id, |own| own.parse().unwrap());
            Some((id, serde_json::from_str(line.strip_prefix("data: ")?).unwrap()))
        })
    }

    /// Sends a request as it is written, and reads nothing.
    pub fn begin(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let token = format!("Authorization: Bearer {}", self.token.as_deref().unwrap_or_default());
        stream.write_all(request.replace("TOKEN", &token).replace('\n', "\r\n").as_bytes()).unwrap();
        stream
    }
}

/// All that comes on a connection until it is closed or reset.
pub fn rest(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// Tries until a condition holds.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came to hold");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(matches!(self.status, 200 | 204), "{self:?}");
        self.body
    }

    /// The `detail` of a problem, which has to have this status and code.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> &str {
        let got =
            (self.status, self.media_type.as_str(), self.body["code"].as_str(), self.body["status"].as_u64());
        assert_eq!(got, (status, "application/problem+json", Some(code), Some(status.into())), "{self:?}");
        self.body["detail"].as_str().unwrap()
    }

    #[track_caller]
    pub fn forbidden(&self) -> &str {
        self.problem(403, "forbidden")
    }
}
