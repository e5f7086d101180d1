//! The forms that a word surely has. A search may guess, but a banned word stops a delivery, so
//! the unlikely readings of a word are left out: `свет` is not the verb that its ending could make it.

use std::collections::BTreeSet;

use super::forms::{
    ADJECTIVE, Endings, conjugated, declined, each, inflect, is_vowel, letters, reflexive,
    with_fleeting_vowel, without_fleeting_vowel, without_reflexive,
};

/// A shorter word is taken to be in its dictionary form.
const SHORT_CHARS: usize = 6;

/// English words whose forms follow no rule, without those that are also other words.
const IRREGULAR: &str = "be am is are was were been being,have has had,do did done,go went gone,\
    say said,make made,take took taken,come came,know knew known,get got gotten,give gave given,\
    think thought,tell told,become became,bring brought,begin began begun,keep kept,hold held,\
    write wrote written,stand stood,hear heard,mean meant,meet met,run ran,pay paid,speak spoke spoken,\
    lead led,grow grew grown,lose lost,send sent,build built,break broke broken,spend spent,\
    drive drove driven,buy bought,wear wore worn,choose chose chosen,seek sought,catch caught,\
    win won,teach taught,sell sold,fight fought,feel felt,see seen,dive dove,weave wove woven,\
    man men,woman women,child children,person people,foot feet,tooth teeth,life lives";

/// A folded word and its forms.
pub(super) fn sure_forms(word: &str) -> BTreeSet<String> {
    let found = if word.chars().all(|c| c.is_ascii_lowercase()) {
        english(word)
    } else if letters(word) > 1 && word.chars().all(|c| matches!(c, 'а'..='я')) {
        russian(word)
    } else {
        Vec::new()
    };
    found.into_iter().chain([word.into()]).collect()
}

fn russian(word: &str) -> Vec<String> {
    if let Some(stem) = word.strip_suffix("ый") {
        // The short forms too: `уникален`, `уникальна`.
        let long = inflect(stem, ("", ADJECTIVE)).chain(inflect(stem, ("", "- а о ы ою")));
        return long.chain(with_fleeting_vowel(stem)).collect();
    }
    let plain = without_reflexive(word);
    let verb = plain.unwrap_or(word);
    let is_infinitive = ends_with(verb, "ть ти чь");
    let mut found = conjugated(verb, |stem, row| match is_infinitive {
        true => takes(stem, row) && inflect(stem, row[0]).any(|it| it == verb),
        false => letters(word) >= SHORT_CHARS && takes(stem, row),
    });
    // `ходить` gives `хожу`, and `ходу` is a noun.
    found.retain(|form| !ends_with(verb, "ить еть") || !ends_with(form, "ду ту су зу ну ру му"));
    if plain.is_some() {
        found = found.into_iter().map(reflexive).collect();
    }
    // `область` and `смерть` only look like verbs.
    if found.is_empty() || !is_infinitive || ends_with(word, "сть рть") || letters(word) < 5 {
        found.extend(declined(word).into_iter().filter(|form| agrees(word, form)));
        let hushing = word.strip_suffix('ь').filter(|stem| ends_with(stem, "ж ш ч щ"));
        found.extend(hushing.into_iter().flat_map(|stem| inflect(stem, ("", "ам ами ах"))));
    }
    found
}

/// Whether a noun or an adjective can have this form, going by its own last letters. `ход` has no
/// `ходи`, and `золото` no `золотой`.
fn agrees(word: &str, form: &str) -> bool {
    let is_hard = |stem: &str| ends_with(stem, "б в д з л м н п р с т ф");
    let is_bare = !word.ends_with(|c| is_vowel(c) || matches!(c, 'ь' | 'й'));
    // A short word's last letters are seldom an ending: `страх` is no form of `строй`.
    if is_bare && letters(word) < SHORT_CHARS {
        let stems = without_fleeting_vowel(word);
        if !stems.iter().map(String::as_str).chain([word]).any(|stem| form.starts_with(stem)) {
            return false;
        }
    }
    if let Some(stem) = word.strip_suffix("ие").filter(|stem| ends_with(stem, "ен ан т в"))
    {
        return form.strip_prefix(stem).is_some_and(|ending| ending.starts_with(['и', 'ь']));
    }
    if ends_with(word, ADJECTIVE) || ends_with(word, "ам ах ям ях ов") {
        return true;
    }
    let stem = word.strip_suffix(['а', 'о', 'ы']).unwrap_or(word);
    let others = match word.chars().next_back() {
        _ if is_hard(stem) && ends_with(form, "и ей ею ев ем") && !form.ends_with("ами") =>
        {
            return false;
        }
        Some('а') => "ов о",
        Some('о') => "ой ою",
        _ if is_bare => "ой ою о",
        _ => "ый",
    };
    !ends_with(form, others)
}

/// Whether a stem can be of this row of verbs. `ждать` and `держать` lose their vowel, but
/// `работать` does not, and so `работу` is no form of it.
fn takes(stem: &str, row: &[Endings; 2]) -> bool {
    match (row[0].0, row[1].0) {
        ("а", "") => ends_with(stem, "ж ш ч щ жд рв вр сп"),
        ("я", "") => stem.ends_with(is_vowel),
        ("у", "") => stem.ends_with('н'),
        _ => true,
    }
}

fn ends_with(word: &str, endings: &str) -> bool {
    each(endings).any(|ending| word.ends_with(ending))
}

/// The word may be a form itself, so each word that it can come from is inflected.
fn english(word: &str) -> Vec<String> {
    let endings = [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ied", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ];
    let bases =
        endings.iter().filter_map(|(ending, end)| Some([word.strip_suffix(ending)?, end].concat()));
    let mut found = Vec::new();
    for base in bases.filter(|base| base.len() > 1) {
        let (start, last) = base.split_at(base.len() - 1);
        let doubled = [&base, last].concat();
        for stem in [&base, start, &doubled] {
            found.extend(inflect(stem, ("", "- s es ed ing ies ied")));
        }
    }
    // The stemmer knows that `news` is not `new`, nor `cared` `car`.
    let stem = |word: &str| super::terms::stem(word.into());
    found.retain(|form| stem(form) == stem(word));
    let irregular = IRREGULAR
        .split(',')
        .filter(|row| each(row).any(|it| it == word || found.iter().any(|form| form == it)));
    let irregular = Vec::from_iter(irregular.flat_map(each).map(String::from));
    [found, irregular].concat()
}
