//! The JSON and the binary chunk of a `.gltf` or `.glb` file.

use anim_core::{Error, Result, ensure, error};
use serde::Deserialize;
use serde_json::Value;

use super::document::{Asset, Document};
use crate::File;
use crate::file::parse_json;

pub(super) const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

pub(super) fn parse<'a>(file: &'a File) -> Result<(Document, Option<&'a [u8]>)> {
    if !file.bytes().starts_with(MAGIC) {
        return Ok((parse_document(&file.text())?, None));
    }
    let (json, binary) = split(file.bytes())?;
    let text = encoding_rs::UTF_8.decode(json).0;
    // Some exporters pad the chunk with zeros instead of spaces.
    Ok((parse_document(text.trim_end_matches('\0'))?, binary))
}

fn parse_document(text: &str) -> Result<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }
    let document = parse_json::<Document>(text).or_else(|fault| {
        // Version 1 has another shape, which explains the fault better than its place does.
        let header = serde_json::from_str::<Header>(text);
        header.map_or(Ok(()), |header| check_version(&header.asset))?;
        parse_loosely(text, fault)
    })?;
    check_version(&document.asset)?;
    Ok(document)
}

/// glTF lets a key repeat and an integer be written `3.0`, and some exporters write `null` for a
/// field that they leave out. Few files do, so only those that gave a `fault` pay for it.
fn parse_loosely(text: &str, fault: Error) -> Result<Document> {
    fn tidy(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(tidy);
            }
            Value::Array(entries) => entries.iter_mut().for_each(tidy),
            _ => match value.as_f64() {
                Some(number) if value.is_f64() && number == number as i64 as f64 => {
                    *value = (number as i64).into();
                }
                _ => {}
            },
        }
    }
    let Ok(mut json) = serde_json::from_str(text) else { return Err(fault) };
    tidy(&mut json);
    serde_path_to_error::deserialize(json).map_err(|e| {
        // The first fault has a line and a column, but may be one that was just forgiven.
        let is_same = fault.message().starts_with(&format!("{}:", e.path()));
        if is_same { fault } else { error!(BadData, "{e}") }
    })
}

fn check_version(asset: &Asset) -> Result<()> {
    let missing = || error!(BadData, "it has no asset.version, so it is not glTF");
    let version = asset.version.as_deref().ok_or_else(missing)?;
    let is_two = version.split('.').next() == Some("2");
    ensure!(is_two, BadData, "it is glTF {version:?}; only version 2 can be read");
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
