//! `create_project`.

use super::prelude::*;
use super::save::{SaveMode, saved};
use super::{clients, plan};
use crate::{damage, text};

/// The arguments of `create_project`.
#[derive(Default, Serialize)]
pub struct Create {
    pub title: String,
    pub brief: String,
    /// Without one, it is made from the title.
    pub slug: Option<Slug>,
    pub target_kind: Option<TargetKind>,
    pub world_from: Option<Slug>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<String>,
    /// The id of the idea that it is made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
}

#[derive(Serialize)]
pub struct Created {
    pub slug: Slug,
    #[serde(flatten)]
    pub committed: Committed<FirstDocuments>,
    pub deliverables_path: String,
}

#[derive(Serialize)]
pub struct FirstDocuments {
    /// The hash of the brief.
    pub sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    /// With `world_from`, the documents that were copied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied: Option<BTreeMap<Section, Digest>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_sha256: Option<Digest>,
    /// The length of the post.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chars: Option<usize>,
    /// What seems wrong with the brief and the post.
    pub warnings: Vec<Finding>,
}

impl Create {
    /// Refuses a title or a brief that is blank, and too long a text.
    pub fn check(&self) -> Result<()> {
        limits::filled("title", &self.title, limits::TITLE_CHARS)?;
        gates::check_size(Section::Brief, self.brief.len())?;
        gates::check_size(Section::Post, self.post.as_ref().map_or(0, String::len))?;
        limits::filled("brief", &self.brief, limits::DOCUMENT_BYTES)
    }
}

pub fn create(studio: &Studio, args: &Create) -> Result<Created> {
    let Create { title, brief, slug, world_from, post, from_note, .. } = args;
    args.check()?;
    studio.check_folders()?;
    let slug = slug.clone().map_or_else(|| text::slug::derive(title), Ok)?;
    let call = Call::new("create_project").keyed("Create", args);
    let (writable, shared) = (studio.writable()?, &studio.store.shared);
    // A project gets its folder before its history, so they are looked for in the other order.
    let (has_history, is_taken) = (shared.has_history(&slug)?, shared.is_taken(&slug)?);
    if has_history && !is_taken {
        return Err(deleted(&slug, args.slug.is_none()));
    }
    let known = clients::Known::outside(studio, Some(&slug), &args.client);
    let (mut client, mut due) = (args.client.as_ref().map(|it| known.spelling(it)), args.due);
    let similar = known.similar(&args.client);
    let (mut first, mut mark) = (vec![(Section::Brief, brief.clone().into())], None);
    first.extend(post.clone().map(|post| (Section::Post, post.into())));
    // The other project is read before this one is locked: no call holds two locks.
    if let Some(source) = world_from.as_ref().filter(|_| !is_taken) {
        let source = studio.read(source)?;
        client =
            Reach::of(source.client()?.as_ref(), false).client_of_copy("world_from", client)?;
        for section in Section::WORLD {
            first.extend(source.content(section)?.map(|it| (section, it.bytes.clone())));
        }
    }
    if let Some(id) = from_note.as_ref().filter(|_| !is_taken) {
        let idea = plan::idea(studio, id, &slug)?;
        client = idea.statement.reach().client_of_copy("from_note", client)?;
        (due, mark) = (due.or(plan::day(idea.statement.due.as_deref())), Some(plan::mark(&idea)));
    }
    let mut manifest = Manifest::new(&slug, title, &clock::now());
    manifest.target_kind = args.target_kind;
    manifest.extra.set("due", due.map(|day| day.to_string()));
    manifest.extra.set("from_note", mark);
    manifest.extra.set("client", client.map(|client| client.0));
    let tx = match is_taken {
        false => studio.store.begin_new(writable, &slug, call)?,
        // The call may be a repeat of the one that made it.
        true => {
            studio.begin(&slug, call, CachedHashes::All).map_err(|refusal| match refusal.code {
                Code::Busy | Code::Io => refusal,
                _ => gates::check_free(&slug, is_taken).err().unwrap_or(refusal),
            })?
        }
    };
    let documents = |tx: &Transaction<'_>| {
        let mut copied = BTreeMap::new();
        for section in Section::WORLD {
            copied.extend(tx.sha256(section)?.map(|sha256| (section, sha256)));
        }
        let copied = world_from.as_ref().map(|_| copied);
        // A title that stands in for the brief is no sentence, and would look cut short.
        let written = if brief == title { "" } else { brief };
        let damage = damage::warnings(Section::Brief.path(), written, None);
        let mut warnings = Vec::from_iter(damage.into_iter().map(Finding::from));
        warnings.extend(similar.iter().cloned());
        let (mut post_sha256, mut chars) = (None, None);
        if let Some(text) = post {
            let post = saved(tx, Section::Post, &SaveMode::Replace(text.clone()))?;
            (post_sha256, chars) = (post.sha256, post.chars);
            warnings.extend(post.warnings);
        }
        Ok(FirstDocuments {
            sha256: tx.sha256(Section::Brief)?,
            client: tx.client()?,
            copied,
            post_sha256,
            chars,
            warnings,
        })
    };
    let budget = &studio.settings().budget;
    let committed =
        tx.run(|_| gates::create(&slug, is_taken, manifest, budget, first), documents)?;
    Ok(Created { deliverables_path: studio.absolute(&slug, DELIVERABLES), slug, committed })
}

/// A new project would inherit the history of the deleted one.
fn deleted(slug: &Slug, is_derived: bool) -> Refusal {
    let origin = if is_derived { ", made from the title," } else { "" };
    Refusal::new(
        Code::AlreadyExists,
        format!("The slug `{slug}`{origin} belongs to a deleted project whose history is kept."),
        format!(
            "Keep the title, and pass another `slug`. The owner can bring the old project back \
             with `hermes-studio restore {slug}`."
        ),
    )
}
