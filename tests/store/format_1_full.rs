//! `tests/fixtures/format-1-full` is a studio that commit 2e85247 wrote, with every kind of stored
//! file. Every later version must read it as these tests do, so the fixture is never written again.

use std::fs;

use serde_json::{Value, json};

use crate::common::{TempStudio, cycle};
use crate::work::{Work, story};

const FIRST_ZIP: &str = "8836904db54d03a42949ba0195180c158b762db15909eabb23f47e249d89364f";
const SECOND_ZIP: &str = "3498446b7150c5e8a5316d8a6e52845addfcbc8c2183eb0adf9b0623859346bc";
const REVISION: &str = "b69a3aedcbd12427785cc3c9";
/// The post of the first package, to which the owner then objected.
const FIRST_POST: &str = "Лампа светит. Купите скорее!\n";
const POST: &str = "Лампа светит. Вечер стал длиннее.\n";

#[test]
fn every_document_and_record_has_its_values() {
    let mut work = fixture();
    let status = work.server.ok("studio_status", json!({}));
    assert_eq!(status["problems"], json!([]));
    let mut projects = columns(&status["projects"], "slug title stage qa open_tasks");
    projects.sort();
    assert_eq!(projects, ["kiln|Печь|brief|none|16", "lamp|Лампа|ready|current|0"]);
    assert_eq!(read(&mut work, "lamp", "brief")["text"], "Пост о глиняной лампе, с обложкой.\n");
    assert_eq!(read(&mut work, "lamp", "post")["text"], POST);
    assert_eq!(
        read(&mut work, "kiln", "post")["text"],
        "Правка руками\r\nПечь остывает сутки.\r\n"
    );

    let mut rows = |section, fields| columns(&read(&mut work, "lamp", section)["data"], fields);
    assert_eq!(
        rows("overview", "target_kind approval budget/remaining budget/other_currencies/RUB"),
        ["image|current|25.5|300"]
    );
    assert_eq!(
        rows("tasks", "id title status depends_on note"),
        [
            "T1|Написать пост|done|[]|",
            "T2|Выбрать обложку|done|[\"T1\"]|",
            "T3|Снять ролик|cancelled|[]|Не нужен"
        ]
    );
    assert_eq!(
        rows("costs", "id amount currency description voided/reason"),
        [
            "C1|4.5|EUR|Фотография|null",
            "C2|4.5|EUR|Фотография ещё раз|Записано дважды",
            "C3|300|RUB|Шрифт|null"
        ]
    );
    assert_eq!(
        rows("budget", "cap changes/0/from changes/0/by changes/0/reason"),
        ["30|20|owner|Нужен шрифт"]
    );
    assert_eq!(
        rows("feedback_log", "id target decision reason authority standing outdated"),
        [
            "lamp:V1|deliverables/draft.png|reject|Слишком темно|relayed|null|true",
            "lamp:V2|post|revise|Не торопи читателя|confirmed|true|true"
        ]
    );
    assert_eq!(
        rows("qa_metadata", "authority checks/craft/evidence limitations/0"),
        ["agent|Призыва купить больше нет|Цвет не проверен в печати"]
    );
    assert_eq!(rows("approval", "authority title"), ["confirmed|Лампа"]);
}

#[test]
fn the_notes_and_the_files_are_as_they_were_left() {
    let mut work = fixture();
    let notes = work.server.ok("studio_memory", json!({}));
    assert_eq!(
        columns(&notes["notes"], "id topic text slug authority"),
        ["M1|taste|Без восклицаний|null|confirmed", "M3|results|900 просмотров|lamp|agent"]
    );
    // The retracted note keeps its id.
    assert_eq!(work.add_note("Светлые обложки работают")["notes"][0]["id"], "M4");

    // The forgotten file has this word too.
    let hits = work.server.ok("search_knowledge", json!({"query": "глазурь"}));
    assert_eq!(columns(&hits["results"], "id title"), ["library/glaze.md|Глазурь"]);
    let forget = json!({"action": "forget", "name": "prices.txt"});
    assert_eq!(work.server.ok("project_files", forget)["changed"], false);

    let files = work.ok("project_files", json!({"slug": "lamp"}));
    assert_eq!(
        columns(&files["files"], "name role bytes width verdict/id"),
        [
            "post.md|deliverable|61|null|null",
            "обложка.png|deliverable|73|4|null",
            "client.txt|reference|53|null|null",
            "draft.png|withheld|73|4|lamp:V1"
        ]
    );
    let view = json!({"slug": "lamp", "action": "view", "role": "reference", "name": "client.txt"});
    assert_eq!(work.ok("project_files", view)["text"], "Заказчик просит тёплый свет.\n");
}

#[test]
fn the_logs_tell_the_whole_story() {
    let work = fixture();
    assert_eq!(
        story(&work.run(&["log", "lamp"])),
        [
            "1 create_project: +project +budget +brief",
            "2 save_document: +post",
            "3 project_files add: +deliverables/обложка.png",
            "4 project_files add: +deliverables/draft.png",
            "5 project_files add: +references/client.txt",
            "6 project_tasks add: +tasks",
            "7 project_tasks set: tasks",
            "8 review_project feedback: +feedback_log",
            "9 project_delivery withdraw: -deliverables/draft.png +withheld/draft.png",
            "10 project_budget record_fact: +costs",
            "11 project_budget record_fact: costs",
            "12 budget void: costs",
            "13 budget set-cap: budget",
            "14 review_project qa: +qa_metadata +qa",
            "15 approve: +approval",
            "16 set_project_stage: project",
            "17 project_delivery package: +exports/lamp-8836904db54d.zip +packages/1.json",
            "18 review_project feedback: feedback_log",
            "19 confirm: feedback_log",
            "20 save_document: post",
            "21 review_project qa: qa_metadata qa",
            "22 approve: approval",
            "23 project_delivery package: +exports/lamp-3498446b7150.zip +packages/2.json",
            "24 project_budget record_fact: costs",
        ]
    );
    assert_eq!(
        story(&work.run(&["log", "kiln"])),
        [
            "1 create_project: +project +budget +brief",
            "2 project_tasks add: +tasks",
            "3 project_tasks set: tasks",
            "4 project_tasks set: tasks",
            "5 hand_edit: +post",
            "6 save_document: post",
        ]
    );
}

/// The last two versions of this project's tasks are a patch, and a patch on that patch.
#[test]
fn a_deleted_project_and_the_memory_come_back_from_history() {
    const MEMORY: &str = ".hermes/memory/memory.json";
    let mut work = fixture();
    let before = (work.files("kiln"), work.studio.read(MEMORY));
    fs::remove_dir_all(work.studio.path("projects/kiln")).unwrap();
    fs::remove_file(work.studio.path(MEMORY)).unwrap();
    work.run(&["restore", "kiln"]);
    work.run(&["restore", "--memory"]);
    assert_eq!((work.files("kiln"), work.studio.read(MEMORY)), before);

    for (commit, statuses) in [("2", "todo|todo"), ("3", "done|todo"), ("4", "done|doing")] {
        work.run(&["restore", "kiln", "--at", commit]);
        let tasks = read(&mut work, "kiln", "tasks");
        assert_eq!(columns(&tasks, "data/0/status data/1/status"), [statuses]);
    }
}

#[test]
fn the_objections_return_with_the_bytes_that_they_judged() {
    let mut work = fixture();
    let objections = |work: &mut Work| {
        let check = work.ok("project_delivery", json!({"slug": "lamp", "action": "check"}));
        let said = check["objections"].to_string();
        Vec::from_iter(["lamp:V1", "lamp:V2"].into_iter().filter(|id| said.contains(id)))
    };
    assert_eq!(objections(&mut work), [""; 0]);

    let history = json!({"slug": "lamp", "section": "post", "view": "history"});
    let versions = work.ok("read_project", history)["versions"].take();
    assert_eq!(columns(&versions, "sha256"), [cycle::sha256(FIRST_POST)]);
    let restore = json!({
        "slug": "lamp", "kind": "post", "mode": "restore",
        "version": cycle::sha256(FIRST_POST), "expected_sha256": cycle::sha256(POST),
    });
    let revision = work.ok("save_document", restore)["revision"].take();
    assert_eq!(work.studio.read("projects/lamp/deliverables/post.md"), FIRST_POST);
    assert_eq!(objections(&mut work), ["lamp:V2"]);

    let reinstate = json!({"slug": "lamp", "action": "reinstate", "target": "draft.png", "expected_revision": revision});
    work.ok("project_delivery", reinstate);
    assert_eq!(objections(&mut work), ["lamp:V1", "lamp:V2"]);
}

#[test]
fn the_last_request_of_each_project_is_replayed() {
    let mut work = fixture();
    let before = (work.files("lamp"), work.files("kiln"));
    let cost = json!({
        "slug": "lamp", "action": "record_fact", "amount": "300", "currency": "RUB",
        "description": "Шрифт", "expected_revision": "3aecc73be797df2d930951ed",
    });
    let cost = work.ok("project_budget", cost);
    assert_eq!(columns(&cost, "replayed changed id spent"), ["true|false|C3|4.5"]);
    let append = json!({
        "slug": "kiln", "kind": "post", "mode": "append", "text": "Печь остывает сутки.\n",
        "expected_sha256": cycle::sha256("Правка руками\r\n"),
    });
    let append = work.ok("save_document", append);
    assert_eq!(columns(&append, "replayed changed chars"), ["true|false|37"]);
    assert_eq!((work.files("lamp"), work.files("kiln")), before);
}

#[test]
fn the_current_package_is_made_again_byte_for_byte() {
    let mut work = fixture();
    let path =
        |zip: &str| work.studio.path(format!("projects/lamp/exports/lamp-{}.zip", &zip[..12]));
    let (first, second) = (path(FIRST_ZIP), path(SECOND_ZIP));
    assert_eq!(cycle::unpack(&first)["deliverables/post.md"], FIRST_POST.as_bytes());
    let exports = read(&mut work, "lamp", "overview")["data"]["exports"].take();
    let mut exports = columns(&exports, "bytes current");
    exports.sort();
    assert_eq!(exports, ["2978|false", "2979|true"]);

    let old = fs::read(&second).unwrap();
    fs::remove_file(&second).unwrap();
    let package = json!({"slug": "lamp", "action": "package", "expected_revision": REVISION});
    let package = work.ok("project_delivery", package);
    assert_eq!((&package["sha256"], &package["number"]), (&json!(SECOND_ZIP), &json!(2)));
    assert_eq!(
        package["changes"],
        json!({"added": [], "changed": ["deliverables/post.md"], "removed": []})
    );
    assert_eq!(fs::read(&second).unwrap(), old);
}

fn fixture() -> Work {
    Work::on(TempStudio::from_fixture("format-1-full"))
}

fn read(work: &mut Work, slug: &str, section: &str) -> Value {
    work.ok("read_project", json!({"slug": slug, "section": section}))
}

/// These fields of an object, or of each in a list, as a line of text each.
fn columns(rows: &Value, fields: &str) -> Vec<String> {
    let line = |row: &Value| {
        let cell = |field| match row.pointer(&format!("/{field}")).unwrap_or_default() {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        Vec::from_iter(fields.split(' ').map(cell)).join("|")
    };
    rows.as_array().map_or_else(|| vec![line(rows)], |rows| rows.iter().map(line).collect())
}
