//! A JSON-RPC response as it is written.

use rmcp::ErrorData;
use serde::Serialize;
use serde_json::Value;

/// The longest message of a JSON-RPC error, which may quote the request.
const MESSAGE_CHARS: usize = 600;

/// Hermes takes an error that holds one of these for a lost connection: it
/// restarts the server and sends the call again. None is in a text of ours, but
/// an error can quote a name that the client chose.
const RESTART_PHRASES: [&str; 11] = [
    "broken pipe",
    "closed resource",
    "closedresourceerror",
    "connection closed",
    "end of file",
    "expired session",
    "session expired",
    "session not found",
    "session terminated",
    "transport is closed",
    "unknown session",
];

#[derive(Serialize)]
pub(super) struct Response<'a, T = ()> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<&'a Value>,
    #[serde(flatten)]
    outcome: Outcome<T>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<T> {
    Result(T),
    Error(ErrorData),
}

impl<'a, T> Response<'a, T> {
    pub(super) fn result(id: &'a Value, result: T) -> Self {
        Self { jsonrpc: "2.0", id: Some(id), outcome: Outcome::Result(result) }
    }
}

impl<'a> Response<'a> {
    pub(super) fn error(id: Option<&'a Value>, error: &ErrorData) -> Self {
        let data = error.data.as_ref().map(Value::to_string);
        let data_fits = data.is_some_and(|data| sanitize(&data) == data);
        let data = error.data.as_ref().filter(|_| data_fits).cloned();
        let error = ErrorData::new(error.code, sanitize(&error.message), data);
        Self { jsonrpc: "2.0", id, outcome: Outcome::Error(error) }
    }
}

/// Cuts a message to size, and breaks each restart phrase with a middle dot.
fn sanitize(message: &str) -> String {
    let mut message = hermes_studio_core::reply::shorten(message, MESSAGE_CHARS).into_owned();
    for phrase in RESTART_PHRASES {
        while let Some(at) = message.to_ascii_lowercase().find(phrase) {
            message.insert(at + phrase.find(' ').unwrap_or(1), '·');
        }
    }
    message
}
