//! Fits texts and lists into one reply, and says which had to be cut.
//!
//! All sizes are costs, as `page` counts them.

use serde_json::{Value, json};

use super::cut::{Keep, cut};
use super::focus;
use super::list::List;
use super::share::{Demand, share};
use crate::reply::page::{BUDGET, cost, text_cost, with_omitted};

/// What the reply's envelope costs, around the result.
const ENVELOPE: usize = hermes_studio_policy::limits::REPLY_CHARS - BUDGET;

/// A text that goes to `result[group][name]`.
pub(super) struct Text {
    pub(super) group: &'static str,
    pub(super) name: &'static str,
    /// What `truncated_sections` calls it.
    pub(super) label: &'static str,
    pub(super) text: String,
    pub(super) keep: Keep,
    /// The most room that it may have, however much is free.
    pub(super) max_cost: usize,
    /// Whether it comes only as room allows.
    pub(super) optional: bool,
}

/// Everything that would go into a context if there were room.
pub(super) struct Layout {
    /// The result's short fields, with an empty object for each group of texts.
    pub(super) frame: Value,
    pub(super) texts: Vec<Text>,
    /// Each list with its field in the result.
    pub(super) lists: Vec<(&'static str, List)>,
    /// The labels of parts that could not be read whole. One may be there many times.
    pub(super) incomplete: Vec<&'static str>,
}

impl Layout {
    /// The result, with every cut named in `truncated_sections` and dropped records counted in `omitted`.
    pub(super) fn fit(self, max_chars: Option<usize>, focus: Option<&str>) -> Value {
        let room = self.room(max_chars);
        let mut granted = share(room, &self.demands(room)).into_iter();
        let (mut result, mut truncated, mut omitted) = (self.frame, self.incomplete, 0);
        for (part, room) in self.texts.into_iter().zip(&mut granted) {
            let mut text = part.text;
            if text_cost(&text) > room {
                truncated.push(part.label);
                text = focus
                    .and_then(|focus| focus::excerpt(&text, room, part.keep, focus))
                    .unwrap_or_else(|| cut(&text, room, part.keep).to_owned());
            }
            result[part.group][part.name] = text.into();
        }
        for ((field, mut list), room) in self.lists.into_iter().zip(granted) {
            if !list.fit(room) {
                truncated.push(field);
            }
            omitted += list.omitted;
            result[field] = list.items.into();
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

    /// A demand for each text, then for each list. Pinned records have first call on half of the room.
    fn demands(&self, room: usize) -> Vec<Demand> {
        let lists = || self.lists.iter().map(|(_, list)| list);
        let pinned: Vec<Demand> = lists().map(|list| Demand::of(list.want(list.pinned))).collect();
        let texts = self.texts.iter().map(|part| Demand {
            optional: part.optional,
            ..Demand::of(text_cost(&part.text).min(part.max_cost))
        });
        let lists = lists()
            .zip(share(room / 2, &pinned))
            .map(|(list, floor)| Demand { floor, ..Demand::of(list.want(usize::MAX)) });
        texts.chain(lists).collect()
    }
}

fn distinct(mut labels: Vec<&str>) -> Value {
    let mut seen = std::collections::HashSet::new();
    labels.retain(|label| seen.insert(*label));
    labels.into()
}
