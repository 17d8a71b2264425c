//! From a list of files to one rig.

use std::path::Path;

use anim_core::source::SourceRig;
use anim_core::{Result, Rig, error};

use crate::format::{Format, Reader};
use crate::{File, bind};

/// Loads a rig. The first file gives the skeleton, and the others add clips.
pub fn load(paths: &[impl AsRef<Path>]) -> Result<Rig> {
    load_files(&paths.iter().map(File::open).collect::<Result<Vec<_>>>()?)
}

/// Like [`load`], for files that may be in memory.
pub fn load_files(files: &[File]) -> Result<Rig> {
    let in_first = |e: anim_core::Error| e.at(files[0].path().display());
    if let [file] = files
        && let Reader::Baked(read) = Format::of(file).map_err(in_first)?.reader
    {
        return read(file.bytes()).map_err(in_first);
    }
    Rig::compile(load_source(files)?).map_err(in_first)
}

/// Like [`load_files`], but leaves the clips as keys, to be changed before [`Rig::compile`].
pub fn load_source(files: &[File]) -> Result<SourceRig> {
    let none = || error!(InvalidArgument, "no file was given");
    let (first, later) = files.split_first().ok_or_else(none)?;
    let mut rig = read_rig(first).map_err(|e| e.at(first.path().display()))?;
    for file in later {
        add_clips(file, &mut rig).map_err(|e| e.at(file.path().display()))?;
    }
    Ok(rig)
}

fn read_rig(file: &File) -> Result<SourceRig> {
    let rig = match Format::of(file)?.reader {
        Reader::Rig(read) => read(file)?,
        Reader::Baked(read) => read(file.bytes())?.to_source(),
        Reader::Clips(_) => {
            return Err(error!(
                BadData,
                "it holds clips alone; list the file of its skeleton first"
            ));
        }
    };
    rig.clips.iter().try_for_each(|clip| clip.check(&rig.skeleton))?;
    Ok(rig)
}

fn add_clips(file: &File, rig: &mut SourceRig) -> Result<()> {
    let format = Format::of(file)?;
    let (first_clip, first_warning) = (rig.clips.len(), rig.warnings.len());
    if let Reader::Clips(add) = format.reader {
        add(file, rig)?;
    } else {
        let mut other = read_rig(file)?;
        if format.lends_name {
            // Exporters leave an empty take beside the real one.
            other.clips.retain(|clip| !clip.tracks.is_empty());
        }
        if let [only] = &mut other.clips[..]
            && (format.lends_name || only.name.is_empty())
        {
            only.name = file.stem().into_owned();
        }
        bind::add_clips(other, rig, format.lends_name);
    }
    if rig.clips.len() == first_clip {
        rig.warnings.push("it holds no clip".to_owned());
    }
    for warning in &mut rig.warnings[first_warning..] {
        *warning = format!("{}: {warning}", file.path().display());
    }
    rig.clips[first_clip..].iter().try_for_each(|clip| clip.check(&rig.skeleton))
}
