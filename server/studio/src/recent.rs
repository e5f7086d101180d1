//! Keeps what was read across the whole studio for a moment. It is for showing, and no gate may
//! decide on it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use hermes_studio_policy::Result;

use crate::knowledge::lock;
use crate::store::{Generation, Store};

/// How long one look at the files is trusted. An edit by hand must show within 2 s.
pub(crate) const TRUSTED_FOR: Duration = Duration::from_millis(1500);

/// A value that is read again after this process commits, after the memory changes, and when it
/// is older than [`TRUSTED_FOR`].
pub(crate) struct Recent<T>(Mutex<Option<(Instant, Generation, T)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    pub(crate) fn get(&self, store: &Store, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut kept = lock(&self.0);
        let (now, generation) = (Instant::now(), store.shared.generation());
        if let Some((since, its, value)) = &*kept
            && Some(*its) == generation
            && now - *since < TRUSTED_FOR
        {
            return Ok(value.clone());
        }
        *kept = None;
        let value = read()?;
        *kept = generation.map(|generation| (now, generation, value.clone()));
        Ok(value)
    }

    pub(crate) fn forget(&self) {
        *lock(&self.0) = None;
    }
}
