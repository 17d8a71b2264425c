//! Checked calls of the C ABI, and handles that release themselves.

use std::ffi::CStr;

use anim::*;
use anim_core::{Error, ErrorKind, Result};

/// Calls a function, and gives a `Result`.
macro_rules! call {
    ($call:expr) => {
        // SAFETY: handles are held by an `Owned`, and each array is passed with its own length.
        $crate::host::check(unsafe { $call })
    };
}

/// Calls a function whose last argument, left out here, is its result.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = std::mem::MaybeUninit::uninit();
        // SAFETY: a call that succeeds has written its result.
        call!($function($($argument,)* out.as_mut_ptr())).map(|()| unsafe { out.assume_init() })
    }};
}

pub fn check(status: AnimStatus) -> Result<()> {
    let kind = match status {
        ANIM_OK => return Ok(()),
        ANIM_NOT_FOUND => ErrorKind::NotFound,
        ANIM_LIMIT_EXCEEDED => ErrorKind::LimitExceeded,
        ANIM_BUFFER_TOO_SMALL => ErrorKind::BufferTooSmall,
        _ => ErrorKind::InvalidArgument,
    };
    // SAFETY: the message ends in NUL, and lasts until the next failure.
    Err(Error::new(kind, unsafe { CStr::from_ptr(anim_error_message()) }.to_string_lossy()))
}

/// A handle, and the function that releases it.
pub struct Owned<T>(pub *mut T, pub unsafe extern "C" fn(*const T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: it owns one reference.
        unsafe { self.1(self.0) }
    }
}

/// An options struct at its defaults.
pub fn defaults<T>(init: unsafe extern "C" fn(*mut T, usize) -> AnimStatus) -> Result<T> {
    let mut options = std::mem::MaybeUninit::uninit();
    // SAFETY: a call that succeeds has written all of it.
    call!(init(options.as_mut_ptr(), size_of::<T>())).map(|()| unsafe { options.assume_init() })
}
