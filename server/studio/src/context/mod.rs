//! Fits what a draft needs into one reply. Nothing here does I/O.
//!
//! All sizes are costs, as [`crate::page`] counts them.

mod cut;
mod focus;
mod list;
mod share;
pub(crate) mod verdicts;

use serde_json::{Value, json};

use crate::page::{BUDGET, cost, text_cost};
pub(crate) use cut::Keep;
use cut::cut;
pub(crate) use list::List;
use share::{Claim, share};

/// What the reply's envelope costs, around the result.
const ENVELOPE: usize = hermes_studio_policy::limits::REPLY_CHARS - BUDGET;

/// A text that goes to `result[group][name]`.
pub(crate) struct Text {
    pub(crate) group: &'static str,
    pub(crate) name: &'static str,
    /// What `truncated_sections` calls it.
    pub(crate) label: &'static str,
    pub(crate) text: String,
    pub(crate) keep: Keep,
    /// The most room that it may have, however much is free.
    pub(crate) bound: usize,
    /// Whether it comes only as room allows.
    pub(crate) optional: bool,
}

/// Everything that would go into a context if there were room.
pub(crate) struct Material {
    /// The result's short fields, with an empty object for each group of texts.
    pub(crate) frame: Value,
    pub(crate) texts: Vec<Text>,
    /// Each list with its field in the result.
    pub(crate) lists: Vec<(&'static str, List)>,
    /// The labels of parts that could not be read whole. One may be there many times.
    pub(crate) incomplete: Vec<&'static str>,
}

impl Material {
    pub(crate) fn new(frame: Value) -> Self {
        Self { frame, texts: Vec::new(), lists: Vec::new(), incomplete: Vec::new() }
    }

    /// The result, with every cut named in `truncated_sections` and dropped records counted in `omitted`.
    pub(crate) fn fit(self, max_chars: Option<usize>, focus: Option<&str>) -> Value {
        let room = self.room(max_chars);
        let mut granted = share(room, &self.claims(room)).into_iter();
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
        if omitted > 0 {
            result["omitted"] = omitted.into();
        }
        result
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

    /// A claim for each text, then for each list. Pinned records have first call on half of the room.
    fn claims(&self, room: usize) -> Vec<Claim> {
        let lists = || self.lists.iter().map(|(_, list)| list);
        let pinned: Vec<Claim> = lists().map(|list| Claim::of(list.want(list.pinned))).collect();
        let texts = self.texts.iter().map(|part| Claim {
            optional: part.optional,
            ..Claim::of(text_cost(&part.text).min(part.bound))
        });
        let lists = lists()
            .zip(share(room / 2, &pinned))
            .map(|(list, floor)| Claim { floor, ..Claim::of(list.want(usize::MAX)) });
        texts.chain(lists).collect()
    }
}

fn distinct(mut labels: Vec<&str>) -> Value {
    let mut seen = std::collections::HashSet::new();
    labels.retain(|label| seen.insert(*label));
    labels.into()
}
