//! Loads a PDF's objects under a cap on memory. `lopdf` limits each stream, but not their sum.

use std::cell::RefCell;

use lopdf::xref::XrefEntry;
use lopdf::{
    DecompressError, Document, Error, LoadOptions, Object, ObjectId, ObjectStream, Stream,
};

use super::guards::{check_values, with_direct_lengths};
use super::{Budget, Unreadable, damaged, too_large};
use crate::limits::{PDF_STREAM_BYTES, STREAMED_BYTES};

struct Loading {
    budget: Budget,
    /// The objects from object streams, each after the number of its stream.
    unpacked: Vec<(u32, ObjectId, Object)>,
    failure: Option<Unreadable>,
}

thread_local! {
    /// `lopdf` takes a plain function as its filter, so this is the filter's state.
    static LOADING: RefCell<Option<Loading>> = const { RefCell::new(None) };
}

/// The document, which has pages, and what is left of its budget.
pub(super) fn load(bytes: &[u8]) -> Result<(Document, Budget), Unreadable> {
    let bytes = with_direct_lengths(bytes)?;
    check_values(&bytes)?;
    for force_reconstruct in [false, true] {
        let budget = Budget(STREAMED_BYTES as usize);
        LOADING.set(Some(Loading { budget, unpacked: Vec::new(), failure: None }));
        let options = LoadOptions {
            filter: Some(filter),
            max_decompressed_size: Some(PDF_STREAM_BYTES as usize),
            force_reconstruct,
            ..LoadOptions::default()
        };
        let loaded = Document::load_mem_with_options(&bytes, options);
        let Some(Loading { budget, unpacked, failure }) = LOADING.take() else { break };
        failure.map_or(Ok(()), Err)?;
        let mut document = loaded.map_err(unreadable)?;
        if document.trailer.has(b"Encrypt") {
            return Err(unreadable(Error::InvalidPassword));
        }
        for (stream, id, object) in unpacked {
            // An edited file still holds the earlier versions of its objects.
            match document.reference_table.get(id.0) {
                Some(XrefEntry::Compressed { container, .. }) if *container != stream => {}
                Some(XrefEntry::Normal { .. }) => {}
                _ => drop(document.objects.insert(id, object)),
            }
        }
        if document.page_iter().next().is_some() {
            return Ok((document, budget));
        }
    }
    Err(damaged("it has no pages"))
}

fn unreadable(error: Error) -> Unreadable {
    match error {
        Error::InvalidPassword => "has a password. Save a copy without one".into(),
        Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => {
            too_large(format!("has a part that unpacks to over {PDF_STREAM_BYTES} bytes"))
        }
        error => damaged(error),
    }
}

/// A stream's content, which is safe to parse.
pub(super) fn unpack(stream: &Stream, budget: &mut Budget) -> Result<Vec<u8>, Unreadable> {
    let bytes = stream.get_plain_content_with_limit(PDF_STREAM_BYTES as usize);
    budget.spend(256 + stream.content.len().max(bytes.as_ref().map_or(0, Vec::len)))?;
    let bytes = bytes.map_err(unreadable)?;
    check_values(&bytes).map(|()| bytes)
}

/// `lopdf` looks only at whether there is a result.
fn filter(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    LOADING.with_borrow_mut(|loading| {
        let loading = loading.as_mut().filter(|it| it.failure.is_none())?;
        let kept = match object {
            // In an encrypted file, `lopdf` takes objects from a stream of any type.
            Object::Stream(stream)
                if stream.dict.has_type(b"ObjStm") || stream.dict.has(b"First") =>
            {
                loading.split(id.0, stream).map(|()| false)
            }
            _ => loading.keeps(object),
        };
        kept.map_err(|cause| loading.failure = Some(cause)).ok()?.then_some((id, Object::Null))
    })
}

impl Loading {
    /// Drops what holds no text, and pays for the rest. Of a picture only the word is left.
    fn keeps(&mut self, object: &mut Object) -> Result<bool, Unreadable> {
        match object {
            Object::Dictionary(it) if it.has(b"S") && it.has(b"P") && it.has(b"K") => {
                return Ok(false);
            }
            Object::Stream(it) if it.dict.has(b"Length1") => return Ok(false),
            Object::Stream(it) if it.dict.has(b"Width") => *object = Object::Name(b"Image".into()),
            _ => {}
        }
        self.budget.spend(weight(object)).map(|()| true)
    }

    /// Parses each object of an object stream from its own bytes, so that none can overlap.
    fn split(&mut self, number: u32, stream: &Stream) -> Result<(), Unreadable> {
        let content = unpack(stream, &mut self.budget)?;
        let first = stream.dict.get(b"First").and_then(Object::as_i64).map_err(damaged)?;
        let (index, body) = content.split_at_checked(first as usize).unwrap_or_default();
        let index = String::from_utf8_lossy(index);
        let mut numbers = index.split_whitespace().map_while(|it| it.parse::<u32>().ok());
        let mut starts = Vec::new();
        while let (Some(id), Some(start)) = (numbers.next(), numbers.next()) {
            self.budget.spend(64)?;
            starts.push((start as usize, id));
        }
        starts.sort_unstable();
        let ends = starts.iter().skip(1).map(|next| next.0).chain([body.len()]);
        for (&(start, id), end) in starts.iter().zip(ends) {
            let alone = [b"0 0 ", body.get(start..end).unwrap_or_default(), b" "].concat();
            let alone = Stream::new(lopdf::dictionary! { "N" => 1, "First" => 4 }, alone);
            for mut object in ObjectStream::new(&alone).map_err(damaged)?.objects.into_values() {
                if self.keeps(&mut object)? {
                    self.unpacked.push((number, (id, 0), object));
                }
            }
        }
        Ok(())
    }
}

/// About how much memory an object takes. The parser has limited its depth.
fn weight(object: &Object) -> usize {
    let fields = |all: &lopdf::Dictionary| -> usize {
        all.iter().map(|(key, value)| 64 + key.len() + weight(value)).sum()
    };
    size_of::<Object>()
        + match object {
            Object::Array(all) => all.iter().map(weight).sum(),
            Object::Dictionary(all) => fields(all),
            Object::Stream(stream) => {
                // `lopdf` fills a stream later if its length is written like `5.0`.
                let length = stream.dict.get(b"Length").and_then(Object::as_float).unwrap_or(0.0);
                fields(&stream.dict) + stream.content.len().max(length as u32 as usize)
            }
            Object::String(bytes, _) | Object::Name(bytes) => bytes.len(),
            _ => 0,
        }
}
