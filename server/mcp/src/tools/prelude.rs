//! What every tool's file uses.

pub(super) use hermes_studio_core::ops::Attempt;
pub(super) use hermes_studio_core::reply::{self, Outcome};
pub(super) use hermes_studio_core::{Studio, ops};
pub(super) use hermes_studio_policy::authority::consent::Consent;
pub(super) use hermes_studio_policy::{Digest, Refusal, Result, Revision, Slug, TargetKind};
pub(super) use serde_json::Value;

pub(super) use super::args::{Argument, Given, Lazy};
pub(super) use super::schema::{Field, Schema, TARGET};
pub(super) use super::tool::{Call, Effect, Output, Tool};
pub(super) use super::types::{Due, Text, Whose, limit};
