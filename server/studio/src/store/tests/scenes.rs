//! Every writing operation, each with the studio that it starts from.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::budget::Money;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Digest, Revision, Section, Slug};
use serde_json::json;

use super::disk::Disk;
use super::{OWNER, Operation, Rig};
use crate::tasks::Status;
use crate::{SaveMode, View, hash, ops, tasks};

/// A scene's name, and what sets its studio up and gives its operation.
pub(super) type Script = (&'static str, fn(&mut Setup<'_>) -> Operation);

pub(super) const SCRIPTS: &[Script] = &[
    ("qa", |it| it.drafted().edit("qa.md", "Checked by hand").qa()),
    ("withdraw", |it| it.with_artifact().withdraw("shots/1.png")),
    ("reinstate", |it| {
        let withdraw = it.with_artifact().withdraw("shots/1.png");
        let (slug, expected_revision) = it.run(withdraw).claim();
        let args = ops::Move { slug, target: "shots/1.png".into(), expected_revision };
        Operation::new(move |studio| ops::reinstate(studio, &args))
    }),
    ("create", |_| create(PROJECT, None)),
    ("package", |it| it.package()),
    ("finish", |it| {
        let (slug, expected_revision) = it.drafted().claim();
        let (checks, limitations, as_is) = (passing_checks(), Vec::new(), Vec::new());
        let args = ops::Finish { slug, checks, limitations, as_is, expected_revision };
        Operation::new(move |studio| ops::finish(studio, &args, Consent::NotWanted)?.unasked())
    }),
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
        (edit.id, edit.status) = (Some("T1".into()), Some(Status::Done));
        let args = ops::SetTasks { slug, items: vec![edit], expected_revision };
        Operation::new(move |studio| ops::set_tasks(studio, &args))
    }),
    ("feedback", |it| {
        let (slug, expected_revision) = it.created().claim();
        let items = json!([{"target": "brief", "decision": "revise", "reason": "Too vague"}]);
        let items = serde_json::from_value(items).unwrap();
        let args = ops::Feedback { slug, items, reviewer: reviewer(), expected_revision };
        Operation::new(move |studio| ops::feedback(studio, &args, Consent::NotWanted)?.unasked())
    }),
    ("stage", |it| {
        let (slug, expected_revision) = it.created().claim();
        let args = ops::SetStage { slug, stage: Stage::Concept, expected_revision };
        Operation::new(move |studio| ops::set_stage(studio, &args))
    }),
    ("cost", |it| it.created().cost()),
    ("set the cap", |it| {
        it.created();
        set_cap()
    }),
    ("lower the cap", |it| {
        let (slug, expected_revision) = it.created().run(set_cap()).claim();
        let args = ops::LowerCap { slug, cap: money("1"), expected_revision };
        Operation::new(move |studio| ops::lower_cap(studio, &args))
    }),
    ("void", |it| {
        let cost = it.created().cost();
        let args = ops::VoidCost {
            slug: it.run(cost).claim().0,
            id: "C1".into(),
            reason: None,
            expected_revision: None,
        };
        Operation::new(move |studio| {
            ops::void_cost(studio, &args, Consent::CommandLine(OWNER))?.unasked()
        })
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

pub(super) fn content(version: Option<Digest>) -> View {
    View::Content { version, heading: None }
}

impl Setup<'_> {
    pub(super) fn run(&mut self, operation: Operation) -> &mut Self {
        let process = self.rig.start(&self.disk);
        operation.run(&self.rig.studio).unwrap();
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

    pub(super) fn save(&self, kind: Section, mode: SaveMode) -> Operation {
        let expected_sha256 =
            self.disk.files().remove(&format!("projects/{PROJECT}/{}", kind.path()));
        let args = ops::Save { slug: slug(PROJECT), kind, mode, expected_sha256 };
        Operation { saves: Some(kind), ..Operation::new(move |studio| ops::save(studio, &args)) }
    }

    fn qa(&mut self) -> Operation {
        let (slug, expected_revision) = self.claim();
        let checks = passing_checks();
        let args = ops::Qa {
            slug,
            checks,
            limitations: Vec::new(),
            reviewer: reviewer(),
            expected_revision,
        };
        Operation::new(move |studio| ops::qa(studio, &args, Consent::NotWanted)?.unasked())
    }

    pub(super) fn package(&mut self) -> Operation {
        let qa = self.drafted().qa();
        let ready = self.run(qa).stage();
        let (slug, expected_revision) = self.run(ready).claim();
        Operation::new(move |studio| {
            ops::package(studio, &slug, &expected_revision, &[], Consent::NotWanted)?.unasked()
        })
    }

    fn stage(&mut self) -> Operation {
        let (slug, expected_revision) = self.claim();
        let args = ops::SetStage { slug, stage: Stage::Ready, expected_revision };
        Operation::new(move |studio| ops::set_stage(studio, &args))
    }

    pub(super) fn withdraw(&mut self, target: &str) -> Operation {
        let (slug, expected_revision) = self.claim();
        let args = ops::Move { slug, target: target.into(), expected_revision };
        Operation {
            is_withdrawal: true,
            ..Operation::new(move |studio| ops::withdraw(studio, &args))
        }
    }

    pub(super) fn cost(&mut self) -> Operation {
        let (slug, expected_revision) = self.claim();
        let description = "Stock music".into();
        let args = ops::RecordCost {
            slug,
            amount: money("0.7"),
            currency: None,
            description,
            expected_revision,
        };
        Operation::new(move |studio| ops::record_cost(studio, &args))
    }
}

fn passing_checks() -> hermes_studio_policy::egress::qa::Checks {
    let names = ["brief_alignment", "facts_and_sources", "rights_and_privacy", "craft", "delivery"];
    let pass = |name: &str| json!({"status": "pass", "evidence": format!("I looked at {name}")});
    serde_json::from_value(names.iter().map(|name| (*name, pass(name))).collect()).unwrap()
}

fn create(name: &str, world_from: Option<&str>) -> Operation {
    let args = ops::Create {
        from_note: None,
        client: None,
        title: "Маяк".into(),
        brief: "A post about a lighthouse".into(),
        slug: Some(slug(name)),
        target_kind: None,
        world_from: world_from.map(slug),
        due: None,
        post: None,
    };
    Operation::new(move |studio| ops::create(studio, &args))
}

pub(super) fn add_task() -> Operation {
    let edit = tasks::Edit { title: Some("Write".into()), ..Default::default() };
    let args = ops::AddTasks { slug: slug(PROJECT), items: vec![edit] };
    Operation::new(move |studio| ops::add_tasks(studio, &args))
}

fn set_cap() -> Operation {
    let args = ops::SetCap { slug: slug(PROJECT), cap: money("5"), reason: None };
    Operation::new(move |studio| ops::owner_set_cap(OWNER, studio, &args))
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
