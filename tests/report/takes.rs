//! A shot's takes, side by side.

use serde_json::{Value, json};

use crate::inbox::{FILES, add};
use crate::pictures::noise;
use crate::test_project::*;
use crate::{lacks, part, report, shows, shows_in_order};

fn take(project: &mut TestProject, name: &str, bytes: &[u8], more: Value) {
    let source = project.upload(name, bytes);
    project.ok(FILES, add(&source, merged(json!({"role": "take", "shot": "Dawn"}), more)));
}

#[test]
fn each_take_has_its_preview_verdict_cost_and_prompt() {
    let mut project = TestProject::with_inbox();
    project.save("image_prompts", "# Dawn\n\ncold fog\n\n# Night\n\nstars");
    take(&mut project, "n.mp4", b"\0\0\0\x10ftypisom\0\0\0\0", json!({"shot": "Night"}));
    take(&mut project, "z.png", &noise(8), json!({"cost": "1.5", "generator": "Brush"}));
    project.say("relayed", verdict("z.png", "reject"));
    project.save("image_prompts", "# Dawn\n\nwarm fog\n\n# Night\n\nstars");
    take(&mut project, "a.png", &noise(9), json!({"cost": "2", "note": "Softer"}));
    project.ok(FILES, json!({"action": "choose", "name": "a.png"}));
    let page = report(&project.studio, &[]);
    let expected = [
        "Dawn <small>2 takes · 3.50 USD",
        r#"<div class="take"><p><b>Take 1"#,
        r#"You: rejected</strong><img alt="z.png""#,
        "1.50 USD",
        "Brush",
        ">\ncold fog\n</pre>",
        r#"<div class="take chosen"><p><b>Take 2"#,
        r#"<img alt="a.png""#,
        "2 USD",
        "Softer",
        "warm fog",
        "Night <small>1 take<",
        "no preview",
        "stars",
    ];
    shows_in_order(part(&page, "<h3>Takes<", "</section>"), &expected);
    lacks(&page, &["Takes with no shot", "you objected"]);

    project.write_file("takes.json", "{");
    let page = report(&project.studio, &[]);
    shows_in_order(part(&page, "<h3>Takes<", "</section>"), &expected);
}

#[test]
fn of_300_takes_the_chosen_and_the_latest_get_previews_and_prompts() {
    let mut project = TestProject::with_inbox();
    project.save("image_prompts", &format!("# Dawn\n\n{}", "fog ".repeat(5_000)));
    take(&mut project, "1.png", &noise(8), json!({}));
    project.ok(FILES, json!({"action": "choose", "name": "1.png"}));
    let picture = noise(9);
    (2..=300).for_each(|number| project.write_file(format!("takes/{number}.png"), &picture));
    project.edit_record("takes.json", |record| {
        let (takes, sha256) =
            (record["takes"].as_array_mut().unwrap(), crate::common::cycle::sha256(&picture));
        for number in 2..=300 {
            let own = json!({"name": format!("{number}.png"), "number": number, "sha256": sha256});
            takes.push(merged(takes[0].clone(), own));
        }
    });
    let page = report(&project.studio, &[]);
    let takes = part(&page, "<h3>Takes<", "</section>");
    assert_eq!(["<figure", "<img "].map(|it| takes.matches(it).count()), [300, 9]);
    assert!(takes.len() < 1 << 20, "{}", takes.len());
    let unfolded = takes.split("<details").next().unwrap();
    shows_in_order(unfolded, &["300 takes", "take chosen", "Take 293<", "Take 300<"]);
    lacks(unfolded, &["Its prompt is not shown"]);
    shows(takes, &["Its prompt is not shown"]);
}
