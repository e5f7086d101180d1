//! What a tool is, and how a call's arguments are checked against it.

use hermes_studio_core::Studio;
use hermes_studio_core::ops::{Attempt, Picture};
use hermes_studio_core::reply::Outcome;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::{QuestionHash, Refusal, Result};
use serde_json::{Map, Value};

use super::args::{self, Given};
use super::normalize::{Object, normalize};
use super::schema::{Field, Schema, signature};

/// One MCP tool.
pub struct Tool {
    /// The name that clients call it by.
    pub name: &'static str,
    /// Some clients show only its first 60 characters until the tool is chosen.
    pub(crate) description: &'static str,
    pub(crate) effect: Effect,
    /// The schema of the struct that `call` parses.
    pub(super) takes: Schema,
    pub(super) call: Call,
}

/// A result, and the picture that follows it in the reply.
pub type Output = (Value, Option<Picture>);

/// What reads a tool's arguments, runs the operation, and makes its reply.
pub(super) enum Call {
    Text(fn(&Studio, &Given<'_>) -> Outcome),
    /// It is also given the owner's consent, which never comes from the arguments.
    Asking(fn(&Studio, &Given<'_>, Consent) -> Result<Attempt<Value>>),
    WithPicture(fn(&Studio, &Given<'_>, Consent) -> Result<Attempt<Output>>),
}

/// The most that a tool can do to a studio.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    Adds,
    Changes,
}

impl Tool {
    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Map<String, Value> {
        self.takes.as_json()
    }

    /// Brings the arguments to their normal form, or refuses them. It does not touch the studio.
    pub fn arguments(&self, arguments: Object) -> Result<Object> {
        let fields = self.takes.fields();
        let mut arguments = normalize(fields, arguments).map_err(|problems| {
            let call = format!("{}({})", self.name, signature(fields));
            Refusal::invalid(problems, format!("Correct the call and send it again: {call}."))
        })?;
        self.select(&mut arguments)?;
        Ok(arguments)
    }

    /// Runs the tool on what [`Self::arguments`] gave. `accepted` is the question that the owner
    /// has accepted for this call.
    pub fn run(
        &self,
        studio: &Studio,
        arguments: &Object,
        accepted: Option<QuestionHash>,
    ) -> Result<Attempt<Output>> {
        let given = Given::new(self.takes, arguments);
        let consent = accepted.map_or(Consent::Wanted, Consent::Accepted);
        match self.call {
            Call::Text(call) => Ok(Attempt::Done((call(studio, &given)?, None))),
            Call::Asking(call) => Ok(call(studio, &given, consent)?.map(|result| (result, None))),
            Call::WithPicture(call) => call(studio, &given, consent),
        }
    }

    /// Fills in the default action, and refuses what that action would drop.
    fn select(&self, arguments: &mut Object) -> Result<()> {
        let selector = self.takes.fields().iter().find(|field| field.selects);
        let Some(Field { name, schema: Schema::Choice(words), .. }) = selector else {
            return Ok(());
        };
        let action = (arguments.entry(*name)).or_insert_with(|| words().first().copied().into());
        let action = action.as_str().unwrap_or_default().to_owned();
        let dropped: Vec<_> = (self.takes.fields().iter())
            .filter(|field| !field.used_by.is_empty() && !field.used_by.contains(&action.as_str()))
            .filter(|field| arguments.get(field.name).is_some_and(args::would_be_lost))
            .map(|field| format!("`{}` is for \"{}\"", field.name, field.used_by.join("\" or \"")))
            .collect();
        if dropped.is_empty() {
            return Ok(());
        }
        let dropped = dropped.join("; ");
        Err(Refusal::invalid(
            format!("`{name}` is {action:?}, which would ignore what came with it: {dropped}."),
            format!("Pass the `{name}` that you mean, with only its own fields."),
        ))
    }
}
