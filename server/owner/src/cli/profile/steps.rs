//! The steps that need a person, as commands that work as pasted.

use std::path::{Path, PathBuf};

use super::{DIGEST, NAME, installed, main_home, text};
use crate::cli::connect::shell_quote;
use crate::cli::failure::Failure;
use crate::cli::hermes::{self, read_config};
use crate::cli::terminal::{self, Style};

/// Which gateway serves the profile.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) enum Gateway {
    /// Its own, as in Hermes 0.19.
    Own,
    /// The main profile's. A newer Hermes refuses to start any other.
    Shared,
}

pub(in crate::cli) struct Steps {
    /// What must come before a command for it to find the right Hermes.
    pub(in crate::cli) prefix: String,
    installed: PathBuf,
    count: usize,
}

impl Steps {
    pub(in crate::cli) fn new(home: &Path) -> Result<Self, Failure> {
        let prefix = match main_home(None).is_ok_and(|default| default == home) {
            true => String::new(),
            false => format!("HERMES_HOME={} ", shell_quote(text(home)?)),
        };
        Ok(Self { prefix, installed: installed(home), count: 0 })
    }

    pub(in crate::cli) fn add(&mut self, what: &str, command: String) -> Result<(), Failure> {
        self.count += 1;
        terminal::list(&format!("{}. {what}", self.count), Style::Plain, [command])
    }

    /// Adds the steps that the profile still lacks. If the gateway is unknown, it shows both kinds.
    pub(in crate::cli) fn finish(mut self, gateway: Option<Gateway>) -> Result<(), Failure> {
        let token = hermes::variable(&self.installed, "TELEGRAM_BOT_TOKEN");
        let has_bot = token.is_some_and(|token| token.contains(':'));
        let jobs = hermes::text(&self.installed.join("cron/jobs.json")).unwrap_or_default();
        let has_job = jobs.contains(&format!("\"{DIGEST}\""));
        let model = read_config(&self.installed).unwrap_or_default()["model"].clone();
        let has_model =
            model.get("default").unwrap_or(&model).as_str().is_some_and(|it| !it.is_empty());

        let hermes = format!("{}hermes", self.prefix);
        let ours = |command: &str| format!("{hermes} -p {NAME} {command}");
        if !has_model {
            self.add("Choose a model", ours("model"))?;
        }
        if !has_bot {
            let what = "Enter the token of a new bot from @BotFather, and allow only your own id";
            self.add(what, ours("gateway setup"))?;
        }
        if !has_job {
            let what = "For a digest at 9:00, run this, and later send /sethome to the bot";
            let job = format!("'0 9 * * *' --no-agent --script {DIGEST} --deliver telegram");
            self.add(what, ours(&format!("cron create {job}")))?;
        }
        let shared = format!("{hermes} -p default gateway restart");
        let (what, command) = match gateway {
            Some(Gateway::Shared) => (
                "Restart the gateway that serves every profile, or `install` it if there is none",
                shared.clone(),
            ),
            _ if has_bot => ("Restart the gateway", ours("gateway restart")),
            _ => ("Start the gateway, or `install` it as a service", ours("gateway run")),
        };
        self.add(what, command)?;
        let otherwise = gateway.is_none().then_some(shared);
        terminal::list("A newer Hermes refuses that, and takes this", Style::Plain, otherwise)
    }
}
