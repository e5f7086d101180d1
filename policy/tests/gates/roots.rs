//! Which folders can be a studio's root.

use hermes_studio_policy::confine::areas::command_needs_strict;
use hermes_studio_policy::confine::hermes;
use hermes_studio_policy::confine::location::{Location, Protected};
use hermes_studio_policy::confine::roots::{
    check, check_area, import_overlaps, may_be_mount, user_to_become,
};
use hermes_studio_policy::{Access, Area, Keyword};

fn at(inodes: &[u64]) -> Location {
    Location { existing: inodes.iter().map(|&inode| (1, inode)).collect(), missing: Vec::new() }
}

#[test]
fn the_root_is_neither_the_top_nor_a_home_folder() {
    let check = |root| check(root, Some((1, 2)), &[(1, 7), (3, 8)]);
    assert_eq!(check((1, 2)), Err("the top of the file system"));
    assert_eq!([(1, 7), (3, 8)].map(check), [Err("your home folder"); 2]);
    assert_eq!([(1, 8), (3, 2)].map(check), [Ok(()); 2]);
}

#[test]
fn an_import_never_writes_inside_its_source_by_whatever_path_it_is_named() {
    // The second area is a mount of the folder 8, which lies in 7.
    let areas = [at(&[1, 2, 3, 4]), at(&[1, 2, 3, 8])];
    let overlaps = |source: &[u64]| import_overlaps(&at(source), &at(&[1, 2, 3]), &areas);
    for source in [&[1, 2][..], &[1, 2, 3], &[1, 9, 3], &[1, 2, 3, 4, 5], &[1, 7, 8, 9]] {
        assert!(overlaps(source), "{source:?}");
    }
    assert!(!overlaps(&[1, 2, 6]) && !overlaps(&[1, 2, 3, 6]));
}

#[test]
fn an_area_neither_is_nor_holds_a_protected_folder() {
    let protected = [(Protected::Root, at(&[1, 2, 3])), (Protected::Home, at(&[1, 5, 6]))];
    let check = |mounted| check_area(&at(&[1, 2, 3, mounted]), &protected);
    assert_eq!(check(4), Ok(()));
    assert_eq!(check(6).unwrap_err(), "is your home folder");
    assert_eq!(check(5).unwrap_err(), "holds your home folder");
}

#[test]
fn one_sign_of_a_hermes_home_in_the_store_is_enough() {
    for name in [".env", "auth.json", "profiles"] {
        assert_eq!(hermes::mark_in_store(|mark| mark == name), Some(name));
    }
    assert_eq!(hermes::mark_in_store(|mark| ["versions", "memory"].contains(&mark)), None);
}

#[test]
fn only_the_areas_that_are_never_written_can_be_mounts() {
    let mounts = Vec::from_iter(Area::ALL.iter().copied().filter(|area| may_be_mount(*area)));
    assert_eq!(mounts, [Area::Guidance, Area::Knowledge]);
}

#[test]
fn only_root_becomes_another_user_and_only_one_who_is_not_root() {
    assert_eq!(user_to_become(0, [0, 10_000, 7]), Some(10_000));
    assert_eq!(user_to_become(0, [0, 0]), None);
    assert_eq!(user_to_become(1000, [10_000]), None);
}

#[test]
fn only_a_command_that_writes_needs_the_strict_sandbox() {
    assert!(command_needs_strict(Access::ReadWrite) && !command_needs_strict(Access::ReadOnly));
}
