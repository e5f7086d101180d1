//! Measures JSON text without parsing it, and finds its request ids on the way.
//!
//! The scanner takes any bytes in any number of pieces, and its memory is
//! bounded whatever it is fed. On valid JSON its counts are exact. On anything
//! else it does its best, so that a broken request can still be answered.

use hermes_studio_core::limits;
use serde_json::Value;

/// The longest key or id that is kept. A request with a longer id is served if
/// it is valid; only the recovery of its id from a refused line is given up.
const TOKEN_BYTES: usize = 1024;

/// The size of a JSON text.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub(crate) bytes: usize,
    /// The number of scalars, arrays and objects. Keys are not counted.
    pub(crate) values: usize,
    pub(crate) containers: usize,
    pub(crate) depth: usize,
}

impl Extent {
    /// Measures JSON without parsing it.
    pub fn of(text: &str) -> Self {
        let mut scanner = Scanner::default();
        scanner.feed(text.as_bytes());
        scanner.finish().0
    }

    /// Describes the first request limit that is exceeded, with the size that was found.
    pub fn excess(&self) -> Option<String> {
        [
            (self.bytes, limits::REQUEST_BYTES, "bytes"),
            (self.depth, limits::REQUEST_DEPTH, "levels of nesting"),
            (self.values, limits::REQUEST_VALUES, "JSON values"),
        ]
        .into_iter()
        .find(|(size, limit, _)| size > limit)
        .map(|(size, limit, unit)| format!("{size} {unit}, and the limit is {limit}"))
    }
}

/// The ids found in one line: one for a request, several for a batch.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Ids {
    /// JSON tokens, each followed by a newline, which no line can contain.
    tokens: Vec<u8>,
}

impl Ids {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Value> {
        self.tokens
            .split(|&byte| byte == b'\n')
            .filter_map(|token| serde_json::from_slice(token).ok())
            .filter(is_id)
    }
}

/// Counts the values in `value` as [`Extent::values`] counts them in its text.
pub(crate) fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(members) => members.values().map(count_values).sum(),
        _ => 0,
    }
}

pub(crate) fn is_id(value: &Value) -> bool {
    value.is_string() || value.is_number()
}

#[derive(Debug, Default)]
pub(crate) struct Scanner {
    extent: Extent,
    ids: Ids,
    state: State,
    depth: usize,
    /// The text began with `[`, so the messages' members lie one level deeper.
    batch: bool,
    /// The latest string or bare word among a message's own members.
    token: Vec<u8>,
    /// The next value belongs to a message's `id`.
    at_id: bool,
    /// A string has ended, and a colon would make it a key.
    maybe_key: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum State {
    #[default]
    Between,
    Word,
    InString,
    Escape,
}

impl Scanner {
    pub(crate) fn feed(&mut self, mut bytes: &[u8]) {
        self.extent.bytes = self.extent.bytes.saturating_add(bytes.len());
        while let Some(&byte) = bytes.first() {
            let taken = match self.state {
                State::InString => self.scan_string(bytes),
                State::Escape => {
                    self.keep(&[byte]);
                    self.state = State::InString;
                    1
                }
                State::Between | State::Word => {
                    self.scan_outside_string(byte);
                    1
                }
            };
            bytes = &bytes[taken..];
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.extent.bytes
    }

    pub(crate) fn finish(mut self) -> (Extent, Ids) {
        if self.state == State::Word {
            self.end_token();
        }
        (self.extent, self.ids)
    }

    /// Takes a string's bytes up to and including the next quote or backslash.
    fn scan_string(&mut self, bytes: &[u8]) -> usize {
        let Some(at) = memchr::memchr2(b'"', b'\\', bytes) else {
            self.keep(bytes);
            return bytes.len();
        };
        self.keep(&bytes[..=at]);
        if bytes[at] == b'"' {
            self.end_token();
            self.maybe_key = true;
        } else {
            self.state = State::Escape;
        }
        at + 1
    }

    fn scan_outside_string(&mut self, byte: u8) {
        let space = matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
        if !space && !matches!(byte, b'"' | b'{' | b'[' | b'}' | b']' | b':' | b',') {
            if self.state == State::Between {
                self.begin_token(State::Word);
            }
            return self.keep(&[byte]);
        }
        if self.state == State::Word {
            self.end_token();
        }
        if space {
            return;
        }
        let after_key = std::mem::take(&mut self.maybe_key) && byte == b':';
        match byte {
            b'"' => {
                self.begin_token(State::InString);
                return self.keep(b"\"");
            }
            b'{' | b'[' => {
                self.batch |= byte == b'[' && self.extent.containers == 0;
                self.depth += 1;
                self.extent.depth = self.extent.depth.max(self.depth);
                self.extent.values += 1;
                self.extent.containers += 1;
            }
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => self.extent.values -= usize::from(after_key),
        }
        self.at_id = after_key && self.at_message_level() && self.token_is_id_key();
    }

    fn begin_token(&mut self, state: State) {
        self.state = state;
        self.maybe_key = false;
        self.extent.values += 1;
        self.token.clear();
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.at_message_level() {
            let room = (TOKEN_BYTES + 1).saturating_sub(self.token.len());
            self.token.extend(&bytes[..bytes.len().min(room)]);
        }
    }

    fn end_token(&mut self) {
        self.state = State::Between;
        if std::mem::take(&mut self.at_id)
            && self.token.len() <= TOKEN_BYTES
            && self.ids.tokens.len() < limits::REQUEST_BYTES
        {
            self.ids.tokens.extend(&self.token);
            self.ids.tokens.push(b'\n');
        }
    }

    fn at_message_level(&self) -> bool {
        self.depth == 1 + usize::from(self.batch)
    }

    fn token_is_id_key(&self) -> bool {
        self.token == b"\"id\""
            || self.token.contains(&b'\\')
                && serde_json::from_slice::<String>(&self.token).is_ok_and(|key| key == "id")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn scan(bytes: &[u8], piece: usize) -> (Extent, Vec<Value>) {
        let mut scanner = Scanner::default();
        bytes.chunks(piece).for_each(|piece| scanner.feed(piece));
        let (extent, ids) = scanner.finish();
        (extent, ids.iter().collect())
    }

    #[test]
    fn finds_a_message_s_own_id_and_no_other() {
        let cases: [(&[u8], Value); 10] = [
            (br#"{"params":{"id":1},"id":2}"#, json!([2])),
            (br#"{"text":"\"id\":1\\","id" : "a\"b"}"#, json!(["a\"b"])),
            (br#"{"\u0069d":-3,"method":"#, json!([-3])),
            (br#"{"id":4"#, json!([4])),
            (b"{\"text\":\"\xff\xfe\",\"id\":5}", json!([5])),
            (br#"[{"id":6,"p":[{"id":0}]},7,{"id":"8"}]"#, json!([6, "8"])),
            (br#"{"id":{"id":9},"x":10}"#, json!([])),
            (br#"{"id":null,"key":"id","x":11}"#, json!([])),
            (br#"{"id":"cut"#, json!([])),
            (br#"}}]]::"id":12"#, json!([])),
        ];
        for (line, ids) in cases {
            assert_eq!(json!(scan(line, 3).1), ids, "{}", line.escape_ascii());
        }
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let text = r#"[id"\\:,{}\[\] я🎬]{0,5}"#;
        let leaf = prop_oneof![
            any::<Option<bool>>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            text.prop_map(Value::from),
        ];
        leaf.prop_recursive(5, 40, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec((text, inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    fn values_and_depth(value: &Value) -> (usize, usize) {
        let children: Vec<_> = match value {
            Value::Array(items) => items.iter().map(values_and_depth).collect(),
            Value::Object(members) => members.values().map(values_and_depth).collect(),
            _ => return (1, 0),
        };
        let deepest = children.iter().map(|child| child.1).max().unwrap_or(0);
        (1 + children.iter().map(|c| c.0).sum::<usize>(), 1 + deepest)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_a_real_parser_in_pieces_of_any_size(params in any_json(), piece in 1..40usize) {
            let message = json!({"params": params, "id": 7});
            let (extent, ids) = scan(format!("{message:#}").as_bytes(), piece);
            prop_assert_eq!((extent.values, extent.depth), values_and_depth(&message));
            prop_assert_eq!(ids, [json!(7)]);
        }
    }
}
