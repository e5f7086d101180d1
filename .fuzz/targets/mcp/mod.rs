//! The server's parsers, under the module paths that they expect.

#[path = "../../../server/src/mcp/reply.rs"]
pub(crate) mod reply;
#[path = "../../../server/src/mcp/text.rs"]
pub(crate) mod text;
#[path = "../../../server/src/mcp/tools/mod.rs"]
pub(crate) mod tools;
pub(crate) mod wire;
