//! A damaged file hides only what it holds, and is explained in the studio's language.

use serde_json::json;

use crate::common::{TempStudio, cycle};
use crate::{bare_project, report, shows};

const RECORDS: [&str; 7] =
    ["project", "tasks", "budget", "costs", "feedback-log", "qa", "approval"];

#[test]
fn with_any_one_record_damaged_the_rest_shows_and_nothing_is_called_clear() {
    let studio = TempStudio::new();
    cycle::whole_cycle(&mut studio.serve(), "p");
    for record in RECORDS {
        let path = format!("projects/p/{record}.json");
        let before = std::fs::read(studio.path(&path));
        studio.write(&path, "{");
        let page = report(&studio, &[]);
        shows(&page, &[&path, "hermes-studio restore p", "<h4>Кадр 1</h4>", "<b>0</b> ready"]);
        for untrue in ["Nothing blocks", "There is no QA", "QA is stale"] {
            assert!(!page.contains(untrue), "{record}: {untrue}");
        }
        assert_eq!(page.contains("<h3>Spending"), !["budget", "costs"].contains(&record));
        match before {
            Ok(bytes) => studio.write(&path, bytes),
            Err(_) => std::fs::remove_file(studio.path(&path)).unwrap(),
        }
    }
}

#[test]
fn a_locked_project_and_a_text_in_another_encoding_hold_up_nothing() {
    let studio = TempStudio::new();
    ["locked", "sound"].iter().for_each(|slug| bare_project(&studio, slug));
    studio.write("projects/sound/meaning.md", b"\xcf\xf0\xe8\xe2\xe5\xf2");
    studio.write("projects/sound/brief.md", "Still here");
    let _lock = studio.lock("locked");
    let shown = [
        "in full: 1 project",
        "<code>locked</code> Locked",
        "not text in UTF-8",
        "<p>Still here</p>",
    ];
    shows(&report(&studio, &[]), &shown);
}

#[test]
fn a_russian_page_has_no_english_about_damage_or_blockers() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "language = 'ru'\ntimezone = 'Europe/Moscow'");
    let mut client = studio.serve();
    for slug in ["1", "2"] {
        client.ok("create_project", json!({"slug": slug, "title": "Маяк", "brief": "Туман"}));
    }
    cycle::save_new(&mut client, "1", "video_prompts", "[вставить ссылку]");
    let mut checks = cycle::passing_checks();
    for (number, answer) in checks.as_object_mut().unwrap().values_mut().enumerate() {
        *answer = json!({"status": "fail", "evidence": format!("Темно в кадре {number}")});
    }
    let qa = json!({
        "slug": "1", "action": "qa", "checks": checks, "provenance": "user", "source_ref": "чат",
        "expected_revision": client.revision("1"),
    });
    client.ok("review_project", qa);
    RECORDS.iter().for_each(|record| studio.write(format!("projects/2/{record}.json"), "{"));
    studio.write("projects/2/brief.md", b"\xcf\xf0");
    studio.write("projects/Не так/brief.md", "");
    studio.write(".hermes/memory/memory.json", "{");

    let page = report(&studio, &[]);
    let pieces =
        page.split_once("<body>").unwrap().1.split('<').filter(|it| !it.starts_with("code"));
    let words =
        pieces.filter_map(|piece| piece.split_once('>')).flat_map(|it| it.1.split_whitespace());
    let is_english = |word: &&str| word.contains(|c: char| c.is_ascii_lowercase());
    let is_name = |word: &&str| {
        word.contains(".md")
            || ["hermes-studio", "doctor.", "budget", "set-cap", "Europe/Moscow"].contains(word)
    };
    assert_eq!(Vec::from_iter(words.filter(is_english).filter(|word| !is_name(word))), [""; 0]);
    shows(&page, &["Мастерство: Темно", "Файл повреждён", "не в UTF-8"]);
}
