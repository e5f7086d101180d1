//! Fits texts and lists into one reply, and says which had to be cut.
//!
//! All sizes are costs, as `page` counts them.

use super::cut::{Keep, cut};
use super::focus;
use super::list::{List, Rank};
use super::share::{Demand, share};
use crate::prelude::*;
use crate::reply::page::{BUDGET, cost, text_cost, with_omitted};

/// What the reply's envelope costs, around the result.
const ENVELOPE: usize = crate::limits::REPLY_CHARS - BUDGET;

/// A text that goes to `result[group][name]`.
pub(super) struct Text {
    pub(super) group: &'static str,
    pub(super) name: &'static str,
    /// What `truncated_sections` calls it.
    pub(super) label: &'static str,
    pub(super) text: String,
    /// What the whole of it costs.
    pub(super) cost: usize,
    pub(super) keep: Keep,
    /// The most room that it may have, however much is free.
    pub(super) max_cost: usize,
    /// Whether it comes only as room allows.
    pub(super) optional: bool,
}

impl Text {
    pub(super) fn new(group: &'static str, name: &'static str, text: String, keep: Keep) -> Self {
        let cost = text_cost(&text);
        Self { group, name, label: name, text, cost, keep, max_cost: usize::MAX, optional: false }
    }
}

/// Everything that would go into a context if there were room.
pub(super) struct Layout {
    /// The result's short fields, with an empty object for each group of texts.
    pub(super) frame: Value,
    pub(super) texts: Vec<Text>,
    /// Each list with its field in the result. Several may share a field.
    pub(super) lists: Vec<(&'static str, List)>,
    /// The labels of parts that could not be read whole. One may be there many times.
    pub(super) incomplete: Vec<&'static str>,
}

impl Layout {
    /// The result, with every cut named in `truncated_sections` and dropped records counted in `omitted`.
    pub(super) fn fit(self, max_chars: Option<usize>, focus: Option<&str>) -> Value {
        let room = self.room(max_chars);
        let mut granted = self.grants(room).into_iter();
        let (mut result, mut truncated, mut omitted) = (self.frame, self.incomplete, 0);
        for (part, room) in self.texts.into_iter().zip(&mut granted) {
            let mut text = part.text;
            if part.cost > room {
                truncated.push(part.label);
                text = focus
                    .and_then(|focus| focus::excerpt(&text, room, part.keep, focus))
                    .unwrap_or_else(|| cut(&text, room, part.keep).to_owned());
            }
            result[part.group][part.name] = text.into();
        }
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for ((field, mut list), room) in self.lists.into_iter().zip(granted) {
            if !list.fit(room) {
                truncated.push(field);
            }
            omitted += list.omitted;
            fields.entry(field).or_default().extend(list.places.into_iter().zip(list.items));
            result[field] = Value::Null;
        }
        for (field, mut records) in fields {
            records.sort_by_key(|(place, _)| *place);
            result[field] = records.into_iter().map(|(_, record)| record).collect();
        }
        result["truncated_sections"] = distinct(truncated);
        with_omitted(result, omitted)
    }

    /// What is left for content when the frame is at its largest. Under a
    /// `max_chars` so small that the frame would take most, content still gets half.
    fn room(&self, max_chars: Option<usize>) -> usize {
        let mut frame = self.frame.clone();
        let mut labels = self.incomplete.clone();
        for part in &self.texts {
            frame[part.group][part.name] = json!("");
            labels.push(part.label);
        }
        for (field, _) in &self.lists {
            frame[*field] = json!([]);
            labels.push(field);
        }
        frame["truncated_sections"] = distinct(labels);
        frame["omitted"] = u32::MAX.into();
        let limit = max_chars.unwrap_or(usize::MAX).min(BUDGET + ENVELOPE);
        limit.saturating_sub(ENVELOPE + cost(&frame)).max(limit / 2)
    }

    /// The room of each text, then of each list. It is shared twice: first as if there were no
    /// words of lower authority, which settles what the confirmed ones get, and then among the rest.
    fn grants(&self, room: usize) -> Vec<usize> {
        let lists = self.lists.iter().map(|(_, list)| list.rank);
        let ranks = self.texts.iter().map(|_| Rank::Other).chain(lists);
        let first = share(room, &self.demands(room / 2, Rank::Lower));
        let settled: Vec<_> = ranks
            .zip(first)
            .map(|(rank, room)| (rank == Rank::Confirmed).then_some(room))
            .collect();
        let taken: usize = settled.iter().flatten().sum();
        let rest =
            share(room - taken, &self.demands((room / 2).saturating_sub(taken), Rank::Confirmed));
        settled.into_iter().zip(rest).map(|(settled, rest)| settled.unwrap_or(rest)).collect()
    }

    /// A demand for each text, then for each list. Lists of the rank `without` ask for nothing.
    /// Pinned records have first call on `for_pinned` of the room.
    fn demands(&self, for_pinned: usize, without: Rank) -> Vec<Demand> {
        let want = |list: &List, count| if list.rank == without { 0 } else { list.want(count) };
        let lists = || self.lists.iter().map(|(_, list)| list);
        let pinned: Vec<Demand> = lists().map(|list| Demand::of(want(list, list.pinned))).collect();
        let texts = self.texts.iter().map(|part| Demand {
            optional: part.optional,
            ..Demand::of(part.cost.min(part.max_cost))
        });
        let lists = lists()
            .zip(share(for_pinned, &pinned))
            .map(|(list, floor)| Demand { floor, ..Demand::of(want(list, usize::MAX)) });
        texts.chain(lists).collect()
    }
}

fn distinct(mut labels: Vec<&str>) -> Value {
    let mut seen = std::collections::HashSet::new();
    labels.retain(|label| seen.insert(*label));
    labels.into()
}
