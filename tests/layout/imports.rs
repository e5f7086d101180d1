//! Works out which modules import which of their siblings.

use std::collections::BTreeMap;

use crate::modules::{Modules, Segments};

/// For each module, the siblings that it imports, each with one example.
pub(crate) type Imports = BTreeMap<String, BTreeMap<String, String>>;

/// How many re-exports are followed. It also ends a `use` that seems to name itself.
const MAX_DEPTH: usize = 6;

/// A module stands for its whole subtree. Using an ancestor or a descendant is not counted.
pub(crate) fn between_siblings(modules: &Modules) -> Imports {
    let mut imports = Imports::new();
    for (user, module) in modules {
        for path in &module.paths {
            let mut passed = Vec::new();
            follow(modules, user, path, MAX_DEPTH, &mut passed);
            for used in passed {
                let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) else {
                    continue;
                };
                let siblings = imports.entry(user[..=fork].join("::")).or_default();
                let example = || format!("{} uses {}", user.join("::"), path.join("::"));
                siblings.entry(used[..=fork].join("::")).or_insert_with(example);
            }
        }
    }
    imports
}

/// Follows a path that is written in `start`, and notes each module that it passes through.
/// Gives the module that the path names, if it names one.
fn follow(
    modules: &Modules,
    start: &Segments,
    path: &[String],
    depth: usize,
    passed: &mut Vec<Segments>,
) -> Option<Segments> {
    let depth = depth.checked_sub(1)?;
    let mut here = start.clone();
    for name in path {
        here = match name.as_str() {
            "crate" => Vec::new(),
            "self" => here,
            "super" => here.split_last()?.1.to_vec(),
            _ => look_up(modules, &here, name, depth, passed)?,
        };
        passed.push(here.clone());
    }
    Some(here)
}

/// Finds a name among a module's children, then its `use` items, then its globs.
fn look_up(
    modules: &Modules,
    here: &Segments,
    name: &String,
    depth: usize,
    passed: &mut Vec<Segments>,
) -> Option<Segments> {
    let child = [here, std::slice::from_ref(name)].concat();
    if modules.contains_key(&child) {
        return Some(child);
    }
    let module = &modules[here];
    if let Some(path) = module.uses.get(name) {
        return follow(modules, here, path, depth, passed);
    }
    module.globs.iter().find_map(|glob| {
        let source = follow(modules, here, glob, depth, &mut Vec::new())?;
        if !modules[&source].names.contains(name) {
            return None;
        }
        passed.push(source.clone());
        follow(modules, &source, std::slice::from_ref(name), depth, passed)
    })
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source = "
        pub use b::Thing as Renamed;
        pub use c::*;
        pub struct Own;
        mod b { pub struct Thing; }
        mod c { pub struct Other; }
        mod renamed { use crate::{Own, Renamed}; }
        mod globbed { use super::Other; }
        mod inline { mod deep { fn f() -> super::super::b::Thing {} } }
        mod in_macro { fn f() { json!({\"a\": crate::c::Other}); } }
        mod nested { mod x { use super::y::Y; } mod y { use super::Parent; } struct Parent; }
        mod unrelated { use crate::Own; fn f(b: u8) { b; } #[cfg(test)] use crate::c::Other; }
        #[cfg(test)] mod tests { use crate::b::Thing; }
        mod compat { use crate::b::Thing; }";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let imports = between_siblings(&crate::modules::read(file.path()));
    let found =
        imports.iter().flat_map(|(from, all)| all.keys().map(move |to| format!("{from} {to}")));
    let expected = ["globbed c", "in_macro c", "inline b", "nested::x nested::y", "renamed b"];
    assert_eq!(Vec::from_iter(found), expected);
}
