//! Whose word a record is, and whose word can undo it.

use hermes_studio_policy::authority::Authority::{self, Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::taste::Retractions;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::records::QaRecord;
use hermes_studio_policy::{Code, Keyword, Section, gates};
use serde_json::json;

use crate::owner::{another_question, feedback, pairs};
use crate::project::Project;
use crate::refused;
use crate::samples::{POST, agent, says, user, verdict};

#[test]
fn there_are_three_authorities_and_each_undoes_only_its_equals_and_those_below() {
    assert_eq!(json!(Authority::ALL), json!(["agent", "relayed", "confirmed"]));
    assert_eq!([Agent, Relayed, Confirmed].map(Authority::is_owners), [false, true, true]);
    for (first, then, undoes) in pairs() {
        assert_eq!(then.can_undo(first), undoes, "{first}, then {then}");
    }
}

#[test]
fn only_consent_confirms_a_word_and_never_a_self_review() {
    assert_eq!(Consent::NotWanted.authority(&user()), Relayed);
    for consent in [Consent::Accepted(another_question()), crate::COMMAND_LINE] {
        assert_eq!([user(), agent()].map(|by| consent.authority(&by)), [Confirmed, Agent]);
    }
}

#[test]
fn a_stored_record_has_no_more_authority_than_its_provenance_allows() {
    for (provenance, stored, authority) in [
        ("user", None, Relayed),
        ("user", Some(Confirmed), Confirmed),
        ("agent_self_review", None, Agent),
        ("agent_self_review", Some(Confirmed), Agent),
    ] {
        let mut project = Project::ready(&[]);
        project.say(Agent, says("keep", "post")).unwrap();
        for (section, at) in [(Section::QaMetadata, ""), (Section::FeedbackLog, "/verdicts/0")] {
            project.edit(section, |record| {
                let record = record.pointer_mut(at).unwrap().as_object_mut().unwrap();
                record["provenance"] = json!(provenance);
                record.remove("authority");
                record.extend(stored.map(|stored| ("authority".into(), json!(stored))));
            });
        }
        assert_eq!(project.record::<QaRecord>().unwrap().unwrap().authority(), authority);
        assert_eq!(project.verdicts()[0].authority(), authority);
    }
}

#[test]
fn an_old_verdict_is_stored_as_it_was_and_shown_with_its_authority() {
    let old = verdict("mayak:V1", says("keep", "post"), &user());
    assert_eq!(json!(old).get("authority"), None);
    assert_eq!(json!(old.with_authority())["authority"], "relayed");
}

#[test]
fn a_lower_keep_takes_nothing_from_a_higher_one() {
    for keeps in [[Confirmed, Agent], [Agent, Confirmed]] {
        let mut project = Project::with(&[POST]);
        project.say(Confirmed, says("reject", "post")).unwrap();
        for by in keeps {
            project.say(by, says("keep", "post")).unwrap();
        }
        assert!(project.objections().is_empty(), "{keeps:?}");
    }
}

#[test]
fn a_lower_retraction_is_refused_with_a_hint_to_confirm() {
    for (first, then, undoes) in pairs() {
        let mut project = Project::with(&[POST]);
        project.say(first, says("reject", "post")).unwrap();
        let outcome = project.say(then, json!({"retracts": "V1"}));
        let log = project.verdicts();
        assert_eq!(Retractions::among(&log).holds(&log[0]), !undoes, "{first}, then {then}");
        if !undoes {
            let words = if first == Confirmed { "confirmed mayak:V1" } else { "`provenance" };
            let refusal = refused(outcome, Code::InvalidArgument, words);
            assert!(refusal.hint.contains("`confirm: true`"), "{refusal}");
        }
    }
}

#[test]
fn the_owner_is_not_asked_to_retract_a_retraction() {
    let mut project = Project::with(&[POST]);
    project.say(Relayed, says("reject", "post")).unwrap();
    project.say(Relayed, json!({"retracts": "V1"})).unwrap();
    let outcome = feedback(&project, &[json!({"retracts": "V2"})], Consent::Wanted);
    refused(outcome, Code::InvalidArgument, "mayak:V2 is itself a retraction");
    project.say(Relayed, json!({"retracts": "V2"})).unwrap();
}

#[test]
fn the_owner_confirms_one_relayed_verdict_and_never_the_agents_own() {
    let mut project = Project::with(&[POST]);
    for by in [Agent, Relayed, Relayed] {
        project.say(by, says("reject", "post")).unwrap();
    }
    let mut confirm = |id| project.apply(gates::owner_confirm(crate::OWNER, &project, id));
    refused(confirm("V1"), Code::InvalidArgument, "mayak:V1 is the agent's own");
    refused(confirm("V4"), Code::NotFound, "`mayak:V4`");
    assert_eq!(confirm("v2"), Ok(vec![Section::FeedbackLog]));
    assert_eq!(confirm("mayak:V2"), Ok(vec![]));
    let authorities = Vec::from_iter(project.verdicts().iter().map(|one| one.authority()));
    assert_eq!(authorities, [Agent, Confirmed, Relayed]);
}
