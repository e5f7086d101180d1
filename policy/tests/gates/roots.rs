//! Which folders can be a studio's root.

use std::path::Path;

use hermes_studio_policy::roots::{check, import_overlaps, public_ancestor};

#[test]
fn the_root_is_neither_the_top_nor_a_home_folder() {
    let check = |root| check(root, Some((1, 2)), &[(1, 7), (3, 8)]);
    assert_eq!(check((1, 2)), Err("the top of the file system"));
    assert_eq!([(1, 7), (3, 8)].map(check), [Err("your home folder"); 2]);
    assert_eq!([(1, 8), (3, 2)].map(check), [Ok(()); 2]);
}

#[test]
fn a_folder_that_web_servers_publish_is_noticed_at_or_above_the_root() {
    for (root, public) in [
        ("/var/www/a/studio", Some("/var/www")),
        ("/a/Public_HTML", Some("/a/Public_HTML")),
        ("/a/publications/studio", None),
    ] {
        assert_eq!(public_ancestor(root.as_ref()), public.map(Path::new));
    }
}

#[test]
fn an_import_never_writes_inside_its_source() {
    let overlaps = |source: &str| import_overlaps(source.as_ref(), "/a/studio".as_ref());
    assert_eq!(
        ["/a", "/a/studio", "/a/studio/projects/x", "/a/studio/.hermes"].map(overlaps),
        [true; 4]
    );
    assert_eq!(
        ["/a/old", "/a/stud", "/a/studio/old", "/a/studio/projects-old"].map(overlaps),
        [false; 4]
    );
}
