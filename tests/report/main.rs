//! `hermes-studio report`, through the real binary. `browser/` has the checks that need Chromium.

#![allow(
    clippy::disallowed_methods,
    clippy::unwrap_used,
    reason = "tests work from outside, and fail by panic"
)]

#[path = "../common/mod.rs"]
mod common;
#[path = "../chat/inbox.rs"]
#[allow(dead_code, reason = "the tests of the chat use the rest")]
mod inbox;
#[path = "../behaviour/test_project.rs"]
#[allow(dead_code, reason = "the tests of behaviour use the rest")]
mod test_project;
#[path = "../authority/words.rs"]
#[allow(dead_code, reason = "the tests of authority use the rest")]
mod words;

mod content;
mod damage;
mod hostile;
mod order;
mod output;
mod packages;
mod pictures;
mod takes;
mod verdicts;

use common::TempStudio;

/// The page that the confined binary writes.
#[track_caller]
fn report(studio: &TempStudio, options: &[&str]) -> String {
    let output = studio.command(&["report", "--out", "-"]).args(options).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {log}", output.status);
    let page = String::from_utf8(output.stdout).unwrap();
    assert!(page.ends_with("</html>\n"));
    page.replace('\u{a0}', " ")
}

/// A project with only its manifest, as the owner might make it.
fn bare_project(studio: &TempStudio, slug: &str) {
    let manifest =
        r#"{"format": 1, "title": "Bare", "created": "2026-03-01T09:30:00Z", "stage": "brief"}"#;
    studio.write(format!("projects/{slug}/project.json"), manifest);
}

#[track_caller]
fn shows(page: &str, texts: &[&str]) {
    let body = page.split_once("<body>").map_or(page, |(_, body)| body);
    for text in texts {
        assert!(body.contains(text), "{text:?} is not in:\n{body:.6000}");
    }
}

/// The part of the page from `start` up to the next `end`.
#[track_caller]
fn part<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    shows(page, &[start]);
    page.split_once("<body>").unwrap().1.split_once(start).unwrap().1.split(end).next().unwrap()
}

#[track_caller]
fn shows_in_order(mut page: &str, texts: &[&str]) {
    for text in texts {
        shows(page, &[text]);
        page = page.split_once(text).unwrap().1;
    }
}

#[track_caller]
fn lacks(page: &str, texts: &[&str]) {
    let body = page.split_once("<body>").map_or(page, |(_, body)| body);
    texts.iter().for_each(|text| assert!(!body.contains(text), "{text:?} is in:\n{body:.6000}"));
}
