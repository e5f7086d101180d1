//! `hermes-studio-mcp`: the MCP server alone.

mod entry;

use entry::main;
use hermes_studio_server::run;
