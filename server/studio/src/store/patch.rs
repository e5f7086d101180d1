//! A version of a text, kept as its difference from the version before.
//!
//! A commit changes little of a long text. Whole copies would grow with the square of the work,
//! so one is made only when the patches since the last weigh as much as it.

use std::iter::zip;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

/// A file takes a block of the disk however small it is, so no patch weighs less than this.
const BLOCK: usize = 4096;
/// The old text is indexed in runs of this many bytes.
const KEY: usize = 32;
/// A shorter match would save little over its two offsets. One of this length holds a whole key.
const SHORTEST_MATCH: usize = 2 * KEY;

#[derive(Serialize, Deserialize)]
pub(super) struct Patch {
    /// The file of the version before.
    pub(super) base: String,
    /// The weight of the patches since the last whole copy, with this one.
    weight: usize,
    /// The size of the text.
    pub(super) bytes: usize,
    /// The text, piece by piece.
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

    /// Puts the text into `new`. It fails if the patch does not fit `old`, or passes `limit`.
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

/// Looks for a key of `old` at each byte of `new`, and widens each hit both ways, as rsync does.
/// It takes linear time: a hit is either short, or skipped over once it is kept.
fn pieces(old: &str, new: &str) -> Vec<Piece> {
    let (old, bytes) = (old.as_bytes(), new.as_bytes());
    // Most changes are near the end, and what comes before them needs no index.
    let same = floor_boundary(new, common_start(old, bytes));
    let mut keys = HashMap::with_capacity((old.len() - same) / KEY);
    for (number, key) in old[same..].chunks_exact(KEY).enumerate() {
        keys.entry(key).or_insert(same + number * KEY);
    }
    let mut pieces = Vec::from_iter((same > 0).then_some(Piece::Kept(0, same)));
    let (mut done, mut at) = (same, same);
    while let Some(key) = bytes.get(at..at + KEY) {
        if let Some(&hit) = keys.get(key) {
            let before = zip(old[..hit].iter().rev(), bytes[done..at].iter().rev());
            let mut start = at - before.take_while(|(a, b)| a == b).count();
            // New text is stored as a string, so no piece may split a character.
            while !new.is_char_boundary(start) {
                start += 1;
            }
            let end = floor_boundary(new, at + common_start(&old[hit..], &bytes[at..]));
            if end - start >= SHORTEST_MATCH {
                pieces.extend((done < start).then(|| Piece::New(new[done..start].into())));
                pieces.push(Piece::Kept(hit + start - at, hit + end - at));
                (done, at) = (end, end);
                continue;
            }
        }
        at += 1;
    }
    pieces.extend((done < new.len()).then(|| Piece::New(new[done..].into())));
    pieces
}

/// How many bytes the two start with in common.
fn common_start(a: &[u8], b: &[u8]) -> usize {
    let runs = zip(a.chunks_exact(KEY), b.chunks_exact(KEY)).take_while(|(a, b)| a == b).count();
    runs * KEY + zip(&a[runs * KEY..], &b[runs * KEY..]).take_while(|(a, b)| a == b).count()
}

/// The start of the character that has the byte `at`.
fn floor_boundary(text: &str, at: usize) -> usize {
    (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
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
    fn a_patch_is_small_however_the_text_is_laid_out() {
        let items = Vec::from_iter((0..2000).map(|number| format!("Кадр {number}: свет")));
        let indented = String::from_utf8(record(&items)).unwrap();
        for old in [json!(items).to_string(), items.join("\n"), items.join(" "), indented] {
            let edited = old.replace("Кадр 7:", "Сцена").replace("Кадр 1900:", "Финал");
            let (start, end) = edited.split_at(edited.find("Кадр 1000").unwrap());
            let size = json!(pieces(&old, &format!("{end}{start}"))).to_string().len();
            assert!(size < 200, "{size} bytes for {old:.40}");
        }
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

        /// These letters share their first or their last byte, so matches end inside them.
        #[test]
        fn any_text_is_rebuilt(parts in prop::array::uniform4("[яюЏ🎬a]{0,60}"), orders in prop::array::uniform2(prop::collection::vec(0..4_usize, 0..9))) {
            let [old, new] = orders.map(|order| String::from_iter(order.iter().map(|&at| &*parts[at])));
            let patch = Patch { base: "".into(), weight: 0, bytes: 0, pieces: pieces(&old, &new) };
            let mut rebuilt = Vec::new();
            patch.apply(old.as_bytes(), &mut rebuilt, usize::MAX).unwrap();
            prop_assert_eq!(rebuilt, new.as_bytes());
        }
    }
}
