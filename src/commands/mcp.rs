//! `obligo mcp`.

use obligo::Diagnostic;

use crate::listening;
use crate::report::Outcome;

#[derive(clap::Args)]
#[command(after_help = "The agent's token is read from OBLIGO_TOKEN.")]
pub struct Mcp {
    /// Where a run listens, such as http://127.0.0.1:8080
    url: String,
}

impl Mcp {
    pub fn run(self) -> Outcome {
        let help = "the operator registers an agent with `POST /v1/agents`, which gives its token";
        let missing =
            || Diagnostic::error("`OBLIGO_TOKEN` has to hold the token of an outside agent").help(help);
        let token = listening::token()?.ok_or_else(missing)?;
        Ok(obligo::server::bridge(&self.url, token).map_err(Diagnostic::error)?)
    }
}
