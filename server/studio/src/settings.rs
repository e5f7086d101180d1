//! `studio.toml`: optional, and read once at start.

use hermes_studio_policy::gates::facts::Settings;
use hermes_studio_policy::model::records::{Format, Language};
use hermes_studio_sandbox::Dir;
use toml::{Table, Value};

use crate::disk::{At, found, read_whole};
use crate::prelude::*;
use crate::{Zone, text};

const FILE: &str = "studio.toml";
const APPROVAL: &str = "owner_approval";

/// All that the file says.
pub(crate) struct Parsed {
    pub(crate) settings: Settings,
    pub(crate) zone: Option<Zone>,
    /// The keys that mean nothing to this version. They may be misspelt.
    pub(crate) unknown: Vec<String>,
}

pub(crate) fn read(root: &Dir) -> Result<Parsed> {
    let bytes = match found(root.open(FILE)).at(FILE)? {
        Some(mut file) => read_whole(&mut file, FILE)?,
        None => Vec::new(),
    };
    let text = text::decode(&bytes).map_err(|cause| format!("it {cause}."));
    text.and_then(|text| parse(&text)).map_err(|cause| {
        let message = format!("{FILE} cannot be read: {}", cause.trim_end());
        Refusal::new(Code::Corrupt, message, "Mend the file, then start again.")
    })
}

fn parse(text: &str) -> Result<Parsed, String> {
    // Text pasted from a web page has no-break spaces, and TOML's complaint cannot show them.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ");
    let mut top: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
    if let Some(format) = take(&mut top, "format")? {
        Format::try_from(
            format.parse::<u64>().map_err(|_| format!("`format` is {format:?}, not a number."))?,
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
    let zone = take(&mut top, "timezone")?.map(|name| Zone::parse("timezone", &name));
    let zone = zone.transpose().map_err(|refusal| refusal.to_string())?;
    let (mut budget, mut review) = (table(&mut top, "budget")?, table(&mut top, "review")?);
    // Other stray keys are only reported, but ignoring this one would leave a safeguard off.
    if top.contains_key(APPROVAL) || budget.contains_key(APPROVAL) {
        return Err(format!("`{APPROVAL}` must be under a line that says [review]."));
    }
    let owner_approval = match review.remove(APPROVAL) {
        None => false,
        Some(Value::Boolean(is_on)) => is_on,
        Some(Value::String(word)) if word.trim().eq_ignore_ascii_case("true") => true,
        Some(Value::String(word)) if word.trim().eq_ignore_ascii_case("false") => false,
        Some(_) => return Err(format!("`{APPROVAL}` takes true or false.")),
    };
    let currency = take(&mut budget, "currency")?.unwrap_or("USD".into());
    let cap = take(&mut budget, "default_cap")?.unwrap_or("0".into());
    let unknown = budget.keys().map(|key| format!("budget.{key}"));
    let unknown = unknown.chain(review.keys().map(|key| format!("review.{key}")));
    let currency = Currency::parse("currency", &currency).map_err(|refusal| refusal.to_string())?;
    let cap = Money::parse("default_cap", &cap).map_err(|refusal| refusal.to_string())?;
    let unknown = top.keys().cloned().chain(unknown).collect();
    let settings = Settings { language, budget: Budget::new(currency, cap), owner_approval };
    Ok(Parsed { settings, zone, unknown })
}

/// Removes a table, which is empty if it is missing.
fn table(top: &mut Table, name: &str) -> Result<Table, String> {
    match top.remove(name) {
        None => Ok(Table::new()),
        Some(Value::Table(table)) => Ok(table),
        Some(_) => Err(format!("`{name}` must be a table: [{name}].")),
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
