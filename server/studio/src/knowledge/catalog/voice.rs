//! The owner's own posts, as examples of how they write.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::ledger::Row;
use super::{Catalog, StoredText};
use crate::knowledge::facts::Origin;
use crate::search::fold;

const SAMPLES: usize = 3;
const SAMPLE_CHARS: usize = 2_000;
/// The samples are chosen from this many posts that are nearest to the topic.
const CANDIDATES: usize = 20;
/// A post's reception is the first of these numbers that it has, or else its first number.
const MEASURES: [&str; 3] = ["reactions", "views", "likes"];
const NAMED_CHATS: usize = 5;

#[derive(Default)]
pub struct Voice {
    pub samples: Vec<Sample>,
    /// The median length.
    pub typical_chars: Option<usize>,
    /// If no export is known to be the owner's, the names of some that there are.
    pub unclaimed: Vec<String>,
    /// Whether a sample's file has changed since it was indexed.
    pub(crate) outdated: bool,
}

#[derive(Serialize)]
pub struct Sample {
    pub id: String,
    pub text: String,
}

#[derive(Default)]
pub(super) struct OwnPosts {
    /// For each document number that is the owner's, the share of their posts that did worse.
    reception: Vec<Option<f32>>,
    /// The best received first, and of equal ones the newest.
    best: Vec<u32>,
    typical_chars: Option<usize>,
    unclaimed: Vec<String>,
}

impl OwnPosts {
    pub(super) fn among(catalog: &Catalog, rows: &[Row], newer: &HashMap<u32, u32>) -> Self {
        let plain = |name: &str| fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let is_same = |a: &str, b: &str| a == b || !plain(a).is_empty() && plain(a) == plain(b);
        let chats = rows.iter().filter_map(|row| row.chat);
        let chats: HashSet<_> = chats.map(|(key, chat)| (key, chat.name.as_str())).collect();
        let is_named = |name| catalog.channels.iter().any(|own| is_same(own, name));
        let owned: HashSet<_> = chats.iter().filter(|it| is_named(it.1)).map(|it| it.0).collect();
        let names: BTreeSet<_> = chats.iter().filter(|_| owned.is_empty()).map(|it| it.1).collect();
        let mut own = Self {
            reception: vec![None; catalog.entries.len()],
            unclaimed: names.into_iter().take(NAMED_CHATS).map(Into::into).collect(),
            ..Self::default()
        };
        let (mut lengths, mut measured) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
        for row in rows.iter().filter(|row| !newer.contains_key(&row.document)) {
            let chars = match (&row.facts.origin, &row.file.text) {
                (Origin::Project { is_own: true }, _) => row.file.chars,
                (Origin::Message { words, .. }, StoredText::Kept(text))
                    if row.chat.is_some_and(|(key, _)| owned.contains(&key)) =>
                {
                    text.get(words.clone()).map_or(0, |words| words.chars().count())
                }
                _ => 0,
            };
            if chars > 0 {
                let numbers = &row.facts.numbers;
                let named = |name: &&str| numbers.iter().find(|it| *it.0 == **name);
                if let Some((name, value)) = MEASURES.iter().find_map(named).or(numbers.first()) {
                    measured.entry(name).or_default().push((*value, row.document));
                }
                lengths.push(chars);
                own.best.push(row.document);
                own.reception[row.document as usize] = Some(0.0);
            }
        }
        for mut posts in measured.into_values() {
            posts.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (value, document) in &posts {
                let worse = posts.partition_point(|other| other.0 < *value) as f32;
                own.reception[*document as usize] = Some((worse + 0.5) / posts.len() as f32);
            }
        }
        let reception = |document: &u32| own.reception[*document as usize].unwrap_or(0.0);
        own.best.sort_by(|a, b| reception(b).total_cmp(&reception(a)));
        lengths.sort_unstable();
        own.typical_chars = lengths.get(lengths.len() / 2).copied();
        own
    }
}

impl Catalog {
    /// Nearness to the topic and reception count alike. If few posts are near, the best received
    /// fill up. The entry `except` is the one being written.
    pub(crate) fn voice(&self, topic: &str, except: &str) -> Voice {
        let OwnPosts { reception, best, typical_chars, unclaimed } = &self.ledger().own;
        let mut voice = Voice {
            typical_chars: *typical_chars,
            unclaimed: unclaimed.clone(),
            ..Voice::default()
        };
        if best.is_empty() {
            return voice;
        }
        let mut near =
            self.index.search(&[topic], CANDIDATES, |it| reception[it as usize].is_some());
        let top = near.first().map_or(1.0, |hit| hit.score);
        for hit in &mut near {
            hit.score = hit.score / top + reception[hit.document as usize].unwrap_or(0.0);
        }
        near.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = best.iter().copied().take(CANDIDATES);
        for document in near.iter().map(|hit| hit.document).chain(best) {
            let (file, entry) = self.at(document);
            let text = file.text(match entry.facts.as_ref().map(|facts| &facts.origin) {
                Some(Origin::Message { words, .. }) => words.clone(),
                _ => entry.span.clone(),
            });
            voice.outdated |= text.is_none();
            let (id, text) = (file.id_of(document), text.unwrap_or_default());
            let cut = if text.trim().chars().count() > SAMPLE_CHARS { "…" } else { "" };
            let text = format!("{:.SAMPLE_CHARS$}{cut}", text.trim());
            if id != except && !text.is_empty() && voice.samples.iter().all(|it| it.text != text) {
                voice.samples.push(Sample { id, text });
            }
            if voice.samples.len() == SAMPLES {
                break;
            }
        }
        voice
    }
}
