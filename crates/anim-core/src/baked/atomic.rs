//! Replacing a file so that a reader sees the old one or the new one, never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Result, error};

/// Names tried for the temporary file. Each other writer, running or crashed, holds one.
const ATTEMPTS: u32 = 1000;

/// Writes a file beside `path`, flushes it to the disk and renames it. A link is followed, and a
/// device or a pipe is written to directly.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (temporary, mut file) = create_beside(&target)?;
        if let Some(existing) = existing {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(existing.permissions());
        }
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        written.and_then(|()| fs::rename(&temporary, &target)).inspect_err(|_| {
            let _ = fs::remove_file(&temporary);
        })
    };
    write().map_err(|cause| error!(Io, "cannot write {}: {cause}", path.display()))
}

fn create_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    for attempt in 0..ATTEMPTS {
        let path = target.with_file_name(format!(".anim-{attempt}.tmp"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (path, file)),
        }
    }
    Err(io::Error::other("its folder is full of unfinished .anim-N.tmp files"))
}
