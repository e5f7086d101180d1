//! The store does what a permit names, and refuses anything else without touching the disk.

use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::egress::package::Source;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, NewFile, NewText, Permit};
use hermes_studio_policy::{Code, Result, Section};

use super::scenes::{PROJECT, slug};
use super::{OWNER, Scene};
use crate::store::{CachedHashes, Call, Subject, Transaction};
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

fn save_script(tx: &Transaction<'_>) -> Result<Permit> {
    gates::save(tx.project(), Section::Script, NewText::Sent("Permitted"), None)
}

fn commit(tx: Transaction<'_>, permit: Permit) -> Result<()> {
    tx.run(|_| Ok(permit), |_| Ok(())).map(drop)
}

#[test]
fn the_store_refuses_the_permit_of_another_project() {
    check("copy", Code::Internal, |studio, keeps_to_it| {
        let permit = save_script(&begin(studio, PROJECT)?)?;
        commit(begin(studio, if keeps_to_it { PROJECT } else { "other" })?, permit)
    });
}

#[test]
fn the_store_refuses_a_permit_for_an_earlier_revision() {
    let mut scene = Scene::named("replace", false, None);
    scene.rig.start(&scene.trail[0].clone());
    let permit = save_script(&begin(&scene.rig.studio, PROJECT).unwrap()).unwrap();
    scene.run_operation().unwrap();
    let refusal = commit(begin(&scene.rig.studio, PROJECT).unwrap(), permit).unwrap_err();
    assert_eq!(refusal.code, Code::Internal);
}

#[test]
fn the_store_refuses_another_package_than_the_permitted_one() {
    check("package", Code::Internal, |studio, keeps_to_it| {
        let mut tx = begin(studio, PROJECT)?;
        let (permit, mut package) = gates::package(tx.project(), tx.revision()?)?;
        let qa = package.entries.iter_mut().find(|entry| entry.name == "qa.md").unwrap();
        if !keeps_to_it {
            qa.source = Source::Generated("Private notes".into());
        }
        let (found, as_is) = Default::default();
        let consent = hermes_studio_policy::authority::consent::Consent::NotWanted;
        let gates::Ruling::Permit(cleared) = gates::clear(tx.project(), &found, &as_is, consent)?
        else {
            panic!("There is nothing to ask about.")
        };
        let cleaner = crate::package::Cleaner { edits: &Default::default(), cleared: &cleared };
        tx.stage_package(&package, &cleaner, |_, _| Ok(("film.zip".into(), true)))?;
        commit(tx, permit)
    });
}

#[test]
fn the_store_refuses_another_upload_than_the_permitted_one() {
    let permitted = ("references/a.png", "Pixels");
    for other in [("qa.md", "Pixels"), ("references/a.png", "Other")] {
        check("replace", Code::Internal, |studio, keeps_to_it| {
            let mut tx = begin(studio, PROJECT)?;
            let new = NewFile { name: "a.png", bytes: 6, sha256: hash::of("Pixels") };
            let permit = gates::add_file(tx.project(), FileRole::Reference, &new)?;
            let (path, text) = if keeps_to_it { permitted } else { other };
            tx.stage_file(path.as_ref(), text.as_bytes())?;
            commit(tx, permit)
        });
    }
}

#[test]
fn the_store_refuses_other_changes_to_the_library_than_the_permitted_ones() {
    for (subject, text) in [(Subject::Library, "Other"), (Subject::Memory, "Text")] {
        check("forget", Code::Internal, |studio, keeps_to_it| {
            let new = NewFile { name: "a.md", bytes: 4, sha256: hash::of("Text") };
            let permit = gates::add_to_library(&[], None, &new)?;
            let (subject, text) =
                if keeps_to_it { (Subject::Library, "Text") } else { (subject.clone(), text) };
            studio.lock_folder(subject)?.commit(permit, call(), text.as_bytes()).map(drop)
        });
    }
}

#[test]
fn a_new_project_is_not_made_without_a_file_that_its_permit_names() {
    check("replace", Code::Conflict, |studio, keeps_to_it| {
        let (path, sections) = ("imported/a.md", vec![(Section::Brief, "A brief".into())]);
        let files = [(path.into(), hash::of("Surveyed"))];
        let permit = gates::owner_import(OWNER, &slug("new"), false, sections, files)?;
        let mut tx = studio.store.begin_new(studio.writable()?, &slug("new"), call())?;
        if keeps_to_it {
            tx.stage_file(path.as_ref(), &b"Surveyed"[..])?;
        }
        commit(tx, permit)
    });
}
