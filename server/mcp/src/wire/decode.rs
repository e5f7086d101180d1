//! Turns a JSON value into one of the requests that we serve.
//!
//! The method picks the type. rmcp's own decoder would try every type in turn
//! on a copy of the message, and could not say what was wrong with it.

use rmcp::ErrorData;
use rmcp::model::{CallToolRequest, ClientRequest, ElicitResult, ErrorCode, JsonObject};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::scan::{Extent, count_values, is_id};

/// The most values outside a tool's arguments. rmcp copies what it decodes several times, so the
/// arguments bypass it, and the rest of an ordinary request is far smaller than this.
const ENVELOPE_VALUES: usize = 5_000;

const LISTS: [&str; 4] =
    ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

#[derive(Debug)]
pub(crate) enum Message {
    Request(Value, Box<ClientRequest>),
    /// The client no longer wants the answer to the request with this id.
    Cancel(Value),
    /// The client's answer to the question with this id.
    Response(Value, Box<Result<ElicitResult, ErrorData>>),
    /// The input has ended.
    End,
    /// Another notification, which is never answered.
    Ignored,
    /// A message that cannot be served, with its id if it has a usable one.
    Rejected(Option<Value>, Box<ErrorData>),
}

pub(crate) fn decode(message: Value, extent: &Extent) -> Message {
    let reject = |id, cause: &str| Message::Rejected(id, Box::new(invalid(cause)));
    let mut message = match message {
        Value::Object(message) => message,
        Value::Array(_) => {
            return reject(None, "only revision 2025-03-26 has batches: send one request a line");
        }
        _ => return reject(None, "a request must be a JSON object"),
    };
    let id = message.swap_remove("id");
    let Some(Value::String(method)) = message.get("method").cloned() else {
        if message.contains_key("result") || message.contains_key("error") {
            return id
                .map_or(Message::Ignored, |id| Message::Response(id, Box::new(response(message))));
        }
        return reject(id.filter(is_id), "`method` must be a string");
    };
    match id {
        None => notification(&method, message),
        Some(id) if !is_id(&id) => reject(None, "`id` must be a string or a number"),
        Some(id) => match request(&method, message, extent) {
            Ok(request) => Message::Request(id, Box::new(request)),
            Err(error) => Message::Rejected(Some(id), Box::new(error)),
        },
    }
}

/// The only request that the server makes is a question, so a result must be the answer to one.
fn response(mut message: JsonObject) -> Result<ElicitResult, ErrorData> {
    let is_json_rpc = message.get("jsonrpc").is_some_and(|version| version == "2.0");
    match (message.swap_remove("result"), message.swap_remove("error")) {
        (Some(result), None) if is_json_rpc && result["action"].is_string() => typed(result),
        (None, Some(error)) => Err(typed(error)?),
        _ => Err(invalid("the answer is malformed")),
    }
}

fn notification(method: &str, mut message: JsonObject) -> Message {
    let id = (message.get_mut("params")).and_then(|params| params.get_mut("requestId"));
    match id {
        Some(id) if method == "notifications/cancelled" && is_id(id) => Message::Cancel(id.take()),
        _ => Message::Ignored,
    }
}

fn request(
    method: &str,
    mut message: JsonObject,
    extent: &Extent,
) -> Result<ClientRequest, ErrorData> {
    if message.get("jsonrpc").and_then(Value::as_str) != Some("2.0") {
        return Err(invalid("`jsonrpc` must be \"2.0\""));
    }
    let arguments = match (method, message.get_mut("params")) {
        ("tools/call", Some(Value::Object(params))) => params.swap_remove("arguments"),
        _ => None,
    };
    let message = Value::Object(message);
    if extent.values > ENVELOPE_VALUES && count_values(&message) > ENVELOPE_VALUES {
        return Err(invalid(format!(
            "the request has over {ENVELOPE_VALUES} JSON values outside a tool's arguments"
        )));
    }
    // No list has pages, so no cursor was ever given out. An empty one asks for the start.
    let cursor = &message["params"]["cursor"];
    if LISTS.contains(&method) && !cursor.is_null() && cursor != "" {
        return Err(ErrorData::invalid_params(
            "invalid `cursor`: the list has only one page",
            None,
        ));
    }
    Ok(match method {
        "tools/call" => {
            let mut call: CallToolRequest = typed(message)?;
            call.params.arguments = match arguments {
                None | Some(Value::Null) => None,
                Some(Value::Object(arguments)) => Some(arguments),
                Some(_) => {
                    return Err(ErrorData::invalid_params(
                        "`arguments` must be a JSON object",
                        None,
                    ));
                }
            };
            ClientRequest::CallToolRequest(call)
        }
        "initialize" => ClientRequest::InitializeRequest(typed(message)?),
        "server/discover" => ClientRequest::DiscoverRequest(typed(message)?),
        "ping" => ClientRequest::PingRequest(typed(message)?),
        "tools/list" => ClientRequest::ListToolsRequest(typed(message)?),
        "resources/list" => ClientRequest::ListResourcesRequest(typed(message)?),
        "resources/templates/list" => ClientRequest::ListResourceTemplatesRequest(typed(message)?),
        "resources/read" => ClientRequest::ReadResourceRequest(typed(message)?),
        "prompts/list" => ClientRequest::ListPromptsRequest(typed(message)?),
        "prompts/get" => ClientRequest::GetPromptRequest(typed(message)?),
        "completion/complete" => ClientRequest::CompleteRequest(typed(message)?),
        _ => {
            let message = format!("method not found: {method}");
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None));
        }
    })
}

fn typed<T: DeserializeOwned>(message: Value) -> Result<T, ErrorData> {
    serde_json::from_value(message)
        .map_err(|error| ErrorData::invalid_params(format!("invalid params: {error}"), None))
}

fn invalid(message: impl Into<String>) -> ErrorData {
    ErrorData::invalid_request(message.into(), None)
}
