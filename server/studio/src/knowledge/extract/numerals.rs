//! The numbers of list items, in the styles that Word and CSS name.

const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const RUSSIAN: &str = "абвгдежзиклмнопрстуфхцчшщыэюя";
const ROMAN: [&str; 13] = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
const ROMAN_VALUES: [usize; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

/// A style that is not known, or has no such number, gives digits.
pub(super) fn numeral(number: i64, style: &str) -> String {
    let Ok(count @ 1..4000) = usize::try_from(number) else { return number.to_string() };
    let text = match style {
        "none" => String::new(),
        "decimalZero" | "decimal-leading-zero" => format!("{count:02}"),
        "lowerRoman" | "upperRoman" | "lower-roman" | "upper-roman" => roman(count),
        "lowerLetter" | "upperLetter" => repeated_letter(count, LATIN),
        "russianLower" | "russianUpper" => repeated_letter(count, RUSSIAN),
        "lower-alpha" | "upper-alpha" | "lower-latin" | "upper-latin" => letters(count),
        _ => count.to_string(),
    };
    if style.starts_with("upper") || style.ends_with("Upper") { text.to_uppercase() } else { text }
}

fn roman(mut count: usize) -> String {
    let mut text = String::new();
    for (sign, value) in ROMAN.into_iter().zip(ROMAN_VALUES) {
        text.push_str(&sign.repeat(count / value));
        count %= value;
    }
    text
}

/// Word goes on from `z` with `aa`, `bb`.
fn repeated_letter(count: usize, alphabet: &str) -> String {
    let (index, size) = (count - 1, alphabet.chars().count());
    alphabet.chars().skip(index % size).take(1).collect::<String>().repeat(index / size + 1)
}

/// A browser goes on from `z` with `aa`, `ab`.
fn letters(count: usize) -> String {
    let Some(index) = count.checked_sub(1) else { return String::new() };
    letters(index / 26) + &LATIN[index % 26..][..1]
}
