//! The store does what a permit names, and refuses anything else without touching the disk.

use std::io::{Read, Write};
use std::path::Path;

use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::egress::package::Source;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::permit::StudioPermit;
use hermes_studio_policy::gates::{self, NewFile, NewProject, NewText, Permitted};
use hermes_studio_policy::{Area, Code, Result, Section};
use hermes_studio_sandbox::File;

use super::Scene;
use super::scenes::{PROJECT, slug};
use crate::store::{self, CachedHashes, Call, LIBRARY, StudioFolder, Transaction};
use crate::{Studio, hash};

/// Runs `attempt` twice on the studio that a scene starts from. It must succeed when it is told
/// to keep to its permit. Otherwise it must be refused, and leave no trace.
fn check(scene: &str, code: Code, attempt: impl Fn(&Studio, bool) -> Result<()>) {
    let mut scene = Scene::named(scene, false, None);
    let before = scene.trail[0].clone();
    scene.rig.start(&before);
    attempt(&scene.rig.studio, true).unwrap();

    let process = scene.rig.start(&before);
    assert_eq!(attempt(&scene.rig.studio, false).map_err(|refusal| refusal.code), Err(code));
    let mut left = process.state().disk.files();
    left.remove(".hermes/journal/new/synced");
    assert_eq!(left, before.files());
}

fn call() -> Call {
    Call::new("test")
}

fn begin<'a>(studio: &'a Studio, name: &str) -> Result<Transaction<'a>> {
    studio.begin(&slug(name), call(), CachedHashes::All)
}

fn save_script(project: &Transaction<'_>) -> Result<Permitted> {
    gates::save(&**project, Section::Script, NewText::Sent("Permitted"), None)
}

fn commit(mut tx: Transaction<'_>, permitted: Permitted) -> Result<()> {
    let permit = tx.write(permitted)?;
    tx.commit(permit, ()).map(drop)
}

fn create(studio: &Studio, permitted: Permitted, copy: Option<(&Path, File)>) -> Result<()> {
    let (shared, writable) = (&studio.store.shared, studio.writable()?);
    let copies =
        &mut copy.into_iter().map(|(path, file)| Ok((path, Box::new(file) as Box<dyn Read>)));
    store::create(shared, writable, &slug("new"), call(), permitted, copies, ()).map(drop)
}

#[test]
fn the_store_refuses_other_bytes_than_the_permitted_ones() {
    check("replace", Code::Internal, |studio, keeps_to_it| {
        let tx = begin(studio, PROJECT)?;
        let mut permitted = save_script(&tx)?;
        if !keeps_to_it {
            permitted.writes[0].1 = "Something else".into();
        }
        commit(tx, permitted)
    });
}

#[test]
fn the_store_refuses_a_section_that_the_permit_does_not_name() {
    check("replace", Code::Internal, |studio, keeps_to_it| {
        let tx = begin(studio, PROJECT)?;
        let mut permitted = save_script(&tx)?;
        permitted.writes.extend((!keeps_to_it).then(|| (Section::Qa, "Permitted".into())));
        commit(tx, permitted)
    });
}

#[test]
fn the_store_refuses_a_removal_that_the_permit_does_not_name() {
    check("replace", Code::Internal, |studio, keeps_to_it| {
        let mut tx = begin(studio, PROJECT)?;
        let permitted =
            gates::owner_restore(&tx.slug, Some(tx.revision()?), Vec::new(), &[Section::Post], [])?;
        tx.remove(if keeps_to_it { Section::Post } else { Section::Brief })?;
        commit(tx, permitted)
    });
}

#[test]
fn the_store_refuses_the_permit_of_another_project() {
    check("copy", Code::Internal, |studio, keeps_to_it| {
        let permitted = save_script(&begin(studio, PROJECT)?)?;
        commit(begin(studio, if keeps_to_it { PROJECT } else { "other" })?, permitted)
    });
}

#[test]
fn the_store_refuses_a_permit_for_an_earlier_revision() {
    let mut scene = Scene::named("replace", false, None);
    scene.rig.start(&scene.trail[0].clone());
    let permitted = save_script(&begin(&scene.rig.studio, PROJECT).unwrap()).unwrap();
    scene.run_operation().unwrap();
    let refusal = commit(begin(&scene.rig.studio, PROJECT).unwrap(), permitted).unwrap_err();
    assert_eq!(refusal.code, Code::Internal);
}

#[test]
fn the_store_refuses_another_move_than_the_permitted_one() {
    check("withdraw", Code::Internal, |studio, keeps_to_it| {
        let mut tx = begin(studio, PROJECT)?;
        let [from, to] = ["deliverables/shots/1.png", "withheld/1.png"].map(Path::new);
        let permit = gates::relocate(&*tx, from, to, tx.revision()?)?;
        tx.relocate(from, if keeps_to_it { to } else { "withheld/2.png".as_ref() })?;
        tx.commit(permit, ()).map(drop)
    });
}

#[test]
fn the_store_refuses_another_package_than_the_permitted_one() {
    check("package", Code::Internal, |studio, keeps_to_it| {
        let mut tx = begin(studio, PROJECT)?;
        let (permit, mut package) = gates::package(&*tx, tx.revision()?)?;
        let qa = package.entries.iter_mut().find(|entry| entry.name == "qa.md").unwrap();
        if !keeps_to_it {
            qa.source = Source::Generated("Private notes".into());
        }
        let (archive, file) = tx.pack(&package)?;
        tx.export(&archive, &file, "film.zip".into())?;
        tx.commit(permit, ()).map(drop)
    });
}

#[test]
fn the_store_refuses_another_upload_than_the_permitted_one() {
    check("replace", Code::Internal, |studio, keeps_to_it| {
        let mut tx = begin(studio, PROJECT)?;
        let new = NewFile { name: "a.png", bytes: 6, sha256: hash::of("Pixels") };
        let (permit, _) = gates::add_file(&*tx, FileRole::Reference, &new)?;
        tx.stage_file(&b"Pixels"[..])?;
        tx.add_staged_file(if keeps_to_it { "references/a.png" } else { "qa.md" }.into())?;
        tx.commit(permit, ()).map(drop)
    });
}

#[test]
fn the_store_refuses_other_changes_to_the_library_and_the_memory_than_the_permitted_ones() {
    let permit = || {
        let new = NewFile { name: "a.md", bytes: 4, sha256: hash::of("Text") };
        gates::add_to_library(&[], None, &new).unwrap().unwrap()
    };
    let attempts: [fn(&StudioFolder, StudioPermit) -> Result<()>; 3] = [
        |folder, permit| folder.add(permit, "a.md", b"Other"),
        |folder, permit| folder.forget(permit, "upload.md", ".gone"),
        |folder, permit| folder.write_memory(permit, b"Text".into(), call()),
    ];
    for attempt in attempts {
        check("forget", Code::Internal, |studio, keeps_to_it| {
            let folder = studio.lock_folder(LIBRARY)?;
            if keeps_to_it {
                folder.add(permit(), "a.md", b"Text")
            } else {
                attempt(&folder, permit())
            }
        });
    }
}

#[test]
fn the_store_refuses_a_new_project_with_an_unpermitted_section() {
    check("replace", Code::Internal, |studio, keeps_to_it| {
        let new = NewProject { title: "New", brief: "A brief", target_kind: None, due: None };
        let budget = &studio.settings().budget;
        let mut permitted = gates::create(&slug("new"), false, &new, budget, Vec::new(), "today")?;
        permitted.writes.extend((!keeps_to_it).then(|| (Section::Qa, "Passed".into())));
        create(studio, permitted, None)
    });
}

#[test]
fn the_store_refuses_to_import_a_file_with_other_bytes() {
    check("replace", Code::Conflict, |studio, keeps_to_it| {
        // An import reads from the real disk, not from the simulated one.
        let (source, name) = (studio.folder(Area::Knowledge).unwrap(), format!("{keeps_to_it}.md"));
        let text = if keeps_to_it { "Surveyed" } else { "Changed since" };
        source.create(&name).unwrap().write_all(text.as_bytes()).unwrap();
        let path = Path::new("imported/a.md");
        let sections = vec![(Section::Brief, "A brief".into())];
        let files = [(path.into(), hash::of("Surveyed"))];
        let permitted = gates::owner_import(&slug("new"), false, sections, files)?;
        create(studio, permitted, Some((path, source.open(&name).unwrap())))
    });
}
