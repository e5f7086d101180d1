//! A project's files: the deliverables with their previews and verdicts, and the references.

use std::collections::{BTreeMap, BTreeSet};

use hermes_studio_core::Project;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::verdicts::Decision;
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::inventory::{REFERENCES, display_name};
use hermes_studio_policy::{Result, Slug};
use hermes_studio_sandbox::Kind;

use super::html::{Page, tone};
use super::pictures::{Pictures, Size, Source};
use super::review::speaker;
use super::words::file_name;

/// The upper limit on the names in one list.
const MAX_LISTED: usize = 1_000;
/// References past this many get no preview, so that they leave the budget to the work.
const PREVIEWED_REFERENCES: usize = 24;

pub(super) struct File {
    /// Its path beneath `deliverables/` or `references/`.
    name: String,
    pub(super) source: Source,
    flaw: Option<Flaw>,
    /// The verdict that stands on its bytes.
    pub(super) verdict: Option<Mark>,
}

pub(super) struct Mark {
    pub(super) decision: Decision,
    rank: Rank,
    reason: String,
}

impl File {
    pub(super) fn is_picture(&self) -> bool {
        self.flaw.is_none() && self.source.has_picture_name()
    }
}

pub(super) fn read_deliverables(state: &ProjectState, studio: &StudioVerdicts) -> Vec<File> {
    let files = &state.check.deliverables;
    let log = Vec::from_iter(state.verdicts.iter().map(|dated| dated.verdict.clone()));
    let hashes = BTreeSet::from_iter(files.iter().map(|file| file.digest));
    let standing: BTreeMap<_, _> =
        studio.on(&state.slug, state.manifest.client().as_ref(), &log, &hashes);
    let files = files.iter().map(|file| File {
        name: file_name(&file.path).into(),
        source: Source {
            path: file.on_disk.clone(),
            bytes: file.bytes,
            modified_ns: file.modified_ns,
        },
        flaw: file.flaw,
        verdict: standing.get(&file.digest).and_then(|verdict| {
            let (rank, reason) = (verdict.rank(), verdict.item.reason.clone());
            Some(Mark { decision: verdict.item.decision?, rank, reason })
        }),
    });
    files.collect()
}

pub(super) fn read_references(project: &Project<'_>) -> Result<Vec<File>> {
    let file = |path: std::path::PathBuf| {
        let meta = project.stat(&path).ok()??;
        Some(File {
            name: file_name(&display_name(&path)).into(),
            source: Source { path, bytes: meta.size, modified_ns: meta.mtime_ns },
            flaw: (meta.kind != Kind::File).then_some(Flaw::Special),
            verdict: None,
        })
    };
    Ok(project.paths_under(REFERENCES)?.into_iter().filter_map(file).collect())
}

pub(super) fn deliverables(
    page: &mut Page<'_>,
    state: &ProjectState,
    files: &[File],
    pictures: &mut Pictures<'_>,
) {
    if files.is_empty() && state.withheld.is_empty() {
        return;
    }
    page.panel("files", "files.title");
    gallery(page, &state.slug, files, (Size::Preview, MAX_LISTED), pictures);
    put!(page, r#"<ul class="rows">"#);
    for path in state.withheld.iter().take(MAX_LISTED) {
        put!(page, "<li><span><s>{}</s> ", file_name(path));
        page.chip("plain", page.words.get("files.withheld"));
        put!(page, "</span></li>");
    }
    put!(page, "</ul>");
    not_listed(page, state.withheld.len());
    put!(page, "</section>");
}

pub(super) fn references(
    page: &mut Page<'_>,
    slug: &Slug,
    files: &[File],
    pictures: &mut Pictures<'_>,
) {
    if !files.is_empty() {
        page.panel("references", "files.references");
        gallery(page, slug, files, (Size::Small, PREVIEWED_REFERENCES), pictures);
        put!(page, "</section>");
    }
}

/// Writes previews of up to `most` pictures, and then a list of the other files.
fn gallery(
    page: &mut Page<'_>,
    slug: &Slug,
    files: &[File],
    (size, mut most): (Size, usize),
    pictures: &mut Pictures<'_>,
) {
    let (words, mut others) = (page.words, Vec::new());
    put!(page, r#"<div class="gallery">"#);
    for file in files.iter().take(MAX_LISTED) {
        if !file.is_picture() || most == 0 {
            others.push((file, file.flaw.map(|flaw| words.keyword("flaw", flaw))));
            continue;
        }
        match pictures.preview(slug, &file.source, size) {
            Ok(picture) => {
                most -= 1;
                match &file.verdict {
                    Some(Mark { decision, .. }) => {
                        put!(page, r#"<figure class="{}">"#, tone(*decision));
                        page.element("strong", words.keyword("mark", *decision));
                    }
                    None => put!(page, "<figure>"),
                }
                picture.show(page, &file.name);
                put!(page, "<figcaption>{} <small>", file.name);
                if let Some((width, height)) = picture.original {
                    put!(page, "{}×{} · ", width, height);
                }
                put!(page, "{}</small>", words.size(file.source.bytes));
                file.verdict.iter().for_each(|mark| reason(page, mark));
                put!(page, "</figcaption></figure>");
            }
            Err(omission) => others.push((file, Some(words.get(omission.key())))),
        }
    }
    put!(page, r#"</div><ul class="rows">"#);
    for (file, remark) in others {
        put!(page, "<li><span>{} ", file.name);
        remark.iter().for_each(|remark| page.chip("warn", remark));
        if let Some(mark) = &file.verdict {
            page.keyword_chip("mark", mark.decision);
            reason(page, mark);
        }
        put!(page, "</span><small>{}</small></li>", words.size(file.source.bytes));
    }
    put!(page, "</ul>");
    not_listed(page, files.len());
}

fn reason(page: &mut Page<'_>, mark: &Mark) {
    speaker(page, mark.rank);
    put!(page, "<small>{:.200}</small>", mark.reason);
}

fn not_listed(page: &mut Page<'_>, total: usize) {
    if total > MAX_LISTED {
        let files = page.words.count("count.files", total - MAX_LISTED);
        page.note(fill!(page.words, "files.not_listed", files = files));
    }
}
