//! Every writing operation, each with the studio that it starts from.

use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::budget::Money;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::model::tasks;
use hermes_studio_policy::{Digest, Revision, Section, Slug};
use serde_json::json;

use super::disk::Disk;
use super::{Operation, Rig};
use crate::{Request, SaveMode, View, hash};

/// A scene's name, and what sets its studio up and gives its request.
pub(super) type Script = (&'static str, fn(&mut Setup<'_>) -> Operation);

/// Makes a list of scripts from ones that give a `Request`.
macro_rules! scripts {
    ($(($name:literal, $script:expr),)+) => {
        &[$(($name, |it| ($script as fn(&mut Setup<'_>) -> Request)(it).into())),+]
    };
}

pub(super) const SCRIPTS: &[Script] = scripts![
    ("qa", |it| it.drafted().edit("qa.md", "Checked by hand").qa()),
    ("withdraw", |it| it.with_artifact().withdraw()),
    ("reinstate", |it| {
        let withdraw = it.with_artifact().withdraw();
        let (slug, expected_revision) = it.run(withdraw).claim();
        Request::Reinstate { slug, target: "shots/1.png".into(), expected_revision }
    }),
    ("create", |_| create(PROJECT, None)),
    ("package", |it| it.package()),
    ("create with a world", |it| {
        it.with_other_world();
        create(PROJECT, Some("other"))
    }),
    ("save in a new folder", |it| it.created().save(Section::Canon, replace("A lighthouse"))),
    ("replace", |it| it.drafted().save(Section::Post, replace("Second"))),
    ("replace a hand-written file", |it| {
        it.created().edit("deliverables/post.md", "By hand").save(Section::Post, replace("Second"))
    }),
    ("append", |it| it.drafted().save(Section::Post, SaveMode::Append("More".into()))),
    ("edit", |it| {
        let edits = vec![("First".into(), "First, twice".into())];
        it.drafted().save(Section::Post, SaveMode::Edit(edits))
    }),
    ("restore", |it| {
        let second = it.drafted().save(Section::Post, replace("Second"));
        it.run(second).save(Section::Post, SaveMode::Restore(hash::of("First")))
    }),
    ("copy", |it| {
        it.with_other_world().created().save(Section::Canon, SaveMode::Copy(slug("other")))
    }),
    ("add a task", |it| {
        it.created();
        add_task()
    }),
    ("set a task", |it| {
        let (slug, expected_revision) = it.created().run(add_task()).claim();
        let mut edit = tasks::Edit::default();
        (edit.id, edit.status) = (Some("T1".into()), Some(tasks::Status::Done));
        Request::SetTasks { slug, items: vec![edit], expected_revision }
    }),
    ("feedback", |it| {
        let (slug, expected_revision) = it.created().claim();
        let items = json!([{"target": "brief", "decision": "revise", "reason": "Too vague"}]);
        let items = serde_json::from_value(items).unwrap();
        Request::Feedback { slug, items, reviewer: reviewer(), expected_revision }
    }),
    ("stage", |it| {
        let (slug, expected_revision) = it.created().claim();
        Request::SetStage { slug, stage: Stage::Concept, expected_revision }
    }),
    ("cost", |it| it.created().cost()),
    ("set the cap", |it| {
        it.created();
        set_cap()
    }),
    ("lower the cap", |it| {
        let (slug, expected_revision) = it.created().run(set_cap()).claim();
        Request::LowerCap { slug, cap: money("1"), expected_revision }
    }),
    ("void", |it| {
        let cost = it.created().cost();
        Request::OwnerVoidCost { slug: it.run(cost).claim().0, id: "C1".into(), reason: None }
    }),
];

pub(super) const PROJECT: &str = "film";

/// A studio being prepared. What its last operation left unsynced stays so.
pub(super) struct Setup<'a> {
    pub(super) rig: &'a mut Rig,
    pub(super) disk: Disk,
}

pub(super) fn slug(text: &str) -> Slug {
    Slug::parse("slug", text).unwrap()
}

pub(super) fn read(section: Section, view: View) -> Request {
    Request::Read { slug: slug(PROJECT), section, view, offset: 0 }
}

pub(super) fn content(version: Option<Digest>) -> View {
    View::Content { version, heading: None }
}

impl Setup<'_> {
    pub(super) fn run(&mut self, operation: impl Into<Operation>) -> &mut Self {
        let process = self.rig.start(&self.disk);
        operation.into().run(&self.rig.studio).unwrap();
        self.disk = process.state().disk.clone();
        self
    }

    pub(super) fn edit(&mut self, rel: &str, text: &str) -> &mut Self {
        self.disk.edit(&format!("projects/{PROJECT}/{rel}"), text);
        self
    }

    pub(super) fn created(&mut self) -> &mut Self {
        self.run(create(PROJECT, None))
    }

    pub(super) fn drafted(&mut self) -> &mut Self {
        let save = self.created().save(Section::Post, replace("First"));
        self.run(save)
    }

    fn with_artifact(&mut self) -> &mut Self {
        self.created().edit("deliverables/shots/1.png", "Pixels")
    }

    fn with_other_world(&mut self) -> &mut Self {
        self.run(create("other", None)).disk.settle();
        self.disk.edit("projects/other/world/bible.md", "A lighthouse");
        self.disk.edit("projects/other/world/records.md", "Its keeper");
        self
    }

    pub(super) fn claim(&mut self) -> (Slug, Revision) {
        self.rig.start(&self.disk);
        let project = self.rig.studio.store.read(&slug(PROJECT)).unwrap();
        (slug(PROJECT), project.revision().unwrap().clone())
    }

    pub(super) fn save(&self, kind: Section, mode: SaveMode) -> Request {
        let expected_sha256 =
            self.disk.files().remove(&format!("projects/{PROJECT}/{}", kind.path()));
        Request::Save { slug: slug(PROJECT), kind, mode, expected_sha256 }
    }

    fn qa(&mut self) -> Request {
        let (slug, expected_revision) = self.claim();
        let names =
            ["brief_alignment", "facts_and_sources", "rights_and_privacy", "craft", "delivery"];
        let pass =
            |name: &str| json!({"status": "pass", "evidence": format!("I looked at {name}")});
        let checks = names.iter().map(|name| (*name, pass(name))).collect();
        let checks = serde_json::from_value(checks).unwrap();
        Request::Qa {
            slug,
            checks,
            limitations: Vec::new(),
            reviewer: reviewer(),
            expected_revision,
        }
    }

    pub(super) fn package(&mut self) -> Request {
        let qa = self.drafted().qa();
        let ready = self.run(qa).stage();
        let (slug, expected_revision) = self.run(ready).claim();
        Request::Package { slug, expected_revision }
    }

    fn stage(&mut self) -> Request {
        let (slug, expected_revision) = self.claim();
        Request::SetStage { slug, stage: Stage::Ready, expected_revision }
    }

    fn withdraw(&mut self) -> Request {
        let (slug, expected_revision) = self.claim();
        Request::Withdraw { slug, target: "shots/1.png".into(), expected_revision }
    }

    pub(super) fn cost(&mut self) -> Request {
        let (slug, expected_revision) = self.claim();
        let description = "Stock music".into();
        Request::RecordCost {
            slug,
            amount: money("0.7"),
            currency: None,
            description,
            expected_revision,
        }
    }
}

fn create(name: &str, world_from: Option<&str>) -> Request {
    Request::Create {
        title: "Маяк".into(),
        brief: "A post about a lighthouse".into(),
        slug: Some(slug(name)),
        target_kind: None,
        world_from: world_from.map(slug),
    }
}

pub(super) fn add_task() -> Request {
    let mut edit = tasks::Edit::default();
    edit.title = Some("Write".into());
    Request::AddTasks { slug: slug(PROJECT), items: vec![edit] }
}

fn set_cap() -> Request {
    Request::OwnerSetCap { slug: slug(PROJECT), cap: money("5"), reason: None }
}

pub(super) fn replace(text: &str) -> SaveMode {
    SaveMode::Replace(text.into())
}

fn reviewer() -> Reviewer {
    Reviewer::new(Provenance::AgentSelfReview, None).unwrap()
}

fn money(text: &str) -> Money {
    Money::parse("amount", text).unwrap()
}
