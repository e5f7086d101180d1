//! Reads what is known of a project's earlier packages.

use hermes_studio_policy::model::inventory::PACKAGES;

use super::prelude::*;
use super::project::Project;
use crate::numbering::{PackageRecord, Packages};
use crate::package;

impl Project<'_> {
    /// The ZIPs in `exports/`, the newest first.
    pub(crate) fn zips(&self) -> Result<Vec<(String, Meta)>> {
        let mut files = match self.all_files_in(EXPORTS) {
            Err(refusal) if refusal.code == Code::UnsafePath => Vec::new(),
            files => files?,
        };
        files.retain(|(name, _)| name.ends_with(".zip") && !name.starts_with('.'));
        files.sort_by_key(|(name, meta)| std::cmp::Reverse((meta.mtime_ns, name.clone())));
        Ok(files)
    }

    /// The project's packages. A record that is damaged keeps its number, and is otherwise ignored.
    pub fn packages(&self) -> Result<Packages> {
        let mut packages = Packages::default();
        for (name, _) in self.all_files_in(PACKAGES)? {
            let Some(Ok(number)) = name.strip_suffix(".json").map(str::parse::<u32>) else {
                continue;
            };
            packages.last = packages.last.max(number);
            let rel = format!("{PACKAGES}/{name}");
            let (place, path) = self.place_of(rel.as_ref());
            match place
                .load(path)
                .and_then(|it| it.map(|it| it.json::<PackageRecord>()).transpose())
            {
                Ok(record) => packages.records.extend(record),
                Err(refusal) if refusal.code == Code::Io => return Err(refusal),
                Err(refusal) => packages.damaged.push((rel, refusal)),
            }
        }
        packages.records.sort_by_key(|record| record.number);
        if packages.last == 0 { self.unrecorded_packages() } else { Ok(packages) }
    }

    /// The first release kept no records, so its ZIPs are numbered by their times.
    fn unrecorded_packages(&self) -> Result<Packages> {
        let mut packages = Packages::default();
        for (name, meta) in self.zips()?.into_iter().rev() {
            let file = self.open(format!("{EXPORTS}/{name}").as_ref()).ok();
            let entries = file.and_then(package::entries);
            if let Some(entries) = entries.filter(|it| packages.with_entries(it).is_none()) {
                let record = packages.next(entries, clock::show(meta.mtime_ns));
                packages.last = record.number;
                packages.records.push(record);
            }
        }
        Ok(packages)
    }
}
