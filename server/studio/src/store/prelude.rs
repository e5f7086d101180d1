//! What nearly every part of the store uses.

pub(super) use std::ffi::OsStr;
pub(super) use std::sync::Arc;

pub(super) use hermes_studio_policy::model::inventory::Inventory;
pub(super) use hermes_studio_sandbox::{Error, Kind, Meta};

pub(super) use super::content::{Content, MaybeContent};
pub(super) use super::place::Place;
pub(super) use super::shared::Shared;
pub(super) use super::subject::{Part, Subject};
pub(super) use crate::disk::{self, At, File, Folder, found};
pub(super) use crate::prelude::*;
pub(super) use crate::{clock, hash, limits, records};
