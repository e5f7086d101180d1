//! No sync is needless, and the trials would notice one that was missing.

#![allow(clippy::disallowed_methods, reason = "it reads the store's source")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::process::Site;
use super::{Scene, Trial, crashes, editor, erase_scenes, faults};

/// Between them, these need every sync: a trial, an operation, and whether the kernel is old.
const WITNESSES: &[(Trial, &str, bool)] = &[
    (crashes::trial, "replace", false),
    (crashes::trial, "reinstate", true),
    (crashes::trial, "create", false),
    (crashes::trial, "replace", true),
    (editor::exchange_trial, "replace", false),
    (editor::trial, "replace", false),
    (editor::trial, "replace", true),
    (crashes::trial, "qa", false),
    (crashes::trial, "package", false),
    (faults::trial, "qa", false),
    (crashes::trial, "add to the library", false),
    (crashes::trial, "restore a deleted project", false),
    (erase_scenes::purge_trial, "erase a document", false),
];

#[test]
fn taking_away_any_one_sync_breaks_a_promise() {
    let mut needed = BTreeSet::<Site>::new();
    let syncs_of = |(trial, name, is_old): &(Trial, &str, bool)| {
        let mut sound = Scene::named(name, *is_old, None);
        trial(&mut sound).unwrap();
        sound.syncs
    };
    let syncs = Vec::from_iter(WITNESSES.iter().map(syncs_of));
    // A trial that finds nothing takes longest, and a sample finds most.
    for is_sampled in [true, false] {
        for ((trial, name, is_old), syncs) in WITNESSES.iter().zip(&syncs) {
            for site in syncs - &needed {
                let mut scene = Scene { is_sampled, ..Scene::named(name, *is_old, Some(site)) };
                if let Err(broken) = trial(&mut scene) {
                    println!("{}:{}: {name}, sampled {is_sampled}: {broken:.100}", site.0, site.1);
                    needed.insert(site);
                }
            }
        }
    }
    let name = |file: &str| file.rsplit('/').next().unwrap().to_owned();
    let needed = needed.iter().map(|(file, line)| (name(file), *line));
    assert_eq!(BTreeSet::from_iter(needed), in_source());
}

/// The lines that ask for a sync, themselves or through a function that passes its caller on.
fn in_source() -> BTreeSet<(String, u32)> {
    let mut sites = BTreeSet::new();
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let store =
        ["store", "store/transaction"].map(|folder| fs::read_dir(src.join(folder)).unwrap());
    for path in
        store.into_iter().flatten().map(|entry| entry.unwrap().path()).chain([src.join("disk.rs")])
    {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        if !name.ends_with(".rs") {
            continue;
        }
        let (mut passes_on, mut previous) = (false, "");
        let source = fs::read_to_string(&path).unwrap();
        for (line, number) in source.lines().map(str::trim).zip(1..) {
            if line.contains("fn ") {
                passes_on = previous == "#[track_caller]" || line.starts_with("fn sync(");
            }
            let calls = [".sync()", ".write_new("];
            if !passes_on && calls.iter().any(|call| line.contains(call)) {
                sites.insert((name.clone(), number));
            }
            previous = line;
        }
    }
    sites
}
