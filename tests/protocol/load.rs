//! Many calls at once, held locks, and a client that stops reading.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{cycle, envelope};
use crate::{assert_memory_bounded, assert_unharmed, with_project};

fn add(title: impl ToString) -> Value {
    json!({"slug": "p", "action": "add", "title": title.to_string()})
}

#[test]
fn calls_to_one_project_run_in_the_order_they_came() {
    let (studio, mut client) = with_project();
    let lock = studio.lock("p");
    let ids: Vec<_> = (1..=30).map(|n| client.send_call("project_tasks", add(n))).collect();
    cycle::create(&mut client, "other");
    drop(lock);
    for (number, id) in (1..).zip(ids) {
        let response = client.receive();
        assert_eq!(response["id"], id);
        assert_eq!(envelope(&response)["result"]["tasks"][0]["id"], format!("T{number}"));
    }
}

#[test]
fn a_thousand_calls_waiting_for_a_lock_hold_up_nothing_else() {
    let (studio, mut client) = with_project();
    let lock = studio.lock("p");
    let read = json!({"slug": "p", "section": "brief"});
    let sent: BTreeSet<_> =
        (0..1_000).map(|_| client.send_call("read_project", read.clone())).collect();
    // Each of these is answered by the very next message, so no waiter has given up.
    client.result("ping", json!({}));
    cycle::create(&mut client, "other");
    drop(lock);
    let answered = (0..sent.len()).map(|_| {
        let response = client.receive();
        assert_eq!(envelope(&response)["result"]["text"], cycle::BRIEF);
        response["id"].as_u64().unwrap()
    });
    assert_eq!(answered.collect::<BTreeSet<_>>(), sent);
    assert_unharmed(client);
}

#[test]
fn waiters_past_the_bound_are_turned_away_and_the_rest_are_served() {
    const CALLS: usize = 100;
    let (studio, mut client) = with_project();
    let lock = studio.lock("p");
    let save = json!({"slug": "p", "kind": "script", "text": "a".repeat(250_000)});
    for _ in 0..CALLS {
        client.send_call("save_document", save.clone());
    }
    let ping = client.send("ping", json!({}));
    let mut replies = Vec::new();
    while let Some(response) = Some(client.receive()).filter(|response| response["id"] != ping) {
        replies.push(envelope(&response));
    }
    assert!(!replies.is_empty());
    for error in replies.iter().map(|reply| &reply["error"]) {
        assert!(error["code"] == "busy" && error["message"].to_string().contains("too many calls"));
    }
    drop(lock);
    replies.extend((replies.len()..CALLS).map(|_| envelope(&client.receive())));
    assert!(replies.iter().any(|reply| reply["result"]["changed"] == true));
    assert_unharmed(client);
}

#[test]
fn waiting_calls_are_weighed_with_the_lists_hidden_in_their_strings() {
    const CALLS: usize = 20;
    let (studio, mut client) = with_project();
    let lock = studio.lock("p");
    let mut call = add("a");
    call["depends_on"] = format!("[{}1]", "1,".repeat(49_000)).into();
    for _ in 0..CALLS {
        client.send_call("project_tasks", call.clone());
    }
    drop(lock);
    assert!((0..CALLS).all(|_| envelope(&client.receive())["ok"] == false));
    assert_unharmed(client);
}

#[test]
fn a_lock_that_is_never_freed_gives_busy_even_after_the_input_ends() {
    let (studio, mut client) = with_project();
    let before = studio.snapshot();
    let _lock = studio.lock("p");
    for number in 0..20 {
        client.send_call("project_tasks", add(number));
    }
    let exit = client.finish();
    assert!(exit.status.success(), "{exit:?}");
    let codes: Vec<_> =
        exit.unread.iter().map(|response| envelope(response)["error"]["code"].take()).collect();
    assert_eq!(codes, vec![json!("busy"); 20]);
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn a_call_cancelled_while_it_waits_is_never_run() {
    let (studio, mut client) = with_project();
    let lock = studio.lock("p");
    let [head, kept, queued] =
        ["head", "kept", "queued"].map(|title| client.send_call("project_tasks", add(title)));
    // By the time this is answered, the head is past the queue and trying the lock.
    cycle::create(&mut client, "before");
    for id in [head, queued] {
        let params = json!({"requestId": id});
        client.send_line(
            json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})
                .to_string(),
        );
    }
    cycle::create(&mut client, "other");
    drop(lock);
    assert_eq!(client.receive()["id"], kept);
    let tasks = client.ok("project_tasks", json!({"slug": "p"}))["tasks"].take();
    assert_eq!((tasks.as_array().unwrap().len(), &tasks[0]["title"]), (1, &json!("kept")));
    assert_unharmed(client);
}

#[test]
fn a_client_that_stops_reading_is_held_back_until_it_reads_again() {
    const PINGS: usize = 1_000;
    let (_studio, mut client) = with_project();
    let text = "🎬".repeat(25_000);
    cycle::save_new(&mut client, "p", "script", &text);
    // Unbounded, these replies would take 100 MB, and so would the requests after them.
    let read = json!({"slug": "p", "section": "script"});
    let first = client.send_call("read_project", read.clone());
    for _ in 1..1_000 {
        client.send_call("read_project", read.clone());
    }
    let params = json!({"_meta": {"pad": "a".repeat(100_000)}});
    let ping = json!({"jsonrpc": "2.0", "id": 0, "method": "ping", "params": params}).to_string();
    let (mut stdin, written) = (client.take_stdin(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&written);
    std::thread::spawn(move || {
        while counter.fetch_add(1, Ordering::Relaxed) < PINGS && writeln!(stdin, "{ping}").is_ok() {
        }
    });
    let mut stalled_at = 0;
    while stalled_at == 0 || stalled_at != written.load(Ordering::Relaxed) {
        stalled_at = written.load(Ordering::Relaxed);
        std::thread::sleep(Duration::from_secs(1));
    }
    assert!(stalled_at < PINGS);

    let responses = std::iter::repeat_with(|| client.receive());
    for (id, response) in (first..first + 30).zip(responses.filter(|response| response["id"] != 0))
    {
        assert!(response["id"] == id && envelope(&response)["result"]["text"] == text);
    }
    assert_memory_bounded(&client);
}

/// On a busy machine the read can end before the ping is even sent, so there are several tries.
/// A server that hashes on the protocol's thread loses every one of them.
#[test]
fn a_ping_is_answered_while_a_read_hashes_new_video() {
    let (studio, mut client) = with_project();
    let mut ping_comes_first = |content: &str| {
        for name in ["a", "b", "c"] {
            studio.write(format!("projects/p/deliverables/{name}.mp4"), content.repeat(31 << 20));
        }
        client.send_call("read_project", json!({"slug": "p", "section": "brief"}));
        // The read must be the only request when it starts.
        std::thread::sleep(Duration::from_millis(15));
        let ping = client.send("ping", json!({}));
        let replies = [client.receive(), client.receive()];
        let read = replies.iter().find(|reply| reply["id"] != ping).unwrap();
        assert_eq!(envelope(read)["result"]["text"], cycle::BRIEF);
        replies[0]["id"] == ping
    };
    assert!(["1", "2", "3", "4"].into_iter().any(&mut ping_comes_first), "each ping had to wait");
}
