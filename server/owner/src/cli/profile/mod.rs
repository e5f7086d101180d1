//! `profile`: writes a Hermes profile in which the agent has the studio's tools and no shell.
#![allow(clippy::disallowed_methods, reason = "it is not confined, and reads nothing of a studio")]

mod config;
pub(super) mod folder;
pub(super) mod steps;

use std::io;
use std::path::{Component, Path, PathBuf};

use hermes_studio_core::Zone;
use hermes_studio_policy::confine::hermes::{self, DEFAULT_HOME, PROFILES};
use hermes_studio_server::startup::{self, locate, physical};

use self::steps::Steps;
use super::connect::{self, check_config_path, shell_quote};
use super::failure::Failure;
use super::global::Global;
use super::programs::{self, COMMANDS, SERVER};
use super::terminal::{self, Style};

/// The name of the profile, and of the server in it. The skill relies on the second.
pub(super) const NAME: &str = "studio";
/// Where the profile keeps the programs. Hermes would not install a folder named `bin`.
pub(super) const PROGRAMS: &str = "server";

/// The script that a scheduled job runs. The profile has no `cron/` folder for the job itself,
/// because Hermes would put that in place of the owner's.
const DIGEST: &str = "digest.sh";

#[derive(clap::Args)]
pub(super) struct Profile {
    /// A new or empty folder to write the profile in
    #[arg(value_hint = clap::ValueHint::DirPath)]
    out: PathBuf,
    /// The home of the Hermes that will install it [default: $HERMES_HOME, or ~/.hermes]
    #[arg(long, value_name = "DIR")]
    hermes_home: Option<PathBuf>,
}

impl Profile {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        global.require_writes("`profile` writes files")?;
        let (_, root) = startup::pin_root(&global.owner_root()?)?;
        let home = main_home(self.hermes_home.as_deref())?;
        let out = absolute(&self.out)?;
        check_out(&out, &root, &installed(&home))?;
        let contents = Contents::new(&root, &home, &global.inboxes, None)?;
        let out_text = text(&out)?;
        folder::write(&out, &contents)?;

        terminal::say(Style::Bold, &format!("The profile is in {out_text}"))?;
        if let Some(warning) = startup::looks_public(&root) {
            startup::log(format_args!("warning: {warning}"));
        }
        let mut steps = Steps::new(&home)?;
        let install =
            format!("{}hermes profile install {} --yes", steps.prefix, shell_quote(out_text));
        steps.add("Install it. After that, the folder can be deleted", install)?;
        let doctor = doctor(&root, &home)?.map(|word| shell_quote(&word)).join(" ");
        steps.add("Check it", doctor)?;
        steps.finish(None)
    }
}

/// What differs from one profile to another.
pub(super) struct Contents {
    config: String,
    digest: String,
    server: Option<PathBuf>,
}

impl Contents {
    pub(super) fn new(
        root: &Path,
        home: &Path,
        more_inboxes: &[PathBuf],
        zone: Option<&Zone>,
    ) -> Result<Self, Failure> {
        let (root_text, installed) = (text(root)?, installed(home));
        // Without that list, a `MEDIA:` line could send any file that Hermes can read.
        if root_text.contains([',', ':']) {
            return Err(Failure::CannotStart(format!(
                "{root_text} has a comma or a colon, which Hermes' list of folders that it may send \
                 from cannot carry. Rename the folder."
            )));
        }
        // A chat that the main gateway routes to the profile leaves its uploads in the main home.
        let homes = [&*installed, home].into_iter();
        let mut inboxes: Vec<_> =
            homes.flat_map(|home| hermes::inboxes(home, Path::is_dir)).collect();
        for inbox in more_inboxes {
            let inbox = absolute(inbox)?;
            if !inboxes.contains(&inbox) {
                inboxes.push(inbox);
            }
        }
        startup::check_inboxes(root, &inboxes)?;
        let mut arguments = vec![["--root", root_text]];
        for inbox in &inboxes {
            arguments.push(["--inbox", text(inbox)?]);
        }
        arguments.extend(connect::sandbox_option()?);
        if let Some(folder) = unsent_ancestor(root) {
            startup::log(format_args!(
                "warning: Hermes sends no file from {folder} unless its gateway's config allows it, so \
                 a package in {root_text} may not reach the chat. Move the studio elsewhere."
            ));
        }

        let (server, programs) = (programs::server(), installed.join(PROGRAMS));
        let command = programs.join(if server.is_some() { SERVER } else { COMMANDS });
        let config = config::config(text(&command)?, &arguments, root_text, zone);
        let commands = shell_quote(text(&programs.join(COMMANDS))?);
        let zone =
            zone.map(|zone| format!("TZ={} ", shell_quote(&zone.to_string()))).unwrap_or_default();
        let digest = format!("{zone}exec {commands} digest --root {}\n", shell_quote(root_text));
        Ok(Self { config, digest, server })
    }
}

/// The profile's own home, once the Hermes in `home` has installed it.
pub(super) fn installed(home: &Path) -> PathBuf {
    home.join(PROFILES).join(NAME)
}

/// The command that checks an installed profile, with the program that it holds.
pub(super) fn doctor(root: &Path, home: &Path) -> Result<[String; 6], Failure> {
    let installed = installed(home);
    let program = installed.join(PROGRAMS).join(COMMANDS);
    let words =
        [text(&program)?, "doctor", "--root", text(root)?, "--hermes-home", text(&installed)?];
    Ok(words.map(String::from))
}

/// The home in which Hermes installs profiles. Run in a profile, it still uses the main one.
pub(super) fn main_home(given: Option<&Path>) -> Result<PathBuf, Failure> {
    let default = || Some(startup::home()?.join(DEFAULT_HOME));
    let home = given.map(Path::to_owned).or_else(startup::hermes_home_variable).or_else(default);
    let home = absolute(&home.ok_or_else(|| {
        Failure::cannot_start("Cannot tell where Hermes' home is. Pass `--hermes-home DIR`.")
    })?)?;
    locate(&home).map_err(cannot_use(&home))?;
    Ok(hermes::main_home_of(&home).unwrap_or(&home).into())
}

fn check_out(out: &Path, root: &Path, installed: &Path) -> Result<(), Failure> {
    let location = locate(out).map_err(cannot_use(out))?;
    for (folder, what) in [
        (root, "the studio, where the server might change it"),
        (installed, "the folder that Hermes will install it to"),
    ] {
        if locate(folder).is_ok_and(|folder| folder.holds(&location)) {
            let out = out.display();
            return Err(Failure::CannotStart(format!("{out} is in {what}. Name another folder.")));
        }
    }
    Ok(())
}

/// Links are kept where possible, because Hermes keeps them in the paths that it gives the model.
fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    let climbs = path.components().any(|part| part == Component::ParentDir);
    let absolute = if climbs { physical(path) } else { std::path::absolute(path) };
    Ok(absolute.map_err(cannot_use(path))?.components().collect())
}

fn text(path: &Path) -> Result<&str, Failure> {
    check_config_path(path).map_err(cannot_use(path))
}

fn cannot_use(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::CannotStart(format!("Cannot use {path:?}: {error}."))
}

/// Folders from which Hermes sends no file unless its config allows them.
const NOT_SENT: [&str; 5] = ["/etc", "/var/lib", "/var/log", "/var/run", "/boot"];

/// The folder above `root` from which Hermes would not send a package, if there is one.
fn unsent_ancestor(root: &Path) -> Option<&'static str> {
    NOT_SENT.into_iter().find(|folder| root.starts_with(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hermes_sends_nothing_from_a_system_folder() {
        let roots = ["/etc/studio", "/var/lib/a/b", "/var/library", "/opt/data/studio"];
        let found = roots.map(|root| unsent_ancestor(root.as_ref()));
        assert_eq!(found, [Some("/etc"), Some("/var/lib"), None, None]);
    }
}
