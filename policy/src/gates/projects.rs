//! Making a project, importing one, and changing its title, its date and its tasks.

use super::permit::{Change, Permit, Scope, Writes, check_revision};
use std::path::PathBuf;

use jiff::civil::Date;

use crate::gates::facts::Facts;
use crate::model::inventory::{DELIVERABLES, IMPORTED};
use crate::model::records::{self, Approval, Budget, FeedbackLog, Manifest, QaRecord, TaskList};
use crate::{Client, Code, Digest, Owner, Refusal, Result, Revision, Section, Slug, TargetKind};

/// What the caller says about a new project.
pub struct NewProject<'a> {
    pub title: &'a str,
    pub brief: &'a str,
    pub target_kind: Option<TargetKind>,
    pub due: Option<Date>,
    pub post: Option<&'a str>,
    /// What names the idea that it is made from.
    pub from_note: Option<String>,
    pub client: Option<Client>,
}

/// What the caller changes about a project. What is `None` stays as it is.
#[derive(Default)]
pub struct Update<'a> {
    pub title: Option<&'a str>,
    pub target_kind: Option<TargetKind>,
    /// Here and below, `Some(None)` clears the value.
    pub due: Option<Option<Date>>,
    pub published: Option<Option<Date>>,
    pub url: Option<Option<&'a str>>,
    pub client: Option<Option<&'a Client>>,
}

/// Permits a new project, with the studio's default `budget`. Of the sections in `copied`, which
/// come from another project, it takes only those of the world.
pub fn create(
    slug: &Slug,
    is_taken: bool,
    new: &NewProject<'_>,
    budget: &Budget,
    copied: Writes,
    now: &str,
) -> Result<Permit> {
    check_free(slug, is_taken)?;
    let mut manifest =
        Manifest { target_kind: new.target_kind, ..Manifest::new(slug, new.title, now) };
    manifest.set("due", new.due);
    manifest.set("from_note", new.from_note.as_ref());
    manifest.set("client", new.client.as_ref().map(|client| &client.0));
    let mut writes = vec![
        (Section::Project, records::encode(&manifest)?),
        (Section::Budget, records::encode(budget)?),
        (Section::Brief, new.brief.into()),
    ];
    writes.extend(new.post.map(|post| (Section::Post, post.into())));
    writes.extend(copied.into_iter().filter(|(section, _)| Section::WORLD.contains(section)));
    Ok(Permit::new(Scope::NewProject(slug.clone()), writes))
}

/// Permits a new title, kind, date, link or client. Only the title leaves in the package, so only a new
/// title makes the QA and the approval stale.
pub fn update(project: &impl Facts, new: &Update<'_>, expected: &Revision) -> Result<Permit> {
    check_revision(expected, project.revision()?)?;
    let before = project.manifest()?;
    let mut manifest = before.clone();
    manifest.title = new.title.map_or(manifest.title, |title| title.trim().into());
    manifest.target_kind = new.target_kind.or(manifest.target_kind);
    new.due.into_iter().for_each(|due| manifest.set("due", due));
    new.published.into_iter().for_each(|day| manifest.set("published", day));
    new.url.into_iter().for_each(|url| manifest.set("url", url));
    new.client.into_iter().for_each(|client| manifest.set("client", client.map(|it| &it.0)));
    let (bytes, mut writes) = (records::encode(&manifest)?, Writes::new());
    if bytes != records::encode(before)? {
        writes.push((Section::Project, bytes));
    }
    // Verdicts that are no client's yet become one's for good, so that none follows a later change.
    if manifest.client() != before.client() {
        let mut log = project.list::<FeedbackLog>()?;
        if log.verdicts.iter().any(|verdict| verdict.client.is_none()) {
            let first = before.client().or(manifest.client());
            log.verdicts.iter_mut().for_each(|it| it.client = it.client.take().or(first.clone()));
            writes.push((Section::FeedbackLog, records::encode(&log)?));
        }
    }
    // An older record does not say which title it saw, so it is told now.
    if manifest.title != before.title {
        let title = Some(before.title.clone());
        if let Some(qa) = project.record::<QaRecord>()?.filter(|qa| qa.title.is_none()) {
            writes.push((
                Section::QaMetadata,
                records::encode(&QaRecord { title: title.clone(), ..qa })?,
            ));
        }
        if let Some(approval) = project.record::<Approval>()?.filter(|it| it.title.is_none()) {
            writes.push((Section::Approval, records::encode(&Approval { title, ..approval })?));
        }
    }
    Permit::sections(project, writes)
}

/// Permits a project that the owner brings from an older studio.
/// `files` are those that are not sections, with their paths in the new project.
pub fn owner_import(
    _: Owner,
    slug: &Slug,
    is_taken: bool,
    sections: Writes,
    files: impl IntoIterator<Item = (PathBuf, Digest)>,
) -> Result<Permit> {
    check_free(slug, is_taken)?;
    if let Some((section, _)) = sections.iter().find(|(section, _)| !is_importable(*section)) {
        return Err(Refusal::bug(format!("An import cannot bring `{section}`.")));
    }
    let mut permit = Permit::new(Scope::NewProject(slug.clone()), sections);
    for (path, sha256) in files {
        let is_section = path.to_str().and_then(Section::at).is_some();
        if is_section || !(path.starts_with(DELIVERABLES) || path.starts_with(IMPORTED)) {
            return Err(Refusal::bug(format!("An import cannot copy a file to {path:?}.")));
        }
        permit.changes.push(Change::Copy { path, sha256 });
    }
    Ok(permit)
}

/// An import may bring anything but a QA or an approval, which would vouch for work that was
/// never judged here.
pub fn is_importable(section: Section) -> bool {
    !matches!(section, Section::Qa | Section::QaMetadata | Section::Approval)
}

/// Refuses a slug that something in `projects/` already has as its name.
pub fn check_free(slug: &Slug, is_taken: bool) -> Result<()> {
    if !is_taken {
        return Ok(());
    }
    Err(Refusal::new(
        Code::AlreadyExists,
        format!("The project `{slug}` already exists."),
        "Resume it with read_project, or pass another `slug` for a new project.",
    ))
}

/// Permits a new task list, or no change if there is none. Any list will do: the agent may finish
/// or cancel any task, so none stands for the owner's word. Only adding needs no revision.
pub fn tasks(
    project: &impl Facts,
    list: Option<&TaskList>,
    expected: Option<&Revision>,
) -> Result<Permit> {
    expected.map_or(Ok(()), |expected| check_revision(expected, project.revision()?))?;
    Permit::record(project, list)
}
