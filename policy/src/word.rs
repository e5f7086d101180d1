//! Closed vocabularies: enums that are one word on the wire and on disk.

/// An enum whose values are words.
pub trait Word: Copy + 'static {
    /// Every value, in the order in which they are documented.
    const ALL: &'static [Self];

    /// The value's word.
    fn name(self) -> &'static str;

    /// Reads a word, ignoring letter case and outer spaces.
    fn parse(text: &str) -> Option<Self> {
        let is_it = |word: &Self| word.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.iter().copied().find(is_it)
    }
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $variant),+
        }

        impl $crate::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Word::name(*self))
            }
        }
    };
}
