//! From a list of files to one rig.

use std::path::Path;

use anim_core::source::SourceRig;
use anim_core::{Result, Rig, error};

use crate::File;
use crate::format::{Format, Reader};

/// Loads a rig. The first file gives the skeleton, and the others add clips.
pub fn load(paths: &[impl AsRef<Path>]) -> Result<Rig> {
    load_files(&paths.iter().map(File::open).collect::<Result<Vec<_>>>()?)
}

/// Like [`load`], for files that may be in memory.
pub fn load_files(files: &[File]) -> Result<Rig> {
    Rig::compile(load_source(files)?)
}

/// Like [`load_files`], but leaves the clips as keys, to be changed before [`Rig::compile`].
pub fn load_source(files: &[File]) -> Result<SourceRig> {
    let first = files.first().ok_or_else(|| error!(InvalidArgument, "no file was given"))?;
    match Format::of(first)?.reader {
        Reader::Rig(read) => read(first),
        _ => Err(error!(BadData, "it holds no skeleton")),
    }
}
