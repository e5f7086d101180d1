//! The name that a file from the chat is kept under.

use hermes_studio_policy::confine::uploads::{NAME_HINT, check_name};

use crate::prelude::*;
use crate::{limits, stray};

/// A key that sorts names as a person would: `2.png` before `10.png`, whatever the letter case.
pub fn natural_order(name: &str) -> String {
    let chars = Vec::from_iter(name.to_lowercase().chars());
    let runs = chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[char]| match run[0].is_ascii_digit() {
        true => format!("{:0>24}", String::from_iter(run)),
        false => String::from_iter(run),
    };
    runs.map(padded).collect()
}

/// The name that an upload is stored under: `name`, or else the file's own name without the
/// `doc_<hex>_` that Hermes puts before it. It is refused if the role cannot take it.
pub fn stored_name(role: FileRole, name: Option<&str>, source: &Path) -> Result<String> {
    let own = source.file_name().unwrap_or_default().to_string_lossy();
    let parts = own.strip_prefix("doc_").and_then(|rest| rest.split_once('_'));
    let own = parts.filter(|(hex, rest)| is_hex(hex) && !rest.is_empty()).map_or(&*own, |it| it.1);
    limits::note("name", name)?;
    let name: String = without_folder(role, name.unwrap_or(own).trim()).nfc().collect();
    check_name(role, &name)?;
    if is_ignored(role, &name) {
        let message =
            format!("The name {name:?} is one that file managers, editors or sync tools use.");
        return Err(Refusal::invalid(message, NAME_HINT));
    }
    Ok(name)
}

/// Whether a name without its extension is one that Hermes gives to a photo or a video.
pub(crate) fn is_made_up(stem: &str) -> bool {
    stem.split_once('_').is_some_and(|(kind, hex)| matches!(kind, "img" | "video") && is_hex(hex))
}

fn is_hex(text: &str) -> bool {
    text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A caller may put the role's folder before a name, as other replies do.
pub fn without_folder(role: FileRole, name: &str) -> &str {
    name.strip_prefix(role.folder()).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name)
}

/// Whether a file of this name would not be seen once it had been added, or has a file manager's
/// name for one of its folders.
fn is_ignored(role: FileRole, name: &str) -> bool {
    if name.to_lowercase().split('/').any(stray::is_file_managers) {
        return true;
    } else if role == FileRole::Knowledge {
        return stray::is_stray(name);
    }
    let path = Path::new(role.folder()).join(name);
    path.ancestors().any(|part| stray::is_skipped(part, part != path))
}
