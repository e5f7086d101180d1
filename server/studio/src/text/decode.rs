//! Turns a file's bytes into text.

use std::borrow::Cow;

/// Why bytes are not text. It reads as the end of a sentence that names the file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("is not UTF-8 (line {line}); it may be in a legacy encoding such as Windows-1251")]
    NotUtf8 { line: usize },
    #[error("starts like UTF-16, but is cut short or damaged")]
    BrokenUtf16,
    #[error("is UTF-32")]
    Utf32,
}

/// Reads UTF-8, or UTF-16 with a BOM. The BOM is dropped, and line ends stay as they are.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(DecodeError::Utf32),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => Ok(Cow::Borrowed(text)),
            Err(error) => {
                let valid = rest.iter().take(error.valid_up_to());
                Err(DecodeError::NotUtf8 {
                    line: 1 + valid.filter(|byte| **byte == b'\n').count(),
                })
            }
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, DecodeError> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err(DecodeError::BrokenUtf16);
    };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.map(Cow::Owned).map_err(|_| DecodeError::BrokenUtf16)
}
