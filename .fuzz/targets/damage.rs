//! The search for damage: any text gives an answer, and its lines exist.

#![no_main]

use hermes_studio_core::damage;
use hermes_studio_core::findings::Warning;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for warning in damage::warnings("deliverables/post.md", text, None) {
        let Warning::DamagedText { places, .. } = warning else { panic!("{warning:?}") };
        assert!(places.iter().all(|place| (1..=text.lines().count()).contains(&place.line)));
    }
});
