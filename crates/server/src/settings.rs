//! How a server is set up.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;

use crate::passes::hex;

/// How a server is set up.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where it listens.
    pub address: Address,
    /// The operator's token; with `None`, a new one is made.
    pub token: Option<Token>,
    /// The names under which it is reached, besides `localhost`, IP addresses and the host of its address.
    pub hosts: Vec<String>,
    /// The most requests a second for each token; 0 for no bound.
    pub max_rate: u32,
    /// The most connections at once.
    pub max_connections: u32,
    /// Whether the system starts paused.
    pub paused: bool,
    /// What the inspector calls the system.
    pub name: String,
}

impl Default for Settings {
    /// A free port on loopback, with a new token.
    fn default() -> Self {
        Self {
            address: Address { host: Ipv4Addr::LOCALHOST.to_string(), port: 0 },
            token: None,
            hosts: Vec::new(),
            max_rate: 5000,
            max_connections: 1000,
            paused: false,
            name: "obligo".to_owned(),
        }
    }
}

/// `PORT` or `HOST:PORT`. The host is loopback unless it is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(address) = text.parse::<SocketAddr>() {
            return Ok(Self { host: address.ip().to_string(), port: address.port() });
        }
        let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
        let host = if host.is_empty() { Settings::default().address.host } else { host.to_owned() };
        match port.parse() {
            Ok(port) if !host.contains([':', '/', ' ']) => Ok(Self { host, port }),
            _ => Err("write a port such as `8080`, or a host and a port such as `0.0.0.0:8080`".to_owned()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// A secret that is fit for a header and for a link.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    const SHORTEST: usize = 16;

    /// 192 bits from the operating system.
    pub(crate) fn random() -> std::io::Result<Self> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
        Ok(Self(hex(&bytes)))
    }

    /// The secret.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Token {
    type Err = String;

    /// White space around it, such as the end of a file's line, is no part of it.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if !text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~+/=".contains(c)) {
            Err("a token has only ASCII letters, digits and `-._~+/=`".to_owned())
        } else if text.len() < Self::SHORTEST {
            Err(format!("a token has at least {} characters", Self::SHORTEST))
        } else {
            Ok(Self(text.to_owned()))
        }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
