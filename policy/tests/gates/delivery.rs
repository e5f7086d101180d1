//! The structural check, and the gates for packaging and withdrawing.

use hermes_studio_policy::delivery::{self, Deliverable, Report};
use hermes_studio_policy::files::{self, Flaw};
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Change, Code, Finding, Keyword};

use crate::{allowed, codes, conflicts, digest, fresh, refused, stale};

const README: &str = "deliverables/README.md";
const PROMPTS: &str = "deliverables/video-prompts.md";

fn file(path: &str, bytes: u64) -> Deliverable<'_> {
    Deliverable { path, bytes, has_content: bytes > 0, flaw: None }
}

fn check(files: &[Deliverable<'_>]) -> Report {
    delivery::check(files, "Бриф", "", false)
}

fn blockers(paths: &[&str]) -> Vec<&'static str> {
    codes(&check(&Vec::from_iter(paths.iter().map(|path| file(path, 1)))).blockers)
}

#[test]
fn a_delivery_needs_a_brief_and_something_besides_the_readme() {
    assert_eq!(
        codes(&delivery::check(&[], " \n", "", false).blockers),
        ["brief_missing", "no_deliverables"]
    );
    assert_eq!(codes(&check(&[file(README, 9), file("a.txt", 0)]).blockers), ["no_deliverables"]);
    assert!(blockers(&[README, "a.txt"]).is_empty());
}

#[test]
fn a_delivery_has_at_most_300_files_and_100_mib() {
    let names: Vec<_> = (0..301).map(|number| format!("{number}.png")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    assert!(blockers(&names[1..]).is_empty());
    assert_eq!(blockers(&names), ["too_many_files"]);
    let total =
        |last| codes(&check(&[file("a.png", (100 << 20) - 1), file("b.png", last)]).blockers);
    assert!(total(1).is_empty());
    assert_eq!([total(2), total(u64::MAX)], [["total_too_large"]; 2]);
}

#[test]
fn a_flawed_file_is_named_with_its_flaw() {
    let words = [
        "symbolic link",
        "hard link",
        "not a plain file",
        "mount",
        "33554432",
        "16 folders",
        "permissions",
    ];
    assert_eq!(Flaw::ALL.len(), words.len());
    for (&flaw, words) in Flaw::ALL.iter().zip(words) {
        let report = check(&[Deliverable { flaw: Some(flaw), ..file("кадр.png", 1) }]);
        assert_eq!(codes(&report.blockers), [flaw.name()]);
        let message = &report.blockers[0].message;
        assert!(message.contains("кадр.png") && message.contains(words), "{message}");
    }
}

#[test]
fn the_formats_are_known_in_any_letter_case() {
    let stills = "md txt json csv srt vtt pdf docx pptx xlsx png jpg jpeg webp gif avif heic tif tiff svg psd mp3 wav flac m4a ogg";
    for (formats, is_video) in [(stills, false), ("mp4 mov m4v webm mkv", true)] {
        for format in format!("{formats} {}", formats.to_uppercase()).split(' ') {
            let report = check(&[file(&format!("кадры/сцена 1.{format}"), 1)]);
            assert_eq!((report.blockers, report.video_generated), (vec![], is_video));
        }
    }
    for name in ["a.exe", "a.png.sh", "png", "a.png/b", "a.html", "a.zip"] {
        assert_eq!(blockers(&[name]), ["unknown_format"], "{name}");
    }
}

#[test]
fn a_name_must_unpack_safely_everywhere() {
    let with = |c| format!("a{c}b.png");
    let forbidden =
        "\\:*?\"<>|\n\0\u{7f}\u{fffd}\u{202a}\u{202e}\u{2066}\u{2069}".chars().map(with);
    let others = [
        "../a.png",
        "/a.png",
        "a//b.png",
        "a./b.png",
        "a /b.png",
        "CON.png",
        "prn.a.png",
        "aux/a.png",
        "nul .png",
        "com1.png",
        "LPT9.png",
    ];
    for name in forbidden.chain(others.map(String::from)).chain(["a".repeat(252) + ".png"]) {
        assert_eq!(blockers(&[&name]), ["unsafe_name"], "{name:?}");
    }
    for name in ["console.png", "com.png", "com10.png", "日落 🎬.png", &("a".repeat(251) + ".png")]
    {
        assert!(blockers(&[name]).is_empty(), "{name}");
    }
    assert_eq!(blockers(&[".env.txt", ".git/a.txt"]), ["hidden_file"; 2]);
}

#[test]
fn names_collide_by_case_or_unicode_form() {
    for pair in [
        ["a.png", "A.PNG"],
        ["й.png", "и\u{306}.png"],
        ["a.png", "a.png"],
        ["ß.png", "SS.png"],
        ["x/a.png", "X/b.png"],
        ["a.png", "A.png/b.png"],
        ["a.png/b.png", "a.png"],
        ["a.png", "a.png/b.png"],
    ] {
        assert_eq!(blockers(&pair), ["name_collision"], "{pair:?}");
    }
    assert!(blockers(&["x/a.png", "x/b.png", "y/a.png", "x/y/a.png", "и.png", "й.png"]).is_empty());
}

#[test]
fn litter_is_what_file_managers_leave_and_nothing_else() {
    assert!(
        [".DS_Store", "._a.png", "Icon\r", "thumbs.db", "Desktop.ini"]
            .into_iter()
            .all(files::is_litter)
    );
    assert!(![".env", "Icon", "_a.png", "a._b"].into_iter().any(files::is_litter));
}

#[test]
fn a_prompt_only_project_says_so_in_its_brief_and_its_readme() {
    let silent = "Бриф";
    for (files, for_video) in
        [(vec![file(PROMPTS, 1)], false), (vec![file("a.txt", 1), file("empty.mp4", 0)], true)]
    {
        let check = |brief, readme| delivery::check(&files, brief, readme, for_video);
        for notice in ["NO VIDEO\r\nwas generated.", "(видео не создавалось)", "本项目未生成视频。"]
        {
            let report = check(notice, notice);
            assert!(
                report.blockers.is_empty() && report.warnings.is_empty() && !report.video_generated
            );
            for (report, kind) in
                [(check(silent, notice), "`brief`"), (check(notice, ""), "`delivery_readme`")]
            {
                assert_eq!(codes(&report.blockers), ["video_notice_missing"]);
                let message = &report.blockers[0].message;
                assert!(message.contains(kind) && message.contains("No video was generated"));
            }
        }
    }
}

#[test]
fn a_real_video_needs_no_notice_and_one_beside_it_warns() {
    let report = delivery::check(
        &[file(PROMPTS, 1), file("a.mp4", 1)],
        "Бриф",
        "Видео не создавалось",
        true,
    );
    assert!(report.blockers.is_empty() && report.video_generated);
    assert_eq!(codes(&report.warnings), ["video_notice_beside_video"]);
}

#[test]
fn a_package_needs_the_stage_its_gate_and_the_check() {
    let one = |code| vec![Finding::new(code, "Closed.")];
    let closed = |stage, structure, gate| {
        codes(
            &refused(
                delivery::package(stage, structure, gate, fresh()),
                Code::NotReady,
                "cannot be packaged",
            )
            .blockers,
        )
    };
    assert_eq!(
        allowed(delivery::package(Stage::Ready, vec![], vec![], fresh()).unwrap()),
        [Change::Export]
    );
    assert_eq!(closed(Stage::Archived, vec![], vec![]), ["stage_not_ready"]);
    assert_eq!(closed(Stage::Ready, one("symlink"), vec![]), ["symlink"]);
    assert_eq!(closed(Stage::Ready, vec![], one("qa_stale")), ["qa_stale"]);
    assert_eq!(
        closed(Stage::Review, one("symlink"), one("qa_stale")),
        ["qa_stale", "stage_not_ready", "symlink"]
    );
    conflicts(delivery::package(Stage::Review, vec![], vec![], stale()));
}

#[test]
fn only_judged_bytes_are_packed_and_only_under_their_own_name() {
    let judged = vec![("a".to_owned(), digest(1)), ("b".to_owned(), digest(2))];
    assert_eq!(delivery::check_packed(&judged, "b", digest(2)), Ok(()));
    for (name, byte) in [("a", 2), ("a", 3), ("c", 1)] {
        refused(
            delivery::check_packed(&judged, name, digest(byte)),
            Code::NotReady,
            "changed after the QA",
        );
    }
}

#[test]
fn a_move_overwrites_nothing() {
    assert_eq!(allowed(delivery::relocate("a.png", false, fresh()).unwrap()), [Change::Move]);
    refused(delivery::relocate("a.png", true, fresh()), Code::AlreadyExists, "a.png");
    conflicts(delivery::relocate("a.png", false, stale()));
}
