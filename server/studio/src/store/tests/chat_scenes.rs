//! The writes that the first release's `Request` cannot describe.

use std::io::Write;

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::memory::{Statement, Topic};
use hermes_studio_policy::authority::verdicts::Reviewer;
use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::gates::Update;
use hermes_studio_policy::{Area, Result};
use serde::Serialize;
use serde_json::json;

use super::Operation;
use super::scenes::{PROJECT, Script, Setup, slug};
use crate::inbox::{Inbox, Upload};
use crate::{Studio, ops};

const SOURCE: &str = "/inbox/upload.md";
/// These scenes are about the disk, so the owner's consent is simply given.
const CONSENT: Consent = Consent::CommandLine;

pub(super) const CHAT_SCRIPTS: &[Script] = &[
    ("add a deliverable", |it| {
        it.with_upload().created();
        call(|studio| {
            ops::add_file(
                studio,
                &slug(PROJECT),
                FileRole::Deliverable,
                SOURCE,
                Some("shots/1.png"),
            )
        })
    }),
    ("add a reference", |it| {
        it.with_upload().created();
        call(|studio| ops::add_file(studio, &slug(PROJECT), FileRole::Reference, SOURCE, None))
    }),
    ("add to the library", |it| {
        it.with_upload();
        add_knowledge()
    }),
    ("forget", |it| {
        it.with_upload().run(add_knowledge());
        call(|studio| ops::forget(studio, "upload.md"))
    }),
    ("add the first note", |_| add_note("No emoji")),
    ("add a note", |it| {
        it.run(add_note("No emoji"));
        add_note("No drones")
    }),
    ("retract a note", |it| {
        it.run(add_note("No emoji"));
        call(|studio| ops::owner_retract_note(studio, "M1", "Changed my mind"))
    }),
    ("update", |it| {
        let (slug, expected) = it.created().claim();
        let new = Update { title: Some("Tram"), target_kind: None, due: None };
        call(move |studio| ops::update(studio, &slug, &new, &expected))
    }),
    ("approve", |it| {
        let (slug, expected) = it.drafted().claim();
        call(move |studio| ops::approve(studio, &slug, CONSENT, &expected))
    }),
    ("void from the chat", |it| {
        let cost = it.created().cost();
        it.run(cost);
        call(|studio| ops::void_cost(studio, &slug(PROJECT), "C1", "Twice", CONSENT, None))
    }),
];

pub(super) fn call<T: Serialize>(operation: impl Fn(&Studio) -> Result<T> + 'static) -> Operation {
    Operation::Call(Box::new(move |studio| operation(studio).map(|result| json!(result))))
}

fn add_knowledge() -> Operation {
    call(|studio| ops::add_knowledge(studio, SOURCE, None))
}

fn add_note(text: &'static str) -> Operation {
    call(move |studio| {
        let (slug, name, kinds, available) = Default::default();
        let note =
            Statement { topic: Topic::Taste, text: text.into(), slug, name, kinds, available };
        ops::add_notes(studio, vec![note], &Reviewer::owner(None)?, CONSENT)
    })
}

impl Setup<'_> {
    /// Gives the studio an inbox with one file. It is on the real disk, in a folder that no scene uses.
    fn with_upload(&mut self) -> &mut Self {
        let dir = self.rig.studio.folder(Area::Guidance).unwrap().reopen().unwrap();
        dir.create("upload.md").unwrap().write_all(b"A lighthouse in fog").unwrap();
        self.rig.studio.add_inbox(Inbox { dir, paths: vec!["/inbox".into()] });
        // The file is too new to be taken at first.
        ops::wait_for_lock(|| Upload::find(self.rig.studio.inboxes(), SOURCE)?.open()).unwrap();
        self
    }
}
