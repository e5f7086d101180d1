//! What in a Hermes config takes the agent around the sandbox.

use super::{Bypass, Config, PLATFORMS, RISKY, bypasses};

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// A config with two servers, in which Telegram has this list and the rest have only the studio.
fn with_telegram(list: &str) -> Config {
    let mut config = Config::default();
    config.servers.extend([("studio".into(), true), ("other".into(), false)]);
    config.platforms.extend(PLATFORMS.iter().map(|&name| (name.into(), words("studio clarify"))));
    config.platforms.insert("telegram".into(), words(list));
    config
}

fn found(config: &Config) -> String {
    let name = |bypass| match bypass {
        Bypass::Toolset(position) => RISKY[position].0.into(),
        Bypass::Server(name) => format!("server:{name}"),
        Bypass::Unknown(name) | Bypass::Unchosen(name) => format!("unknown:{name}"),
    };
    bypasses(config).into_keys().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_name_in_a_list_is_judged() {
    for (list, expected) in [
        ("studio clarify todo memory", ""),
        ("studio file", "file"),
        ("studio debugging", "terminal file web"),
        ("studio safe", "web vision image_gen"),
        ("studio hermes-webhook", "web vision"),
        ("studio coding", "terminal file code_execution browser delegation skills web vision"),
        ("studio plugin", "unknown:plugin"),
        ("studio other", "server:other"),
        ("studio mcp-other", "server:other"),
        ("clarify", "server:other"),
        ("", "server:other"),
        ("no_mcp other file", "file"),
    ] {
        assert_eq!(found(&with_telegram(list)), expected, "{list}");
    }
    assert_eq!(bypasses(&with_telegram("studio all")).len(), RISKY.len() + 1);
}

#[test]
fn a_platform_that_is_not_listed_has_its_defaults() {
    let mut config = with_telegram("studio");
    config.platforms.remove("cron");
    config.platforms.insert("newer".into(), words("studio hermes-cli"));
    let all = bypasses(&config);
    assert_eq!(Vec::from_iter(all[&Bypass::Toolset(0)].clone()), ["cron", "newer"]);
    assert_eq!(Vec::from_iter(all[&Bypass::Server("other".into())].clone()), ["cron"]);
}

#[test]
fn a_disabled_toolset_is_off_and_only_kanban_is_on_everywhere() {
    let mut config = with_telegram("studio debugging");
    config.disabled = words("terminal web");
    config.everywhere = words("hermes-cli kanban");
    assert_eq!(found(&config), "file kanban");
}
