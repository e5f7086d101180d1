//! Text as editors save it.

mod decode;
pub(crate) mod diff;
pub(crate) mod front_matter;
pub(crate) mod outline;
pub(crate) mod slug;
pub(crate) mod splice;

use unicode_normalization::UnicodeNormalization;

pub(crate) use decode::decode;

/// The text as NFC.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}
