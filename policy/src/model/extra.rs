//! The fields of a record that this version does not know.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

/// They are kept as JSON text, because a tree of tiny values takes a hundred times their size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extra(Box<str>);

impl Extra {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.fields().shift_remove(name)
    }

    /// Gives a field this value, or removes it.
    pub fn set(&mut self, name: &str, value: Option<impl Into<Value>>) {
        let mut fields = self.fields();
        match value {
            Some(value) => fields.insert(name.into(), value.into()),
            None => fields.shift_remove(name),
        };
        *self = Self::of(fields);
    }

    fn of(fields: Map<String, Value>) -> Self {
        if fields.is_empty() { Self::new() } else { Self(Value::Object(fields).to_string().into()) }
    }

    fn fields(&self) -> Map<String, Value> {
        let text = Some(&self.0).filter(|text| !text.is_empty());
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }
}

impl Serialize for Extra {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Extra {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Map::deserialize(deserializer).map(Self::of)
    }
}
