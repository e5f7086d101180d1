//! Word forms, codes such as `4K`, and the words that no entry has.

use super::*;

fn studio_with(notes: &[(&str, &str)]) -> TempStudio {
    let studio = TempStudio::new();
    for (file, text) in notes {
        studio.write(format!("knowledge/{file}"), text);
    }
    studio
}

fn unmatched(client: &mut Client, query: &str, collection: Option<&str>) -> Value {
    let arguments = json!({"query": query, "collection": collection});
    client.ok("search_knowledge", arguments)["unmatched"].take()
}

#[test]
fn a_form_of_the_word_comes_before_another_word_with_its_stem() {
    let studio = studio_with(&[("guides/a.md", "ответами"), ("guides/b.md", "ответьте")]);
    let mut client = studio.serve();
    assert_eq!(ids(&mut client, "ответить"), ["guides/b.md", "guides/a.md"]);
    assert_eq!(ids(&mut client, "ответ"), ["guides/a.md", "guides/b.md"]);
    let first = search(&mut client, json!({"query": "ответить", "limit": 1}));
    assert_eq!((first.len(), &first[0]["id"]), (1, &json!("guides/b.md")));
}

#[test]
fn a_misspelt_word_is_named_with_the_real_words_that_are_nearest() {
    let studio = studio_with(&[
        ("guides/0.md", "Освещённый зал."),
        ("guides/a.md", "Мягкое освещение и монтаж. Soft lighting, идее, Kling2, Veo 3, 灯塔."),
        ("guides/раскадровка.md", "---\ntags: [композиция]\n---\n# Основы\nТекст."),
        ("economy/prices.csv", "name,price\nMidjourney,10\n"),
    ]);
    let mut client = studio.serve();
    for (word, nearest) in [
        ("освищение", json!(["освещение"])),
        ("Монташ", json!(["монтаж"])),
        ("lightnig", json!(["lighting"])),
        ("lihgting", json!(["lighting"])),
        ("midjorney", json!(["Midjourney"])),
        ("klng", json!(["Kling2"])),
        ("veo4", json!(["Veo"])),
        ("роскадровка", json!(["раскадровка"])),
        ("кампозиция", json!(["композиция"])),
        ("асновы", json!(["Основы"])),
        ("бегемот", json!([])),
        ("11", json!([])),
        ("日落", json!([])),
    ] {
        let query = format!("как мягкий {word}, {word}?");
        assert_eq!(
            unmatched(&mut client, &query, None),
            json!([{"word": word, "nearest": nearest}])
        );
    }
    assert_eq!(unmatched(&mut client, "идея монтажа veo3 灯塔", None), json!([]));
}

#[test]
fn only_the_chosen_collection_has_or_offers_a_word() {
    let studio = studio_with(&[("guides/a.md", "монтажом"), ("posts/a.md", "монтаже")]);
    let mut client = studio.serve();
    create(&mut client, "sea");
    save_new(&mut client, "sea", "script", "Смотрителю не спится.");
    for (query, collection, nearest) in [
        ("мантаж", "guides", json!(["монтажом"])),
        ("мантаж", "posts", json!(["монтаже"])),
        ("монтаж", "tools", json!([])),
        ("монтаж", "projects", json!([])),
        ("сматритель", "projects", json!(["Смотрителю"])),
    ] {
        let expected = json!([{"word": query, "nearest": nearest}]);
        assert_eq!(unmatched(&mut client, query, Some(collection)), expected);
    }
    studio.write("projects/sea/deliverables/script.md", "Пусто.");
    let gone = unmatched(&mut client, "смотритель", Some("projects"));
    assert_eq!(gone, json!([{"word": "смотритель", "nearest": []}]));
}

#[test]
fn a_long_query_names_every_word_and_looks_near_the_first_eight() {
    let studio = studio_with(&[("guides/a.md", "storyboard")]);
    let query = ('f'..='q').map(|letter| format!("story{letter}oard ")).collect::<String>();
    let found = unmatched(&mut studio.serve(), &query, None);
    let words = found.as_array().expect("a list");
    let with_nearest = words.iter().filter(|word| word["nearest"] == json!(["storyboard"]));
    assert_eq!((words.len(), with_nearest.count()), (12, 8));
}
