//! The words that a `taste` note bans.

use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

fn remember(project: &mut TestProject, authority: &str, arguments: Value) {
    let (arguments, yes) = (by(authority, arguments), json!({"action": "accept"}));
    assert_eq!(project.client.call_answering("studio_memory", arguments, yes).1["ok"], true);
}

fn ban(project: &mut TestProject, authority: &str, avoid: &[&str]) {
    remember(project, authority, json!({"action": "add", "topic": "taste", "avoid": avoid}));
}

fn broken(findings: &Value) -> String {
    let findings = findings.as_array().unwrap().iter().filter(|it| it["code"] == "rule_broken");
    findings.map(|it| it["message"].as_str().unwrap()).collect()
}

#[test]
fn every_form_is_found_and_no_other_word() {
    let mut project = TestProject::new();
    let words = ["уникальный", "свет", "работать", "погрузиться", "в современном мире", "как"];
    ban(&mut project, "relayed", &words);
    ban(
        &mut project,
        "relayed",
        &["delve", "new", "car", "game-changer", "lead", "—", "🔥", "👍", "ё", "#ad", "赋能"],
    );
    for found in [
        "Уникального",
        "УНИКАЛЕН",
        "уникaльных",
        "све\u{301}том",
        "работаем",
        "погрузимся",
        "В **современном**\nмире",
        "delving",
        "Delves",
        "cars",
        "game changers",
        "led",
        "—",
        "🔥",
        "👍🏽",
        "ё",
        "#ad",
        "赋能",
    ] {
        let said = broken(&project.save("post", &format!("Вот {found} тут."))["warnings"]);
        assert!(said.contains(&format!("«{found}»")), "{found}: {said}");
    }
    let other = "Совет Светлане: светлый рассвет светит, свети. Работу какой? В современном. Мире. \
                 News: he cared, a card, an ad, leaders - еще 🌊 能.";
    assert_eq!(broken(&project.save("post", other)["warnings"]), "");
    for (kind, is_checked) in [("script", true), ("portfolio_case", true), ("image_prompts", false)]
    {
        assert_eq!(
            broken(&project.save(kind, "Мягкий свет.")["warnings"]).contains("M1"),
            is_checked
        );
    }
    let made = project.ok(CREATE, json!({"title": "Чашка", "post": "Уникальная чашка."}));
    assert!(broken(&made["warnings"]).contains("«Уникальная»"), "{made}");
}

#[test]
fn only_a_keep_on_those_bytes_with_the_notes_authority_makes_an_exception() {
    for (needed, bans) in AUTHORITIES.iter().enumerate().skip(1) {
        let mut project = TestProject::new();
        ban(&mut project, bans, &["уникальный"]);
        project.save("post", "Уникальная чашка.");
        let blocked = Err(vec!["rule_broken".to_owned()]);
        assert_eq!(project.ship("p"), blocked);
        let mut kept = Value::Null;
        for (given, keeps) in AUTHORITIES.iter().enumerate().take(needed + 1) {
            kept = json!(format!("p:V{}", given + 1));
            project.say(keeps, verdict("post", "keep"));
            assert_eq!(project.ship("p").is_ok(), given == needed, "{bans} {keeps}");
        }
        project.save("post", "Уникальная кружка.");
        assert_eq!(project.ship("p"), blocked);
        assert_eq!(broken(&project.save("post", "Уникальная чашка.")["warnings"]), "");
        project.say(bans, retraction(kept.as_str().unwrap()));
        assert_eq!(project.ship("p"), blocked);
        remember(&mut project, bans, json!({"action": "retract", "id": "M1"}));
        assert!(project.ship("p").is_ok());
    }
}

#[test]
fn a_later_rule_or_a_damaged_memory_stops_the_package_but_reopens_no_project() {
    let mut project = TestProject::new();
    project.save("post", "Уникальная чашка.");
    project.ship("p").unwrap();
    ban(&mut project, "relayed", &["уникальный"]);
    assert!(broken(&project.check()["package_blockers"]).contains("M1"));
    let digest = project.ok(STATUS, json!({"view": "digest"}));
    assert_eq!([&digest["unfinished"], &digest["waiting_for_owner"]], [&json!([]); 2]);
    for code in ["rule_broken", "corrupt"] {
        let package = project.with_revision(json!({"action": "package"}));
        assert_eq!(column(&project.call(DELIVERY, package)["error"]["blockers"], "code"), [code]);
        project.studio.write(".hermes/memory/memory.json", "{");
    }
    assert_mentions(&project.save("post", "Уникальная кружка.")["warnings"], "memory.json");
    assert_eq!(project.ship("p"), Err(vec!["corrupt".to_owned()]));
}
