//! The shots of a project: the parts of its prompt documents, which takes are bound to.

use std::collections::HashSet;

use crate::prelude::*;
use crate::takes::Take;
use crate::text::heading;
use crate::text::lines::lines;
use crate::text::outline::{Heading, outline};
use crate::{hash, search};

const DOCUMENTS: [Section; 2] = [Section::VideoPrompts, Section::ImagePrompts];
/// The most headings that a refusal names.
const NAMED: usize = 60;

pub(crate) struct Shot {
    pub(crate) document: Section,
    /// The hash of the whole document.
    pub(crate) version: Digest,
    /// Its heading. A document without headings is one shot, called by its kind.
    pub(crate) title: String,
    /// The heading and all that is under it.
    pub(crate) text: String,
    pub(crate) prompt_sha256: Digest,
    has_parts: bool,
    /// Whether it is the title of the whole document, for which no new take is made.
    is_title: bool,
}

/// The shots of both documents, in order.
pub(crate) struct Shots(pub(crate) Vec<Shot>);

impl Shots {
    pub(crate) fn of(project: &impl Facts) -> Result<Self> {
        let mut all = Vec::new();
        for document in DOCUMENTS {
            if let Some((text, version)) = project.text(document)?.zip(project.sha256(document)?) {
                all.extend(Self::in_text(document, version, &text).0);
            }
        }
        Ok(Self(all))
    }

    pub(crate) fn in_text(document: Section, version: Digest, text: &str) -> Self {
        let shot = |title: &str, text: &str, heading_lines, has_parts| {
            let (title, prompt_sha256) = (title.into(), prompt_hash(text, heading_lines));
            let is_title = false;
            Shot { document, version, title, text: text.into(), prompt_sha256, has_parts, is_title }
        };
        let headings = outline(text);
        if headings.is_empty() && !text.trim().is_empty() {
            return Self(vec![shot(document.name(), text, 0, false)]);
        }
        let shots = headings.iter().enumerate().map(|(at, heading)| {
            let has_parts = headings.get(at + 1).is_some_and(|next| next.level > heading.level);
            let is_title = at == 0 && has_title(&headings);
            Shot { is_title, ..shot(&heading.title, &text[heading.bytes.clone()], 1, has_parts) }
        });
        Self(shots.collect())
    }

    /// The position of the one shot that a caller means. `video_prompts: Shot 1` looks in one
    /// document only.
    pub(crate) fn find(&self, wanted: Option<&str>) -> Result<usize> {
        let split = wanted.and_then(|wanted| wanted.split_once(':'));
        let split = split.and_then(|(kind, rest)| Some((Section::parse(kind.trim())?, rest)));
        let found = match (split, wanted) {
            (Some((document, rest)), _) => self.matching(Some(document), rest),
            (None, Some(wanted)) => self.matching(None, wanted),
            (None, None) => (0..self.0.len()).filter(|at| !self.0[*at].has_parts).collect(),
        };
        let (code, cause) = match (&found[..], wanted) {
            ([only], _) => return Ok(*only),
            _ if self.0.is_empty() => {
                let message = "A take needs its prompt, and the project has none.";
                let hint =
                    "Save `video_prompts` or `image_prompts` first, with a heading for each shot.";
                return Err(Refusal::new(Code::NotFound, message, hint));
            }
            ([], Some(wanted)) => (Code::NotFound, format!("There is no shot `{wanted:.200}`")),
            (_, Some(wanted)) => {
                (Code::InvalidArgument, format!("`{wanted:.200}` fits several shots"))
            }
            (_, None) => (Code::InvalidArgument, "`shot` is missing, and there are several".into()),
        };
        let has_both = self.0.iter().any(|shot| shot.document != self.0[0].document);
        let names =
            self.0.iter().filter(|shot| !shot.is_title).take(NAMED).map(|shot| match has_both {
                true => format!("`{}: {:.200}`", shot.document, shot.title),
                false => format!("`{:.200}`", shot.title),
            });
        let names = names.chain((self.0.len() > NAMED).then(|| "and more".into()));
        let message = format!("{cause}. The headings are {}.", Vec::from_iter(names).join(", "));
        let hint =
            "Nothing was stored. Pass one whole heading as `shot`. If two are equal, rename one.";
        Err(Refusal::new(code, message, hint))
    }

    /// For each take, the position of its shot, if that is still there. A shot is known by its text,
    /// so that it can be renumbered. A take of an earlier text goes with the others of its series, or
    /// else by its heading, unless another series is there.
    pub(crate) fn of_takes(&self, takes: &[Take]) -> Vec<Option<usize>> {
        let mut places = Vec::from_iter(takes.iter().map(|take| self.with_prompt(take)));
        let mut taken: HashSet<_> = places.iter().flatten().copied().collect();
        let placed = takes.iter().zip(&places).filter(|(_, place)| place.is_some());
        let mut series: HashMap<_, _> = placed.map(|(take, at)| (take.series(), *at)).collect();
        for (take, place) in takes.iter().zip(&mut places).rev().filter(|it| it.1.is_none()) {
            let by_heading = || self.with_heading(take).filter(|at| taken.insert(*at));
            *place = *series.entry(take.series()).or_insert_with(by_heading);
        }
        places
    }

    /// The shot that has the take's text. Of several, the one with its heading is preferred.
    pub(crate) fn with_prompt(&self, take: &Take) -> Option<usize> {
        let is_same =
            |it: &Shot| (it.document, it.prompt_sha256) == (take.document, take.prompt_sha256);
        let titled = self.0.iter().position(|it| is_same(it) && it.title == take.shot);
        titled.or_else(|| self.0.iter().position(is_same))
    }

    /// The shot that has the take's heading, or else the only one that has its end or its start.
    fn with_heading(&self, take: &Take) -> Option<usize> {
        let own = || (0..self.0.len()).filter(|at| self.0[*at].document == take.document);
        let only = |found: Vec<usize>| found.first().copied().filter(|_| found.len() == 1);
        let end = |title: &str| title[label(title).len()..].trim().to_owned();
        let its_end = end(&take.shot);
        let ends_so = |at: &usize| {
            its_end.contains(char::is_alphabetic) && end(&self.0[*at].title) == its_end
        };
        let titled = own().find(|at| self.0[*at].title == take.shot);
        titled
            .or_else(|| only(own().filter(ends_so).collect()))
            .or_else(|| only(self.matching(Some(take.document), label(&take.shot))))
    }

    fn matching(&self, document: Option<Section>, wanted: &str) -> Vec<usize> {
        let shots = self.0.iter().enumerate().filter(|(_, shot)| !shot.is_title);
        let shots = shots.filter(|(_, shot)| document.is_none_or(|it| it == shot.document));
        heading::matching(shots.map(|(at, shot)| (at, search::fold(&shot.title))), wanted)
    }
}

/// Whether the first heading is a title over all the others. `# Shot 1` over `## Prompt` is not.
fn has_title(headings: &[Heading]) -> bool {
    let is_numbered = |it: &Heading| it.title.contains(char::is_numeric);
    matches!(headings, [first, rest @ ..] if first.level == 1
        && !rest.is_empty()
        && rest.iter().all(|it| it.level > 1)
        && (!is_numbered(first) || rest.iter().any(is_numbered)))
}

/// The start of a heading, such as "Shot 2" in "Shot 2: the cup".
pub(crate) fn label(title: &str) -> &str {
    let start = title.split([':', '.', ',', '(', '|', '—', '–']).next().unwrap_or_default();
    start.split(" - ").next().unwrap_or_default()
}

/// The hash of a shot's own words. Its heading does not count, nor does what changes with its
/// neighbours or with the editor: line ends, blank lines and horizontal rules.
fn prompt_hash(text: &str, heading_lines: usize) -> Digest {
    let is_rule = |line: &str| line.chars().all(|c| "-=*_ ".contains(c));
    let words = Vec::from_iter(lines(text).map(|(_, line)| line.trim()).filter(|it| !is_rule(it)));
    // A heading with nothing under it is the prompt itself.
    let under = words.get(heading_lines..).filter(|under| !under.is_empty());
    hash::of(under.unwrap_or(&words).join("\n"))
}
