//! An MCP server that reads documents and keeps notes, and cannot lose a note's earlier versions.
//!
//!     mkdir docs notes history
//!     cargo run --manifest-path sandbox/examples/notes/Cargo.toml --example notes -- docs notes history
#![forbid(unsafe_code)]

mod confine;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use hermes_studio_sandbox::Dir;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};

struct Notes {
    docs: Dir,
    notes: Dir,
    history: Dir,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Named {
    name: String,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Note {
    name: String,
    text: String,
}

#[tool_router]
impl Notes {
    #[tool(description = "Read a document")]
    fn read_doc(&self, Parameters(doc): Parameters<Named>) -> Result<String, String> {
        read(&self.docs, &doc.name)
    }

    #[tool(description = "Read a note")]
    fn read_note(&self, Parameters(note): Parameters<Named>) -> Result<String, String> {
        read(&self.notes, &note.name)
    }

    #[tool(description = "Save a note. Every version stays in the history")]
    fn save_note(&self, Parameters(note): Parameters<Note>) -> Result<String, String> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let version = format!("{}.{}", note.name, now.as_nanos());
        let saved = self.history.add(&version, &note.text);
        let saved = saved.and_then(|()| self.notes.replace(&note.name, &note.text));
        saved.map(|()| version).map_err(|error| format!("{}: {error}", note.name))
    }
}

#[tool_handler]
impl ServerHandler for Notes {}

fn read(folder: &Dir, name: &str) -> Result<String, String> {
    let bytes = folder.read(name).map_err(|error| format!("{name}: {error}"))?;
    String::from_utf8(bytes).map_err(|_| format!("{name}: not UTF-8 text"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [docs, notes, history] = &paths[..] else {
        return Err("usage: notes DOCS NOTES HISTORY".into());
    };
    let confined = confine::enter([docs, notes, history].map(Path::new))?;
    eprintln!("sandbox: {}", confined.layers());
    let server = Notes {
        docs: confined.dir(docs)?,
        notes: confined.dir(notes)?,
        history: confined.dir(history)?,
    };

    // The runtime's threads start inside the sandbox.
    tokio::runtime::Runtime::new()?.block_on(async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    })
}
