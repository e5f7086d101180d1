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

    pub fn insert(&mut self, name: String, value: Value) {
        let mut fields = self.fields();
        fields.insert(name, value);
        *self = Self::of(fields);
    }

    pub fn remove(&mut self, name: &str) {
        let mut fields = self.fields();
        fields.shift_remove(name);
        *self = Self::of(fields);
    }

    fn of(fields: Map<String, Value>) -> Self {
        if fields.is_empty() { Self::new() } else { Self(Value::Object(fields).to_string().into()) }
    }

    fn fields(&self) -> Map<String, Value> {
        if self.0.is_empty() {
            Map::new()
        } else {
            serde_json::from_str(&self.0).unwrap_or_default()
        }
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
