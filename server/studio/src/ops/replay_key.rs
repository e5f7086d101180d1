//! The key that recognises a repeated write.

use serde_json::Value;

use crate::hash;
use crate::store::ReplayKey;

/// The SHA-256 of `{"<operation>": <arguments>}`, as indented JSON with a final newline.
///
/// Receipts store it, so it is part of the studio's format. Each operation spells out the names of
/// its arguments, and neither they nor their order may change. A new argument goes last, and only
/// into the keys of calls that pass it. Tasks, verdicts, reviewers and checks are written in the
/// JSON of their public types, whose fields cannot be renamed either.
pub(super) fn replay_key(operation: &str, arguments: Value) -> ReplayKey {
    ReplayKey(hash::of(format!("{:#}\n", Value::from_iter([(operation, arguments)]))))
}
