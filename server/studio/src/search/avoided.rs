//! Finds the words, phrases and characters that the owner has banned.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use hermes_studio_policy::Client;
use hermes_studio_policy::authority::memory::{Memory, Statement};
use hermes_studio_policy::authority::rules::Breach;
use unicode_normalization::UnicodeNormalization;

use super::sure_forms::sure_forms;
use super::terms::normal_spelling;
use super::tokens::tokens;
use super::words::is_function_word;

/// The most spellings that a breach names.
const NAMED: usize = 20;

/// The `avoid` of every standing note, ready to be looked for.
#[derive(Default)]
pub(crate) struct Avoided {
    /// One for each note, with no words yet.
    rules: Vec<Breach>,
    /// What each rule's note says, which tells whom it is for.
    statements: Vec<Statement>,
    /// For each phrase, its rule and the forms of each of its pieces after the first.
    phrases: Vec<(usize, Vec<BTreeSet<String>>)>,
    /// The phrases that can start with a piece.
    starts: HashMap<String, Vec<usize>>,
    /// What is looked for as it is, even inside a word, each with its rule.
    signs: Vec<(usize, String)>,
}

/// A word, an emoji or a sign, in its normal spelling.
type Piece = (String, Range<usize>);

impl Avoided {
    pub(crate) fn of(memory: &Memory) -> Self {
        let mut all = Self::default();
        for note in memory.standing().filter(|note| !note.statement.avoid.is_empty()) {
            note.statement.avoid.iter().for_each(|entry| all.add(entry.trim()));
            all.statements.push(note.statement.clone());
            all.rules.push(Breach {
                note: note.id.clone(),
                authority: note.authority,
                words: Vec::new(),
            });
        }
        all
    }

    fn add(&mut self, entry: &str) {
        let (rule, literal) = (self.rules.len(), literal(entry));
        // As a word, `ё` would be `е`.
        if literal == "ё" || tokens(entry).next().is_none() {
            self.signs.extend((!entry.is_empty()).then_some((rule, literal)));
            return;
        }
        let mut forms = pieces(entry).into_iter().map(|(word, _)| {
            // `как` is no noun, though `который` is inflected.
            let is_fixed = word.chars().count() < 4 && is_function_word(&word);
            if is_fixed { BTreeSet::from([word]) } else { sure_forms(&word) }
        });
        for first in forms.next().into_iter().flatten() {
            self.starts.entry(first).or_default().push(self.phrases.len());
        }
        self.phrases.push((rule, forms.collect()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The rules for this client that `text` breaks, each with the words as the text has them.
    pub(crate) fn find(&self, text: &str, client: Option<&Client>) -> Vec<Breach> {
        let mut rules = self.rules.clone();
        let applies = Vec::from_iter(self.statements.iter().map(|it| it.reach().includes(client)));
        let mut note = |rule: usize, found: &str| {
            let words = &mut rules[rule].words;
            if applies[rule] && words.len() < NAMED && !words.iter().any(|it| it == found) {
                words.push(found.into());
            }
        };
        let pieces = if self.phrases.is_empty() { Vec::new() } else { pieces(text) };
        for (at, (first, span)) in pieces.iter().enumerate() {
            for (rule, rest) in
                self.starts.get(first).into_iter().flatten().map(|&it| &self.phrases[it])
            {
                let next = pieces.get(at + 1..at + 1 + rest.len());
                if next.is_some_and(|next| {
                    next.iter().zip(rest).all(|(it, forms)| forms.contains(&it.0))
                }) {
                    note(*rule, &text[span.start..pieces[at + rest.len()].1.end]);
                }
            }
        }
        let text = if self.signs.is_empty() { String::new() } else { literal(text) };
        self.signs
            .iter()
            .filter(|(_, sign)| text.contains(sign))
            .for_each(|(rule, sign)| note(*rule, sign));
        rules.retain(|rule| !rule.words.is_empty());
        rules
    }
}

fn literal(text: &str) -> String {
    text.nfc().flat_map(char::to_lowercase).collect()
}

/// Spaces, emphasis and a hyphen between words part no phrase. Other signs and a blank line do.
fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for span in tokens(text).map(|token| token.span).chain(std::iter::once(text.len()..text.len()))
    {
        let gap = &text[end..span.start];
        let is_hyphen = matches!(gap, "-" | "‐" | "‑") && end > 0 && !span.is_empty();
        let parts_paragraphs = gap.matches('\n').count() > 1;
        for (at, c) in gap.char_indices().filter(|_| !is_hyphen) {
            if (c == '\n' && parts_paragraphs) || !(c.is_whitespace() || "*_~".contains(c)) {
                let sign = if c == '’' { '\'' } else { c };
                pieces.push((sign.into(), end + at..end + at + c.len_utf8()));
            }
        }
        end = span.end;
        pieces.extend((!span.is_empty()).then(|| (normal_spelling(&text[span.clone()]), span)));
    }
    pieces
}
