//! The owner's profile, taste and lessons in a context.

use super::*;

#[test]
fn a_template_is_not_taste_and_its_answers_are() {
    for (language, question, heading) in [
        ("en", "What light, colour and texture do you reach for?", "Pictures"),
        ("ru", "Какой свет, цвет и фактура вам близки?", "Изображение"),
    ] {
        let mut project = TestProject::new();
        project.studio.write("studio.toml", format!("language = \"{language}\"\n"));
        project.client = project.studio.serve();
        assert_eq!(project.context()["taste"], json!({}));
        let templates = ["profile", "lessons", "taste"]
            .map(|module| (module, normalized(&project.guide(module)["text"])));
        for (module, template) in &templates {
            for bytes in as_editors_save(template) {
                project.studio.write(format!("guidance/{module}.md"), bytes);
                assert_eq!(project.context()["taste"], json!({}));
            }
        }
        let answered = format!("{question}\nБоковой, тёплый.");
        for bytes in as_editors_save(&templates[2].1.replace(question, &answered)) {
            project.studio.write("guidance/taste.md", bytes);
            assert_eq!(
                project.context()["taste"],
                json!({"taste": format!("## {heading}\n\n{answered}")})
            );
        }
    }
}

#[test]
fn free_text_comes_whole_until_it_passes_its_bound() {
    let mut project = TestProject::new();
    project.studio.write("guidance/profile.md", "# Анна\n\nКерамист.\n");
    project.studio.write("guidance/lessons.md", filler(50_000) + "Свежий урок.");
    let context = project.context();
    assert_eq!(context["taste"]["profile"], "# Анна\n\nКерамист.");
    let lessons = text(&context["taste"]["lessons"]);
    assert!(
        lessons.ends_with("Свежий урок.") && (3_000..=4_000).contains(&lessons.chars().count())
    );
    assert_eq!(context["truncated_sections"], json!(["taste"]));
}

#[test]
fn unreadable_taste_is_named() {
    let mut project = TestProject::new();
    project.studio.write("guidance/taste.md", LEGACY);
    let context = project.context();
    assert_eq!(context["truncated_sections"], json!(["taste"]));
    assert!(text(&context["problems"][0]["message"]).contains("guidance/taste.md"));
}
