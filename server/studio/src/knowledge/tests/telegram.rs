//! Telegram's exports: the same chat as JSON and as HTML.

use serde_json::{Value, json};

use super::Folder;
use crate::limits;

const ENTRIES: [&str; 4] = [
    "2026-03-01 09:30:00\nСнимаем на рассвете & в тумане\nПодробнее тут\nтут: https://example.com/a\n",
    "2026-03-01 09:30:00\nПодпись к фото\n",
    "2026-03-01 09:30:00 · forwarded from Олег\nЧужие слова\n",
    "2026-03-01 09:30:00\nЧто снять?\n- Море\n- Горы\n",
];

fn message(mut fields: Value) -> Value {
    for (key, value) in [("type", "message"), ("date", "2026-03-01T09:30:00"), ("from", "Маяк")]
    {
        fields.as_object_mut().unwrap().entry(key).or_insert(value.into());
    }
    fields["id"] = 1.into();
    fields
}

fn channel() -> Value {
    let link = json!({"type": "text_link", "text": "тут", "href": "https://example.com/a"});
    let bold = json!({"type": "bold", "text": "на рассвете"});
    let answers = json!([{"text": "Море", "voters": 3}, {"text": "Горы", "voters": 1}]);
    let messages = [
        json!({"type": "service", "action": "create_channel", "title": "Служебное", "text": ""}),
        json!({"text": ["Снимаем ", bold, " & в тумане\nПодробнее ", link], "text_entities": [bold]}),
        json!({"photo": "photos/1.jpg", "text": "Подпись к фото"}),
        json!({"media_type": "sticker", "text": ""}),
        json!({"forwarded_from": "Олег", "text": "Чужие слова"}),
        json!({"poll": {"question": "Что снять?", "answers": answers}, "text": ""}),
    ];
    json!({"name": "Маяк", "type": "public_channel", "id": 7, "messages": messages.map(message)})
}

/// A page of messages, each with its author, or joined to the one above if that is empty.
fn page(messages: &[(&str, &str)]) -> String {
    let mut page = String::from(
        r#"<title>Exported Data</title><div class="page_header"><div class="text bold">
        Маяк </div></div><div class="history"><div class="message service" id="message-1">
        <div class="body details">Служебное</div></div>"#,
    );
    for (author, content) in messages {
        let (joined, name) = match *author {
            "" => (" joined", String::new()),
            _ => ("", format!("<div class=\"from_name\">\n{author}\n </div>")),
        };
        page += &format!(
            r#"<div class="message default clearfix{joined}" id="message2"><div class="body">
            <div class="pull_right date details" title="01.03.2026 09:30:00 UTC+03:00">09:30</div>
            {name}{content}</div></div>"#
        );
    }
    page + "</div>"
}

#[test]
fn every_export_gives_one_entry_for_each_message_with_words() {
    let html = page(&[
        (
            "Маяк",
            "<div class=\"text\">\nСнимаем <strong>на рассвете</strong> &amp; в тумане<br>Подробнее \
             <a href=\"https://example.com/a\">тут</a>\n </div><span class=\"reactions\">5</span>",
        ),
        (
            "",
            r#"<div class="reply_to details">In reply to</div><div class="text">Подпись к фото</div>"#,
        ),
        ("", r#"<div class="media_wrap"><div class="title bold">Sticker</div></div>"#),
        (
            "Маяк",
            r#"<div class="forwarded body"><div class="from_name">Олег <span class="date details"
            title="02.02.2020 01:00:00">02.02.2020</span></div><div class="text">Чужие слова</div></div>"#,
        ),
        (
            "",
            r#"<div class="media_poll"><div class="question bold">Что снять?</div><div class="answer">
            - Море <span class="details">3 votes</span></div><div class="answer">- Горы</div></div>"#,
        ),
    ]);
    let account = json!({"about": "Служебное", "chats": {"list": [{"messages": []}, channel()]}});
    for (name, text) in [
        ("posts/result.json", format!("{:#}", channel())),
        ("posts/account.json", account.to_string()),
        ("posts/left.json", json!({"left_chats": {"list": [channel()]}}).to_string()),
        ("posts/messages2.html", html),
    ] {
        let folder = Folder::new(&[(name, &text)]);
        assert_eq!(folder.knowledge.counts().entries[2].1, 4, "{name}");
        assert_eq!([1, 2, 3, 4].map(|number| folder.text(&format!("{name}#{number}"))), ENTRIES);
        assert_eq!(folder.search("рассвет").found[0].title, "Снимаем на рассвете & в тумане");
        assert!(folder.ids("служебное bold sticker votes reply").is_empty(), "{name}");
    }
}

#[test]
fn in_a_group_each_message_names_its_author() {
    let text = r#"<div class="text">Да</div>"#;
    let messages = [message(json!({"from": "Вера", "forwarded_from": null, "text": "Да"}))];
    let folder = Folder::new(&[
        ("posts/a.html", &page(&[("Маяк", text), ("Вера", ""), ("", text)])),
        ("posts/a.json", &json!({"type": "private_group", "messages": messages}).to_string()),
    ]);
    assert_eq!(folder.text("posts/a.html#2"), "2026-03-01 09:30:00 · Вера\nДа\n");
    assert!(folder.text("posts/a.json#1").contains("Вера · forwarded from an unknown sender"));
}

#[test]
fn other_json_with_messages_is_still_read_as_records() {
    let folder =
        Folder::new(&[("posts/a.json", r#"{"messages": [{"role": "user", "text": "Да"}]}"#)]);
    assert_eq!(folder.text("posts/a.json#1"), "role: user\ntext: Да\n");
}

#[test]
fn an_export_may_be_larger_than_other_json_but_has_its_own_limits() {
    let padded = |mut value: Value| {
        value["about"] = " ".repeat(limits::FILE_BYTES as usize).into();
        value.to_string()
    };
    let one = r#"{"id":1,"type":"message","date":"","text":"a"}"#;
    let many = vec![one; limits::KNOWLEDGE_ENTRIES + 1].join(",");
    let folder = Folder::new(&[
        ("posts/result.json", &padded(channel())),
        ("posts/cut.json", padded(channel()).trim_end_matches('}')),
        ("posts/other.json", &padded(json!({}))),
        ("posts/many.json", &format!("{{\"messages\": [{many}]}}")),
    ]);
    let huge = std::fs::File::create(folder.path.join("posts/huge.json")).unwrap();
    huge.set_len(limits::KNOWLEDGE_FILE_BYTES + 1).unwrap();
    assert_eq!(folder.ids("рассвет"), ["posts/result.json#1"]);
    assert!(folder.cause("posts/cut.json").contains("not valid JSON"));
    assert!(folder.cause("posts/other.json").contains("the limit is 8388608"));
    assert!(folder.cause("posts/many.json").contains("over 50000 messages"));
    assert!(folder.cause("posts/huge.json").contains("the limit is 134217728"));
}

#[test]
fn the_folders_of_an_export_make_no_noise() {
    let noise = "export_results.html lists/contacts.html css/style.css js/script.js \
                 chats/1/stickers/a.tgs chats/1/voice_messages/a.ogg chats/1/contacts/a.vcard";
    let folder = Folder::new(&[
        ("posts/chats/1/messages.html", &page(&[("Вера", r#"<div class="text">туман</div>"#)])),
        ("posts/images/mine.md", "туман"),
        ("posts/chats/1/files/a.odt", "%PDF"),
    ]);
    noise.split(' ').for_each(|name| folder.write(&format!("posts/{name}"), "туман"));
    let matches = folder.search("туман");
    assert_eq!(matches.found.len(), 2);
    let skipped: Vec<_> = matches.skipped.iter().map(|it| (&*it.file, it.is_unsupported)).collect();
    assert_eq!(skipped, [("knowledge/posts/chats/1/files/a.odt", true)]);
}

/// The entry of a channel's only post, without its date.
fn post(fields: &str) -> String {
    let export =
        format!(r#"{{"messages": [{{"id": 1, "type": "message", "date": "", {fields}}}]}}"#);
    Folder::new(&[("posts/a.json", &export)]).text("posts/a.json#1").trim().to_owned()
}

#[test]
fn the_escapes_of_an_export_are_mended_only_there() {
    assert_eq!(post(r#""text": "а\x0Bб C:\\x0B \\\x1f!""#), "а\u{b}б C:\\x0B \\\u{1f}!");
    let garbled = r#""title": "\u00d0\u00af \u00f0\u009f\u0094\u00a5 \u00e9 \\u00d0\u00af""#;
    let folder = Folder::new(&[
        ("posts/other.json", r#"{"messages": [{"text": "\x0B"}]}"#),
        ("posts/posts_1.json", &format!(r#"[{{{garbled}, "creation_timestamp": 1}}]"#)),
        ("posts/latin.json", r#"[{"title": "\u00d0\u00af"}]"#),
    ]);
    assert!(folder.cause("posts/other.json").contains("not valid JSON"));
    assert!(folder.text("posts/posts_1.json#1").starts_with("title: Я 🔥 é \\u00d0¯\n"));
    assert_eq!(folder.text("posts/latin.json#1"), "title: Ð¯\n");
}

#[test]
fn struck_out_words_are_marked() {
    let struck = |text| json!({"type": "strikethrough", "text": text});
    assert_eq!(
        post(&format!(r#""text": {}"#, json!([struck("19"), struck("90"), "990"]))),
        "~~1990~~990"
    );
    let html = page(&[("Маяк", r#"<div class="text"><s>1990</s>990</div>"#)]);
    assert!(Folder::new(&[("posts/a.html", &html)]).text("posts/a.html#1").contains("~~1990~~990"));
}

#[test]
fn a_rich_message_gives_its_blocks_in_order() {
    let rich = r#""rich_message": {"rtl": false, "blocks": [
        {"type": "heading", "level": 2, "text": {"type": "plain", "text": "Цены"}},
        {"type": "paragraph", "text": {"type": "concat", "text": [{"type": "plain", "text": "См. "},
            {"type": "text_link", "href": "https://a.example", "text": {"type": "plain", "text": "сайт"}}]}},
        {"type": "list", "kind": "ordered", "start": 2, "items": [
            {"task_state": "checked", "content": "text", "text": "Свет"},
            {"content": "blocks", "blocks": [{"type": "paragraph", "text": "Звук"}]}]},
        {"type": "table", "rows": [
            {"cells": [{"text": "Луч", "rowspan": 2}, {"text": "5"}, {"text": "10"}]},
            {"cells": [{"align": "left"}, {"text": "40"}]}]},
        {"type": "new", "file": "a.jpg", "parts": [{"text": "Новое"}], "caption": {"text": "Подпись"}}]}"#;
    assert_eq!(
        post(rich),
        "Цены\nСм. сайт\n2. [x] Свет\n3. Звук\nЛуч | 5 | 10\nЛуч | | 40\nНовое\nПодпись\nсайт: https://a.example"
    );
    let deep =
        format!(r#""rich_message": {}"a"{}"#, r#"{"text":"#.repeat(9_000), "}".repeat(9_000));
    assert!(post(&deep).contains("too deep"));
}
