//! The demo's script. Every figure that it shows comes from the server's replies.

use std::fs;
use std::path::{Path, PathBuf};

use crate::verify::verify_package;
use serde_json::{Value, json};

use super::session::{Result, Session};

const BRIEF: &str = "# The last tram

A vertical teaser of 12 seconds for a series of night-city stories. One idea: someone is
still being waited for. No faces, no text on screen.

The result is two portable video prompts. No video was generated.
";

const PROMPTS: &str = "# The last tram

## Shot 1 (6 s, 9:16)

An empty tram crosses a wet bridge at night.
The camera stays on the pavement, low and still.
Amber windows slide over black water; fine rain shows in the headlight.

## Shot 2 (6 s, 9:16)

At the last stop the doors fold open, and warm light falls on a bench.
A red umbrella leans there, still dripping. Slow push in, no cut.
";

const LINE_ADDED_BY_OWNER: &str = "The doors wait a beat too long.\n";

const README: &str = "# The last tram

`video-prompts.md` has two prompts of 6 seconds each, for any video generator.
No video was generated, and the prompts have not been tried on a model.
";

pub(super) fn tell(session: &mut Session, root: &Path) -> Result<()> {
    session
        .say(format_args!("A scripted agent talks MCP to the real server, in {}", root.display()));
    session.chapter("The server confines itself");
    let status = session.call("studio_status", json!({}), |r| {
        format!("sandbox: {}", text(&r["sandbox"]["level"]))
    })?;
    let layers = status["sandbox"]["layers"].as_array().into_iter().flatten();
    session.detail(&layers.map(text).collect::<Vec<_>>().join(", "));

    session.chapter("The agent reads up, and writes");
    session.call("get_guidance", json!({"module": "studio-video-prompts"}), |r| {
        format!("{}, {} words", text(&r["module"]), text(&r["text"]).split_whitespace().count())
    })?;
    let project = json!({"title": "The last tram", "brief": BRIEF, "target_kind": "video"});
    let project = session.call("create_project", project, |r| text(&r["slug"]))?;
    let slug: &str = &text(&project["slug"]);
    session.call("prompt_context", json!({"slug": slug, "target_kind": "video"}), |r| {
        let sections = r["sections"].as_object().into_iter().flat_map(|sections| sections.keys());
        format!("sections: {}", sections.cloned().collect::<Vec<_>>().join(", "))
    })?;
    let draft = json!({"slug": slug, "kind": "video_prompts", "text": PROMPTS});
    let draft = session.call("save_document", draft, saved("video_prompts"))?;

    edit_by_hand(session, slug, Path::new(&text(&project["deliverables_path"])), &draft)?;
    plant_link(session, slug, root)?;
    let package = deliver(session, slug)?;
    session.say(format_args!("\nThe package: {}", text(&package["path"])));
    session.say("Your own studio: hermes-studio setup DIR");
    Ok(())
}

fn edit_by_hand(
    session: &mut Session,
    slug: &str,
    deliverables: &Path,
    draft: &Value,
) -> Result<()> {
    session.chapter("The owner's edit by hand is not lost");
    fs::write(deliverables.join("video-prompts.md"), [PROMPTS, LINE_ADDED_BY_OWNER].concat())?;
    session.aside("the owner", "adds a line in a text editor");
    let edit = |seen: &Value| {
        let edits = json!([{"old": "low and still", "new": "low, and pans with it"}]);
        json!({"slug": slug, "kind": "video_prompts", "mode": "edit", "edits": edits, "expected_sha256": seen["sha256"]})
    };
    session.refused("save_document", edit(draft), "conflict")?;
    let diff = json!({"slug": slug, "section": "video_prompts", "view": "diff", "version": draft["sha256"]});
    let diff = session.call("read_project", diff, |r| {
        let patch = text(&r["text"]);
        let added = patch.lines().rfind(|line| line.starts_with('+'));
        format!("diff: {}", added.unwrap_or_default())
    })?;
    session.call("save_document", edit(&diff), saved("video_prompts"))?;
    Ok(())
}

fn plant_link(session: &mut Session, slug: &str, root: &Path) -> Result<()> {
    session.chapter("A planted link leads nowhere");
    let (secret, link) = (root.join(".env"), root.join("projects").join(slug).join("meaning.md"));
    fs::write(&secret, "SECRET=only a demo\n")?;
    std::os::unix::fs::symlink(&secret, &link)?;
    session.aside("an intruder", "links meaning.md to the studio's .env");
    session.refused("read_project", json!({"slug": slug, "section": "meaning"}), "unsafe_path")?;
    Ok(fs::remove_file(link).and(fs::remove_file(secret))?)
}

fn deliver(session: &mut Session, slug: &str) -> Result<Value> {
    session.chapter("Only reviewed work is packaged");
    let readme = json!({"slug": slug, "kind": "delivery_readme", "text": README});
    let last = session.call("save_document", readme, saved("delivery_readme"))?;
    let ready = |last: &Value| json!({"slug": slug, "stage": "ready", "expected_revision": last["revision"]});
    session.refused("set_project_stage", ready(&last), "not_ready")?;

    let pass = |evidence: &str| json!({"status": "pass", "evidence": evidence});
    let checks = json!({
        "brief_alignment": pass("Two shots of 6 s at 9:16; the umbrella carries the waiting"),
        "facts_and_sources": {"status": "not_applicable", "evidence": "Fiction, with no claim of fact"},
        "rights_and_privacy": pass("No faces, brands or named styles in either shot"),
        "craft": pass("Each shot has one action and one camera move"),
        "delivery": pass("The README says what is inside and what is untested"),
    });
    let limitations = ["Not tried on a video model"];
    let qa = json!({"slug": slug, "action": "qa", "checks": checks, "limitations": limitations, "expected_revision": last["revision"]});
    let last = session.call("review_project", qa, |r| {
        format!("five checks, as a self-review; QA {}", text(&r["qa"]))
    })?;
    let last = session.call("set_project_stage", ready(&last), |_| "ready".into())?;
    let package = json!({"slug": slug, "action": "package", "expected_revision": last["revision"]});
    let package = session.call("project_delivery", package, |r| {
        format!("{} files, {} bytes", r["file_count"], r["bytes"])
    })?;

    let names = verify(&package)?;
    session.aside("the recipient", "runs `verify`; every hash matches");
    names.iter().for_each(|name| session.detail(name));
    Ok(package)
}

/// Checks the package as `verify` does, and gives the names of its files.
fn verify(package: &Value) -> Result<Vec<String>> {
    let path = PathBuf::from(text(&package["path"]));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let report = verify_package(fs::File::open(&path)?, &name, |_| {})?;
    if !report.passed || json!(report.sha256) != package["sha256"] {
        return Err(format!("the package does not verify: {}", json!(report)).into());
    }
    Ok(report.files.into_iter().map(|file| file.name).collect())
}

/// A string of a reply. The demo is an MCP client, so it gets JSON as any other client does.
fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn saved(kind: &str) -> impl FnOnce(&Value) -> String {
    move |result| format!("{kind}, sha256 {:.12}…", text(&result["sha256"]))
}
