//! The writes that come from a chat: uploads, notes and the owner's answers.

use std::io::Write;

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::memory::{Statement, Topic};
use hermes_studio_policy::authority::verdicts::Reviewer;
use hermes_studio_policy::confine::uploads::FileRole;

use hermes_studio_policy::Area;
use hermes_studio_policy::model::budget::Money;

use super::scenes::{PROJECT, Script, Setup, add_task, slug};
use super::{OWNER, Operation};
use crate::inbox::{Inbox, Upload};
use crate::ops;

const SOURCE: &str = "/inbox/upload.md";
const REPLACED: &str = "old.png";
/// These scenes are about the disk, so the owner's consent is simply given.
const CONSENT: Consent = Consent::CommandLine(OWNER);

pub(super) const CHAT_SCRIPTS: &[Script] = &[
    ("add a deliverable", |it| {
        it.with_upload().created();
        add_file(FileRole::Deliverable, "shots/1.png")
    }),
    ("add a reference", |it| {
        it.with_upload().created();
        add_file(FileRole::Reference, "upload.md")
    }),
    ("replace a deliverable", |it| {
        it.with_upload().created().edit("deliverables/old.png", "Pixels").run(add_task());
        add_file(FileRole::Deliverable, REPLACED)
    }),
    ("replace a reference", |it| {
        it.with_upload().created().edit("references/old.png", "Pixels").run(add_task());
        add_file(FileRole::Reference, REPLACED)
    }),
    ("add a take", |it| {
        it.with_upload().created().edit("deliverables/image-prompts.md", "Fog").run(add_task());
        add_file(FileRole::Take, "1.png")
    }),
    ("choose another take", |it| {
        let choose = |name| Operation::new(move |it| ops::choose(it, &slug(PROJECT), name));
        it.with_upload().created().edit("deliverables/image-prompts.md", "Fog");
        it.run(add_file(FileRole::Take, "1.png")).upload("A lighthouse at dawn");
        it.run(add_file(FileRole::Take, "2.png")).run(choose("1.png"));
        choose("2.png")
    }),
    ("add to the library", |it| {
        it.with_upload();
        add_knowledge()
    }),
    ("forget", |it| {
        it.with_upload().run(add_knowledge());
        Operation::new(|studio| ops::forget(studio, "upload.md"))
    }),
    ("add the first note", |_| add_note("No emoji")),
    ("add a note", |it| {
        it.run(add_note("No emoji"));
        add_note("No drones")
    }),
    ("retract a note", |it| {
        it.run(add_note("No emoji"));
        Operation::new(|studio| ops::owner_retract_note(OWNER, studio, "M1", "Changed my mind"))
    }),
    ("update", |it| {
        let (slug, expected_revision) = it.created().claim();
        let args = ops::UpdateProject {
            client: None,
            slug,
            title: Some("Tram".into()),
            due: None,
            target_kind: None,
            expected_revision,
            published: None,
            url: None,
        };
        Operation::new(move |studio| ops::update(studio, &args))
    }),
    ("approve", |it| {
        let (slug, expected_revision) = it.drafted().claim();
        let args = ops::Approve { slug, expected_revision };
        Operation::new(move |studio| ops::approve(studio, &args, CONSENT)?.unasked())
    }),
    ("void from the chat", |it| {
        let cost = it.created().cost();
        it.run(cost);
        let (id, reason) = ("C1".into(), Some("Twice".into()));
        let args = ops::VoidCost { slug: slug(PROJECT), id, reason, expected_revision: None };
        Operation::new(move |studio| ops::void_cost(studio, &args, CONSENT)?.unasked())
    }),
];

pub(super) fn add_knowledge() -> Operation {
    Operation::new(|studio| ops::add_knowledge(studio, SOURCE, None, false))
}

pub(super) fn add_file(role: FileRole, name: &'static str) -> Operation {
    Operation::new(move |studio| {
        let cost = Money::parse("cost", "2").ok();
        let (take, source) =
            (ops::NewTake { cost, ..Default::default() }, ops::Source::Upload(SOURCE));
        let (slug, replace, name) = (slug(PROJECT), name == REPLACED, Some(name));
        ops::add_file(studio, &ops::AddFile { slug, role, source, name, replace, take })
    })
}

pub(super) fn add_note(text: &'static str) -> Operation {
    Operation::new(move |studio| {
        let note = Statement::new(Topic::Taste, text.into());
        ops::add_notes(studio, vec![note], &Reviewer::owner(None)?, CONSENT)?.unasked()
    })
}

impl Setup<'_> {
    /// Gives the studio an inbox with one file. It is on the real disk, in a folder that no scene uses.
    pub(super) fn with_upload(&mut self) -> &mut Self {
        let dir = self.rig.studio.folder(Area::Guidance).unwrap().reopen().unwrap();
        self.rig.studio.add_inbox(Inbox { dir, paths: vec!["/inbox".into()] });
        self.upload("A lighthouse in fog")
    }

    /// Makes this the inbox's file.
    fn upload(&mut self, text: &str) -> &mut Self {
        let dir = self.rig.studio.folder(Area::Guidance).unwrap();
        dir.create("new").unwrap().write_all(text.as_bytes()).unwrap();
        dir.rename("new", dir, "upload.md").unwrap();
        // The file is too new to be taken at first.
        ops::wait_for_lock(|| Upload::find(self.rig.studio.inboxes(), SOURCE)?.open()).unwrap();
        self
    }
}
