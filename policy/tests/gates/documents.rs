//! Making a project, saving a document, and the form of `sources`.

use hermes_studio_policy::Section::{
    self, Brief, Budget, Canon, Post, Project, Sources, WorldContinuity, WorldRecords,
};
use hermes_studio_policy::documents::{check_content, check_size, create, import, save};
use hermes_studio_policy::{Change, Code, Keyword, Refusal};
use serde_json::{Value, json};

use crate::{allowed, digest, refused, slug};

#[test]
fn a_project_is_made_only_where_nothing_is() {
    let changes = allowed(create(&slug(), false).unwrap());
    assert_eq!(changes[0], Change::Create);
    assert_eq!(
        changes[1..],
        [Brief, Canon, WorldRecords, WorldContinuity, Project, Budget].map(Change::Write)
    );
    refused(create(&slug(), true), Code::AlreadyExists, "`mayak`");
}

#[test]
fn an_import_may_bring_anything_but_a_qa() {
    let permit = import(&slug(), false).unwrap();
    assert!(permit.allows(Change::Create) && permit.allows(Change::Copy));
    for &section in Section::ALL {
        let is_qa = matches!(section, Section::Qa | Section::QaMetadata);
        assert_eq!(permit.allows(Change::Write(section)), !is_qa, "{section}");
    }
    refused(import(&slug(), true), Code::AlreadyExists, "`mayak`");
}

#[test]
fn a_save_needs_the_present_hash_and_is_not_told_it() {
    let (old, now) = (Some(digest(1)), Some(digest(2)));
    for hash in [None, now] {
        assert_eq!(allowed(save(Post, hash, hash).unwrap()), [Change::Write(Post)]);
    }
    for (expected, current, cause) in
        [(old, now, "has changed"), (None, now, "already exists"), (old, None, "does not exist")]
    {
        let refusal = refused(save(Post, expected, current), Code::Conflict, cause);
        assert!(!refusal.to_string().contains("0202"));
    }
    refused(save(Budget, now, now), Code::ReadOnly, "`budget`");
}

#[test]
fn a_document_has_at_most_256_kib() {
    assert_eq!(check_size(Post, 262_144), Ok(()));
    refused(check_size(Post, 262_145), Code::TooLarge, "262145");
}

fn source(field: &str, value: Value) -> Value {
    let mut source = json!({
        "id": "S1", "title": "Маяки", "url": "https://example.org/", "accessed": "2026-01-01",
        "tier": "A", "claim": "Светят", "boundary": "Ночью", "provenance": "Прочитано",
    });
    source[field] = value;
    source
}

fn sources(entries: &[Value]) -> Result<(), Refusal> {
    check_content(Sources, &json!(entries).to_string())
}

#[test]
fn only_sources_must_be_a_json_array() {
    assert_eq!(check_content(Section::Research, "{"), Ok(()));
    assert_eq!(check_content(Sources, "\u{feff}[]"), Ok(()));
    refused(check_content(Sources, "["), Code::InvalidArgument, "not JSON");
    refused(check_content(Sources, "{}"), Code::InvalidArgument, "not a JSON array");
    refused(sources(&[json!(7)]), Code::InvalidArgument, "entry [0] `provenance`");
}

#[test]
fn each_field_of_a_source_is_a_non_empty_string() {
    assert_eq!(sources(&[source("more", json!([1])), source("id", json!("S2"))]), Ok(()));
    for field in source("id", json!("S1")).as_object().unwrap().keys() {
        for bad in [json!(" "), json!(null), json!(1)] {
            refused(
                sources(&[source(field, bad)]),
                Code::InvalidArgument,
                &format!("`{field}` must be a non-empty"),
            );
        }
    }
}

#[test]
fn every_bad_source_is_named_at_once() {
    for tier in ["A", "B", "C", "D", "d"] {
        assert_eq!(sources(&[source("tier", json!(tier))]), Ok(()));
    }
    let entries = [source("tier", json!("E")), source("url", json!("file:///a"))];
    for fault in
        [r#"[0] ("S1") `tier`"#, r#"[1] ("S1") `id` is a duplicate"#, r#"[1] ("S1") `url`"#]
    {
        refused(sources(&entries), Code::InvalidArgument, fault);
    }
}

#[test]
fn the_list_of_faults_stops_past_a_thousand_and_says_so() {
    // Each of these entries has eight faults.
    refused(
        sources(&vec![json!({}); 200]),
        Code::InvalidArgument,
        "from [126] on were not checked",
    );
}

#[test]
fn an_address_is_http_with_a_host_and_no_credentials() {
    let good = "http://a HTTPS://a-b.example.org:8443/x?y=u@v#z https://пример.рф/статья https://[2001:db8::1] \
                https://[2001:db8::1]:80/ https://example.org?a:b https://example.org/@name";
    for url in good.split(' ') {
        assert_eq!(sources(&[source("url", json!(url))]), Ok(()), "{url}");
    }
    let bad = "example.org ftp://example.org javascript:a https:// https:///a https://:80 https://.org \
               https://me@example.org https://me:pw@example.org https://me:1@example.org https://a\\@example.org \
               https://example.org:65536 https://example.org:+80 https://[nope] https://example.org/a\nb";
    for url in bad.split(' ').chain(["https://exa mple.org"]) {
        refused(
            sources(&[source("url", json!(url))]),
            Code::InvalidArgument,
            "`url` must be HTTP(S)",
        );
    }
}
