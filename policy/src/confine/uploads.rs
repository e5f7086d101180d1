//! Files that come in from the chat: where they may come from, and what they may be called.

use std::path::{Component, Path, PathBuf};

use crate::egress::files::{self, FileFault};
use crate::model::inventory::{DELIVERABLES, REFERENCES, TAKES, WITHHELD};
use crate::{Code, Refusal, Result, limits};

/// What to do about a name that is refused.
pub const NAME_HINT: &str = "Pass a plain `name` with the file's extension, such as \"cover.jpg\".";

keywords! {
    /// What a file is kept for. `withheld` is only ever listed: a file gets there by a withdrawal.
    FileRole {
        Deliverable = "deliverable", Reference = "reference", Knowledge = "knowledge",
        Take = "take", Withheld = "withheld",
    }
}

impl FileRole {
    /// The roles of the files in a project, each with its folder.
    pub const IN_PROJECT: [(Self, &str); 4] = [
        (Self::Deliverable, DELIVERABLES),
        (Self::Reference, REFERENCES),
        (Self::Take, TAKES),
        (Self::Withheld, WITHHELD),
    ];

    /// The folder of the files that have this role.
    pub fn folder(self) -> &'static str {
        Self::IN_PROJECT.iter().find(|(role, _)| *role == self).map_or("library", |it| it.1)
    }
}

/// Finds the inbox that `source` lies in, and gives it with the path beneath it. Each inbox comes
/// with a path by which it is known. Only names are compared here: `source` is never opened as it is.
pub fn locate<'a, T>(
    source: &str,
    inboxes: impl Iterator<Item = (&'a Path, T)>,
) -> Result<(T, PathBuf)> {
    limits::filled("source", source, limits::NOTE_CHARS)?;
    let (path, mut known) = (Path::new(source.trim()), Vec::new());
    for (folder, inbox) in inboxes {
        let beneath = path
            .strip_prefix(folder)
            .ok()
            .filter(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))));
        if let Some(rest) = beneath.filter(|rest| rest.file_name().is_some()) {
            return Ok((inbox, rest.iter().collect()));
        }
        known.push(folder.display().to_string());
    }
    let (cause, hint) = match known.is_empty() {
        true => (
            "this server has none".into(),
            "The owner sets them up by installing the profile that `hermes-studio profile` writes, \
             or by starting the server with --inbox DIR.",
        ),
        false => (
            format!("the inboxes are {}", known.join(", ")),
            "Pass the absolute path of a file that the owner sent, exactly as you were given it.",
        ),
    };
    let message = format!("`source` is {source:?}, which is not a file in an inbox; {cause}.");
    Err(Refusal::new(Code::UnsafePath, message, hint))
}

/// Refuses what the delivery check would block. A reference never leaves, so it may be of any format.
pub fn check_name(role: FileRole, name: &str) -> Result<()> {
    let hint = NAME_HINT;
    let (cause, hint) = match files::fault_in_name(name) {
        Some(FileFault::UnknownFormat) if role == FileRole::Deliverable => (
            FileFault::UnknownFormat.to_string(),
            "Keep the file's own extension in `name`. If the format is not listed, add it with the \
             role \"reference\", or ask the owner to send it in a listed one.",
        ),
        Some(fault @ (FileFault::UnsafeName | FileFault::Hidden)) => (fault.to_string(), hint),
        _ if name.len() > limits::NAME_BYTES as usize => {
            (format!("has over {} bytes", limits::NAME_BYTES), hint)
        }
        _ if name.contains('/') && role == FileRole::Knowledge => {
            ("has a folder in it".into(), hint)
        }
        _ if name.matches('/').count() > limits::FOLDER_DEPTH => {
            (FileFault::Flaw(files::Flaw::TooDeep).to_string(), hint)
        }
        _ => return Ok(()),
    };
    Err(Refusal::invalid(format!("The name {name:?} {cause}."), hint))
}

/// Refuses a file that is empty, or too large for its role.
pub fn check_size(role: FileRole, bytes: u64) -> Result<()> {
    if bytes == 0 {
        return Err(Refusal::invalid("The file is empty.", "Ask the owner to send it again."));
    }
    let (limit, hint) = match role {
        FileRole::Knowledge => {
            (limits::KNOWLEDGE_FILE_BYTES, "Ask the owner to send it in several parts.")
        }
        _ => (
            limits::DELIVERABLE_BYTES,
            "Ask the owner for a smaller copy. If a video goes to the client by another way, say \
             \"The video is delivered separately\" in the brief and in delivery_readme.",
        ),
    };
    limits::within("The file", bytes, limit, "bytes", hint)
}
