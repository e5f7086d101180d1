//! What every tool's file uses.

pub(super) use hermes_studio_core::ops::Attempt;
pub(super) use hermes_studio_core::reply::{self, Outcome};
pub(super) use hermes_studio_core::{Studio, ops};
pub(super) use hermes_studio_policy::{Refusal, Result};
pub(super) use serde_json::Value;

pub(super) use super::args::Args;
pub(super) use super::schema::Schema::{
    Choice, Count, Decimal, Document, Flag, Hash, Kind, List, Name, Object, Text,
};
pub(super) use super::schema::{Field, OFFSET, SLUG, Schema, TARGET, TARGET_KIND, keywords};
pub(super) use super::tool::{Call, Effect, Output, Tool};
