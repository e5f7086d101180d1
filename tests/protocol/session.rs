//! Handshakes, the end of a session, and the whole cycle in between.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle, envelope};
use crate::{assert_unharmed, with_project};

fn with_inline_handshake(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

#[test]
fn the_whole_cycle_needs_no_environment() {
    let studio = TempStudio::named("~Моя студия");
    let mut command = studio.command(&[]);
    command.env_clear();
    let mut client = Client::launch(command);
    let package = cycle::whole_cycle(&mut client, "mayak");
    assert!(package.starts_with(studio.path("projects/mayak/exports")));
    assert_unharmed(client);
}

#[test]
fn initialize_agrees_on_a_version() {
    let studio = TempStudio::new();
    for (asked, agreed) in
        [("2024-11-05", "2024-11-05"), ("2025-11-25", "2025-11-25"), ("2099-01-01", "2025-11-25")]
    {
        let mut client = Client::spawn(studio.command(&[]));
        let info = json!({"name": "test", "version": "0"});
        let params = json!({"protocolVersion": asked, "capabilities": {}, "clientInfo": info});
        let result = client.result("initialize", params);
        assert_eq!(result["protocolVersion"], agreed);
        assert_eq!(result["serverInfo"]["name"], "hermes-studio");
        let offered = json!({"completions": {}, "prompts": {}, "resources": {}, "tools": {}});
        assert_eq!(result["capabilities"], offered);
    }
}

#[test]
fn discover_opens_a_session_without_initialize() {
    let studio = TempStudio::new();
    let mut client = Client::spawn(studio.command(&[]));
    let found = client.result("server/discover", with_inline_handshake(json!({})));
    assert!(found["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    let response =
        client.request("tools/call", with_inline_handshake(json!({"name": "studio_status"})));
    assert_eq!(response["result"]["resultType"], "complete");
    assert_eq!(envelope(&response)["result"]["projects"], json!([]));
    assert!(client.finish().status.success());
}

#[test]
fn mistakes_before_the_handshake_do_not_end_the_session() {
    let studio = TempStudio::new();
    let mut client = Client::spawn(studio.command(&[]));
    client.send_line(r#"{"jsonrpc":"2.0","id":0,"result":{}}"#);
    assert_eq!(client.request("tools/list", json!({}))["error"]["code"], -32602);
    assert_eq!(client.request("initialize", json!({}))["error"]["code"], -32602);
    client.result("ping", json!({}));
    client.initialize();
    assert_unharmed(client);
}

#[test]
fn an_empty_input_is_a_clean_end() {
    let studio = TempStudio::new();
    let exit = Client::spawn(studio.command(&[])).finish();
    assert!(exit.status.success() && exit.unread.is_empty(), "{exit:?}");
}

#[test]
fn everything_received_is_done_and_answered_before_the_end() {
    let (_studio, mut client) = with_project();
    for number in 0..20 {
        client.send_call("project_tasks", json!({"slug": "p", "action": "add", "title": number}));
    }
    let unterminated = br#"{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"project_tasks","arguments":{"slug":"p"}}}"#;
    client.take_stdin().write_all(unterminated).unwrap();
    let exit = client.finish();
    assert!(exit.status.success(), "{exit:?}");
    assert_eq!(exit.unread.len(), 21);
    let listed = envelope(&exit.unread[20]);
    assert_eq!(listed["result"]["tasks"].as_array().unwrap().len(), 20);
}

#[test]
fn the_server_ends_when_its_answers_have_nowhere_to_go() {
    let studio = TempStudio::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut server = studio.command(&[]).stdin(Stdio::piped()).stdout(writer).spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    // Stdin stays open. Another test's child may hold the pipe for an instant, so keep asking.
    while writeln!(stdin, r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}"#).is_ok() {}
    assert!(server.wait().unwrap().success());
}

#[test]
fn non_blocking_stdio_loses_nothing() {
    const PINGS: usize = 5_000;
    let studio = TempStudio::new();
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let end = OwnedFd::from(theirs);
    let mut server =
        (studio.command(&[]).stdin(end.try_clone().unwrap()).stdout(end).spawn()).unwrap();
    let mut writer = ours.try_clone().unwrap();
    let mut answers = String::new();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(200));
            let ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";
            writer.write_all(ping.repeat(PINGS).as_bytes()).unwrap();
            writer.shutdown(std::net::Shutdown::Write).unwrap();
        });
        std::thread::sleep(std::time::Duration::from_millis(500));
        ours.read_to_string(&mut answers).unwrap();
    });
    assert!(answers == "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n".repeat(PINGS));
    assert!(server.wait().unwrap().success());
}
