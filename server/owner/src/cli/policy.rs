//! `policy`: prints the tables that this binary enforces, from the constants that it enforces.

use hermes_studio_core::limits;
use hermes_studio_policy::confine::areas::{self, Layers, Purpose, Right, STRICT_LANDLOCK_ABI};
use hermes_studio_policy::confine::inboxes::{self, InboxGrant};
use hermes_studio_policy::confine::syscalls::{ALLOWED, REFUSED, When};
use hermes_studio_policy::{Access, Keyword, Role, Section};
use serde_json::{Value, json};

use super::failure::{Failure, print};
use super::table::{cell, table};
use super::terminal::print_json;

#[derive(clap::Args)]
pub(super) struct Policy {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

impl Policy {
    pub(super) fn run(self) -> Result<(), Failure> {
        let policy = policy();
        if self.json { print_json(&policy) } else { print(tables(&policy).trim_end()) }
    }
}

fn policy() -> Value {
    let rules = |access, seccomp| {
        let landlock_abi = Some(STRICT_LANDLOCK_ABI);
        areas::rules(
            Purpose::Work(access),
            Layers { linux: true, landlock_abi, seccomp, openat2: true },
        )
    };
    let rights = |folder: &str, access, seccomp| -> Vec<_> {
        let nearest = rules(access, seccomp).into_iter().rfind(|(at, _)| folder.starts_with(at));
        nearest.iter().flat_map(|(_, rights)| *rights).copied().map(right_name).collect()
    };
    let areas = rules(Access::ReadWrite, true).into_iter().map(|(folder, _)| {
        json!({
            "folder": folder,
            "rights": rights(folder, Access::ReadWrite, true),
            "without_seccomp": rights(folder, Access::ReadWrite, false),
            "read_only": rights(folder, Access::ReadOnly, true),
        })
    });
    let inbox_rights = inboxes::GRANTS.iter().map(|grant| match grant {
        InboxGrant::ReadByName => "read_by_name",
    });
    let allowed = ALLOWED.iter().map(|row| {
        let tests: Vec<_> = row.tests.iter().map(|test| test.says).collect();
        json!({"name": row.name, "when": when_name(row.when), "only_with": tests, "reason": row.reason})
    });
    let refused = REFUSED.iter().map(|(name, reason)| json!({"name": name, "reason": reason}));
    let sections = Section::ALL.iter().map(|&section| {
        json!({
            "name": section.name(),
            "file": section.path(),
            "agent_saves": section.is_document(),
            "delivered": section.role() == Role::Delivered,
            "in_package": section.in_package(),
        })
    });
    let limits = limits::LISTED.iter().map(|(name, value)| json!({"name": name, "value": value}));
    json!({
        "strict_landlock_abi": STRICT_LANDLOCK_ABI,
        "areas": Value::from_iter(areas),
        "inboxes": {"rights": Value::from_iter(inbox_rights), "reason": inboxes::REASON},
        "allowed_syscalls": Value::from_iter(allowed),
        "refused_syscalls": Value::from_iter(refused),
        "sections": Value::from_iter(sections),
        "limits": Value::from_iter(limits),
    })
}

fn tables(policy: &Value) -> String {
    [
        "### Areas\n\nLandlock denies every port, and every other folder but the inboxes. The history, `.hermes/versions`, has only the rights of `.hermes`: `add` can change nothing that is there.\n".into(),
        table_of(&policy["areas"], ["folder", "rights", "without_seccomp", "read_only"]),
        "### Inboxes\n\nEach folder that `--inbox` names has these rights.\n".into(),
        table_of(&json!([policy["inboxes"]]), ["rights", "reason"]),
        "### Allowed system calls\n\nA call that is in neither this table nor the next kills the process.\n".into(),
        table_of(&policy["allowed_syscalls"], ["name", "when", "only_with", "reason"]),
        "### Refused system calls\n\nThese fail with ENOSYS whenever they are not allowed.\n".into(),
        table_of(&policy["refused_syscalls"], ["name", "reason"]),
        "### Sections\n".into(),
        table_of(&policy["sections"], ["name", "file", "agent_saves", "delivered", "in_package"]),
        "### Limits\n".into(),
        table_of(&policy["limits"], ["name", "value"]),
    ]
    .join("\n")
}

fn table_of<const N: usize>(rows: &Value, fields: [&str; N]) -> String {
    let rows = rows.as_array().into_iter().flatten();
    table(fields, rows.map(|row| fields.map(|field| cell(&row[field]))))
}

fn right_name(right: Right) -> &'static str {
    match right {
        Right::Read => "read",
        Right::Add => "add",
        Right::Write => "write",
        Right::MoveSpecial => "move_special",
    }
}

fn when_name(when: When) -> &'static str {
    match when {
        When::Always => "always",
        When::Writing => "writing",
        When::Openat2 => "with_openat2",
        When::NoOpenat2 => "without_openat2",
        When::Starting => "until_sealed",
    }
}
