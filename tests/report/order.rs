//! What comes first: the urgent, the best, and `2` before `10`.

use serde_json::json;

use crate::pictures::noise;
use crate::test_project::*;
use crate::{lacks, part, report, shows, shows_in_order};

#[test]
fn the_most_urgent_waits_first_and_an_answered_project_leaves() {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true");
    for (slug, due) in
        [("old", "none"), ("far", "2999-01-01"), ("late", "2020-01-01"), ("ask", "2020-02-01")]
    {
        project.ok(CREATE, json!({"slug": slug, "title": slug, "brief": BRIEF, "post": slug}));
        let due = project.complete(json!({"slug": slug, "due": due}));
        project.ok("update_project", due);
    }
    project.say("agent", merged(qa("pass"), json!({"slug": "ask"})));
    let waiting = |project: &TestProject| {
        part(&report(&project.studio, &[]), "<h2>Waiting for you", "</section>").to_owned()
    };
    shows_in_order(&waiting(&project), &[">ask<", "days late", ">late<", ">far<", ">old<"]);

    for decision in ["keep", "revise"] {
        project.save("post", decision);
        project.change(STAGE, json!({"stage": "production"}));
        project.change(STAGE, json!({"stage": "review"}));
        project.say("agent", verdict("post", "keep"));
        shows(&waiting(&project), &["Маяк", "It is in review."]);
        project.say("relayed", verdict("post", decision));
        lacks(&waiting(&project), &["Маяк"]);
    }
}

#[test]
fn published_posts_are_charted_by_their_latest_numbers_and_the_best_is_first() {
    let mut project = TestProject::new();
    for slug in ["quiet", "fair", "best"] {
        project.ok(CREATE, json!({"slug": slug, "title": slug, "post": slug}));
        let url = format!("https://mock.invalid/{slug}");
        let published =
            project.complete(json!({"slug": slug, "published": "2020-03-01", "url": url}));
        project.ok("update_project", published);
    }
    for (slug, numbers) in [
        ("best", json!({"views": 5, "likes": 1})),
        ("fair", json!({"Views": 900, "likes": 70})),
        ("best", json!({"views": 12_400})),
    ] {
        let note = json!({"action": "add", "topic": "results", "slug": slug, "numbers": numbers});
        project.ok("studio_memory", note);
    }
    let page = report(&project.studio, &[]);
    let bar = r#"value="900" max="12400""#;
    let order = [">best<", "views</small> 12,400", "likes 1", ">fair<", bar, "likes 70", ">quiet<"];
    shows_in_order(part(&page, "<h2>Published", "</section>"), &order);
    let post = part(&page, r#"<article id="p-best""#, "</article>");
    shows(post, &["published 1 Mar 2020", "https://mock.invalid/best"]);
    lacks(post, &["What blocks"]);
    lacks(part(&page, "<nav ", "</nav>"), &["best"]);
}

#[test]
fn every_list_has_2_before_10() {
    let mut project = TestProject::with_post();
    project.approve();
    project.package();
    for (number, side) in [(10, 8), (2, 9)] {
        for folder in ["deliverables", "references", "withheld", "takes"] {
            project.write_file(format!("{folder}/{number}.png"), noise(side));
        }
        project.write_file(format!("deliverables/{number}.srt"), "text");
    }
    project.change(REVIEW, qa("pass"));
    project.package();
    for number in [10, 2] {
        project.write_file(format!("deliverables/{number}.exe"), "x");
        project.write_file(format!("deliverables/{number}.jpg"), "");
    }
    let page = report(&project.studio, &[]);
    for (start, end, extension) in [
        ("You have not answered", "</small>", "exe"),
        ("cannot be delivered", "</ul>", "exe"),
        ("Worth a look", "</ul>", "jpg"),
        ("<h3>Deliverables", "</section>", "png"),
        ("<h3>Takes with no shot", "</section>", "png"),
        ("<h3>Withdrawn", "</section>", "png"),
        ("<h3>References", "</section>", "png"),
        ("<h3>Documents", "</section>", "srt"),
        ("Added:", "</small>", "png"),
    ] {
        let [two, ten] =
            [2, 10].map(|it| part(&page, start, end).find(&format!("{it}.{extension}")));
        assert!(two.is_some() && two < ten, "{start}: {two:?}, {ten:?}");
    }
}
