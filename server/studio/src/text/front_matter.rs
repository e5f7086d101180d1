//! Front matter as people write it, which is often not valid YAML.
//!
//! It is read line by line and cannot fail: `title: Свет: основы` is a title with a colon.

use super::lines::lines;

/// The top-level fields that have a value, in order, each with its name in lowercase.
/// A list or a value of several lines is joined into one line.
pub(crate) type Fields = Vec<(String, String)>;

/// Splits `text` into its front matter, between `---` or `+++` lines, and its body.
///
/// A block that is never closed, or that starts with prose, stays in the body.
pub(crate) fn split(text: &str) -> (Fields, &str) {
    parse(text).unwrap_or((Fields::new(), text))
}

fn parse(text: &str) -> Option<(Fields, &str)> {
    let mut rest = text.trim_start();
    let mut lines = lines(rest).map(|(_, line)| line);
    let opening = lines.next()?;
    let (fence, separators): (_, &[char]) = match opening.trim_end() {
        "+++" => ('+', &['=']),
        line if is_fence(line, '-') => ('-', &[':', '：']),
        _ => return None,
    };
    rest = &rest[opening.len()..];
    let mut fields = Fields::new();
    let (mut margin, mut commented) = (None, false);
    for line in lines {
        rest = &rest[line.len()..];
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        let nested = margin.is_some_and(|margin| indent > margin);
        if !nested && (is_fence(content, fence) || content == "...") {
            // A block with only `#` lines is a heading between two horizontal rules.
            if fields.is_empty() && commented {
                return None;
            }
            let fields = fields.into_iter().map(|(key, value)| (key, unquote(&value)));
            return Some((fields.filter(|(_, value)| !value.is_empty()).collect(), rest));
        }
        if content.is_empty() || (!nested && content.starts_with('#')) {
            commented |= !content.is_empty();
        } else if let Some(field) = field(content, separators).filter(|_| !nested) {
            margin.get_or_insert(indent);
            fields.push(field);
        } else {
            continue_value(&mut fields.last_mut()?.1, content);
        }
    }
    None
}

fn is_fence(line: &str, mark: char) -> bool {
    line.len() >= 3 && line.chars().all(|c| c == mark)
}

fn field(line: &str, separators: &[char]) -> Option<(String, String)> {
    let (key, value) = line.split_once(separators)?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.split_whitespace().count() <= 3;
    let value = match value.trim() {
        "|" | "|-" | "|+" | ">" | ">-" | ">+" | "~" | "null" => "",
        value => value,
    };
    is_name.then(|| (key.to_lowercase(), value.to_owned()))
}

fn continue_value(value: &mut String, line: &str) {
    let (separator, more) = line.strip_prefix("- ").map_or((" ", line), |item| (", ", item));
    if !value.is_empty() {
        value.push_str(separator);
    }
    value.push_str(more.trim());
}

/// Removes the quotes around a whole value, and a comment after them. Other values are unchanged.
fn unquote(value: &str) -> String {
    let is_end = |rest: &str| rest.is_empty() || rest.trim_start().starts_with('#');
    let mut stream = serde_json::Deserializer::from_str(value).into_iter::<String>();
    if let Some(Ok(text)) = stream.next()
        && is_end(&value[stream.byte_offset()..])
    {
        return text;
    }
    for quote in ['"', '\''] {
        if let Some((inner, rest)) = value.strip_prefix(quote).and_then(|v| v.rsplit_once(quote))
            && is_end(rest)
            && !inner.replace("''", "").contains(quote)
        {
            return inner.replace("''", "'");
        }
    }
    value.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
        Some(fields.iter().find(|field| field.0 == key)?.1.as_str())
    }

    #[test]
    fn the_title_is_read_however_it_is_written() {
        for text in [
            "---\ntitle: Свет: основы\n---\nBody",
            "---\r\ntitle: Свет: основы\r\n---\r\nBody",
            "---\rtitle: Свет: основы\r---\rBody",
            "\n\n--- \n# note\nTitle :\t\"Свет: основы\" # note\n\n----\nBody",
            "---\n  title: 'Свет: основы'\n  tags: [a, b\n...\nBody",
            "---\nseo:\n  title: other\ntitle: >-\n  Свет:\n  основы\n---\nBody",
            "---\ntitle:Свет: основы\nstray words\u{a0}here: 1\n---\nBody",
            "+++\ntitle = \"Свет: основы\"\n+++\nBody",
        ] {
            let (fields, body) = split(text);
            assert_eq!((value(&fields, "title"), body), (Some("Свет: основы"), "Body"), "{text:?}");
        }
    }

    #[test]
    fn values_keep_their_words() {
        let (fields, _) =
            split("---\ntags:\n- свет\n- a: b\nq: \"A\" and \"B\"\nn: Part #2\n---\n");
        assert_eq!(value(&fields, "tags"), Some("свет, a: b"));
        assert_eq!(value(&fields, "q"), Some("\"A\" and \"B\""));
        assert_eq!(value(&fields, "n"), Some("Part #2"));
    }

    #[test]
    fn text_between_rules_stays_in_the_body() {
        for text in
            ["---\nJust prose.\n---\nMore", "---\n# Heading\n---\n", "---\ntitle: open", "", "---"]
        {
            assert_eq!(split(text), (Fields::default(), text));
        }
    }
}
