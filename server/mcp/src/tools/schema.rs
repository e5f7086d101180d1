//! Describes a tool's arguments, and writes that description as JSON Schema.
//!
//! Schemas are flat and inline, since clients drop or corrupt anything cleverer.

use hermes_studio_policy::{Keyword, Section, Slug};
use serde_json::{Map, Value, json};

/// What an argument holds.
#[derive(Clone, Copy)]
pub(crate) enum Schema {
    /// A string kept as it is, in which `""` is a value.
    Text,
    /// A text, or a JSON array or object in place of its text.
    Document,
    /// A string kept as it is, in which a blank means absent.
    Name,
    /// A hash or a revision: a name in which letter case and outer spaces do not count.
    Hash,
    /// One of these keywords, in any letter case.
    Choice(fn() -> Vec<&'static str>),
    /// A choice of document. A read-only section passes too, for the policy to refuse as such.
    Kind,
    /// A whole number, zero or more.
    Count,
    /// A decimal number, which never passes through a float unless it came as one.
    Decimal,
    Flag,
    /// An object of numbers, under any names.
    Numbers,
    List(&'static Schema),
    Object(&'static [Field]),
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) schema: Schema,
    pub(crate) required: bool,
    /// Whether it chooses among the tool's actions.
    pub(crate) selects: bool,
    /// A second name, accepted but not listed.
    pub(crate) alias: Option<&'static str>,
    /// The actions or modes that use this field. Any other would drop it, and
    /// so refuses it. Empty where nothing is lost by ignoring it.
    pub(crate) used_by: &'static [&'static str],
    /// Whether this word for "no value" could be a real value of the field. `None` leaves that
    /// to the schema.
    could_be: Option<fn(&str) -> bool>,
    about: &'static str,
}

/// How programming languages, and so models, write that there is no value.
const NO_VALUE: [&str; 8] =
    ["none", "null", "nil", "undefined", "n/a", "<none>", "<nil>", "(none)"];

/// Whether `value` is one of those words.
pub(super) fn says_no_value(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|word| NO_VALUE.iter().any(|it| it.eq_ignore_ascii_case(word.trim())))
}

pub(super) const TARGET: &str = "A document kind or a deliverable's file name";

impl Field {
    /// A required field, still without a name.
    pub(crate) const fn of(schema: Schema) -> Self {
        let (name, about) = ("", "");
        Self {
            name,
            schema,
            required: true,
            selects: false,
            alias: None,
            used_by: &[],
            could_be: None,
            about,
        }
    }

    pub(crate) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// Makes a string a choice of these keywords.
    pub(crate) const fn one_of(self, words: fn() -> Vec<&'static str>) -> Self {
        Self { schema: Schema::Choice(words), ..self }
    }

    /// The same for the string that chooses among the tool's actions. If it is optional, its first
    /// keyword is filled in.
    pub(crate) const fn selects(self, words: fn() -> Vec<&'static str>) -> Self {
        Self { selects: true, ..self.one_of(words) }
    }

    pub(crate) const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    pub(crate) const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub(crate) const fn used_by(self, used_by: &'static [&'static str]) -> Self {
        Self { used_by, ..self }
    }

    /// For a name with a form of its own, such as a date or an id, which `None` never has.
    pub(crate) const fn never_none(self) -> Self {
        Self { could_be: Some(|_| false), ..self }
    }

    /// For a slug. A project may be called `none`, but not `None`.
    pub(crate) const fn slug(self) -> Self {
        Self { could_be: Some(|word| Slug::parse("slug", word).is_ok()), ..self }
    }

    /// For a field in which the word `none` takes away the present value.
    pub(crate) const fn cleared_by_none(self) -> Self {
        Self { could_be: Some(|word| word.eq_ignore_ascii_case("none")), ..self }
    }

    /// Whether `value` only says that this optional field has no value.
    pub(crate) fn is_absent(&self, value: &Value) -> bool {
        let could_be = |word: &str| match (self.could_be, self.schema) {
            (Some(could_be), _) => could_be(word),
            (_, Schema::Choice(words)) => words().iter().any(|it| it.eq_ignore_ascii_case(word)),
            (_, Schema::List(item)) => matches!(item, Schema::Text | Schema::Name),
            (_, schema) => matches!(schema, Schema::Text | Schema::Document | Schema::Name),
        };
        !self.required
            && says_no_value(value)
            && !value.as_str().map(str::trim).is_some_and(could_be)
    }
}

impl Schema {
    /// An object's fields.
    pub(crate) fn fields(&self) -> &'static [Field] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    pub(crate) fn as_json(&self) -> Map<String, Value> {
        let (kind, details) = match self {
            Self::Text | Self::Document | Self::Name | Self::Hash | Self::Decimal => {
                ("string", vec![])
            }
            Self::Choice(words) => ("string", vec![("enum", json!(words()))]),
            Self::Kind => return Self::Choice(documents).as_json(),
            Self::Count => ("integer", vec![]),
            Self::Flag => ("boolean", vec![]),
            Self::Numbers => ("object", vec![]),
            Self::List(item) => ("array", vec![("items", item.as_json().into())]),
            Self::Object(fields) => ("object", members(fields)),
        };
        let entries = [("type", kind.into())].into_iter().chain(details);
        entries.map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// What a refusal says is accepted.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Text | Self::Document | Self::Name | Self::Hash => "a string".into(),
            Self::Choice(words) => format!("one of {}", words().join(", ")),
            Self::Kind => Self::Choice(documents).describe(),
            Self::Count => "a whole number, 0 or more".into(),
            Self::Decimal => "a decimal number in a string, such as \"12.50\"".into(),
            Self::Flag => "true or false".into(),
            Self::Numbers => "an object of numbers, such as {\"views\": 1200}".into(),
            Self::List(item) => format!("a list, each item {}", item.describe()),
            Self::Object(fields) => format!("an object {{{}}}", signature(fields)),
        }
    }
}

/// The fields' names, with `?` after the optional ones.
pub(crate) fn signature(fields: &[Field]) -> String {
    let name = |field: &Field| format!("{}{}", field.name, if field.required { "" } else { "?" });
    fields.iter().map(name).collect::<Vec<_>>().join(", ")
}

pub(super) fn keywords<T: Keyword>() -> Vec<&'static str> {
    T::ALL.iter().map(|value| value.name()).collect()
}

fn documents() -> Vec<&'static str> {
    let writable = Section::ALL.iter().filter(|section| section.is_document());
    writable.map(|section| section.name()).collect()
}

fn members(fields: &[Field]) -> Vec<(&'static str, Value)> {
    let property = |field: &Field| {
        let mut schema = field.schema.as_json();
        if !field.about.is_empty() {
            schema.insert("description".into(), field.about.into());
        }
        (field.name, schema)
    };
    let mut members = vec![("properties", fields.iter().map(property).collect())];
    let required = fields.iter().filter(|field| field.required);
    let required: Vec<_> = required.map(|field| field.name).collect();
    if !required.is_empty() {
        members.push(("required", required.into()));
    }
    members
}
