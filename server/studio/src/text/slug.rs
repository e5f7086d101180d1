//! A project's slug, made from its title. The same title always gives the same slug.

use hermes_studio_policy::{Result, Slug};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::hash;

/// The longest readable part that leaves room for a hyphen and a hash.
const MAX_PREFIX: usize = 48;

/// The Latin spellings of `а` to `я`, in order.
const RUSSIAN: [&str; 32] = [
    "a", "b", "v", "g", "d", "e", "zh", "z", "i", "y", "k", "l", "m", "n", "o", "p", "r", "s", "t",
    "u", "f", "kh", "ts", "ch", "sh", "shch", "", "y", "", "e", "yu", "ya",
];

/// Transliterates Russian and drops accents. If anything that carries meaning is lost, such as
/// another script or the end of a long title, a hash of the title keeps the slug distinct.
pub fn derive(title: &str) -> Result<Slug> {
    let title: String = title.trim().to_lowercase().nfc().collect();
    let (mut latin, mut lossy) = (String::new(), false);
    for c in title.chars().map(|c| if c == 'ё' { 'е' } else { c }) {
        let bare = c.nfd().next().unwrap_or(c);
        match c {
            'а'..='я' => latin.push_str(RUSSIAN[c as usize - 'а' as usize]),
            _ if bare.is_ascii_alphanumeric() => latin.push(bare),
            _ if is_combining_mark(c) => lossy |= !('\u{300}'..='\u{36f}').contains(&c),
            _ => {
                let is_punctuation = matches!(c, '\0'..='\u{bf}' | '\u{2000}'..='\u{206f}' | '№');
                lossy |= !is_punctuation;
                latin.push(' ');
            }
        }
    }
    let mut slug = latin.split_whitespace().collect::<Vec<_>>().join("-");
    if lossy || slug.is_empty() || slug.len() > 64 {
        slug.truncate(MAX_PREFIX);
        let prefix = if slug.is_empty() { "project" } else { slug.trim_end_matches('-') };
        slug = format!("{prefix}-{:.10}", hash::of(&title));
    }
    Slug::parse("slug", &slug)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slug(title: &str) -> String {
        derive(title).unwrap().to_string()
    }

    #[test]
    fn russian_is_transliterated_in_any_unicode_form() {
        assert_eq!(slug("Закат"), "zakat");
        assert_eq!(slug(" «Ёжик» — мой щенок №2! "), "ezhik-moy-shchenok-2");
        assert_eq!(slug("мои\u{306} за\u{301}мок"), "moy-zamok");
        assert_eq!(slug("Café 16:9"), "cafe-16-9");
    }

    #[test]
    fn what_cannot_be_spelt_still_tells_titles_apart() {
        let long = "щ".repeat(199);
        let titles = [
            "日落",
            "日出",
            "Закат 日落",
            "Закат",
            "🎬",
            "🎥",
            "???",
            "!!!",
            "ь",
            &format!("{long}а"),
            &format!("{long}б"),
        ];
        let slugs: std::collections::BTreeSet<_> = titles.iter().map(|title| slug(title)).collect();
        assert_eq!(slugs.len(), titles.len(), "{slugs:?}");
    }
}
