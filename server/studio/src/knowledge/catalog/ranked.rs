//! Chooses entries by their dates and numbers.

use hermes_studio_policy::{Refusal, Result};
use jiff::civil::Date;

use super::Catalog;
use crate::knowledge::Collection;
use crate::search::fold;

/// The most names that a refusal lists.
const NAMES: usize = 40;

/// Which entries a search may show, and in what order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub(crate) collection: Option<Collection>,
    /// `date`, or the name of a number.
    pub(crate) by: Option<&'a str>,
    pub(crate) since: Option<Date>,
    pub(crate) until: Option<Date>,
}

impl Catalog {
    pub(super) fn is_in(&self, scope: Scope, document: u32) -> bool {
        let day = || self.ledger().days[document as usize];
        scope.since.is_none_or(|since| day().is_some_and(|day| since <= day))
            && scope.until.is_none_or(|until| day().is_some_and(|day| day <= until))
            && self.shows(document, scope.collection)
    }

    /// The first `limit` of the `wanted` documents that have `by`, the highest first.
    pub(super) fn highest(
        &self,
        by: &str,
        collection: Option<Collection>,
        limit: usize,
        wanted: impl Fn(u32) -> bool,
    ) -> Result<Vec<u32>> {
        let (ledger, name) = (self.ledger(), fold(by.trim()));
        let first = |all: &mut dyn Iterator<Item = u32>| {
            all.filter(|document| wanted(*document)).take(limit).collect()
        };
        if name == "date" {
            return Ok(first(&mut ledger.by_date.iter().copied()));
        }
        let is_there = |all: &[(f64, u32)]| all.iter().any(|it| self.shows(it.1, collection));
        if let Some(ranked) = ledger.by_number.get(&name).filter(|it| is_there(&it.documents)) {
            return Ok(first(&mut ranked.documents.iter().map(|it| it.1)));
        }
        let numbers = ledger.by_number.values().filter(|it| is_there(&it.documents));
        let mut names: Vec<_> = ["date"].into_iter().chain(numbers.map(|it| &*it.name)).collect();
        if names.len() > NAMES {
            names.splice(NAMES.., ["…"]);
        }
        Err(Refusal::invalid(
            format!("`by` is \"{by:.100}\", which no entry has. There are: {}.", names.join(", ")),
            "Pass one of those. A Telegram export has no views: the owner can tell you them for a \
             `results` note, or send a table.",
        ))
    }
}
