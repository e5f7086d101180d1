//! Short ways to speak as the agent, in the owner's name, and as the owner.

use serde_json::{Value, json};

use crate::test_project::*;

pub(crate) const AUTHORITIES: [&str; 3] = ["agent", "relayed", "confirmed"];

/// The arguments of a review with this authority.
pub(crate) fn by(authority: &str, arguments: Value) -> Value {
    let more = match authority {
        "agent" => json!({}),
        "relayed" => json!({"provenance": "user", "source_ref": "."}),
        _ => json!({"confirm": true}),
    };
    merged(arguments, more)
}

pub(crate) fn retraction(id: &str) -> Value {
    json!({"action": "feedback", "items": [{"retracts": id, "reason": "Больше не нужно"}]})
}

pub(crate) fn rule(reason: &str) -> Value {
    json!({"target": "brief", "decision": "keep", "reason": reason, "standing": true})
}

pub(crate) fn feedback(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"action": "feedback", "items": Value::from_iter(items)})
}

impl TestProject {
    /// The arguments with their project, which is `p` unless they name one, and its revision.
    pub(crate) fn complete(&mut self, arguments: Value) -> Value {
        let slug = arguments["slug"].as_str().unwrap_or("p").to_owned();
        merged(json!({"expected_revision": self.client.revision(&slug), "slug": slug}), arguments)
    }

    /// Makes a review. If the owner is asked, they give this action. Gives the question and the reply.
    pub(crate) fn review(&mut self, arguments: Value, action: &str) -> (Option<String>, Value) {
        let arguments = self.complete(arguments);
        self.client.call_answering(REVIEW, arguments, json!({"action": action}))
    }

    /// Records a review with this authority, and gives the result.
    #[track_caller]
    pub(crate) fn say(&mut self, authority: &str, arguments: Value) -> Value {
        let (question, mut reply) = self.review(by(authority, arguments), "accept");
        assert_eq!(reply["ok"], true, "{reply}");
        assert_eq!(question.is_some(), authority == "confirmed");
        reply["result"].take()
    }

    /// Does what an agent would to ship a project: a passing self-review, `ready` and `package`.
    /// Gives the package, or the codes of the blockers.
    pub(crate) fn ship(&mut self, slug: &str) -> Result<Value, Vec<String>> {
        let mut result = Value::Null;
        for (tool, arguments) in [
            (REVIEW, qa("pass")),
            (STAGE, json!({"stage": "ready"})),
            (DELIVERY, json!({"action": "package"})),
        ] {
            let arguments = self.complete(merged(arguments, json!({"slug": slug})));
            let mut reply = self.call(tool, arguments);
            if reply["ok"] == false {
                return Err(column(&reply["error"]["blockers"], "code")
                    .into_iter()
                    .map(Into::into)
                    .collect());
            }
            result = reply["result"].take();
        }
        Ok(result)
    }

    /// Whether the owner's objection, and nothing else, keeps the project from being shipped.
    #[track_caller]
    pub(crate) fn is_objected_to(&mut self, slug: &str) -> bool {
        let blockers = self.ship(slug).err().unwrap_or_default();
        assert!(blockers.iter().all(|code| code == "owner_objection"), "{blockers:?}");
        !blockers.is_empty()
    }

    /// Runs one of the owner's commands, and gives its exit code and all that it printed.
    pub(crate) fn command(&self, args: &[&str]) -> (i32, String) {
        let output = self.studio.command(args).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }
}
