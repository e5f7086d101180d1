//! Erasing from the chat, and the owner's command that deletes what that seals.

use hermes_studio_policy::Section;
use hermes_studio_policy::authority::consent::Consent;
use serde_json::json;

use super::chat_scenes::{add_knowledge, add_note};
use super::crashes::Wrecks;
use super::disk::Disk;
use super::scenes::{PROJECT, Script, replace, slug};
use super::{OWNER, Operation, Scene};
use crate::ops::{self, Subject};

pub(super) const ERASE_SCRIPTS: &[Script] = &[
    ("erase a document", |it| {
        let second = it.drafted().save(Section::Post, replace("Second"));
        it.run(second);
        erase(project(), "post")
    }),
    ("erase a file and its copy", |it| {
        it.created().edit("deliverables/1.png", "Pixels").edit("references/2.png", "Pixels");
        let save = it.save(Section::Post, replace("First"));
        it.run(save);
        erase(project(), "1.png")
    }),
    ("erase a note", |it| {
        it.run(add_note("No emoji"));
        erase(Subject::Memory, "M1")
    }),
    ("erase from the library", |it| {
        it.with_upload().run(add_knowledge());
        erase(Subject::Library, "upload.md")
    }),
];

fn project() -> Subject {
    Subject::Project(slug(PROJECT))
}

/// Only a first call has files to list. With a `role`, the scene looks at the files and the notes.
fn erase(subject: Subject, name: &'static str) -> Operation {
    Operation::new(move |studio| {
        let erased = ops::erase(studio, &subject, None, name, Consent::CommandLine(OWNER))?;
        Ok(json!({"changed": erased.unasked()?.changed, "role": null}))
    })
}

#[test]
fn a_purge_that_is_cut_short_can_be_repeated() {
    for (name, _) in ERASE_SCRIPTS {
        purge_trial(&mut Scene::named(name, false, None))
            .unwrap_or_else(|it| panic!("{name}: {it}"));
    }
}

/// Crashes the purge that follows an erasure. No reader sees a difference, a repeat finishes it,
/// and once it has answered no power loss brings a copy back.
pub(super) fn purge_trial(scene: &mut Scene) -> Result<usize, String> {
    let kept = |disk: &Disk| {
        Vec::from_iter(disk.files().into_iter().filter(|it| !it.0.starts_with(".hermes/journal/")))
    };
    let purge = |scene: &mut Scene, disk: &Disk| {
        let process = scene.rig.start(disk);
        process.state().is_owner = true;
        let items = ops::owner_erase(OWNER, &scene.rig.studio, None, true);
        let (items, end) = (items.map_err(|it| it.to_string())?, process.state().disk.clone());
        Ok::<_, String>((items.len(), scene.trail_of(&process), end))
    };
    let mut erased = scene.trail.last().unwrap().clone();
    let (items, trail, end) = purge(scene, erased.settle())?;
    ensure!(items == 1 && kept(&end).len() < kept(&erased).len(), "nothing was purged");
    let mut wrecks = Wrecks::default();
    wrecks.add(&end, true);
    trail.iter().for_each(|disk| wrecks.add(disk, false));
    let wrecks = wrecks.take();
    for (disk, is_acknowledged) in &wrecks {
        ensure!(!is_acknowledged || kept(disk) == kept(&end), "a purged copy is back");
        ensure!(scene.reads_as_after(disk)?, "a reader sees what was erased");
        ensure!(kept(&purge(scene, disk)?.2) == kept(&end), "a repeat ended otherwise");
    }
    Ok(wrecks.len())
}
