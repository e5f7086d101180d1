//! Decoding, front matter and headings: a text reads the same however it was saved.

#![no_main]

#[path = "../../server/studio/src/text/decode.rs"]
mod decode;
#[path = "../../server/studio/src/text/front_matter.rs"]
mod front_matter;
#[path = "../../server/studio/src/text/lines.rs"]
mod lines;
#[path = "../../server/studio/src/text/markdown.rs"]
mod markdown;
#[path = "../../server/studio/src/text/outline.rs"]
mod outline;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = decode::decode(input) else {
        return;
    };
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(decode::decode(marked.as_bytes()).unwrap(), text);
    assert_eq!(decode::decode(&utf16).unwrap(), text);

    let (fields, body) = front_matter::split(&text);
    assert!(text.ends_with(body));
    let headings = outline::outline(&text);
    for heading in &headings {
        assert!(text.get(heading.bytes.clone()).is_some_and(|part| !part.is_empty()));
        assert_eq!(text[..heading.bytes.start].chars().count(), heading.offset);
    }

    if !text.contains('\r') {
        let windows = text.replace('\n', "\r\n");
        assert_eq!(front_matter::split(&windows).0, fields);
        let titles = |headings: Vec<outline::Heading>| {
            Vec::from_iter(headings.into_iter().map(|heading| heading.title))
        };
        assert_eq!(titles(outline::outline(&windows)), titles(headings));
    }
});
