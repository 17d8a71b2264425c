//! A source file's bytes, from disk or from memory.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use anim_core::{Result, ensure, error};

use crate::limits::MAX_FILE_BYTES;
use crate::mannequin::built_in;
use crate::text;

/// One input of [`crate::load_files`].
#[derive(Clone)]
pub struct File<'a> {
    path: PathBuf,
    bytes: Cow<'a, [u8]>,
    is_on_disk: bool,
    buffers: Vec<(String, Cow<'a, [u8]>)>,
}

impl<'a> File<'a> {
    /// Reads a regular file. If there is none, the path `mannequin` gives [`File::mannequin`], and
    /// the names of its clip files give those.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if built_in(path).is_some() && !path.is_file() {
            return Ok(Self { is_on_disk: true, ..Self::from_memory(path, &[][..]) });
        }
        let bytes = read(path).map_err(|e| e.at(path.display()))?;
        Ok(Self { path: path.to_owned(), bytes: bytes.into(), is_on_disk: true, buffers: vec![] })
    }

    /// Bytes that the host has read. `name` stands for the path in messages, in the names of clips
    /// and where the content does not tell the format. Nothing is read from disk on its behalf.
    pub fn from_memory(name: impl Into<PathBuf>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { path: name.into(), bytes: bytes.into(), is_on_disk: false, buffers: vec![] }
    }

    /// The built-in [`crate::mannequin`]: an empty file of that name.
    pub fn mannequin() -> Self {
        Self::from_memory("mannequin", &[][..])
    }

    pub(crate) fn built_in(&self) -> Option<fn() -> anim_core::source::SourceRig> {
        built_in(&self.path).filter(|_| self.bytes.is_empty())
    }

    /// Supplies a buffer that a `.gltf` file names, by its relative path without percent-encoding.
    #[must_use]
    pub fn with_buffer(mut self, path: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        self.buffers.push((path.into(), bytes.into()));
        self
    }

    /// The content of a file that this one names by a relative path.
    pub(crate) fn neighbour(&self, relative: &str) -> Result<Cow<'_, [u8]>> {
        if let Some((_, bytes)) = self.buffers.iter().find(|(path, _)| path == relative) {
            return Ok(Cow::Borrowed(bytes));
        }
        ensure!(self.is_on_disk, Io, "{relative:?} is needed, and was not supplied with the bytes");
        Ok(Self::open(self.path.with_file_name(relative))?.bytes)
    }

    /// The file on disk whose name is this one's and then `suffix`, if there is one.
    pub(crate) fn companion(&self, suffix: &str) -> Result<Option<File<'static>>> {
        let path = self.path_with(suffix);
        (self.is_on_disk && path.exists()).then(|| File::open(path)).transpose()
    }

    pub(crate) fn path_with(&self, suffix: &str) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.push(suffix);
        path.into()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The name without its folder and its last extension.
    pub(crate) fn stem(&self) -> Cow<'_, str> {
        text::decode(self.path.file_stem().unwrap_or_default().as_encoded_bytes())
    }

    /// Whether the name ends so, in any case.
    pub(crate) fn name_ends_with(&self, suffix: &str) -> bool {
        self.path.to_string_lossy().to_ascii_lowercase().ends_with(suffix)
    }

    /// The whole content as text.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        text::decode(&self.bytes)
    }

    /// The first few thousand characters, past any white space, to tell the format by.
    pub(crate) fn opening(&self) -> String {
        let head = &self.bytes[..self.bytes.len().min(4096)];
        encoding_rs::UTF_8.decode(head).0.trim_start().to_owned()
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "File({:?}, {} bytes)", self.path, self.bytes.len())
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |e: std::io::Error| error!(Io, "cannot be read: {e}");
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = std::fs::metadata(path).map_err(failed)?;
    ensure!(metadata.is_file(), Io, "it is not a regular file");
    let size = metadata.len();
    ensure!(size <= MAX_FILE_BYTES, LimitExceeded, "{size} bytes; the limit is {MAX_FILE_BYTES}");
    let mut bytes = Vec::with_capacity(size as usize);
    std::fs::File::open(path)
        .and_then(|file| file.take(size).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(bytes)
}
