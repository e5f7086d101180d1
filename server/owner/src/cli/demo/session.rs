//! The demo's MCP client, and how it shows what it does.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use clap::ValueEnum;
use hermes_studio_server::startup::{self, Mode};
use serde_json::{Value, json};

use crate::cli::programs;
use crate::cli::terminal::{self, Style};

pub(super) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(super) struct Session {
    server: Child,
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
    last_id: u64,
    chapter: usize,
}

impl Session {
    /// Spawns the server, just as Hermes would, and shakes hands with it.
    pub(super) fn start(root: &Path, mode: Mode) -> Result<Self> {
        let mode = mode.to_possible_value().ok_or("no such sandbox mode")?;
        let program = programs::server().map_or_else(startup::own_program, Ok)?;
        let mut server = Command::new(program)
            .args(["--sandbox", mode.get_name(), "--root"])
            .arg(root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut session = Self {
            requests: server.stdin.take().ok_or("no pipe to the server")?,
            responses: BufReader::new(server.stdout.take().ok_or("no pipe from the server")?),
            server,
            last_id: 0,
            chapter: 0,
        };
        let client = json!({"name": "demo", "version": env!("CARGO_PKG_VERSION")});
        session.request(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}),
        )?;
        writeln!(session.requests, r#"{{"jsonrpc":"2.0","method":"notifications/initialized"}}"#)?;
        Ok(session)
    }

    /// Makes a call that must succeed, and shows what `summary` makes of its result.
    pub(super) fn call(
        &mut self,
        tool: &str,
        arguments: Value,
        summary: impl FnOnce(&Value) -> String,
    ) -> Result<Value> {
        let mut reply = self.reply(tool, arguments)?;
        if reply["ok"] != true {
            return Err(format!("{tool} answered {reply}").into());
        }
        self.row(Style::Good, "✓", tool, summary(&reply["result"]));
        Ok(reply["result"].take())
    }

    /// Makes a call that must be refused with this code, and shows the refusal.
    pub(super) fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> Result<()> {
        let reply = self.reply(tool, arguments)?;
        if reply["error"]["code"] != code {
            return Err(format!("{tool} should have given {code}, but answered {reply}").into());
        }
        let refused = terminal::paint(Style::Warning, &format!("refused: {code}"));
        self.row(Style::Warning, "■", tool, refused);
        self.detail(reply["error"]["message"].as_str().unwrap_or_default());
        Ok(())
    }

    pub(super) fn chapter(&mut self, title: &str) {
        self.chapter += 1;
        let _ = terminal::heading(&format!("{}. {title}", self.chapter));
    }

    /// Shows something that happens outside the server.
    pub(super) fn aside(&self, who: &str, what: impl Display) {
        self.row(Style::Dim, "·", who, what);
    }

    /// Shows text under the latest row, wrapped for an 80-column terminal.
    pub(super) fn detail(&self, text: &str) {
        let mut rest = text;
        while !rest.is_empty() {
            let end = rest
                .char_indices()
                .nth(56)
                .map(|(limit, _)| rest[..limit].rfind(' ').map_or(limit, |space| space + 1));
            let (line, more) = rest.split_at(end.unwrap_or(rest.len()));
            self.say(format_args!("{:24}{}", "", terminal::paint(Style::Dim, line.trim_end())));
            rest = more;
        }
    }

    pub(super) fn say(&self, line: impl Display) {
        // A closed stdout is ignored, so that the project is not left half made.
        let _ = writeln!(std::io::stdout(), "{line}");
    }

    /// Closes the server's input, at which it must end by itself.
    pub(super) fn finish(mut self) -> Result<()> {
        drop(self.requests);
        let status = self.server.wait()?;
        if status.success() {
            Ok(())
        } else {
            Err(format!("the server ended with {status}").into())
        }
    }

    fn reply(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        let text = response["result"]["content"][0]["text"].as_str();
        Ok(serde_json::from_str(text.ok_or_else(|| format!("{tool} answered {response}"))?)?)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        let mut line = String::new();
        let sent = self.requests.write_all(format!("{request}\n").as_bytes());
        if sent.is_err() || self.responses.read_line(&mut line)? == 0 {
            return Err(format!("it ended with {}", self.server.wait()?).into());
        }
        Ok(serde_json::from_str(&line)?)
    }

    fn row(&self, style: Style, mark: &str, who: &str, what: impl Display) {
        self.say(format_args!("   {} {who:<18} {what}", terminal::paint(style, mark)));
    }
}
