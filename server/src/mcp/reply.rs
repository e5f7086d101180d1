//! A tool's reply as the text that the model reads.

use hermes_studio_policy::{Code, Refusal, limits};
use rmcp::ErrorData;
use serde::Serialize;
use serde_json::{Value, json};

use super::text::cut;

pub(crate) type Outcome = Result<Value, Refusal>;

/// What is kept of a hint, of each blocker, and of a message that has blockers beside it.
const PART_CHARS: usize = 800;

/// The compact JSON of the reply. A result comes already paged; a refusal is cut to fit here.
pub(crate) fn render(outcome: Outcome) -> String {
    #[derive(Serialize)]
    struct Success {
        ok: bool,
        result: Value,
    }
    match outcome {
        Ok(result) => serde_json::to_string(&Success { ok: true, result })
            .unwrap_or_else(|_| refuse(internal())),
        Err(refusal) => refuse(refusal),
    }
}

/// A refusal for the methods that have no result to carry one: resources, prompts and completion.
pub(crate) fn protocol_error(refusal: Refusal) -> ErrorData {
    let data = Some(json!({"code": refusal.code}));
    match refusal.code {
        Code::InvalidArgument | Code::NotFound | Code::TooLarge => {
            ErrorData::invalid_params(refusal.to_string(), data)
        }
        _ => ErrorData::internal_error(refusal.to_string(), data),
    }
}

/// The refusal for a call that met a bug.
pub(crate) fn internal() -> Refusal {
    Refusal::new(
        Code::Internal,
        "The server met a bug in this call, and has logged it on stderr. It is still running.",
        "A write happens whole or not at all: read the project to see which. Tell the owner.",
    )
}

fn refuse(mut refusal: Refusal) -> String {
    let total = refusal.blockers.len();
    let spell = |refusal: &Refusal| {
        let mut reply = json!({"ok": false, "error": refusal});
        if refusal.blockers.len() < total {
            reply["error"]["omitted"] = (total - refusal.blockers.len()).into();
        }
        reply.to_string()
    };
    let mut text = spell(&refusal);
    if size(&text) <= limits::REPLY_CHARS {
        return text;
    }
    let blockers = refusal.blockers.iter_mut().map(|blocker| &mut blocker.message);
    for part in blockers.chain([&mut refusal.hint]) {
        *part = cut(part, PART_CHARS).into_owned();
    }
    let mut room = if total > 0 { PART_CHARS } else { limits::REPLY_CHARS };
    loop {
        refusal.message = cut(&refusal.message, room).into_owned();
        text = spell(&refusal);
        match (size(&text), refusal.blockers.len()) {
            (..=limits::REPLY_CHARS, _) => return text,
            (_, 0) => room = room * 3 / 4,
            (size, kept) => refusal.blockers.truncate(kept * limits::REPLY_CHARS / size),
        }
    }
}

/// The characters of compact JSON once a client has made it a JSON string.
fn size(json: &str) -> usize {
    json.chars().count() + json.matches(['"', '\\']).count() + 2
}

#[cfg(test)]
mod tests {
    use hermes_studio_policy::Finding;

    use super::*;

    #[test]
    fn any_refusal_fits_and_accounts_for_every_blocker() {
        let long = format!("start{}end", "\u{1}\"я".repeat(20_000));
        for blockers in [0, 1, 40] {
            let mut refusal = Refusal::new(Code::NotReady, &long, &long);
            refusal.blockers = vec![Finding::new("bad", &long); blockers];
            let text = render(Err(refusal));
            assert!(json!(text).to_string().chars().count() <= limits::REPLY_CHARS);
            let error = serde_json::from_str::<Value>(&text).unwrap()["error"].take();
            let message = error["message"].as_str().unwrap();
            assert!(message.starts_with("start") && message.ends_with("end"));
            let shown = error["blockers"].as_array().map_or(0, Vec::len);
            assert_eq!(shown as u64 + error["omitted"].as_u64().unwrap_or(0), blockers as u64);
            assert_eq!(shown > 0, blockers > 0);
        }
    }
}
