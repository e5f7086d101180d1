//! The owner's editor, which no lock binds.

use std::io::Write;

use hermes_studio_policy::{Area, Code, Section};

use super::crashes::Wrecks;
use super::disk::Disk;
use super::process::{Call, Event};
use super::scenes::PROJECT;
use super::{Rig, Scene, is_thorough, path_of, try_all};
use crate::disk::read_up_to;
use crate::hash;

const EDIT: &str = "Edited by hand";

#[test]
fn what_is_edited_after_a_crash_is_kept() {
    try_all(trial);
}

#[test]
fn what_an_exchange_displaces_is_kept_through_a_crash() {
    assert!(exchange_trial(&mut Scene::named("replace", false, None)).unwrap() > 0);
}

/// The editor saves the post just before each rename, the exchange among them, and then the power
/// fails. It counts the wrecks in which only the journal has the edit.
pub(super) fn exchange_trial(scene: &mut Scene) -> Result<usize, String> {
    let (post, mut displaced) = (path_of(Section::Post), 0);
    for step in
        (0..scene.calls.len()).filter(|step| scene.calls[*step] == Call::Rename).collect::<Vec<_>>()
    {
        let process = scene.rig.start(&scene.trail[0]);
        process.state().events.push(Event::Edit(step, post.clone(), EDIT.into()));
        scene.run_operation().unwrap();
        let mut wrecks = Wrecks::default();
        let is_edited = |disk: &Disk| disk.files().values().any(|it| *it == hash::of(EDIT));
        let trail = scene.trail_of(&process);
        trail.iter().skip_while(|disk| !is_edited(disk)).for_each(|disk| wrecks.add(disk, false));
        for (disk, _) in wrecks.take() {
            displaced += usize::from(whereabouts(&disk, Section::Post) == (false, false));
            let process = scene.rig.start(&disk);
            recover(scene)?;
            let is_kept = whereabouts(&process.state().disk, Section::Post) != (false, false);
            ensure!(is_kept, "an edit at {step} is lost");
        }
    }
    Ok(displaced)
}

#[test]
fn a_folder_that_an_exchange_displaces_is_put_back() {
    let mut scene = Scene::named("replace", false, None);
    let mut renames = (0..scene.calls.len()).filter(|step| scene.calls[*step] == Call::Rename);
    let (mut disk, post) = (scene.trail[0].clone(), path_of(Section::Post));
    let (exchange, inner) = (renames.nth(1).unwrap(), format!("{post}/inner.md"));
    let process = scene.rig.start(disk.settle());
    process.state().events.push(Event::Edit(exchange, inner.clone(), EDIT.into()));
    assert_eq!(scene.run_operation().unwrap_err().code, Code::UnsafePath);
    assert_eq!(process.state().disk.files()[&inner], hash::of(EDIT));
}

/// Only where nothing can be exchanged is there a gap, between the last look and the rename.
#[test]
fn what_is_edited_during_a_save_is_kept() {
    try_all(|scene| {
        let Some(kind) = scene.operation.saves else {
            return Ok(0);
        };
        let edit = |step, text: &str| Event::Edit(step, path_of(kind), text.into());
        let (mut cases, mut rescue) = (0, None);
        for step in 0..scene.calls.len() {
            let calls = race(scene, kind, vec![edit(step, EDIT)])?;
            rescue = rescue.or((calls > scene.calls.len()).then_some((step, calls)));
            cases += 1;
        }
        // A second edit, while the first is being saved to history.
        let (first, calls) = rescue.ok_or("no edit was ever rescued")?;
        for step in first + 1..calls {
            race(scene, kind, vec![edit(first, "An earlier edit"), edit(step, EDIT)])?;
            cases += 1;
        }
        Ok(cases)
    });
}

#[test]
fn a_move_or_an_upload_overwrites_nothing_that_appears_meanwhile() {
    for (name, folder) in [
        ("withdraw", "withheld"),
        ("reinstate", "deliverables"),
        ("add a deliverable", "deliverables"),
    ] {
        for is_old in [false, true] {
            let mut scene = Scene::named(name, is_old, None);
            let path = format!("projects/{PROJECT}/{folder}/shots/1.png");
            for step in (0..scene.calls.len()).filter(|step| scene.calls[*step] != Call::Rename) {
                let process = scene.rig.start(&scene.trail[0]);
                process.state().events.push(Event::Edit(step, path.clone(), EDIT.into()));
                let _ = scene.run_operation();
                let files = process.state().disk.files();
                assert_eq!(files[&path], hash::of(EDIT), "{name} at {step}");
            }
        }
    }
}

#[test]
fn an_upload_that_crashed_overwrites_nothing_that_was_put_in_its_place() {
    for is_old in [false, true] {
        let mut scene = Scene::named("add a deliverable", is_old, None);
        let path = format!("projects/{PROJECT}/deliverables/shots/1.png");
        for (mut disk, _) in Wrecks::of(&scene).take() {
            disk.edit(&path, EDIT);
            let process = scene.rig.start(&disk);
            recover(&scene).unwrap();
            assert_eq!(process.state().disk.files()[&path], hash::of(EDIT));
        }
    }
}

#[test]
fn a_move_that_crashed_keeps_what_is_edited_at_either_end() {
    for is_old in [false, true] {
        let mut scene = Scene::named("withdraw", is_old, None);
        for rel in ["deliverables/shots/1.png", "withheld/shots/1.png"] {
            let path = format!("projects/{PROJECT}/{rel}");
            for (mut disk, _) in Wrecks::of(&scene).take() {
                disk.edit(&path, EDIT);
                let mut expected = super::kept(&disk);
                expected.retain(|path, _| path.ends_with(".png"));
                let process = scene.rig.start(&disk);
                recover(&scene).unwrap();
                let mut files = super::kept(&process.state().disk);
                files.retain(|path, _| path.ends_with(".png"));
                assert_eq!(files, expected);
            }
        }
    }
}

#[test]
fn a_save_gives_way_to_an_editor_that_never_pauses() {
    let mut scene = Scene::named("replace", false, None);
    let process = scene.rig.start(&scene.trail[0]);
    let declared = scene.calls.iter().position(|call| *call == Call::Rename).unwrap();
    let edit = |step: usize| Event::Edit(step, path_of(Section::Post), step.to_string());
    process.state().events = (declared..1_000).map(edit).collect();
    assert_eq!(scene.run_operation().unwrap_err().code, Code::Busy);
    process.state().events.clear();
    assert_eq!(scene.run_operation().unwrap()["revision"], scene.result["revision"]);
}

#[test]
fn a_folder_in_the_way_of_recovery_is_named_and_does_not_stop_reading() {
    let mut scene = Scene::named("save in a new folder", false, None);
    let is_pending = |disk: &&Disk| disk.files().keys().any(|path| path.ends_with("pending.json"));
    let declared = scene.trail.iter().filter(is_pending).nth(1);
    let mut disk = declared.unwrap().clone();
    disk.edit(&format!("{}/inner.md", path_of(Section::Canon)), EDIT);
    scene.rig.start(&disk);
    let refusal = scene.run_operation().unwrap_err();
    assert!(
        refusal.code == Code::UnsafePath && refusal.message.contains("world/bible.md"),
        "{refusal}"
    );
    let read = scene.read(Section::Canon, &super::content(None));
    assert_eq!(read.unwrap()["text"], "A lighthouse");
}

#[test]
fn a_file_that_grows_once_it_is_open_is_read_to_its_end_or_refused() {
    let rig = Rig::new(Default::default());
    let folder = rig.studio.folder(Area::Guidance).unwrap();
    let mut editor = folder.create("a.md").unwrap();
    editor.write_all(b"Half").unwrap();
    let [mut first, mut second] = ["a.md"; 2].map(|name| folder.open(name).unwrap());
    editor.write_all(b" and half").unwrap();
    assert_eq!(read_up_to(&mut first, "a.md", 13).unwrap(), b"Half and half");
    assert_eq!(read_up_to(&mut second, "a.md", 12).unwrap_err().code, Code::TooLarge);
}

/// Edits the written files on every wreck, and crashes the recovery too.
pub(super) fn trial(scene: &mut Scene) -> Result<usize, String> {
    let (makes_the_project, moves_a_document) = (
        !scene.states[0].0.contains_key(&path_of(Section::Project)),
        scene.operation.is_withdrawal,
    );
    if makes_the_project || moves_a_document || scene.written.is_empty() {
        return Ok(0);
    }
    let (mut edited, mut longest) = (Wrecks::default(), 0);
    for (mut disk, is_acknowledged) in Wrecks::of(scene).take() {
        scene.written.iter().for_each(|section| disk.edit(&path_of(*section), EDIT));
        edited.add(&disk, is_acknowledged);
        let process = scene.rig.start(&disk);
        recover(scene)?;
        // A shorter recovery is much like the end of a longer one.
        let trail = scene.trail_of(&process);
        if trail.len() > longest || is_thorough() {
            longest = trail.len();
            trail.iter().for_each(|disk| edited.add(disk, is_acknowledged));
        }
    }
    let mut cases = 0;
    for (disk, is_acknowledged) in edited.take() {
        let process = scene.rig.start(&disk);
        recover(scene)?;
        for &section in &scene.written {
            let (is_in_place, is_in_history) = whereabouts(&process.state().disk, section);
            ensure!(is_in_place || is_in_history, "an edit of {section} is lost");
            ensure!(is_in_place || !is_acknowledged, "a finished operation replaced a later edit");
        }
        cases += 1;
    }
    Ok(cases)
}

/// Recovers without reading `project.json`, which the edit may have spoilt.
fn recover(scene: &Scene) -> Result<(), String> {
    let recovered = scene.rig.studio.store.recovered(&super::slug(PROJECT));
    recovered.map(drop).map_err(|refusal| format!("recovery failed: {refusal}"))
}

/// Runs the save against these edits, and gives the number of its steps.
fn race(scene: &mut Scene, section: Section, edits: Vec<Event>) -> Result<usize, String> {
    let Some(&Event::Edit(step, ..)) = edits.last() else {
        return Ok(0);
    };
    let process = scene.rig.start(&scene.trail[0]);
    process.state().events = edits;
    let outcome = scene.run_operation();
    let state = process.state();
    let (is_in_place, is_in_history) = whereabouts(&state.disk, section);
    match outcome {
        _ if step >= state.calls.len() => {}
        Err(refusal) => {
            ensure!(refusal.code == Code::Conflict && is_in_place, "at {step}: {refusal}");
        }
        Ok(_) => {
            let cannot_exchange =
                scene.rig.kernel.is_old || !scene.states[0].0.contains_key(&path_of(section));
            let is_in_gap = cannot_exchange
                && state.calls[step..].iter().find(|call| **call != Call::Read)
                    == Some(&Call::Rename)
                && state.calls[..step].iter().rfind(|call| **call != Call::Read)
                    == Some(&Call::Open);
            ensure!(is_in_place || is_in_history || is_in_gap, "an edit at {step} is lost");
            let files = state.disk.files();
            let mut promised = scene.states[1]
                .0
                .iter()
                .filter(|(path, _)| path.ends_with(".md") && path.starts_with(".hermes/"));
            ensure!(
                promised.all(|(_, digest)| files
                    .iter()
                    .any(|(path, it)| path.starts_with(".hermes/") && it == digest)),
                "at {step}, history lacks a text"
            );
        }
    }
    Ok(state.calls.len())
}

/// Whether the edited text is the section's file, and whether it is in the section's history.
fn whereabouts(disk: &Disk, section: Section) -> (bool, bool) {
    let (mut files, edit) = (disk.files(), hash::of(EDIT));
    files.retain(|_, digest| *digest == edit);
    let history = format!(".hermes/versions/{PROJECT}/{section}/0");
    (files.contains_key(&path_of(section)), files.keys().any(|path| path.starts_with(&history)))
}
