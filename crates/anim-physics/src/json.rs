//! Reading JSON with errors that give the path of the fault.

use anim_core::{Result, ensure};
pub(crate) use anim_json::from_value;
use serde::de::DeserializeOwned;

use crate::limits::MAX_JSON_BYTES;

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let length = bytes.len();
    ensure!(
        length <= MAX_JSON_BYTES,
        LimitExceeded,
        "{length} bytes; the limit is {MAX_JSON_BYTES}"
    );
    anim_json::parse(bytes)
}

pub(crate) fn print(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain structs with string keys always print")
}
