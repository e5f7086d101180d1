//! The whole reply as the text that the model reads: `{"ok": ..., "result" or "error": ...}`.

use std::borrow::Cow;

use crate::findings::Explained;
use crate::limits;
use crate::prelude::*;

/// What is kept of a hint, of each blocker, and of a message that has blockers beside it.
const PART_CHARS: usize = 800;

/// The compact JSON of the reply. A result comes already paged; a refusal is cut to fit here.
pub fn render(outcome: Result<Value>) -> String {
    let reply = |result| Value::from_iter([("ok", true.into()), ("result", result)]);
    // This is quicker than `Value`'s `Display`, and cannot fail either.
    outcome.map_or_else(refuse, |result| serde_json::to_string(&reply(result)).unwrap_or_default())
}

/// The text if it has at most `limit` characters, or else its start and its end.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let tail = limit / 3;
    let head = (limit - tail).saturating_sub(1);
    let start = (text.char_indices().nth(head)).map_or(0, |(at, _)| at);
    let end = (text.char_indices().rev().take(tail).last()).map_or(text.len(), |(at, _)| at);
    format!("{}…{}", &text[..start], &text[end..]).into()
}

fn refuse(refusal: Refusal) -> String {
    let mut refusal = Explained::from(refusal);
    let total = refusal.blockers.len();
    let spell = |refusal: &Explained| {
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
        *part = shorten(part, PART_CHARS).into_owned();
    }
    let mut room = if total > 0 { PART_CHARS } else { limits::REPLY_CHARS };
    loop {
        refusal.message = shorten(&refusal.message, room).into_owned();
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
    use hermes_studio_policy::Code;
    use hermes_studio_policy::model::blocker::Blocker;

    use super::*;

    #[test]
    fn any_refusal_fits_and_accounts_for_every_blocker() {
        let long = format!("start{}end", "\u{1}\"я".repeat(20_000));
        for blockers in [0, 1, 40] {
            let mut refusal = Refusal::new(Code::NotReady, &long, &long);
            refusal.blockers = vec![Blocker::Unreadable(refusal.clone()); blockers];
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

    #[test]
    fn shortening_keeps_both_ends_and_whole_characters() {
        assert_eq!(shorten("я界🎬я界🎬", 6), "я界🎬я界🎬");
        assert_eq!(shorten("я界🎬-я界🎬", 6), "я界🎬…界🎬");
    }
}
