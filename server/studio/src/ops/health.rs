//! What `doctor` wants to know of the store.

use super::prelude::*;

pub struct StoreHealth {
    /// The folders that the server cannot write, by their paths from the studio's root.
    pub unwritable: Vec<PathBuf>,
    /// What has a commit that was begun and not finished.
    pub unfinished: Vec<Subject>,
}

pub fn store_health(studio: &Studio) -> Result<StoreHealth> {
    let store = &studio.store;
    Ok(StoreHealth {
        unwritable: store.shared.unwritable_folders(),
        unfinished: store.unfinished()?,
    })
}
