//! What other programs leave among the deliverables.

use std::path::Path;

use hermes_studio_core::findings::Finding;
use hermes_studio_core::{check, stray};

#[test]
fn stray_files_and_conflict_copies_are_skipped_and_honest_names_are_not() {
    let skips =
        |name, is_folder| stray::is_skipped(&Path::new("deliverables").join(name), is_folder);
    for name in
        "~$бриф.docx .a.md.swp a.md~ .gitkeep a.png:Zone.Identifier #a.md# a.md.sb-1 a:com.apple.x .DS_Store ._a .git .a.md.swm .a.md.Ab12Cd a.md.save.1 a.md.bak1"
            .split(' ')
    {
        assert!(skips(name, false) && !stray::is_conflict_copy(name), "{name}");
    }
    for name in
        "a.sync-conflict-1.md a_LOCAL_123.md a.BASE.1.md a.md.conflict1 a-2026_Conflict.md a-DESKTOP-AB12CD3.md a.conflict2.md"
            .split(' ')
    {
        assert!(skips(name, false) && stray::is_conflict_copy(name), "{name}");
    }
    for name in
        ".env #1.png conflict.md a_LOCAL_.md a_Conflict.md a-DESKTOP-1.png a-DESKTOP-preview.png a_BASE_001.png a_LOCAL_12.png Act-1_Conflict.png .a.secret .a.b.png .a.b.swift"
            .split(' ')
    {
        assert!(!skips(name, false), "{name}");
    }
    assert!(skips(".git", true) && skips(".Trash-1000", true) && !skips("v1.bak", true));
    assert!(!stray::is_skipped("references/take.bak".as_ref(), false));
}

#[test]
fn only_a_conflict_copy_with_work_of_its_own_is_warned_of() {
    let skipped = ["a.sync-conflict-1.md", "a.sync-conflict-1.md~", ".gitkeep"];
    let skipped = skipped.map(|name| format!("deliverables/{name}"));
    let found: Vec<_> = check::conflict_copies(&skipped).map(Finding::from).collect();
    assert!(
        found.len() == 1 && found[0].message.starts_with("\"deliverables/a.sync-conflict-1.md\"")
    );
    assert!(stray::is_skipped("references/.DS_Store".as_ref(), false));
    assert!(!stray::is_skipped("references/a.sync-conflict-1.md".as_ref(), false));
}

#[test]
fn a_stray_file_is_what_file_managers_leave_and_nothing_else() {
    assert!(
        [".DS_Store", "._a.png", "Icon\r", "thumbs.db", "Desktop.ini"]
            .into_iter()
            .all(stray::is_stray)
    );
    assert!(![".env", "Icon", "_a.png", "a._b"].into_iter().any(stray::is_stray));
}
