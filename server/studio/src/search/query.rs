//! Turns a query's words into weighted clauses. No character has a special meaning.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::index::Index;
use super::terms::{fold, term};
use super::tokens::tokens;

/// The part of a word's weight that its relatives share.
const RELATIVES_WEIGHT: f32 = 0.6;
/// Weights of two tokens found side by side, by how the query wrote them.
const SPACED_PAIR: f32 = 0.1;
const SPACELESS_PAIR: f32 = 0.5;
const JOINED_PAIR: f32 = 1.0;

/// A list of positions shorter than this is always read.
const LONG_LIST_BYTES: usize = 32 << 10;
/// This many rarer words, or twice as many Han characters, are enough to search by.
const ENOUGH_WORDS: usize = 2;

/// Question words and connecting words, which say nothing about the subject.
const FUNCTION_WORDS: &str = "\
    a an and are as at be been by did do does for from had has have how in is it its of on or s \
    that the these this those to was were what when where which who whom whose why with \
    а бы был была были было в во где для до же за зачем и из или к как какая какие каким какими \
    каких каков какова каково каковы какого какое какой каком какому какую кем когда кого кому \
    которая которое которые который кто ли на но о об от по почему с сколько со у чего чем чему \
    что это";
const HAN_QUESTION_WORDS: [&str; 10] =
    ["为什么", "什么", "多少", "怎么", "怎样", "如何", "哪", "谁", "吗", "呢"];

/// A word or a pair of words to look for, and every position at which it occurs.
pub(super) struct Clause {
    pub(super) positions: Rc<Vec<u32>>,
    pub(super) weight: f32,
    /// Whether it is a bare number. In a title that is usually a serial number, not the subject.
    pub(super) is_number: bool,
}

pub(super) struct Query {
    pub(super) clauses: Vec<Clause>,
    /// Whether most of the query is in a script that is written without spaces.
    pub(super) spaceless: bool,
}

struct Word {
    term: String,
    spaceless: bool,
    /// Whether only punctuation separates it from the word before, as in `DEC-0054`.
    joined: bool,
    function_word: bool,
}

impl Query {
    pub(super) fn new(text: &str, index: &Index) -> Self {
        let mut words = words(text);
        ignore_ubiquitous(&mut words, index);
        let positions = |term| -> Rc<Vec<u32>> {
            let id = index.vocabulary.find(term);
            id.map_or_else(Vec::new, |id| index.positions(id)).into()
        };
        let mut clauses = Vec::new();
        let mut found = BTreeMap::new();
        for word in words.iter().filter(|word| !word.function_word) {
            found.entry(word.term.as_str()).or_insert_with(|| {
                let exact = positions(&word.term);
                clauses.extend(word_clauses(&word.term, &exact, index));
                exact
            });
        }
        let mut pairs = BTreeMap::new();
        for (first, second) in words.iter().zip(words.iter().skip(1)) {
            if !first.function_word && !second.function_word {
                pairs.insert((&*first.term, &*second.term), pair_weight(first, second));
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
            spaceless: words.iter().filter(|word| word.spaceless).count() * 2 > words.len(),
        }
    }
}

fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut last_end, mut question_end) = (0, 0);
    let all_capitals = !text.contains(char::is_lowercase);
    for token in tokens(text) {
        let (start, spelling) = (token.span.start, &text[token.span.clone()]);
        let mut question_words = HAN_QUESTION_WORDS.iter();
        if let Some(word) = question_words.find(|word| text[start..].starts_with(**word)) {
            question_end = question_end.max(start + word.len());
        }
        // `IT` and the `A` of `plan A` are names.
        let is_name = !all_capitals
            && !spelling.contains(char::is_lowercase)
            && (!words.is_empty() || spelling.chars().count() > 1);
        let folded = fold(spelling);
        words.push(Word {
            term: term(spelling),
            spaceless: token.spaceless,
            joined: !text[last_end..start].contains(char::is_whitespace),
            function_word: start < question_end
                || (!is_name && FUNCTION_WORDS.split(' ').any(|word| word == folded)),
        });
        last_end = token.span.end;
    }
    if words.iter().all(|word| word.function_word) {
        for word in &mut words {
            word.function_word = false;
        }
    }
    words
}

/// In a large index, a query ignores the words that nearly every passage has:
/// they weigh next to nothing, and reading their positions would take most of the time.
fn ignore_ubiquitous(words: &mut [Word], index: &Index) {
    let max_bytes = (2 * index.live.passages as usize).max(LONG_LIST_BYTES);
    let size = |word: &Word| Some(index.list_bytes(index.vocabulary.find(&word.term)?));
    let is_rare =
        |word: &&Word| !word.function_word && size(word).is_some_and(|size| size <= max_bytes);
    let half_words = |word: &Word| if word.spaceless { 1 } else { 2 };
    if words.iter().filter(is_rare).map(half_words).sum::<usize>() >= 2 * ENOUGH_WORDS {
        for word in words {
            word.function_word |= size(word) > Some(max_bytes);
        }
    }
}

/// A word has its full weight where it occurs itself, and part of it where a relative occurs.
fn word_clauses(term: &str, exact: &Rc<Vec<u32>>, index: &Index) -> Vec<Clause> {
    let clause = |positions, weight| Clause {
        positions,
        weight,
        is_number: term.bytes().all(|byte| byte.is_ascii_digit()),
    };
    let mut family = Vec::new();
    for relative in index.vocabulary.relatives(term) {
        family.append(&mut index.positions(relative));
    }
    if family.is_empty() {
        return vec![clause(Rc::clone(exact), 1.0)];
    }
    family.extend_from_slice(exact);
    // The stable sort merges runs that are already in order.
    family.sort();
    vec![clause(Rc::clone(exact), 1.0 - RELATIVES_WEIGHT), clause(family.into(), RELATIVES_WEIGHT)]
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
fn followed_by(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut second = second.iter().peekable();
    let is_followed = |position: &u32| {
        while second.next_if(|&next| next <= position).is_some() {}
        second.peek() == Some(&&(position + 1))
    };
    first.iter().copied().filter(is_followed).collect()
}
