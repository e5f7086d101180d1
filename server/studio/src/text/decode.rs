//! Turns a file's bytes into text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Why bytes are not text. It reads as the end of a sentence that names the file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// It has no BOM of UTF-16, and is not UTF-8.
    #[error("is not UTF-8 (line {line}); it may be in a legacy encoding such as Windows-1251")]
    NotUtf8 {
        /// The first line with a fault.
        line: usize,
    },
    /// It has a BOM of UTF-16, and is not UTF-16.
    #[error("starts like UTF-16, but is cut short or damaged")]
    BrokenUtf16,
}

/// Reads UTF-8, or UTF-16 with a BOM. The BOM is dropped, and line ends stay as they are.
/// Malformed bytes are an error, and are never replaced.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, _) if encoding == UTF_8 => {
            let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
            Err(DecodeError::NotUtf8 { line: valid.split(|&byte| byte == b'\n').count() })
        }
        _ => Err(DecodeError::BrokenUtf16),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bom_picks_the_encoding_and_is_dropped() {
        for text in ["", "Мягкий свет\r\n", "Soft light — 🎬", "\0\u{fffd}\u{feff}"] {
            let marked = format!("\u{feff}{text}");
            assert_eq!(decode(marked.as_bytes()).unwrap(), text);
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = marked.encode_utf16().flat_map(unit).collect();
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn without_a_bom_nothing_is_guessed() {
        let like_utf16 = "s\0o\0f\0t\0";
        assert_eq!(decode(like_utf16.as_bytes()).unwrap(), like_utf16);
    }

    #[test]
    fn malformed_bytes_are_refused() {
        assert_eq!(decode(b"\xd1\xe2"), Err(DecodeError::NotUtf8 { line: 1 }));
        assert_eq!(decode(b"\xef\xbb\xbfa\n\n\xd1\n"), Err(DecodeError::NotUtf8 { line: 3 }));
        for odd_or_unpaired in [&b"\xff\xfea\0b"[..], b"\xfe\xff\xd8\x3c\0a", b"\xff\xfe\x3c\xd8"] {
            assert_eq!(decode(odd_or_unpaired), Err(DecodeError::BrokenUtf16));
        }
    }
}
