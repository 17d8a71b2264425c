//! A trace as a file: one line of JSON per tick, after a header line.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anim_core::{Result, ensure, error};
use serde::Serialize;

use crate::{TraceHeader, TraceRow};

/// A trace file. Each line is written at once, so a crash loses none.
#[derive(Debug)]
pub struct TraceWriter {
    path: PathBuf,
    file: File,
    bodies: usize,
}

impl TraceWriter {
    /// Creates or empties the file, and writes the header.
    pub fn create(path: impl AsRef<Path>, header: &TraceHeader) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let file = File::create(&path).map_err(|cause| cannot_write(&path, cause))?;
        let mut writer = Self { path, file, bodies: header.bodies.len() };
        writer.line(header).map(|()| writer)
    }

    /// Adds a row.
    pub fn write(&mut self, row: &TraceRow) -> Result<()> {
        let (given, named) = (row.bodies.len(), self.bodies);
        ensure!(given == named, InvalidArgument, "the row has {given} bodies, the trace {named}");
        let times = [row.time, row.dt.into(), row.frame_time.unwrap_or(0.0).into()];
        let is_sound = times.iter().all(|time| time.is_finite()) && row.dt >= 0.0;
        ensure!(
            is_sound,
            InvalidArgument,
            "a time of the row is not finite, or its dt is negative"
        );
        self.line(row)
    }

    fn line(&mut self, value: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(value).expect("plain structs always print");
        line.push(b'\n');
        self.file.write_all(&line).map_err(|cause| cannot_write(&self.path, cause))
    }
}

fn cannot_write(path: &Path, cause: std::io::Error) -> anim_core::Error {
    error!(Io, "{}: cannot be written: {cause}", path.display())
}
