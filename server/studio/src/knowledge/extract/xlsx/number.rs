//! Shows a number as its cell's format does. Dates are always `YYYY-MM-DD`.

use jiff::SignedDuration;
use jiff::civil::date;

/// The formats that a workbook names only by number. The sign of a currency depends on the viewer.
pub(super) fn built_in(id: u32) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 | 5 | 6 | 41 | 42 => "#,##0",
        4 | 7 | 8 | 43 | 44 => "#,##0.00",
        9 => "0%",
        10 => "0.00%",
        11 | 48 => "0.00E+00",
        14..=17 | 27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        18 | 20 | 32 => "h:mm",
        19 | 21 | 33 => "h:mm:ss",
        22 => "yyyy-mm-dd h:mm",
        37 | 38 => "#,##0;(#,##0)",
        39 | 40 => "#,##0.00;(#,##0.00)",
        45 | 47 => "mm:ss",
        46 => "[h]:mm:ss",
        _ => "",
    }
}

/// One of a format's parts between semicolons.
#[derive(Default)]
struct Section {
    /// Each character, and whether it is a code and not text to be shown as it is.
    pieces: Vec<(char, bool)>,
    /// Such as `>=1000`.
    condition: Option<String>,
    is_duration: bool,
}

pub(super) fn shown(value: f64, format: &str, is_1904: bool) -> String {
    let sections = sections(format);
    let has_conditions = sections.iter().any(|it| it.condition.is_some());
    let at = match sections.len() {
        _ if has_conditions => sections.iter().position(|it| it.admits(value)).unwrap_or(0),
        2.. if value < 0.0 => 1,
        3.. if value == 0.0 => 2,
        _ => 0,
    };
    let section = &sections[at];
    let codes: String = section.pieces.iter().filter(|it| it.1).map(|it| it.0).collect();
    if codes.contains(['y', 'm', 'd', 'h', 's']) {
        return moment(value, &codes, section.is_duration, is_1904)
            .unwrap_or_else(|| general(value));
    }
    let sign = if value < 0.0 && (at == 0 || has_conditions) { "-" } else { "" };
    match format.is_empty() || codes.contains('/') && codes.contains('?') {
        true => general(value),
        false => format!("{sign}{}", section.digits(value.abs(), &codes).trim()),
    }
}

fn sections(format: &str) -> Vec<Section> {
    let (mut all, mut section) = (Vec::new(), Section::default());
    let format = format.replace("General", "@").replace("GENERAL", "@");
    let mut rest = format.chars();
    while let Some(next) = rest.next() {
        let mut until = |end: char| String::from_iter(rest.by_ref().take_while(|it| *it != end));
        let text = match next {
            '"' => until('"'),
            '[' => match until(']') {
                it if it.starts_with('$') => it[1..].split('-').next().unwrap_or_default().into(),
                it if it.starts_with(['<', '>', '=']) => {
                    section.condition = Some(it);
                    continue;
                }
                it if it.chars().all(|it| "hmsHMS".contains(it)) => {
                    section.is_duration = true;
                    section.pieces.extend(it.chars().map(|it| (it.to_ascii_lowercase(), true)));
                    continue;
                }
                _ => continue,
            },
            '\\' => rest.next().into_iter().collect(),
            // Padding: the width of the next character, or as many of it as fit.
            '_' | '*' => rest.next().filter(|_| next == '*').map(|_| ' ').into_iter().collect(),
            ';' => {
                all.push(std::mem::take(&mut section));
                continue;
            }
            _ if "0#?.,%@/eEyYmMdDhHsS".contains(next) => {
                section.pieces.push((next.to_ascii_lowercase(), true));
                continue;
            }
            _ => next.into(),
        };
        section.pieces.extend(text.chars().map(|it| (it, false)));
    }
    all.push(section);
    all
}

impl Section {
    fn admits(&self, value: f64) -> bool {
        let Some(condition) = &self.condition else { return true };
        let bound = condition.trim_start_matches(['<', '>', '=']).trim().parse().unwrap_or(0.0);
        condition.contains('<') && value < bound
            || condition.contains('>') && value > bound
            || condition.contains('=') && value == bound
    }

    /// Puts a number's digits in the places that the format has for them.
    fn digits(&self, value: f64, codes: &str) -> String {
        let is_place = |it: char| matches!(it, '0' | '#' | '?');
        let (whole, fraction) = codes.split_once('.').unwrap_or((codes, ""));
        let decimals =
            fraction.chars().take_while(|it| *it != 'e').filter(|it| is_place(*it)).count();
        if codes.contains('e') && codes.contains('0') {
            let text = format!("{value:.decimals$e}");
            let (digits, power) = text.split_once('e').unwrap_or_default();
            return format!("{digits}E{:+03}", power.parse().unwrap_or(0));
        }
        // A comma after the last place divides by a thousand.
        let thousands = codes.rsplit(is_place).next().unwrap_or_default().matches(',').count();
        let power = 2 * codes.matches('%').count() as i32 - 3 * thousands as i32;
        let scaled = rounded(value * 10_f64.powi(power + decimals as i32)).round();
        if !scaled.is_finite() {
            return general(value);
        }
        let digits = format!("{scaled:0>decimals$}");
        let (integer, fraction) = digits.split_at(digits.len() - decimals);
        let zeros = whole.matches('0').count();
        let integer = format!("{:0>zeros$}", integer.trim_start_matches('0'));
        let is_grouped = whole.trim_end_matches([',', '%', '.']).contains(',');
        let mut places = whole.matches(is_place).count();
        let (mut text, mut integer, mut fraction) = (String::new(), &integer[..], fraction);
        let mut is_past_point = false;
        for &(piece, is_code) in &self.pieces {
            match piece {
                _ if !is_code => text.push(piece),
                '@' => text.push_str(&general(value)),
                ',' => {}
                _ if is_place(piece) && is_past_point => {
                    if piece == '0' || fraction.contains(|it| it != '0') {
                        text.extend(fraction.chars().next());
                    }
                    fraction = fraction.get(1..).unwrap_or_default();
                }
                _ if is_place(piece) || piece == '.' && !is_past_point => {
                    places = places.saturating_sub(1);
                    while integer.len() > places {
                        text.push_str(&integer[..1]);
                        integer = &integer[1..];
                        if is_grouped && !integer.is_empty() && integer.len() % 3 == 0 {
                            text.push(',');
                        }
                    }
                    is_past_point = piece == '.';
                    text.extend(is_past_point.then_some('.'));
                }
                _ => text.push(piece),
            }
        }
        text
    }
}

/// A sheet keeps 15 digits, so `0.1 + 0.2` is `0.3`.
fn rounded(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

fn general(value: f64) -> String {
    match rounded(value) {
        value if value == 0.0 || (1e-9..1e21).contains(&value.abs()) => value.to_string(),
        value => format!("{value:E}"),
    }
}

/// A date, a time of day or a length of time. `value` counts days.
fn moment(value: f64, codes: &str, is_duration: bool, is_1904: bool) -> Option<String> {
    let seconds = (0.0..3e6).contains(&value).then(|| (value * 86_400.0).round() as i64)?;
    let has_time = is_duration || codes.contains(['h', 's']);
    let hours = if is_duration { seconds / 3600 } else { seconds / 3600 % 24 };
    let time = match (codes.contains('h'), codes.contains('s')) {
        (true, true) => format!("{hours:02}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        (false, true) => format!("{:02}:{:02}", hours * 60 + seconds / 60 % 60, seconds % 60),
        (_, false) => format!("{hours:02}:{:02}", seconds / 60 % 60),
    };
    if has_time && !codes.contains(['y', 'd']) {
        return Some(time);
    }
    let start = match is_1904 {
        true => date(1904, 1, 1),
        // Excel counts a 29 February 1900, which never was.
        false if value < 60.0 => date(1899, 12, 31),
        false => date(1899, 12, 30),
    };
    let day = start.checked_add(SignedDuration::from_hours(seconds / 86_400 * 24)).ok()?;
    Some(if has_time { format!("{day} {time}") } else { day.to_string() })
}

#[test]
fn numbers_read_as_the_sheet_shows_them() {
    for (value, format, text) in [
        (0.1 + 0.2, "General", "0.3"),
        (-5.0, "", "-5"),
        (0.155, "0.0%", "15.5%"),
        (1.005, "0.00", "1.01"),
        (0.05, "0.00", "0.05"),
        (1234567.5, "#,##0.00\\ [$₽-419]", "1,234,567.50 ₽"),
        (-1200.0, "\"$\"#,##0_);[Red](\"$\"#,##0)", "($1,200)"),
        (0.0, "0;-0;\"days\"", "days"),
        (2.5, "0.0#\" h\"", "2.5 h"),
        (2_500_000.0, "[>=1000000]0.0,,\"M\";0", "2.5M"),
        (9161234567.0, "+7 (000) 000-00-00", "+7 (916) 123-45-67"),
        (42.0, "00000", "00042"),
        (12345.0, "0.00E+00", "1.23E+04"),
        (46082.0, "[$-419]d\\ mmmm\\ yyyy;@", "2026-03-01"),
        (46082.395833333, "dd.mm.yy hh:mm", "2026-03-01 09:30"),
        (1.0, "d-mmm", "1900-01-01"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (90.0 / 86_400.0, "mm:ss", "01:30"),
        (1e300, "yyyy", "1E300"),
    ] {
        assert_eq!(shown(value, format, false), text, "{format}");
    }
    assert_eq!(shown(44620.0, built_in(14), true), "2026-03-01");
}
