//! `setup`: `init`, `profile`, Hermes' own installer and `doctor` in one command.
//!
//! It is never confined, because a confined process can start no program, and a child would
//! inherit the sandbox. So it opens nothing that the server can write: it parses only Hermes' files
//! and `studio.toml`, and leaves the projects to `doctor`, a child that confines itself.
#![allow(clippy::disallowed_methods, reason = "it is not confined, and starts two programs")]

mod merge;
mod upgrade;

use std::fs::DirBuilder;
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use hermes_studio_core::Zone;
use hermes_studio_server::startup;
use nix::unistd::geteuid;

use self::upgrade::Existing;
use super::connect::shell_quote;
use super::failure::Failure;
use super::global::Global;
use super::hermes::{read_config, text, variable};
use super::init::Init;
use super::profile::steps::{Gateway, Steps};
use super::profile::{self, Contents, folder};
use super::terminal::{self, Style};

const ZONE_VARIABLE: &str = "HERMES_TIMEZONE";

#[derive(clap::Args)]
pub(super) struct Setup {
    #[command(flatten)]
    init: Init,
    /// Hermes' home [default: $HERMES_HOME, or ~/.hermes]
    #[arg(long, value_name = "DIR")]
    hermes_home: Option<PathBuf>,
}

impl Setup {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let user = geteuid();
        global.require_writes("`setup` writes files")?;
        // Hermes must be able to use all that is made, so its user comes before the studio's.
        let named = self.init.folder(global);
        startup::become_owner(&profile::main_home(self.hermes_home.as_deref())?)?;
        startup::become_owner(&named)?;
        let home = profile::main_home(self.hermes_home.as_deref())?;
        let installed = profile::installed(&home);
        let existing = Existing::find(&installed, &named)?;
        let zone = self.init.timezone.clone().or_else(|| known_zone(&installed, &home, &named));
        let root = self.init.make(global, zone.as_ref())?;
        upgrade::drop_unedited_rules(&root)?;

        let mut steps = Steps::new(&home)?;
        // The command came with the shared gateway. `--version` would look for updates online.
        let gateway = match hermes(&home, &["gateway", "migrate", "--help"]).output() {
            Ok(output) if output.status.success() => Gateway::Shared,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let root = shell_quote(&root.to_string_lossy());
                let again = format!("{}hermes-studio setup {root}", steps.prefix);
                steps.add("Install Hermes or put it on PATH, then run this again", again)?;
                steps.finish(None)?;
                let message = "There is no `hermes` on PATH, so the profile was not installed.";
                return Err(Failure::Refused(message.into()));
            }
            _ => Gateway::Own,
        };

        let mut inboxes = Vec::from_iter(existing.iter().flat_map(|it| it.option("--inbox")));
        inboxes.extend(global.inboxes.iter().cloned());
        let contents = Contents::new(&root, &home, &inboxes, zone.as_ref())?;
        install(&home, &contents, existing)?;
        terminal::heading(&format!("The profile is in {}", installed.display()))?;

        let [program, arguments @ ..] = profile::doctor(&root, &home)?;
        let report = succeed("The check", Command::new(program).args(arguments))?;
        for line in report.lines().filter(|line| line.starts_with("Warning: ")) {
            terminal::say(Style::Warning, line)?;
        }
        terminal::say(Style::Good, "All checks passed.")?;
        if user != geteuid() {
            let how = format!("`docker exec -it -u {} CONTAINER`", geteuid());
            let line = format!("Take the next steps as Hermes' user, not as root: {how}.");
            terminal::say(Style::Warning, &line)?;
        }
        steps.finish(Some(gateway))
    }
}

fn install(home: &Path, contents: &Contents, existing: Option<Existing>) -> Result<(), Failure> {
    // Hermes records the source for `profile update`, so it must not be a name that others can take.
    let stage = DirBuilder::new().mode(0o700).recursive(true).create(home);
    let stage = stage.and_then(|()| tempfile::tempdir_in(home)).map_err(cannot_write(home))?;
    let files = folder::write(stage.path(), contents)?;
    if let Some(existing) = existing {
        return existing.upgrade(stage.path(), &files);
    }
    let mut install = hermes(home, &["profile", "install", "--yes"]);
    succeed("`hermes profile install`", install.arg(stage.path())).map(drop)
}

/// The zone that the profile has already, or else the main Hermes, or else the studio.
fn known_zone(installed: &Path, home: &Path, root: &Path) -> Option<Zone> {
    let configured = |home| Some(read_config(home).ok()?["timezone"].as_str()?.to_owned());
    let settings = text(&root.join("studio.toml")).unwrap_or_default().parse::<toml::Table>();
    let names = [
        configured(installed),
        variable(installed, ZONE_VARIABLE),
        variable(home, ZONE_VARIABLE),
        std::env::var(ZONE_VARIABLE).ok(),
        configured(home),
        settings.ok().and_then(|it| Some(it.get("timezone")?.as_str()?.to_owned())),
    ];
    let name = names.into_iter().flatten().find(|it| !it.trim().is_empty())?;
    let warn = |cause: &_| startup::log(format_args!("warning: Hermes' zone is not used. {cause}"));
    Zone::parse("timezone", &name).inspect_err(warn).ok()
}

fn hermes(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("hermes");
    // After root has become another user, `HOME` and the current folder may be closed to it.
    command.args(arguments).current_dir("/").env("HERMES_HOME", home);
    command.envs(startup::home().map(|home| ("HOME", home)));
    command
}

/// Runs a program, and gives its output. If it fails, all that it printed is the message.
fn succeed(what: &str, command: &mut Command) -> Result<String, Failure> {
    let failed = |cause: String| Failure::Refused(format!("{what} failed:\n{}", cause.trim()));
    let output = command.output().map_err(|error| failed(error.to_string()))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(printed) } else { Err(failed(printed)) }
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Refused(format!("Cannot write in {}: {error}.", path.display()))
}
