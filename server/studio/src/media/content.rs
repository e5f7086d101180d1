//! What a file's first bytes show it to be.

use hermes_studio_policy::contents::Content;

/// What a file holds, going by its first bytes.
pub fn content(start: &[u8]) -> Content {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(start);
    let is_text = encoding != encoding_rs::UTF_8
        || !text.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace());
    // Other signatures are short enough to be the start of an ordinary sentence.
    let is_sure = |format: &&str| !is_text || ["pdf", "jpg", "rtf"].contains(format);
    let binary = infer::get(start).filter(|kind| kind.matcher_type() != infer::MatcherType::Text);
    match binary.map(|kind| kind.extension()).filter(is_sure) {
        _ if start.is_empty() => Content::Empty,
        // A text about PDF may name the signature, but does not start with it.
        Some(format) if format != "pdf" || !is_text || text.trim_start().starts_with("%PDF") => {
            Content::Format(format)
        }
        _ if is_text => Content::of_text(&text),
        _ => Content::Unknown,
    }
}
