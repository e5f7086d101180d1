//! What the page says.

use serde_json::{Value, json};

use crate::common::{TempStudio, cycle};
use crate::test_project::{BUDGET, TestProject, cost};
use crate::{bare_project, lacks, part, report, shows, shows_in_order};

#[test]
fn an_empty_folder_gets_a_welcome_and_stays_empty() {
    let studio = TempStudio::new();
    shows(&report(&studio, &[]), &["No projects yet"]);
    assert!(studio.snapshot().is_empty());
    studio.write("studio.toml", "language = 'ru'");
    shows(&report(&studio, &[]), &["Проектов пока нет"]);
}

#[test]
fn a_packaged_project_is_clear_until_its_work_changes() {
    let studio = TempStudio::new();
    cycle::whole_cycle(&mut studio.serve(), "mayak");
    let before = studio.snapshot();
    let page = report(&studio, &[]);
    assert_eq!(studio.snapshot(), before);
    shows(
        &page,
        &[
            "<b>1</b> ready to deliver",
            "The package is current",
            "It is not independent",
            "Один кадр, одно движение камеры",
            "<h4>Кадр 1</h4>",
            "projects/mayak/exports/mayak-",
        ],
    );
    assert!(!page.contains(studio.root().to_str().unwrap()) && !page.contains("outdated"));

    studio.write("projects/mayak/deliverables/video-prompts.md", "| a |\n|--:|\n| 1 |");
    studio.write("projects/mayak/deliverables/README.md", "Пусто.");
    studio.write("projects/mayak/deliverables/run.exe", "x");
    shows(
        &report(&studio, &[]),
        &[
            "<b>0</b> ready to deliver",
            "Marked ready, but cannot be delivered",
            "QA is stale",
            "run.exe: a format that packages do not take.",
            "Package README: must say",
            "outdated: the work has changed",
            ">out of date<",
            r#"<td class="right">1</td>"#,
        ],
    );
}

#[test]
fn a_standing_verdict_can_be_retracted_from_another_project() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    let mut say =
        |slug: &str, item: Value| {
            let revision = cycle::create(&mut client, slug)["revision"].take();
            client.ok("review_project", json!({
            "slug": slug, "action": "feedback", "items": [item], "expected_revision": revision,
            "provenance": "user", "source_ref": "the chat of 1 March",
        }));
        };
    say(
        "a",
        json!({"target": "brief", "decision": "reject", "reason": "No neon", "standing": true}),
    );
    shows(
        &report(&studio, &[]),
        &["Standing verdicts", ">standing<", ">unanswered<", "the chat of 1 March"],
    );
    say("b", json!({"retracts": "a:V1", "reason": "Neon is fine"}));
    let page = report(&studio, &[]);
    shows(&page, &[">retracted<", "retracts a:V1"]);
    assert!(!page.contains("Standing verdicts") && !page.contains(">standing<"));
    assert!(!page.contains("since it was objected to"));
}

#[test]
fn void_costs_and_other_currencies_stay_out_of_the_total_and_the_chart() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    let entry = |amount, currency, voided: Value| json!({"id": "C", "amount": amount, "currency": currency, "description": "d", "recorded": "", "voided": voided});
    let costs = [
        entry("7.5", "USD", Value::Null),
        entry("99", "USD", json!({})),
        entry("1200", "RUB", Value::Null),
        entry("5", "USD", Value::Null),
    ];
    studio.write("projects/p/costs.json", json!({"format": 1, "costs": costs}).to_string());
    studio.write("projects/p/budget.json", r#"{"format": 1, "currency": "USD", "cap": "10"}"#);
    let page = report(&studio, &[]);
    shows(
        &page,
        &["<b>12.50 USD</b> of 10 USD", "over by 2.50 USD", "<s>99 USD</s>", "cap: 1,200 RUB"],
    );
    let bars =
        ["within", "beyond"].map(|class| page.matches(&format!("<rect class=\"{class}\"")).count());
    assert_eq!(bars, [2, 1]);
}

#[test]
fn of_2000_tasks_the_next_open_ones_are_drawn_and_all_are_listed() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    studio.write("studio.toml", "language = 'ru'");
    let task = |n: usize| json!({"id": format!("T{n}"), "title": "t", "status": if n < 980 { "done" } else { "todo" }, "depends_on": [format!("T{}", n - 1)]});
    let tasks = Value::from_iter((1..=2_000).map(task));
    studio.write("projects/p/tasks.json", json!({"format": 1, "tasks": tasks}).to_string());
    let page = report(&studio, &[]);
    assert_eq!(page.matches("<g ").count(), 60);
    shows(
        &page,
        &["<title>T980: ", "60 из 2 000", "1 021 задача не закрыта", "<code>T2000</code>"],
    );
}

#[test]
fn an_open_task_is_next_or_says_what_it_waits_for() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    let task = |id, title, status, after: &[&str]| json!({"id": id, "title": title, "status": status, "depends_on": after});
    let tasks = [
        task("T1", "Brief", "done", &[]),
        task("T2", "Edit", "todo", &["T1", "T3"]),
        task("T3", "Shoot", "todo", &["T1"]),
    ];
    studio.write("projects/p/tasks.json", json!({"format": 1, "tasks": tasks}).to_string());
    let next = r#"Next <small>1</small></h4><ul class="rows"><li><span><code>T3</code>"#;
    shows(&report(&studio, &[]), &[next, "Edit<small>Waits for: T3 Shoot</small>"]);
}

#[test]
fn what_waits_and_what_is_due_come_before_the_board() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::whole_cycle(&mut client, "done");
    let revision = cycle::create(&mut client, "late")["revision"].take();
    client.ok(
        "update_project",
        json!({"slug": "late", "due": "2020-03-01", "expected_revision": revision}),
    );
    cycle::save_new(&mut client, "late", "post", "A post");
    let note = json!({"topic": "taste", "text": "No emoji"});
    client.ok(
        "studio_memory",
        json!({"action": "add", "items": [note], "provenance": "user", "source_ref": "the chat"}),
    );
    let page = report(&studio, &[]);
    let (top, rest) = page.split_once(r#"<nav class="board""#).unwrap();
    let late = ["You have not answered: Post", "1 Mar 2020", "days late"];
    shows(
        top,
        &[&late[..], &["Package 1", "No emoji", "text saved (Post)", "package made"]].concat(),
    );
    shows(rest, &["due 1 Mar 2020", "<b>Package 1</b>"]);
}

#[test]
fn every_delivered_text_can_be_read_and_formatting_swallows_nothing() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    let prompt =
        "[Камера]: наезд\n\n- [Свет]: тёплый\n\n1080*1920, upscale 2*2 <lora:film:0.8> **fog**";
    studio.write("projects/p/deliverables/script.md", prompt);
    studio.write("projects/p/deliverables/notes/A.MD", "# Fog");
    studio.write("projects/p/deliverables/b.txt", b"\xff\xfea\0*\0");
    studio.write("projects/p/deliverables/c.srt", "1\r\n00:01 --> 00:02");
    shows(
        &report(&studio, &[]),
        &[
            &format!("\n{}\n</pre>", prompt.replace('<', "&#60;").replace('>', "&#62;")),
            "<p>[Камера]: наезд</p><ul><li>[Свет]: тёплый</li>",
            "<p>1080*1920, upscale 2*2 &lt;lora:film:0.8&#62; <strong>fog</strong></p>",
            "<h4>Fog</h4>",
            "\na*\n</pre>",
            "\n1&#13;\n00:01 --&#62; 00:02\n</pre>",
        ],
    );
}

#[test]
fn a_month_with_costs_only_says_what_they_were_for() {
    let mut project = TestProject::new();
    for amount in ["2", "1.5"] {
        project.change(BUDGET, cost(amount));
    }
    let page = report(&project.studio, &[]);
    shows(part(&page, "This month", "</details>"), &["spent 3.50 USD", "Маяк</a>", "<b>3.50 USD"]);
}

#[test]
fn the_plan_and_the_reminders_show_before_there_is_any_project() {
    let studio = TempStudio::new();
    let items = json!([
        {"topic": "ideas", "text": "Fog", "client": "Acme"},
        {"topic": "reminders", "text": "Invoice", "due": "2020-03-01"},
    ]);
    studio.serve().ok("studio_memory", json!({"action": "add", "items": items}));
    let page = report(&studio, &[]);
    shows(part(&page, "<h2>The plan", "</section>"), &["Fog", "Acme"]);
    shows(part(&page, "<h2>Reminders", "</section>"), &["Invoice", "1 Mar 2020", "days late"]);
}

#[test]
fn the_morning_message_says_tomorrow_and_cuts_a_long_text_at_its_end() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "timezone = 'UTC'");
    let mut client = studio.serve();
    let due = hermes_studio_core::Zone::UTC.today().tomorrow().unwrap();
    let note = json!({"topic": "reminders", "text": "я".repeat(101), "due": due.to_string()});
    client.ok("studio_memory", json!({"action": "add", "items": [note]}));
    let message = String::from_utf8(studio.command(&["digest"]).output().unwrap().stdout).unwrap();
    assert_eq!(message, format!("Reminders:\n• {}… (tomorrow)\n", "я".repeat(99)));
}

#[test]
fn a_text_with_no_break_spaces_is_in_a_field_that_keeps_them() {
    let mut project = TestProject::new();
    project.save("video_prompts", "```\n35\u{a0}mm\n```\n\n```\nfog\n```");
    let page = report(&project.studio, &[]);
    shows(&page, &["readonly>\n```\n35 mm", "readonly>\n35 mm</textarea>", "\nfog\n</pre>"]);
}

#[test]
fn each_shot_of_a_prompt_document_is_copied_by_itself() {
    let mut project = TestProject::new();
    let text = "Calm\n\n## Shot 1\n\n*fog*\n\n#tram\n---\n\n## Shot 2\r\n```\n# rain\n```\n\n## End\n|a|\n|-|";
    project.save("video_prompts", text);
    let page = report(&project.studio, &[]);
    let expected = [
        ">\nCalm\n</pre><h4>Shot 1</h4>",
        ">\n*fog*\n\n#tram\n</pre><h4>Shot 2</h4>",
        ">\n# rain\n</pre></div><h4>End</h4>",
        "<th>a</th>",
    ];
    shows_in_order(part(&page, r#"<div class="shots">"#, "<details"), &expected);
}

#[test]
fn activity_names_each_file_once_and_a_project_that_is_gone() {
    let mut project = TestProject::with_post();
    project.approve();
    project.package();
    project.write_file("deliverables/a.txt", "a");
    project.move_deliverable("withdraw", "a.txt");
    std::fs::remove_dir_all(project.studio.path("projects/p")).unwrap();
    let page = report(&project.studio, &[]);
    shows(&page, &["<code>p</code>: file withdrawn (a.txt)"]);
    lacks(part(&page, "package made", "<small>"), &["1.json"]);
}

#[test]
fn of_1000_wordy_projects_all_are_listed_and_the_page_stays_bounded() {
    let studio = TempStudio::new();
    for number in 0..1_000 {
        bare_project(&studio, &format!("p{number}"));
        studio.write(format!("projects/p{number}/meaning.md"), "fog ".repeat(5_000));
    }
    let page = report(&studio, &[]);
    assert!(page.len() < 9 << 20, "{}", page.len());
    assert_eq!(["<article ", r#"class="card""#].map(|it| page.matches(it).count()), [1_000; 2]);
    shows(&page, &["no room for more"]);
    lacks(part(&page, "<article ", "</article>"), &["no room for more"]);
}
