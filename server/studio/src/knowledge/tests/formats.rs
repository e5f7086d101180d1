//! The same content, as editors and spreadsheets save it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::Folder;
use crate::knowledge::Format;
use crate::knowledge::entries::Contents;

/// The text with a BOM, other line ends, in UTF-16 and as NFD.
pub(super) fn resaved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        text.nfd().collect::<String>().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

/// Asserts the title and snippet of the only hit, however the file is saved.
#[track_caller]
fn assert_hit(name: &str, text: &str, query: &str, title: &str, snippet: &str) {
    for bytes in resaved(text) {
        let folder = Folder::new(&[]);
        folder.write(&format!("guides/{name}"), &bytes);
        let matches = folder.search(query);
        let shown: Vec<_> = matches.found.iter().map(|hit| (&*hit.title, &*hit.text)).collect();
        assert_eq!(shown, [(title, snippet)], "{:?}", String::from_utf8_lossy(&bytes));
        assert_eq!(matches.skipped, [], "{text:?}");
    }
}

pub(super) fn bodies(text: &str, format: Format) -> (Vec<String>, String) {
    let contents = Contents::of(text, format);
    let bodies = contents.entries.iter().map(|entry| entry.body(text).to_owned());
    (bodies.collect(), contents.problem.unwrap_or_default())
}

#[test]
fn a_note_is_found_by_its_title_tags_name_and_text() {
    let text = "---\ntitle: Свет: основы\ntags: [мягкий]\n---\nРисующий\nи контровой.\n";
    for query in ["свет", "контровой"] {
        assert_hit("lighting.md", text, query, "Свет: основы", "Рисующий и контровой.");
    }
    assert_hit("a.txt", "Свет\0", "свет", "a", "Свет\0");
    assert_hit("lighting.md", "# Свет", "light", "Свет", "# Свет");
    assert_hit("a.md", text, "мягкий", "Свет: основы", "[мягкий] · Рисующий и контровой.");
    assert_hit("a.md", "\n# Мой свет\nТекст", "текст", "Мой свет", "# Мой свет Текст");
    assert_hit("мои\u{306} свет.txt", "Текст", "свет", "мой свет", "Текст");
}

#[test]
fn a_table_reads_the_same_as_any_spreadsheet_saves_it() {
    for text in [
        "Цена,Название\n\"1,5\",Чайка\n\"2,5\",Буря\n",
        "Цена;Название\n1,5;Чайка\n2,5;Буря",
        "Цена\tНазвание\n1,5\tЧайка\n2,5\tБуря\n",
        "sep=;\nЦена;Название\n1,5;Чайка\n2,5;Буря\n",
        "\n;\n Цена ; Название ;\n\n;;\n1,5 ; Чайка;\n2,5;Буря;\n;;\n",
        "Тарифы, март;\n\nЦена;Название\n1,5;Чайка\n2,5;Буря\n",
        "Тарифы\n\"Цена\"|\"Название\"\n1,5|Чайка\n2,5|Буря\n",
    ] {
        assert_hit("a.csv", text, "чайка", "Чайка", "Цена: 1,5 Название: Чайка");
        assert_eq!(bodies(text, Format::Table).0.len(), 2, "{text:?}");
    }
    assert_hit("a.csv", "15,Чайка\n25,Буря\n", "чайка", "Чайка", "15 Чайка");
    assert_hit(
        "a.csv",
        "name,note\nA,\"две\nстроки\"\nB,x\n",
        "строки",
        "A",
        "name: A note: две строки",
    );
}

#[test]
fn the_commas_of_a_single_column_separate_nothing() {
    let (read, problem) = bodies("Идея\nзакат, море\nрассвет, горы\n", Format::Table);
    assert_eq!(read, ["Идея: закат, море\n", "Идея: рассвет, горы\n"]);
    assert_eq!(problem, "");
    for table in ["Тарифы\nname,price\nA,1\n", "name, price\nA, 1\n"] {
        assert_eq!(bodies(table, Format::Table).0, ["name: A\nprice: 1\n"]);
    }
}

#[test]
fn a_doubtful_table_is_named_with_its_line() {
    let (read, problem) = bodies("name,b\r\nx,y\r\n\r\nz,\"open\r\nq,r\r\n", Format::Table);
    assert_eq!(read, ["name: x\nb: y\n"]);
    assert!(problem.contains("quote on line 4"), "{problem}");
    let (read, problem) = bodies("price,name\n1,A\n1,5,B\n", Format::Table);
    assert_eq!(read, ["price: 1\nname: A\n", "1\n5\nB\n"]);
    assert!(problem.contains("more cells than columns, first on line 3"), "{problem}");
}

#[test]
fn json_records_read_the_same_in_any_wrapping() {
    let (one, two) = (r#"{"Name":"Чайка","price":0.10,"tags":["a","b"]}"#, r#"{"Name":"Буря"}"#);
    for (name, text) in [
        ("a.json", format!("[\n{one},\n{two}, null, {{}}\n]")),
        ("a.json", format!("{{\"version\":1,\"items\":[{one},{two}]}}")),
        ("a.json", format!("{{\"x\":{one},\"y\":{two}}}")),
        ("a.json", format!("{one}\n{two}\n")),
        ("a.jsonl", format!("{one}\n\n{two}")),
        ("a.jsonl", format!("{one},\n\u{feff}{two},\n")),
        ("a.jsonl", format!("[{one},\n{two}]")),
    ] {
        assert_hit(name, &text, "чайка", "Чайка", "Name: Чайка price: 0.10 tags: a, b");
    }
    let text = r#"{"about":"\u043c\u0430\u044f\u043a","items":[{"a":{"b":1,"b":2}}]}"#;
    assert_eq!(bodies(text, Format::Json).0, ["a:\n  b: 1\n  b: 2\n", "about: маяк\n"]);
}

#[test]
fn broken_json_is_named_with_its_line() {
    let (read, problem) = bodies("\"a\"\n{cut\n\"b\"\n", Format::JsonLines);
    assert_eq!(read, ["a\n", "b\n"]);
    assert!(problem.contains("line 2"), "{problem}");
    let (read, problem) = bodies("[\n{\"a\":1},\n]", Format::Json);
    assert!(read.is_empty() && problem.contains("line 3"), "{problem}");
}

#[test]
fn deep_nesting_is_kept_as_text() {
    for (open, close) in [("[", "]"), ("{\"\":", "}"), ("{\"a\":[", "]}")] {
        let text = format!("{}\"маяк\"{}", open.repeat(20_000), close.repeat(20_000));
        assert!(bodies(&text, Format::Json).0[0].contains("маяк"));
    }
}

#[test]
fn the_registry_reads_the_same_however_it_is_written() {
    let expected = serde_json::json!([{"name": "Мой", "kinds": ["image", "video"], "available": true, "notes": ""}]);
    for text in [
        r#"[{"name":"Мой","kinds":["image","video"],"available":true,"notes":null}]"#,
        r#"{"by":"me","tools":[{" Name":"Мой","Kinds":"Image, видео.","AVAILABLE":"да"}]}"#,
        r#"{"Мой":{"kinds":["images","video"],"available":1}}"#,
        r#"{"name":"Мой","kinds":["image","video"],"available":"TRUE"}"#,
    ] {
        for bytes in resaved(text) {
            let folder = Folder::new(&[]);
            folder.write("tools/registry.json", bytes);
            let registry = folder.knowledge.registry();
            assert_eq!(
                (serde_json::json!(registry.tools), registry.problems),
                (expected.clone(), vec![])
            );
        }
    }
}

#[test]
fn a_doubtful_registry_is_named_and_claims_nothing() {
    for (text, problem) in [
        (r#"[{"name":"A","kinds":["video"],"available":"soon"}]"#, "\"soon\""),
        (
            r#"[{"name":"A","kinds":["video"],"available":false,"available":true}]"#,
            "false and true",
        ),
        (r#"[{"name":"A","kinds":["vidoe"],"available":false}]"#, "\"vidoe\""),
        (r#"[{"name":"A","available":true},]"#, "true},]`"),
        (r#"[{"name":"A","available":false}]"#, "no `kinds`"),
        (r#"[{"kinds":["video"],"available":true}]"#, "no `name`"),
        (r#"[{"name":"A","available":true}"#, "not valid JSON"),
    ] {
        let registry = Folder::new(&[("tools/registry.json", text)]).knowledge.registry();
        assert!(registry.tools.iter().all(|tool| tool.available != Some(true)));
        assert!(registry.problems[0].starts_with("knowledge/tools/registry.json "));
        assert!(registry.problems[0].contains(problem), "{:?}", registry.problems);
    }
    assert!(Folder::new(&[]).knowledge.registry().problems.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    /// Snippets depend on it: a passage's offsets are into the body as it was indexed.
    #[test]
    fn an_entry_is_made_again_from_its_span(text in r#"(---\n|title: |sep=|\{"я":|[я界1a,;"\n\r\t #\[\]{}]|"a"){0,24}"#) {
        for format in [Format::Note, Format::Json, Format::JsonLines, Format::Table] {
            for entry in Contents::of(&text, format).entries {
                prop_assert_eq!(entry.body_format.body(&text[entry.span.clone()]), entry.body(&text));
            }
        }
    }
}
