//! The options of a run that serves, and the token in the environment.

use obligo::Diagnostic;
use obligo::server::{Address, Server, Settings, Token};

const TOKEN: &str = "OBLIGO_TOKEN";

#[derive(clap::Args)]
#[command(next_help_heading = "Serving")]
pub struct Listening {
    /// Serve HTTP, MCP and the inspector at PORT or HOST:PORT, and stay up. The host is loopback unless given
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<Address>,
    /// Start paused
    #[arg(long, requires = "listen")]
    paused: bool,
    /// Accept requests for this host name too; may be repeated
    #[arg(long, value_name = "NAME", requires = "listen", value_parser = host_name)]
    allow_host: Vec<String>,
    /// The most requests a second for each token; 0 for no bound
    #[arg(long, value_name = "N", requires = "listen", default_value_t = Settings::default().max_rate)]
    max_rate: u32,
    /// The most connections at once
    #[arg(long, value_name = "N", requires = "listen", default_value_t = Settings::default().max_connections)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    is_name
        .then(|| text.to_owned())
        .ok_or("write a name such as `cell.example.org`, without a scheme or a port")
}

/// `OBLIGO_TOKEN`, if that is set and not empty.
pub fn token() -> Result<Option<Token>, Diagnostic> {
    let given = std::env::var_os(TOKEN).filter(|own| !own.is_empty());
    let token = given.map(|own| own.to_string_lossy().parse()).transpose();
    token.map_err(|cause| Diagnostic::error(format!("`{TOKEN}` cannot be used: {cause}")))
}

impl Listening {
    /// Takes the port, so that a run which cannot have it does not start.
    pub fn bind(&self, name: &str) -> Result<Option<Server>, Diagnostic> {
        let Some(address) = self.listen.clone() else { return Ok(None) };
        let refused = format!("cannot listen on {address}");
        let settings = Settings {
            address,
            token: token()?,
            hosts: self.allow_host.clone(),
            max_rate: self.max_rate,
            max_connections: self.max_connections,
            paused: self.paused,
            name: name.to_owned(),
        };
        Server::bind(settings).map(Some).map_err(|cause| {
            let is_taken = cause.kind() == std::io::ErrorKind::AddrInUse;
            let help = is_taken.then(|| "give another port, or 0 for any that is free".to_owned());
            Diagnostic { help, ..Diagnostic::error(format!("{refused}: {cause}")) }
        })
    }
}
