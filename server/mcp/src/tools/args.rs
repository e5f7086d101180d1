//! Declares a tool's arguments as a struct, which gives both their schema and their parser.
//!
//! A field's type says what it takes, and whether it may be left out: see [`Argument`]. After `=>`
//! come the notes that [`Field`] has methods for.

use std::marker::PhantomData;
use std::ops::Deref;

use hermes_studio_policy::{Refusal, Result};
use serde_json::Value;

use super::normalize::Object;
use super::schema::{Field, Schema, says_no_value};

macro_rules! arguments {
    ($($vis:vis struct $name:ident $(<$life:lifetime>)? {
        $($field:ident: $type:ty $(=> $($note:ident($($value:expr)?)).+)?,)+
    })+) => {$(
        $vis struct $name $(<$life>)? {
            $($field: $type,)+
        }

        impl<'a> Argument<'a> for $name $(<$life>)? {
            const FIELD: Field = Field::of(Schema::Object(&[$(
                <$type as Argument<'a>>::FIELD.named(stringify!($field)) $($(.$note($($value)?))+)?,
            )+]));

            fn read(given: &Given<'a>) -> Result<Self> {
                Ok(Self { $($field: given.member(stringify!($field))?,)+ })
            }
        }
    )+};
}

/// A type that an argument can have.
pub(super) trait Argument<'a>: Sized {
    /// A field of this type, still without its name and notes.
    const FIELD: Field;

    fn read(given: &Given<'a>) -> Result<Self>;
}

/// One place in a call's normalised arguments, and what came there.
#[derive(Clone)]
pub(super) struct Given<'a> {
    name: &'static str,
    /// What a message calls it, such as `items[2].title`.
    pub(super) path: String,
    schema: Schema,
    value: Option<&'a Value>,
    /// Its members, if it is an object.
    members: Option<&'a Object>,
}

impl<'a> Given<'a> {
    /// The whole of a call's arguments.
    pub(super) fn new(schema: Schema, arguments: &'a Object) -> Self {
        Self { name: "", path: String::new(), schema, value: None, members: Some(arguments) }
    }

    pub(super) fn parse<T: Argument<'a>>(&self) -> Result<T> {
        T::read(self)
    }

    pub(super) fn member<T: Argument<'a>>(&self, name: &'static str) -> Result<T> {
        let path = if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) };
        Self::read_at(name, path, self.members.ok_or_else(|| self.missing())?.get(name))
    }

    fn read_at<T: Argument<'a>>(
        name: &'static str,
        path: String,
        value: Option<&'a Value>,
    ) -> Result<T> {
        let members = value.and_then(Value::as_object);
        T::read(&Self { name, path, schema: T::FIELD.schema, value, members })
    }

    pub(super) fn value(&self) -> Result<&'a Value> {
        self.value.ok_or_else(|| self.missing())
    }

    /// Whether it came with something in it.
    pub(super) fn is_filled_in(&self) -> bool {
        self.value.is_some_and(is_filled_in)
    }

    /// The same where a word such as `"None"` cannot be meant as a value.
    pub(super) fn is_meant(&self) -> bool {
        self.value.is_some_and(would_be_lost)
    }

    /// Refuses a call that has this and also any of `others`, which would be ignored.
    pub(super) fn exclude(&self, others: &[&Self], hint: &str) -> Result<()> {
        let other = others.iter().find(|other| self.is_filled_in() && other.is_meant());
        other.map_or(Ok(()), |Self { name, .. }| {
            Err(Refusal::invalid(format!("`{name}` cannot come with `{}`.", self.name), hint))
        })
    }

    pub(super) fn missing(&self) -> Refusal {
        let hint = match self.name {
            "expected_revision" => {
                "Pass the `revision` from this project's latest reply, or from read_project.".into()
            }
            name => format!("Call again with `{name}`."),
        };
        let takes = self.schema.describe();
        Refusal::invalid(format!("`{}` is missing; it takes {takes}.", self.path), hint)
    }
}

/// An optional argument that is parsed only when an action asks for it. So one action can need it,
/// while another ignores even a bad value.
pub(super) struct Lazy<'a, T>(Given<'a>, PhantomData<T>);

impl<'a, T: Argument<'a>> Lazy<'a, T> {
    pub(super) fn get(&self) -> Result<Option<T>> {
        self.parse()
    }

    /// An empty list counts as missing.
    pub(super) fn need(&self) -> Result<T> {
        match self.value()? {
            Value::Array(items) if items.is_empty() && matches!(self.schema, Schema::List(_)) => {
                Err(self.missing())
            }
            _ => self.parse(),
        }
    }
}

impl<'a, T> Deref for Lazy<'a, T> {
    type Target = Given<'a>;

    fn deref(&self) -> &Given<'a> {
        &self.0
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Lazy<'a, T> {
    const FIELD: Field = T::FIELD.optional();

    fn read(given: &Given<'a>) -> Result<Self> {
        Ok(Self(given.clone(), PhantomData))
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    const FIELD: Field = T::FIELD.optional();

    fn read(given: &Given<'a>) -> Result<Self> {
        given.value.map(|_| T::read(given)).transpose()
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Vec<T> {
    const FIELD: Field = Field::of(Schema::List(&T::FIELD.schema));

    fn read(given: &Given<'a>) -> Result<Self> {
        let item = |(index, item)| {
            let path = format!("{}[{index}]", given.path);
            Given::read_at(given.name, path, Some(item))
        };
        given.value()?.as_array().into_iter().flatten().enumerate().map(item).collect()
    }
}

/// False for what a model sends when it fills in a field that it has no use for.
fn is_filled_in(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        other => *other != 0 && *other != false,
    }
}

/// Whether ignoring this value would lose something that the caller meant.
pub(super) fn would_be_lost(value: &Value) -> bool {
    is_filled_in(value) && !says_no_value(value)
}
