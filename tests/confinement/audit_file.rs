//! The generated tables of `policy/AUDIT.md`, each between `<!-- NAME -->` and `<!-- /NAME -->`.

const TEXT: &str = include_str!("../../policy/AUDIT.md");

pub(crate) fn section(name: &str) -> &'static str {
    &TEXT[span(TEXT, name)]
}

/// Whether this run is to rewrite the tables.
pub(crate) fn blessing() -> bool {
    std::env::var_os("HERMES_STUDIO_BLESS").is_some()
}

pub(crate) fn bless(name: &str, table: &str) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/policy/AUDIT.md");
    let mut text = std::fs::read_to_string(path).unwrap();
    text.replace_range(span(&text, name), table);
    std::fs::write(path, text).unwrap();
}

fn span(text: &str, name: &str) -> std::ops::Range<usize> {
    let (open, close) = (format!("<!-- {name} -->\n\n"), format!("\n<!-- /{name} -->"));
    text.find(&open).unwrap() + open.len()..text.find(&close).unwrap()
}
