//! Posts ranked by their numbers, and the owner's voice.

use super::*;

fn message(id: u32, time: &str, text: &str, reactions: u32) -> Value {
    // The tests' days are all near the first of December 2025.
    let part = |at: usize| time[at..at + 2].parse::<i64>().unwrap();
    let day = part(8) - 1 + (part(5) - 12) * 30;
    let seconds = (1_764_547_200 + day * 86_400 + part(11) * 3_600).to_string();
    let reactions = json!([{"count": reactions - 1}, {"count": 1}]);
    json!({"id": id, "type": "message", "date": time, "date_unixtime": seconds, "text": text, "reactions": reactions})
}

fn export(name: &str, id: u32, messages: &[Value]) -> String {
    json!({"name": name, "type": "public_channel", "id": id, "messages": messages}).to_string()
}

fn column(client: &mut Client, arguments: Value, pointer: &str) -> Value {
    search(client, arguments).iter().map(|hit| json!(hit.pointer(pointer))).collect()
}

fn note(client: &mut Client, note: Value) {
    let add = json!({"action": "add", "items": [note], "provenance": "user", "source_ref": "chat"});
    client.ok("studio_memory", add);
}

fn publish(client: &mut Client, slug: &str, text: &str, day: &str) {
    create(client, slug);
    save_new(client, slug, "post", text);
    let revision = client.revision(slug);
    client.ok(
        "update_project",
        json!({"slug": slug, "published": day, "expected_revision": revision}),
    );
}

#[test]
fn exports_are_ranked_once_with_their_newer_numbers_and_in_the_owners_days() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "timezone = \"Europe/Moscow\"\n");
    let mut poll = message(3, "2025-12-09T10:00:00", "", 2);
    poll["poll"] =
        json!({"question": "Море?", "total_voters": 40, "answers": [{"text": "Да", "voters": 9}]});
    let new = [
        message(1, "2025-11-30T22:00:00", "Туман", 7),
        message(2, "2025-12-02T10:00:00", "Маяк и туман", 30),
        poll,
    ];
    studio.write(".hermes/library/new.json", export("Маяк", 7, &new));
    studio.write(".hermes/library/price.md", "Туман");
    studio.write(
        "knowledge/posts/old.json",
        export("Старое имя", 7, &[message(1, "2025-11-30T22:00:00", "Туман", 99)]),
    );
    let page = |id: u32, body: &str| {
        format!(
            r#"<div class="message default clearfix" id="message{id}"><div class="body">
        <div class="date details" title="30.11.2025 20:00:00 UTC-03:00"></div>{body}</div></div>"#
        )
    };
    let reactions = r#"<div class="text">Закат</div><span class="reactions"><span class="reaction">
        <span class="emoji">👍</span><span class="count">17</span></span><span class="reaction">
        <span class="userpics"><div class="userpic"></div><div class="userpic"></div></span></span></span>"#;
    let votes = r#"<div class="media_poll"><div class="question bold">Горы?</div>
        <div class="answer">- Да <span class="details">3 votes</span></div><div class="total details">5 votes</div></div>"#;
    let pages = [page(2, reactions), page(8, reactions), page(9, votes)].concat();
    studio.write(
        "knowledge/posts/messages.html",
        format!(r#"<div class="text bold">Маяк</div>{pages}"#),
    );
    let client = &mut studio.serve();
    let best = json!({"by": "Reactions", "collection": "posts"});
    assert_eq!(column(client, best, "/numbers/reactions"), json!([30, 19, 7, 2]));
    assert_eq!(column(client, json!({"by": "votes"}), "/numbers/votes"), json!([40, 5]));
    let first = json!({"since": "2025-12", "until": "2025-12-01"});
    assert_eq!(column(client, first, "/date"), json!(["2025-12-01", "2025-12-01", "2025-12-01"]));
    assert_eq!(column(client, json!({"until": "2025-11"}), "/id"), json!([]));
    let matches = json!({"query": "туман", "by": "reactions"});
    assert_eq!(column(client, matches, "/id"), json!(["library/new.json#2", "library/new.json#1"]));
    assert_eq!(search(client, json!({"query": "туман", "collection": "posts"})).len(), 2);
    for (arguments, cause) in [
        (json!({"by": "views"}), "date, reactions, votes."),
        (json!({"by": "votes", "collection": "tools"}), "There are: date."),
        (json!({"since": "2025-13"}), "`since`"),
        (json!({"since": "2025-12", "until": "2025-11-30"}), "is after"),
        (json!({"by": "date", "collection": "projects"}), "do not apply"),
    ] {
        let error = client.refused("search_knowledge", arguments, "invalid_argument");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_tables_columns_are_read_as_people_write_them() {
    let studio = TempStudio::new();
    studio.write(
        "knowledge/economy/a.csv",
        "Название;Дата;Просмотры;ER;Телефон\nА;05.12.2025;987;1,5%;+7 900 123-45-67\n\
         Б;6 декабря 2025;12\u{a0}400;1,250;\nВ;2025-11-30 09:00;1,2K;-0,5;\nИтого;;14 587;;\n",
    );
    studio.write(
        "knowledge/economy/b.csv",
        "name,date,plays\nA,01/02/2024,\"1,234\"\nB,01/30/2024,5.6E+01\n",
    );
    let client = &mut studio.serve();
    assert_eq!(
        column(client, json!({"by": "просмотры"}), "/numbers"),
        json!([
            {"Просмотры": 12400, "ER": 1.25}, {"Просмотры": 1200, "ER": -0.5}, {"Просмотры": 987, "ER": 1.5}
        ])
    );
    assert_eq!(column(client, json!({"by": "plays"}), "/numbers/plays"), json!([1234, 56]));
    let days = json!(["2025-12-06", "2025-12-05", "2025-11-30", "2024-01-30", "2024-01-02"]);
    assert_eq!(column(client, json!({"by": "date"}), "/date"), days);
}

#[test]
fn a_table_may_have_serial_dates_and_full_width_digits() {
    let studio = TempStudio::new();
    studio.write(
        "knowledge/economy/a.csv",
        "Название;Views to date;Дата выхода\nА;45000;46082\nБ;１２，４００;46083,5\nВ;46000;２０２６／０３／０４\n",
    );
    let client = &mut studio.serve();
    let days = json!(["2026-03-04", "2026-03-02", "2026-03-01"]);
    assert_eq!(column(client, json!({"by": "date"}), "/date"), days);
    let views = [46000, 12400, 45000].map(|views| json!({"Views to date": views}));
    assert_eq!(column(client, json!({"by": "date"}), "/numbers"), json!(views));
}

#[test]
fn a_published_project_ranks_at_once_by_its_latest_numbers() {
    let studio = TempStudio::new();
    let client = &mut studio.serve();
    let result = |slug, numbers| json!({"topic": "results", "slug": slug, "text": "Итоги", "numbers": numbers});
    publish(client, "a", "Туман", "2025-12-01");
    assert_eq!(ids(client, "туман"), ["projects/a/post"]);
    publish(client, "b", "Закат", "2025-12-02");
    assert_eq!(column(client, json!({"by": "date"}), "/slug"), json!(["b", "a"]));
    note(client, result("a", json!({"views": 900, "reactions": 4})));
    note(client, result("b", json!({"views": 500})));
    let best = json!({"by": "views", "collection": "posts"});
    assert_eq!(column(client, best.clone(), "/slug"), json!(["a", "b"]));
    note(client, result("a", json!({"views": 90})));
    let latest = json!({"reactions": 4, "views": 90});
    assert_eq!(column(client, best.clone(), "/numbers"), json!([{"views": 500}, latest]));
    assert_eq!(
        client.ok("studio_status", json!({"view": "digest"}))["results"][0]["numbers"],
        latest
    );
    let manifest = "projects/b/project.json";
    studio.write(manifest, studio.read(manifest).replace("2025-12-02", "2024-01-01"));
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(column(client, best, "/date"), json!(["2024-01-01", "2025-12-01"]));
}

#[test]
fn the_voice_is_the_owners_own_near_the_topic_and_well_received() {
    let studio = TempStudio::new();
    let post = |id, text, reactions| message(id, "2025-12-01T10:00:00", text, reactions);
    let mut forward = post(5, "Туман чужой", 900);
    forward["forwarded_from"] = "Олег".into();
    let own = [
        post(1, "Туман утром", 2),
        post(2, "Туман ночью", 50),
        post(3, "Закат летом", 80),
        post(4, "Закат зимой", 3),
        forward,
    ];
    studio.write("knowledge/posts/own.json", export("Маяк", 1, &own));
    studio.write("knowledge/posts/rival.json", export("Соперник", 2, &[post(1, "Туман", 999)]));
    let client = &mut studio.serve();
    let context = |client: &mut Client, kind| {
        client.ok("prompt_context", json!({"target_kind": kind, "focus": "туман"}))
    };
    let voice = context(client, "text")["voice"].take();
    assert!(voice["ask"].as_str().unwrap().contains("«Маяк», «Соперник»"), "{voice}");
    assert_eq!(voice["samples"], json!([]));
    note(client, json!({"topic": "profile", "text": "Мой канал", "channel": "маяк"}));
    let sample =
        |number: u32, text| json!({"id": format!("posts/own.json#{number}"), "text": text});
    let samples = [sample(2, "Туман ночью"), sample(1, "Туман утром"), sample(3, "Закат летом")];
    assert_eq!(context(client, "text")["voice"], json!({"typical_chars": 11, "samples": samples}));
    assert_eq!(context(client, "image").get("voice"), None);
    publish(client, "long", &"Туман. ".repeat(500), "2025-12-02");
    let cut = client
        .ok("prompt_context", json!({"target_kind": "text", "focus": "туман", "max_chars": 1500}));
    assert!(cut["voice"].to_string().contains("projects/long/post"), "{cut}");
    assert!(
        cut.to_string().chars().count() <= 1500 && cut["truncated_sections"] == json!(["voice"]),
        "{cut}"
    );
}

#[test]
fn a_large_studio_shows_its_own_verdicts_at_once_and_edits_within_two_seconds() {
    let studio = TempStudio::new();
    let client = &mut studio.serve();
    create(client, "p");
    (0..60).for_each(|number| studio.write(format!("projects/p{number}/brief.md"), "Бриф"));
    let rule = |client: &mut Client| {
        client.ok("prompt_context", json!({"target_kind": "text"}))["studio_feedback"][0]["reason"]
            .clone()
    };
    let revision = client.revision("p");
    assert_eq!(rule(client), Value::Null);
    let item = json!({"target": "brief", "decision": "keep", "reason": "Short", "standing": true});
    client.ok("review_project", json!({"slug": "p", "action": "feedback", "items": [item], "provenance": "user", "source_ref": "chat", "expected_revision": revision}));
    assert_eq!(rule(client), "Short");
    let log = "projects/p/feedback-log.json";
    studio.write(log, studio.read(log).replace("Short", "Long"));
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(rule(client), "Long");
}
