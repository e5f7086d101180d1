//! Which of Hermes' toolsets take the agent around the sandbox, as of Hermes 0.19. `connections`
//! is newer, and an upgrade adds it to every list unless it is disabled by name.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

/// Every key of `platform_toolsets`. `cron` stands for scheduled jobs.
#[rustfmt::skip]
pub const PLATFORMS: &[&str] = &[
    "cli", "telegram", "cron", "api_server", "bluebubbles", "dingtalk", "discord", "email",
    "feishu", "google_chat", "homeassistant", "irc", "line", "matrix", "mattermost",
    "msgraph_webhook", "ntfy", "photon", "qqbot", "raft", "relay", "signal", "simplex", "slack",
    "sms", "teams", "webhook", "wecom", "wecom_callback", "weixin", "whatsapp", "whatsapp_cloud",
    "yuanbao",
];

/// The toolsets that reach the disk or the network, each with what it lets the agent do.
pub const RISKY: &[(&str, &str)] = &[
    ("terminal", "run any command"),
    ("file", "read and write any file"),
    ("code_execution", "run any code"),
    ("computer_use", "control the desktop"),
    ("browser", "open any address in a browser"),
    ("cronjob", "schedule scripts, and jobs that have other tools"),
    ("delegation", "start other agents"),
    ("kanban", "hand work to other profiles"),
    ("skills", "rewrite its own instructions"),
    ("project", "move its work to another folder"),
    ("web", "fetch any address"),
    ("search", "send text to a search engine"),
    ("x_search", "send text to a search engine"),
    ("vision", "read any picture on the disk, and fetch any address"),
    ("video", "read any video on the disk, and fetch any address"),
    ("image_gen", "send text and pictures to a generator"),
    ("video_gen", "send text and pictures to a generator"),
    ("tts", "send text to a speech service, and write a sound file"),
    ("connections", "reach mail, Notion and local MCP servers"),
    ("homeassistant", "control the devices of a home"),
    ("spotify", "act in another service"),
    ("discord", "act in another service"),
    ("discord_admin", "act in another service"),
    ("yuanbao", "act in another service"),
    ("feishu_doc", "act in another service"),
    ("feishu_drive", "act in another service"),
];

/// The name in a platform's list that turns every MCP server off.
const NO_MCP: &str = "no_mcp";

/// The one toolset that the profile has beside the server.
pub const CHOSEN: &str = "clarify";

/// The toolsets that reach only the chat and Hermes' own records.
const HARMLESS: [&str; 6] =
    ["clarify", "todo", "memory", "session_search", "context_engine", NO_MCP];

/// What a platform's own composite, such as `hermes-telegram`, turns on.
#[rustfmt::skip]
const PLATFORM_DEFAULT: &[&str] = &[
    "terminal", "file", "code_execution", "computer_use", "browser", "cronjob", "delegation",
    "skills", "web", "vision", "image_gen", "tts",
];

/// The parts of a Hermes config that decide which tools the agent has.
#[derive(Debug, Default)]
pub struct Config {
    /// `platform_toolsets`.
    pub platforms: BTreeMap<String, Vec<String>>,
    /// `agent.disabled_toolsets`, which overrides the rest.
    pub disabled: Vec<String>,
    /// The top-level `toolsets`. Only `kanban` has an effect there.
    pub everywhere: Vec<String>,
    /// The enabled MCP servers, each with whether it is this program.
    pub servers: BTreeMap<String, bool>,
    /// Whether it is the studio's own profile, which chose no toolset but [`CHOSEN`].
    pub is_profile: bool,
}

/// Something that the sandbox does not bind.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bypass {
    /// The toolset at this position of [`RISKY`].
    Toolset(usize),
    /// Another MCP server.
    Server(String),
    /// A toolset that these tables lack, such as a plugin's.
    Unknown(String),
    /// A harmless toolset that the profile did not choose.
    Unchosen(String),
}

/// Every bypass that is on, with the platforms that have it.
pub fn bypasses(config: &Config) -> BTreeMap<Bypass, BTreeSet<&str>> {
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    let listed = config.platforms.keys().map(String::as_str);
    for platform in PLATFORMS.iter().copied().chain(listed) {
        for name in config.enabled(platform) {
            if let Some(bypass) = config.judge(&name) {
                found.entry(bypass).or_default().insert(platform);
            }
        }
    }
    found
}

impl Config {
    /// The toolsets and servers that a platform has, with composites taken apart.
    fn enabled(&self, platform: &str) -> Vec<String> {
        let default = vec![format!("hermes-{platform}")];
        let listed = self.platforms.get(platform).unwrap_or(&default);
        let mut names: Vec<_> = listed.iter().flat_map(|name| self.parts(name)).collect();
        if listed.iter().any(|name| name == NO_MCP) {
            names.retain(|name| !self.servers.contains_key(name));
        } else if !listed.iter().any(|name| self.servers.contains_key(name)) {
            // A list that names no server gets them all.
            names.extend(self.servers.keys().cloned());
        }
        names.extend(self.everywhere.iter().filter(|name| *name == "kanban").cloned());
        names.retain(|name| !self.disabled.contains(name));
        names
    }

    fn parts(&self, name: &str) -> Vec<String> {
        let server = name.strip_prefix("mcp-").unwrap_or(name);
        let parts = match name {
            _ if self.servers.contains_key(server) => vec![server],
            "all" | "*" => {
                let servers = self.servers.keys().map(String::as_str);
                RISKY.iter().map(|(name, _)| *name).chain(servers).collect()
            }
            "debugging" => vec!["terminal", "file", "web"],
            "safe" => vec!["web", "vision", "image_gen"],
            "hermes-webhook" => vec!["web", "vision"],
            "coding" => vec![
                "terminal",
                "file",
                "code_execution",
                "browser",
                "delegation",
                "skills",
                "web",
                "vision",
            ],
            _ if name.starts_with("hermes-") => PLATFORM_DEFAULT.into(),
            _ => vec![name],
        };
        parts.into_iter().map(String::from).collect()
    }

    fn judge(&self, name: &str) -> Option<Bypass> {
        if let Some(position) = RISKY.iter().position(|(risky, _)| *risky == name) {
            return Some(Bypass::Toolset(position));
        }
        match self.servers.get(name) {
            Some(true) => None,
            Some(false) => Some(Bypass::Server(name.into())),
            None if !HARMLESS.contains(&name) => Some(Bypass::Unknown(name.into())),
            None => (self.is_profile && ![CHOSEN, NO_MCP].contains(&name))
                .then(|| Bypass::Unchosen(name.into())),
        }
    }
}
