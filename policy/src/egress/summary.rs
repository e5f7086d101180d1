//! What `qa.md` may say of a QA. It goes into the package, so it never holds a `source_ref`.

use crate::egress::notice::VideoNotice;
use crate::egress::qa::{Answer, Check, Outcome};
use crate::prelude::*;

/// All that the writer of `qa.md` is given. Each text is already escaped for Markdown.
#[derive(Debug)]
pub struct QaSummary {
    pub language: Language,
    pub title: String,
    pub recorded: String,
    pub passed: bool,
    pub provenance: Provenance,
    pub authority: Authority,
    /// False for a QA that the first release recorded, whose package must not change.
    pub states_authority: bool,
    /// See [`QaRecord::discreet`].
    pub discreet: bool,
    pub video_generated: bool,
    pub video_notice: Option<VideoNotice>,
    /// Each with its evidence.
    pub checks: Vec<(Check, Outcome, String)>,
    pub limitations: Vec<String>,
    /// With its date, if the owner approved exactly these files.
    pub approval: Option<(Authority, String)>,
}

impl QaSummary {
    pub(crate) fn of(title: &str, record: &QaRecord, approval: Option<&Approval>) -> Self {
        let check = |(check, it): (&Check, &Answer)| (*check, it.status, escape(&it.evidence));
        Self {
            language: record.language,
            title: escape(title),
            recorded: escape(&record.recorded),
            passed: qa::passed(&record.checks),
            provenance: record.reviewer.provenance,
            authority: record.authority(),
            states_authority: record.authority.is_some(),
            discreet: record.discreet,
            video_generated: record.video_generated,
            video_notice: record.video_notice,
            checks: record.checks.iter().map(check).collect(),
            limitations: record.limitations.iter().map(|text| escape(text)).collect(),
            approval: approval.map(|it| (it.authority, escape(&it.recorded))),
        }
    }
}

/// Makes text one line that Markdown shows as it is: it can add no heading, link, image or HTML.
fn escape(text: &str) -> String {
    let mut line = String::new();
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    for c in words.collect::<Vec<_>>().join(" ").chars() {
        if "\\<[*`&".contains(c) || (line.is_empty() && "#>-+~=_|".contains(c)) {
            line.push('\\');
        }
        line.push(c);
    }
    line
}
