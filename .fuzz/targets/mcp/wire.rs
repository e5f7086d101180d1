//! The pure part of the transport.

#[path = "../../../server/src/mcp/wire/decode.rs"]
pub(crate) mod decode;
#[path = "../../../server/src/mcp/wire/frame.rs"]
pub(crate) mod frame;
#[path = "../../../server/src/mcp/wire/scan.rs"]
pub(crate) mod scan;

pub(crate) use scan::{Extent, count_values};
