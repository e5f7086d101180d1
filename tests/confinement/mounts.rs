//! Areas that are mounts, in a mount namespace that only the tested process has.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::{
    binary,
    common::{Client, TempStudio, cycle},
    refusal,
    skip::skip,
    supervisor::{NO_OPENAT2, on_kernel},
};

/// Runs `script` in the studio's folder, in a new mount namespace, and then the binary there.
fn after(script: &str, args: &[&str], studio: &TempStudio) -> Command {
    let mut command = Command::new("unshare");
    let script = format!("set -e; {script}; exec \"$@\"");
    command.args(["-r", "-m", "sh", "-c", &script, "sh"]).arg(binary()).args(args);
    command.arg("--root").arg(studio.root()).current_dir(studio.root()).stdin(Stdio::null());
    command
}

/// A studio with a vault beside it, unless this machine lets no process mount.
fn scene() -> Option<TempStudio> {
    let studio = TempStudio::new();
    studio.write("../vault/posts/a.md", "Маяк в тумане.");
    studio.write("../vault/posts/inner/b.md", "");
    let script = "mkdir guidance knowledge; mount -o bind ../vault knowledge";
    if after(script, &["--version"], &studio).output().is_ok_and(|output| output.status.success()) {
        return Some(studio);
    }
    skip("this machine lets no process have a mount namespace of its own");
    None
}

#[test]
fn knowledge_and_guidance_can_be_mounts_but_hold_none() {
    let Some(studio) = scene() else { return };
    let script = "mount -o bind ../vault knowledge; mount -t tmpfs tmp guidance; \
        mount -t tmpfs tmp knowledge/posts/inner; echo Маяк >knowledge/posts/inner/c.md; \
        echo Fog >guidance/taste.md";
    for lacks in [&[][..], &[NO_OPENAT2]] {
        let server = after(script, &["--sandbox", "best-effort"], &studio);
        let mut client = on_kernel(lacks, || Client::launch(server));
        let found = client.ok("search_knowledge", json!({"query": "маяк"}));
        assert_eq!(found["results"].as_array().unwrap().len(), 1, "{found}");
        assert_eq!(found["results"][0]["id"], "posts/a.md");
        assert!(found["skipped"].to_string().contains("mount"), "{found}");
        assert_eq!(client.ok("get_guidance", json!({"module": "taste"}))["text"], "Fog\n");
        cycle::whole_cycle(&mut client, &format!("p{}", lacks.len()));
    }
}

#[test]
fn init_fills_a_mount_and_leaves_a_read_only_one() {
    let Some(studio) = scene() else { return };
    let script = "mount -o bind ../vault guidance; mount -t tmpfs -o ro tmp knowledge";
    let output = after(script, &["init"], &studio).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("read-only"));
    assert!(studio.path("../vault/taste.md").is_file());
}

#[test]
fn a_written_area_that_is_a_mount_is_refused_with_what_would_work() {
    let Some(studio) = scene() else { return };
    for area in ["projects", ".hermes"] {
        let script = format!("mkdir -p {area}; mount -t tmpfs tmp {area}");
        let said = refusal(after(&script, &[], &studio));
        assert!(said.contains(area) && said.contains("Mount the whole studio folder"), "{said}");
    }
}

#[test]
fn a_mount_cannot_bring_the_root_or_a_hermes_home_within_reach() {
    let Some(studio) = scene() else { return };
    studio.write("../bot/.env", "");
    studio.write("../bot/config.yaml", "");
    for (source, cause) in [(".", "is the studio"), ("..", "the studio"), ("../bot", "Hermes")] {
        let said = refusal(after(&format!("mount -o bind {source} knowledge"), &[], &studio));
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn an_import_from_the_studio_under_another_path_is_refused() {
    let Some(studio) = scene() else { return };
    let said = refusal(after("mount -o bind . ../vault", &["import", "../vault"], &studio));
    assert!(said.contains("overlap"), "{said}");
}
