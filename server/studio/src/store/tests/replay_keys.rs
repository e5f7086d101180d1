//! The key in a receipt is part of the studio's format, so a receipt that an earlier release
//! wrote must still be recognised.

use hermes_studio_policy::model::records;
use serde_json::Value;

use super::disk::ROOT;
use super::process::Kernel;
use super::scenes::{PROJECT, SCRIPTS};
use super::{Operation, Scene};
use crate::hash;

/// The key in the receipt of the scene's operation.
fn stored_key(scene: &Scene) -> Value {
    let disk = scene.trail.last().unwrap();
    let log = format!(".hermes/versions/{PROJECT}/log/");
    let last = disk.files().into_keys().rfind(|path| path.starts_with(&log)).unwrap();
    let receipt = disk.find(ROOT, last.as_ref()).unwrap();
    serde_json::from_slice::<Value>(disk.bytes(receipt)).unwrap()["request"].take()
}

/// The first release hashed the JSON of its `Request`, a public type whose names cannot change.
/// The operations no longer use that type, so each of them must arrive at the same key by itself.
#[test]
fn every_write_has_the_key_that_the_first_release_gave_it() {
    for script in SCRIPTS {
        let scene = Scene::new(script, Kernel { is_old: false, skips: None });
        let Operation::Request(request) = &scene.operation else { panic!("{} is new", script.0) };
        let released = hash::of(records::encode(request).unwrap());
        assert_eq!(stored_key(&scene), released.to_string(), "{}", script.0);
    }
}

#[test]
fn the_key_is_the_one_in_a_receipt_that_the_first_release_wrote() {
    let key = "92f331d55e1d0c210ab0ae7f585b241626b5b77b140def4086e07d86326c9df3";
    assert_eq!(stored_key(&Scene::named("create", false, None)), key);
}
