//! Splits the input into lines, and parses those that are within the limits.

use std::io::{self, BufRead};

use hermes_studio_core::limits;
use rmcp::ErrorData;
use serde_json::Value;

use super::scan::{Extent, Ids, Scanner};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// One line of input, measured. Its bytes are kept only while they fit the limit.
#[derive(Debug)]
pub(crate) struct Frame {
    pub(crate) extent: Extent,
    pub(crate) ids: Ids,
    bytes: Vec<u8>,
}

impl Frame {
    /// Reads the next line that is not blank. The last one needs no newline.
    pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        loop {
            let (frame, last) = Self::read_line(input)?;
            if frame.extent.excess().is_some() || !frame.text().trim_ascii().is_empty() {
                return Ok(Some(frame));
            }
            if last {
                return Ok(None);
            }
        }
    }

    pub(crate) fn parse(&self) -> Result<Value, ErrorData> {
        if let Some(excess) = self.extent.excess() {
            return Err(ErrorData::invalid_request(format!("the request has {excess}"), None));
        }
        serde_json::from_slice(self.text()).map_err(|error| {
            let cause = match std::str::from_utf8(&self.bytes) {
                Ok(_) => format!("the request is not valid JSON: {error}"),
                Err(error) => format!("the request is not UTF-8 at byte {}", error.valid_up_to()),
            };
            ErrorData::parse_error(cause, None)
        })
    }

    /// An upper estimate of the bytes that the request holds once it is parsed.
    pub(crate) fn weight(&self) -> usize {
        if self.extent.excess().is_some() {
            return 0;
        }
        // A list that was sent as a string is parsed later. Commas, which may be escaped, separate
        // its items.
        let commas = memchr::memchr_iter(b',', &self.bytes).count()
            + memchr::memmem::find_iter(&self.bytes, b"u00").count();
        let packed = commas.saturating_sub(self.extent.values).min(limits::REQUEST_VALUES);
        self.extent.bytes + 128 * (self.extent.values + packed) + 256 * self.extent.containers
    }

    fn text(&self) -> &[u8] {
        (self.bytes.strip_prefix(BYTE_ORDER_MARK)).unwrap_or(&self.bytes)
    }

    /// Returns the line, and whether the input ended with it.
    fn read_line(input: &mut impl BufRead) -> io::Result<(Self, bool)> {
        let mut scanner = Scanner::default();
        let mut bytes = Vec::new();
        let last = loop {
            let buffer = input.fill_buf()?;
            if buffer.is_empty() {
                break true;
            }
            let newline = memchr::memchr(b'\n', buffer);
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            scanner.feed(piece);
            if scanner.bytes() <= limits::REQUEST_BYTES {
                bytes.extend_from_slice(piece);
            } else {
                bytes = Vec::new();
            }
            let taken = piece.len() + usize::from(newline.is_some());
            input.consume(taken);
            if newline.is_some() {
                break false;
            }
        };
        let (extent, ids) = scanner.finish();
        Ok((Self { extent, ids, bytes }, last))
    }
}
