//! The form of `sources`.

use hermes_studio_core::documents::check_content;
use hermes_studio_policy::Section::{self, Sources};
use hermes_studio_policy::{Code, Refusal};
use serde_json::{Value, json};

use crate::refused;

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
               https://example.org:65536 https://example.org:+80 https://999.1.1.1/ https://[nope] https://example.org/a\nb";
    for url in bad.split(' ').chain(["https://exa mple.org"]) {
        refused(
            sources(&[source("url", json!(url))]),
            Code::InvalidArgument,
            "`url` must be HTTP(S)",
        );
    }
}
