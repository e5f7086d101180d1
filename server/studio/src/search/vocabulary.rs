//! Gives each term an id, and finds the terms that begin alike or are spelt alike.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use hashbrown::HashTable;

use super::terms::term;

/// Ids count from 0, in the order in which the terms were first seen.
pub(super) type TermId = u32;

/// Terms that share this many first letters form a family.
const FAMILY_CHARS: usize = 4;
/// Two terms of a family are relatives if their common prefix is this much of the longer one.
const MIN_SHARED_FRACTION: f32 = 0.6;
const MAX_RELATIVES: usize = 12;
/// This fills a table of 2^19 slots, or 7 MB. Tokens that come later are stemmed each time.
const MAX_CACHED_TOKENS: usize = 450_000;

#[derive(Default)]
pub(super) struct Vocabulary {
    spellings: Spellings,
    ids: HashTable<TermId>,
    /// For each term, the [`letter_set`] of its spelling.
    letters: Vec<u32>,
    /// The term of each token seen, by a randomly keyed 64-bit hash, so that it is stemmed once.
    cache: HashMap<[u32; 2], TermId>,
    hasher: RandomState,
}

impl Vocabulary {
    /// The id of a token's term, which is added if it is new.
    pub(super) fn intern(&mut self, token: &str) -> TermId {
        let hash = self.hasher.hash_one(token);
        let key = [hash as u32, (hash >> 32) as u32];
        if let Some(&id) = self.cache.get(&key) {
            return id;
        }
        let term = term(token);
        let id = self.find(&term).unwrap_or_else(|| self.insert(&term));
        if self.cache.len() < MAX_CACHED_TOKENS {
            self.cache.insert(key, id);
        }
        id
    }

    /// Frees the memory that only speeds up `intern`.
    pub(super) fn clear_cache(&mut self) {
        self.cache = HashMap::default();
    }

    pub(super) fn find(&self, term: &str) -> Option<TermId> {
        let matches = |&id: &TermId| self.spellings.get(id) == term;
        self.ids.find(self.hasher.hash_one(term), matches).copied()
    }

    /// Other terms that are likely the same word, closest first. A stemmer leaves
    /// many apart: `кана` and `канал`, `режиссер` and `режиссур`, `anim` and `animatron`.
    pub(super) fn relatives(&self, term: &str) -> Vec<TermId> {
        let Some(prefix) = family(term) else {
            return Vec::new();
        };
        let (letters, length, mut found) = (letter_set(prefix), term.chars().count(), Vec::new());
        for (id, _) in (0..).zip(&self.letters).filter(|(_, other)| *other & letters == letters) {
            let other = self.spelling(id);
            if other != term && other.starts_with(prefix) && family(other).is_some() {
                let shared = term.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
                let longer = length.max(other.chars().count());
                if shared as f32 / longer as f32 >= MIN_SHARED_FRACTION {
                    found.push((Reverse(shared), longer, other, id));
                }
            }
        }
        found.sort_unstable();
        found.iter().take(MAX_RELATIVES).map(|f| f.3).collect()
    }

    /// The terms that may be within `edits` of `word`, judging only by which letters they have.
    pub(super) fn with_similar_letters(
        &self,
        word: &str,
        edits: usize,
    ) -> impl Iterator<Item = TermId> {
        let own = letter_set(word);
        let is_near = move |other: u32| {
            (own & !other).count_ones().max((other & !own).count_ones()) as usize <= edits
        };
        (0..).zip(&self.letters).filter(move |&(_, &other)| is_near(other)).map(|(id, _)| id)
    }

    pub(super) fn spelling(&self, term: TermId) -> &str {
        self.spellings.get(term)
    }

    fn insert(&mut self, term: &str) -> TermId {
        let id = self.spellings.push(term);
        let (spellings, hasher) = (&self.spellings, &self.hasher);
        let rehash = |&id: &TermId| hasher.hash_one(spellings.get(id));
        self.ids.insert_unique(hasher.hash_one(term), id, rehash);
        self.letters.push(letter_set(term));
        id
    }
}

/// The first letters of a term. A term that is too short or has digits has no family.
fn family(term: &str) -> Option<&str> {
    let (at, last) = term.char_indices().nth(FAMILY_CHARS - 1)?;
    (!term.contains(|c: char| c.is_ascii_digit())).then(|| &term[..at + last.len_utf8()])
}

/// One bit for each letter. The Russian and the English alphabet each fit in the 32.
fn letter_set(word: &str) -> u32 {
    word.chars().fold(0, |set, c| set | 1 << (u32::from(c) % u32::BITS))
}

/// Every term, end to end in one string.
#[derive(Default)]
struct Spellings {
    text: String,
    ends: Vec<u32>,
}

impl Spellings {
    fn push(&mut self, term: &str) -> TermId {
        self.text.push_str(term);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as TermId - 1
    }

    fn get(&self, id: TermId) -> &str {
        let id = id as usize;
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[id] as usize]
    }
}
