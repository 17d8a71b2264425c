//! A host's buffer, of which only the rows are ours.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Floats that are written a row at a time. Unlike a slice it makes no claim on what lies between
/// the rows, which may be another output or memory that the host is using.
pub struct OutputBuffer<'a> {
    start: *mut f32,
    len: usize,
    rows: PhantomData<&'a mut [f32]>,
}

// SAFETY: it stands for exclusive borrows of its rows, and `&mut [f32]` is `Send`.
unsafe impl Send for OutputBuffer<'_> {}
// SAFETY: nothing is read or written through a shared reference.
unsafe impl Sync for OutputBuffer<'_> {}

impl<'a> From<&'a mut [f32]> for OutputBuffer<'a> {
    #[inline]
    fn from(floats: &'a mut [f32]) -> Self {
        Self { start: floats.as_mut_ptr(), len: floats.len(), rows: PhantomData }
    }
}

impl<'a> OutputBuffer<'a> {
    /// # Safety
    /// `start` is aligned, not null and writable for `len` floats throughout `'a`. In that time
    /// nothing else uses the rows that are written through the result.
    #[inline]
    pub unsafe fn from_raw_parts(start: *mut f32, len: usize) -> Self {
        Self { start, len, rows: PhantomData }
    }

    /// Its length, with the gaps between the rows.
    #[inline]
    pub fn floats(&self) -> usize {
        self.len
    }

    /// The `floats` floats from `start` on.
    ///
    /// # Panics
    /// If they lie outside the buffer.
    #[inline]
    pub fn row(&mut self, start: usize, floats: usize) -> &mut [f32] {
        assert!(start.saturating_add(floats) <= self.len, "the row lies outside the buffer");
        // SAFETY: it lies within the buffer, which is borrowed for as long as the row.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(start), floats) }
    }

    /// The same buffer for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> OutputBuffer<'_> {
        OutputBuffer { start: self.start, len: self.len, rows: PhantomData }
    }

    /// Splits off the first `floats` floats, or all if there are fewer.
    #[inline]
    pub fn take_front(&mut self, floats: usize) -> Self {
        let front = Self { start: self.start, len: floats.min(self.len), rows: PhantomData };
        (self.start, self.len) = (self.start.wrapping_add(front.len), self.len - front.len);
        front
    }

    /// Where `count` rows of `floats` floats lie, `stride` floats apart. They must fit the buffer.
    #[inline]
    pub fn footprint(&self, count: usize, floats: usize, stride: usize) -> Footprint {
        let start = self.start.addr() / size_of::<f32>();
        let span = if count == 0 || floats == 0 { 0 } else { (count - 1) * stride + floats };
        Footprint { start, end: start + span, floats, stride }
    }

    #[inline]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut f32 {
        self.start
    }
}

/// The memory that some rows take, in floats from address 0.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    start: usize,
    end: usize,
    floats: usize,
    stride: usize,
}

impl Footprint {
    /// From its first float to past its last.
    #[inline]
    pub fn span(&self) -> std::ops::Range<usize> {
        self.start..self.end
    }

    /// Whether the two lie apart, or are different fields of one array of structs.
    #[inline]
    pub fn avoids(&self, other: &Self) -> bool {
        let (first, second) = if self.start <= other.start { (self, other) } else { (other, self) };
        if second.start >= first.end.min(second.end) {
            return true;
        }
        let offset = (second.start - first.start) % first.stride;
        first.stride == second.stride
            && offset >= first.floats
            && offset + second.floats <= first.stride
    }
}
