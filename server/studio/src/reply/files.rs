//! The replies to `project_files`.

use super::page;
use crate::ops::{Content, FileList, Picture, ViewedFile, ViewedUpload};
use crate::prelude::*;

pub fn file_list(list: FileList, offset: usize) -> Result<Value> {
    page::check_offset(offset, list.total)?;
    let mut head = json!({"file_count": list.total});
    list.revision.into_iter().for_each(|revision| head["revision"] = json!(revision));
    let mut page = page::items(head, "files", &list.files, 0)?;
    let next = offset + page["files"].as_array().map_or(0, Vec::len);
    page["next_offset"] = (next < list.total).then_some(next).into();
    Ok(page)
}

/// The result, and the picture that goes with it.
pub fn viewed(viewed: ViewedFile, offset: usize) -> Result<(Value, Option<Picture>)> {
    let mut head = json!(viewed.file);
    head["attach"] = viewed.attach.into();
    if viewed.file.take.is_some() || viewed.prompt.is_some() {
        head["prompt"] = json!(viewed.prompt);
    }
    with_content(page::fitted(head, page::BUDGET / 2), viewed.content, offset)
}

pub fn viewed_upload(viewed: ViewedUpload, offset: usize) -> Result<(Value, Option<Picture>)> {
    with_content(json!(viewed), viewed.content, offset)
}

fn with_content(
    mut head: Value,
    content: Content,
    offset: usize,
) -> Result<(Value, Option<Picture>)> {
    match content {
        Content::Text(text) => return Ok((page::text(head, &text, offset)?, None)),
        Content::Picture(picture) => return Ok((page::fitted(head, page::BUDGET), Some(picture))),
        Content::NoText(cause) => {
            head["no_text"] = cause.to_string().into();
            // The name that this had in earlier releases.
            head["problem"] = head["no_text"].clone();
        }
        Content::Media => {}
    }
    Ok((page::fitted(head, page::BUDGET), None))
}
