//! The characters of the fonts that draw ticks and signs in place of letters.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Font {
    Text,
    Symbol,
    Wingdings,
    Wingdings2,
    OtherPictures,
}

impl Font {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "" => return None,
            "Symbol" => Self::Symbol,
            "Wingdings" => Self::Wingdings,
            "Wingdings 2" => Self::Wingdings2,
            "Wingdings 3" | "Webdings" => Self::OtherPictures,
            _ => Self::Text,
        })
    }

    /// What the font draws for a character, or `None` if that is not known.
    pub(super) fn draws(self, character: char) -> Option<char> {
        let code = match u32::from(character) {
            code @ 0xf020..=0xf0ff => char::from(code as u8),
            0x21..=0xff if self != Self::Text => character,
            _ => return Some(character),
        };
        let (codes, drawn) = match self {
            _ if code == ' ' => return Some(' '),
            Self::Symbol if code.is_ascii_digit() || "!#%&()+,-./:;<=>?[]°±".contains(code) => {
                return Some(code);
            }
            Self::Symbol => ("£³´¸¹»®¬·Ö¾*abgdmpDW", "≤≥×÷≠≈→←•√—*αβγδμπΔΩ"),
            Self::Wingdings => ("þýx¨opqrüûJLàèßç§l«", "☑☒☒☐☐☐☐☐✓✗☺☹→→←←▪●★"),
            Self::Wingdings2 => ("RQST£*PO", "☑☒☒☒☐☐✓✗"),
            Self::Text | Self::OtherPictures => return None,
        };
        drawn.chars().nth(codes.chars().position(|it| it == code)?)
    }
}
