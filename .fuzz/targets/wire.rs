//! Framing, measuring and id recovery, against a real JSON parser.

#![no_main]

mod transport;

use std::io::BufReader;

use transport::decode::{Message, decode};
use transport::frame::Frame;
use transport::scan::{count_values, is_id};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut whole, mut pieces) = (input, BufReader::with_capacity(1 + input.len() % 7, input));
    while let Some(frame) = Frame::read(&mut whole).unwrap() {
        let again = Frame::read(&mut pieces).unwrap().unwrap();
        assert_eq!((frame.extent, &frame.ids), (again.extent, &again.ids));
        let ids: Vec<Value> = frame.ids.iter().collect();
        let Ok(value) = frame.parse() else { continue };

        // The parser drops a repeated key's first value, which the scanner has counted.
        assert!(frame.extent.values >= count_values(&value));
        let messages = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        for id in messages.iter().map(|message| &message["id"]).filter(|id| is_id(id)) {
            assert!(ids.contains(id) || frame.extent.bytes > 1024);
        }
        let id = value["id"].clone();
        if let Message::Request(answered, _) | Message::Rejected(Some(answered), _) =
            decode(value, &frame.extent)
        {
            assert_eq!(answered, id);
        }
    }
    assert!(Frame::read(&mut pieces).unwrap().is_none());
});
