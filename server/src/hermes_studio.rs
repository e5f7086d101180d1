//! `hermes-studio`: the owner's commands, and the MCP server.

mod entry;

use entry::main;
use hermes_studio_owner::run;
