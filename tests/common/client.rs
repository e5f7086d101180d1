//! A small MCP client over a child's stdio, which checks every reply's form.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use serde_json::{Value, json};

pub(crate) const REPLY_CHARS: usize = 30_000;

/// Turns a hang into a failure. No test measures speed.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running server. It is killed when this is dropped.
pub(crate) struct Client {
    child: Child,
    stdin: Option<ChildStdin>,
    /// Unbuffered, so that a test that does not receive is a client that does not read.
    lines: Receiver<Vec<u8>>,
    stderr: std::fs::File,
    last_id: u64,
}

/// How a server ended.
#[derive(Debug)]
pub(crate) struct Exit {
    pub(crate) status: ExitStatus,
    pub(crate) stderr: String,
    /// The messages that the test had not yet received.
    pub(crate) unread: Vec<Value>,
}

impl Client {
    /// Starts any command that ends up serving on stdio, and shakes hands.
    pub(crate) fn launch(command: Command) -> Self {
        let mut client = Self::spawn(command);
        client.initialize();
        client
    }

    /// Starts the command and sends nothing.
    pub(crate) fn spawn(mut command: Command) -> Self {
        let stderr = tempfile::tempfile().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(stderr.try_clone().unwrap()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = sync_channel(0);
        std::thread::spawn(move || {
            (stdout.split(b'\n').map_while(Result::ok)).try_for_each(|line| sender.send(line))
        });
        Self { stdin: child.stdin.take(), child, lines, stderr, last_id: 0 }
    }

    /// Shakes hands as a client that can ask its user. A question that a test does not expect fails it.
    pub(crate) fn initialize(&mut self) -> Value {
        self.initialize_with(json!({"elicitation": {}}))
    }

    pub(crate) fn initialize_with(&mut self, capabilities: Value) -> Value {
        let info = json!({"name": "test", "version": "0"});
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": info});
        let result = self.result("initialize", params);
        self.send_line(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        result
    }

    /// Calls a tool that must succeed, and gives its `result`.
    #[track_caller]
    pub(crate) fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let mut reply = self.call(tool, arguments);
        assert_eq!(reply["ok"], true, "{tool}: {reply}");
        reply["result"].take()
    }

    /// Calls a tool that must refuse with this code, and gives its `error`.
    #[track_caller]
    pub(crate) fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> Value {
        let mut reply = self.call(tool, arguments);
        assert_eq!(reply["error"]["code"], code, "{tool}: {reply}");
        reply["error"].take()
    }

    /// Calls a tool, and gives `{"ok": ..., "result" or "error": ...}`.
    #[track_caller]
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        envelope(&self.request("tools/call", json!({"name": tool, "arguments": arguments})))
    }

    /// Calls a tool, and gives `answer` if the server asks. Gives the question and the reply.
    #[track_caller]
    pub(crate) fn call_answering(
        &mut self,
        tool: &str,
        arguments: Value,
        answer: Value,
    ) -> (Option<String>, Value) {
        self.send_call(tool, arguments);
        let message = self.receive();
        if message["method"] != "elicitation/create" {
            return (None, envelope(&message));
        }
        self.answer(&message["id"], answer);
        (message["params"]["message"].as_str().map(Into::into), envelope(&self.receive()))
    }

    /// Answers a request of the server's.
    pub(crate) fn answer(&mut self, id: &Value, result: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string());
    }

    /// The project's current revision.
    #[track_caller]
    pub(crate) fn revision(&mut self, slug: &str) -> Value {
        self.ok("read_project", json!({"slug": slug, "section": "brief"}))["revision"].take()
    }

    /// Makes a JSON-RPC request that must succeed, and gives its `result`.
    #[track_caller]
    pub(crate) fn result(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response["result"].is_object(), "{method}: {response}");
        response["result"].take()
    }

    /// Makes a JSON-RPC request, and gives the response, which must be the next message.
    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let response = self.receive();
        assert_eq!(response["id"], id, "{response}");
        response
    }

    /// Sends a tool call without waiting for the answer, and gives its id.
    pub(crate) fn send_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub(crate) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send_line(request.to_string());
        self.last_id
    }

    /// Sends any bytes and a newline. If the server has died, the next `receive` says how.
    pub(crate) fn send_line(&mut self, line: impl AsRef<[u8]>) {
        let stdin = self.stdin.as_mut().expect("stdin was taken");
        let _ = stdin.write_all(&[line.as_ref(), b"\n"].concat());
    }

    /// Hands over the server's stdin, to write from another thread or to close it.
    pub(crate) fn take_stdin(&mut self) -> ChildStdin {
        self.stdin.take().expect("stdin was taken")
    }

    #[track_caller]
    pub(crate) fn receive(&mut self) -> Value {
        match self.try_receive() {
            Some(message) => message,
            None => panic!("the server ended: {:?}", self.wait()),
        }
    }

    /// The next message, or `None` once the server has closed its stdout.
    #[track_caller]
    pub(crate) fn try_receive(&mut self) -> Option<Value> {
        let line = match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("the server neither answered nor ended"),
        };
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        let first = message.get(0).unwrap_or(&message);
        assert_eq!(first["jsonrpc"], "2.0", "on stdout: {}", line.escape_ascii());
        Some(message)
    }

    pub(crate) fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The most memory that the process has held, in bytes, where the system tells.
    pub(crate) fn peak_memory(&self) -> Option<u64> {
        self.memory("VmHWM")
    }

    /// One of the figures in Linux's status of the process, in bytes.
    pub(crate) fn memory(&self, figure: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix(figure)?.strip_prefix(':'))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().unwrap() << 10)
    }

    /// Closes stdin, and waits for the server to end by itself.
    pub(crate) fn finish(mut self) -> Exit {
        self.stdin = None;
        self.wait()
    }

    /// Ends the server with SIGKILL.
    pub(crate) fn kill(mut self) -> Exit {
        self.child.kill().unwrap();
        self.wait()
    }

    fn wait(&mut self) -> Exit {
        let unread = std::iter::from_fn(|| self.try_receive()).collect();
        let status = self.child.wait().unwrap();
        let mut stderr = String::new();
        self.stderr.rewind().unwrap();
        self.stderr.read_to_string(&mut stderr).unwrap();
        Exit { status, stderr, unread }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Checks the form of the response to a tool call, and gives the JSON in its text.
#[track_caller]
pub(crate) fn envelope(response: &Value) -> Value {
    let result = &response["result"];
    let Some([block]) = result["content"].as_array().map(Vec::as_slice) else {
        panic!("not one block of content: {response}");
    };
    assert!(result.get("structuredContent").is_none());
    let size = block["text"].to_string().chars().count();
    assert!(size <= REPLY_CHARS, "a reply of {size} characters");
    let reply: Value = serde_json::from_str(block["text"].as_str().unwrap()).unwrap();
    assert_eq!(result["isError"], reply["error"]["code"] == "internal");
    if reply["ok"] != true {
        for field in ["code", "message", "hint"] {
            let text = reply["error"][field].as_str();
            assert!(text.is_some_and(|text| !text.is_empty()), "no {field}: {reply}");
        }
    }
    reply
}

/// Checks that `repeat` is the result `first` again, marked as a repeat.
#[track_caller]
pub(crate) fn assert_replays(first: &Value, repeat: &Value) {
    let (note, own_note) = (repeat["note"].as_str().unwrap(), first["note"].as_str().unwrap_or(""));
    assert!(note.contains("only once") && note.ends_with(own_note), "{note}");
    let mut expected = first.clone();
    (expected["changed"], expected["replayed"], expected["note"]) =
        (false.into(), true.into(), note.into());
    assert_eq!(*repeat, expected);
}
