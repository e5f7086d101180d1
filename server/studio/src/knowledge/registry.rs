//! The owner's list of generators, `tools/registry.json`.

use std::path::Path;

use hermes_studio_policy::Refusal;
use hermes_studio_policy::authority::Authority;
use hermes_studio_sandbox::{Dir, Error};
use serde::Serialize;

use super::entries::within_entry_limit;
use super::json;
use super::source::{self, ReadError};
use crate::limits::FILE_BYTES;
use crate::search::fold;
use crate::text::{decode, to_nfc};

const PATH: &str = "tools/registry.json";
/// The kinds of prompts, followed by other kinds that a generator may have.
const KINDS: [&str; 8] = ["image", "video", "text", "audio", "music", "voice", "speech", "3d"];
const MAX_PROBLEMS: usize = 10;

/// The registry. A missing or empty file is an empty one.
#[derive(Debug, Default)]
pub(crate) struct Registry {
    pub(crate) tools: Vec<Tool>,
    /// Sentences that name the file and what in it could not be understood.
    pub(crate) problems: Vec<String>,
}

/// A generator that the owner has listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tool {
    /// As the owner wrote it.
    pub name: String,
    /// The kinds in lowercase, with the Russian and Chinese for `image`, `video` and `text`
    /// translated.
    pub kinds: Vec<String>,
    /// `None` unless the owner clearly said yes or no.
    pub available: Option<bool>,
    /// What the owner says about it.
    pub notes: String,
    /// Whose word it is, if it comes from the memory and not from the owner's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authority: Option<Authority>,
}

impl Registry {
    pub(super) fn read(knowledge: &Dir) -> Self {
        let mut registry = Self::default();
        let outcome = match source::read(knowledge, Path::new(PATH), FILE_BYTES) {
            Ok((bytes, _)) => decode(&bytes)
                .map_err(|error| error.to_string())
                .and_then(|text| registry.parse(&text)),
            Err(ReadError::Failed(Error::NotFound)) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        registry.problems.truncate(MAX_PROBLEMS);
        registry.problems.extend(outcome.err());
        for problem in &mut registry.problems {
            *problem = format!("knowledge/{PATH} {problem}.");
        }
        registry
    }

    fn parse(&mut self, text: &str) -> Result<(), String> {
        let records = json::records(&json::values(text)?);
        within_entry_limit(records.len())?;
        let is_tool = |record: &&json::Record| !record.wrapper && record.json != "null";
        for (number, record) in (1..).zip(records.iter().filter(is_tool)) {
            let (tool, faults) = tool(record);
            let faults =
                faults.iter().map(|fault| format!("has an entry, number {number}, {fault}"));
            self.problems.extend(faults);
            self.tools.extend(Some(tool).filter(|tool| !tool.name.is_empty()));
        }
        Ok(())
    }
}

/// The tool that a record describes, and what is wrong with the record.
fn tool(record: &json::Record) -> (Tool, Vec<String>) {
    let mut tool = Tool { name: to_nfc(&record.key), ..Tool::default() };
    let (mut faults, mut answers) = (Vec::new(), Vec::new());
    json::each_field(record.json, |key, value| {
        let text = to_nfc(json::render(value).trim());
        match fold(key.trim()).as_str() {
            _ if text.is_empty() => {}
            "name" => tool.name = text,
            "kinds" | "kind" => tool.kinds.extend(kinds(&text)),
            "available" => answers.push(text),
            "notes" | "note" => tool.notes = text,
            _ => {}
        }
    });
    if tool.name.is_empty() {
        return (tool, vec!["with no `name`; it is left out".into()]);
    }
    if tool.kinds.is_empty() {
        faults.push("with no `kinds`; list some of image, video and text".into());
    }
    if let Some(unknown) = tool.kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        faults.push(format!(
            "with the kind \"{unknown:.40}\", which is none of image, video and text"
        ));
    }
    answers.dedup();
    tool.available = yes_or_no(&answers.join(" and "));
    if tool.available.is_none() {
        let said: String = answers.join(" and ").chars().take(40).collect();
        faults.push(format!("whose `available` is {said:?}; write true or false"));
    }
    (tool, faults)
}

/// The kinds of a note about a generator, in the registry's own words.
pub(crate) fn known_kinds(given: &[String]) -> Result<Vec<String>, Refusal> {
    let kinds = kinds(&given.join(" "));
    match kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        None => Ok(kinds),
        Some(unknown) => Err(Refusal::invalid(
            format!("`kinds` has \"{unknown:.40}\"; it takes some of {}.", KINDS.join(", ")),
            "Name what the generator makes.",
        )),
    }
}

fn kinds(list: &str) -> Vec<String> {
    let list = fold(list);
    let words =
        list.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    let english = words.map(|word| match word {
        "images" | "изображение" | "изображения" | "картинки" | "图像" | "图片" => {
            "image"
        }
        "videos" | "видео" | "视频" => "video",
        "texts" | "текст" | "тексты" | "文本" => "text",
        other => other,
    });
    english.map(str::to_owned).collect()
}

fn yes_or_no(answer: &str) -> Option<bool> {
    match fold(answer).trim_end_matches('.') {
        "true" | "yes" | "1" | "да" | "истина" | "是" => Some(true),
        "false" | "no" | "0" | "нет" | "ложь" | "否" => Some(false),
        _ => None,
    }
}
