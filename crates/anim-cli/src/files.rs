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

/// The bytes of a graph, a scenario or a snapshot. It may be a pipe, such as `/dev/stdin`.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| error!(Io, "{}: cannot be read: {cause}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= MAX_TEXT_BYTES,
        LimitExceeded,
        "{}: it is larger than the limit of {MAX_TEXT_BYTES} bytes",
        path.display()
    );
    Ok(bytes)
}

/// The text of a graph or a scenario.
pub fn text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&bytes(path)?).0.into_owned())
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
