//! Turns a query's words into weighted clauses. No character has a special meaning.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::index::Index;
use super::vocabulary::TermId;
use super::words::{Word, words};

/// The part of a word's weight that its relatives share.
const RELATIVES_WEIGHT: f32 = 0.6;
/// The part that it shares with those of its forms that have another stem.
const FORMS_WEIGHT: f32 = 0.2;
/// Weights of two tokens found side by side, by how the query wrote them.
const SPACED_PAIR: f32 = 0.1;
const SPACELESS_PAIR: f32 = 0.5;
const JOINED_PAIR: f32 = 1.0;

/// A list of positions shorter than this is always read.
const LONG_LIST_BYTES: usize = 32 << 10;
/// This many rarer words, or twice as many Han characters, are enough to search by.
const ENOUGH_WORDS: usize = 2;

/// A word or a pair of words to look for, and every position at which it occurs.
pub(super) struct Clause {
    pub(super) positions: Rc<Vec<u32>>,
    pub(super) weight: f32,
    /// Whether it is a bare number. In a title that is usually a serial number, not the subject.
    pub(super) is_number: bool,
}

pub(super) struct Query {
    pub(super) clauses: Vec<Clause>,
    /// The positions of each distinct word, in any of its forms.
    pub(super) words: Vec<Rc<Vec<u32>>>,
    /// Whether most of the query is in a script that is written without spaces.
    pub(super) spaceless: bool,
}

/// The positions of a word.
pub(super) struct Places {
    /// Those of its own stem.
    own: Rc<Vec<u32>>,
    /// Those of all its forms.
    pub(super) forms: Rc<Vec<u32>>,
    form_terms: Vec<TermId>,
}

impl Places {
    pub(super) fn of(word: &Word, index: &Index) -> Self {
        let own = with_terms(&Rc::default(), &word.own_terms(index), index);
        let form_terms = word.form_terms(index);
        Self { forms: with_terms(&own, &form_terms, index), own, form_terms }
    }
}

impl Query {
    pub(super) fn new(text: &str, index: &Index) -> Self {
        let mut words = words(text);
        ignore_ubiquitous(&mut words, index);
        let mut clauses = Vec::new();
        let (mut found, mut scored) = (BTreeMap::new(), BTreeSet::new());
        for word in words.iter().filter(|word| !word.function_word) {
            let term = word.term.as_str();
            let places = found.entry(term).or_insert_with(|| Places::of(word, index));
            if !word.fragment && scored.insert(term) {
                clauses.extend(word_clauses(term, places, index));
            }
        }
        let found: BTreeMap<_, _> = found.into_iter().map(|(term, it)| (term, it.forms)).collect();
        let mut pairs = BTreeMap::new();
        for (first, second) in words.iter().zip(words.iter().skip(1)) {
            if !first.function_word && !second.function_word {
                let weight = pairs.entry((&*first.term, &*second.term)).or_insert(0.0);
                *weight = pair_weight(first, second).max(*weight);
            }
        }
        // Two very common words are often neighbours by chance, so such a pair is dropped.
        pairs.retain(|(first, second), weight| {
            *weight > SPACED_PAIR || found[first].len().min(found[second].len()) < LONG_LIST_BYTES
        });
        clauses.extend(pairs.iter().map(|((first, second), &weight)| Clause {
            positions: followed_by(&found[first], &found[second]).into(),
            weight,
            is_number: false,
        }));
        clauses.retain(|clause| !clause.positions.is_empty());
        Self {
            clauses,
            words: found.into_values().collect(),
            spaceless: words.iter().filter(|word| word.spaceless).count() * 2 > words.len(),
        }
    }
}

/// In a large index, a query ignores the words that nearly every passage has:
/// they weigh next to nothing, and reading their positions would take most of the time.
fn ignore_ubiquitous(words: &mut [Word], index: &Index) {
    let max_bytes = (2 * index.live.passages as usize).max(LONG_LIST_BYTES);
    let size = |word: &Word| Some(index.postings.bytes(index.vocabulary.find(&word.term)?));
    let is_rare =
        |word: &&Word| !word.function_word && size(word).is_some_and(|size| size <= max_bytes);
    let half_words = |word: &Word| if word.spaceless { 1 } else { 2 };
    if words.iter().filter(is_rare).map(half_words).sum::<usize>() >= 2 * ENOUGH_WORDS {
        for at in 0..words.len() {
            let is_part = words[at..].iter().take(2).any(|word| word.attached);
            words[at].function_word |= !is_part && size(&words[at]) > Some(max_bytes);
        }
    }
}

/// A word has its full weight where its own stem occurs, most of it where another of its forms
/// does, and part of it where a relative does.
fn word_clauses(term: &str, places: &Places, index: &Index) -> Vec<Clause> {
    let mut relatives = index.vocabulary.relatives(term);
    relatives.retain(|relative| !places.form_terms.contains(relative));
    let family = with_terms(&places.forms, &relatives, index);
    let is_number = term.bytes().all(|byte| byte.is_ascii_digit());
    let mut clauses: Vec<Clause> = Vec::new();
    for (positions, weight) in [
        (&places.own, 1.0 - FORMS_WEIGHT - RELATIVES_WEIGHT),
        (&places.forms, FORMS_WEIGHT),
        (&family, RELATIVES_WEIGHT),
    ] {
        match clauses.last_mut() {
            Some(same) if Rc::ptr_eq(&same.positions, positions) => same.weight += weight,
            _ => clauses.push(Clause { positions: Rc::clone(positions), weight, is_number }),
        }
    }
    clauses
}

/// The positions together with those of the terms. It is the same list if they add none.
fn with_terms(positions: &Rc<Vec<u32>>, terms: &[TermId], index: &Index) -> Rc<Vec<u32>> {
    let lists = terms.iter().map(|&term| index.positions(term)).filter(|list| !list.is_empty());
    let Some(mut all) = lists.reduce(|mut all, list| {
        all.extend(list);
        all
    }) else {
        return Rc::clone(positions);
    };
    all.extend_from_slice(positions);
    // The stable sort merges runs that are already in order.
    all.sort();
    all.into()
}

fn pair_weight(first: &Word, second: &Word) -> f32 {
    if first.spaceless || second.spaceless {
        SPACELESS_PAIR
    } else if second.joined {
        JOINED_PAIR
    } else {
        SPACED_PAIR
    }
}

/// The positions in `first` that are directly followed by one in `second`. Both are ascending.
pub(super) fn followed_by(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut second = second.iter().peekable();
    let is_followed = |position: &u32| {
        while second.next_if(|&next| next <= position).is_some() {}
        second.peek() == Some(&&(position + 1))
    };
    first.iter().copied().filter(is_followed).collect()
}
