//! Tool arguments that mostly follow their schema. Each call is accepted or refused,
//! and one that is accepted means the same with its lists and numbers sent as strings.

#![no_main]

use std::sync::LazyLock;

use hermes_studio_core::{Studio, limits, reply};
use hermes_studio_policy::{Access, Code};
use hermes_studio_sandbox::{Dir, Resolver};
use hermes_studio_server::tools;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Map, Value, json};

/// An empty studio that cannot be written, so that one input cannot affect the next.
static STUDIO: LazyLock<Studio> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    Studio::open(Dir::pin(&path, Resolver::best()).unwrap(), &path, Access::ReadOnly).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = check(&mut Unstructured::new(input));
});

fn check(input: &mut Unstructured) -> Result<()> {
    let tool = input.choose(&tools::TOOLS)?;
    let schema = Value::from(tool.schema());
    let arguments = members(&schema, input)?;
    let outcome = match tool.arguments(arguments.clone()) {
        Ok(normal) => {
            let packed = arguments.into_iter().map(|(name, value)| {
                let kind = schema["properties"][&name]["type"].as_str();
                match (kind, &value) {
                    (Some("array"), Value::Array(_))
                    | (Some("object"), Value::Object(_))
                    | (Some("integer"), Value::Number(_)) => (name, value.to_string().into()),
                    _ => (name, value),
                }
            });
            assert_eq!(tool.arguments(packed.collect()).unwrap(), normal);
            tool.run(&STUDIO, &normal, None).and_then(|it| it.unasked()).map(|(result, _)| result)
        }
        Err(refusal) => {
            assert!(matches!(refusal.code, Code::InvalidArgument | Code::TooLarge));
            Err(refusal)
        }
    };
    assert!(!outcome.as_ref().is_err_and(|refusal| refusal.code == Code::Internal));
    assert!(json!(reply::render(outcome)).to_string().chars().count() <= limits::REPLY_CHARS);
    Ok(())
}

fn members(schema: &Value, input: &mut Unstructured) -> Result<Map<String, Value>> {
    let mut members = Map::new();
    for (name, field) in schema["properties"].as_object().unwrap() {
        let required =
            schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        match input.int_in_range(0..=15)? {
            15 => members.insert(input.arbitrary()?, value(field, input)?),
            0..=9 if !required => None,
            _ => members.insert(name.clone(), value(field, input)?),
        };
    }
    Ok(members)
}

fn value(schema: &Value, input: &mut Unstructured) -> Result<Value> {
    Ok(match (input.int_in_range(0..=15)?, schema["type"].as_str()) {
        (15, _) => serde_json::from_str(input.arbitrary()?).unwrap_or_default(),
        (14, _) => input.arbitrary::<String>()?.into(),
        (13, _) => input.arbitrary::<f64>()?.into(),
        (12, _) => value(schema, input)?.to_string().chars().take(2_000).collect::<String>().into(),
        (_, Some("object")) => members(schema, input)?.into(),
        (_, Some("array")) => (0..input.int_in_range(0..=3)?)
            .map(|_| value(&schema["items"], input))
            .collect::<Result<_>>()?,
        (_, Some("integer")) => input.arbitrary::<u16>()?.into(),
        (_, Some("boolean")) => input.arbitrary::<bool>()?.into(),
        _ => match schema["enum"].as_array() {
            Some(words) => input.choose(words)?.clone(),
            None => json!(input.choose(&["1", "usd", "", &"ab".repeat(32)])?),
        },
    })
}
