//! The names that a deliverable may have.

use hermes_studio_policy::egress::delivery::{Structure, structure};

use crate::codes;
use crate::project::Project;

fn check(names: &[&str]) -> Structure {
    let mut project = Project::new();
    names.iter().for_each(|name| project.put(&format!("deliverables/{name}"), "a"));
    structure(&project).unwrap()
}

fn blockers(names: &[&str]) -> Vec<&'static str> {
    codes(&check(names).blockers)
}

#[test]
fn the_formats_are_known_in_any_letter_case() {
    let stills = "md txt json csv srt vtt pdf docx pptx xlsx png jpg jpeg webp gif avif heic tif tiff svg psd mp3 wav flac m4a ogg heif hif jfif jpe markdown oga opus";
    for (formats, is_video) in [(stills, false), ("mp4 mov m4v webm mkv qt", true)] {
        for format in format!("{formats} {}", formats.to_uppercase()).split(' ') {
            let report = check(&[&format!("кадры/сцена 1.{format}")]);
            assert_eq!((codes(&report.blockers), report.video_generated), (vec![], is_video));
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
        "COM¹.png",
        "lpt³ .png",
        "CONIN$.png",
        "conout$/a.png",
    ];
    for name in forbidden.chain(others.map(String::from)).chain(["a".repeat(252) + ".png"]) {
        assert_eq!(blockers(&[&name]), ["unsafe_name"], "{name:?}");
    }
    for name in [
        "console.png",
        "com.png",
        "com10.png",
        "com⁴.png",
        "conin.png",
        "日落 🎬.png",
        &("a".repeat(251) + ".png"),
    ] {
        assert!(blockers(&[name]).is_empty(), "{name}");
    }
    assert_eq!(blockers(&[".env.txt", ".git/a.txt"]), ["hidden_file"; 2]);
}

#[test]
fn names_collide_by_case_or_unicode_form() {
    for pair in [
        ["a.png", "A.PNG"],
        ["й.png", "и\u{306}.png"],
        ["ß.png", "SS.png"],
        ["x/a.png", "X/b.png"],
        ["a.png", "A.png/b.png"],
        ["A.png/b.png", "a.png"],
        ["a.png", "a.png/b.png"],
    ] {
        assert_eq!(blockers(&pair), ["name_collision"], "{pair:?}");
    }
    assert!(blockers(&["x/a.png", "x/b.png", "y/a.png", "x/y/a.png", "и.png", "й.png"]).is_empty());
}
