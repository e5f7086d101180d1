//! Several servers on one studio.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use rustix::process::{Signal, WaitOptions, kill_process, waitpid};
use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle};
use crate::{is_thorough, pid_of};

#[test]
fn no_contended_update_is_lost() {
    const SERVERS: usize = 16;
    let updates = if is_thorough() { 200 } else { 5 };
    let studio = with_projects(&["film"]);
    let counts = |count: usize| json!(vec![count; SERVERS]).to_string();
    cycle::save_new(&mut studio.serve(), "film", "journal", &counts(0));

    let refusals = together(&studio, SERVERS, |server, own| {
        let (mut done, mut refusals) = (0, 0);
        while done < updates {
            let mut reply =
                server.call("read_project", json!({"slug": "film", "section": "journal"}));
            if let Some(text) = reply["result"]["text"].as_str() {
                let mut counts: Vec<usize> = serde_json::from_str(text).unwrap();
                assert_eq!(counts[own], done, "an update of server {own} is lost");
                counts[own] += 1;
                let (text, sha256) = (json!(counts).to_string(), &reply["result"]["sha256"]);
                let save = json!({"slug": "film", "kind": "journal", "text": text, "expected_sha256": sha256});
                reply = server.call("save_document", save);
            }
            match reply["error"]["code"].as_str() {
                None => done += 1,
                Some("conflict" | "busy") => refusals += 1,
                Some(_) => panic!("{reply}"),
            }
        }
        refusals
    });
    assert_eq!(studio.read("projects/film/journal.md"), counts(updates));
    let versions = fs::read_dir(studio.path(".hermes/versions/film/journal")).unwrap();
    assert_eq!(versions.count(), 1 + SERVERS * updates);
    println!("{SERVERS} x {updates} updates, {refusals} attempts refused");
    assert!(!is_thorough() || refusals > 0, "nothing was contended");
}

#[test]
fn two_servers_add_twenty_tasks_each() {
    let studio = with_projects(&["film"]);
    together(&studio, 2, |server, own| {
        for number in 0..20 {
            server.ok("project_tasks", add_task("film", &format!("{own}/{number}")));
        }
        0
    });
    let list = studio.serve().ok("project_tasks", json!({"slug": "film"}));
    for field in ["id", "title"] {
        let values = list["tasks"].as_array().unwrap().iter().map(|task| task[field].as_str());
        assert_eq!(BTreeSet::from_iter(values).len(), 40);
    }
}

#[test]
fn of_servers_that_create_one_project_at_once_one_does() {
    let studio = TempStudio::new();
    let created = together(&studio, 4, |server, own| {
        let create = |number| json!({"slug": format!("film-{number}"), "title": "Маяк", "brief": format!("By {own}")});
        let wins = |number: &usize| {
            let reply = server.call("create_project", create(*number));
            let brief = studio.read(format!("projects/film-{number}/brief.md"));
            let is_winner = brief == format!("By {own}");
            assert_eq!(
                reply["error"]["code"].as_str(),
                (!is_winner).then_some("already_exists"),
                "{reply}"
            );
            is_winner
        };
        (0..10).filter(wins).count()
    });
    assert_eq!(created, 10);
    assert_eq!(fs::read_dir(studio.path("projects")).unwrap().count(), 10);
}

#[test]
fn a_stopped_holder_blocks_only_its_project_and_a_killed_one_nothing() {
    let studio = with_projects(&["film", "other"]);
    let (mut holder, mut server) = (studio.serve(), studio.serve());
    stop_in_a_write(&studio, &mut holder);

    server.ok("project_tasks", add_task("other", "Unhindered"));
    let status = server.ok("studio_status", json!({}));
    assert_eq!(status["projects"][0]["slug"], "other");
    assert_eq!(status["problems"][0]["code"], "busy");
    server.refused("project_tasks", add_task("film", "Late"), "busy");

    holder.kill();
    assert_eq!(server.ok("project_tasks", add_task("film", "Late"))["changed"], true);
    // An idle server holds no lock.
    fs::File::open(studio.path("projects/film")).unwrap().try_lock().unwrap();
}

#[test]
fn a_cost_that_is_sent_again_to_a_new_server_counts_once() {
    let studio = with_projects(&["film"]);
    let mut server = studio.serve();
    let cost = json!({
        "slug": "film", "action": "record_fact", "amount": "0.7", "description": "Музыка",
        "expected_revision": server.revision("film"),
    });
    let first = server.ok("project_budget", cost.clone());
    server.kill();

    let mut server = studio.serve();
    crate::common::assert_replays(&first, &server.ok("project_budget", cost));
    let costs = server.ok("read_project", json!({"slug": "film", "section": "costs"}));
    assert_eq!(costs["data"].as_array().unwrap().len(), 1);
}

#[test]
fn a_damaged_record_is_named_and_kept_and_holds_up_no_other_project() {
    let studio = with_projects(&["film", "other"]);
    let (mut server, path) = (studio.serve(), "projects/film/tasks.json");
    server.ok("project_tasks", add_task("film", "First"));
    let whole = studio.read(path);
    let newer = whole.replace("\"format\": 1", "\"format\": 2");
    for damaged in [&whole[..whole.len() / 2], "", &newer] {
        studio.write(path, damaged);
        let error = server.refused("project_tasks", add_task("film", "Second"), "corrupt");
        assert!(error["message"].as_str().unwrap().contains(path), "{error}");
        assert_eq!(studio.read(path), damaged);

        server.ok("project_tasks", add_task("other", "Unhindered"));
        server.ok("prompt_context", json!({"slug": "other", "target_kind": "text"}));
        let status = server.ok("studio_status", json!({}));
        assert_eq!(status["projects"][0]["slug"], "other");
        assert_eq!(status["problems"][0]["slug"], "film");
    }
    studio.write(path, whole);
    assert_eq!(server.ok("project_tasks", add_task("film", "Second"))["tasks"][0]["id"], "T2");
}

fn with_projects(slugs: &[&str]) -> TempStudio {
    let studio = TempStudio::new();
    let mut server = studio.serve();
    for slug in slugs {
        cycle::create(&mut server, slug);
    }
    studio
}

fn add_task(slug: &str, title: &str) -> Value {
    json!({"slug": slug, "action": "add", "title": title})
}

/// Starts `count` servers, lets each `work` at once with its number, and sums what they give.
fn together(
    studio: &TempStudio,
    count: usize,
    work: impl Fn(&mut Client, usize) -> usize + Sync,
) -> usize {
    let (servers, work) = (Vec::from_iter((0..count).map(|_| studio.serve())), &work);
    std::thread::scope(|scope| {
        let start = |(number, mut server)| scope.spawn(move || work(&mut server, number));
        let threads: Vec<_> = servers.into_iter().enumerate().map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}

/// Stops the server at one moment after another, until it is caught with the lock of `film`.
fn stop_in_a_write(studio: &TempStudio, server: &mut Client) {
    let pid = pid_of(server);
    for attempt in 0..2_000 {
        server.send_call("project_tasks", add_task("film", &attempt.to_string()));
        std::thread::sleep(Duration::from_micros(attempt % 50 * 200));
        kill_process(pid, Signal::STOP).unwrap();
        waitpid(Some(pid), WaitOptions::UNTRACED).unwrap();
        if fs::File::open(studio.path("projects/film")).unwrap().try_lock_shared().is_err() {
            return;
        }
        kill_process(pid, Signal::CONT).unwrap();
        server.receive();
    }
    panic!("the server was never seen to hold the lock");
}
