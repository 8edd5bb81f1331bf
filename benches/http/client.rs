//! As little of an HTTP client as it takes, since it shares the cores with the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

pub struct Connection {
    stream: BufReader<TcpStream>,
    token: String,
    buffer: Vec<u8>,
}

impl Connection {
    pub fn new(address: &str, token: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), token: token.to_owned(), buffer: Vec::new() }
    }

    /// A request with a body is a POST. Each of `headers` ends its line.
    pub fn send(&mut self, path: &str, headers: &str, body: &str) {
        let (method, token, length) = (if body.is_empty() { "GET" } else { "POST" }, &self.token, body.len());
        self.buffer.clear();
        write!(
            self.buffer,
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{headers}\
             Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        self.stream.get_mut().write_all(&self.buffer).unwrap();
    }

    pub fn line(&mut self) -> &str {
        self.buffer.clear();
        assert!(self.stream.read_until(b'\n', &mut self.buffer).unwrap() > 0, "the server has hung up");
        str::from_utf8(&self.buffer).unwrap().trim_end()
    }

    /// The body of the next answer, which has to be a success.
    pub fn receive(&mut self) -> &str {
        let (is_success, mut length) = (self.line().starts_with("HTTP/1.1 2"), 0);
        while let Some((name, value)) = self.line().split_once(": ") {
            if name == "content-length" {
                length = value.parse().unwrap();
            }
        }
        self.buffer.resize(length, 0);
        self.stream.read_exact(&mut self.buffer).unwrap();
        let body = str::from_utf8(&self.buffer).unwrap();
        assert!(is_success && !body.contains(r#""isError":true"#), "{body}");
        body
    }

    pub fn ask(&mut self, path: &str, body: &str) -> &str {
        self.send(path, "", body);
        self.receive()
    }
}

/// The first value of a field in some JSON, if that is a number or a plain string.
pub fn field<'j>(json: &'j str, name: &str) -> &'j str {
    let (_, rest) =
        json.split_once(&format!("\"{name}\":")).unwrap_or_else(|| panic!("no `{name}` in {json}"));
    rest.trim_start_matches('"').split(['"', ',', '}']).next().unwrap()
}
