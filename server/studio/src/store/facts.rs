//! What the policy's gates see of a project.

use hermes_studio_policy::authority::rules::Breach;
use hermes_studio_policy::egress::delivery::Structure;
use hermes_studio_policy::egress::qa::Fingerprint;
use hermes_studio_policy::egress::summary::QaSummary;
use hermes_studio_policy::gates::facts::{OtherLog, Settings};
use hermes_studio_policy::model::records::Record;

use super::content::repair_hint;
use super::fallback::last_readable;
use super::prelude::*;
use super::project::Project;
use super::scan::{self, CachedHashes};
use crate::qa_text::qa_text;

impl Facts for Project<'_> {
    fn slug_of(title: &str) -> Result<Slug> {
        crate::text::slug::derive(title)
    }

    fn open_tasks(&self) -> Result<Vec<String>> {
        crate::tasks::open_ids(self)
    }

    fn completeness(&self) -> Result<Structure> {
        Ok(crate::completeness::check(self)?.0)
    }

    fn qa_text(summary: &QaSummary) -> String {
        qa_text(summary)
    }

    fn slug(&self) -> &Slug {
        &self.slug
    }

    fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    fn now(&self) -> String {
        clock::now()
    }

    fn inventory(&self) -> Result<&Inventory> {
        Ok(self.scan(CachedHashes::All)?)
    }

    fn manifest(&self) -> Result<&Manifest> {
        if let Some(manifest) = self.manifest.get() {
            return Ok(manifest);
        }
        let manifest = self.record()?.ok_or_else(|| {
            let path = self.display(Section::Project.path());
            Refusal::new(Code::Corrupt, format!("{path} is missing."), repair_hint(&path))
        })?;
        Ok(self.manifest.get_or_init(|| manifest))
    }

    fn sha256(&self, section: Section) -> Result<Option<Digest>> {
        Ok(self.content(section)?.map(|content| content.digest))
    }

    fn text(&self, section: Section) -> Result<Option<String>> {
        self.content(section)?.map(|content| Ok(content.text()?.into_owned())).transpose()
    }

    fn shared<R: Record>(&self) -> Result<Option<Arc<R>>> {
        self.content(R::SECTION)?.map(|content| self.shared.parsed.get(&content)).transpose()
    }

    fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.stat(path)?.is_some())
    }

    fn withheld_files(&self, withheld: &Path, to: &Path) -> Result<Vec<FileInfo>> {
        scan::as_moved(self.walker(), withheld, to)
    }

    fn paths_under(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let files = self.walker().tree(folder.as_ref(), folder.as_ref())?;
        let mut paths: Vec<_> = files.into_iter().map(|found| found.path).collect();
        // An unfinished commit may be adding or removing a section.
        for (section, content) in self.loaded.borrow().iter() {
            let path = Path::new(section.path());
            paths.retain(|other| other != path);
            paths.extend((content.is_some() && path.starts_with(folder)).then(|| path.into()));
        }
        paths.extend(self.preview.files.keys().filter(|path| path.starts_with(folder)).cloned());
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn hash_of_file(&self, path: &Path) -> Result<Option<Digest>> {
        if let Some(known) = self.inventory()?.files.iter().find(|file| file.on_disk == path) {
            return Ok(known.sha256());
        }
        if let Some(staged) = self.preview.files.get(path) {
            return self.shared.state.hash(staged);
        }
        let files = scan::as_moved(self.walker(), path, path)?;
        Ok(files.first().filter(|file| file.on_disk == path).and_then(FileInfo::sha256))
    }

    fn other_logs(&self) -> Result<Vec<OtherLog>> {
        self.shared.binding_logs(Some(&self.slug))
    }

    fn last_kept<R: Record>(&self) -> Result<Option<R>> {
        if self.damaged.borrow().contains(&R::SECTION) {
            return Ok(None);
        }
        Ok(last_readable(&self.history(R::SECTION)?, &self.slug)?.map(|(_, record)| record))
    }

    fn breaches(&self, document: Section) -> Result<Vec<Breach>> {
        let avoided = self.shared.avoided()?;
        let text = if avoided.is_empty() { None } else { self.text(document)? };
        text.map_or(Ok(Vec::new()), |text| Ok(avoided.find(&text, self.client()?.as_ref())))
    }

    fn last_package(&self) -> Result<Option<u32>> {
        Ok(Some(self.packages()?.last).filter(|last| *last > 0))
    }

    fn packed(&self) -> Result<Vec<(String, Fingerprint)>> {
        Ok(self.packages()?.records.into_iter().map(|it| (it.recorded, it.entries)).collect())
    }
}
