//! Enums whose values are written as one keyword, on the wire and on disk.

/// An enum whose values are keywords, such as a stage or a task's status.
pub trait Keyword: Copy + 'static {
    /// Every value, in the order in which they are documented.
    const ALL: &'static [Self];

    /// The value's keyword.
    fn name(self) -> &'static str;

    /// Reads a keyword, ignoring letter case and outer spaces.
    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(text.trim()))
    }
}

/// Declares an enum that is a [`Keyword`], and that serialises and prints as one.
#[macro_export]
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $(#[$mark])* $variant),+
        }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Keyword::name(*self))
            }
        }
    };
}
