//! The server's parsers, under the module paths that they expect.

#[path = "../../../server/src/mcp/spelling.rs"]
pub(crate) mod spelling;
#[path = "../../../server/src/mcp/tools/mod.rs"]
pub(crate) mod tools;
pub(crate) mod wire;
