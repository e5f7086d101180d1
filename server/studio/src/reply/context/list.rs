//! A list of records that gives up room by shortening their texts, then by dropping its last ones.

use serde_json::Value;

use super::cut::{Keep, cut};
use super::share::{Demand, share};
use crate::reply::page::{cost, text_cost};

/// A text is not shortened below this to make room for further records.
const USEFUL: usize = 200;

/// Whose words a list holds, which decides when it gets its room.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    /// Words that the owner confirmed. They get their room as if there were no lower ones.
    Confirmed,
    /// Words of a lower authority, of which an agent can write any number.
    Lower,
    /// Records that have no authority.
    Other,
}

/// Records in order of importance.
pub(super) struct List {
    pub(super) items: Vec<Value>,
    /// What each record costs, with its comma.
    pub(super) costs: Vec<usize>,
    /// Where each record is shown among those of its field, which may come from several lists.
    pub(super) places: Vec<usize>,
    pub(super) rank: Rank,
    /// The field of each record that holds free text.
    pub(super) text_field: &'static str,
    /// How many of the first records come before anything else in the context.
    pub(super) pinned: usize,
    /// How many records were left out already.
    pub(super) omitted: usize,
}

impl List {
    /// Keeps the `pinned` first records and at most `more` others, each with its place. Only those are made.
    pub(super) fn of(
        items: impl ExactSizeIterator<Item = (usize, Value)>,
        text_field: &'static str,
        pinned: usize,
        more: usize,
    ) -> Self {
        let omitted = items.len().saturating_sub(pinned + more);
        let (places, items): (_, Vec<_>) = items.take(pinned + more).unzip();
        let costs = items.iter().map(|item| cost(item) + 1).collect();
        Self { items, costs, places, rank: Rank::Other, text_field, pinned, omitted }
    }

    /// The room that the first `count` records need to be whole.
    pub(super) fn want(&self, count: usize) -> usize {
        self.costs.iter().take(count).sum()
    }

    /// Makes the list fit, and says whether it is whole. A shortened text ends in `…`.
    pub(super) fn fit(&mut self, room: usize) -> bool {
        if self.want(usize::MAX) <= room {
            return self.omitted == 0;
        }
        // Pinned records are not shortened for the sake of the others.
        let pinned_fit = self.want(self.pinned) <= room;
        let (mut demands, mut for_texts, mut left) = (Vec::new(), room, room);
        for (index, item) in self.items.iter().enumerate() {
            let want = item[self.text_field].as_str().map_or(0, text_cost);
            let floor = if pinned_fit && index < self.pinned { want } else { want.min(USEFUL) };
            let frame = self.costs[index] - want;
            let Some(rest) = left.checked_sub(frame + floor) else {
                break;
            };
            (left, for_texts) = (rest, for_texts - frame);
            demands.push(Demand { floor, ..Demand::of(want) });
        }
        self.omitted += self.items.len() - demands.len();
        self.items.truncate(demands.len());
        let mut whole = self.omitted == 0;
        for (item, granted) in self.items.iter_mut().zip(share(for_texts, &demands)) {
            if let Some(Value::String(text)) = item.get_mut(self.text_field)
                && text_cost(text) > granted
            {
                *text = format!("{}…", cut(text, granted - 1, Keep::Start).trim_end());
                whole = false;
            }
        }
        self.costs = self.items.iter().map(|item| cost(item) + 1).collect();
        whole
    }
}
