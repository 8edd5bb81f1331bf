//! `obligo mcp`: an MCP server on standard input and output that passes each request on to `/mcp`.

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult, PaginatedRequestParams,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::Uri;

use crate::Token;
use crate::problem::{Code, Outcome, Problem};

/// What the bridge speaks to the server, whatever its host speaks.
const PROTOCOL: &str = "2025-06-18";

/// Longer than any wait of a tool.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
struct Bridge {
    client: ureq::Agent,
    url: String,
    token: Token,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Result(T),
    Error(ErrorData),
}

/// Serves a host on standard input and output until it closes them. `url` is that of a run, with `/mcp` or not.
pub fn bridge(url: &str, token: Token) -> Result<(), String> {
    let whole = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
    let base = whole.split('#').next().unwrap_or_default().trim_end_matches('/');
    let url = format!("{}/mcp", base.trim_end_matches("/mcp"));
    if !url.parse::<Uri>().is_ok_and(|own| own.scheme_str() == Some("http")) {
        return Err(format!(
            "`{base}` is not an address such as `http://127.0.0.1:8080`; this command speaks plain HTTP"
        ));
    }
    // The token goes to this address and to no other.
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let bridge = Bridge { client: config.timeout_global(Some(PATIENCE)).build().into(), url, token };
    // A wrong address or token shows at once, in the host's log.
    bridge
        .post::<Value>("ping", &json!({}))
        .map_err(|problem| problem.detail)?
        .map_err(|error| error.to_string())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| error.to_string())?;
    let served = runtime.block_on(async {
        match bridge.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
            // A host may only probe for the version of the protocol, and then start the command again.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });
    runtime.shutdown_background();
    served
}

impl Bridge {
    fn post<T: DeserializeOwned>(&self, method: &str, params: &Value) -> Outcome<Result<T, ErrorData>> {
        #[derive(Deserialize)]
        struct Envelope<T> {
            #[serde(flatten)]
            reply: Reply<T>,
        }
        let request =
            self.client.post(&self.url).header("Authorization", format!("Bearer {}", self.token.as_str()));
        let request = request
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", PROTOCOL);
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let answer = request.content_type("application/json").send(body.to_string());
        let text = answer.and_then(|mut answer| answer.body_mut().with_config().read_to_string());
        let text =
            text.map_err(|error| Code::Stopped.saying(format!("cannot reach {}: {error}", self.url)))?;
        match serde_json::from_str(&text) {
            Ok(Envelope { reply: Reply::Result(result) }) => Ok(Ok(result)),
            Ok(Envelope { reply: Reply::Error(error) }) => Ok(Err(error)),
            Err(_) => Err(serde_json::from_str::<Box<Problem>>(&text).unwrap_or_else(|_| {
                Code::Stopped.saying(format!("{} does not answer as a run of obligo does", self.url))
            })),
        }
    }

    async fn pass_on<T: DeserializeOwned + Send + 'static>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Outcome<Result<T, ErrorData>> {
        let bridge = self.clone();
        tokio::task::spawn_blocking(move || bridge.post(method, &params))
            .await
            .map_err(|_| Problem::stopped())?
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        super::introduction()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = self.pass_on::<ListToolsResult>("tools/list", json!({})).await;
        let listed = listed.map_err(|problem| ErrorData::internal_error(problem.detail, None))??;
        Ok(ListToolsResult::with_all_items(listed.tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let params = json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
        let given = self.pass_on::<CallToolResult>("tools/call", params).await;
        let given = given.unwrap_or_else(|problem| Ok(super::tool_error(&problem)))?;
        // A result is made anew, since the host's version of the protocol may have further fields.
        let mut result = CallToolResult::success(given.content);
        (result.structured_content, result.is_error) = (given.structured_content, given.is_error);
        Ok(result.into())
    }
}
