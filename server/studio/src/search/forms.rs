//! Spells out the other forms that a Russian word may have, from tables of endings.
//!
//! The stemmer gives some forms of one word different stems (`идея`, `идее`; `ветер`, `ветра`).
//! A word is inflected in every way that its ending allows, so most of the results are not Russian.
//! They do no harm, since no text has them.

use std::collections::BTreeSet;

use super::characters::{Class, class};

// In a list of endings, `-` is the empty one.
const HARD_NOUN: &str = "- а у ом ем е ы и ов ев ей ам ами ах о ой ою ею";
const SOFT_NOUN: &str = "ь я ю ем е и ей ям ями ях ью ею";
const NOUN_AFTER_VOWEL: &str = "й я ю ем е и ев ей ям ями ях ею";
pub(super) const ADJECTIVE: &str =
    "ый ий ой ая ое ее ые ие ого его ому ему ым им ом ем ую ых их ыми ими ей";
const SHORT_ADJECTIVE: &str = "- а о ы и";
const PAST: &str = "ть л ла ло ли";
const PRESENT: &str = "у ешь ет ем ете ут и ите";
const PRESENT_AFTER_VOWEL: &str = "ю ешь ет ем ете ют й йте";
const PRESENT_IN_I: &str = "у ю ишь ит им ите ат ят и ь ьте";

/// The consonants before which `о` or `е` comes and goes: `рынок`, `рынка`; `окно`, `окон`.
const AFTER_FLEETING_VOWEL: &str = "бвгдклмнрстц";

/// Some letters, and the endings that may follow them.
pub(super) type Endings = (&'static str, &'static str);

/// Nouns whose stem changes. A word that ends as one half of a row may also end as the other.
const CHANGING_NOUNS: [[Endings; 2]; 7] = [
    [("", "- а у ом е о"), ("ь", "я ев ям ями ях")],
    [("и", "е я ю ем и й ям ями ях"), ("ь", "е я ю ем и ям ями ях")],
    [("м", "я"), ("мен", "и ем а ам ами ах -")],
    [("нин", "- а у ом е"), ("н", "е - ам ами ах")],
    [("ен", "ок ка ку ком ке"), ("ят", "а - ам ами ах")],
    [("", "ь"), ("ер", "и ью ей ям ями ьми ях")],
    [("", "о а у ом е"), ("ес", "а - ам ами ах")],
];

/// The same for verbs: the infinitive with the past, and the present.
const VERBS: [[Endings; 2]; 36] = [
    [("а", PAST), ("а", PRESENT_AFTER_VOWEL)],
    [("я", PAST), ("я", PRESENT_AFTER_VOWEL)],
    [("е", PAST), ("е", PRESENT_AFTER_VOWEL)],
    [("и", PAST), ("", PRESENT_IN_I)],
    [("е", PAST), ("", PRESENT_IN_I)],
    [("а", PAST), ("", "у ешь ет ем ете ут и ишь ит им ите ат")],
    [("я", PAST), ("", "ю ишь ит им ите ят й йте ешь ет ем ете ют")],
    [("у", PAST), ("", PRESENT)],
    [("ова", PAST), ("у", PRESENT_AFTER_VOWEL)],
    [("ева", PAST), ("у", PRESENT_AFTER_VOWEL)],
    [("ева", PAST), ("ю", PRESENT_AFTER_VOWEL)],
    [("ава", PAST), ("а", PRESENT_AFTER_VOWEL)],
    [("ы", PAST), ("о", PRESENT_AFTER_VOWEL)],
    [("и", PAST), ("", "ью ьешь ьет ьем ьете ьют ей ейте")],
    [("за", PAST), ("ж", PRESENT)],
    [("са", PAST), ("ш", PRESENT)],
    [("ска", PAST), ("щ", PRESENT)],
    [("ка", PAST), ("ч", PRESENT)],
    [("бра", PAST), ("бер", PRESENT)],
    [("зва", PAST), ("зов", PRESENT)],
    [("ня", PAST), ("йм", PRESENT)],
    [("ня", PAST), ("ним", PRESENT)],
    [("иня", PAST), ("им", PRESENT)],
    [("зя", PAST), ("озьм", PRESENT)],
    [("ста", PAST), ("стан", PRESENT)],
    [("бы", PAST), ("буд", PRESENT)],
    [("жи", PAST), ("жив", PRESENT)],
    [("ча", PAST), ("чн", PRESENT)],
    [("еха", PAST), ("ед", PRESENT)],
    [("сла", PAST), ("шл", "ю ешь ет ем ете ют и ите")],
    [("да", PAST), ("да", "м шь ст дим дите дут й йте")],
    [("", "йти шел шла шло шли"), ("йд", PRESENT)],
    [("", "сти сть л ла ло ли"), ("д", PRESENT)],
    [("", "ти - ла ло ли"), ("", PRESENT)],
    [("", "асти ос осла осло осли"), ("аст", PRESENT)],
    [("", "чь г гла гло гли"), ("", "гу гут жешь жет жем жете")],
];

/// The consonants that change in the first person alone: `ходить`, `хожу`.
const FIRST_PERSON: [(&str, &str); 10] = [
    ("д", "жу"),
    ("з", "жу"),
    ("с", "шу"),
    ("т", "чу"),
    ("т", "щу"),
    ("ст", "щу"),
    ("б", "блю"),
    ("в", "влю"),
    ("м", "млю"),
    ("п", "плю"),
];

/// No Russian word is longer.
const MAX_CHARS: usize = 40;

/// A folded word and its possible forms. Empty if the word is not in Cyrillic letters.
pub(super) fn forms(word: &str) -> BTreeSet<String> {
    let mut forms = BTreeSet::new();
    if word.chars().all(|c| class(c) == Class::Cyrillic) && word.chars().count() <= MAX_CHARS {
        forms.insert(word.to_owned());
        forms.extend(declined(word));
        forms.extend(conjugated(word, |_, _| true));
        let plain = without_reflexive(word).map(|plain| conjugated(plain, |_, _| true));
        forms.extend(plain.into_iter().flatten().map(reflexive));
    }
    forms
}

pub(super) fn without_reflexive(word: &str) -> Option<&str> {
    word.strip_suffix("ся").or_else(|| word.strip_suffix("сь"))
}

pub(super) fn reflexive(form: String) -> String {
    let ending = if form.ends_with(is_vowel) { "сь" } else { "ся" };
    form + ending
}

pub(super) fn declined(word: &str) -> Vec<String> {
    let mut forms = Vec::new();
    let stems = |endings| stems(word, ("", endings)).filter(|stem| letters(stem) >= 2);
    for stem in stems(NOUN_AFTER_VOWEL).filter(|stem| stem.ends_with(is_vowel)) {
        forms.extend(inflect(stem, ("", NOUN_AFTER_VOWEL)));
    }
    for endings in [HARD_NOUN, SOFT_NOUN, ADJECTIVE] {
        for stem in stems(endings).filter(|stem| !stem.ends_with(is_vowel)) {
            forms.extend(inflect(stem, ("", endings)));
            if endings == ADJECTIVE {
                forms.extend(inflect(stem, ("", SHORT_ADJECTIVE)));
            }
            if matches!(&word[stem.len()..], "" | "ь") {
                for short in without_fleeting_vowel(stem) {
                    forms.extend(inflect(&short, ("", endings)).skip(1));
                }
            } else {
                let ending = if endings == SOFT_NOUN { "- ь" } else { "-" };
                for long in with_fleeting_vowel(stem) {
                    forms.extend(inflect(&long, ("", ending)));
                }
            }
        }
    }
    let is_likely = |stem: &str| letters(stem) >= 3 || letters(&word[stem.len()..]) >= 2;
    for row in &CHANGING_NOUNS {
        forms.extend(by_row(word, row, is_likely));
    }
    forms
}

pub(super) fn conjugated(word: &str, fits: impl Fn(&str, &[Endings; 2]) -> bool) -> Vec<String> {
    // One letter at the end, or a short stem with a short ending, is no sign of a verb.
    let is_likely = |stem: &str| match letters(&word[stem.len()..]) {
        0 | 1 => false,
        2 => letters(stem) >= 2,
        _ => true,
    };
    let first_person = FIRST_PERSON.map(|(from, to)| [(from, "ить еть ит ил"), (to, "-")]);
    let rows = VERBS.iter().chain(&first_person);
    rows.flat_map(|row| by_row(word, row, |stem| is_likely(stem) && fits(stem, row))).collect()
}

/// Every form in the row, for each stem with which the word itself is one of them.
fn by_row(word: &str, row: &[Endings; 2], is_likely: impl Fn(&str) -> bool) -> Vec<String> {
    let stems = row.iter().flat_map(|&half| stems(word, half)).filter(|stem| is_likely(stem));
    stems.flat_map(|stem| row.iter().flat_map(move |&half| inflect(stem, half))).collect()
}

/// `рынок` gives `рынк`, `палец` gives `пальц`, and `боец` gives `бойц`.
pub(super) fn without_fleeting_vowel(stem: &str) -> Vec<String> {
    let Some((start, 'о' | 'е', last)) = last_two(stem).filter(|parts| !parts.0.is_empty())
    else {
        return Vec::new();
    };
    let signs: &[&str] = if start.ends_with(is_vowel) { &["й"] } else { &["", "ь"] };
    signs.iter().map(|sign| format!("{start}{sign}{last}")).collect()
}

/// The reverse: `окн` gives `окон`, and `письм` gives `писем`.
pub(super) fn with_fleeting_vowel(stem: &str) -> Vec<String> {
    match last_two(stem) {
        Some((start, 'ь' | 'й', last)) => vec![format!("{start}е{last}")],
        Some((start, before, last)) if !is_vowel(before) => {
            ['о', 'е'].map(|vowel| format!("{start}{before}{vowel}{last}")).into()
        }
        _ => Vec::new(),
    }
}

/// Splits off the last two letters, if a fleeting vowel can stand before the last.
fn last_two(stem: &str) -> Option<(&str, char, char)> {
    let mut chars = stem.chars();
    let (last, before) = (chars.next_back()?, chars.next_back()?);
    AFTER_FLEETING_VOWEL.contains(last).then_some((chars.as_str(), before, last))
}

fn stems(word: &str, (lead, endings): Endings) -> impl Iterator<Item = &str> {
    each(endings).filter_map(move |ending| word.strip_suffix(ending)?.strip_suffix(lead))
}

pub(super) fn inflect(stem: &str, (lead, endings): Endings) -> impl Iterator<Item = String> {
    each(endings).map(move |ending| [stem, lead, ending].concat())
}

pub(super) fn each(endings: &str) -> impl Iterator<Item = &str> {
    endings.split(' ').map(|ending| if ending == "-" { "" } else { ending })
}

pub(super) fn letters(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn is_vowel(c: char) -> bool {
    "аеиоуыэюя".contains(c)
}
