//! `create_project`.

use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Code, Extra, Refusal, Section, Slug, TargetKind, documents};
use serde_json::{Value, json};

use crate::store::DELIVERABLES;
use crate::store::records::{self, Budget, Format, Manifest};
use crate::{Request, Studio, clock, hash};

pub(super) struct NewProject<'a> {
    pub(super) slug: &'a Slug,
    pub(super) title: &'a str,
    pub(super) brief: &'a str,
    pub(super) target_kind: Option<TargetKind>,
    pub(super) world_from: Option<&'a Slug>,
}

pub(super) fn create(
    studio: &Studio,
    request: &Request,
    new: &NewProject<'_>,
) -> Result<Value, Refusal> {
    let mut result = create_or_replay(studio, request, new)?;
    // Not in the receipt: the studio may have moved since.
    result["deliverables_path"] = studio.absolute(new.slug, DELIVERABLES).into();
    Ok(result)
}

fn create_or_replay(
    studio: &Studio,
    request: &Request,
    new: &NewProject<'_>,
) -> Result<Value, Refusal> {
    let (writable, store, slug) = (studio.writable()?, &studio.store, new.slug);
    let taken = store.is_taken(slug)?;
    if taken {
        match store.begin(writable, slug, request).map(|existing| existing.replay()) {
            Ok(Some(result)) => return Ok(result),
            Err(refusal) if matches!(refusal.code, Code::Busy | Code::Io) => return Err(refusal),
            _ => {}
        }
    }
    let permit = documents::create(slug, taken)?;

    let manifest = Manifest {
        format: Format,
        slug: slug.to_string(),
        title: new.title.trim().to_owned(),
        created: clock::now(),
        stage: Stage::Brief,
        target_kind: new.target_kind,
        extra: Extra::new(),
    };
    let budget = Budget::new(studio.settings.currency.clone(), studio.settings.default_cap);
    let mut sections = vec![
        (Section::Project, records::encode(&manifest)?),
        (Section::Budget, records::encode(&budget)?),
        (Section::Brief, new.brief.into()),
    ];
    let mut result = json!({"slug": slug, "sha256": hash::of(new.brief)});
    if let Some(source) = new.world_from {
        let source = store.read(source)?;
        result["copied"] = json!({});
        for section in Section::WORLD {
            if let Some(content) = source.content(section)? {
                result["copied"][section.to_string()] = json!(content.digest);
                sections.push((section, content.bytes.clone()));
            }
        }
    }
    store.create((writable, permit), (slug, request), sections, result)
}
