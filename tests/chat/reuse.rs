//! `add` with `replace`, and with `from_slug`.

use serde_json::json;

use crate::inbox::*;
use crate::test_project::*;

#[test]
fn replacing_withdraws_the_old_deliverable_in_the_same_commit() {
    let mut project = TestProject::with_inbox();
    let sources = ["1", "2", "3"].map(|text| project.upload(&format!("{text}.txt"), text));
    for source in &sources {
        project.ok(FILES, add(source, json!({"name": "a.txt", "replace": true})));
    }
    let repeat = add(&sources[2], json!({"name": "a.txt", "replace": true}));
    assert_eq!(project.ok(FILES, repeat)["changed"], false);
    let paths = ["withheld/a.txt", "withheld/a~2.txt", "deliverables/a.txt"];
    assert_eq!(paths.map(|path| project.text(path)), ["1", "2", "3"]);
    project.remove("deliverables/a.txt");
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!(project.text("deliverables/a.txt"), "3");

    project.save("post", POST);
    let post = add(&sources[0], json!({"name": "post.md", "replace": true}));
    project.refused(FILES, post, "invalid_argument", "kept for the document");
    project.say("relayed", verdict("a.txt", "revise"));
    project.ok(FILES, add(&sources[0], json!({"name": "a.txt", "replace": true})));
    assert!(project.is_objected_to("p"));
}

#[test]
fn a_replaced_reference_or_library_file_stays_in_history() {
    let mut project = TestProject::with_inbox();
    let sources = ["Маяк", "Туман"].map(|text| project.upload(&format!("{text}.md"), text));
    for (role, place, at, path) in [
        ("reference", "p", "2", "projects/p/references/a.md"),
        ("knowledge", "--library", "1", ".hermes/library/a.md"),
    ] {
        for source in &sources {
            project.ok(FILES, add(source, json!({"role": role, "name": "a.md", "replace": true})));
        }
        let path = project.studio.root().join(path);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "Туман");
        assert_eq!(project.command(&["restore", place, "--at", at]).0, 0);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "Маяк");
    }
    assert_eq!(project.overview()["withheld"], json!([]));
}

#[test]
fn a_file_comes_from_another_project_but_not_from_another_client() {
    let mut project = TestProject::with_inbox();
    for (slug, client) in [("own", "none"), ("a", "Маяк"), ("b", "Причал")] {
        let new = json!({"title": slug, "slug": slug, "brief": BRIEF, "client": client});
        project.client.ok(CREATE, new);
        project.studio.write(format!("projects/{slug}/references/{slug}.txt"), slug);
    }
    project.change("update_project", json!({"client": "маяк"}));
    let reuse = |from: &str, name: &str| json!({"action": "add", "role": "deliverable", "from_slug": from, "name": name});
    for slug in ["own", "a"] {
        project.ok(FILES, reuse(slug, &format!("references/{slug}.txt")));
        assert_eq!(project.text(&format!("deliverables/{slug}.txt")), slug);
    }
    project.refused(FILES, reuse("b", "b.txt"), "invalid_argument", "client");
    project.refused(FILES, reuse("a", "../project.json"), "not_found", "a.txt");
    project.refused(FILES, reuse("c", "a.txt"), "not_found", "`c`");
    let both = merged(reuse("a", "a.txt"), json!({"source": project.upload("x.txt", "x")}));
    project.refused(FILES, both, "invalid_argument", "from_slug");
}
