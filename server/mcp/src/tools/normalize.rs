//! Brings arguments, as models really send them, to the one form that their schema has.
//!
//! What comes out has only known fields under their listed names, no nulls and
//! no JSON hidden in strings. Whatever cannot be brought to that form without a
//! guess is a problem, and all of a call's problems are reported together.

use hermes_studio_core::reply::shorten;
use hermes_studio_policy::{Keyword, Section};
use serde_json::{Map, Number, Value};

use super::schema::{Field, Schema};
use crate::spelling::nearest;
use crate::wire::{Extent, count_values};

/// How many problems are spelled out.
const PROBLEMS: usize = 12;

/// A float holds this many decimal digits exactly; more may already be rounded.
const FLOAT_DIGITS: usize = 15;

pub(crate) type Object = Map<String, Value>;

/// Gives the normalised arguments, or a message that names their problems.
pub(crate) fn normalize(fields: &[Field], arguments: Object) -> Result<Object, String> {
    let mut normalizer =
        Normalizer { values: arguments.values().map(count_values).sum(), ..Normalizer::default() };
    let arguments = normalizer.object(fields, arguments, "");
    let message = normalizer.problems.join(" ");
    match normalizer.count {
        0 => Ok(arguments),
        1..=PROBLEMS => Err(message),
        count => Err(format!("{message} And {} more.", count - PROBLEMS)),
    }
}

/// A value as a message shows it.
pub(crate) fn quote(value: &Value) -> String {
    shorten(&value.to_string(), 120).into_owned()
}

#[derive(Default)]
struct Normalizer {
    problems: Vec<String>,
    count: usize,
    /// JSON values so far. Those found inside strings count toward the request's limit too.
    values: usize,
}

impl Normalizer {
    fn object(&mut self, fields: &[Field], given: Object, prefix: &str) -> Object {
        let mut normal = Object::new();
        let mut faulty = Vec::new();
        for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let named = |field: &&Field| field.name == key || field.alias == Some(&key);
            let Some(field) = fields.iter().find(named) else {
                self.problem(|| {
                    let near = nearest(&key, fields.iter().map(|field| field.name));
                    let (key, near) = (shorten(&key, 64), near.unwrap_or_default());
                    format!("`{prefix}{key}` is not a field; the nearest is `{near}`.")
                });
                continue;
            };
            if field.is_absent(&value) {
                continue;
            }
            let before = self.count;
            match (self.value(&field.schema, value, &format!("{prefix}{key}")), normal.get(field.name)) {
                (None, _) if self.count > before => faulty.push(field.name),
                (None, _) => {}
                (Some(value), Some(other)) if value != *other => self.problem(|| {
                    let (name, alias) = (field.name, field.alias.unwrap_or_default());
                    format!("`{name}` and `{alias}` are one field, but came as {other} and {value}; send one.")
                }),
                (Some(value), _) => drop(normal.insert(field.name.to_owned(), value)),
            }
        }
        for Field { name, schema, .. } in fields.iter().filter(|field| field.required) {
            if !normal.contains_key(*name) && !faulty.contains(name) {
                self.problem(|| {
                    format!("`{prefix}{name}` is missing; it takes {}.", schema.describe())
                });
            }
        }
        normal
    }

    /// Gives `None` for a value that is absent, or whose problem is now recorded.
    fn value(&mut self, schema: &Schema, value: Value, path: &str) -> Option<Value> {
        let value = match (schema, value) {
            (Schema::Text | Schema::Document, text @ Value::String(_)) => return Some(text),
            (_, Value::String(text)) if text.trim().is_empty() => return None,
            (
                Schema::Count
                | Schema::Flag
                | Schema::Numbers
                | Schema::List(_)
                | Schema::Object(_),
                Value::String(text),
            ) => self.parse_string(schema, text, path)?,
            (_, value) => value,
        };
        match (schema, value) {
            (_, Value::Null) => None,
            (Schema::Object(_) | Schema::Numbers, Value::Object(given)) if given.is_empty() => None,
            (Schema::Numbers, json @ Value::Object(_)) => Some(json),
            (Schema::Document, json @ (Value::Array(_) | Value::Object(_))) => Some(json),
            (Schema::Object(fields), Value::Object(given)) => {
                Some(self.object(fields, given, &format!("{path}.")).into())
            }
            (Schema::List(item), Value::Array(items)) => Some(self.list(item, items, path)),
            (Schema::List(item), one) => Some(self.list(item, vec![one], path)),
            (schema, value) => scalar(schema, &value).or_else(|| {
                self.problem(|| {
                    format!("`{path}` came as {}; it takes {}.", quote(&value), schema.describe())
                });
                None
            }),
        }
    }

    fn list(&mut self, schema: &Schema, items: Vec<Value>, path: &str) -> Value {
        let mut normal = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let item = self.value(schema, item, &format!("{path}[{index}]"));
            // After a problem the result is thrown away, so nothing more is kept.
            normal.extend(item.filter(|_| self.count == 0));
        }
        normal.into()
    }

    /// Reads JSON sent as a string. A string that is no such thing stays a string.
    fn parse_string(&mut self, schema: &Schema, text: String, path: &str) -> Option<Value> {
        let opens = text.trim_start().starts_with(['[', '{']);
        let plain_item = matches!(schema, Schema::List(Schema::Text | Schema::Name));
        if plain_item && !text.trim_start().starts_with('[') {
            return Some(if text == "null" { Value::Null } else { text.into() });
        }
        let mut extent = Extent::of(&text);
        extent.values += self.values;
        if let Some(excess) = extent.excess() {
            self.problem(|| {
                format!("With the JSON in the string `{path}`, the call has {excess}.")
            });
            return None;
        }
        self.values = extent.values;
        match serde_json::from_str(&text) {
            Ok(value) => Some(value),
            Err(error) if opens && !plain_item => {
                self.problem(|| {
                    let came = quote(&text.into());
                    format!(
                        "`{path}` came as {came}, which is not valid JSON ({error}); it takes {}.",
                        schema.describe()
                    )
                });
                None
            }
            Err(_) => Some(text.into()),
        }
    }

    fn problem(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= PROBLEMS {
            self.problems.push(describe());
        }
    }
}

fn scalar(schema: &Schema, value: &Value) -> Option<Value> {
    let folded = || value.as_str().map(|text| text.trim().to_lowercase());
    match (schema, value) {
        (Schema::Name, Value::String(_)) | (Schema::Flag, Value::Bool(_)) => Some(value.clone()),
        (
            Schema::Text | Schema::Document | Schema::Name | Schema::Hash | Schema::Decimal,
            Value::Number(number),
        ) => digits(number).map(Value::from),
        (Schema::Hash, _) => folded().map(Value::from),
        (Schema::Choice(words), _) => {
            folded().filter(|word| words().contains(&word.as_str())).map(Value::from)
        }
        (Schema::Kind, Value::String(text)) => Section::parse(text).map(|kind| kind.name().into()),
        (Schema::Decimal, Value::String(text)) => Some(text.trim().into()),
        (Schema::Count, Value::Number(number)) => {
            digits(number)?.parse::<u64>().ok().map(Value::from)
        }
        (Schema::Flag, _) => folded()?.parse::<bool>().ok().map(Value::from),
        _ => None,
    }
}

/// A number written out with no exponent, unless parsing may have rounded it.
fn digits(number: &Number) -> Option<String> {
    if !number.is_f64() {
        return Some(number.to_string());
    }
    let text = number.as_f64()?.to_string();
    let significant = text.trim_start_matches(['-', '0', '.']).replace('.', "");
    (significant.len() <= FLOAT_DIGITS).then_some(text)
}
