//! The key that recognises a repeated write.

use crate::hash;
use crate::store::ReplayKey;

/// Makes the key of an operation from its name and its named arguments.
///
/// Receipts store the key, so it is part of the studio's format: no name may change, nor their
/// order. A new argument goes last, and only into the keys of calls that pass it. Tasks, verdicts,
/// reviewers and checks are in the JSON of their public types, whose fields cannot be renamed either.
macro_rules! replay_key {
    ($operation:expr, {$($name:literal: $value:expr),+}) => {
        $crate::ops::replay_key::of($operation, &[$(($name, serde_json::to_string_pretty(&$value))),+])
    };
}

/// The SHA-256 of `{"<operation>": {<arguments>}}`, as indented JSON with a final newline.
pub(super) fn of(operation: &str, arguments: &[(&str, serde_json::Result<String>)]) -> ReplayKey {
    let member = |(name, json): &(&str, serde_json::Result<String>)| {
        format!("\n\"{name}\": {}", json.as_deref().unwrap_or_default()).replace('\n', "\n    ")
    };
    let members = arguments.iter().map(member).collect::<Vec<_>>().join(",");
    ReplayKey(hash::of(format!("{{\n  \"{operation}\": {{{members}\n  }}\n}}\n")))
}
