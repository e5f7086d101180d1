//! `verify`, on real packages and on every way of altering one.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use hermes_studio_owner::verify::verify_package;
use serde_json::{Value, json};

use crate::archive::{self, Entry};
use crate::common::{TempStudio, cycle};
use crate::{Finished, binary, column, run};

const PROMPTS: &str = "deliverables/video-prompts.md";

struct Package {
    studio: TempStudio,
    path: PathBuf,
    entries: Vec<Entry>,
    comment: Vec<u8>,
}

impl Package {
    fn new() -> Self {
        let studio = TempStudio::new();
        let path = cycle::whole_cycle(&mut studio.serve(), "one");
        let files = cycle::unpack(&path);
        let comment = format!("SHA256SUMS {}", cycle::sha256(&files["SHA256SUMS"])).into();
        let entries = files.iter().map(|(name, bytes)| Entry::new(name, bytes)).collect();
        Self { studio, path, entries, comment }
    }

    fn verify(&self, name: &str, bytes: &[u8]) -> Finished {
        self.studio.write(name, bytes);
        run(binary().args(["verify", "--json"]).arg(self.studio.path(name)))
    }

    fn altered(&self, alter: impl FnOnce(&mut Vec<Entry>)) -> Vec<u8> {
        let mut entries = self.entries.clone();
        alter(&mut entries);
        archive::write(&entries, &self.comment)
    }

    /// Asserts exactly these problems, the first of which names `subject`.
    #[track_caller]
    fn assert_problems(&self, bytes: &[u8], codes: &[&str], subject: &str) {
        let ran = self.verify("copy.zip", bytes);
        let problems = &ran.json()["problems"];
        assert_eq!((ran.code, &column(problems, "code")[..]), (Some(1), codes), "{problems}");
        assert!(column(problems, "message")[0].contains(subject), "{problems}");
    }
}

fn named<'a>(entries: &'a mut [Entry], name: &str) -> &'a mut Entry {
    entries.iter_mut().find(|entry| entry.name == name.as_bytes()).unwrap()
}

/// Adds a file as a forger would: to the list of hashes too.
fn add_listed(entries: &mut Vec<Entry>, name: &str, bytes: &[u8]) {
    let sums = named(entries, "SHA256SUMS");
    let line = format!("{}  {name}\n", cycle::sha256(bytes));
    *sums = Entry::new("SHA256SUMS", [&sums.data, line.as_bytes()].concat());
    entries.push(Entry::new(name, bytes));
}

#[test]
fn a_real_package_passes_with_no_studio() {
    let package = Package::new();
    let shown = run(binary().arg("verify").arg(&package.path).env_clear()).ok();
    assert!(
        shown.contains("Маяк (mayak)")
            && shown.contains("not an independent")
            && shown.contains(PROMPTS)
    );
    let bytes = fs::read(&package.path).unwrap();
    let report = package.verify("renamed.zip", &bytes).json();
    assert_eq!((&report["passed"], &report["warnings"]), (&json!(true), &json!([])));
    assert_eq!(report["sha256"], cycle::sha256(&bytes));
    // The control of the tests below: their writer alone causes no problem.
    package.verify("copy.zip", &package.altered(|_| {})).ok();
}

#[test]
fn changed_missing_extra_and_duplicate_files_are_named() {
    let package = Package::new();
    let assert_problems = |alter: &dyn Fn(&mut Vec<Entry>), codes: &[&str], subject| {
        package.assert_problems(&package.altered(alter), codes, subject)
    };
    assert_problems(
        &|all| *named(all, PROMPTS) = Entry::new(PROMPTS, "Другое"),
        &["changed"],
        PROMPTS,
    );
    assert_problems(&|all| named(all, PROMPTS).data[0] ^= 1, &["damaged", "changed"], PROMPTS);
    assert_problems(&|all| named(all, PROMPTS).crc ^= 1, &["damaged"], PROMPTS);
    assert_problems(&|all| all.retain(|entry| entry.name != b"qa.md"), &["missing"], "qa.md");
    assert_problems(
        &|all| all.retain(|entry| entry.name != b"SHA256SUMS"),
        &["missing"],
        "SHA256SUMS",
    );
    assert_problems(
        &|all| all.push(Entry::new("deliverables/new.txt", "x")),
        &["extra"],
        "new.txt",
    );
    assert_problems(&|all| all.push(Entry::new("empty/", "")), &["extra"], "empty/");
    assert_problems(&|all| all.push(Entry::new(PROMPTS, cycle::PROMPTS)), &["duplicate"], PROMPTS);
    assert_problems(
        &|all| all.insert(0, Entry::new(PROMPTS, "Первое")),
        &["duplicate", "changed"],
        PROMPTS,
    );
    assert_problems(
        &|all| all.push(Entry::new("BRIEF.md", "x")),
        &["duplicate", "extra"],
        "BRIEF.md",
    );
    assert_problems(
        &|all| add_listed(all, "deliverables/new.txt", b"x"),
        &["changed"],
        "SHA256SUMS",
    );
}

#[test]
fn a_forged_list_cannot_vouch_for_what_no_package_holds() {
    let mut package = Package::new();
    package.comment.clear();
    for (name, codes) in [
        ("../evil.md", &["unsafe_name", "extra"][..]),
        ("/etc/evil.md", &["unsafe_name", "extra"]),
        ("deliverables/a\\..\\b.md", &["unsafe_name", "extra"]),
        ("deliverables/run.exe", &["extra"]),
        ("costs.json", &["extra"]),
    ] {
        package.assert_problems(&package.altered(|all| add_listed(all, name, b"x")), codes, name);
    }
    let inside_a_file = package.altered(|all| add_listed(all, "deliverables/README.md/a.md", b"x"));
    package.assert_problems(&inside_a_file, &["duplicate"], "both a file and a folder");
    let twice = package.altered(|all| add_listed(all, PROMPTS, cycle::PROMPTS.as_bytes()));
    package.assert_problems(&twice, &["duplicate", "bad_list"], PROMPTS);

    // With the list and the comment forged too, the hash in the file's name still tells.
    let forged = package.altered(|all| add_listed(all, "deliverables/new.txt", b"x"));
    let name = package.path.file_name().unwrap().to_str().unwrap();
    assert_eq!(
        column(&package.verify(name, &forged).json()["problems"], "code"),
        ["name_mismatch"]
    );
}

#[test]
fn links_false_headers_and_hidden_bytes_are_found() {
    let package = Package::new();
    let assert_problems = |alter: &dyn Fn(&mut Entry), codes: &[&str]| {
        package.assert_problems(&package.altered(|all| alter(named(all, PROMPTS))), codes, PROMPTS)
    };
    assert_problems(&|entry| entry.mode = 0o120_777, &["not_a_plain_file"]);
    assert_problems(&|entry| entry.mode = 0o104_755, &["not_a_plain_file"]);
    assert_problems(&|entry| entry.local_name = Some(b"../evil".into()), &["header_mismatch"]);
    assert_problems(&|entry| entry.comment = b"secret".into(), &["hidden_data"]);
    assert_problems(&|entry| entry.local_extra = b"zz\x06\0secret".into(), &["hidden_data"]);
    assert_problems(&|entry| entry.local_extra = b"up\x09\0\x01crc_evil".into(), &["hidden_data"]);
    assert_problems(&|entry| entry.flags = 1, &["unreadable"]);
    assert_problems(&|entry| entry.method = 12, &["unreadable"]);
    assert_problems(
        &|entry| {
            entry.deflate();
            entry.data.extend(b"secret")
        },
        &["damaged"],
    );

    let whole = package.altered(|_| {});
    package.assert_problems(
        &[b"#!/bin/sh\n", &whole[..]].concat(),
        &["hidden_data"],
        "10 bytes before",
    );
    package.assert_problems(&[&whole[..], b"secret"].concat(), &["hidden_data"], "6 bytes follow");
    package.assert_problems(
        &archive::write(&package.entries, b"secret"),
        &["hidden_data"],
        "comment",
    );
    for place in [0, 3, package.entries.len()] {
        let unlisted = Entry { listed: false, ..Entry::new("x", "y") };
        package.assert_problems(
            &package.altered(|all| all.insert(place, unlisted)),
            &["hidden_data"],
            "32 bytes before",
        );
    }
    // The last record of the directory is made to point at the first entry's data.
    let mut shared = package.altered(|all| all.push(all[0].clone()));
    let record = shared.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    shared[record + 42..record + 46].fill(0);
    package.assert_problems(&shared, &["duplicate", "overlap", "hidden_data"], "SHA256SUMS");
}

#[test]
fn a_deflated_copy_is_read_and_what_changed_in_it_is_named() {
    let mut package = Package::new();
    package.comment.clear();
    let long: Vec<u8> = (0..400_000_u32).map(|n| (n.wrapping_mul(n) >> 9) as u8 & 63).collect();
    add_listed(&mut package.entries, "deliverables/кадры/сцена 1.png", &long);
    let repacked = |alter: &dyn Fn(&mut Vec<Entry>)| {
        package.altered(|all| {
            alter(all);
            all.iter_mut().for_each(Entry::deflate);
        })
    };
    let same =
        package.verify("copy.zip", &repacked(&|all| all.push(Entry::new("deliverables/", ""))));
    assert_eq!(column(&same.json()["warnings"], "code"), ["repacked"]);
    same.ok();
    let change = |all: &mut Vec<Entry>| *named(all, PROMPTS) = Entry::new(PROMPTS, "Другое");
    package.assert_problems(&repacked(&change), &["changed"], PROMPTS);
    let wrapped = repacked(&|all| {
        change(all);
        all.iter_mut().for_each(|entry| drop(entry.name.splice(..0, *b"folder/")));
    });
    package.assert_problems(&wrapped, &["extra", "changed"], "folder/");
}

#[test]
fn an_archive_past_the_limits_is_refused_before_any_entry_is_read() {
    let check = |count: usize, size: u32| {
        let entry = |number| Entry { size, ..Entry::new(format!("{number}.md"), "") };
        let bytes = archive::write(&(0..count).map(entry).collect::<Vec<_>>(), b"");
        let mut read = 0;
        let outcome = verify_package(Cursor::new(bytes), "a.zip", |_| read += 1);
        (outcome.err().map(|refusal| refusal.code.to_string()), read)
    };
    let refused = (Some("too_large".into()), 0);
    assert_eq!((check(304, 0), check(305, 0)), ((None, 304), refused.clone()));
    assert_eq!((check(1, 32 << 20), check(1, (32 << 20) + 1)), ((None, 1), refused.clone()));
    assert_eq!((check(4, 31 << 20), check(4, (31 << 20) + 1)), ((None, 4), refused));

    let package = Package::new();
    let huge = package.studio.path("huge.zip");
    fs::File::create(&huge).unwrap().set_len(200 << 20).unwrap();
    let ran = run(binary().arg("verify").arg(&huge));
    assert!(ran.code == Some(1) && ran.out.contains("nothing was unpacked"), "{}", ran.out);

    // A bomb that lies about its size is inflated no further than it declared.
    let mut bomb = Entry::new("bomb.md", vec![0; 1 << 20]);
    bomb.deflate();
    bomb.size = 10;
    let report = package.verify("copy.zip", &archive::write(&[bomb], b"")).json();
    assert_eq!(report["problems"][0]["code"], "damaged");
    assert_eq!(report["files"][0]["sha256"], cycle::sha256(""));
}

#[test]
fn what_is_no_archive_gets_a_clear_answer() {
    let package = Package::new();
    let whole = fs::read(&package.path).unwrap();
    for bytes in [&b""[..], b"just some text, longer than an end record", &whole[..whole.len() / 2]]
    {
        package.assert_problems(bytes, &["corrupt"], "cut short or is no ZIP");
    }
    nix::unistd::mkfifo(&package.studio.path("fifo"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    for (name, cause) in
        [("absent", "Cannot open"), ("projects", "not a plain file"), ("fifo", "not a plain file")]
    {
        run(binary().arg("verify").arg(package.studio.path(name))).fails(2, cause);
    }
}

#[test]
fn no_changed_byte_causes_a_panic_or_passes_with_other_content() {
    let package = Package::new();
    let deflated = package.altered(|all| all.iter_mut().for_each(Entry::deflate));
    let check = |bytes: &[u8]| {
        verify_package(Cursor::new(bytes), "a.zip", |_| {})
            .map_or(Value::Null, |found| serde_json::json!(found))
    };
    for whole in [fs::read(&package.path).unwrap(), deflated] {
        let sound = check(&whole);
        for at in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[at] ^= [1, 0x80, 0xff][at % 3];
            let report = check(&bytes);
            assert!(report["passed"] != true || report["files"] == sound["files"], "byte {at}");
            assert_ne!(check(&whole[..at])["passed"], true);
        }
    }
}
