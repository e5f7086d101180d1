//! Reading and editing text, in whichever form an editor saved it.

mod decode;
pub(crate) mod diff;
mod folded;
pub(crate) mod front_matter;
pub(crate) mod heading;
pub(crate) mod lines;
pub(crate) mod markdown;
mod nearest;
pub(crate) mod outline;
pub mod slug;
pub(crate) mod splice;

use unicode_normalization::UnicodeNormalization;

pub use decode::{DecodeError, decode};

/// Converts the text to Unicode's composed form, NFC.
pub(crate) fn to_nfc(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}
