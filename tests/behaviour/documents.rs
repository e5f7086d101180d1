//! Making projects, and saving and reading their documents.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::common::cycle::{sha256, whole_cycle};
use crate::test_project::*;

/// Every writable kind, and its file.
pub(crate) const KINDS: [(&str, &str); 18] = [
    ("brief", "brief.md"),
    ("meaning", "meaning.md"),
    ("decisions", "decisions.md"),
    ("journal", "journal.md"),
    ("constraints", "constraints.md"),
    ("shotlist", "shotlist.md"),
    ("prompts", "prompts.md"),
    ("feedback", "feedback.md"),
    ("research", "research/notes.md"),
    ("sources", "research/sources.json"),
    ("canon", "world/bible.md"),
    ("world_records", "world/records.md"),
    ("world_continuity", "world/continuity.md"),
    ("post", "deliverables/post.md"),
    ("script", "deliverables/script.md"),
    ("video_prompts", "deliverables/video-prompts.md"),
    ("portfolio_case", "deliverables/portfolio-case.md"),
    ("delivery_readme", "deliverables/README.md"),
];

/// A text that every kind accepts, `sources` too.
pub(crate) fn any_text(mark: impl ToString) -> String {
    json!([source("S1", json!({"claim": mark.to_string()}))]).to_string()
}

fn source(id: &str, fields: Value) -> Value {
    let source = json!({
        "id": id, "title": "Маяки", "url": "https://example.org/", "accessed": "2026-01-01",
        "tier": "A", "claim": "Светят", "boundary": "Ночью", "provenance": "Прочитано",
    });
    merged(source, fields)
}

#[test]
fn the_cycle_runs_under_an_odd_root_and_leaves_only_private_files() {
    let studio = TempStudio::named("~Моя студия");
    let package = whole_cycle(&mut studio.serve(), "mayak");
    assert!(package.starts_with(studio.path("projects/mayak/exports")));
    for (path, bytes) in studio.snapshot() {
        let mode = studio.path(&path).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if bytes.is_some() { 0o600 } else { 0o700 }, "{path:?}");
    }
}

#[test]
fn each_kind_is_stored_byte_for_byte_in_its_file() {
    let mut project = TestProject::new();
    for (kind, file) in KINDS {
        if kind != "brief" {
            assert_fields(
                &project.read(kind),
                json!({"section": kind, "exists": false, "sha256": null, "next_offset": null}),
            );
        }
        let (before, text) =
            (project.revision(), format!(" {}\r\n\n\t", any_text("мои\u{306} я界🎬")));
        let saved = project.save(kind, &text);
        assert_fields(&saved, json!({"sha256": sha256(&text), "changed": true, "qa": "none"}));
        assert_ne!(saved["revision"], before);
        assert_eq!(project.text(file), text);
        assert_fields(
            &project.read(kind),
            json!({"exists": true, "text": text, "sha256": saved["sha256"], "revision": saved["revision"]}),
        );
    }
    let revision = project.revision();
    project.restart(&[]);
    assert_eq!(project.revision(), revision);
}

#[test]
fn a_title_gives_a_slug_of_its_own_and_nothing_is_overwritten() {
    let mut project = TestProject::new();
    let mut slugs = Vec::new();
    for title in ["Закат", "日落", "日出", &"щ".repeat(200), &"щ".repeat(199), "../.."] {
        let made = project.ok(CREATE, json!({"title": title, "brief": BRIEF}));
        let slug = made["slug"].as_str().unwrap().to_owned();
        let folder = project.studio.path(format!("projects/{slug}/deliverables"));
        assert_fields(
            &made,
            json!({"sha256": sha256(BRIEF), "changed": true, "deliverables_path": folder}),
        );
        assert!(folder.is_dir() && slug.len() <= 64);
        project.refused(
            CREATE,
            json!({"title": title, "brief": "Другой"}),
            "already_exists",
            &slug,
        );
        slugs.push(slug);
    }
    assert_eq!(slugs[0], "zakat");
    project.studio.write("projects/file", "not a project");
    project.refused(
        CREATE,
        json!({"slug": "file", "title": "a", "brief": "b"}),
        "already_exists",
        "file",
    );
    for slug in ["../p", "P", "-p", "p/q", "."] {
        project.refused(
            CREATE,
            json!({"slug": slug, "title": "a", "brief": "b"}),
            "invalid_argument",
            "`slug`",
        );
    }
}

#[test]
fn a_save_without_the_present_hash_is_a_conflict_that_withholds_it() {
    let mut project = TestProject::new();
    let old = project.save("post", "Раз")["sha256"].take();
    let now = project.save("post", "Два");
    project.create("q");
    project.ok(SAVE, json!({"slug": "q", "kind": "post", "text": "Чужой"}));
    for mode in [
        json!({"text": "Три"}),
        json!({"mode": "append", "text": "Три"}),
        json!({"mode": "edit", "edits": [{"old": "Два", "new": "Три"}]}),
        json!({"mode": "restore", "version": old}),
        json!({"mode": "copy", "from_slug": "q"}),
    ] {
        for hash in [json!(""), json!(null), old.clone()] {
            let save = merged(mode.clone(), json!({"kind": "post", "expected_sha256": hash}));
            let error = project.refused(SAVE, save, "conflict", "`post`").to_string();
            assert!(
                ["sha256", "revision"]
                    .iter()
                    .all(|field| !error.contains(now[field].as_str().unwrap()))
            );
        }
    }
    project.refused(
        SAVE,
        json!({"kind": "script", "text": "a", "expected_sha256": old}),
        "conflict",
        "does not exist",
    );
    let same =
        project.ok(SAVE, json!({"kind": "post", "text": "Два", "expected_sha256": sha256("any")}));
    assert_eq!(same, merged(now, json!({"changed": false})));
}

#[test]
fn append_starts_a_new_line_and_edits_are_literal_and_all_or_none() {
    let mut project = TestProject::new();
    for line in ["раз", "два два\n", "три"] {
        project.save_with("journal", json!({"mode": "append", "text": line}));
    }
    assert_eq!(project.text("journal.md"), "раз\nдва два\nтри");
    let edits = |second: &str| json!({"mode": "edit", "edits": [{"old": "раз", "new": "$$100 $& $1 \\1"}, {"old": second, "new": ""}]});
    for (old, cause) in [("два", "more than once"), ("т.и", "does not occur"), ("", "is empty")]
    {
        let save = project.with_hash("journal", edits(old));
        assert_mentions(&project.refused(SAVE, save, "invalid_argument", "edits[1].old"), cause);
    }
    project.save_with("journal", edits("\nтри"));
    assert_eq!(project.text("journal.md"), "$$100 $& $1 \\1\nдва два");
    project.refused(SAVE, merged(edits("a"), json!({"kind": "post"})), "not_found", "`post`");
}

#[test]
fn history_keeps_what_tools_and_editors_wrote_and_brings_it_back() {
    let mut project = TestProject::new();
    let texts = ["раз\nобщее\n", "два\nобщее\n", "рукой\nобщее\n"];
    project.save("post", texts[0]);
    project.save("post", texts[1]);
    project.write_file("deliverables/post.md", texts[2]);
    let now = project.save("post", "четыре\nобщее\n")["sha256"].take();

    let versions =
        project.ok(READ, json!({"section": "post", "view": "history"}))["versions"].take();
    assert_eq!(column(&versions, "sha256"), [2, 1, 0].map(|place| sha256(texts[place])));
    assert_eq!(versions[0]["bytes"], texts[2].len());
    assert!(column(&versions, "saved").iter().all(|time| time.len() == 20 && time.ends_with('Z')));
    let plain = project.studio.snapshot();
    for text in texts {
        assert_eq!(
            project.ok(READ, json!({"section": "post", "version": sha256(text)}))["text"],
            text
        );
        assert!(plain.iter().any(|(path, bytes)| path.starts_with(".hermes/versions")
            && bytes.as_deref() == Some(text.as_bytes())));
    }

    let diff =
        project.ok(READ, json!({"section": "post", "view": "diff", "version": sha256(texts[0])}));
    assert!(diff["text"].as_str().unwrap().ends_with("@@ -1,2 +1,2 @@\n-раз\n+четыре\n общее\n"));
    assert_eq!(diff["sha256"], now);
    project.save_with("post", json!({"mode": "restore", "version": sha256(texts[2])}));
    assert_eq!(project.text("deliverables/post.md"), texts[2]);
    project.remove("deliverables/post.md");
    assert_eq!(
        project.save_with("post", json!({"mode": "restore", "version": now}))["sha256"],
        now
    );
    project.refused(READ, json!({"section": "brief", "version": now}), "not_found", "version");
}

#[test]
fn shrinking_a_long_document_by_more_than_half_names_the_version_to_restore() {
    let (mut project, long) = (TestProject::new(), "a".repeat(4000));
    for (size, warns) in [(2000, false), (1999, true)] {
        project.save("script", &long);
        assert_eq!(
            project.save("script", &long[..size])["warnings"].to_string().contains(&sha256(&long)),
            warns
        );
    }
}

#[test]
fn copy_and_world_from_take_another_projects_bytes() {
    let (mut project, canon) = (TestProject::with_post(), "\u{feff}Мир\r\n");
    project.write_file("world/bible.md", canon);
    project.save("world_records", "Записи");
    project.save("world_continuity", "Связность");
    let episode = json!({"slug": "q", "title": "Серия 2", "brief": BRIEF});
    project.refused(
        CREATE,
        merged(episode.clone(), json!({"world_from": "pp"})),
        "not_found",
        "Nearest: p",
    );
    project.ok(CREATE, merged(episode, json!({"world_from": "p"})));
    for file in ["world/bible.md", "world/records.md", "world/continuity.md"] {
        assert_eq!(project.studio.read(format!("projects/q/{file}")), project.text(file));
    }
    assert_eq!(project.ok(READ, json!({"slug": "q", "section": "post"}))["exists"], false);

    project.save("canon", "Иной мир");
    project.save_with("canon", json!({"mode": "copy", "from_slug": "q"}));
    assert_eq!(project.text("world/bible.md"), canon);
    assert_eq!(
        project.save_with("canon", json!({"mode": "copy", "from_slug": "p"}))["changed"],
        false
    );
    project.refused(
        SAVE,
        json!({"kind": "script", "mode": "copy", "from_slug": "q"}),
        "not_found",
        "`script`",
    );
}

#[test]
fn an_outline_gives_offsets_and_a_heading_reads_its_part() {
    let mut project = TestProject::new();
    let (head, part, tail) =
        ("# Мир 🎬\n\n```\n# код\n```\n", "## Герои\nДвое.\n### Ёж\nКолюч.\n", "## Места\nМаяк.\n");
    project.save("canon", &[head, part, tail].concat());
    let headings =
        project.ok(READ, json!({"section": "canon", "view": "outline"}))["headings"].take();
    assert_eq!(column(&headings, "title"), ["Мир 🎬", "Герои", "Ёж", "Места"]);
    assert_eq!(
        project.ok(READ, json!({"section": "canon", "offset": headings[3]["offset"]}))["text"],
        tail
    );
    for heading in ["Герои", "## герои "] {
        assert_eq!(project.ok(READ, json!({"section": "canon", "heading": heading}))["text"], part);
    }
    project.refused(
        READ,
        json!({"section": "canon", "heading": "Гирои"}),
        "not_found",
        "Nearest: Герои",
    );
    project.refused(
        READ,
        json!({"section": "tasks", "view": "outline"}),
        "invalid_argument",
        "record",
    );
}

#[test]
fn part_of_a_heading_finds_whole_words_first_and_splits_no_number() {
    let mut project = TestProject::new();
    project
        .save("script", "# Сцена 10\n# Сцена 1: утро\n# Сцена 20\n# Веранда\n# Вера, смотритель\n");
    let part = |heading: &str| json!({"section": "script", "heading": heading});
    for (wanted, found) in
        [("Сцена 1", "Сцена 1: утро"), ("Вера", "Вера, смотритель"), ("Веран", "Веранда")]
    {
        assert_eq!(project.ok(READ, part(wanted))["heading"], found);
    }
    project.refused(READ, part("Сцена 2"), "not_found", "Сцена 20");
}

#[test]
fn sources_are_checked_in_every_mode_and_keep_other_fields() {
    let mut project = TestProject::new();
    let bad = json!([
        source("S1", json!({"tier": "E"})),
        source("S1", json!({"url": "https://me:pw@example.org", "claim": ""}))
    ]);
    let error = project.refused(
        SAVE,
        json!({"kind": "sources", "text": bad.to_string()}),
        "invalid_argument",
        "`tier`",
    );
    ["`id`", "`url`", "`claim`"].iter().for_each(|field| assert_mentions(&error["message"], field));

    let good = json!([source("S1", json!({"заметка": [1]}))]).to_string();
    project.save("sources", &good);
    assert_eq!(project.text("research/sources.json"), good);
    project.create("q");
    project.studio.write("projects/q/research/sources.json", "{}");
    for mode in [
        json!({"mode": "append", "text": "[]"}),
        json!({"mode": "edit", "edits": [{"old": "https", "new": "file"}]}),
        json!({"mode": "copy", "from_slug": "q"}),
    ] {
        let save = project.with_hash("sources", mode);
        project.refused(SAVE, save, "invalid_argument", "`sources`");
    }
}
