//! Protocol 2026-07-28, where the question is a result and the answer comes with a second request.

use serde_json::{Value, json};

use crate::common::{Client, envelope};
use crate::test_project::*;
use crate::words::*;

struct Session {
    project: TestProject,
    client: Client,
}

impl Session {
    fn new() -> Self {
        let project = TestProject::with_post();
        Self { client: Client::spawn(project.studio.command(&[])), project }
    }

    fn call(&mut self, arguments: &Value, more: Value) -> Value {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
        });
        let params = json!({"name": REVIEW, "arguments": arguments, "_meta": meta});
        self.client.request("tools/call", merged(params, more))
    }

    /// Makes a confirmed call. Gives its arguments, and what a second request adds to give `action`.
    fn ask(&mut self, decision: &str, action: &str) -> (Value, Value) {
        let arguments = self.project.complete(by("confirmed", verdict("post", decision)));
        let result = self.call(&arguments, json!({}))["result"].take();
        assert_eq!(result["resultType"], "input_required", "{result}");
        let (name, request) = result["inputRequests"].as_object().unwrap().iter().next().unwrap();
        assert_mentions(&request["params"]["message"], "Так решено");
        let responses = json!({name: {"action": action}});
        (arguments, json!({"requestState": result["requestState"], "inputResponses": responses}))
    }

    fn answer(&mut self, arguments: &Value, answer: &Value) -> Value {
        envelope(&self.call(arguments, answer.clone()))
    }

    fn decisions(&mut self) -> String {
        column(&self.project.read("feedback_log")["data"], "decision").join(" ")
    }
}

#[test]
fn an_answer_counts_only_for_the_request_that_raised_it() {
    let mut session = Session::new();
    let (reject, answer) = session.ask("reject", "accept");
    let mut keep = reject.clone();
    keep["items"][0]["decision"] = "keep".into();
    let forged = merged(answer.clone(), json!({"requestState": "0"}));
    for (arguments, answer) in [(&keep, &answer), (&reject, &forged)] {
        assert_eq!(session.answer(arguments, answer)["error"]["answer"], "cancelled");
    }
    assert_eq!(session.decisions(), "");
    assert_eq!(session.answer(&reject, &answer)["result"]["verdicts"][0]["authority"], "confirmed");
    assert_eq!(session.answer(&reject, &answer)["result"]["changed"], false);
    assert_eq!(session.decisions(), "reject");
}

#[test]
fn an_answer_without_a_question_records_nothing() {
    let mut session = Session::new();
    let (arguments, mut answer) = session.ask("keep", "decline");
    assert_eq!(session.answer(&arguments, &answer)["error"]["answer"], "declined");
    answer["inputResponses"] = json!({"confirm": {"action": "accept"}});
    assert_eq!(session.answer(&arguments, &answer)["error"]["answer"], "cancelled");
    let unprompted = json!({"inputResponses": answer["inputResponses"]});
    assert_eq!(session.call(&arguments, unprompted)["result"]["resultType"], "input_required");

    let (first, answer) = session.ask("keep", "accept");
    session.ask("reject", "accept");
    assert_eq!(session.answer(&first, &answer)["error"]["answer"], "cancelled");

    let (arguments, answer) = session.ask("keep", "accept");
    session.client = Client::spawn(session.project.studio.command(&[]));
    session.ask("keep", "accept");
    assert_eq!(session.answer(&arguments, &answer)["error"]["answer"], "cancelled");
    assert_eq!(session.decisions(), "");
}

#[test]
fn a_file_that_changes_before_the_answer_is_a_conflict() {
    let mut session = Session::new();
    let (arguments, answer) = session.ask("keep", "accept");
    session.project.save("post", "Подмена");
    assert_eq!(session.answer(&arguments, &answer)["error"]["code"], "conflict");
}
