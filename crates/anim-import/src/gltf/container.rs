//! The JSON and the binary chunk of a `.gltf` or `.glb` file.

use anim_core::{Result, ensure, error};
use serde::Deserialize;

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
        header.map_or(Ok(()), |header| check_version(&header.asset)).and(Err(fault))
    })?;
    check_version(&document.asset)?;
    Ok(document)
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
