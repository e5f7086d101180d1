//! Reads a query as words, and finds the terms under which each may be indexed.

use std::ops::Range;

use super::forms::forms;
use super::index::Index;
use super::terms::{fold, in_other_script, normal_spelling, stem};
use super::tokens::{is_attached, tokens};
use super::vocabulary::TermId;

/// A shorter part of a word such as `veo3` or `4K` says nothing without its neighbour.
const MIN_PART_CHARS: usize = 3;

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

pub(super) struct Word {
    /// Its bytes in the query.
    pub(super) span: Range<usize>,
    /// The word folded, and not yet stemmed.
    pub(super) spelling: String,
    pub(super) term: String,
    /// The term of the same code typed in the other alphabet: `k` for the `К` of `4К`.
    look_alike: Option<String>,
    pub(super) spaceless: bool,
    /// Whether only punctuation separates it from the word before, as in `DEC-0054`.
    pub(super) joined: bool,
    /// Whether it and the word before are the letters and the digits of one word, as in `veo3`.
    pub(super) attached: bool,
    /// Whether it is such a part, and too short to count alone.
    pub(super) fragment: bool,
    pub(super) function_word: bool,
}

impl Word {
    /// The terms of the word as it is written.
    pub(super) fn own_terms(&self, index: &Index) -> Vec<TermId> {
        let terms = [&self.term].into_iter().chain(&self.look_alike);
        terms.filter_map(|term| index.vocabulary.find(term)).collect()
    }

    /// The other terms that its Russian forms have.
    pub(super) fn form_terms(&self, index: &Index) -> Vec<TermId> {
        let stems = forms(&self.spelling).into_iter().map(stem).filter(|term| *term != self.term);
        let mut terms: Vec<_> = stems.filter_map(|term| index.vocabulary.find(&term)).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}

pub(super) fn is_function_word(folded: &str) -> bool {
    FUNCTION_WORDS.split(' ').any(|word| word == folded)
}

pub(super) fn words(text: &str) -> Vec<Word> {
    let tokens: Vec<_> = tokens(text).collect();
    let mut words: Vec<Word> = Vec::new();
    let (mut last_end, mut question_end) = (0, 0);
    let all_capitals = !text.contains(char::is_lowercase);
    for (at, token) in tokens.iter().enumerate() {
        let (start, written) = (token.span.start, &text[token.span.clone()]);
        let mut question_words = HAN_QUESTION_WORDS.iter();
        if let Some(word) = question_words.find(|word| text[start..].starts_with(**word)) {
            question_end = question_end.max(start + word.len());
        }
        let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
        let attached = before.is_some_and(|before| is_attached(text, before, token));
        let is_part = attached || after.is_some_and(|after| is_attached(text, token, after));
        let in_capitals = !written.contains(char::is_lowercase);
        let mut neighbours = before.into_iter().chain(after);
        let by_number = neighbours.any(|it| text[it.span.clone()].starts_with(char::is_numeric));
        // `IT`, the `A` of `plan A` and the `К` of `4 К` are names.
        let is_name = is_part
            || (in_capitals && by_number && at > 0)
            || (in_capitals && !all_capitals && (at > 0 || written.chars().count() > 1));
        let (folded, spelling) = (fold(written), normal_spelling(written));
        let is_code = by_number || (in_capitals && spelling.chars().count() > 1);
        words.push(Word {
            span: token.span.clone(),
            term: stem(spelling.clone()),
            look_alike: in_other_script(&spelling).filter(|_| is_code).map(stem),
            spaceless: token.spaceless,
            joined: !text[last_end..start].contains(char::is_whitespace),
            attached,
            fragment: is_part && spelling.chars().count() < MIN_PART_CHARS,
            function_word: start < question_end || (!is_name && is_function_word(&folded)),
            spelling,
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
