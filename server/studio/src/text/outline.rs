//! The headings of a Markdown document, and the section that each one opens.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::lines;
use super::{front_matter, markdown};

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

/// Returns the first byte, the level and the title of each heading that starts its own line.
fn find_headings(text: &str) -> Vec<(usize, u8, String)> {
    let body = front_matter::split(text).1;
    let plain = markdown::plain(body);
    let heading = |(event, bytes): (Event<'_>, Range<usize>)| {
        let Event::Start(Tag::Heading { level, .. }) = event else { return None };
        let before = plain[..bytes.start].trim_end_matches(' ');
        let source = body[bytes].trim();
        let title = match source.rsplit_once(['\n', '\r']) {
            None => without_hashes(source).to_owned(),
            // Dashes below a table are a horizontal rule, not an underline.
            Some((above, _)) if lines(above).any(|it| it.1.trim().starts_with('|')) => return None,
            Some((above, _)) => Vec::from_iter(above.split_whitespace()).join(" "),
        };
        let start = text.len() - body.len() + before.len();
        (before.is_empty() || before.ends_with('\n')).then_some((start, level as u8, title))
    };
    Parser::new(&plain).into_offset_iter().filter_map(heading).collect()
}

/// The title of a line such as `## Title ##`, with any markup as it was written.
fn without_hashes(line: &str) -> &str {
    let title = line.trim_start_matches('#');
    let bare = title.trim_end_matches('#');
    if bare.ends_with(char::is_whitespace) { bare.trim() } else { title.trim() }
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
            "| a |\n|---|\n| b |\n---\n> # quoted\n- # listed\n",
            "text\n\n---\n***\n---\n",
        ] {
            assert_eq!(titles(&format!("{text}# End")), ["1 End"], "{text:?}");
        }
    }

    #[test]
    fn what_only_looks_like_a_block_hides_no_heading() {
        for text in
            ["---\n# A: b\n\n---\n", "<!-- open\n# A: b", "```x``` y\n# A: b", "<div>\n#\u{a0}A: b"]
        {
            assert_eq!(titles(text), ["1 A: b"], "{text:?}");
        }
    }
}
