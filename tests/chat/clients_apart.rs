//! Whatever is recorded, and however projects change hands, nothing crosses between clients.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

const SLUGS: [&str; 4] = ["p", "q", "r", "s"];
/// Two spellings of each client. The first is the owner.
const NAMES: [[&str; 2]; 3] = [["none", "NONE"], ["Acme", "ac me"], ["Ромашка", "РОМАШКА"]];

/// What to do, in which project, and a free choice.
type Step = (u8, usize, usize);

struct Walk {
    it: TestProject,
    clients: [usize; 4],
    /// Each unique word, with its client, and the project if it is in a verdict.
    secrets: Vec<(String, usize, Option<usize>)>,
}

impl Walk {
    fn new() -> Self {
        let mut walk = Self { it: TestProject::new(), clients: [0; 4], secrets: Vec::new() };
        for (at, slug) in SLUGS.iter().enumerate().skip(1) {
            let new = json!({"slug": slug, "title": "Маяк", "post": POST});
            walk.it.ok(CREATE, new);
            walk.step((0, at, at.min(2)));
        }
        walk.it.save("post", POST);
        walk
    }

    fn step(&mut self, (action, at, choice): Step) {
        let (client, word) = (self.clients[at], format!("secret{}x", self.secrets.len()));
        let (it, slug) = (&mut self.it, SLUGS[at]);
        match action {
            0 => {
                let (new, name) = (choice % 3, NAMES[choice % 3][choice / 3 % 2]);
                let update = it.complete(json!({"slug": slug, "client": name}));
                it.ok("update_project", update);
                self.clients[at] = new;
                let adopted = self.secrets.iter_mut().filter(|it| it.1 == 0 && it.2 == Some(at));
                adopted.for_each(|secret| secret.1 = new);
            }
            1 => {
                let mut note = match choice % 3 {
                    0 => json!({"topic": "taste", "avoid": [word]}),
                    1 => json!({"topic": "lessons", "text": word}),
                    _ => json!({"topic": "tools", "name": word, "kinds": ["text"]}),
                };
                (note["client"], note["own"]) =
                    (json!(NAMES[client][choice % 2]), json!(client == 0));
                it.client
                    .ok("studio_memory", by("relayed", json!({"action": "add", "items": [note]})));
                self.secrets.push((word, client, None));
            }
            2 | 3 => {
                // A standing rule in the owner's own project is for everyone.
                let (decision, standing) =
                    (["keep", "reject", "revise"][choice % 3], client > 0 && choice > 2);
                let item = json!({"target": "post", "decision": decision, "reason": format!("Маяк {word}"), "standing": standing});
                let provenance = if client > 0 && action == 2 { "client" } else { "user" };
                let said = json!({"slug": slug, "provenance": provenance, "source_ref": word});
                let said = it.complete(merged(feedback([item]), said));
                it.ok(REVIEW, said);
                self.secrets.push((word, client, Some(at)));
            }
            _ => {
                let hash = it.ok(READ, json!({"slug": slug, "section": "post"}))["sha256"].take();
                let text = format!("Маяк {}.", choice + self.secrets.len());
                it.ok(
                    SAVE,
                    json!({"slug": slug, "kind": "post", "text": text, "expected_sha256": hash}),
                );
            }
        }
    }

    /// Gives how many of its own client's words the project's context or package has.
    fn check(&self, at: usize, shown: &Value) -> usize {
        let text = shown.to_string();
        let found = self.secrets.iter().filter(|(word, ..)| text.contains(word));
        let is_own = |(word, client, home): &&(String, usize, Option<usize>)| {
            // The owner's objection in their own work follows its bytes, with its reason.
            let follows =
                *client == 0 && home.is_some() && shown["objections"].to_string().contains(word);
            assert!(*client == self.clients[at] || follows, "{word} in {}: {text}", SLUGS[at]);
            !follows
        };
        found.filter(is_own).count()
    }
}

#[test]
fn nothing_recorded_for_one_client_is_in_the_context_or_the_package_of_another() {
    let config = Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::with_cases(8)
    };
    let (in_contexts, in_packages) = (Cell::new(0), Cell::new(0));
    let steps = vec((0..5u8, 0..4usize, 0..6usize), 15..30);
    let outcome = TestRunner::new(config).run(&steps, |steps| {
        let mut walk = Walk::new();
        for step in steps {
            walk.step(step);
            for (at, slug) in SLUGS.iter().enumerate() {
                let context =
                    walk.it.ok("prompt_context", json!({"slug": slug, "target_kind": "text"}));
                in_contexts.set(in_contexts.get() + walk.check(at, &context));
            }
        }
        for (at, slug) in SLUGS.iter().enumerate() {
            walk.step((4, at, 100 + at));
            walk.it.say("confirmed", json!({"slug": slug, "action": "approve"}));
            let package = walk.it.ship(slug).unwrap();
            let files = files_of(&package).into_values();
            let files = Vec::from_iter(files.map(|bytes| String::from_utf8(bytes).unwrap()));
            in_packages.set(
                in_packages.get() + walk.check(at, &json!({"files": files, "result": package})),
            );
        }
        Ok(())
    });
    outcome.unwrap();
    // A walk in which nothing was shown would prove nothing.
    assert!(in_contexts.get() > 100 && in_packages.get() > 5, "{in_contexts:?} {in_packages:?}");
}
