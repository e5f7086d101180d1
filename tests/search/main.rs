//! `search_knowledge`, through the confined server.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "the tests play the owner, who has paths")]

#[path = "../common/mod.rs"]
mod common;

#[cfg(target_os = "linux")]
mod warm;
mod words;
mod worked;

use std::time::Duration;

use common::cycle::{create, save_new, sha256};
use common::{Client, TempStudio};
use serde_json::{Value, json};

fn search(client: &mut Client, arguments: Value) -> Vec<Value> {
    client.ok("search_knowledge", arguments)["results"]
        .as_array()
        .expect("a list of results")
        .clone()
}

fn ids(client: &mut Client, query: &str) -> Vec<String> {
    let hits = search(client, json!({"query": query}));
    hits.iter().map(|hit| hit["id"].as_str().expect("an id").to_owned()).collect()
}

#[test]
fn queries_that_broke_other_servers() {
    let studio = TempStudio::new();
    studio.write("knowledge/posts/plan.md", "Снимаем в субботу.");
    studio.write("knowledge/tools/server.md", "修改youer服务端");
    studio.write("knowledge/guides/54.md", "DEC-0054: кадр 16:9");
    studio.write("knowledge/guides/55.md", "DEC-0055: 9:16");
    studio.write(
        "knowledge/guides/a.md",
        "\u{feff}---\r\ntitle: Свет: основы\r\n---\r\nТри источника.",
    );
    let mut client = studio.serve();
    assert_eq!(ids(&mut client, "суббота"), ["posts/plan.md"]);
    assert_eq!(ids(&mut client, "youer"), ["tools/server.md"]);
    assert_eq!(ids(&mut client, "DEC-0054")[0], "guides/54.md");
    assert_eq!(ids(&mut client, "16:9"), ["guides/54.md"]);
    for query in ["\"", "*", "a AND (", "title:", "\\", "NEAR/2 -"] {
        assert!(ids(&mut client, query).is_empty(), "{query}");
    }
    let hit = &search(&mut client, json!({"query": "свет"}))[0];
    assert_eq!((&hit["title"], &hit["collection"]), (&json!("Свет: основы"), &json!("guides")));
    assert_eq!(hit["snippet"], "Три источника.");
}

#[test]
fn the_limit_is_clamped_and_the_skipped_are_cut_with_a_count() {
    let studio = TempStudio::new();
    studio.write("knowledge/economy/a.csv", format!("name\n{}", "маяк\n".repeat(30)));
    for number in 0..23 {
        studio.write(format!("knowledge/posts/{number}.txt"), b"\xf1\xe2");
    }
    let mut client = studio.serve();
    for (limit, count) in
        [(json!(null), 5), (json!(0), 5), (json!(2), 2), (json!("7"), 7), (json!(99), 10)]
    {
        assert_eq!(search(&mut client, json!({"query": "маяк", "limit": limit})).len(), count);
    }
    let all = client.ok("search_knowledge", json!({"query": "маяк"}));
    assert_eq!((all["skipped"].as_array().unwrap().len(), &all["omitted"]), (20, &json!(3)));
    let one = client.ok("search_knowledge", json!({"query": "маяк", "collection": "economy"}));
    assert_eq!(one["skipped"], json!([]));
}

#[test]
fn an_entry_is_read_in_pages_that_join() {
    let (studio, text) = (TempStudio::new(), "я界🎬 \"маяк\"\r\n".repeat(6000));
    studio.write("knowledge/guides/long.md", &text);
    let mut client = studio.serve();
    let id = ids(&mut client, "маяк").remove(0);
    let (mut joined, mut offset, mut pages) = (String::new(), json!(0), 0);
    while !offset.is_null() {
        let page = client.ok("search_knowledge", json!({"id": id, "offset": offset}));
        assert_eq!(page["sha256"], sha256(&text));
        joined += page["text"].as_str().unwrap();
        (offset, pages) = (page["next_offset"].clone(), pages + 1);
    }
    assert!(joined == text && pages > 1);
    for id in ["../studio.toml", "guides/../guides/long.md", "/guides/long.md", "guides"] {
        client.refused("search_knowledge", json!({"id": id}), "not_found");
    }
}

#[test]
fn a_new_file_shows_after_two_seconds() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    assert!(ids(&mut client, "маяк").is_empty());
    studio.write("knowledge/guides/a.md", "маяк");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(ids(&mut client, "маяк"), ["guides/a.md"]);
}

#[test]
fn past_work_is_found_at_once_and_its_offset_leads_to_the_match() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    client.ok("create_project", json!({"slug": "sea", "title": "Шторм", "brief": "Ролик."}));
    let query = json!({"query": "смотрителя", "collection": "projects"});
    assert!(search(&mut client, query.clone()).is_empty());
    let bible = format!("{}## Смотритель\nЖивёт один.", "Я界🎬 о погоде.\n\n".repeat(500));
    save_new(&mut client, "sea", "canon", &bible);

    let hit = search(&mut client, query).remove(0);
    assert_eq!([&hit["slug"], &hit["kind"], &hit["title"]], ["sea", "canon", "Шторм"]);
    let part = json!({"slug": "sea", "section": "canon", "offset": hit["offset"]});
    assert_eq!(client.ok("read_project", part)["text"], "## Смотритель\nЖивёт один.");
    assert_eq!(client.ok("search_knowledge", json!({"id": hit["id"]}))["text"], bible);
    assert!(ids(&mut client, "смотритель").is_empty());
    let by_title = search(&mut client, json!({"query": "шторма", "collection": "projects"}));
    assert_eq!((by_title.len(), &by_title[0]["id"]), (1, &json!("projects/sea/brief")));
    for id in ["projects/sea/script", "projects/sea/project", "projects/none/brief"] {
        client.refused("search_knowledge", json!({"id": id}), "not_found");
    }
}

#[test]
fn a_damaged_or_locked_project_holds_up_no_other() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for slug in ["damaged", "good", "locked"] {
        create(&mut client, slug);
        save_new(&mut client, slug, "script", "смотритель");
    }
    studio.write("projects/damaged/project.json", "{");
    studio.write("projects/good/journal.md", b"\xf1\xe2");
    let _lock = studio.lock("locked");
    let found =
        client.ok("search_knowledge", json!({"query": "смотритель", "collection": "projects"}));
    let all = |list: &str, field: &str| -> Vec<Value> {
        found[list].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
    };
    assert_eq!(all("results", "slug"), ["good"]);
    assert_eq!(
        all("skipped", "file"),
        ["projects/good/journal.md", "projects/damaged", "projects/locked"]
    );
}

#[test]
fn other_phrasings_are_searched_with_the_query() {
    let studio = TempStudio::new();
    studio.write("knowledge/guides/a.md", "Backlight draws a rim.");
    studio.write("knowledge/guides/b.md", "Сзади стоит штатив.");
    let mut client = studio.serve();
    let hits =
        search(&mut client, json!({"query": "лампа светит сзади", "also": ["", "backlight rim"]}));
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &hit["id"])), ["guides/a.md", "guides/b.md"]);
    for bad in [
        json!({"query": "a", "also": ["b", "c", "d", "e", "f"]}),
        json!({"id": "guides/a.md", "also": ["b"]}),
    ] {
        client.refused("search_knowledge", bad, "invalid_argument");
    }
}
