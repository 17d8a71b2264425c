//! Reads rigs, text and JSON, and writes results. Every error names its file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anim_core::{Result, Rig, ensure, error};
use serde::de::DeserializeOwned;

use crate::console;
use crate::limits::MAX_TEXT_BYTES;

/// Stands for the built-in mannequin wherever a FILE is wanted, unless a file has that name.
pub const MANNEQUIN: &str = "mannequin";

/// Loads a rig: the first file gives the skeleton and the others add clips. With no file it is the
/// mannequin. Prints the rig's warnings.
pub fn rig(paths: &[PathBuf]) -> Result<Rig> {
    let rig = rig_quietly(paths)?;
    rig.warnings().iter().for_each(|warning| console::complain("warning", warning));
    Ok(rig)
}

/// Like [`rig`], for a caller that shows the warnings itself.
pub fn rig_quietly(paths: &[PathBuf]) -> Result<Rig> {
    match paths {
        [] => Ok(anim_import::mannequin()),
        [only] if only == Path::new(MANNEQUIN) && !only.is_file() => Ok(anim_import::mannequin()),
        _ => anim_import::load(paths),
    }
}

/// The text of a JSON file, with blanks for comments and trailing commas. It may be a pipe.
pub fn json_text(path: &Path) -> Result<String> {
    let mut text = plain_text(path, MAX_TEXT_BYTES)?;
    // What it cannot follow, the parser reports with a place.
    let _ = json_strip_comments::strip(&mut text);
    Ok(text)
}

/// The text of a file of at most `limit` bytes.
pub fn plain_text(path: &Path, limit: u64) -> Result<String> {
    let (mut bytes, name) = (Vec::new(), path.display());
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| error!(Io, "{name}: cannot be read: {cause}"))?;
    ensure!(
        bytes.len() as u64 <= limit,
        LimitExceeded,
        "{name}: it is larger than the limit of {limit} bytes"
    );
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !is_malformed,
        BadData,
        "{name}: it is not valid {}; save it as UTF-8",
        encoding.name()
    );
    Ok(text.into_owned())
}

/// Parses JSON. An error names its path in the document, its line and its column.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut parser).map_err(|e| {
        let error = error!(BadData, "{}", e.inner());
        if e.path().iter().next().is_some() { error.at(e.path()) } else { error }
    })?;
    parser.end().map_err(|cause| error!(BadData, "{cause}"))?;
    Ok(value)
}

/// Writes a whole file, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .map_err(|cause| error!(Io, "cannot write {}: {cause}", path.display()))?;
    anim_core::write_atomically(path, bytes)
}
