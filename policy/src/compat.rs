//! The first release's gates, kept so that programs written against it still work.
//!
//! Each runs the same checks as its successor in `gates`. The [`Permit`] here is only a list of
//! changes: the store takes another type, so nothing in this file can lead to a write.

#![allow(deprecated, reason = "these items use each other")]

pub use crate::keyword::Keyword as Word;
use crate::permit::check_revision;
use crate::{Access, Area, Refusal, Revision, Section};

/// What Landlock permits beneath an area.
#[deprecated = "it cannot describe an append-only history; `hermes-studio policy` has the rules"]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    /// Read files and list folders.
    Read,
    /// Create, write, rename and remove files and folders.
    Write,
    /// Rename a planted link, FIFO or socket. It is granted only along with seccomp.
    MoveSpecial,
}

impl Area {
    /// Rights that are enough for a studio to work, and that leave its history writable.
    #[deprecated = "the server keeps its history append-only; `hermes-studio policy` has its rules"]
    pub fn grants(self, access: Access, seccomp: bool) -> &'static [Grant] {
        match (self, access) {
            (Self::Guidance | Self::Knowledge, _) | (_, Access::ReadOnly) => &[Grant::Read],
            (Self::Projects, _) if seccomp => &[Grant::Read, Grant::Write, Grant::MoveSpecial],
            _ => &[Grant::Read, Grant::Write],
        }
    }

    /// The same for the owner's `import`, which also writes guidance.
    #[deprecated = "the server keeps its history append-only; `hermes-studio policy` has its rules"]
    pub fn import_grants(self) -> &'static [Grant] {
        match self {
            Self::Knowledge => &[Grant::Read],
            Self::Guidance | Self::Projects | Self::Store => &[Grant::Read, Grant::Write],
        }
    }
}

/// One thing that a commit does.
#[deprecated = "the store's permits are internal"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Makes the project's folder.
    Create,
    /// Copies files that are not sections into a project that is being made.
    Copy,
    /// Writes this section.
    Write(Section),
    /// Adds a package to `exports/`.
    Export,
    /// Moves an entry between `deliverables/` and `withheld/`.
    Move,
}

/// The changes that a gate approved.
#[deprecated = "the store's permits are internal"]
#[derive(Debug)]
#[must_use]
pub struct Permit(Vec<Change>);

impl Permit {
    fn write(sections: &[Section]) -> Self {
        Self(sections.iter().copied().map(Change::Write).collect())
    }

    /// Whether the gate approved `change`.
    pub fn allows(&self, change: Change) -> bool {
        self.0.contains(&change)
    }
}

/// The caller's claim to have seen the project as it now is.
#[deprecated = "the gates are internal"]
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    /// The revision that the caller sent.
    pub expected: &'a Revision,
    /// The revision found under the lock.
    pub current: &'a Revision,
}

impl Claim<'_> {
    fn verify(self) -> Result<(), Refusal> {
        check_revision(self.expected, self.current)
    }
}

pub(crate) mod budget {
    use super::{Claim, Permit};
    use crate::budget::{Cost, Currency, Money};
    use crate::gates::budget::{NewCost, check_not_raised};
    use crate::{Refusal, Section, Slug};

    /// Adds a cost. The cap does not stop it.
    #[deprecated = "the gates are internal"]
    pub fn record(
        costs: &mut Vec<Cost>,
        (amount, currency): (Money, Currency),
        description: &str,
        now: &str,
        claim: Claim<'_>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        NewCost { amount, currency: None, description }.add_to(costs, &currency, now);
        Ok(Permit::write(&[Section::Costs]))
    }

    /// Approves a cap that is no higher than the present one.
    #[deprecated = "the gates are internal"]
    pub fn lower_cap(
        slug: &Slug,
        cap: Money,
        new: Money,
        claim: Claim<'_>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        check_not_raised(slug, cap, new).map(|()| Permit::write(&[Section::Budget]))
    }

    /// Approves the owner's own decision: any cap, or a void cost.
    #[deprecated = "the gates are internal"]
    pub fn owner_decision() -> Permit {
        Permit::write(&[Section::Budget, Section::Costs])
    }
}

pub(crate) mod delivery {
    use super::{Change, Claim, Permit};
    use crate::delivery::{CANNOT_PACKAGE, Deliverable, check_files};
    use crate::gates::delivery::{check_not_overwritten, stage_blocker};
    use crate::stage::Stage;
    use crate::{Finding, Refusal};

    /// What the structural check found.
    #[deprecated = "the gates are internal"]
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct Report {
        /// Why the work cannot be delivered. The check passes when there is none.
        pub blockers: Vec<Finding>,
        /// What deserves a look.
        pub warnings: Vec<Finding>,
        /// Whether any deliverable is a video.
        pub video_generated: bool,
    }

    /// Checks the form of a delivery, never its quality. A missing document is empty text.
    #[deprecated = "the gates are internal"]
    pub fn check(files: &[Deliverable<'_>], brief: &str, readme: &str, for_video: bool) -> Report {
        let found = check_files(files, brief, readme, for_video);
        Report {
            blockers: found.blockers.into_iter().map(Into::into).collect(),
            warnings: found.warnings.into_iter().map(Into::into).collect(),
            video_generated: found.video_generated,
        }
    }

    /// Approves a package. `gate` is what [`ready_blockers`](crate::stage::ready_blockers) says now.
    #[deprecated = "the gates are internal"]
    pub fn package(
        stage: Stage,
        structure: Vec<Finding>,
        gate: Vec<Finding>,
        claim: Claim<'_>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        let stage = stage_blocker(stage).map(Into::into);
        Refusal::if_blocked(CANNOT_PACKAGE, gate.into_iter().chain(stage).chain(structure))?;
        Ok(Permit(vec![Change::Export]))
    }

    /// Approves a move between `deliverables/` and `withheld/` that overwrites nothing.
    #[deprecated = "the gates are internal"]
    pub fn relocate(to: &str, taken: bool, claim: Claim<'_>) -> Result<Permit, Refusal> {
        claim.verify()?;
        check_not_overwritten(to, taken).map(|()| Permit(vec![Change::Move]))
    }
}

pub(crate) mod documents {
    use super::{Change, Permit};
    use crate::gates::{check_free, check_hash, is_importable};
    use crate::{Digest, Keyword, Refusal, Section, Slug};

    /// Approves a new project, unless something already has its name.
    #[deprecated = "the gates are internal"]
    pub fn create(slug: &Slug, taken: bool) -> Result<Permit, Refusal> {
        check_free(slug, taken)?;
        let sections = [Section::Project, Section::Budget, Section::Brief].into_iter();
        Ok(Permit(
            sections.chain(Section::WORLD).map(Change::Write).chain([Change::Create]).collect(),
        ))
    }

    /// Approves a new project that the owner brings from an older studio, with anything but a QA.
    #[deprecated = "the gates are internal"]
    pub fn import(slug: &Slug, taken: bool) -> Result<Permit, Refusal> {
        check_free(slug, taken)?;
        let sections = Section::ALL.iter().copied().filter(|section| is_importable(*section));
        Ok(Permit(sections.map(Change::Write).chain([Change::Create, Change::Copy]).collect()))
    }

    /// Approves a save by a caller who has seen the document as it now is.
    #[deprecated = "the gates are internal"]
    pub fn save(
        kind: Section,
        expected: Option<Digest>,
        current: Option<Digest>,
    ) -> Result<Permit, Refusal> {
        kind.require_document()?;
        check_hash(kind, expected, current).map(|()| Permit::write(&[kind]))
    }
}

pub(crate) mod files {
    /// Why a package cannot hold `path`, as a blocker's code and words to follow the name.
    #[deprecated = "the gates are internal"]
    pub fn name_fault(path: &str) -> Option<(&'static str, String)> {
        crate::files::fault_in_name(path).map(|fault| (fault.code(), fault.to_string()))
    }
}

pub(crate) mod qa {
    use super::{Claim, Permit};
    use crate::gates::review::QA_NEEDS_STRUCTURE;
    use crate::qa::{Checks, passed};
    use crate::{Finding, Refusal, Section};

    /// Approves a QA. While the structural check has a blocker, only one that fails.
    #[deprecated = "the gates are internal"]
    pub fn record(
        checks: &Checks,
        structure: Vec<Finding>,
        claim: Claim<'_>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        if passed(checks) {
            Refusal::if_blocked(QA_NEEDS_STRUCTURE, structure)?;
        }
        Ok(Permit::write(&[Section::Qa, Section::QaMetadata]))
    }
}

pub(crate) mod stage {
    use super::{Claim, Permit};
    use crate::gates::delivery::NOT_READY;
    use crate::stage::Stage;
    use crate::tasks::Task;
    use crate::{Finding, Refusal, Section, qa};

    /// Why a project is not ready: a QA that is not current, and any open task.
    #[deprecated = "the gates are internal"]
    pub fn ready_blockers(qa: qa::Status, tasks: &[Task]) -> Vec<Finding> {
        crate::delivery::unfinished(qa, tasks).into_iter().map(Into::into).collect()
    }

    /// Approves a move to `stage`. `blockers` is asked only for `ready`.
    #[deprecated = "the gates are internal"]
    pub fn set(
        stage: Stage,
        claim: Claim<'_>,
        blockers: impl FnOnce() -> Result<Vec<Finding>, Refusal>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        if stage == Stage::Ready {
            Refusal::if_blocked(NOT_READY, blockers()?)?;
        }
        Ok(Permit::write(&[Section::Project]))
    }
}

pub(crate) mod tasks {
    use super::{Claim, Permit};
    use crate::gates::tasks as graph;
    use crate::tasks::{Edit, Task};
    use crate::{Refusal, Section};

    /// Adds tasks in order, and gives the position of each. After a refusal, discard `tasks`.
    #[deprecated = "the gates are internal"]
    pub fn add(tasks: &mut Vec<Task>, edits: &[Edit]) -> Result<(Permit, Vec<usize>), Refusal> {
        Ok((Permit::write(&[Section::Tasks]), graph::add(tasks, edits)?))
    }

    /// Changes tasks in order, and gives the position of each. After a refusal, discard `tasks`.
    #[deprecated = "the gates are internal"]
    pub fn set(
        tasks: &mut [Task],
        edits: &[Edit],
        claim: Claim<'_>,
    ) -> Result<(Permit, Vec<usize>), Refusal> {
        let (positions, blockers) = graph::set(tasks, edits)?;
        claim.verify()?;
        Refusal::if_blocked(graph::CANNOT_START, blockers)?;
        Ok((Permit::write(&[Section::Tasks]), positions))
    }
}

pub(crate) mod verdicts {
    use super::{Claim, Permit};
    use crate::verdicts::{Item, Reviewer, Verdict};
    use crate::{Digest, Refusal, Section, Slug};

    /// Adds verdicts to the log, each with the present hash of its target. They are numbered past
    /// `seen`, the last that the QA saw.
    #[deprecated = "the gates are internal"]
    pub fn record(
        (slug, log, seen): (&Slug, &mut Vec<Verdict>, usize),
        items: Vec<(Item, Option<Digest>)>,
        reviewer: &Reviewer,
        now: &str,
        claim: Claim<'_>,
    ) -> Result<Permit, Refusal> {
        claim.verify()?;
        let authority = reviewer.authority(None);
        log.extend(crate::gates::feedback::numbered(
            log, slug, seen, items, reviewer, authority, now,
        ));
        Ok(Permit::write(&[Section::FeedbackLog]))
    }
}
