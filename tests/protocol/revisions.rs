//! What differs between the revisions of MCP: batches, unknown ids, and the server's identity.

use serde_json::{Value, json};

use crate::assert_unharmed;
use crate::common::{Client, TempStudio, cycle, envelope};

fn session(studio: &TempStudio, revision: &str) -> Client {
    let mut client = Client::spawn(studio.command(&[]));
    let info = json!({"name": "test", "version": "0"});
    let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": info});
    assert_eq!(client.result("initialize", params)["protocolVersion"], revision);
    client
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// Sends a batch, and gives its responses in the order of their ids.
fn batch(client: &mut Client, messages: impl IntoIterator<Item = Value>) -> Vec<Value> {
    client.send_line(Value::from_iter(messages).to_string());
    let mut responses = client.receive().as_array().unwrap().clone();
    responses.sort_by_key(|response| response["id"].as_u64());
    responses
}

#[test]
fn a_batch_is_run_in_order_and_answered_as_one_array() {
    let studio = TempStudio::new();
    let mut client = session(&studio, "2025-03-26");
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    client.send_line(json!([notification]).to_string());
    let again = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "", "version": ""}});
    let responses = batch(
        &mut client,
        [
            call(1, "create_project", json!({"slug": "p", "title": "t", "brief": "b"})),
            call(2, "read_project", json!({"slug": "p", "section": "brief"})),
            notification,
            request(3, "no/such", json!({})),
            request(4, "initialize", again),
            json!(7),
        ],
    );
    let codes = Value::from_iter(responses.iter().map(|it| json!([it["id"], it["error"]["code"]])));
    assert_eq!(codes, json!([[null, -32600], [1, null], [2, null], [3, -32601], [4, -32600]]));
    assert_eq!(envelope(&responses[2])["result"]["text"], "b");
    assert_unharmed(client);
}

#[test]
fn a_batch_has_from_1_to_100_messages() {
    let studio = TempStudio::new();
    let mut client = session(&studio, "2025-03-26");
    let pings = |count| (0..count).map(|id: u64| request(id, "ping", json!({})));
    assert_eq!(batch(&mut client, pings(100)).len(), 100);
    for count in [0, 101] {
        client.send_line(Value::from_iter(pings(count)).to_string());
        for _ in 0..count.max(1) {
            let error = client.receive()["error"].take();
            assert!(error["message"].as_str().unwrap().contains("1 to 100"), "{error}");
        }
    }
    assert_unharmed(client);
}

#[test]
fn replies_past_a_batchs_limit_are_replaced_by_errors() {
    let studio = TempStudio::new();
    let mut client = session(&studio, "2025-03-26");
    cycle::create(&mut client, "p");
    let mut picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01".to_vec();
    picture.resize(2_500_000, 0);
    studio.write("projects/p/deliverables/a.png", picture);
    let view = json!({"slug": "p", "action": "view", "name": "a.png"});
    let responses = batch(&mut client, (0..3).map(|id| call(id, "project_files", view.clone())));
    assert_eq!(envelope_of_picture(&responses[1])["ok"], true);
    assert!(responses[2]["error"]["message"].as_str().unwrap().contains("by itself"));
}

fn envelope_of_picture(response: &Value) -> Value {
    serde_json::from_str(response["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
}

#[test]
fn a_cancelled_request_does_not_hold_back_the_rest_of_its_batch() {
    let studio = TempStudio::new();
    let mut client = session(&studio, "2025-03-26");
    cycle::create(&mut client, "p");
    let _lock = studio.lock("p");
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 8}});
    let messages =
        [call(8, "read_project", json!({"slug": "p"})), request(9, "ping", json!({})), cancel];
    assert_eq!(batch(&mut client, messages), [json!({"jsonrpc": "2.0", "id": 9, "result": {}})]);
}

#[test]
fn an_unknown_id_is_null_in_the_older_revisions_and_left_out_in_the_newer() {
    let studio = TempStudio::new();
    for (revision, id) in [
        ("2024-11-05", Some(&Value::Null)),
        ("2025-03-26", Some(&Value::Null)),
        ("2025-06-18", Some(&Value::Null)),
        ("2025-11-25", None),
    ] {
        let mut client = session(&studio, revision);
        client.send_line("{");
        let response = client.receive();
        assert_eq!((response.get("id"), &response["error"]["code"]), (id, &json!(-32700)));
    }
}

#[test]
fn every_result_of_the_newest_revision_names_the_server() {
    let studio = TempStudio::new();
    let mut client = Client::spawn(studio.command(&[]));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    for method in ["server/discover", "tools/list", "prompts/list", "tools/call"] {
        let result = client.result(method, json!({"_meta": meta, "name": "studio_status"}));
        let identity = &result["_meta"]["io.modelcontextprotocol/serverInfo"];
        assert_eq!(
            *identity,
            json!({"name": "hermes-studio", "version": env!("CARGO_PKG_VERSION")})
        );
    }
    assert_eq!(studio.serve().result("tools/list", json!({})).get("_meta"), None);
}

#[test]
fn a_cursor_that_was_never_given_out_is_invalid() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for method in ["tools/list", "prompts/list", "resources/list", "resources/templates/list"] {
        for cursor in [json!("page-2"), json!(2)] {
            assert_eq!(client.request(method, json!({"cursor": cursor}))["error"]["code"], -32602);
        }
        client.result(method, json!({"cursor": null}));
    }
}
