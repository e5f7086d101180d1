//! `tests/fixtures/format-1-files` has kept files, a missing deliverable, a document kept as a
//! patch, and the library's history. Every later version must restore it, so it is never written again.

use std::fs;

use crate::common::TempStudio;
use crate::work::Work;

#[test]
fn every_file_comes_back_from_history_alone() {
    let work = Work::on(TempStudio::from_fixture("format-1-files"));
    assert_eq!(work.run(&["status", "p"])["warnings"][0]["code"], "file_missing");
    let mut files = work.files("p");
    files.insert("deliverables/shot.txt".into(), b"Shot\n".into());
    for folder in ["projects/p", ".hermes/library"] {
        fs::remove_dir_all(work.studio.path(folder)).unwrap();
    }
    work.run(&["restore", "p"]);
    work.run(&["restore", "--library"]);
    assert_eq!(work.files("p"), files);
    assert_eq!(work.studio.read(".hermes/library/fog.md"), "Fog comes at dawn.\n");
}
