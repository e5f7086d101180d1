//! How to connect Hermes: commands and a config that work as pasted, and the skill.

use std::io;
use std::path::Path;

use hermes_studio_server::startup::{self, Kernel};
use hermes_studio_server::tools;
use serde_json::Value;

use super::failure::{Failure, print};
use super::programs;
use super::terminal::{self, Style, harmless, harmless_json};

pub(super) const SKILL: &str = include_str!("SKILL.md");

/// Refuses a path that Hermes' config cannot carry unchanged.
pub(super) fn check_config_path(path: &Path) -> io::Result<&str> {
    let fault = match path.to_str() {
        None => "is not UTF-8",
        Some(text) if harmless(text) != text || text.contains(['\n', '\t']) => {
            "has a control character"
        }
        Some(text) if text.contains("${") => "has `${`, which Hermes takes for a variable",
        Some(text) => return Ok(text),
    };
    Err(io::Error::other(format!("the path {fault}; choose another")))
}

/// Prints the steps for the studio at this physical path, on this kernel.
pub(super) fn explain(root: &Path) -> Result<(), Failure> {
    let no_path =
        |error| Failure::Refused(format!("Cannot tell Hermes where this program is: {error}."));
    let binary = programs::commands().map_err(no_path)?;
    let server = programs::server().unwrap_or_else(|| binary.clone());
    let server = check_config_path(&server).map_err(no_path)?;
    let binary = check_config_path(&binary).map_err(no_path)?;
    let root = root.to_string_lossy();
    let mut arguments = vec!["--root", &root];
    arguments.extend(sandbox_option()?.into_iter().flatten());

    let (binary, folder) = (shell_quote(binary), skill_folder());
    let step = |what: &str, commands: &[String]| terminal::list(what, Style::Plain, commands);
    let setup = format!("{binary} setup {}", shell_quote(&root));
    step("Recommended: a Hermes profile with the studio's tools and no shell", &[setup])?;
    print(
        "\nOr add the studio to the Hermes that you have, in the three steps below. The sandbox\n\
         does not bind its other tools, and files from the chat need `--inbox`.",
    )?;

    let skill = [format!("mkdir -p {folder}"), format!("{binary} skill > {folder}/SKILL.md")];
    step("1. Give Hermes the skill that teaches it to work here", &skill)?;

    let words = Vec::from_iter(arguments.iter().map(|word| shell_quote(word))).join(" ");
    let add = format!("hermes mcp add studio --command {} --args {words}", shell_quote(server));
    step("2. Add the server, and answer Y to enable its tools", &[add])?;
    let words: Vec<_> = arguments.iter().map(|word| yaml_quote(word)).collect();
    print(format_args!(
        "\nOr put this in Hermes' config.yaml:\n\n\
         mcp_servers:\n  studio:\n    command: {}\n    args: [{}]",
        yaml_quote(server),
        words.join(", ")
    ))?;

    let count = tools::TOOLS.len();
    let check = format!("3. Check that Hermes finds the {count} tools, then start a new chat");
    step(&check, &["hermes mcp test studio".into()])
}

/// The option that the server needs on this kernel, if any. The owner is told why.
pub(super) fn sandbox_option() -> Result<Option<[&'static str; 2]>, Failure> {
    if startup::strict_works() {
        return Ok(None);
    }
    let heading = "This kernel lacks part of the sandbox, so the config has --sandbox best-effort";
    terminal::list(heading, Style::Warning, Kernel::probe().gaps)?;
    Ok(Some(["--sandbox", "best-effort"]))
}

/// Where Hermes looks for the skill, as a shell word.
fn skill_folder() -> String {
    let home = startup::hermes_home_variable().map(|home| shell_quote(&home.to_string_lossy()));
    home.unwrap_or("~/.hermes".into()) + "/skills/hermes-studio"
}

/// Quotes a word for sh, bash, zsh and fish. Only fish gives `\` a meaning inside quotes.
pub(super) fn shell_quote(word: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    if word.chars().all(is_bare) {
        return word.into();
    }
    let quote = |c: char| match c {
        '\'' | '\\' => format!("'\\{c}'"),
        _ => c.into(),
    };
    format!("'{}'", word.chars().map(quote).collect::<String>())
}

/// Quotes text for YAML. Every JSON string is also a YAML string.
pub(super) fn yaml_quote(text: &str) -> String {
    harmless_json(&Value::from(text).to_string())
}
