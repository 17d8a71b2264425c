//! Takes numbers and sections off the front of a snapshot.

use anim_core::{Error, Result, ensure, error};

/// The next `N` bytes.
#[inline]
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    *bytes = rest;
    Ok(*taken)
}

/// The next `length` bytes.
#[inline]
pub(crate) fn take_slice<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes.split_off(..length).ok_or_else(cut_short)
}

/// The next `COUNT` numbers of `N` bytes each.
#[inline]
pub(crate) fn take_each<T, const N: usize, const COUNT: usize>(
    bytes: &mut &[u8],
    decode: impl Fn([u8; N]) -> T,
) -> Result<[T; COUNT]> {
    let (numbers, _) = take_slice(bytes, N * COUNT)?.as_chunks();
    Ok(std::array::from_fn(|index| decode(numbers[index])))
}

/// Appends a tag, the length of what `write` appends, and that.
#[inline]
pub(crate) fn write_section(bytes: &mut Vec<u8>, tag: u8, write: impl FnOnce(&mut Vec<u8>)) {
    bytes.extend_from_slice(&[tag, 0, 0, 0, 0]);
    let start = bytes.len();
    write(bytes);
    let length = (bytes.len() - start) as u32;
    bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

/// If the section with this tag comes next: what `read` makes of it, which must take all of it.
#[inline]
pub(crate) fn read_section<T>(
    bytes: &mut &[u8],
    tag: u8,
    read: impl FnOnce(&mut &[u8]) -> Result<T>,
) -> Result<Option<T>> {
    if bytes.first() != Some(&tag) {
        return Ok(None);
    }
    let [_, length @ ..] = take::<5>(bytes)?;
    let mut section = take_slice(bytes, u32::from_le_bytes(length) as usize)?;
    let found = read(&mut section)?;
    ensure!(section.is_empty(), BadData, "its section {tag} has {} bytes too many", section.len());
    Ok(Some(found))
}

#[cold]
fn cut_short() -> Error {
    error!(BadData, "it is cut short")
}
