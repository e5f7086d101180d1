//! Takes embedded files, such as `data:image/png;base64,…`, out of a text.

use std::borrow::Cow;

const MARK: &str = ";base64,";
/// The longest `data:` with its media type and parameters.
const MAX_PREFIX_BYTES: usize = 256;
/// Less data than this is an example in a text about data URIs.
const MIN_DATA_BYTES: usize = 24;
/// The widths at which encoders wrap their lines.
const WRAPPED_WIDTHS: std::ops::RangeInclusive<usize> = 40..=128;

pub(crate) fn without_data_uris(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains(MARK) {
        return text;
    }
    let (mut kept, mut copied) = (String::new(), 0);
    for (mark, _) in text.match_indices(MARK) {
        let Some(start) = text.get(copied..mark).and_then(uri_start) else { continue };
        let data = mark + MARK.len();
        let length = data_length(&text.as_bytes()[data..]);
        if length >= MIN_DATA_BYTES {
            kept.push_str(&text[copied..copied + start]);
            copied = data + length;
        }
    }
    if copied == 0 { text } else { (kept + &text[copied..]).into() }
}

/// Where the `data:` is that `before` ends with, followed by a media type.
fn uri_start(before: &str) -> Option<usize> {
    let is_type = |byte: &u8| byte.is_ascii_alphanumeric() || b"/\\+-.;=_%".contains(byte);
    let media_type = before.bytes().rev().take(MAX_PREFIX_BYTES).take_while(is_type).count();
    let start = (before.len() - media_type).checked_sub("data:".len())?;
    before.get(start..start + "data:".len())?.eq_ignore_ascii_case("data:").then_some(start)
}

/// The length of the base64 that `bytes` starts with, on one line or wrapped.
fn data_length(bytes: &[u8]) -> usize {
    let mut line = run_length(bytes);
    let (mut end, mut width) = (line, None);
    while line <= *WRAPPED_WIDTHS.end()
        && width.is_none_or(|width| line == width)
        && !bytes[..end].ends_with(b"=")
    {
        let gap = bytes[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let breaks = |kind: u8| bytes[end..end + gap].iter().filter(|&&it| it == kind).count();
        line = run_length(&bytes[end + gap..]);
        let ends_there = bytes.get(end + gap + line).is_none_or(|it| b"\r\n)\"'>".contains(it));
        let fits =
            if width.is_some() { line.is_multiple_of(4) } else { WRAPPED_WIDTHS.contains(&line) };
        if breaks(b'\n').max(breaks(b'\r')) != 1 || line == 0 || !ends_there || !fits {
            break;
        }
        end += gap + line;
        width.get_or_insert(line);
    }
    end
}

/// The same within one line. JSON may write a slash as `\/`, and a URL a plus as `%2B`.
fn run_length(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let [
        b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' | b'-' | b'_' | b'%',
        tail @ ..,
    ]
    | [b'\\', b'/', tail @ ..] = rest
    {
        rest = tail;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|&&byte| byte == b'=').count()
}
