//! The twelve tools. One table gives each its schema and reads its arguments:
//! they are tidied by their shapes, checked against the chosen action, and
//! built into one typed [`Request`].

mod args;
mod build;
mod shape;
mod table;
mod tidy;

use hermes_studio_core::Request;
use hermes_studio_policy::Refusal;
use serde_json::{Map, Value};

use self::args::Args;
use self::shape::{Field, Shape, signature};
pub(crate) use self::table::{CONTEXT, GUIDANCE, TOOLS};
use self::tidy::{Object, tidy};
use super::text::{cut, nearest};

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    /// Some clients show only its first 60 characters until the tool is chosen.
    pub(crate) about: &'static str,
    pub(crate) effect: Effect,
    fields: &'static [Field],
    /// The field that chooses among the tool's actions. Its first word is the default.
    selector: Option<&'static str>,
    build: fn(Args) -> Result<Request, Refusal>,
}

/// The most that a tool can do to a studio.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    Adds,
    Changes,
}

impl Tool {
    /// The tool of this name, or a message that names the nearest.
    pub(crate) fn named(name: &str) -> Result<&'static Self, String> {
        TOOLS.into_iter().find(|tool| tool.name == name).ok_or_else(|| {
            let near = nearest(name, TOOLS.iter().map(|tool| tool.name)).unwrap_or_default();
            format!("There is no tool `{}`; the nearest is `{near}`.", cut(name, 64))
        })
    }

    pub(crate) fn schema(&self) -> Map<String, Value> {
        Shape::Object(self.fields).schema()
    }

    pub(crate) fn request(&self, arguments: Object) -> Result<Request, Refusal> {
        let mut arguments = tidy(self.fields, arguments).map_err(|problems| {
            let hint = format!(
                "Correct the call and send it again: {}({}).",
                self.name,
                signature(self.fields)
            );
            Refusal::invalid(problems, hint)
        })?;
        self.select(&mut arguments)?;
        (self.build)(Args::new(self.fields, arguments))
    }

    /// Fills in the default action, and refuses what that action would drop.
    fn select(&self, arguments: &mut Object) -> Result<(), Refusal> {
        let selector = self.fields.iter().find(|field| Some(field.name) == self.selector);
        let Some(Field { name, shape: Shape::Choice(words), .. }) = selector else {
            return Ok(());
        };
        let action = (arguments.entry(*name)).or_insert_with(|| words().first().copied().into());
        let action = action.as_str().unwrap_or_default().to_owned();
        let dropped: Vec<_> = (self.fields.iter())
            .filter(|field| !field.used_by.is_empty() && !field.used_by.contains(&action.as_str()))
            .filter(|field| arguments.get(field.name).is_some_and(args::says_something))
            .map(|field| format!("`{}` is for \"{}\"", field.name, field.used_by.join("\" or \"")))
            .collect();
        if dropped.is_empty() {
            return Ok(());
        }
        Err(Refusal::invalid(
            format!(
                "`{name}` is {action:?}, which would ignore what came with it: {}.",
                dropped.join("; ")
            ),
            format!("Pass the `{name}` that you mean, with only its own fields."),
        ))
    }
}
