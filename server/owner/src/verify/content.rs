//! Compares an archive's files with its list of hashes, and with what a package holds.

use std::collections::BTreeMap;

use hermes_studio_core::findings::Finding;
use hermes_studio_core::hash;
use hermes_studio_core::package::{SUMS, comment};
use hermes_studio_policy::egress::files;
use hermes_studio_policy::egress::package::{may_hold, required_files};
use hermes_studio_policy::model::records::Format;
use hermes_studio_policy::{Digest, Section};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{ARCHIVE_FILES, File, Verifier};

impl Verifier {
    /// Checks the files against the list of hashes, and returns the content of `project.json`.
    pub(super) fn check_content(
        &mut self,
        comment: &[u8],
        file_name: &str,
        sha256: Digest,
    ) -> Value {
        self.strip_outer_folder();
        let found = std::mem::take(&mut self.files);
        let file = |name: &str| found.iter().find(|file| file.name == name);
        match file(SUMS) {
            None => self.problem(
                "missing",
                SUMS,
                "is missing, so this is no package or nothing in it can be checked",
            ),
            Some(sums) if sums.digest.is_some() => {
                self.check_comment(comment, &sums.bytes);
                let listed = self.parse_list(&sums.bytes);
                self.compare(&found, &listed);
            }
            Some(_) => {}
        }
        let about = file(Section::Project.path()).filter(|file| file.digest.is_some());
        let project = about.map(|file| self.parse_project(&file.bytes)).unwrap_or_default();
        self.check_file_name(file_name, &project, sha256);
        self.files = found;
        project
    }

    /// A file manager that compresses the unpacked folder puts every name inside it.
    fn strip_outer_folder(&mut self) {
        let outer = |file: &File| Some(file.name.strip_suffix(SUMS)?.to_owned());
        let candidates = self.files.iter().filter_map(outer);
        let Some(outer) = candidates.min_by_key(String::len).filter(|outer| outer.ends_with('/'))
        else {
            return;
        };
        self.problem("extra", &outer, "is a folder put around the package's files");
        self.folders.retain(|folder| *folder != outer);
        let names = self.files.iter_mut().map(|file| &mut file.name);
        for name in names.chain(&mut self.folders).filter(|name| name.starts_with(&outer)) {
            name.drain(..outer.len());
        }
    }

    /// The comment holds the hash of the list, and archivers keep it when they update an entry.
    fn check_comment(&mut self, found: &[u8], sums: &[u8]) {
        let expected = comment(hash::of(sums));
        if found.is_empty() {
            let message = "Another program packed these files again, so the list of hashes may not be the original one.";
            self.warnings.push(Finding::new("repacked", message));
        } else if found.starts_with(SUMS.as_bytes()) && found.len() == expected.len() {
            if found != expected.as_bytes() {
                self.problem("changed", SUMS, "is not the list that was packed");
            }
        } else {
            let message = "The archive has a comment that is not a package's.";
            self.problems.push(Finding::new("hidden_data", message));
        }
    }

    fn parse_list(&mut self, sums: &[u8]) -> BTreeMap<String, Digest> {
        let mut listed = BTreeMap::new();
        for (number, line) in (1..).zip(String::from_utf8_lossy(sums).split_terminator('\n')) {
            let entry = line.split_once("  ").and_then(|(digest, name)| {
                Some((name.nfc().collect(), Digest::parse("hash", digest).ok()?))
            });
            let is_new = entry.is_some_and(|(name, digest)| listed.insert(name, digest).is_none());
            if !is_new || number > ARCHIVE_FILES {
                let words = format!("is malformed, repeats a name or is too long at line {number}");
                self.problem("bad_list", SUMS, &words);
                break;
            }
        }
        listed
    }

    fn compare(&mut self, found: &[File], listed: &BTreeMap<String, Digest>) {
        for File { name, digest, .. } in found.iter().filter(|file| file.name != SUMS) {
            match listed.get(name) {
                None => self.problem("extra", name, "is not in the list of hashes"),
                Some(expected) if digest.is_some_and(|digest| digest != *expected) => {
                    self.problem("changed", name, "does not match its hash");
                }
                Some(_) if !may_hold(name) => {
                    self.problem("extra", name, "is listed, but no package holds such a file")
                }
                Some(_) => {}
            }
            let key = files::collision_key(name) + "/";
            let next = self.collision_keys.range(key.clone()..).next();
            if next.is_some_and(|next| next.starts_with(&key)) {
                self.problem("duplicate", name, "is both a file and a folder");
            }
        }
        let unlisted = required_files().filter(|name| !listed.contains_key(*name));
        for name in listed.keys().map(String::as_str).chain(unlisted) {
            if !found.iter().any(|file| file.name == name) {
                self.problem("missing", name, "is missing");
            }
        }
        for folder in std::mem::take(&mut self.folders) {
            if !listed.keys().any(|name| name.starts_with(&folder)) {
                self.problem("extra", &folder, "is a folder that holds no listed file");
            }
        }
    }

    fn parse_project(&mut self, bytes: &[u8]) -> Value {
        let about: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let format = about["format"].as_u64().filter(|_| about["slug"].is_string());
        match format.map_or(Err("it is not a package's record".into()), Format::try_from) {
            Ok(_) => about,
            Err(cause) => {
                let words = format!("cannot be read: {cause}");
                self.problem("unreadable", Section::Project.path(), &words);
                Value::Null
            }
        }
    }

    /// A package is named `<slug>-<its hash, or the start of it>.zip`. Other names are not checked.
    fn check_file_name(&mut self, file_name: &str, project: &Value, sha256: Digest) {
        let Some((slug, start)) =
            file_name.strip_suffix(".zip").and_then(|stem| stem.rsplit_once('-'))
        else {
            return;
        };
        let is_hash =
            matches!(start.len(), 12 | 64) && start.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hash && project["slug"] == slug && !sha256.to_string().starts_with(start) {
            let words = format!("is named after another hash than its own, {sha256:.12}");
            self.problem("name_mismatch", file_name, &words);
        }
    }
}
