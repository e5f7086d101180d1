//! Keeps a quotation from looking like a secret.
//!
//! Hermes masks what looks like a key or a password before it shows a question, even across
//! lines. An agent could use that to hide its own words, or the server's, from the owner. So one
//! character of each such pattern becomes its full-width form, which reads the same.

use crate::egress::files::collision_key;

/// What the keys that Hermes 0.19 masks begin with.
const KEY_PREFIXES: &str = "AIza AKIA SG. am_ bb_live_ brv_ doo_ dop_ exa_ fal_ fc- fpk_ fw- fw_ \
    gAAAA gho_ ghp_ ghr_ ghs_ ghu_ github_pat_ gsk_ hf_ hsk- mem0_ npm_ ntn_ pplx- pypi- r8_ \
    retaindb_ rk_ sk- sk_ syt_ tvly- xai- xapp- xox";
/// After one of these, a colon may begin a value that Hermes masks.
const SECRET_WORDS: [&str; 7] = ["key", "token", "secret", "passw", "credent", "auth", "bearer"];
/// The distance from an ASCII character to its full-width form.
const TO_FULL_WIDTH: u32 = 0xFEE0;

pub(super) fn disguise(line: &str) -> String {
    let folded = collision_key(line);
    let names_a_secret = SECRET_WORDS.iter().any(|word| folded.contains(word));
    let has_address = line.contains("://");
    let disguised = line.char_indices().map(|(at, c)| {
        let (before, rest) = line.split_at(at);
        let starts_word =
            !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
        let is_telltale = match c {
            '=' => true,
            '-' => before.ends_with('-'),
            '@' => has_address,
            ':' => names_a_secret || has_digits(before.chars().rev(), 8),
            '+' => has_digits(rest.chars().skip(1), 7),
            _ if rest.starts_with("eyJ") => true,
            _ => starts_word && KEY_PREFIXES.split(' ').any(|prefix| rest.starts_with(prefix)),
        };
        if is_telltale { full_width(c) } else { c }
    });
    disguised.collect()
}

/// The full-width form of a visible ASCII character.
pub(super) fn full_width(c: char) -> char {
    char::from_u32(u32::from(c) + TO_FULL_WIDTH).unwrap_or(c)
}

fn has_digits(text: impl Iterator<Item = char>, count: usize) -> bool {
    text.take(count).filter(|c| c.is_numeric()).count() == count
}
