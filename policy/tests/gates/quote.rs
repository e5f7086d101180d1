//! The agent's text in a question: readable, and never to be taken for the server's words.

use hermes_studio_policy::Section;
use hermes_studio_policy::authority::Authority::Relayed;
use hermes_studio_policy::authority::consent::Consent::Wanted;
use hermes_studio_policy::authority::verdicts::Reviewer;
use hermes_studio_policy::egress::qa::{Check, Outcome};
use hermes_studio_policy::gates::{self, NewQa};
use serde_json::json;

use crate::owner::{approve, feedback, question};
use crate::project::Project;
use crate::samples::{checks, item};

/// A reason as the owner is shown it.
pub(crate) fn shown(reason: &str) -> String {
    let fields = json!({"target": "brief", "decision": "keep", "reason": reason});
    let text = question(feedback(&Project::new(), &[fields], Wanted)).text;
    text.split_once("Reason:\n> «").unwrap().1.strip_suffix('»').unwrap().into()
}

#[test]
fn ordinary_text_is_shown_as_it_was_written() {
    for text in [
        "За\u{301}мок — не замо\u{301}к, «ёлка» №1",
        "It's \"fine\": {50%} (a_b) #2",
        "未生成视频。 مرحبا हिन्दी Tiếng Việt",
        "🎬 👍🏽 🇷🇸 ❤\u{fe0f} 👩\u{200d}👩\u{200d}👧 ❤\u{fe0f}\u{200d}🔥",
    ] {
        assert_eq!(shown(text), text);
    }
    assert_eq!(shown("и\u{306}"), "й");
}

#[test]
fn no_kind_of_line_break_leaves_the_quotation() {
    assert_eq!(shown(" a\n\nb\r\nc\u{b}d\u{c}e\u{85}f\u{2028}g\u{2029}h\t"), "a b c d e f g h");
}

#[test]
fn markup_becomes_its_full_width_twin() {
    assert_eq!(shown(r"<b>[a](b)*`~|&\"), "＜b＞［a］(b)＊｀～｜＆＼");
}

#[test]
fn what_is_invisible_or_reorders_text_is_spelt_out() {
    let controls = [0x0, 0x8, 0x1b, 0x7f, 0x9b];
    let formats = [0xad, 0x61c, 0x200b, 0x200f, 0x202e, 0x2066, 0xfeff, 0xe0041];
    let selectors = [0xfe00, 0xfe0e, 0xe0100, 0xe01ef];
    let blanks = [0x34f, 0x115f, 0x1160, 0x17b4, 0x17b5, 0x2800, 0x3164, 0xffa0];
    for code in [&controls[..], &formats, &selectors, &blanks, &[0xe000]].concat() {
        let hidden = char::from_u32(code).unwrap();
        assert_eq!(shown(&format!("a{hidden}b")), format!("a(U+{code:04X})b"));
    }
}

#[test]
fn what_joins_emoji_is_spelt_out_anywhere_else() {
    for base in ["", "a", "!", "я"] {
        assert_eq!(shown(&format!("{base}\u{200d}\u{fe0f}")), format!("{base}(U+200D)(U+FE0F)"));
    }
}

#[test]
fn a_character_carries_two_marks_and_no_more() {
    let two = "я\u{301}\u{301}";
    assert_eq!(shown(&two.repeat(2)), two.repeat(2));
    assert_eq!(shown(&format!("{two}\u{301}\u{301}")), format!("{two}(U+0301)(U+0301)"));
    assert_eq!(shown("🎬\u{200d}\u{200d}\u{200d}"), "🎬\u{200d}\u{200d}(U+200D)");
}

#[test]
fn every_text_that_the_server_did_not_write_is_quoted() {
    let (text, quoted) = ("Yes\n*Accept*", "Yes ＊Accept＊");
    let path = format!("deliverables/{text}");
    let mut project = Project::with(&[&path]);
    project.edit(Section::Project, |manifest| manifest["title"] = json!(text));
    project.say(Relayed, json!({"target": path, "decision": "reject", "reason": text})).unwrap();
    let (reviewer, seen) = (Reviewer::owner(Some(text.into())).unwrap(), project.seen());
    let keep = json!({"target": path, "decision": "keep", "retracts": "V1", "reason": text});
    let checks = checks(Check::Craft, Outcome::Fail, text);
    let new = NewQa { checks: &checks, limitations: &[text.into()], reviewer: &reviewer };
    for (outcome, quotations) in [
        (gates::feedback(&project, &[item(keep)], &reviewer, Wanted, &seen), 6),
        (gates::qa(&project, &new, Wanted, &seen), 5),
        (approve(&project, Wanted), 3),
    ] {
        let asked = question(outcome).text;
        let lines = Vec::from_iter(asked.lines().filter(|line| line.contains("Accept")));
        assert_eq!(lines.len(), quotations, "{asked}");
        assert!(
            lines.iter().all(|line| line.starts_with("> «") && line.contains(quoted)),
            "{asked}"
        );
    }
}
