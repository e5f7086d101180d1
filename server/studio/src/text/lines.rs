//! Splits text into lines that end in LF, CRLF or CR.

/// Each line with its line end, and the byte at which it starts.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, &text[next..]);
        let length = match rest.find(['\n', '\r']) {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        next += length;
        (length > 0).then(|| (start, &rest[..length]))
    })
}
