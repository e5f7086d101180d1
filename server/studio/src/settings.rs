//! `studio.toml`: optional, and read once at start.

use hermes_studio_policy::budget::{Currency, Money};
use hermes_studio_policy::{Code, Refusal};
use hermes_studio_sandbox::Dir;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::store::disk::{At, found, read_whole};
use crate::store::records::Format;
use crate::text;

const FILE: &str = "studio.toml";

/// The language of the texts that the server writes for people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Russian.
    Ru,
}

impl Language {
    /// Whichever of the two is in this language.
    pub(crate) fn say<T>(self, en: T, ru: T) -> T {
        if self == Self::Ru { ru } else { en }
    }
}

pub(crate) struct Settings {
    pub(crate) language: Language,
    pub(crate) currency: Currency,
    pub(crate) default_cap: Money,
    /// Keys that mean nothing to this version. They may be misspelt, so they are reported.
    pub(crate) unknown: Vec<String>,
}

impl Settings {
    pub(crate) fn read(root: &Dir) -> Result<Self, Refusal> {
        let bytes = match found(root.open(FILE)).at(FILE)? {
            Some(mut file) => read_whole(&mut file, FILE)?,
            None => Vec::new(),
        };
        let text = text::decode(&bytes).map_err(|cause| format!("it {cause}."));
        text.and_then(|text| Self::parse(&text)).map_err(|cause| {
            let message = format!("{FILE} cannot be read: {}", cause.trim_end());
            Refusal::new(Code::Corrupt, message, "Mend the file, then start again.")
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        // Text pasted from a web page has no-break spaces, and TOML's complaint cannot show them.
        let text =
            text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ");
        let mut top: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
        if let Some(format) = take(&mut top, "format")? {
            Format::try_from(
                format
                    .parse::<u64>()
                    .map_err(|_| format!("`format` is {format:?}, not a number."))?,
            )?;
        }
        let language =
            match take(&mut top, "language")?.map(|word| word.trim().to_lowercase()).as_deref() {
                None | Some("en") => Language::En,
                Some("ru") => Language::Ru,
                Some(other) => {
                    return Err(format!("`language` is {other:?}; it takes \"en\" or \"ru\"."));
                }
            };
        let mut budget = match top.remove("budget") {
            None => Table::new(),
            Some(Value::Table(budget)) => budget,
            Some(_) => return Err("`budget` must be a table: [budget].".into()),
        };
        let currency = take(&mut budget, "currency")?.unwrap_or("USD".into());
        let cap = take(&mut budget, "default_cap")?.unwrap_or("0".into());
        let unknown = budget.keys().map(|key| format!("budget.{key}"));
        Ok(Self {
            language,
            currency: Currency::parse("currency", &currency)
                .map_err(|refusal| refusal.to_string())?,
            default_cap: Money::parse("default_cap", &cap)
                .map_err(|refusal| refusal.to_string())?,
            unknown: top.keys().cloned().chain(unknown).collect(),
        })
    }
}

/// Removes a key, and gives its value as text whether or not it was quoted.
fn take(table: &mut Table, key: &str) -> Result<Option<String>, String> {
    match table.remove(key) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(Value::Integer(number)) => Ok(Some(number.to_string())),
        Some(Value::Float(number)) => Ok(Some(number.to_string())),
        Some(other) => {
            Err(format!("`{key}` is a {}; it takes a string or a number.", other.type_str()))
        }
    }
}
