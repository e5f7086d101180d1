//! What reaches whom, and what a client's word can do.

use hermes_studio_policy::authority::Authority::{Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::{Client, Code, Reach, Result, Section};
use serde_json::{Value, json};

use crate::notebook::{Notebook, lesson, statement, wrote};
use crate::owner::{approve, feedback, owner, question};
use crate::project::Project;
use crate::refused;
use crate::samples::{POST, says, user, verdict};

pub(crate) fn by_client() -> Reviewer {
    Reviewer::new(Provenance::Client, Some("A letter".into())).unwrap()
}

fn named(name: &str) -> Client {
    Client(name.into())
}

impl Project {
    pub(crate) fn set_client(&mut self, name: Option<&str>) -> Result<Vec<Section>> {
        let mut new = self.manifest()?.clone();
        new.extra.set("client", name);
        self.apply(gates::update(self, new, &self.seen()))
    }

    fn for_acme() -> Self {
        let mut project = Self::with(&[POST]);
        assert_eq!(project.set_client(Some("Acme")), Ok(vec![Section::Project]));
        project
    }
}

#[test]
fn a_note_or_a_verdict_reaches_the_projects_that_it_is_for() {
    let clients = [None, Some(named("AC me")), Some(named("Borealis"))];
    let reached =
        |reach: Reach<'_>| clients.each_ref().map(|it| u8::from(reach.includes(it.as_ref())));
    for (field, value, expected) in [
        ("own", json!(false), [1, 1, 1]),
        ("own", json!(true), [1, 0, 0]),
        ("channel", json!("Маяк"), [1, 0, 0]),
        ("client", json!("Acme"), [0, 1, 0]),
    ] {
        let note = statement(json!({"topic": "profile", "text": "a", field: value}));
        assert_eq!(reached(note.reach()), expected, "{field}");
    }
    for (standing, of_the_owner) in [(true, [1, 1, 1]), (false, [1, 0, 0])] {
        let mut said = verdict("p:V1", json!({"standing": standing}), &user());
        assert_eq!(reached(said.reach()), of_the_owner);
        said.client = Some(named("Acme"));
        assert_eq!(reached(said.reach()), [0, 1, 0]);
    }
}

#[test]
fn a_copy_takes_its_sources_client_and_no_other() {
    let acme = named("Acme");
    let copy =
        |reach: Reach<'_>, given: Option<&str>| reach.client_of_copy("source", given.map(named));
    assert_eq!(copy(Reach::Client(&acme), None), Ok(Some(named("Acme"))));
    assert_eq!(copy(Reach::Client(&acme), Some("acme")), Ok(Some(named("Acme"))));
    assert_eq!(copy(Reach::Everywhere, Some("B")), Ok(Some(named("B"))));
    assert_eq!(copy(Reach::Own, None), Ok(None));
    refused(copy(Reach::Client(&acme), Some("B")), Code::InvalidArgument, "\"Acme\"");
    refused(copy(Reach::Own, Some("B")), Code::InvalidArgument, "own work");
}

#[test]
fn a_verdict_keeps_its_first_client_and_a_clients_has_its_round() {
    let mut project = Project::with(&[POST]);
    refused(
        project.judge(&[says("keep", POST)], &by_client()),
        Code::InvalidArgument,
        "no `client`",
    );
    project.say(Relayed, says("keep", POST)).unwrap();
    assert_eq!(project.set_client(None), Ok(vec![]));
    project.set_client(Some("Acme")).unwrap();
    project.packages.push(("today".into(), Vec::new()));
    assert_eq!(project.set_client(Some("B")), Ok(vec![Section::Project]));
    project.judge(&[says("keep", POST)], &by_client()).unwrap();
    project.say(Relayed, says("keep", POST)).unwrap();
    let stamps = project.verdicts().into_iter().map(|it| json!([it.client, it.round]));
    assert_eq!(Value::from_iter(stamps), json!([["Acme", null], ["B", 1], ["B", null]]));
}

#[test]
fn a_client_gives_no_qa_and_retracts_only_their_own_verdict() {
    let mut project = Project::for_acme();
    refused(project.review(Outcome::Fail, &by_client()), Code::InvalidArgument, "never a client's");
    project.say(Relayed, says("keep", POST)).unwrap();
    project.judge(&[says("reject", POST), says("revise", POST)], &by_client()).unwrap();
    let retract = |it: &mut Project, id| it.judge(&[json!({"retracts": id})], &by_client());
    refused(retract(&mut project, "V1"), Code::InvalidArgument, "a client cannot retract");
    retract(&mut project, "V2").unwrap();
    project.set_client(Some("B")).unwrap();
    refused(retract(&mut project, "V3"), Code::InvalidArgument, "another client");
    assert_eq!(project.objections(), ["mayak:V3"]);
    project.say(Relayed, json!({"retracts": "V3"})).unwrap();
    assert!(project.objections().is_empty());
}

#[test]
fn a_note_for_a_client_is_its_own_note_and_the_owner_outranks_the_client() {
    let mut notebook = Notebook::with(Confirmed);
    let note = [statement(json!({"topic": "lessons", "text": "Свет", "client": "Acme"}))];
    assert_eq!(note[0].summary(), "[Acme]: Свет");
    let add = |it: &Notebook, notes| {
        gates::add_notes(it.facts(), notes, &[].into(), &by_client(), Consent::NotWanted)
    };
    let for_all = [lesson("Тень")];
    refused(notebook.apply(add(&notebook, &for_all)), Code::InvalidArgument, "no `client`");
    assert_eq!(notebook.apply(add(&notebook, &note)), wrote("M2"));
    assert_eq!(notebook.add(Relayed, &note), wrote("M2"));
    let retracted =
        gates::retract_note(notebook.facts(), "M2", None, &by_client(), Consent::NotWanted);
    refused(notebook.apply(retracted), Code::InvalidArgument, "the owner's word");
}

#[test]
fn a_question_says_whose_words_they_are_and_whom_a_rule_is_for() {
    let mut project = Project::for_acme();
    project.judge(&[says("revise", POST)], &by_client()).unwrap();
    let text = question(approve(&project, Consent::Wanted)).text;
    assert!(text.contains("The client objected") && !text.contains("You objected"), "{text}");
    let rule = json!({"target": POST, "decision": "keep", "standing": true, "retracts": "V1"});
    let text = question(feedback(&project, &[rule], Consent::Wanted)).text;
    for words in ["client's projects:\n> «Acme»", "the client's objection", "the client's word"] {
        assert!(text.contains(words), "{text}");
    }
    let notes = [statement(json!({"topic": "lessons", "text": "a", "own": true})), lesson("b")];
    let asked =
        gates::add_notes(Notebook::new().facts(), &notes, &[].into(), &owner(), Consent::Wanted);
    let text = question(asked).text;
    assert!(
        text.contains("OWN projects") && text.contains("For ALL") && !text.contains("for ALL"),
        "{text}"
    );
}
