//! Structs that start with their own size, so that later versions can add fields.

use anim_core::{Result, ensure};

use super::pointer::{borrow, outputs};

/// The bytes of `Self` up to the end of a field, whatever the size of a pointer.
macro_rules! size_through {
    ($field:ident) => {
        std::mem::offset_of!(Self, $field) + size_of_val(&Self::DEFAULT.$field)
    };
}

/// A struct whose fields have defaults.
///
/// # Safety
/// It is `#[repr(C)]`, its first field is `size: u32`, and it only ever grows at its end.
pub(crate) unsafe trait Options: Copy {
    /// The defaults. Their `size` is ignored.
    const DEFAULT: Self;
    /// `size_through!` its last field in the first release that had it. It never changes.
    const FIRST_SIZE: usize;
}

fn check_size<T: Options>(name: &str, size: usize) -> Result<()> {
    ensure!(
        (T::FIRST_SIZE..=size_of::<T>()).contains(&size),
        InvalidArgument,
        "`{name}` has size {size} where this library expects {}; fill it with its _init function, \
         from a header no newer than the library",
        size_of::<T>()
    );
    Ok(())
}

/// The body of an `_init` function. An older host has a shorter struct, so it passes its size.
///
/// # Safety
/// `options` is null, or writable for `size` bytes.
pub(crate) unsafe fn init<T: Options>(options: *mut T, size: usize) -> Result<()> {
    // SAFETY: the caller vouches for the same.
    unsafe { init_to(options, size, T::DEFAULT) }
}

/// Like [`init`], for a struct that has presets.
///
/// # Safety
/// As for [`init`].
pub(crate) unsafe fn init_to<T: Options>(options: *mut T, size: usize, defaults: T) -> Result<()> {
    check_size::<T>("options", size)?;
    // SAFETY: the caller vouches for `size` bytes, which are at most those of `T` and start with
    // a `u32`.
    unsafe {
        outputs("options", options.cast::<u32>(), 1)?;
        options.cast::<u8>().copy_from_nonoverlapping((&raw const defaults).cast(), size);
        options.cast::<u32>().write(size as u32);
    }
    Ok(())
}

/// The host's fields, and the defaults for those that it does not know.
///
/// # Safety
/// `options` is null, or readable for the size that it states.
pub(crate) unsafe fn read<T: Options>(name: &str, options: *const T) -> Result<T> {
    let mut known = T::DEFAULT;
    if !options.is_null() {
        // SAFETY: the struct starts with its size, and that is checked to fit in `T`.
        unsafe {
            let size = *borrow(name, options.cast::<u32>())? as usize;
            check_size::<T>(name, size)?;
            (&raw mut known).cast::<u8>().copy_from_nonoverlapping(options.cast(), size);
        }
    }
    Ok(known)
}
