//! Takes typed values out of tidy arguments.

use hermes_studio_policy::budget::{Currency, Money};
use hermes_studio_policy::{Digest, Refusal, Revision, Slug, Word};
use serde_json::Value;

use super::shape::{Field, Shape};
use super::tidy::Object;
use crate::mcp::text::cut;

/// One object of tidy arguments: a call's own, or one nested in it.
pub(crate) struct Args {
    fields: &'static [Field],
    values: Object,
    /// What goes before a field's name in a message, such as `items[2].`.
    prefix: String,
}

/// A type that a tidy value can be read as.
pub(crate) trait Argument: Sized {
    fn read(field: &str, value: Value) -> Result<Self, Refusal>;
}

impl Args {
    pub(crate) fn new(fields: &'static [Field], values: Object) -> Self {
        Self { fields, values, prefix: String::new() }
    }

    pub(crate) fn get<T: Argument>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        debug_assert!(self.shape(name).is_some(), "the table has no field {name}");
        let value = self.values.swap_remove(name);
        value.map(|value| T::read(&format!("{}{name}", self.prefix), value)).transpose()
    }

    pub(crate) fn need<T: Argument>(&mut self, name: &str) -> Result<T, Refusal> {
        self.get(name)?.ok_or_else(|| self.missing(name))
    }

    pub(crate) fn word<T: Word>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        Ok(self.get::<String>(name)?.and_then(|word| T::parse(&word)))
    }

    pub(crate) fn need_word<T: Word>(&mut self, name: &str) -> Result<T, Refusal> {
        self.word(name)?.ok_or_else(|| self.missing(name))
    }

    pub(crate) fn offset(&mut self) -> Result<usize, Refusal> {
        Ok(self.get("offset")?.unwrap_or(0))
    }

    /// A most. Nobody asks for nothing, so 0 is a model filling in the field, and means absent.
    pub(crate) fn bound(&mut self, name: &str) -> Result<Option<usize>, Refusal> {
        Ok(self.get::<usize>(name)?.filter(|most| *most > 0))
    }

    /// Whether the field came with something in it.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(says_something)
    }

    pub(crate) fn object(&mut self, name: &str) -> Result<Self, Refusal> {
        match (self.values.swap_remove(name), self.shape(name)) {
            (Some(Value::Object(values)), Some(Shape::Object(fields))) => {
                Ok(Self { fields, values, prefix: format!("{}{name}.", self.prefix) })
            }
            _ => Err(self.missing(name)),
        }
    }

    /// Reads each object of a list that must have at least one.
    pub(crate) fn each<T>(
        &mut self,
        name: &str,
        read: impl Fn(Self) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Refusal> {
        let items = self.values.swap_remove(name).filter(says_something);
        let (Some(Value::Array(items)), Some(Shape::List(Shape::Object(fields)))) =
            (items, self.shape(name))
        else {
            return Err(self.missing(name));
        };
        let item = |(index, item)| {
            let values = if let Value::Object(values) = item { values } else { Object::new() };
            read(Self { fields, values, prefix: format!("{name}[{index}].") })
        };
        items.into_iter().enumerate().map(item).collect()
    }

    pub(crate) fn missing(&self, name: &str) -> Refusal {
        let takes = self.shape(name).map(Shape::describe).unwrap_or_default();
        let hint = match name {
            "expected_revision" => {
                "Pass the `revision` from this project's latest reply, or from read_project.".into()
            }
            _ => format!("Call again with `{name}`."),
        };
        Refusal::invalid(format!("`{}{name}` is missing; it takes {takes}.", self.prefix), hint)
    }

    fn shape(&self, name: &str) -> Option<&'static Shape> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.shape)
    }
}

/// False for what a model sends when it fills in a field that it has no use for.
pub(crate) fn says_something(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        other => *other != 0 && *other != false,
    }
}

impl Argument for Value {
    fn read(_: &str, value: Value) -> Result<Self, Refusal> {
        Ok(value)
    }
}

impl Argument for String {
    fn read(field: &str, value: Value) -> Result<Self, Refusal> {
        match value {
            Value::String(text) => Ok(text),
            other => Err(Refusal::invalid(
                format!("`{field}` came as {}; it takes a string.", super::tidy::quote(&other)),
                "Send it as one string.",
            )),
        }
    }
}

impl Argument for Vec<String> {
    fn read(field: &str, value: Value) -> Result<Self, Refusal> {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        items.into_iter().map(|item| String::read(field, item)).collect()
    }
}

impl Argument for usize {
    fn read(_: &str, value: Value) -> Result<Self, Refusal> {
        Ok((value.as_u64().and_then(|count| count.try_into().ok())).unwrap_or(Self::MAX))
    }
}

impl Argument for Revision {
    fn read(field: &str, value: Value) -> Result<Self, Refusal> {
        Ok(Self::new(&String::read(field, value)?))
    }
}

/// These quote a bad value whole. No good one is long, so it is cut first.
macro_rules! parsed_by_policy {
    ($($name:ty),+) => {$(
        impl Argument for $name {
            fn read(field: &str, value: Value) -> Result<Self, Refusal> {
                Self::parse(field, &cut(&String::read(field, value)?, 200))
            }
        }
    )+};
}

parsed_by_policy!(Slug, Digest, Money, Currency);
