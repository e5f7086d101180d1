//! A version of a record, kept as its difference from the version before.
//!
//! A record is a list of which a commit changes a few items. Whole copies would grow with the
//! square of the work, so one is made only when the patches since the last weigh as much as it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// A file takes a block of the disk however small it is, so no patch weighs less than this.
const BLOCK: usize = 4096;
/// What ends an item of a record's list, as the server indents it.
const ITEM_END: &str = "\n    }";

#[derive(Serialize, Deserialize)]
pub(super) struct Patch {
    /// The file of the version before.
    pub(super) base: String,
    /// The weight of the patches since the last whole copy, with this one.
    weight: usize,
    /// The size of the record.
    pub(super) bytes: usize,
    /// The record, piece by piece.
    pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The bytes of the version before, from the first offset up to the second.
    Kept(usize, usize),
    New(String),
}

impl Patch {
    /// The patch from `old` to `new`, unless it is time for a whole copy. `old` is in the file
    /// `base`, which is the patch `last` or else a whole copy.
    pub(super) fn between(base: &str, last: Option<&Self>, old: &[u8], new: &[u8]) -> Option<Self> {
        let pieces = pieces(str::from_utf8(old).ok()?, str::from_utf8(new).ok()?);
        let earlier = last.map_or(0, |last| last.weight);
        let weight = earlier.saturating_add(serde_json::to_vec(&pieces).ok()?.len().max(BLOCK));
        let (base, bytes) = (base.into(), new.len());
        (weight < bytes).then_some(Self { base, weight, bytes, pieces })
    }

    /// Puts the record into `new`. It fails if the patch does not fit `old`, or passes `limit`.
    pub(super) fn apply(&self, old: &[u8], new: &mut Vec<u8>, limit: usize) -> Option<()> {
        new.clear();
        self.pieces.iter().try_for_each(|piece| {
            new.extend_from_slice(match piece {
                Piece::Kept(start, end) => old.get(*start..*end)?,
                Piece::New(text) => text.as_bytes(),
            });
            (new.len() <= limit).then_some(())
        })
    }
}

/// Looks each item of `new` up among those of `old`, which takes linear time however many changed.
fn pieces(old: &str, new: &str) -> Vec<Piece> {
    let (mut starts, mut offset) = (HashMap::new(), 0);
    for item in old.split_inclusive(ITEM_END) {
        starts.entry(item).or_insert(offset);
        offset += item.len();
    }
    let mut pieces = Vec::new();
    for item in new.split_inclusive(ITEM_END) {
        match (pieces.last_mut(), starts.get(item)) {
            (Some(Piece::Kept(_, end)), _) if old[*end..].starts_with(item) => *end += item.len(),
            (_, Some(&start)) => pieces.push(Piece::Kept(start, start + item.len())),
            (Some(Piece::New(text)), None) => text.push_str(item),
            (_, None) => pieces.push(Piece::New(item.into())),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    fn record(items: &[String]) -> Vec<u8> {
        let items: Vec<_> = items.iter().map(|text| json!({"text": text})).collect();
        serde_json::to_vec_pretty(&json!({"format": 1, "items": items})).unwrap()
    }

    /// The bytes of history after a list has grown to `count` items, one at a time, with a change
    /// near its start each time.
    fn stored(count: usize) -> usize {
        let (mut items, mut last, mut total) = (Vec::new(), None, 0);
        let mut old = record(&items);
        for number in 0..count {
            items.push(format!("{number:>400}"));
            items[0] = number.to_string();
            let new = record(&items);
            last = Patch::between("base", last.as_ref(), &old, &new);
            total += last.as_ref().map_or(new.len(), |patch| json!(patch).to_string().len());
            old = new;
        }
        total
    }

    #[test]
    fn history_grows_with_the_work_and_not_with_its_square() {
        assert!(stored(400) < 5 * stored(100));
    }

    #[test]
    fn a_patch_that_does_not_fit_or_swells_is_refused() {
        let pieces = vec![Piece::Kept(0, 4), Piece::Kept(0, 4)];
        let patch = Patch { base: "".into(), weight: 0, bytes: 8, pieces };
        let apply =
            |old: &str, limit| patch.apply(old.as_bytes(), &mut Vec::new(), limit).is_some();
        assert_eq!([apply("abcd", 8), apply("abc", 8), apply("abcd", 7)], [true, false, false]);
    }

    proptest! {
        #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), ..Config::default() })]
        #[test]
        fn a_patch_gives_the_very_bytes(lists in prop::array::uniform2(prop::collection::vec("[яa}\n]{0,2}", 0..9))) {
            let [old, new] = lists.map(|items| record(&[vec!["я".repeat(BLOCK)], items].concat()));
            let (patch, mut rebuilt) = (Patch::between("base", None, &old, &new).unwrap(), Vec::new());
            let read: Patch = serde_json::from_value(json!(patch)).unwrap();
            read.apply(&old, &mut rebuilt, usize::MAX).unwrap();
            prop_assert_eq!(rebuilt, new);
        }
    }
}
