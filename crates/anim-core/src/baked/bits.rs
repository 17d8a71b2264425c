//! Fields of any width, lowest bit first. On a byte boundary that is plain little-endian.

use crate::{Result, ensure, error};

/// Writes a section of a baked file.
#[doc(hidden)]
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Bits of the last byte that are still free.
    free: u32,
}

#[doc(hidden)]
impl Writer {
    /// The lowest `count` bits of `value`; at most 32.
    pub fn bits(&mut self, value: u32, count: u32) {
        let (mut value, mut left) = (u64::from(value) & ((1 << count) - 1), count);
        while left > 0 {
            if self.free == 0 {
                self.bytes.push(0);
                self.free = 8;
            }
            let (last, taken) = (self.bytes.len() - 1, left.min(self.free));
            self.bytes[last] |= (value << (8 - self.free)) as u8;
            (value, left, self.free) = (value >> taken, left - taken, self.free - taken);
        }
    }

    /// Returns `value`, for the caller to branch on.
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// Seven bits at a time, with an eighth that says whether more follow.
    pub fn index(&mut self, mut value: usize) {
        loop {
            self.bits(value as u32, 7);
            value >>= 7;
            if !self.flag(value > 0) {
                return;
            }
        }
    }

    pub fn f32(&mut self, value: f32) {
        self.bits(value.to_bits(), 32);
    }

    pub fn floats<const N: usize>(&mut self, values: impl Into<[f32; N]>) {
        values.into().into_iter().for_each(|value| self.f32(value));
    }

    pub fn f64(&mut self, value: f64) {
        self.bits(value.to_bits() as u32, 32);
        self.bits((value.to_bits() >> 32) as u32, 32);
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.index(bytes.len());
        self.bytes.extend(bytes);
        self.free = 0;
    }

    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.index(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// Reads what a [`Writer`] wrote.
#[doc(hidden)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits; never past the end.
    position: u64,
}

#[doc(hidden)]
impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn bits_left(&self) -> u64 {
        self.bytes.len() as u64 * 8 - self.position
    }

    /// At least the next 57 bits, with zeros past the end.
    #[inline]
    pub fn peek(&self) -> u64 {
        let rest = &self.bytes[(self.position / 8) as usize..];
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    #[inline]
    pub fn skip(&mut self, count: u32) -> Result<()> {
        ensure!(u64::from(count) <= self.bits_left(), BadData, "it ends too soon");
        self.position += u64::from(count);
        Ok(())
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<u32> {
        let value = self.peek() & ((1 << count) - 1);
        self.skip(count).map(|()| value as u32)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.bits(1)? == 1)
    }

    pub fn index(&mut self) -> Result<u32> {
        let mut value = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            value |= u64::from(self.bits(7)?) << shift;
            if !self.flag()? {
                return u32::try_from(value).map_err(|_| error!(BadData, "{value} is too large"));
            }
        }
        Err(error!(BadData, "a number has more than 32 bits"))
    }

    /// The number of things that follow, each of which takes at least `bits_each`.
    pub fn count(&mut self, bits_each: u64) -> Result<usize> {
        let count = self.index()?;
        ensure!(
            u64::from(count) * bits_each <= self.bits_left(),
            BadData,
            "it counts {count} items, but ends too soon to hold them"
        );
        Ok(count as usize)
    }

    /// A finite number.
    pub fn f32(&mut self) -> Result<f32> {
        let value = f32::from_bits(self.bits(32)?);
        ensure!(value.is_finite(), BadData, "it holds the number {value}");
        Ok(value)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.f32()?;
        }
        Ok(values)
    }

    /// A finite number.
    pub fn f64(&mut self) -> Result<f64> {
        let value = f64::from_bits(u64::from(self.bits(32)?) | u64::from(self.bits(32)?) << 32);
        ensure!(value.is_finite(), BadData, "it holds the number {value}");
        Ok(value)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let (length, start) = (self.count(8)?, self.position.div_ceil(8) as usize);
        self.position = (start + length) as u64 * 8;
        Ok(&self.bytes[start..start + length])
    }

    pub fn text(&mut self) -> Result<String> {
        let text = str::from_utf8(self.bytes()?);
        text.map(str::to_owned).map_err(|_| error!(BadData, "a name is not UTF-8"))
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.flag()? { read(self).map(Some) } else { Ok(None) }
    }

    /// The list grows as items arrive, so a false count reserves nothing.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count(8)?).map(|_| read(self)).collect()
    }

    /// An error if a whole byte is left.
    pub fn finish(self) -> Result<()> {
        ensure!(self.bits_left() < 8, BadData, "{} bytes are left over", self.bits_left() / 8);
        Ok(())
    }
}
