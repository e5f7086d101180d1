//! Turns a file's bytes into text.

use std::borrow::Cow;

/// Why bytes are not text. It reads as the end of a sentence that names the file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("is not UTF-8 (line {line}); it may be in a legacy encoding such as Windows-1251")]
    NotUtf8 { line: usize },
    #[error("starts like UTF-16, but is cut short or damaged")]
    BrokenUtf16,
    #[error("looks like UTF-16 without a BOM")]
    BareUtf16,
    #[error("is UTF-32")]
    Utf32,
}

/// Reads UTF-8, or UTF-16 with a BOM. The BOM is dropped, and line ends stay as they are.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(DecodeError::Utf32),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if !bytes.starts_with(b"\xef\xbb\xbf") && is_bare_utf16(bytes) => {
            Err(DecodeError::BareUtf16)
        }
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => Ok(Cow::Borrowed(text)),
            Err(error) => {
                let valid = rest.iter().take(error.valid_up_to());
                Err(DecodeError::NotUtf8 { line: 1 + valid.filter(|byte| **byte == b'\n').count() })
            }
        },
    }
}

/// English or Russian in UTF-16 is mostly valid UTF-8 too, with every second byte a 0 or a 4.
fn is_bare_utf16(bytes: &[u8]) -> bool {
    let (pairs, _) = bytes[..bytes.len().min(128)].as_chunks::<2>();
    let alphabetic = |high: usize| {
        let is_letter = |pair: &&[u8; 2]| matches!(pair[high], 0 | 4) && pair[1 - high] > 4;
        pairs.iter().filter(is_letter).count()
    };
    pairs.len() >= 4 && 4 * alphabetic(0).max(alphabetic(1)) >= 3 * pairs.len()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, DecodeError> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err(DecodeError::BrokenUtf16);
    };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.map(Cow::Owned).map_err(|_| DecodeError::BrokenUtf16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_utf8_bom_outranks_a_likeness_to_utf16() {
        assert_eq!(decode(b"\xef\xbb\xbf\x006\x04*\x04\x04").unwrap(), "\x006\x04*\x04\x04");
    }

    #[test]
    fn utf16_is_read_with_a_bom_and_named_without_one() {
        for text in ["Мягкий свет", "Soft light — 🎬 and more"] {
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let marked = format!("\u{feff}{text}");
                let bytes: Vec<u8> = marked.encode_utf16().flat_map(unit).collect();
                assert_eq!(decode(&bytes).unwrap(), text);
                assert_eq!(decode(&bytes[2..]), Err(DecodeError::BareUtf16));
                assert_eq!(decode(&bytes[..5]), Err(DecodeError::BrokenUtf16));
            }
        }
    }

    #[test]
    fn control_characters_alone_do_not_make_utf16() {
        for text in ["a\0b", "a NUL \0 in text", "\0\0\0\0\0\0\0\0"] {
            assert_eq!(decode(text.as_bytes()).unwrap(), text);
        }
    }
}
