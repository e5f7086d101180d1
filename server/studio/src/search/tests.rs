use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::postings::Postings;
use super::*;

fn finds(query: &str, text: &str) -> bool {
    rank(query, &[text, "unrelated filler"])[0] > 0.0
}

/// Asserts that the texts all match, each better than the next.
#[track_caller]
fn assert_order(query: &str, texts: &[&str]) {
    let scores = rank(query, texts);
    assert!(scores.is_sorted_by(|a, b| a > b), "{query}: {scores:?}");
    assert!(scores.iter().all(|&score| score > 0.0), "{query}: {scores:?}");
}

fn index_of(bodies: &[&str]) -> Index {
    let mut index = Index::default();
    for body in bodies {
        index.add(&Document { body, ..Document::default() });
    }
    index
}

fn shown(query: &str, body: &str) -> String {
    let location = index_of(&[body]).search(&[query], 1, |_| true).remove(0).location;
    snippet(&body[location.span], location.token).text
}

#[test]
fn a_word_is_found_however_it_is_written() {
    for (query, text) in [
        ("суббота", "Снимаем в субботу"),
        ("каналу", "наш канал"),
        ("ёлка", "ЕЛКИ"),
        ("елка", "е\u{308}лки"),
        ("замок", "за\u{301}мок"),
        ("замок", "з\u{e1}мок"),
        ("свет", "\u{63}вет"),
        ("copy", "\u{441}opy"),
        ("йод", "и\u{306}од"),
        ("монтаж", "мон\u{ad}таж"),
        ("lights", "Lighting"),
        ("cafe", "Café"),
        ("youer", "修改youer服务端"),
        ("服务", "修改youer服务端"),
        ("猫", "一只猫在睡觉"),
        ("sora", "Ｓｏｒａ"),
        ("видео", "AIвидео"),
        ("midjourney", "с Midjourneyем"),
        ("16:9", "画幅16：9。"),
        ("0054", "DEC-0054"),
        ("prompt", "video_prompt"),
        ("한국", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{116e}\u{11a8}에서"),
        ("the who", "The Who"),
    ] {
        assert!(finds(query, text), "{query} in {text}");
    }
}

#[test]
fn forms_and_codes_are_found_in_both_directions() {
    let pairs = "идея/идее, герой/героем, отзыв/отзывам, ветер/ветра, запись/записью, день/дня, \
        окно/окон, письмо/писем, боец/бойца, палец/пальцы, имя/имени, дочь/дочери, чудо/чудеса, \
        котёнок/котята, писать/пишет, снять/снимем, ходить/хожу, рисовать/рисую, уйти/ушла, \
        казаться/кажется, veo3/Veo 3, veo3/Veo-3, Veo 3/Veo-3, GPT4/gpt-4, gpt4o/GPT-4o, \
        wan2.1/Wan 2.1, 4К/4K, 4к/4k, 4К/4 K, 4K/4 К, 1080р/1080p, МР4/mp4, 3х4/3x4, 60fps/60 fps, \
        Vео/Veo, Sоrа/sora, кaмepa/камера, 100м/100 м";
    for (one, other) in pairs.split(", ").filter_map(|pair| pair.split_once('/')) {
        assert!(finds(one, other), "{one} in {other}");
        assert!(finds(other, one), "{other} in {one}");
    }
}

#[test]
fn other_words_are_not_found() {
    for (query, text) in [
        ("йод", "иод"),
        ("перевод", "перенос"),
        ("16:9", "9:16, 16 кадров, 9 сцен"),
        ("10001", "10002"),
        ("4K", "4 кадра к утру, 8K"),
        ("veo3", "Kling 3"),
        ("сор", "cop"),
        ("9", "e9f1a7c3"),
        ("в субботу", "в пятницу"),
        ("\"", "\"quoted\""),
        ("", "text"),
    ] {
        assert!(!finds(query, text), "{query} in {text}");
    }
}

#[test]
fn the_better_match_comes_first() {
    assert_order("DEC-0054", &["see DEC-0054 and 0055 too", "0054 DEC-0055"]);
    assert_order("日落", &["海边的日落", "落叶的日子"]);
    assert_order("режиссер", &["наш режиссер", "наша режиссура"]);
    assert_order("veo3", &["Veo 3 или Kling 2", "Veo 2 или Kling 3"]);
    assert_order("4К 60fps", &["4K 60 fps", "4K 30 fps"]);
    assert_order("plan A", &["plan A", "plan B"]);
    let filler = "word ".repeat(30);
    let near = format!("red old door {filler}");
    let far = format!("red old {filler} door");
    assert_order("red door", &[&near, &far]);
}

#[test]
fn a_title_outweighs_mentions() {
    let mut index = index_of(&["Свет, свет и ещё раз свет.", "Звук."]);
    let titled =
        index.add(&Document {
            title: "Свет", labels: "", body: "Три источника и отражатель."
        });
    assert_eq!(index.search(&["свет"], 1, |_| true)[0].document, titled);
}

#[test]
fn the_snippet_is_the_sentence_that_matched() {
    let filler = "Обычная фраза ни о чём. ".repeat(300);
    let text = shown("маяка", &format!("{filler}Старый маяк стоит\r\nна скале. {filler}"));
    assert!(text.starts_with("…Старый маяк стоит на скале. "), "{text}");
    assert!(text.ends_with('…') && text.chars().count() <= 402);
    let han = "山".repeat(3000);
    assert!(shown("灯塔", &format!("{han}灯塔{han}")).contains("灯塔"));
}

#[test]
fn only_a_long_query_does_without_a_word_that_is_everywhere() {
    let everywhere = "的".repeat(40_000);
    let texts = ["海边灯塔", &everywhere];
    assert!(rank("海边的", &texts)[1] > 0.0);
    let scores = rank("海边的灯塔", &texts);
    assert!(scores[0] > 0.0 && scores[1] == 0.0);
}

#[test]
fn a_phrase_is_found_whichever_of_its_words_is_rarer() {
    let (a, b) = ("red x ".repeat(50), "x door ".repeat(50));
    for filler in [a, b] {
        let texts = [format!("{filler} red door {filler}"), format!("{filler} door red {filler}")];
        assert_order("red-door", &[&texts[0], &texts[1]]);
    }
}

#[test]
fn fold_keeps_letters_that_differ() {
    assert_eq!(fold("ЁЖ И\u{306}ош за\u{301}мок Ї Éa"), "еж йош замок ї ea");
}

const TEXT: &str = "([a-cсеёйА-В界日🎬1:#.\u{301}\u{ad}é \n]{0,12}|свет |light ){0,40}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn postings_give_back_what_was_pushed(steps in prop::collection::vec((0..3u32, 0..22u32), 0..900)) {
        let mut postings = Postings::default();
        let mut expected = [vec![0], vec![0], vec![0]];
        (0..3).for_each(|term| postings.push(term, 0));
        let mut position = 0;
        for (term, bits) in steps {
            position += 1 << bits;
            postings.push(term, position);
            expected[term as usize].push(position);
        }
        for (term, expected) in (0..).zip(expected) {
            let middle = expected[expected.len() / 2];
            prop_assert_eq!(postings.positions(term).find(|&position| position >= middle), Some(middle));
            prop_assert_eq!(Vec::from_iter(postings.positions(term)), expected);
        }
    }

    #[test]
    fn any_text_and_query_give_a_snippet(body in prop_oneof![TEXT, "\\PC{0,900}"], query in TEXT) {
        for query in [&query, &body] {
            for hit in index_of(&[&body]).search(&[query], 1, |_| true) {
                prop_assert!(hit.score > 0.0 && hit.score.is_finite());
                prop_assert!(!snippet(&body[hit.location.span], hit.location.token).text.is_empty());
            }
        }
    }

    #[test]
    fn the_nearest_words_are_in_the_text(body in TEXT, query in prop_oneof![TEXT, "\\PC{0,60}"]) {
        let index = index_of(&[&body]);
        prop_assert!(index.unmatched(&body, &|_| true, &|_, _| body.clone()).is_empty());
        for unmatched in index.unmatched(&query, &|_| true, &|_, _| body.clone()) {
            prop_assert!(query.contains(&unmatched.word));
            prop_assert!(unmatched.nearest.iter().all(|word| body.contains(word)));
        }
    }

    #[test]
    fn unicode_form_and_line_ends_change_no_score(a in TEXT, b in TEXT, query in TEXT) {
        let resaved: String = a.replace('\n', "\r\n").nfd().collect();
        prop_assert_eq!(rank(&query, &[&a, &b]), rank(&query, &[&resaved, &b]));
    }

    #[test]
    fn a_removed_document_leaves_no_trace(a in TEXT, gone in TEXT, b in TEXT, query in "(свет|light|界日| ){1,4}") {
        let mut edited = index_of(&[&a, &gone, &b]);
        edited.remove(1);
        let scores = |index: &Index| -> Vec<f32> {
            index.search(&[&query], 5, |_| true).iter().map(|hit| hit.score).collect()
        };
        prop_assert_eq!(scores(&edited), scores(&index_of(&[&a, &b])));
    }
}

#[test]
fn an_emoji_is_a_word() {
    let same = "🔥/Огонь🔥🔥, огонь/🔥Огонь🔥, 🔥/5🔥, 5/5🔥, ❤/❤️, ❤️/я❤вас, 👍/👍🏽, 👍🏿/👍🏻, 👩‍💻/👩🏽‍💻, \
        🇷🇺/🇺🇸🇷🇺, ⭐/好⭐️, 1️⃣/1️⃣Свет";
    for (query, text) in same.split(", ").filter_map(|pair| pair.split_once('/')) {
        assert!(finds(query, text), "{query} in {text}");
    }
    for (query, text) in [("🔥", "💧"), ("👩‍💻", "👩 💻"), ("🇸🇷", "🇺🇸🇷🇺"), ("👍🏽", "👎🏽"), ("❤️", "☀️")]
    {
        assert!(!finds(query, text), "{query} in {text}");
    }
}

#[test]
fn phrasings_agree_and_chance_matches_do_not_outvote_a_whole_one() {
    let index = index_of(&["backlight", "кот вчера", "soft light", "hard light"]);
    let found = |phrasings: &[&str]| {
        Vec::from_iter(index.search(phrasings, 9, |_| true).iter().map(|hit| hit.document))
    };
    let weak = "вчера кот сидел против окна, нужен такой контур";
    assert_eq!(found(&[weak, "backlight"]), [0, 1]);
    assert_eq!(found(&["light", "нет"]), [2, 3]);
    assert_eq!(found(&["soft", "hard", "hard shadow"]), [3, 2]);
}
