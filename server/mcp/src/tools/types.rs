//! The plain types that an argument can have, each with its schema and its parser.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hermes_studio_core::reply::shorten;
use hermes_studio_core::tasks::Status as TaskStatus;
use hermes_studio_core::{Collection, dates, forms};
use hermes_studio_policy::authority::memory::Topic;
use hermes_studio_policy::authority::verdicts::{Decision, Provenance};
use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{
    Client, Digest, Keyword, Refusal, Result, Revision, Section, Slug, TargetKind,
};
use jiff::civil::Date;
use serde_json::{Number, Value};

use super::args::{Argument, Given};
use super::normalize::quote;
use super::schema::Schema::{self, Choice, Count, Decimal, Flag, Hash, Kind, Name};
use super::schema::{Field, keywords};

/// A string in which `""` is a value. In a plain string, a blank means absent.
pub(super) struct Text(pub(super) String);

/// A day, or `None` for the word `none`.
pub(super) struct Due(pub(super) Option<Date>);

/// A client, or `None` for the word `none`.
pub(super) struct Whose(pub(super) Option<Client>);

pub(super) type Numbers = BTreeMap<String, Number>;

macro_rules! types {
    ($($type:ty: $field:expr, $read:expr;)+) => {$(
        impl<'a> Argument<'a> for $type {
            const FIELD: Field = $field;

            fn read(given: &Given<'a>) -> Result<Self> {
                let read: fn(&Given<'a>) -> Result<Self> = $read;
                read(given)
            }
        }
    )+};
}

types! {
    &'a str: Field::of(Name), string;
    String: Field::of(Name), |it| string(it).map(Self::from);
    Text: Field::of(Schema::Text), |it| it.parse().map(Self);
    &'a Value: Field::of(Schema::Document), Given::value;
    // A flag that is left out is false, and a count is 0.
    bool: Field::of(Flag).optional(), |it| Ok(it.is_filled_in());
    usize: Field::of(Count).optional(), |it| Ok(it.value().map_or(0, count));
    Due: Field::of(Name), due;
    Whose: Field::of(Name).never_none(), |it| forms::client(string(it)?).map(Self);
    Numbers: Field::of(Schema::Numbers), numbers;
    Revision: Field::of(Hash), |it| string(it).map(Self::new);
    Digest: Field::of(Hash), |it| Self::parse(&it.path, &short(it)?);
    Slug: Field::of(Name).slug(), |it| Self::parse(&it.path, &short(it)?);
    Money: Field::of(Decimal), |it| Self::parse(&it.path, &short(it)?);
    Currency: Field::of(Name).never_none(), |it| Self::parse(&it.path, &short(it)?);
    FileRole: Field::of(Choice(|| vec!["deliverable", "reference", "take", "knowledge"])), keyword;
    Section: Field::of(Kind), keyword;
    Collection: Field::of(Choice(keywords::<Self>)), keyword;
    Decision: Field::of(Choice(keywords::<Self>)), keyword;
    Provenance: Field::of(Choice(keywords::<Self>)), keyword;
    Stage: Field::of(Choice(keywords::<Self>)), keyword;
    TargetKind: Field::of(Choice(keywords::<Self>)), keyword;
    Topic: Field::of(Choice(keywords::<Self>)), keyword;
    qa::Outcome: Field::of(Choice(keywords::<Self>)), keyword;
    TaskStatus: Field::of(Choice(keywords::<Self>)), keyword;
}

fn string<'a>(given: &Given<'a>) -> Result<&'a str> {
    let value = given.value()?;
    value.as_str().ok_or_else(|| {
        let message = format!("`{}` came as {}; it takes a string.", given.path, quote(value));
        Refusal::invalid(message, "Send it as one string.")
    })
}

/// The policy's parsers quote a bad value whole. No good value is long, so it is shortened first.
fn short<'a>(given: &Given<'a>) -> Result<Cow<'a, str>> {
    Ok(shorten(string(given)?, 200))
}

fn keyword<T: Keyword>(given: &Given<'_>) -> Result<T> {
    T::parse(string(given)?).ok_or_else(|| given.missing())
}

fn count(value: &Value) -> usize {
    value.as_u64().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

fn due(given: &Given<'_>) -> Result<Due> {
    let text = Some(string(given)?).filter(|text| !text.trim().eq_ignore_ascii_case("none"));
    text.map(|text| dates::day(&given.path, text)).transpose().map(Due)
}

/// A number may come in a string. `12.0` is read as `12`, so that equal numbers are equal.
fn numbers(given: &Given<'_>) -> Result<Numbers> {
    let number = |(name, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        let number = text.strip_suffix(".0").unwrap_or(&text).parse().map_err(|_| {
            let (path, value) = (&given.path, quote(value));
            let message = format!("`{path}.{name:.100}` came as {value}; it takes a number.");
            Refusal::invalid(message, "Write it in digits, like 1200 or 4.5.")
        })?;
        Ok((name.trim().to_owned(), number))
    };
    given.value()?.as_object().into_iter().flatten().map(number).collect()
}

/// An upper limit. Nobody asks for nothing, so 0 is a model filling in the field, and means absent.
pub(super) fn limit(count: usize) -> Option<usize> {
    (count > 0).then_some(count)
}
