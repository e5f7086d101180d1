//! Takes typed values out of normalised arguments.

use hermes_studio_core::reply::shorten;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::{Digest, Keyword, QuestionHash, Refusal, Result, Revision, Slug, dates};
use jiff::civil::Date;
use serde_json::Value;

use super::normalize::{Object, quote};
use super::schema::{Field, Schema, says_no_value};

/// One object of normalised arguments: a call's own, or one nested in it.
pub(crate) struct Args<'a> {
    fields: &'static [Field],
    values: &'a Object,
    /// What goes before a field's name in a message, such as `items[2].`.
    prefix: String,
    /// The question that the owner has accepted. It never comes from the arguments.
    accepted: Option<QuestionHash>,
}

/// A type that a normalised value can be read as.
pub(crate) trait Argument<'a>: Sized {
    fn read(field: &str, value: &'a Value) -> Result<Self>;
}

impl<'a> Args<'a> {
    pub(crate) fn new(
        fields: &'static [Field],
        values: &'a Object,
        accepted: Option<QuestionHash>,
    ) -> Self {
        Self { fields, values, prefix: String::new(), accepted }
    }

    /// The owner's consent to a call that needs it.
    pub(crate) fn consent(&self) -> Consent {
        self.accepted.map_or(Consent::Wanted, Consent::Accepted)
    }

    /// Who gives a review, from `confirm`, `provenance` and `source_ref`, and the owner's part in it.
    pub(crate) fn reviewer(&self) -> Result<(Reviewer, Consent)> {
        let source_ref = self.get("source_ref")?;
        if self.has("confirm") {
            return Ok((Reviewer::owner(source_ref)?, self.consent()));
        }
        let provenance = self.keyword("provenance")?.unwrap_or(Provenance::AgentSelfReview);
        Ok((Reviewer::new(provenance, source_ref)?, Consent::NotWanted))
    }

    pub(crate) fn get<T: Argument<'a>>(&self, name: &str) -> Result<Option<T>> {
        debug_assert!(self.schema(name).is_some(), "the tool has no field {name}");
        let value = self.values.get(name);
        value.map(|value| T::read(&format!("{}{name}", self.prefix), value)).transpose()
    }

    pub(crate) fn need<T: Argument<'a>>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.missing(name))
    }

    pub(crate) fn keyword<T: Keyword>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.get(name)?.and_then(T::parse))
    }

    pub(crate) fn need_keyword<T: Keyword>(&self, name: &str) -> Result<T> {
        self.keyword(name)?.ok_or_else(|| self.missing(name))
    }

    /// The argument `due`: a day, or `Some(None)` for the word `none`.
    pub(crate) fn due(&self) -> Result<Option<Option<Date>>> {
        let day = |text: &str| {
            (!text.trim().eq_ignore_ascii_case("none")).then(|| dates::day("due", text))
        };
        self.get("due")?.map(|text| day(text).transpose()).transpose()
    }

    pub(crate) fn offset(&self) -> Result<usize> {
        Ok(self.get("offset")?.unwrap_or(0))
    }

    /// An upper limit. Nobody asks for nothing, so 0 is a model filling in the field, and means absent.
    pub(crate) fn limit(&self, name: &str) -> Result<Option<usize>> {
        Ok(self.get::<usize>(name)?.filter(|limit| *limit > 0))
    }

    /// Whether the field came with something in it.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(is_filled_in)
    }

    /// The same where a word such as `"None"` cannot be meant as a value.
    pub(crate) fn has_real(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(would_be_lost)
    }

    /// Refuses a call that has `chosen` and also any of `others`, which would be ignored.
    pub(crate) fn exclude(&self, chosen: &str, others: &[&str], hint: &str) -> Result<()> {
        match others.iter().find(|other| self.has(chosen) && self.has_real(other)) {
            Some(other) => {
                Err(Refusal::invalid(format!("`{other}` cannot come with `{chosen}`."), hint))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn object(&self, name: &str) -> Result<Self> {
        match (self.values.get(name), self.schema(name)) {
            (Some(Value::Object(values)), Some(Schema::Object(fields))) => {
                Ok(Self { fields, values, prefix: format!("{}{name}.", self.prefix), ..*self })
            }
            _ => Err(self.missing(name)),
        }
    }

    /// Reads each object of a list that must have at least one.
    pub(crate) fn each<T>(&self, name: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        let items = self.values.get(name).filter(|items| is_filled_in(items));
        let (Some(Value::Array(items)), Some(Schema::List(Schema::Object(fields)))) =
            (items, self.schema(name))
        else {
            return Err(self.missing(name));
        };
        let item = |(index, values)| {
            read(&Self { fields, values, prefix: format!("{name}[{index}]."), ..*self })
        };
        items.iter().filter_map(Value::as_object).enumerate().map(item).collect()
    }

    pub(crate) fn missing(&self, name: &str) -> Refusal {
        let takes = self.schema(name).map(Schema::describe).unwrap_or_default();
        let hint = match name {
            "expected_revision" => {
                "Pass the `revision` from this project's latest reply, or from read_project.".into()
            }
            _ => format!("Call again with `{name}`."),
        };
        Refusal::invalid(format!("`{}{name}` is missing; it takes {takes}.", self.prefix), hint)
    }

    fn schema(&self, name: &str) -> Option<&'static Schema> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.schema)
    }
}

/// False for what a model sends when it fills in a field that it has no use for.
pub(crate) fn is_filled_in(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        other => *other != 0 && *other != false,
    }
}

/// Whether ignoring this value would lose something that the caller meant.
pub(crate) fn would_be_lost(value: &Value) -> bool {
    is_filled_in(value) && !says_no_value(value)
}

impl<'a> Argument<'a> for &'a Value {
    fn read(_: &str, value: &'a Value) -> Result<Self> {
        Ok(value)
    }
}

impl<'a> Argument<'a> for &'a str {
    fn read(field: &str, value: &'a Value) -> Result<Self> {
        value.as_str().ok_or_else(|| {
            let message = format!("`{field}` came as {}; it takes a string.", quote(value));
            Refusal::invalid(message, "Send it as one string.")
        })
    }
}

impl Argument<'_> for String {
    fn read(field: &str, value: &Value) -> Result<Self> {
        <&str>::read(field, value).map(Self::from)
    }
}

impl Argument<'_> for Vec<String> {
    fn read(field: &str, value: &Value) -> Result<Self> {
        value.as_array().into_iter().flatten().map(|item| String::read(field, item)).collect()
    }
}

impl Argument<'_> for bool {
    fn read(_: &str, value: &Value) -> Result<Self> {
        Ok(*value == true)
    }
}

impl Argument<'_> for usize {
    fn read(_: &str, value: &Value) -> Result<Self> {
        Ok((value.as_u64().and_then(|count| count.try_into().ok())).unwrap_or(Self::MAX))
    }
}

impl Argument<'_> for Revision {
    fn read(field: &str, value: &Value) -> Result<Self> {
        <&str>::read(field, value).map(Self::new)
    }
}

/// The policy's parsers quote a bad value whole. No good value is long, so it is shortened first.
macro_rules! parsed_by_policy {
    ($($name:ty),+) => {$(
        impl Argument<'_> for $name {
            fn read(field: &str, value: &Value) -> Result<Self> {
                Self::parse(field, &shorten(<&str>::read(field, value)?, 200))
            }
        }
    )+};
}

parsed_by_policy!(Slug, Digest, Money, Currency);
