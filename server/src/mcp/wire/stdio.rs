//! Reading stdin and writing stdout. Nothing else in the server touches stdin or stdout.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::ServerResult;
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

/// Standard input, read as if it blocked even where the parent made it non-blocking.
pub(super) struct Input;

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        retry_until_ready(|| io::stdin().read(buffer))
    }
}

pub(super) fn send_result(id: &Value, result: &ServerResult) -> io::Result<()> {
    send(&Response { jsonrpc: "2.0", id: Some(id), outcome: Outcome::Result(result) })
}

pub(super) fn send_error(id: Option<&Value>, error: &ErrorData) -> io::Result<()> {
    let data = error.data.as_ref().map(Value::to_string);
    let data_fits = data.is_some_and(|data| sanitize(&data) == data);
    let data = error.data.as_ref().filter(|_| data_fits).cloned();
    send(&Response {
        jsonrpc: "2.0",
        id,
        outcome: Outcome::Error(ErrorData::new(error.code, sanitize(&error.message), data)),
    })
}

#[derive(Serialize)]
struct Response<'a> {
    jsonrpc: &'static str,
    /// MCP leaves out an id that could not be read, where JSON-RPC has `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a Value>,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<'a> {
    Result(&'a ServerResult),
    Error(ErrorData),
}

/// Writes one whole line, and blocks for as long as the client does not read.
pub(super) fn send(message: &impl Serialize) -> io::Result<()> {
    let mut line = Vec::with_capacity(16 << 10);
    serde_json::to_writer(&mut line, message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    let mut rest = line.as_slice();
    while !rest.is_empty() {
        match retry_until_ready(|| stdout.write(rest))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            written => rest = &rest[written..],
        }
    }
    retry_until_ready(|| stdout.flush())
}

/// Repeats a call that a signal interrupted or that would block.
fn retry_until_ready<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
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
