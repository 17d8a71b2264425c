//! The JSON and the binary chunk of a `.gltf` or `.glb` file.

use anim_core::{Error, Result, ensure, error};
use serde_json::Value;

use super::document::Document;
use crate::File;

pub(super) const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

pub(super) fn parse<'a>(file: &'a File) -> Result<(Document, Option<&'a [u8]>)> {
    if !file.bytes().starts_with(MAGIC) {
        return Ok((parse_document(&file.text())?, None));
    }
    let (json, binary) = split(file.bytes())?;
    let text = crate::text::decode(json);
    // Some exporters pad the chunk with zeros instead of spaces.
    Ok((parse_document(text.trim_end_matches('\0'))?, binary))
}

fn parse_document(text: &str) -> Result<Document> {
    let document = anim_json::parse_foreign::<Document>(text).or_else(|fault| {
        let Ok(json) = serde_json::from_str::<Value>(text) else { return Err(fault) };
        // Version 1 may not state itself. It has objects by name where version 2 has lists.
        let is_old = ["accessors", "nodes", "scenes"].iter().any(|list| json[list].is_object());
        match json["asset"]["version"].as_str() {
            None if is_old => check_version(Some("1.0"))?,
            None => {}
            stated => check_version(stated)?,
        }
        parse_loosely(json, fault)
    })?;
    check_version(document.asset.version.as_deref())?;
    Ok(document)
}

/// glTF lets a key repeat and an integer be written `3.0`, and some exporters write `null` for a
/// field that they leave out. Few files do, so only those that gave a `fault` pay for it.
fn parse_loosely(mut json: Value, fault: Error) -> Result<Document> {
    fn tidy(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(tidy);
            }
            Value::Array(entries) => entries.iter_mut().for_each(tidy),
            _ => {}
        }
    }
    tidy(&mut json);
    anim_json::from_value(json).map_err(|e| {
        // The first fault has a line and a column, but may be one that was just forgiven.
        let [first, second] = [&fault, &e].map(|error| error.message().split(": ").next());
        if first == second { fault } else { e }
    })
}

fn check_version(version: Option<&str>) -> Result<()> {
    let missing = || error!(BadData, "it has no asset.version, so it is not glTF");
    let version = version.ok_or_else(missing)?;
    let is_two = version.split('.').next() == Some("2");
    ensure!(is_two, BadData, "it is glTF {}; only version 2 can be read", version.escape_debug());
    Ok(())
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk());
        let word =
            word.ok_or_else(|| error!(BadData, "it is cut short at byte {}", bytes.len()))?;
        Ok(u32::from_le_bytes(*word) as usize)
    };
    let (version, length, found): (usize, usize, usize) = (word(4)?, word(8)?, bytes.len());
    ensure!(version != 1, BadData, "it is binary glTF 1.0; only version 2 can be read");
    ensure!(version == 2, BadData, "it is GLB version {version}; only version 2 can be read");
    ensure!(length <= found, BadData, "it is cut short: {found} of {length} bytes");

    let (mut json, mut binary, mut at) = (None, None, HEADER_BYTES);
    while at + 8 <= length {
        let (size, start): (usize, usize) = (word(at)?, at + 8);
        ensure!(size <= found - start, BadData, "the chunk at byte {at} runs past the file's end");
        let chunk = Some(&bytes[start..start + size]);
        match &bytes[at + 4..start] {
            b"JSON" => json = json.or(chunk),
            b"BIN\0" => binary = binary.or(chunk),
            _ => {}
        }
        at = start + size;
    }
    Ok((json.ok_or_else(|| error!(BadData, "it has no JSON chunk"))?, binary))
}
