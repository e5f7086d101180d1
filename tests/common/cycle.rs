//! The whole cycle of a prompt-only video project, on any running server.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Client;

pub(crate) const BRIEF: &str = "Ролик о маяке на рассвете, 15 секунд. Видео не создавалось.\n";
pub(crate) const PROMPTS: &str = "# Кадр 1\n\nМаяк в тумане, медленный наезд, 9:16.\n";
pub(crate) const README: &str = "Один промпт для видеогенератора. Видео не создавалось.\n";

/// Takes a new project from its brief to a verified package, through the
/// twelve tools that it needs, and gives the package's path.
pub(crate) fn whole_cycle(client: &mut Client, slug: &str) -> PathBuf {
    client.ok("studio_status", json!({}));
    client.ok("get_guidance", json!({"module": "start"}));
    client.ok("search_knowledge", json!({"query": "маяк"}));
    create(client, slug);
    let context = client.ok("prompt_context", json!({"slug": slug, "target_kind": "video"}));
    assert_eq!(context["sections"]["brief"], BRIEF);
    let budget = client.ok("project_budget", json!({"slug": slug}));
    assert_eq!(budget["over_cap"], false);

    let draft = save_new(client, slug, "video_prompts", "Черновик.\n");
    let mut save = json!({"slug": slug, "kind": "video_prompts", "text": PROMPTS});
    client.refused("save_document", save.clone(), "conflict");
    save["expected_sha256"] = draft["sha256"].clone();
    assert_eq!(client.ok("save_document", save)["sha256"], sha256(PROMPTS));
    let old = json!({"slug": slug, "section": "video_prompts", "version": draft["sha256"]});
    assert_eq!(client.ok("read_project", old)["text"], "Черновик.\n");
    save_new(client, slug, "delivery_readme", README);

    let add = json!({"slug": slug, "action": "add", "title": "Проверить промпт"});
    let mut revision = client.ok("project_tasks", add)["revision"].take();
    let verdict =
        json!({"target": "video_prompts", "decision": "keep", "reason": "Туман читается"});
    for (tool, mut arguments) in [
        ("review_project", json!({"action": "feedback", "items": [verdict]})),
        ("review_project", json!({"action": "qa", "checks": passing_checks()})),
        ("project_tasks", json!({"action": "set", "id": "T1", "status": "done"})),
        ("set_project_stage", json!({"stage": "ready"})),
    ] {
        arguments["slug"] = slug.into();
        arguments["expected_revision"] = revision;
        revision = client.ok(tool, arguments)["revision"].take();
    }

    let arguments = json!({"slug": slug, "action": "package", "expected_revision": revision});
    let package = client.ok("project_delivery", arguments);
    let path = PathBuf::from(package["path"].as_str().unwrap());
    assert_eq!(package["sha256"], sha256(std::fs::read(&path).unwrap()));
    let files = unpack(&path);
    assert_eq!(files["brief.md"], BRIEF.as_bytes());
    assert_eq!(files["deliverables/video-prompts.md"], PROMPTS.as_bytes());
    path
}

/// Creates a video project whose brief carries the prompt-only notice.
#[track_caller]
pub(crate) fn create(client: &mut Client, slug: &str) -> Value {
    let project = json!({"slug": slug, "title": "Маяк", "brief": BRIEF, "target_kind": "video"});
    client.ok("create_project", project)
}

#[track_caller]
pub(crate) fn save_new(client: &mut Client, slug: &str, kind: &str, text: &str) -> Value {
    client.ok("save_document", json!({"slug": slug, "kind": kind, "text": text}))
}

pub(crate) fn passing_checks() -> Value {
    let pass = |evidence: &str| json!({"status": "pass", "evidence": evidence});
    json!({
        "brief_alignment": pass("Маяк и рассвет из брифа есть в кадре 1"),
        "facts_and_sources": {"status": "not_applicable", "evidence": "Вымысел, фактов нет"},
        "rights_and_privacy": pass("Нет людей, марок и чужих работ"),
        "craft": pass("Один кадр, одно движение камеры"),
        "delivery": pass("README объясняет, что внутри"),
    })
}

/// A package's files by name, once `SHA256SUMS` is seen to list exactly the others.
pub(crate) fn unpack(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(std::fs::read(path).unwrap())).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        files.insert(String::from_utf8(entry.name_raw().to_vec()).unwrap(), bytes);
    }
    let sums = std::str::from_utf8(&files["SHA256SUMS"]).unwrap();
    let listed: BTreeMap<_, _> = (sums.lines())
        .map(|line| line.split_once("  ").unwrap())
        .map(|(hash, name)| (name, hash.to_owned()))
        .collect();
    let others = files.iter().filter(|(name, _)| *name != "SHA256SUMS");
    let found = others.map(|(name, bytes)| (name.as_str(), sha256(bytes)));
    assert_eq!(listed, found.collect());
    files
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
