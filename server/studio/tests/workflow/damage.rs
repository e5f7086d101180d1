//! Signs of a damaged or unfinished text, each beside honest texts that look like it.

use hermes_studio_core::damage;
use hermes_studio_core::findings::Damage::*;
use hermes_studio_core::findings::{Damage, Finding, Warning};

use crate::warning_codes;

const POST: &str = "deliverables/post.md";

/// Each place that is warned of: the damage, the line and the quote.
fn found(path: &str, text: &str, added: Option<&str>) -> Vec<(Damage, usize, String)> {
    let places = |warning| match warning {
        Warning::DamagedText { damage, places, .. } => {
            places.into_iter().map(move |place| (damage, place.line, place.quote))
        }
        other => panic!("{other:?}"),
    };
    damage::warnings(path, text, added).into_iter().flat_map(places).collect()
}

#[track_caller]
fn assert_honest(texts: &[&str]) {
    for text in texts {
        assert_eq!(found(POST, text, None), [], "{text}");
    }
}

#[test]
fn a_note_in_the_place_of_a_part_looks_truncated() {
    let damaged = [
        ("Кадр...[truncated]", 1, "[truncated]"),
        ("Кадр (текст обрезан)", 1, "(текст обрезан)"),
        ("Кадр… truncated", 1, "truncated"),
        ("Кадр...[truncated], дальше", 1, "[truncated]"),
        ("а\n[…]", 2, "[…]"),
        ("а\n[... 200 more lines]", 2, "[... 200 more lines]"),
        ("[остальное без изменений]", 1, "[остальное без изменений]"),
        ("... rest unchanged", 1, "... rest unchanged"),
        ("а\n```\nб", 2, "```"),
        ("а\n````\nб\n```", 2, "````"),
        ("а\n```\nб\n```js", 2, "```"),
        ("Кадр. [output truncated: 500 знаков]", 1, "[output truncated: 500 знаков]"),
    ];
    for (text, line, quote) in damaged {
        assert_eq!(found(POST, text, None), [(LooksTruncated, line, quote.into())], "{text}");
    }
    assert_honest(&[
        "Ну...",
        "(кадр обрезан)",
        "(весь текст)",
        "(текст)",
        "[truncated](https://a.ru)",
        "Метка «...[truncated]» вредна",
        "Метка [truncated] вредна",
        "Остальное без изменений",
        "[остальное позже]",
        "[кадр без изменений]",
        "(остальное) без изменений",
        "Пусть остальное (без изменений)",
        "[остальное](без изменений)",
        "а\n~~~\nб\n~~~",
        "а ```б``` в",
        "```б``` в",
    ]);
}

#[test]
fn escaped_line_ends_are_told_from_paths_commands_and_mentions() {
    let damaged = [
        ("Раз\\nДва", 1, "\\nДва"),
        ("Ну и раз\\ntwo", 1, "\\ntwo"),
        ("Раз! \\nДва", 1, "\\nДва"),
        ("one\\n\\ntwo\nа\nб\nв", 1, "\\n\\ntwo"),
        ("а\\nб\nв", 1, "\\nб"),
        ("Раз\\r\\nДва", 1, "\\nДва"),
    ];
    for (text, line, quote) in damaged {
        assert_eq!(found(POST, text, None), [(EscapedNewlines, line, quote.into())], "{text}");
    }
    assert_honest(&[
        "C:\\new\\notes",
        "Знак \\n рвёт строку",
        "Знак \\r\\n рвёт строку",
        "Формула $\\nabla",
        "а\\nб\nв\nг",
        "{\"a\": \"б\\nв\"} и всё",
        "{\"a\":\"б\\nв\"} и всё",
    ]);
}

#[test]
fn markers_of_a_call_are_remnants_unless_they_are_mentioned() {
    let damaged = [
        ("а</tool_call>", 1, "</tool_call>"),
        ("а <|im_end|>", 1, "<|im_end|>"),
        ("<think>\nа", 1, "<think>"),
        ("а.[INST]", 1, "[INST]"),
        ("Сказал \"<think> а", 1, "<think>"),
        ("а【4:0†source】", 1, "†source】"),
        ("\\u041f\\u0440", 1, "\\u041f\\u0440"),
        ("Он: \\\"да\\\"", 1, "\\\"да\\\""),
        ("а\n\n    - <think>", 3, "<think>"),
        ("а\n    <think>", 2, "<think>"),
        ("`а` <think>", 1, "<think>"),
    ];
    for (text, line, quote) in damaged {
        assert_eq!(found(POST, text, None), [(ModelRemnants, line, quote.into())], "{text}");
    }
    assert_honest(&[
        "Тег <think> скрыт",
        "«<think>»",
        "[INSTAGRAM]",
        "<b>а</b>",
        "`TODO` и `<think>`",
        "``а ` <think>``",
        "а\n\n    <think>",
        "Знак \\u00a0 невидим",
        "а\\uZZZZ",
        "Дюйм: 5\\\"",
    ]);
}

#[test]
fn a_whole_answer_in_the_place_of_the_work_is_a_remnant() {
    let damaged = [
        ("```\nа\n```", 1, "```"),
        ("```markdown\nа\n```\nб\n```\nв\n```\n```md\n```", 1, "```markdown"),
        ("\"а\nб\"", 1, "\"а"),
        ("\"а\"", 1, "\"а\""),
        ("«а\nб»", 1, "«а"),
        ("1|а\n2|б\n3|в", 1, "1|а"),
        ("{\"text\": \"а\", \"kind\": \"post\"}", 1, "{\"text\": \"а\", \"kind\": \"post\"}"),
        ("{\"slug\": \"p\", \"te", 1, "{\"slug\": \"p\", \"te"),
        ("{'text': 'а'}", 1, "{'text': 'а'}"),
        ("None", 1, "None"),
        ("а\nб\"}", 2, "б\"}"),
        ("а\nб\"}}", 2, "б\"}}"),
        ("а\n</text>", 2, "</text>"),
        ("а</s>", 1, "а</s>"),
        ("а\nХотите, чтобы я сократил?", 2, "Хотите, чтобы я сократил?"),
        ("Вот ваш пост\nа", 1, "Вот ваш пост"),
        ("Конечно! Вот пост\nа", 1, "Конечно! Вот пост"),
        ("Вот новый пост:\nа", 1, "Вот новый пост:"),
    ];
    for (text, line, quote) in damaged {
        assert_eq!(found(POST, text, None), [(ModelRemnants, line, quote.into())], "{text}");
    }
    assert_honest(&[
        "```\nа\n```\nб\n```\nв\n```",
        "«а»",
        "\"а\" и \"б\"",
        "1|а\n2|б\nв",
        "{\"text\": \"а\", \"camera\": \"б\"}",
        "{\"kind\": \"а\"}",
        "{\"camera\": \"а",
        "а {\"б\"}",
        "а <s>б</s>",
        "а</b>",
        "а\nХотите, чтобы я разобрал ваш ролик? Пишите в комментарии!",
        "Вот пост\nа",
        "Вот пост, который я люблю:\nа",
        "Вот ваш кофе:\nа",
        "Конечно, это пост:\nа",
    ]);
}

#[test]
fn a_placeholder_is_told_from_links_directions_and_prompt_syntax() {
    let damaged = [
        ("[вставить ссылку]", 1, "[вставить ссылку]"),
        ("[Your name]", 1, "[Your name]"),
        ("[ссылка]", 1, "[ссылка]"),
        ("[ссылка на канал]", 1, "[ссылка на канал]"),
        ("[имя героя]", 1, "[имя героя]"),
        ("[partner link]", 1, "[partner link]"),
        ("[номер телефона]", 1, "[номер телефона]"),
        ("todo: дописать", 1, "todo: дописать"),
        ("[___]", 1, "[___]"),
        ("[??]", 1, "[??]"),
        ("[insert a joke here]", 1, "[insert a joke here]"),
        ("[здесь будет шутка]", 1, "[здесь будет шутка]"),
        ("[телефон тут]", 1, "[телефон тут]"),
        ("Привет, {{имя}}!", 1, "{{имя}}"),
        ("{{hero}}", 1, "{{hero}}"),
        ("а {имя} б", 1, "{имя}"),
        ("<имя>", 1, "<имя>"),
        ("[а](url)", 1, "(url)"),
        ("[а]()", 1, "()"),
        ("(вставить ссылку)", 1, "(вставить ссылку)"),
        ("а. TODO: б", 1, "TODO: б"),
        ("+7 900-XXX-XX-XX", 1, "XXX-XX-XX"),
        ("[имя]: наезд\n[имя]", 2, "[имя]"),
    ];
    for (text, line, quote) in damaged {
        assert_eq!(found(POST, text, None), [(PlaceholderLeft, line, quote.into())], "{text}");
    }
    assert_honest(&[
        "[Камера]: наезд [музыка]",
        "- [ ] а [ссылка](https://a.ru)",
        "[а][ссылка]",
        "[ссылка]\n\n[ссылка]: https://a.ru",
        "[телефон]",
        "[громкое имя]",
        "[здесь темно]",
        "[insert coin]",
        "[stay here]",
        "[Дата: май]",
        "[дата 1]",
        "[звонит старый телефон]",
        "{a|b} (fog:1.2)",
        "{{а|б}}",
        "{{туман} а}",
        "{а {туман}}",
        "<link>",
        "<Name=а>",
        "(вставка)",
        "(это ссылка)",
        "TODO-лист",
        "TODO list",
        "#TODO",
        "MASTODON",
        "а\n```\nTODO\n```",
    ]);
}

#[test]
fn in_prompts_double_braces_give_an_english_word_weight() {
    for (text, is_placeholder) in [("{{fog}}", false), ("{{туман}}", true), ("{{hero_age}}", true)]
    {
        assert_eq!(
            found("deliverables/image-prompts.md", text, None).len(),
            usize::from(is_placeholder)
        );
    }
}

#[test]
fn a_data_file_may_have_escapes_and_quotes() {
    assert_eq!(found("deliverables/a.csv", "\"Раз\\nДва\"", None), []);
}

#[test]
fn an_appended_part_is_judged_by_itself_and_keeps_its_line() {
    let appended = |part: &str| found("journal.md", &format!("а\nб\nв\n{part}"), Some(part));
    assert_eq!(appended("\nВот ваш пост:\nа"), [(ModelRemnants, 5, "Вот ваш пост:".into())]);
    assert_eq!(appended("```md\nа\n```"), [(ModelRemnants, 4, "```md".into())]);
    assert_eq!([appended("```\nа\n```"), appended("\"а\"")], [[], []]);
}

#[test]
fn one_escape_in_a_line_counts_only_where_half_of_the_lines_have_one() {
    let count = |plain| found(POST, &("а\\nб\n".repeat(3) + &"в\n".repeat(plain)), None).len();
    assert_eq!([count(3), count(4)], [3, 0]);
}

#[test]
fn a_placeholder_is_named_with_its_line_only_in_what_ships() {
    let text = format!("а\n{}", "{{имя}}\n".repeat(6));
    let message = Finding::from(damage::warnings(POST, &text, None).remove(0)).message;
    assert!(message.contains("line 6, `{{имя}}`; and 1 more."), "{message}");
    let single = Finding::from(damage::warnings(POST, "TODO", None).remove(0)).message;
    assert!(single.contains("line 1, `TODO`. Fill"), "{single}");
    assert!(damage::warnings("journal.md", &text, None).is_empty());
    assert!(damage::warnings("journal.md", "<think>\nа", Some("а")).is_empty());
    assert_eq!(
        warning_codes(&damage::warnings("journal.md", "а\n<think>", Some("<think>"))),
        ["model_debris"]
    );
}
