//! Names and hashes, parsed once into types that cannot be wrong.

use std::fmt;

use crate::prelude::*;

keywords! {
    /// What a prompt is for.
    TargetKind { Image = "image", Video = "video", Text = "text" }
}

/// A project's name: `[a-z0-9][a-z0-9-]{0,63}`, so always one harmless path component.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slug(String);

impl Slug {
    /// Checks the value of the argument `field`.
    pub fn parse(field: &str, text: &str) -> Result<Self> {
        let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        if (1..=64).contains(&text.len()) && text.bytes().all(allowed) && !text.starts_with('-') {
            return Ok(Self(text.to_owned()));
        }
        Err(Refusal::invalid(
            format!("`{field}` is {text:?}; a slug matches [a-z0-9][a-z0-9-]{{0,63}}."),
            "Use lower-case Latin letters, digits and hyphens. studio_status lists the slugs.",
        ))
    }

    /// The slug as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A SHA-256 hash. As text it is 64 lower-case hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// Checks the value of the argument `field`, ignoring letter case and outer spaces.
    pub fn parse(field: &str, text: &str) -> Result<Self> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| {
            let message = format!("`{field}` is {text:?}; a SHA-256 hash is 64 hex digits.");
            Refusal::invalid(message, "Pass the whole `sha256` that a read or a save returned.")
        })?;
        Ok(Self(bytes))
    }
}

/// The state of a whole project. It is opaque: it can only be compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(String);

impl Revision {
    /// Takes any text, ignoring letter case and outer spaces. A wrong one is just stale.
    pub fn new(text: &str) -> Self {
        Self(text.trim().to_ascii_lowercase())
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        hex::encode(digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        Self::parse("sha256", &text).map_err(|refusal| refusal.message)
    }
}

/// The number that ends an id, or 0.
pub(crate) fn number_in(id: &str) -> usize {
    let digits = id.rsplit(|c: char| !c.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse::<u32>().ok()).map_or(0, |number| number as usize)
}

/// The position of `id` among `ids`, ignoring outer spaces. Letter case counts only if some id has
/// the exact spelling.
pub fn position_of<'a>(ids: impl Iterator<Item = &'a String> + Clone, id: &str) -> Option<usize> {
    let exact = ids.clone().position(|other| other == id.trim());
    exact.or_else(|| ids.into_iter().position(|other| other.eq_ignore_ascii_case(id.trim())))
}
