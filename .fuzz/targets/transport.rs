//! The pure part of the transport.

#[path = "../../server/mcp/src/wire/decode.rs"]
pub(crate) mod decode;
#[path = "../../server/mcp/src/wire/frame.rs"]
pub(crate) mod frame;
#[path = "../../server/mcp/src/wire/scan.rs"]
pub(crate) mod scan;

