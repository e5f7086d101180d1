//! Whether a delivery has all its parts: a brief, some work, and a word about a video that it lacks.

use hermes_studio_policy::egress::delivery::{Structure, section_like};
use hermes_studio_policy::egress::files::{Flaw, folded, is_video};
use hermes_studio_policy::egress::notice::VideoNotice;

use crate::comments::without_comments;
use crate::findings::Warning;
use crate::prelude::*;

/// The sentences that declare a notice, in English, Russian and Chinese.
pub(crate) fn sentences(notice: VideoNotice) -> [&'static str; 3] {
    match notice {
        VideoNotice::NotGenerated => {
            ["No video was generated", "Видео не создавалось", "未生成视频"]
        }
        VideoNotice::DeliveredSeparately => {
            ["The video is delivered separately", "Видео передаётся отдельно", "视频单独交付"]
        }
    }
}

/// What is lacking, and warnings of notices that cannot all be true. The README has the last word.
pub fn check(project: &impl Facts) -> Result<(Structure, Vec<Warning>)> {
    let (mut blockers, mut warnings) = (Vec::new(), Vec::new());
    let mut text = |section| match project.text(section) {
        Err(refusal) if refusal.code != Code::Io => {
            blockers.push(Blocker::Unreadable(refusal));
            Ok(String::new())
        }
        text => text.map(Option::unwrap_or_default),
    };
    let (brief, readme) = (text(Section::Brief)?, text(Section::DeliveryReadme)?);
    if brief.trim().is_empty() {
        blockers.push(Blocker::BriefMissing);
    }
    let files = Vec::from_iter(project.inventory()?.deliverables());
    let is_like = |file: &FileInfo, section| section_like(&file.path) == Some(section);
    if !files.iter().any(|it| !is_like(it, Section::DeliveryReadme) && has_content(project, it)) {
        blockers.push(Blocker::NoDeliverables);
    }
    let video_generated = files.iter().any(|it| is_video(&it.path) && has_content(project, it));
    let for_video = project.manifest()?.target_kind == Some(TargetKind::Video)
        || files.iter().any(|it| is_like(it, Section::VideoPrompts));
    let mut declared = Vec::new();
    for (document, text) in [(Section::Brief, brief), (Section::DeliveryReadme, readme)] {
        let notices = notices_in(&text);
        if notices.contains(&VideoNotice::NotGenerated) && video_generated {
            warnings.push(Warning::VideoNoticeBesideVideo { document });
        } else if for_video && notices.is_empty() && !video_generated {
            blockers.push(Blocker::VideoNoticeMissing { document });
        } else {
            declared.extend(notices);
        }
    }
    let video_notice = declared.last().copied();
    if declared.iter().any(|notice| Some(*notice) != video_notice) {
        warnings.push(Warning::VideoNoticesDiffer);
    }
    Ok((Structure { blockers, video_generated, video_notice }, warnings))
}

/// Whether it is a file that holds more than white space.
fn has_content(project: &impl Facts, file: &FileInfo) -> bool {
    let text = Section::at(&file.path).and_then(|kind| project.text(kind).ok()?);
    file.bytes > 0
        && !matches!(file.flaw, Some(Flaw::Symlink | Flaw::Special | Flaw::TooDeep))
        && text.is_none_or(|text| !text.trim().is_empty())
}

/// The notices that are still in this Markdown text once it is packed.
fn notices_in(text: &str) -> Vec<VideoNotice> {
    // Russian is often typed with `е` for `ё`.
    let plain = |text: &str| folded(text).replace('ё', "е");
    let text = plain(&without_comments(text));
    let is_in = |it: &VideoNotice| sentences(*it).iter().any(|said| text.contains(&plain(said)));
    VideoNotice::ALL.iter().copied().filter(is_in).collect()
}
