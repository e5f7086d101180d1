//! `focus` on a bible of 200 KiB.

use super::*;

const OPENING: &str = "# Мир Веры\n\nЧудеса здесь не светятся.\n\n";
const VERA: &str = "### Вера\n\nНевысокая, в жёлтом дождевике.\n\nНа шее латунный свисток.\n\n";

/// Vera is mentioned all through it, and described only near the end.
fn bible() -> String {
    let chapters =
        (0..200).map(|n| format!("## Глава {n}\n\n{}Мимо проходит Вера.\n\n", filler(1_000)));
    let chapters: String = chapters.collect();
    let pier = "Причал\n------\nФонарь справа.\n\n";
    format!(
        "{OPENING}{chapters}{pier}## Персонажи\n\n### Пётр\n\n{}{VERA}## Конец\n",
        filler(3_000)
    )
}

fn canon(project: &mut TestProject, focus: &str, max_chars: usize) -> String {
    let context = project.context_with(json!({"focus": focus, "max_chars": max_chars}));
    assert_eq!(context["truncated_sections"], json!(["canon"]));
    normalized(&context["sections"]["canon"])
}

#[test]
fn a_character_near_the_end_comes_under_her_headings() {
    let mut project = TestProject::new();
    assert!(bible().len() > 200 << 10);
    project.write_section("canon", bible());
    assert!(!canon(&mut project, "", 30_000).contains("свисток"));
    for max_chars in [3_000, 30_000] {
        let shown = canon(&mut project, "сцена с Верой на причале", max_chars);
        let (_, characters) = shown.split_once("## Персонажи\n").unwrap();
        assert!(characters.contains(VERA), "{shown}");
        assert!(shown.contains("Причал\n------\nФонарь справа."), "{shown}");
        assert!(shown.starts_with(OPENING) && shown.contains("[…]"), "{shown}");
    }
}

#[test]
fn it_is_found_however_the_bible_was_saved() {
    let mut project = TestProject::new();
    for bytes in as_editors_save(&bible()) {
        project.write_section("canon", bytes);
        let shown = canon(&mut project, "желтый дождевик", 3_000);
        assert!(shown.contains(VERA) && !shown.contains('\u{feff}'), "{shown}");
    }
}

#[test]
fn it_is_found_without_headings_paragraphs_or_spaces() {
    let mut project = TestProject::new();
    for (padding, fact, focus) in [
        ("Обоз идёт по тракту. ", "У Веры свисток.", "Вера"),
        ("- обоз идёт по тракту\n", "- у Веры свисток\n", "Вера"),
        ("车队沿着大路前进。", "林月戴着铜哨。", "林月"),
    ] {
        project.write_section(
            "canon",
            format!("{}{fact}{}", padding.repeat(6_000), padding.repeat(50)),
        );
        assert!(canon(&mut project, focus, 4_000).contains(fact));
    }
}

#[test]
fn a_focus_that_matches_nothing_changes_nothing() {
    let mut project = TestProject::new();
    project.write_section("canon", bible());
    assert_eq!(canon(&mut project, "дирижабль", 9_000), canon(&mut project, "", 9_000));
}

#[test]
fn a_log_keeps_its_end_beside_the_matches() {
    let mut project = TestProject::new();
    let log = format!("{}Снимаем зимой.\n", "Вера молчит, и это решено.\n\n".repeat(2_000));
    project.write_section("decisions", format!("Вера носит свисток.\n\n{log}"));
    let context = project.context_with(json!({"focus": "свисток Веры", "max_chars": 4_000}));
    let shown = text(&context["sections"]["decisions"]);
    assert!(shown.starts_with("Вера носит свисток.") && shown.ends_with("Снимаем зимой.\n"));
}
