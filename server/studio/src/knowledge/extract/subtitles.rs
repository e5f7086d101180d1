//! The spoken words of an SRT or WebVTT file.

use super::html::{self, Event};
use super::writer::STRUCK;
use super::{Extracted, Unreadable};
use crate::text::lines::lines;

/// Words that come again after a pause of this many seconds were said again.
const PAUSE_SECONDS: f64 = 1.0;
/// The most lines that rolling captions keep on the screen.
const ROLLING_LINES: usize = 4;

#[derive(Default)]
struct Cue {
    start: f64,
    end: f64,
    lines: Vec<String>,
    has_speaker: bool,
}

pub(crate) fn subtitles(text: &str) -> Result<Extracted, Unreadable> {
    let (mut spoken, mut previous, mut cue) = (String::new(), Cue::default(), None::<Cue>);
    let mut lines = lines(text).map(|(_, line)| line).peekable();
    let (mut starts_block, mut in_comment) = (true, false);
    while let Some(whole) = lines.next() {
        let line = trim(whole);
        if line.is_empty() {
            // YouTube opens a cue with a line of one space, which does not end it.
            let is_opening = cue.as_ref().is_some_and(|cue| cue.lines.is_empty());
            (starts_block, in_comment) = (!is_opening || !whole.starts_with(' '), false);
            continue;
        }
        if let Some((start, end)) = timing(line) {
            if let Some(done) = cue.replace(Cue { start, end, ..Cue::default() }) {
                add(&mut spoken, done, &mut previous);
            }
            (starts_block, in_comment) = (false, false);
            continue;
        }
        let word = line.split_whitespace().next();
        in_comment |= starts_block && matches!(word, Some("NOTE" | "STYLE" | "REGION" | "WEBVTT"));
        let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
        let has_lines = cue.as_ref().is_some_and(|cue| !cue.lines.is_empty());
        if is_number && starts_block && has_lines {
            while lines.next_if(|line| trim(line).is_empty()).is_some() {}
        }
        let names_next_cue = (starts_block || is_number)
            && lines.peek().is_some_and(|next| timing(trim(next)).is_some());
        if let Some(cue) = cue.as_mut().filter(|_| !in_comment && !names_next_cue) {
            cue.has_speaker |= line.starts_with("<v");
            cue.lines.extend(Some(without_tags(line)?).filter(|line| !line.is_empty()));
        }
        starts_block = false;
    }
    match cue {
        Some(last) => add(&mut spoken, last, &mut previous),
        None if matches!(text.trim(), "" | "WEBVTT") => {}
        None => {
            let cause = "has no subtitles: no line is a timing such as `00:00:01,000 --> \
                         00:00:02,000`. If it is plain text, rename it to .txt";
            return Err(cause.into());
        }
    }
    Ok(Extracted::whole(String::new(), spoken))
}

/// Files that were joined have a U+FEFF in the middle.
fn trim(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Adds the cue's words, without those that it repeats from the end of the cue before.
fn add(spoken: &mut String, cue: Cue, previous: &mut Cue) {
    let text = cue.lines.join(" ");
    let is_rolling = cue.start - previous.end < PAUSE_SECONDS;
    let mut kept = previous.lines.len().saturating_sub(ROLLING_LINES)..previous.lines.len();
    let new = kept.find_map(|first| {
        // A line that rolls up may have lost its speaker.
        let shown = previous.lines[first..].join(" ");
        let unnamed = shown.split_once(": ").filter(|_| previous.has_speaker).map(|it| it.1);
        let rest = text.strip_prefix(&shown).or_else(|| text.strip_prefix(unnamed?))?;
        (is_rolling && (rest.is_empty() || rest.starts_with(' '))).then_some(rest)
    });
    let new = new.unwrap_or(&text).trim();
    if !new.is_empty() {
        spoken.extend([new, "\n"]);
    }
    *previous = cue;
}

/// The start and the end, in seconds, of a line such as `00:01,500 --> 00:03,000 align:start`.
fn timing(line: &str) -> Option<(f64, f64)> {
    let (start, rest) = line.split_once("->")?;
    Some((seconds(start.trim_end_matches('-').trim())?, seconds(rest.split_whitespace().next()?)?))
}

fn seconds(time: &str) -> Option<f64> {
    let is_time = time.contains(':') && time.bytes().all(|it| b"0123456789:.,".contains(&it));
    let mut parts = is_time.then(|| time.split(':'))?;
    parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.replace(',', ".").parse::<f64>().ok()?))
}

/// Takes out `<i>`, `<00:01.500>` and `{\an8}`, turns `<v Anna>` into `Anna: `, and decodes `&amp;`
/// and its like.
fn without_tags(line: &str) -> Result<String, Unreadable> {
    let line = replace_tags(&line.replace("\\N", " "), ('<', '>'), |inside| {
        let (name, rest) = inside.split_once([' ', '\t']).unwrap_or((inside, ""));
        let name = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        Some(match name.trim_matches('/') {
            "v" if !rest.trim().is_empty() => format!(" {}: ", rest.trim()),
            "s" | "del" | "strike" => STRUCK.into(),
            "sup" => "^".into(),
            "sub" => "~".into(),
            "br" => " ".into(),
            "rt" => if name == "rt" { "(" } else { ")" }.into(),
            "b" | "i" | "u" | "c" | "v" | "font" | "span" | "lang" | "ruby" => String::new(),
            _ => seconds(inside).map(|_| String::new())?,
        })
    });
    let mut text = replace_tags(&line, ('{', '}'), |inside| match inside {
        "\\s1" | "\\s0" => Some(STRUCK.into()),
        _ => inside.starts_with('\\').then(String::new),
    });
    if text.contains('&') {
        let escaped = std::mem::take(&mut text).replace('<', "&lt;");
        html::scan(escaped.as_bytes(), &mut |event, _| {
            if let Event::Text(decoded) = event {
                text.push_str(decoded);
            }
        })?;
    }
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Replaces each pair of brackets whose content is a tag with what `shown` gives for it.
fn replace_tags(
    line: &str,
    (open, close): (char, char),
    shown: impl Fn(&str) -> Option<String>,
) -> String {
    let mut pieces = line.split(open);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(close).and_then(|(inside, after)| Some((shown(inside)?, after))) {
            Some((shown, after)) => text.extend([shown.as_str(), after]),
            None => text.extend([open].into_iter().chain(piece.chars())),
        }
    }
    text
}
