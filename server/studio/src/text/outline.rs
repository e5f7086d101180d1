//! The headings of a Markdown document, and the section that each one opens.

use std::ops::Range;

use super::front_matter;
use super::lines::lines;

/// A heading and its section.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Heading {
    /// From 1 to 6.
    pub(crate) level: u8,
    /// The heading's text on one line, without its marks.
    pub(crate) title: String,
    /// Where the heading starts, in Unicode scalars.
    pub(crate) offset: usize,
    /// The bytes from the heading to the end of its section, subsections included.
    pub(crate) bytes: Range<usize>,
}

/// Lists the `#` and the underlined headings in order. Front matter, fenced
/// code and comments hold none. Lines may end in LF, CRLF or CR.
pub(crate) fn outline(text: &str) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut counted, mut offset) = (0, 0);
    for (start, level, title) in find_headings(text) {
        while let Some(closed) = open.pop_if(|index| headings[*index].level >= level) {
            headings[closed].bytes.end = start;
        }
        offset += text[counted..start].chars().count();
        counted = start;
        open.push(headings.len());
        headings.push(Heading { level, title, offset, bytes: start..text.len() });
    }
    headings
}

/// The Markdown block that is still open after the lines read so far.
#[derive(Clone, Copy)]
enum Block {
    None,
    /// Plain text from this byte on, which an underline would make a heading.
    Paragraph(usize),
    /// A list, quote or table. Dashes below it are a horizontal rule, not an underline.
    Other,
    Fence(char, usize),
    Comment,
}

/// Returns the first byte, the level and the title of each heading.
fn find_headings(text: &str) -> Vec<(usize, u8, String)> {
    let body = text.len() - front_matter::split(text).1.len();
    let last_comment_end = text.rfind("-->");
    let mut found = Vec::new();
    let mut block = Block::None;
    for (start, raw) in lines(text).skip_while(|(start, _)| *start < body) {
        let line = raw.trim();
        let indented = raw.starts_with("    ") || raw.trim_start_matches(' ').starts_with('\t');
        block = match block {
            Block::Fence(mark, length) => {
                let closes = !indented && line.len() >= length && line.chars().all(|c| c == mark);
                if closes { Block::None } else { block }
            }
            Block::Comment if line.contains("-->") => Block::None,
            Block::Comment => block,
            _ if line.is_empty() => Block::None,
            _ if indented => block,
            _ if line.starts_with("<!--") => {
                // A comment that is never closed hides nothing.
                let spans = !line.contains("-->") && last_comment_end > Some(start);
                if spans { Block::Comment } else { Block::None }
            }
            _ => match (hash_heading(line), block, underline_level(line)) {
                (Some((level, title)), ..) => {
                    found.push((start, level, title.to_owned()));
                    Block::None
                }
                (None, Block::Paragraph(from), Some(level)) => {
                    let words: Vec<_> = text[from..start].split_whitespace().collect();
                    found.push((from, level, words.join(" ")));
                    Block::None
                }
                _ => block_after(block, start, line),
            },
        };
    }
    found
}

fn block_after(block: Block, start: usize, line: &str) -> Block {
    let run = |mark| line.chars().take_while(|c| *c == mark).count();
    let only = |mark| line.chars().all(|c| c == mark || c == ' ');
    match block {
        _ if run('~') >= 3 => Block::Fence('~', run('~')),
        _ if run('`') >= 3 && !line[run('`')..].contains('`') => Block::Fence('`', run('`')),
        _ if line.len() >= 3 && ['-', '*', '_'].into_iter().any(only) => Block::None,
        _ if line.starts_with(['>', '|']) || is_list_item(line) => Block::Other,
        Block::None => Block::Paragraph(start),
        _ => block,
    }
}

/// Parses a line such as `## Title` into its level and title.
fn hash_heading(line: &str) -> Option<(u8, &str)> {
    let rest = line.trim_start_matches('#');
    let level = u8::try_from(line.len() - rest.len()).ok()?;
    if !(1..=6).contains(&level) || rest.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let bare = rest.trim_end_matches('#');
    let closed = bare.ends_with(char::is_whitespace);
    Some((level, if closed { bare } else { rest }.trim()))
}

fn underline_level(line: &str) -> Option<u8> {
    [(b'=', 1), (b'-', 2)]
        .into_iter()
        .find_map(|(mark, level)| line.bytes().all(|byte| byte == mark).then_some(level))
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    unnumbered
        .strip_prefix(marks)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(text: &str) -> Vec<String> {
        let show = |heading: Heading| format!("{} {}", heading.level, heading.title);
        outline(text).into_iter().map(show).collect()
    }

    #[test]
    fn a_part_runs_through_its_subsections_with_any_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let text =
                "я界🎬\n# Мир\nа\n### Вера ##\nб\n\nРека\nи мост\n---\nв\n# C#".replace('\n', end);
            assert_eq!(titles(&text), ["1 Мир", "3 Вера", "2 Река и мост", "1 C#"]);
            let parts: Vec<_> = outline(&text)
                .into_iter()
                .map(|heading| {
                    let from_offset: String = text.chars().skip(heading.offset).collect();
                    assert_eq!(from_offset, text[heading.bytes.start..]);
                    text[heading.bytes].replace(end, "|")
                })
                .collect();
            let world = "# Мир|а|### Вера ##|б||Река|и мост|---|в|";
            assert_eq!(parts, [world, "### Вера ##|б||", "Река|и мост|---|в|", "# C#"]);
        }
    }

    #[test]
    fn what_only_looks_like_a_heading_is_none() {
        for text in [
            "---\ntitle: Свет\n# note\n---\n",
            "````\n```\n# code\n````\n",
            "~~~md\n# code\n```\n# more\n~~~\n",
            "<!--\n# hidden\n-->\n",
            "#хэштег\n####### seven\n\n    # indented\n",
            "- item\n---\n1. item\nlazy\n---\n> quote\n---\n",
            "text\n\n---\n***\n---\n",
        ] {
            assert_eq!(titles(&format!("{text}# End")), ["1 End"], "{text:?}");
        }
    }

    #[test]
    fn what_only_looks_like_a_block_hides_no_heading() {
        for text in ["---\n# A: b\n\n---\n", "<!-- open\n# A: b", "```x``` y\n# A: b"] {
            assert_eq!(titles(text), ["1 A: b"], "{text:?}");
        }
    }
}
