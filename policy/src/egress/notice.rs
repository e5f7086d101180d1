//! What a delivery says about a video that it does not hold.

use crate::egress::files::folded;

keywords! {
    /// Why a video project's package has no video file.
    VideoNotice { NotGenerated = "not_generated", DeliveredSeparately = "delivered_separately" }
}

impl VideoNotice {
    /// The sentences that declare it, in English, Russian and Chinese.
    pub fn sentences(self) -> [&'static str; 3] {
        match self {
            Self::NotGenerated => ["No video was generated", "Видео не создавалось", "未生成视频"],
            Self::DeliveredSeparately => {
                ["The video is delivered separately", "Видео передаётся отдельно", "视频单独交付"]
            }
        }
    }

    /// Whether a reader of this Markdown text would see the notice.
    pub(crate) fn is_in(self, text: &str) -> bool {
        // Russian is often typed with `е` for `ё`.
        let plain = |text: &str| folded(text).replace('ё', "е");
        let text = plain(&without_comments(text, |_| false));
        self.sentences().iter().any(|sentence| text.contains(&plain(sentence)))
    }
}

/// The text without its HTML comments. One that starts a line and is never closed hides the rest.
/// `is_code` says whether the text at an offset is shown as code, where nothing is a comment.
pub fn without_comments(text: &str, is_code: impl Fn(usize) -> bool) -> String {
    let (mut visible, mut rest, mut can_close) = (String::new(), text, true);
    while let Some((before, after)) = rest.split_once("<!--") {
        visible += before;
        if is_code(text.len() - after.len() - 1) {
            visible += "<!--";
            rest = after;
            continue;
        }
        let closed = can_close.then(|| after.split_once("-->")).flatten();
        can_close = closed.is_some();
        let starts_line = || {
            matches!(visible.trim_end_matches([' ', '\t']).chars().last(), None | Some('\n' | '\r'))
        };
        rest = match closed {
            Some((_, after)) => after,
            None if starts_line() => "",
            None => {
                visible += "<!--";
                after
            }
        };
    }
    visible + rest
}
