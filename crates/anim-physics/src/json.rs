//! Reading JSON with errors that give the path of the fault.

use anim_core::{Result, ensure, error};
use serde::de::DeserializeOwned;

use crate::limits::MAX_JSON_BYTES;

pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let length = bytes.len();
    ensure!(
        length <= MAX_JSON_BYTES,
        LimitExceeded,
        "{length} bytes; the limit is {MAX_JSON_BYTES}"
    );
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    from_value(serde_json::from_str(&text).map_err(|e| error!(BadData, "{e}"))?)
}

pub(crate) fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|e| error!(BadData, "{e}"))
}

pub(crate) fn print(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain structs with string keys always print")
}
