//! The types and small helpers that most rules use. Other rules are imported by their names.

pub(crate) use std::collections::{BTreeMap, BTreeSet};
pub(crate) use std::path::{Path, PathBuf};

pub(crate) use serde::{Deserialize, Serialize};

pub(crate) use crate::authority::consent::Consent;
pub(crate) use crate::authority::verdicts::{Decision, Provenance, Reviewer, Verdict};
pub(crate) use crate::authority::{Authority, Rank};
pub(crate) use crate::egress::qa;
pub(crate) use crate::gates::facts::{Facts, OtherLog};
pub(crate) use crate::gates::permit::{Change, Permit, Ruling, Scope, Writes, check_revision};
pub(crate) use crate::hash::Hashed;
pub(crate) use crate::model::records::{self, *};
pub(crate) use crate::model::{blocker::Blocker, budget::*, inventory::*, names::*, stage::Stage};
pub(crate) use crate::*;
