//! The saved escape matrix, which `policy/AUDIT.md` explains.

/// A line of headings, then a line for each attempt.
pub(crate) const MATRIX: &str = include_str!("escapes.txt");

/// Whether this run is to rewrite what is generated, rather than compare with it.
pub(crate) fn blessing() -> bool {
    std::env::var_os("HERMES_STUDIO_BLESS").is_some()
}
