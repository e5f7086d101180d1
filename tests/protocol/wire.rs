//! Lines that are broken or too large: each gets its answer, and the server goes on.

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, envelope};
use crate::{assert_unharmed, with_project};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

/// A call that has 7 JSON values and 3 levels around `query`, and its id last.
fn search_for(query: &str) -> String {
    format!(
        r#"{{"jsonrpc":"2.0","method":"tools/call","params":{{"name":"search_knowledge","arguments":{{"query":{query}}}}},"id":"q"}}"#
    )
}

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

#[track_caller]
fn expect_error(client: &mut Client, id: Value, code: i64, cause: &str) {
    let response = client.receive();
    assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{response}");
    assert!(response["error"]["message"].as_str().unwrap().contains(cause), "{response}");
    assert!(response.to_string().len() < 4_000);
}

#[test]
fn a_broken_line_is_answered_under_its_id_when_it_has_one() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    let lines: [(&[u8], Value, i64, &str); 14] = [
        (b"hello", json!(null), PARSE_ERROR, "not valid JSON"),
        (b"\0\0\xff", json!(null), PARSE_ERROR, "not UTF-8 at byte 2"),
        (br#"{"jsonrpc":"2.0","id":1,"method":"pi"#, json!(1), PARSE_ERROR, "not valid JSON"),
        (b"{\"method\":\"\xcf\xf0\",\"id\":2}", json!(2), PARSE_ERROR, "not UTF-8"),
        (br#"{"method":"\ud83c","id":"3"}"#, json!("3"), PARSE_ERROR, "not valid JSON"),
        (br#"{"params":{"id":0,"n":1e999},"id":4}"#, json!(4), PARSE_ERROR, "out of range"),
        (b"42", json!(null), INVALID_REQUEST, "JSON object"),
        (b"[]", json!(null), INVALID_REQUEST, "batches"),
        (br#"{"jsonrpc":"2.0","id":5}"#, json!(5), INVALID_REQUEST, "`method`"),
        (br#"{"id":6,"method":"ping"}"#, json!(6), INVALID_REQUEST, "`jsonrpc`"),
        (br#"{"jsonrpc":"2.0","id":[7],"method":"ping"}"#, json!(null), INVALID_REQUEST, "`id`"),
        (br#"{"jsonrpc":"2.0","id":8,"method":"tools/run"}"#, json!(8), METHOD_NOT_FOUND, "tools/run"),
        (br#"{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{}}"#, json!(9), INVALID_PARAMS, "`name`"),
        (br#"{"jsonrpc":"2.0","id":10,"method":"tools/call","params":{"name":"studio_status","arguments":3}}"#, json!(10), INVALID_PARAMS, "`arguments`"),
    ];
    for (line, id, code, cause) in lines {
        client.send_line(line);
        expect_error(&mut client, id, code, cause);
    }
    assert_unharmed(client);
}

#[test]
fn blank_lines_notifications_and_responses_get_no_answer() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    client.send_line("\n \t\r\n");
    client.send_line(r#"{"jsonrpc":"2.0","method":"tools/call","params":7}"#);
    client.send_line(
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}"#,
    );
    client.send_line(r#"{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"no"}}"#);
    client.send_line("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"windows\",\"method\":\"ping\"}\r");
    assert_eq!(client.receive(), json!({"jsonrpc": "2.0", "id": "windows", "result": {}}));
    assert_unharmed(client);
}

#[test]
fn without_batches_in_the_revision_each_request_of_one_is_refused_and_none_is_run() {
    let (studio, mut client) = with_project();
    let before = studio.snapshot();
    let params =
        json!({"name": "project_tasks", "arguments": {"slug": "p", "action": "add", "title": "x"}});
    let call = |id| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
    // The second batch is also past the limit on values.
    for size in [2, 6_000] {
        client.send_line(Value::from_iter((0..size).map(call)).to_string());
        for id in 0..size {
            expect_error(&mut client, json!(id), INVALID_REQUEST, "");
        }
    }
    assert_eq!(studio.snapshot(), before);
    assert_unharmed(client);
}

#[test]
fn any_id_comes_back_as_it_went_even_twice() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for id in
        [json!(0), json!(-1), json!(u64::MAX), json!(1.5), json!(""), json!("я".repeat(5_000))]
    {
        let call = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "studio_status"}});
        client.send_line(format!("{call}\n{call}"));
        for response in [client.receive(), client.receive()] {
            assert_eq!(response["id"], id);
            assert_eq!(envelope(&response)["ok"], true);
        }
    }
    assert_unharmed(client);
}

#[test]
fn each_limit_admits_its_edge_and_refuses_one_more() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    let bytes =
        |size: usize| search_for(&format!("\"{}\"", "a".repeat(size - search_for("\"\"").len())));
    let values = |count: usize| search_for(&zeros(count - 8));
    let depth = |levels: usize| search_for(&("[".repeat(levels - 3) + &"]".repeat(levels - 3)));
    for (edge, past, cause) in [
        (bytes(2 << 20), bytes((2 << 20) + 1), "2097153 bytes, and the limit is 2097152"),
        (values(50_000), values(50_001), "50001 JSON values, and the limit is 50000"),
        (depth(64), depth(65), "65 levels of nesting, and the limit is 64"),
    ] {
        client.send_line(edge);
        assert_eq!(envelope(&client.receive())["ok"], false);
        client.send_line(past);
        expect_error(&mut client, json!("q"), INVALID_REQUEST, cause);
    }
    assert_unharmed(client);
}

#[test]
fn huge_lines_are_answered_in_bounded_memory() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for query in [
        format!("\"{}\"", "я".repeat(25_000_000)),
        zeros(1_000_000),
        "[".repeat(300_000) + &"]".repeat(300_000),
    ] {
        client.send_line(search_for(&query));
        expect_error(&mut client, json!("q"), INVALID_REQUEST, "the limit is");
    }
    client.send_line(format!(r#"{{"id":"{}"}}"#, "a".repeat(40_000_000)));
    expect_error(&mut client, json!(null), INVALID_REQUEST, "the limit is");
    assert_unharmed(client);
}

#[test]
fn the_costliest_requests_within_the_limits_fit_in_memory() {
    let (_studio, mut client) = with_project();
    // Objects of one member cost the most memory for each value.
    let chain = format!("{}0{}", r#"{"a":"#.repeat(49), "}".repeat(49));
    let objects = format!("[{}]", vec![chain; 999].join(","));
    let parsed: Value = serde_json::from_str(&objects).unwrap();
    let in_string = |json: String| json!({"slug": "p", "action": "add", "items": json});
    let arrays = vec!["[".repeat(100) + &"]".repeat(100); 1_300].join(",");
    let calls = [
        ("save_document", json!({"slug": "p", "kind": "sources", "text": format!("[{arrays}]")})),
        ("search_knowledge", json!({"query": parsed})),
        ("save_document", json!({"slug": "p", "kind": "sources", "text": parsed})),
        ("save_document", json!({"slug": "p", "kind": "sources", "text": zeros(130_000)})),
        ("project_tasks", in_string(objects.clone())),
        ("project_tasks", in_string(zeros(1_000_000))),
        ("project_tasks", in_string("[".repeat(1_000_000))),
        ("project_tasks", json!({"slug": "p", "action": "add", "items": objects, "title": parsed})),
    ];
    for (tool, arguments) in calls {
        for _ in 0..2 {
            client.send_call(tool, arguments.clone());
        }
        for _ in 0..2 {
            assert_eq!(envelope(&client.receive())["ok"], false);
        }
    }
    let id = client.send("ping", json!({"_meta": {"a": parsed}}));
    expect_error(&mut client, json!(id), INVALID_REQUEST, "outside a tool's arguments");
    assert_unharmed(client);
}

#[test]
fn no_error_holds_words_that_make_hermes_restart_the_server() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    for name in ["End of File, broken pipe".to_owned(), "end of file ".repeat(5_000)] {
        for (method, params) in [
            (name.as_str(), json!({})),
            ("tools/call", json!({"name": name})),
            ("prompts/get", json!({"name": name})),
            ("prompts/get", json!({"name": "studio_prompt", "arguments": {"slug": name}})),
            ("resources/read", json!({"uri": name})),
            ("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": name})),
            ("tools/list", json!({"_meta": {"io.modelcontextprotocol/protocolVersion": name}})),
        ] {
            let error = client.request(method, params)["error"].to_string().to_lowercase();
            assert!(error.contains("message") && error.len() < 4_000, "{error}");
            assert!(!error.contains("end of file") && !error.contains("broken pipe"), "{error}");
        }
    }
    assert_unharmed(client);
}
