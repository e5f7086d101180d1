//! Calls `lopdf`'s parser and decoders, on bounded input and at a price.

use std::collections::VecDeque;
use std::mem::take;

use lopdf::{DecompressError, Dictionary, Error, Object, ObjectStream, Stream, dictionary};

use super::{Budget, Unreadable, damaged, too_large};
use crate::limits::PDF_STREAM_BYTES;

/// The most values in one object, or before one operator. Each takes about 120 bytes once parsed.
const MAX_VALUES: usize = 250_000;
/// `lopdf` gives up on a string with parentheses nested over 100 deep.
const MAX_PARENTHESES: usize = 128;
/// A decoder that fails does not say how far it got.
const FAILURE_BYTES: usize = 1 << 20;

/// The object that `bytes` start with, if they do.
pub(super) fn parse(bytes: &[u8]) -> Result<Option<Object>, Unreadable> {
    check(bytes)?;
    // `lopdf` parses a lone object only out of an object stream.
    let alone =
        Stream::new(dictionary! { "N" => 1, "First" => 4 }, [b"0 0 ", bytes, b" "].concat());
    Ok(ObjectStream::new(&alone).map_err(damaged)?.objects.into_values().next())
}

/// A stream's content, which is safe to parse. Each filter is paid for, since the last may
/// make nothing of what the first made large.
pub(super) fn unpack(stream: &Stream, budget: &mut Budget) -> Result<Vec<u8>, Unreadable> {
    budget.spend(256 + stream.content.len())?;
    let mut bytes = stream.content.clone();
    budget.spend(fields_weight(&stream.dict) / 16)?;
    for (at, filter) in stream.filters().unwrap_or_default().into_iter().enumerate() {
        let parameters = match stream.dict.get(b"DecodeParms") {
            Ok(Object::Array(all)) => all.get(at),
            parameters => parameters.ok(),
        };
        let step = dictionary! {
            "Filter" => Object::Name(filter.into()),
            "DecodeParms" => parameters.cloned().unwrap_or(Object::Null),
        };
        budget.spend(fields_weight(&step) / 16)?;
        let outcome =
            Stream::new(step, bytes).get_plain_content_with_limit(PDF_STREAM_BYTES as usize);
        budget.spend(outcome.as_ref().map_or(FAILURE_BYTES, Vec::len))?;
        bytes = outcome.map_err(|error| match error {
            Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => part_too_large(),
            error => damaged(error),
        })?;
    }
    check(&bytes).map(|()| bytes)
}

/// About how much memory an object takes. The parser has limited its depth.
pub(super) fn weight(object: &Object) -> usize {
    size_of::<Object>()
        + match object {
            Object::Array(all) => all.iter().map(weight).sum(),
            Object::Dictionary(all) => fields_weight(all),
            Object::Stream(stream) => fields_weight(&stream.dict) + stream.content.len(),
            Object::String(bytes, _) | Object::Name(bytes) => bytes.len(),
            _ => 0,
        }
}

fn fields_weight(all: &Dictionary) -> usize {
    all.iter().map(|(key, value)| 64 + key.len() + weight(value)).sum()
}

fn part_too_large() -> Unreadable {
    too_large(format!("has a part that unpacks to over {PDF_STREAM_BYTES} bytes"))
}

fn is_space(byte: u8) -> bool {
    b" \t\n\r\0\x0c".contains(&byte)
}

/// Refuses a large part, and a run of values without a keyword, which the parser would hold at once.
/// It may start at any byte, even in a string. A number with a fraction counts twice.
fn check(bytes: &[u8]) -> Result<(), Unreadable> {
    if bytes.len() as u64 > PDF_STREAM_BYTES {
        return Err(part_too_large());
    }
    // The most values that a parser can hold if this byte is between values, in a name, in a
    // hexadecimal string, in a comment, or in a string at each depth.
    let (mut values, mut name, mut hex, mut comment) = (0, 0, 0, 0);
    let mut strings = VecDeque::new();
    let (mut before, mut is_escaped, mut word_end) = (b' ', false, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        if is_space(byte) || b"()<>[]{}/%".contains(&byte) {
            values = take(&mut name).max(values);
        }
        match byte {
            _ if at < word_end => {}
            b'0'..=b'9' => {
                values += usize::from(!matches!(before, b'0'..=b'9' | b'+' | b'-' | b'.'))
            }
            b'+' | b'-' | b'.' | b'[' => values += 1,
            b'/' => name = take(&mut values) + 1,
            b'<' => (values, hex) = (values + 1, values + 1),
            b'>' => values = values.max(hex),
            b'%' => comment = take(&mut values).max(comment),
            b'\r' | b'\n' => values = take(&mut comment).max(values),
            b'(' => {
                let open = if is_escaped { strings.pop_front() } else { None };
                strings.push_front(open.unwrap_or(0).max(take(&mut values) + 1));
                strings.truncate(MAX_PARENTHESES);
            }
            b')' if !is_escaped => values = strings.pop_front().unwrap_or(0),
            b']' | b'R' => {}
            _ if is_space(byte) => {}
            _ => {
                let mut words = [&b"null"[..], b"true", b"false"].into_iter();
                let word = words.find(|it| it[0] == byte && bytes[at..].starts_with(it));
                (values, word_end) = word.map_or((0, 0), |it| (values + 1, at + it.len()));
            }
        }
        if byte != b'<' && !byte.is_ascii_hexdigit() && !is_space(byte) {
            hex = 0;
        }
        if values > MAX_VALUES {
            return Err(too_large(format!("has a list of over {MAX_VALUES} values")));
        }
        (before, is_escaped) = (byte, byte == b'\\' && !is_escaped);
    }
    Ok(())
}
