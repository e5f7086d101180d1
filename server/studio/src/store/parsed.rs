//! Remembers long records by their hash. One call looks at a record several times, and a project
//! with hundreds of takes has as many costs and verdicts.

use std::any::Any;
use std::sync::Mutex;

use hermes_studio_policy::model::records::Record;

use super::prelude::*;
use crate::knowledge::lock;

/// A shorter record is not worth remembering.
const SHORTEST: usize = 2 << 10;
/// The most bytes of JSON whose records are remembered. Past it, the cache starts again.
const BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct ParsedRecords(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    records: HashMap<(Section, Digest), Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

impl ParsedRecords {
    pub(super) fn get<R: Record>(&self, content: &Content) -> Result<Arc<R>> {
        let (key, bytes) = ((R::SECTION, content.digest), content.bytes.len());
        if !(SHORTEST..=BYTES).contains(&bytes) {
            return content.record().map(Arc::new);
        }
        let known = lock(&self.0).records.get(&key).cloned();
        if let Some(record) = known.and_then(|record| record.downcast().ok()) {
            return Ok(record);
        }
        let (record, mut cache) = (Arc::new(content.record::<R>()?), lock(&self.0));
        if cache.bytes + bytes > BYTES {
            *cache = Cache::default();
        }
        cache.bytes += bytes;
        cache.records.insert(key, record.clone());
        Ok(record)
    }
}
