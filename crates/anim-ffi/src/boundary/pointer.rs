//! From the host's pointers to references. The macros are for the arguments of an `unsafe` entry
//! point alone: they rest on the header's contract, and name the argument in their errors.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use anim_core::kernels::OutputBuffer;
use anim_core::{Result, ensure, error};

/// Calls one of this module's functions on an argument, and returns its error.
macro_rules! argument {
    ($function:ident, $pointer:expr $(, $more:expr)*) => {
        // SAFETY: the header asks that a pointer be NULL, which is checked, or valid for its
        // count throughout the call, and that outputs overlap nothing.
        unsafe { $crate::boundary::pointer::$function(stringify!($pointer), $pointer $(, $more)*) }?
    };
}

/// `&T` for a handle or a struct.
macro_rules! borrow {
    ($pointer:expr) => {
        argument!(borrow, $pointer)
    };
}

/// `Option<&T>` for a handle or a struct that may be NULL.
macro_rules! optional {
    ($pointer:expr) => {
        if $pointer.is_null() { None } else { Some(borrow!($pointer)) }
    };
}

/// `&mut MaybeUninit<T>` for one result.
macro_rules! output {
    ($pointer:expr) => {
        &mut argument!(outputs, $pointer, 1)[0]
    };
}

/// `&str` for a string that ends in NUL.
macro_rules! text {
    ($pointer:expr) => {
        argument!(text, $pointer)
    };
}

/// `&[T]` for an array.
macro_rules! items {
    ($pointer:expr, $count:expr) => {
        argument!(items, $pointer, $count as usize)
    };
}

/// `&[&T]` for an array of handles.
macro_rules! handles {
    ($pointer:expr, $count:expr) => {
        argument!(handles, $pointer, $count as usize)
    };
}

/// `&mut [MaybeUninit<T>]` for an array of results; see [`fill`].
macro_rules! outputs {
    ($pointer:expr, $count:expr) => {
        argument!(outputs, $pointer, $count as usize)
    };
}

/// An iterator over copies of `count` values that lie `stride` bytes apart.
macro_rules! strided {
    ($pointer:expr, $count:expr, $stride:expr) => {
        argument!(strided, $pointer, $count as usize, $stride)
    };
}

/// An iterator over `count` places for results, `stride` bytes apart.
macro_rules! strided_outputs {
    ($pointer:expr, $count:expr, $stride:expr) => {
        argument!(strided_outputs, $pointer, $count as usize, $stride)
    };
}

/// A copy of an [`Options`](super::Options) struct, or its defaults for NULL.
macro_rules! options {
    ($pointer:expr) => {
        argument!(options, $pointer)
    };
}

pub(crate) use super::options::read as options;

/// Checks what can be checked of `count` values, `stride` bytes apart, and gives the true stride.
#[inline]
fn check<T>(name: &str, pointer: *const T, count: usize, stride: usize) -> Result<usize> {
    let (size, align) = (size_of::<T>(), align_of::<T>());
    let stride = if stride == 0 { size } else { stride };
    if count > 0 {
        ensure!(!pointer.is_null(), InvalidArgument, "`{name}` is NULL");
        ensure!(pointer.is_aligned(), InvalidArgument, "`{name}` is not aligned to {align} bytes");
        ensure!(
            stride >= size && stride.is_multiple_of(align),
            InvalidArgument,
            "the stride of `{name}` is {stride}; it must be at least {size}, and a multiple of {align}"
        );
        let fits = count.checked_mul(stride).is_some_and(|bytes| bytes <= isize::MAX as usize);
        ensure!(fits, InvalidArgument, "`{name}` cannot hold {count} items of {stride} bytes");
    }
    Ok(stride)
}

#[inline]
pub(crate) unsafe fn borrow<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    check(name, pointer, 1, 0)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &*pointer })
}

#[inline]
pub(crate) unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    check(name, pointer, count, 0)?;
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, count) } })
}

#[inline]
pub(crate) unsafe fn handles<'a, T>(
    name: &str,
    pointer: *const *const T,
    count: usize,
) -> Result<&'a [&'a T]> {
    // SAFETY: the caller vouches for the same.
    for (index, &handle) in unsafe { items(name, pointer, count) }?.iter().enumerate() {
        ensure!(!handle.is_null(), InvalidArgument, "`{name}[{index}]` is NULL");
        ensure!(handle.is_aligned(), InvalidArgument, "`{name}[{index}]` is no handle");
    }
    // SAFETY: a reference is laid out as a pointer; each is aligned, not null and vouched for.
    unsafe { items(name, pointer.cast(), count) }
}

#[inline]
pub(crate) unsafe fn outputs<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    check(name, pointer, count, 0)?;
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// The whole floats in `bytes`, for rows that may have other things between them.
#[inline]
pub(crate) unsafe fn output_buffer<'a>(
    name: &str,
    pointer: *mut f32,
    bytes: usize,
) -> Result<OutputBuffer<'a>> {
    let count = bytes / size_of::<f32>();
    check(name, pointer, count, 0)?;
    let start = if count == 0 { std::ptr::dangling_mut() } else { pointer };
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rows.
    Ok(unsafe { OutputBuffer::from_raw_parts(start, count) })
}

/// The whole floats in `bytes`, all of which are the call's to change.
pub(crate) unsafe fn floats<'a>(
    name: &str,
    pointer: *mut f32,
    bytes: usize,
) -> Result<&'a mut [f32]> {
    // SAFETY: the caller vouches for the memory. It comes from outside Rust, and any bits are a float.
    unsafe { Ok(outputs(name, pointer, bytes / size_of::<f32>())?.assume_init_mut()) }
}

pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    check(name, pointer, 1, 0)?;
    // SAFETY: it is not null, and the caller vouches for the NUL.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| error!(InvalidArgument, "`{name}` is not UTF-8: {text:?}"))
}

#[inline]
pub(crate) unsafe fn strided<T: Copy>(
    name: &str,
    pointer: *const T,
    count: usize,
    stride: usize,
) -> Result<impl ExactSizeIterator<Item = T> + Clone + use<T>> {
    let stride = check(name, pointer, count, stride)?;
    // SAFETY: each is aligned and within what the caller vouches for.
    Ok((0..count).map(move |index| unsafe { pointer.byte_add(index * stride).read() }))
}

/// Like [`strided`], for reading in any order. It panics past `count`.
#[inline]
pub(crate) unsafe fn indexed<T: Copy>(
    name: &str,
    pointer: *const T,
    count: usize,
    stride: usize,
) -> Result<impl Fn(usize) -> T + use<T>> {
    let stride = check(name, pointer, count, stride)?;
    Ok(move |index| {
        assert!(index < count);
        // SAFETY: it is aligned and within what the caller vouches for.
        unsafe { pointer.byte_add(index * stride).read() }
    })
}

/// `count` arrays of `length` values, which start `stride` bytes apart.
pub(crate) unsafe fn rows<'a, T: 'a>(
    name: &str,
    pointer: *const T,
    count: usize,
    length: usize,
    stride: usize,
) -> Result<impl ExactSizeIterator<Item = &'a [T]> + Clone + use<'a, T>> {
    let size = length * size_of::<T>();
    ensure!(
        stride == 0 || stride >= size,
        InvalidArgument,
        "the stride of `{name}` is {stride}; it must be at least {size}"
    );
    let stride = check(name, pointer, count, stride.max(size))?;
    // SAFETY: each is aligned and within what the caller vouches for.
    Ok((0..count).map(move |index| unsafe {
        std::slice::from_raw_parts(pointer.byte_add(index * stride), length)
    }))
}

/// Like [`rows`], for results.
#[inline]
pub(crate) unsafe fn output_rows<'a, T: 'a>(
    name: &str,
    pointer: *mut T,
    count: usize,
    length: usize,
    stride: usize,
) -> Result<impl ExactSizeIterator<Item = &'a mut [MaybeUninit<T>]> + use<'a, T>> {
    let size = length.saturating_mul(size_of::<T>());
    ensure!(
        stride == 0 || stride >= size,
        InvalidArgument,
        "the stride of `{name}` is {stride}; it must be at least {size}"
    );
    let stride = check(name, pointer, count, stride.max(size))?;
    // SAFETY: each is aligned, apart from the others and within what the caller vouches for.
    Ok((0..count).map(move |index| unsafe {
        std::slice::from_raw_parts_mut(pointer.byte_add(index * stride).cast(), length)
    }))
}

#[inline]
pub(crate) unsafe fn strided_outputs<'a, T: 'a>(
    name: &str,
    pointer: *mut T,
    count: usize,
    stride: usize,
) -> Result<impl ExactSizeIterator<Item = &'a mut MaybeUninit<T>> + use<'a, T>> {
    let stride = check(name, pointer, count, stride)?;
    // SAFETY: each is aligned, apart from the others and within what the caller vouches for.
    Ok((0..count).map(move |index| unsafe { &mut *pointer.byte_add(index * stride).cast() }))
}

/// Writes all the values, or none if they do not fit.
pub(crate) fn fill<T>(
    places: &mut [MaybeUninit<T>],
    values: impl ExactSizeIterator<Item = T>,
) -> Result<()> {
    let (room, needed) = (places.len(), values.len());
    ensure!(
        needed <= room,
        BufferTooSmall,
        "the buffer holds {room} items, and {needed} are needed"
    );
    for (place, value) in places.iter_mut().zip(values) {
        place.write(value);
    }
    Ok(())
}

/// Gives the size of `bytes` and, unless the host only asks for that, the bytes.
pub(crate) fn fill_bytes(
    places: &mut [MaybeUninit<u8>],
    size: &mut MaybeUninit<usize>,
    bytes: &[u8],
) -> Result<()> {
    let (room, needed) = (places.len(), bytes.len());
    if room > 0 {
        ensure!(
            needed <= room,
            BufferTooSmall,
            "the buffer has {room} bytes, and {needed} are needed"
        );
        places[..needed].write_copy_of_slice(bytes);
    }
    size.write(needed);
    Ok(())
}

/// One entry of a list, or an error such as `no skin #3 in rig "knight", which has 1`.
pub(crate) fn entry<'a, T>(
    list: &'a [T],
    index: u32,
    what: &str,
    owner: impl std::fmt::Display,
) -> Result<&'a T> {
    let missing = || error!(NotFound, "no {what} #{index} in {owner}, which has {}", list.len());
    list.get(index as usize).ok_or_else(missing)
}
