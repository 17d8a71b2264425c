//! Replacing a file so that a reader sees the old one or the new one, never a part.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, Result, error};

/// Names tried for the temporary file. Each other writer, running or crashed, holds one.
const ATTEMPTS: u32 = 1000;

/// Writes a whole file through a [`PendingFile`].
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let pending = PendingFile::new(path)?;
    fs::write(pending.path(), bytes).map_err(|cause| cannot_write(path, cause))?;
    pending.commit()
}

/// A file beside its target, which it replaces when it is committed. If it is dropped, the target
/// stays as it was. A link is followed, and a device or a pipe is written to directly.
#[derive(Debug)]
pub struct PendingFile {
    target: PathBuf,
    temporary: Option<PathBuf>,
}

impl PendingFile {
    /// Makes the temporary file.
    pub fn new(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self { target: path.to_owned(), temporary: None });
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let temporary = create_beside(&target).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { target, temporary: Some(temporary) })
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        self.temporary.as_deref().unwrap_or(&self.target)
    }

    /// Flushes the file to the disk, and renames it. Its writer must have closed it.
    pub fn commit(mut self) -> Result<()> {
        let Some(temporary) = &self.temporary else { return Ok(()) };
        let replace = || {
            File::options().write(true).open(temporary)?.sync_all()?;
            if let Ok(existing) = fs::metadata(&self.target) {
                // Some file systems have no permissions to keep.
                let _ = fs::set_permissions(temporary, existing.permissions());
            }
            fs::rename(temporary, &self.target)
        };
        replace().map_err(|cause| cannot_write(&self.target, cause))?;
        self.temporary = None;
        Ok(())
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    error!(Io, "cannot write {}: {cause}", path.display())
}

fn create_beside(target: &Path) -> io::Result<PathBuf> {
    for attempt in 0..ATTEMPTS {
        let path = target.with_file_name(format!(".anim-{attempt}.tmp"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|_| path),
        }
    }
    Err(io::Error::other("its folder is full of unfinished .anim-N.tmp files"))
}
