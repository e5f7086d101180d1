//! Making a project, importing one, and changing its manifest, its tasks and its takes.

use crate::prelude::*;

/// Permits a new project at the first stage, with the studio's default `budget`. Of `documents` it
/// takes only the brief, the post and those of the world.
pub fn create(
    slug: &Slug,
    is_taken: bool,
    manifest: Manifest,
    budget: &Budget,
    mut documents: Writes,
) -> Result<Permit> {
    check_free(slug, is_taken)?;
    let manifest = records::encode(&Manifest { stage: Stage::Brief, ..manifest })?;
    let records = vec![(Section::Project, manifest), (Section::Budget, records::encode(budget)?)];
    documents.retain(|(it, _)| {
        matches!(it, Section::Brief | Section::Post) || Section::WORLD.contains(it)
    });
    Ok(Permit::new(Scope::NewProject(slug.clone()), [records, documents].concat()))
}

/// Permits a new manifest, but for its stage and its date of creation. Of the rest only the title
/// leaves in the package, so only a new title makes the QA and the approval stale.
pub fn update(project: &impl Facts, new: Manifest, expected: &Revision) -> Result<Permit> {
    check_revision(expected, project.revision()?)?;
    let before = project.manifest()?;
    let manifest = Manifest { stage: before.stage, created: before.created.clone(), ..new };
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
            let qa = QaRecord { title: title.clone(), ..qa };
            writes.push((Section::QaMetadata, records::encode(&qa)?));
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

/// Permits a new list of tasks or of takes, or no change if there is none. Any list will do: the
/// agent may write any entry, so none stands for the owner's word. Only adding needs no revision.
pub fn working_record<R: Record>(
    project: &impl Facts,
    list: Option<&R>,
    expected: Option<&Revision>,
) -> Result<Permit> {
    if !matches!(R::SECTION, Section::Tasks | Section::Takes) {
        return Err(Refusal::bug(format!("`{}` has a gate of its own.", R::SECTION)));
    }
    expected.map_or(Ok(()), |expected| check_revision(expected, project.revision()?))?;
    Permit::record(project, list)
}
