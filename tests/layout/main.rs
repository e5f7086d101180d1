//! Imports in the shipped source point one way.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "these tests read the source by path")]

mod circles;
mod imports;
mod modules;

use std::path::Path;

use modules::Modules;

const CORE: &str = "server/studio/src/lib.rs";
const SERVER: &str = "server/src/main.rs";
const CRATES: [&str; 4] = ["policy/src/lib.rs", "sandbox/src/lib.rs", CORE, SERVER];

fn read_crate(root: &str) -> Modules {
    modules::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root))
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut report = String::new();
    for root in CRATES {
        let imports = imports::between_siblings(&read_crate(root));
        assert!(!imports.is_empty(), "no import was found in {root}");
        for circle in circles::find(&imports) {
            report += &format!("\n{root}: {} -> {}", circle.join(" -> "), circle[0]);
            for (from, to) in circle.iter().zip(circle.iter().cycle().skip(1)) {
                report += &format!("\n    {}", imports[*from][*to]);
            }
        }
    }
    assert!(report.is_empty(), "import circles:{report}");
}

/// The owner's operations and gates, such as raising a cap, have names that start with `owner_`.
#[test]
fn no_mcp_module_names_an_operation_of_the_owner() {
    let named_in = |top: &str| -> Vec<String> {
        let modules = read_crate(SERVER).into_iter();
        let inside = modules.filter(|(path, _)| path.first().is_some_and(|first| first == top));
        let names = inside.flat_map(|(_, module)| module.names);
        names
            .filter(|name| {
                name.starts_with("owner_") || name.starts_with("Owner") || name == "CommandLine"
            })
            .collect()
    };
    assert!(named_in("cli").contains(&"owner_set_cap".into()));
    assert_eq!(named_in("mcp"), [""; 0]);
}

#[test]
fn the_store_knows_no_request_and_no_reply() {
    let mut modules = read_crate(CORE);
    modules.retain(|path, _| path.first().is_some_and(|top| top == "store"));
    assert!(!modules.is_empty());
    let mut found = Vec::new();
    for (path, module) in &modules {
        let banned = ["Request", "reply"].into_iter().filter(|name| module.names.contains(*name));
        found.extend(banned.map(|name| format!("{} names `{name}`", path.join("::"))));
    }
    assert_eq!(found, [""; 0]);
}
