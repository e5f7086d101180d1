//! PDF and XLSX, as LibreOffice, qpdf, reportlab and openpyxl write them.

use serde_json::{Value, json};

use crate::inbox::*;
use crate::test_project::*;

fn upload(project: &TestProject, name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/server/studio/src/knowledge/tests/files");
    project.upload(name, std::fs::read(format!("{folder}/{name}")).unwrap())
}

fn look(project: &mut TestProject, source: &str) -> Value {
    project.client.ok(FILES, json!({"action": "view", "source": source}))
}

#[test]
fn an_upload_reads_as_a_person_sees_it_and_nothing_is_stored() {
    let mut project = TestProject::with_inbox();
    let before = project.studio.snapshot();
    let sheet = |price: &str, far: &str| {
        format!(
            "[Sheet: Цены]\nРабота | Скидка | Цена | Дата\nРолик [comment: Срочно] | | 9000 | 2026-03-01\n\
             Луч | 15% | {price}\nЛуч | | ~~1990~~990\nАфиша; \"А2\" | | ~~5~~ | | [hidden row]\n\n\
             [Sheet: Черновик (hidden)]\nМаяк\n{far}\n"
        )
    };
    let cases = [
        // It has an owner's password, and object streams.
        (
            "writer.pdf",
            "[Page 1]\nБриф: ролик для кофейни «Маяк»\n\nЦена ~~1990~~990, тираж 500^1^ штук, срочно\n\n\
             Работа | Скидка | Цена\nРолик | | 9000\nЛуч | быстрый и очень недорогой режим | 20\n\
             Луч | точный | 40\n\n[Page 2]\nСрок: пятница"
                .into(),
        ),
        (
            "reportlab.pdf",
            "[Page 1]\nСмета на март\nCafé office\n\nРабота | Скидка | Цена\nРолик | | 9000\n\n\
             [comment: Дорого]\n[link: https://example.com/a]\n[Page 2: no text, only a scan or a picture]"
                .into(),
        ),
        ("calc.xlsx", sheet("1,125.00 ₽", "")),
        // It counts days from 1904, and has the last cell that a sheet can have.
        ("openpyxl.xlsx", sheet("=C2/8 [not calculated]", "| Край\n")),
    ];
    let sources = cases.each_ref().map(|(name, _)| upload(&project, name));
    let texts = sources.map(|source| look(&mut project, &source)["text"].take());
    assert_eq!(texts, cases.map(|(_, text)| json!(text)));
    assert!(project.studio.snapshot() == before);
    let outside = project.studio.root().join("knowledge/a.md");
    project.refused(FILES, json!({"action": "view", "source": outside}), "unsafe_path", "");
}

#[test]
fn a_document_without_text_says_why() {
    let mut project = TestProject::with_inbox();
    for (source, cause) in [
        (upload(&project, "scan.pdf"), "it is a scan"),
        (upload(&project, "password.pdf"), "has a password"),
        (project.upload("a.xlsx", b"\xd0\xcf\x11\xe0"), "has a password"),
        (project.upload("a.pdf", "%PDF-1.4"), "not a readable PDF"),
        (project.upload("a.doc", "x"), "save it as .docx"),
        (project.upload("a.xls", "x"), "save it as .xlsx"),
        (project.upload("a.xyz", "x"), "one of those formats"),
        (project.upload("a.txt", " "), "has no text"),
    ] {
        assert_mentions(&look(&mut project, &source)["no_text"], cause);
    }
}

#[test]
fn documents_and_rows_are_searched_and_a_reference_is_viewed() {
    let mut project = TestProject::with_inbox();
    for (name, entries) in [("calc.xlsx", 5), ("writer.pdf", 1)] {
        let source = upload(&project, name);
        let added = project.client.ok(FILES, add(&source, json!({"role": "knowledge"})));
        assert_eq!(added["entries"], entries);
        project.ok(FILES, add(&source, json!({"role": "reference"})));
        assert_mentions(&project.ok(FILES, view(name))["text"], "Ролик");
    }
    let found = project.client.ok("search_knowledge", json!({"query": "пятницу"}));
    assert_eq!(column(&found["results"], "id"), ["library/writer.pdf"]);
    let row = project.client.ok("search_knowledge", json!({"id": "library/calc.xlsx#2"}));
    assert_eq!(row["text"], "Работа: Луч\nСкидка: 15%\nЦена: 1,125.00 ₽\n[Sheet: Цены]\n");
}

#[test]
fn an_export_in_json_is_viewed_as_search_reads_it() {
    let mut project = TestProject::with_inbox();
    let telegram = r#"{"messages": [{"id": 1, "type": "message", "date": "2026-03-01T09:30:00", "text": ["Да", "!"]}]}"#;
    let instagram = r#"{"creation_timestamp": 1, "title": "\u00d0\u0094\u00d0\u00b0!"}"#;
    for (name, json) in [("result.json", telegram), ("posts.json", instagram)] {
        let source = project.upload(name, json);
        assert_mentions(&look(&mut project, &source)["text"], "Да!");
        project.ok(FILES, add(&source, json!({"role": "reference"})));
        assert_mentions(&project.ok(FILES, view(name))["text"], "Да!");
    }
}
