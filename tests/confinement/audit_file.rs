//! The escape matrix of `policy/AUDIT.md`, between `<!-- matrix -->` and `<!-- /matrix -->`.

const TEXT: &str = include_str!("../../policy/AUDIT.md");

pub(crate) fn matrix() -> &'static str {
    &TEXT[span()]
}

/// Whether this run is to rewrite what is generated, rather than compare with it.
pub(crate) fn blessing() -> bool {
    std::env::var_os("HERMES_STUDIO_BLESS").is_some()
}

#[allow(dead_code, reason = "only the escape tests make the matrix")]
pub(crate) fn bless(table: &str) {
    let mut text = TEXT.to_owned();
    text.replace_range(span(), table);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/policy/AUDIT.md"), text).unwrap();
}

fn span() -> std::ops::Range<usize> {
    let open = "<!-- matrix -->\n\n";
    TEXT.find(open).unwrap() + open.len()..TEXT.find("\n<!-- /matrix -->").unwrap()
}
