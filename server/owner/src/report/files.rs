//! A project's files, with their previews and the verdicts that stand on them.

use hermes_studio_core::Project;
use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::verdicts::{Decision, Verdict};
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::inventory::{DELIVERABLES, REFERENCES, display_name};
use hermes_studio_policy::{Digest, Result, Slug};
use hermes_studio_sandbox::Kind;

use super::html::{Page, tone, voice};
use super::pictures::{Picture, Pictures, Size, Source};
use super::review::speaker;
use super::thumbnail::Omission;
use super::words::file_name;

/// The upper limit on the names in one list.
pub(super) const MAX_LISTED: usize = 1_000;

pub(super) struct File {
    /// Its path beneath its folder, such as `deliverables/`.
    pub(super) name: String,
    pub(super) source: Source,
    pub(super) sha256: Option<Digest>,
    flaw: Option<Flaw>,
    /// The verdict that stands on its bytes.
    verdict: Option<Verdict>,
}

/// The files in one of a project's folders, in their natural order.
pub(super) fn read(
    project: &Project<'_>,
    state: &ProjectState,
    studio: &StudioVerdicts,
    folder: &str,
) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let mut add = |source: Source, sha256, flaw| {
        let name = file_name(&display_name(&source.path)).into();
        files.push(File { name, source, sha256, flaw, verdict: None });
    };
    if folder == DELIVERABLES {
        for file in &state.check.deliverables {
            let (path, bytes, modified_ns) = (file.on_disk.clone(), file.bytes, file.modified_ns);
            add(Source { path, bytes, modified_ns }, Some(file.digest), file.flaw);
        }
    } else {
        for path in project.paths_under(folder)? {
            let Ok(Some(meta)) = project.stat(&path) else { continue };
            // No verdict is about a reference, so none has to be read whole.
            let sha256 =
                (folder != REFERENCES).then(|| project.hash_of_file(&path).ok()?).flatten();
            let source = Source { path, bytes: meta.size, modified_ns: meta.mtime_ns };
            add(source, sha256, (meta.kind != Kind::File).then_some(Flaw::Special));
        }
    }
    let hashes = files.iter().filter_map(|file| file.sha256).collect();
    let standing = studio.on(project, &hashes)?;
    for file in &mut files {
        file.verdict = file.sha256.and_then(|it| standing.get(&it)).map(|it| (*it).clone());
    }
    files.sort_by_cached_key(|file| natural_order(&file.name));
    Ok(files)
}

impl File {
    pub(super) fn is_picture(&self) -> bool {
        self.flaw.is_none() && self.source.has_picture_name()
    }

    pub(super) fn decision(&self) -> Option<Decision> {
        self.verdict.as_ref()?.item.decision
    }

    /// Opens a `<figure>` and its caption. With no picture, the reason stands in its place.
    pub(super) fn figure(&self, page: &mut Page<'_>, picture: Result<Picture, Omission>) {
        let words = page.words;
        match self.verdict.as_ref().map(Verdict::rank).zip(self.decision()) {
            Some((rank, decision)) => {
                let who = words.get(match rank {
                    Rank::Agent => "verdicts.agent",
                    Rank::Client => "verdicts.client",
                    Rank::Owner(_) => "verdicts.you",
                });
                put!(page, r#"<figure class="{} {}">"#, tone(decision), voice(rank));
                put!(page, "<strong>{}: {}</strong>", who, words.keyword("mark", decision));
            }
            None => put!(page, "<figure>"),
        }
        match &picture {
            Ok(picture) => picture.show(page, &self.name),
            Err(why) => put!(page, r#"<p class="blank">{}</p>"#, words.get(why.0)),
        }
        put!(page, "<figcaption>{} <small>", self.name);
        if let Ok(Picture { original: Some((width, height)), .. }) = picture {
            put!(page, "{}×{} · ", width, height);
        }
        put!(page, "{}</small>", words.size(self.source.bytes));
        self.reason(page);
    }

    fn reason(&self, page: &mut Page<'_>) {
        if let Some(verdict) = &self.verdict {
            speaker(page, verdict);
            put!(page, "<small>{:.200}</small>", verdict.item.reason);
        }
    }
}

/// Writes a panel with previews of up to `most` pictures, and then a list of the other files.
pub(super) fn gallery(
    page: &mut Page<'_>,
    title: &'static str,
    (slug, files): (&Slug, &[File]),
    (size, mut most): (Size, usize),
    pictures: &mut Pictures<'_>,
) {
    if files.is_empty() {
        return;
    }
    let (words, mut others) = (page.words, Vec::new());
    page.panel(if size == Size::Small { "small" } else { "files" }, title);
    put!(page, r#"<div class="gallery">"#);
    for file in files.iter().take(MAX_LISTED) {
        match (file.is_picture() && most > 0).then(|| pictures.preview(slug, &file.source, size)) {
            Some(Ok(picture)) => {
                most -= 1;
                file.figure(page, Ok(picture));
                put!(page, "</figcaption></figure>");
            }
            Some(Err(omission)) => others.push((file, Some(words.get(omission.0)))),
            None => others.push((file, file.flaw.map(|flaw| words.keyword("flaw", flaw)))),
        }
    }
    put!(page, "</div>");
    page.list("rows", &others, |page, (file, remark)| {
        put!(page, "<span>{} ", file.name);
        remark.iter().for_each(|remark| page.chip("warn", remark));
        if let Some((verdict, decision)) = file.verdict.as_ref().zip(file.decision()) {
            let tone = if verdict.rank() == Rank::Agent { "by-agent" } else { tone(decision) };
            page.chip(tone, words.keyword("mark", decision));
        }
        file.reason(page);
        put!(page, "</span><small>{}</small>", words.size(file.source.bytes));
    });
    if files.len() > MAX_LISTED {
        let files = words.count("count.files", files.len() - MAX_LISTED);
        page.note(fill!(words, "files.not_listed", files = files));
    }
    put!(page, "</section>");
}
