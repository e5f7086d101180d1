//! Bounds what `lopdf` would parse without a limit. A table of offsets can send its parser to any
//! byte, even in a string or a comment, so these scans assume that it may start anywhere.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::ops::Range;

use super::{Unreadable, damaged, too_large};

/// The most values in one object, or before one operator. Each takes about 120 bytes once parsed.
const MAX_VALUES: usize = 250_000;
/// `lopdf` gives up on a string with parentheses nested over 100 deep.
const MAX_PARENTHESES: usize = 128;
/// The most bytes from a `/Length` to the end of its value.
const MAX_FIELD: usize = 256;

fn is_space(byte: u8) -> bool {
    b" \t\n\r\0\x0c".contains(&byte)
}

/// The file with a number for each `/Length` that refers to an object. `lopdf` follows such
/// references by recursion, and unpacks the object streams on its way outside our budget.
pub(super) fn with_direct_lengths(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Unreadable> {
    let references = length_references(bytes)?;
    if references.is_empty() {
        return Ok(bytes.into());
    }
    // Given a wrong length, `lopdf` looks for the stream's end, so a guess or 0 is enough.
    let mut lengths: BTreeMap<_, _> = references.iter().map(|it| (it.0, &b"0"[..])).collect();
    let mut recent = [&b""[..]; 4];
    for word in bytes.split(|&it| is_space(it)).filter(|it| !it.is_empty()) {
        if let ([id, _, b"obj", length], b"endobj") = (recent, word)
            && length.iter().all(u8::is_ascii_digit)
        {
            lengths.entry(id).and_modify(|it| *it = length);
        }
        recent = [recent[1], recent[2], recent[3], word];
    }
    let mut direct = bytes.to_vec();
    for (id, span) in references {
        let length = Some(lengths[id]).filter(|it| it.len() <= span.len()).unwrap_or(b"0");
        direct[span.clone()].fill(b' ');
        direct[span][..length.len()].copy_from_slice(length);
    }
    // A number and what follows it can make a new reference.
    match length_references(&direct)?.is_empty() {
        true => Ok(direct.into()),
        false => Err(damaged("the length of a part is malformed")),
    }
}

/// An object's number, and where the whole reference to it is.
type Reference<'a> = (&'a [u8], Range<usize>);

fn length_references(bytes: &[u8]) -> Result<Vec<Reference<'_>>, Unreadable> {
    let mut found = Vec::new();
    for at in (0..bytes.len()).filter(|&at| bytes[at] == b'/') {
        let field = &bytes[at..bytes.len().min(at + MAX_FIELD)];
        let Some(value) = b"Length".iter().try_fold(&field[1..], after_letter) else { continue };
        let value = after_spaces(value);
        let (id, rest) = number(value);
        let (generation, rest) = number(rest);
        if rest.is_empty() && field.len() == MAX_FIELD {
            return Err(damaged("the length of a part is malformed"));
        }
        // `/Length1` is another key.
        let is_key = !field[..field.len() - value.len()].ends_with(b"/Length");
        if is_key && !generation.is_empty() && rest.starts_with(b"R") {
            let end = at + field.len();
            found.push((id, end - value.len()..end - rest.len() + 1));
        }
        if found.len() > MAX_VALUES {
            return Err(too_large(format!("has over {MAX_VALUES} parts")));
        }
    }
    Ok(found)
}

/// In a name, `e` can also be written `#65`.
fn after_letter<'a>(name: &'a [u8], letter: &u8) -> Option<&'a [u8]> {
    match name {
        [b'#', high, low, rest @ ..] => {
            let [high, low] = [high, low].map(|&it| char::from(it).to_digit(16));
            (high? * 16 + low? == u32::from(*letter)).then_some(rest)
        }
        _ => name.strip_prefix(&[*letter]),
    }
}

fn after_spaces(bytes: &[u8]) -> &[u8] {
    let mut is_comment = false;
    let spaces = bytes.iter().take_while(|&&byte| {
        is_comment = byte == b'%' || is_comment && !matches!(byte, b'\r' | b'\n');
        is_comment || is_space(byte)
    });
    &bytes[spaces.count()..]
}

/// The leading digits, and what comes after their spaces.
fn number(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (digits, rest) = bytes.split_at(bytes.iter().take_while(|it| it.is_ascii_digit()).count());
    (digits, after_spaces(rest))
}

/// Refuses a run of values with no keyword among them, which the parser would hold all at once.
/// A number with a fraction counts twice.
pub(super) fn check_values(bytes: &[u8]) -> Result<(), Unreadable> {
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
