//! `call`: one tool call, through the same arguments, confinement and reply as the server's.
//! It cannot ask the owner, so a call that needs their answer is refused as `unsupported`.

use std::io::Read;

use hermes_studio_core::{limits, ops, reply};
use hermes_studio_policy::Access;
use hermes_studio_server::Extent;
use hermes_studio_server::tools;
use serde_json::{Map, Value};

use super::failure::{Failure, print};
use super::global::Global;

#[derive(clap::Args)]
pub(super) struct Call {
    /// The tool's name, such as studio_status
    tool: String,
    /// Its arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON|-", default_value = "{}")]
    arguments: String,
}

impl Call {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let tool = tools::named(&self.tool).map_err(Failure::CannotStart)?;
        let studio = global.open(Access::ReadWrite)?;
        let arguments = parse(self.arguments)
            .map_err(|why| Failure::CannotStart(format!("The arguments {why}.")))?;
        let outcome = tool
            .arguments(arguments)
            .and_then(|given| ops::wait_for_lock(|| tool.run(&studio, &given, None)?.unasked()))
            .map(|(result, _)| result);
        let refused = outcome.is_err();
        print(super::terminal::harmless_json(&reply::render(outcome)))?;
        if refused { Err(Failure::Refused(String::new())) } else { Ok(()) }
    }
}

fn parse(mut text: String) -> Result<Map<String, Value>, String> {
    if text == "-" {
        let mut bytes = Vec::new();
        let mut input = std::io::stdin().take(limits::REQUEST_BYTES as u64 + 1);
        (input.read_to_end(&mut bytes)).map_err(|error| format!("cannot be read: {error}"))?;
        if bytes.len() > limits::REQUEST_BYTES {
            return Err(format!("pass the limit of {} bytes", limits::REQUEST_BYTES));
        }
        text = String::from_utf8(bytes).map_err(|error| format!("are not UTF-8: {error}"))?;
    }
    if let Some(excess) = Extent::of(&text).excess() {
        return Err(format!("have {excess}"));
    }
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err("must be a JSON object".into()),
        Err(error) => Err(format!("are not valid JSON: {error}")),
    }
}
