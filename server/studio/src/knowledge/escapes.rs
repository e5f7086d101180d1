//! Mends the escapes that two exports write wrongly in their JSON.

use std::borrow::Cow;

/// A file that has all the fields of one of these rows is from Instagram's or Facebook's export.
const INSTAGRAM_FIELDS: [&[&str]; 6] = [
    &["\"creation_timestamp\""],
    &["\"sender_name\"", "\"timestamp_ms\""],
    &["\"participants\"", "\"thread_path\""],
    &["\"string_map_data\""],
    &["\"string_list_data\""],
    &["\"label_values\""],
];

/// Telegram writes a control character as `\x0B`, which JSON does not have.
pub(super) fn of_telegram(json: &str) -> Option<String> {
    replace(json, |rest| Some((4, format!("\\u{:04x}", byte(rest, "\\x")?))))
}

/// Instagram writes each byte of UTF-8 as `\u00XX`. In any other file those are Latin letters.
pub(super) fn of_instagram(json: Cow<'_, str>) -> Cow<'_, str> {
    let has_all = |fields: &&[&str]| fields.iter().all(|field| json.contains(field));
    if !json.contains("\\u00") || !INSTAGRAM_FIELDS.iter().any(has_all) {
        return json;
    }
    let mended = replace(&json, |rest| {
        let length = Some(byte(rest, "\\u00")?.leading_ones() as usize).filter(|&it| it > 1)?;
        let bytes = (0..length).map(|at| byte(rest.get(6 * at..)?, "\\u00"));
        Some((6 * length, String::from_utf8(bytes.collect::<Option<_>>()?).ok()?))
    });
    mended.map_or(json, Cow::Owned)
}

/// Shows `mend` the text from each escape on. It answers with how many bytes to replace, and with
/// what. `None` if nothing is replaced.
fn replace(json: &str, mend: impl Fn(&str) -> Option<(usize, String)>) -> Option<String> {
    let (mut mended, mut copied, mut next) = (String::new(), 0, 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        // The second half of `\\` starts no escape.
        next = at + 2;
        if let Some((length, text)) = mend(&json[at..]) {
            mended.extend([&json[copied..at], &text]);
            (copied, next) = (at + length, at + length);
        }
    }
    (copied > 0).then(|| mended + &json[copied..])
}

/// The two hexadecimal digits after `prefix`.
fn byte(text: &str, prefix: &str) -> Option<u8> {
    let mut byte = [0];
    hex::decode_to_slice(text.strip_prefix(prefix)?.get(..2)?, &mut byte).ok()?;
    Some(byte[0])
}
