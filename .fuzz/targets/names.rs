//! Money, slugs, hashes, file names and sources: what is accepted is safe and reads back.

#![no_main]

use std::path::{Component, Path};

use hermes_studio_core::documents;
use hermes_studio_policy::egress::files;
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::{Digest, Section, Slug};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(money) = Money::parse("amount", text) {
        let shown = money.to_string();
        assert!(shown.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
        assert!(shown.split_once('.').is_none_or(|(_, places)| places.len() <= 6));
        assert_eq!(Money::parse("amount", &shown), Ok(money));
        // Whatever else reads the text as a number must read the same one.
        let (given, kept) = (text.trim().parse::<f64>(), shown.parse::<f64>());
        assert_eq!(given, kept);
    }
    if let Ok(currency) = Currency::parse("currency", text) {
        assert!(currency.to_string().eq_ignore_ascii_case(text.trim()));
    }
    if let Ok(digest) = Digest::parse("sha256", text) {
        assert!(digest.to_string().eq_ignore_ascii_case(text.trim()));
    }
    let beneath = Path::new(text).components().all(|part| matches!(part, Component::Normal(_)));
    if Slug::parse("slug", text).is_ok() {
        assert!(beneath && !text.contains(['/', '.', '\0']));
    }
    if files::fault_in_name(text).is_none() {
        assert!(beneath && !text.contains(['\\', '\n', '\0']) && !text.contains("//"));
    }
    files::collision_key(text);
    let _ = documents::check_content(Section::Sources, text);
});
