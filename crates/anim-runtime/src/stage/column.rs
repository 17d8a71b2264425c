//! Plain state that a stage declares, with a run of bytes for each row of a block.

use std::ops::Range;
use std::sync::Arc;

use anim_core::schema::{Record, Type};
use anim_core::{Result, lanes};
use bytemuck::Pod;

use crate::memory::reserve;
use crate::snapshot::take_slice;

const CACHE_LINE: usize = 64;

/// What one row of a column holds.
pub(crate) struct ColumnSpec {
    /// That of a new character.
    fresh: Box<[u8]>,
    /// With offsets from the start of the row.
    pub records: Vec<Record>,
    is_history: bool,
    check: fn(&Column, usize) -> Result<()>,
    /// The bytes that are `f32`.
    floats: Vec<Range<usize>>,
}

impl ColumnSpec {
    pub fn new<T: Pod>(fresh: &[T], records: Vec<Record>) -> Self {
        let fields = records.iter().flat_map(|record| &record.fields);
        let mut floats: Vec<Range<usize>> = Vec::new();
        for field in fields.filter(|field| field.kind == Type::F32) {
            let (start, length) = (field.offset as usize, 4 * field.count as usize);
            match floats.last_mut() {
                Some(last) if last.end == start => last.end += length,
                _ => floats.push(start..start + length),
            }
        }
        let fresh = bytemuck::cast_slice(fresh).into();
        Self { fresh, records, is_history: false, check: |_, _| Ok(()), floats }
    }

    /// It follows from where a character has been, and starts afresh when that is culled or teleported.
    #[must_use]
    pub fn history(self) -> Self {
        Self { is_history: true, ..self }
    }

    /// Sets what refuses a row out of a snapshot. By default any bytes are a valid one.
    #[must_use]
    pub fn checked(self, check: fn(&Column, usize) -> Result<()>) -> Self {
        Self { check, ..self }
    }

    pub fn row_bytes(&self) -> usize {
        self.fresh.len()
    }
}

/// One block's rows. They lie end to end, from a multiple of 8 bytes.
pub(crate) struct Column {
    spec: Arc<ColumnSpec>,
    words: Vec<u64>,
    row_bytes: usize,
    rows: usize,
}

impl Column {
    pub fn new(spec: &Arc<ColumnSpec>) -> Self {
        Self { spec: Arc::clone(spec), words: Vec::new(), row_bytes: spec.row_bytes(), rows: 0 }
    }

    /// A row, as the values that it was declared with.
    #[inline]
    pub fn row<T: Pod>(&self, row: usize) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words);
        bytemuck::cast_slice(&bytes[row * self.row_bytes..][..self.row_bytes])
    }

    #[inline]
    pub fn row_mut<T: Pod>(&mut self, row: usize) -> &mut [T] {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        bytemuck::cast_slice_mut(&mut bytes[row * self.row_bytes..][..self.row_bytes])
    }

    /// A row that is one value.
    #[inline]
    pub fn get<T: Pod>(&self, row: usize) -> &T {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words);
        bytemuck::from_bytes(&bytes[row * size_of::<T>()..][..size_of::<T>()])
    }

    #[inline]
    pub fn get_mut<T: Pod>(&mut self, row: usize) -> &mut T {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        bytemuck::from_bytes_mut(&mut bytes[row * size_of::<T>()..][..size_of::<T>()])
    }

    /// Several rows at once, which must ascend.
    #[inline]
    pub fn rows_mut<T: Pod>(&mut self, rows: &[usize]) -> impl Iterator<Item = &mut [T]> {
        let (length, mut next) = (self.row_bytes, 0);
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        rows.iter().map(move |&row| {
            let own;
            (own, rest) = std::mem::take(&mut rest)[(row - next) * length..].split_at_mut(length);
            next = row + 1;
            bytemuck::cast_slice_mut(own)
        })
    }

    #[inline]
    pub fn prefetch(&self, row: usize, bytes: usize) {
        self.row::<u8>(row)[..bytes]
            .chunks(CACHE_LINE)
            .for_each(|line| lanes::prefetch(line.as_ptr()));
    }

    pub fn reserve(&mut self, rows: usize) -> Result<()> {
        reserve(&mut self.words, (rows * self.row_bytes).div_ceil(size_of::<u64>()))
    }

    /// Adds fresh rows until there are this many.
    pub fn grow(&mut self, rows: usize) {
        self.words.resize((rows * self.row_bytes).div_ceil(size_of::<u64>()), 0);
        (std::mem::replace(&mut self.rows, rows)..rows).for_each(|row| self.reset(row));
    }

    /// Makes a row that of a new character.
    pub fn reset(&mut self, row: usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        bytes[row * self.row_bytes..][..self.row_bytes].copy_from_slice(&self.spec.fresh);
    }

    /// Makes a row forget its past, but not its settings.
    pub fn restart(&mut self, row: usize) {
        if self.spec.is_history {
            self.reset(row);
        }
    }

    pub fn write(&self, row: usize, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend_from_slice(self.row(row));
        // Processors disagree on the bits of a NaN, which a solver keeps for a collapsed rig.
        for range in &self.spec.floats {
            for float in bytes[start..][range.clone()].as_chunks_mut().0 {
                let value = f32::from_le_bytes(*float);
                *float = if value.is_nan() { f32::NAN } else { value }.to_le_bytes();
            }
        }
    }

    /// Takes what `write` gave off the front of `bytes`. After an error the row holds nothing of use.
    pub fn read(&mut self, row: usize, bytes: &mut &[u8]) -> Result<()> {
        let stored = take_slice(bytes, self.row_bytes)?;
        self.row_mut(row).copy_from_slice(stored);
        (self.spec.check)(self, row)
    }
}
