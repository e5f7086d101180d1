//! Every tool's name, description and arguments.
//!
//! A model may never see anything of ours but this list, so the descriptions
//! teach the cycle. The whole list stays under 12,000 characters.

use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::verdicts::{Decision, Provenance};
use hermes_studio_policy::{Section, TargetKind, Word, qa, tasks};

use super::shape::Shape::{
    Choice, Count, Decimal, Document, Flag, Hash, Kind, List, Name, Object, Text,
};
use super::shape::{Field, Shape};
use super::{Effect, Tool, build};

pub(crate) const TOOLS: [&Tool; 12] =
    [STATUS, SEARCH, GUIDANCE, CREATE, READ, SAVE, TASKS, CONTEXT, REVIEW, STAGE, DELIVERY, BUDGET];

const STATUS: &Tool = &Tool {
    name: "studio_status",
    about: "List the studio's creative projects and their state. Find a slug, then \
            resume with read_project. The cycle: get_guidance(\"start\"), create_project, \
            prompt_context, save_document, review_project qa, set_project_stage ready, \
            project_delivery package. On ok: false, follow error.hint. \
            Pass next_offset as offset for more.",
    effect: Effect::Reads,
    fields: &[
        Field::optional("stage", Choice(words::<Stage>)),
        Field::optional("query", Name).about("Part of a slug or title"),
        OFFSET,
    ],
    selector: None,
    build: build::status,
};

const SEARCH: &Tool = &Tool {
    name: "search_knowledge",
    about: "Search the owner's knowledge base or past projects. Pass plain words in any \
            language as query, or a hit's id to read it whole. The collection \"projects\" is \
            searched only when named.",
    effect: Effect::Reads,
    fields: &[
        Field::optional("query", Name),
        Field::optional("collection", Choice(|| build::COLLECTIONS.map(|(word, _)| word).into())),
        Field::optional("limit", Count).about("Default 5, at most 10"),
        Field::optional("id", Name),
        OFFSET,
    ],
    selector: None,
    build: build::search,
};

pub(crate) const GUIDANCE: &Tool = &Tool {
    name: "get_guidance",
    about: "Read the studio's rules, owner's taste and craft guides. Call it first in a chat \
            with module \"start\". Before writing, read the craft at hand: studio-post, \
            studio-script, studio-image-prompts or studio-video-prompts. studio_status lists \
            all modules.",
    effect: Effect::Reads,
    fields: &[Field::required("module", Name), OFFSET],
    selector: None,
    build: build::guidance,
};

const CREATE: &Tool = &Tool {
    name: "create_project",
    about: "Start a post, script, image or video project from a brief. Returns its slug and \
            deliverables_path, the folder to copy media files into. Next call prompt_context. \
            If the result is video prompts with no video file, the brief and delivery_readme \
            must each say \"No video was generated\", \"Видео не создавалось\" or \"未生成视频\".",
    effect: Effect::Adds,
    fields: &[
        Field::required("title", Name),
        Field::required("brief", Text).about("For whom, the message, deliverables, limits"),
        Field::optional("slug", Name).about("a-z, 0-9, -. Default: from the title"),
        Field::optional("target_kind", TARGET_KIND),
        Field::optional("world_from", Name).about("Slug whose world to copy, for a series"),
    ],
    selector: None,
    build: build::create,
};

const READ: &Tool = &Tool {
    name: "read_project",
    about: "Read a project's overview or one of its documents. The overview (default) has all \
            that resuming needs: hashes, revision, open tasks, verdicts, next_steps. For a long \
            document use view \"outline\", then heading. After a conflict, view \"diff\" with \
            your old sha256 as version shows what changed.",
    effect: Effect::Reads,
    fields: &[
        SLUG,
        Field::optional("section", Choice(|| [vec!["overview"], words::<Section>()].concat()))
            .alias("kind"),
        OFFSET,
        Field::optional("view", Choice(|| vec!["text", "outline", "history", "diff"])),
        Field::optional("version", Hash)
            .about("sha256 of an earlier text")
            .used_by(&["text", "outline", "diff"]),
        Field::optional("heading", Name).used_by(&["text"]),
    ],
    selector: Some("view"),
    build: build::read,
};

const SAVE: &Tool = &Tool {
    name: "save_document",
    about: "Save or edit a project's post, script, prompts or notes. The old text goes to history. Prefer mode edit or append, and never replace from a \
            partial copy. Only post, script, video_prompts, portfolio_case and delivery_readme \
            are packaged. sources is a JSON array of {id, title, url, accessed, tier: A-D, \
            claim, boundary, provenance}. Every write returns revision: pass it on, with no \
            read between writes.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::required("kind", Kind).alias("section"),
        Field::optional("text", Document).used_by(&["replace", "append"]),
        Field::optional("expected_sha256", Hash)
            .about("Needed in every mode if the document exists"),
        Field::optional("mode", Choice(|| vec!["replace", "append", "edit", "restore", "copy"]))
            .about("Default replace"),
        Field::optional(
            "edits",
            List(&Object(&[Field::required("old", Text), Field::required("new", Text)])),
        )
        .about("For edit. Each old must occur exactly once")
        .used_by(&["edit"]),
        Field::optional("version", Hash)
            .about("For restore: sha256 from history")
            .used_by(&["restore"]),
        Field::optional("from_slug", Name).about("For copy").used_by(&["copy"]),
    ],
    selector: Some("mode"),
    build: build::save,
};

const TASKS: &Tool = &Tool {
    name: "project_tasks",
    about: "List, add or update a project's tasks. list is the default. add needs title; set \
            needs id and expected_revision. Use items for several at once, all or none. Tasks \
            are optional, but open ones block the stage ready.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["list", "add", "set"])),
        TASK[0].used_by(ADD_OR_SET),
        TASK[1].used_by(ADD_OR_SET),
        TASK[2].used_by(ADD_OR_SET),
        TASK[3].used_by(ADD_OR_SET),
        TASK[4].used_by(ADD_OR_SET),
        Field::optional("items", List(&Object(&TASK))).used_by(ADD_OR_SET),
        Field::optional("expected_revision", Hash),
        OFFSET,
    ],
    selector: Some("action"),
    build: build::tasks,
};

pub(crate) const CONTEXT: &Tool = &Tool {
    name: "prompt_context",
    about: "Get the brief, canon, feedback and taste before writing. Returns the current draft \
            and hashes too. Keep to the owner's verdicts. What truncated_sections names was \
            cut. Then write the work yourself and call save_document.",
    effect: Effect::Reads,
    fields: &[
        SLUG,
        Field::required("target_kind", TARGET_KIND),
        Field::optional("focus", Name).about("A scene or character to keep from long sections"),
        Field::optional("max_chars", Count),
    ],
    selector: None,
    build: build::context,
};

const REVIEW: &Tool = &Tool {
    name: "review_project",
    about: "Record feedback on a draft, or the final five-check QA. feedback takes items. qa \
            takes checks and limitations; do it last, since any edit makes it stale. Give each \
            check its own concrete evidence; only facts and rights may be not_applicable. Use \
            provenance \"user\" only for the owner's own words, with source_ref.",
    effect: Effect::Adds,
    fields: &[
        SLUG,
        Field::required("action", Choice(|| vec!["feedback", "qa"])),
        Field::required("expected_revision", Hash),
        Field::optional("items", List(&Object(&VERDICT))).used_by(&["feedback"]),
        Field::optional("checks", Object(&CHECKS)).used_by(&["qa"]),
        Field::optional("limitations", List(&Name))
            .about("What you could not check")
            .used_by(&["qa"]),
        Field::optional("provenance", Choice(words::<Provenance>)),
        Field::optional("source_ref", Name).about("A link, or a date and a quote"),
    ],
    selector: Some("action"),
    build: build::review,
};

const STAGE: &Tool = &Tool {
    name: "set_project_stage",
    about: "Move a project to a stage, such as ready or archived. Any order. ready needs a \
            current passing QA and no open task; then package with project_delivery.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::required("stage", Choice(words::<Stage>)),
        Field::required("expected_revision", Hash),
    ],
    selector: None,
    build: build::stage,
};

const DELIVERY: &Tool = &Tool {
    name: "project_delivery",
    about: "Check a project's deliverables, or package them as a ZIP. check (default) lists \
            blockers. package needs the stage ready; give the owner the returned path. withdraw \
            sets target aside and reinstate brings it back. All but check need \
            expected_revision. Nothing is published, sent or deleted.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["check", "package", "withdraw", "reinstate"])),
        Field::optional("expected_revision", Hash),
        Field::optional("target", Name).about(TARGET).used_by(&["withdraw", "reinstate"]),
        OFFSET,
    ],
    selector: Some("action"),
    build: build::delivery,
};

const BUDGET: &Tool = &Tool {
    name: "project_budget",
    about: "See a project's budget, or record money already spent. get is the default. \
            record_fact takes amount and description; lower_cap takes cap; both need \
            expected_revision. It pays for and permits nothing. Only the owner can raise a cap.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["get", "record_fact", "lower_cap"])),
        Field::optional("amount", Decimal).about("Such as 12.50").used_by(&["record_fact"]),
        Field::optional("currency", Name).about("Default: the cap's").used_by(&["record_fact"]),
        Field::optional("description", Name).used_by(&["record_fact"]),
        Field::optional("cap", Decimal).used_by(&["lower_cap"]),
        Field::optional("expected_revision", Hash),
    ],
    selector: Some("action"),
    build: build::budget,
};

const SLUG: Field = Field::required("slug", Name);
const OFFSET: Field = Field::optional("offset", Count);
const TARGET_KIND: Shape = Choice(words::<TargetKind>);
const TARGET: &str = "A document kind or a deliverable's file name";
const ADD_OR_SET: &[&str] = &["add", "set"];

pub(super) const TASK: [Field; 5] = [
    Field::optional("id", Name),
    Field::optional("title", Name),
    Field::optional("status", Choice(words::<tasks::Status>)),
    Field::optional("depends_on", List(&Name)),
    Field::optional("note", Text),
];

const VERDICT: [Field; 5] = [
    Field::optional("target", Name).about(TARGET),
    Field::optional("decision", Choice(words::<Decision>)),
    Field::required("reason", Name),
    Field::optional("standing", Flag).about("Only if the owner said always or never"),
    Field::optional("retracts", Name).about("Id of a verdict that no longer holds"),
];

const ANSWER: Shape = Object(&[
    Field::required("status", Choice(words::<qa::Outcome>)),
    Field::required("evidence", Name),
]);

const CHECKS: [Field; 5] = [
    Field::required("brief_alignment", ANSWER),
    Field::required("facts_and_sources", ANSWER),
    Field::required("rights_and_privacy", ANSWER),
    Field::required("craft", ANSWER),
    Field::required("delivery", ANSWER),
];

fn words<T: Word>() -> Vec<&'static str> {
    T::ALL.iter().map(|word| word.name()).collect()
}
