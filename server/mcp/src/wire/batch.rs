//! Where a response goes: on a line of its own, or into the answer to a batch.

use std::io;
use std::sync::{Arc, Mutex};

use hermes_studio_core::limits;
use rmcp::ErrorData;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::response::Response;
use super::stdio;
use crate::threads::lock;

#[derive(Clone, Default)]
pub(super) struct Destination(Option<Arc<Batch>>);

/// The responses to a batch. They are written together when its last request lets go of it.
#[derive(Default)]
struct Batch(Mutex<Vec<Box<RawValue>>>);

impl Destination {
    pub(super) fn batch() -> Self {
        Self(Some(Arc::default()))
    }

    pub(super) fn is_batch(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn send(&self, response: &Response<impl Serialize>) -> io::Result<()> {
        let Some(batch) = &self.0 else {
            return stdio::send(response);
        };
        let (mut responses, mut text) = (lock(&batch.0), to_raw_value(response)?);
        let bytes: usize = responses.iter().chain([&text]).map(|text| text.get().len()).sum();
        if bytes > limits::BATCH_REPLY_BYTES {
            let message = format!(
                "the request was run, but the replies to its batch pass {} bytes: send it again by itself",
                limits::BATCH_REPLY_BYTES
            );
            let error = ErrorData::internal_error(message, None);
            text = to_raw_value(&Response::error(response.id, &error))?;
        }
        responses.push(text);
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let responses = lock(&self.0);
        if !responses.is_empty() {
            // If the client is gone, the next read or write ends the session.
            let _ = stdio::send(&*responses);
        }
    }
}
