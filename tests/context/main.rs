//! Guidance and `prompt_context`, through the real binary.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "tests edit the studio as its owner does")]

#[path = "../common/mod.rs"]
mod common;

mod focus;
mod guidance;
mod sections;
mod sharing;
mod skills;
mod taste;
mod texts;
mod verdicts;

use hermes_studio_policy::{Keyword, Section};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use common::{Client, TempStudio, cycle};

/// A served studio with the project `p`.
struct TestProject {
    client: Client,
    studio: TempStudio,
}

impl TestProject {
    fn new() -> Self {
        let studio = TempStudio::new();
        let mut client = studio.serve();
        cycle::create(&mut client, "p");
        Self { client, studio }
    }

    /// Writes a section of `p` as the owner's editor would.
    fn write_section(&self, kind: &str, bytes: impl AsRef<[u8]>) {
        let file = Section::parse(kind).unwrap().path();
        self.studio.write(format!("projects/p/{file}"), bytes);
    }

    /// The video context of `p`, unless `arguments` say otherwise.
    #[track_caller]
    fn context_with(&mut self, mut arguments: Value) -> Value {
        let fields = arguments.as_object_mut().unwrap();
        fields.entry("slug").or_insert("p".into());
        fields.entry("target_kind").or_insert("video".into());
        self.client.ok("prompt_context", arguments)
    }

    #[track_caller]
    fn context(&mut self) -> Value {
        self.context_with(json!({}))
    }

    #[track_caller]
    fn guide(&mut self, module: &str) -> Value {
        self.client.ok("get_guidance", json!({"module": module}))
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// One field of every record in a list.
#[track_caller]
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn contains(list: &Value, name: &str) -> bool {
    list.as_array().unwrap().contains(&name.into())
}

/// Numbered paragraphs that say nothing, of at least `bytes` in all.
fn filler(bytes: usize) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        text += &format!("Запись {}. Обоз идёт по тракту, и погода не меняется.\n\n", text.len());
    }
    text
}

/// The text with a BOM and CRLF, in NFD, and in both kinds of UTF-16.
fn as_editors_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.nfd().collect::<String>().into_bytes(),
        windows.into_bytes(),
    ]
}

/// The text as NFC with LF.
fn normalized(value: &Value) -> String {
    text(value).replace("\r\n", "\n").nfc().collect()
}

/// "Свет" in Windows-1251.
const LEGACY: &[u8] = b"\xd1\xe2\xe5\xf2";
