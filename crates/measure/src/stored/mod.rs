//! The stored baseline formats. Each version has its own structs, so that a change to the model
//! cannot change a file.

pub mod v1;
pub mod v2;

/// Counts are stored as strings, since they can exceed 2⁵³.
mod decimal_string {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
    use serde_json::Value;

    pub fn serialize<S: Serializer>(count: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
        count.map(|count| count.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<u64>, D::Error> {
        // Someone who edits a count may leave out its quotes.
        let value = Value::deserialize(deserializer)?;
        let count = match &value {
            Value::Null => return Ok(None),
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_u64(),
        };
        count.map(Some).ok_or_else(|| de::Error::custom(format!("{value} is not a count")))
    }
}
