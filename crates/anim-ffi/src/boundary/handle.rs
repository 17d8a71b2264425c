//! Reference-counted handles, and the check that calls take turns at the ones that change.

use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use anim_core::{Error, Result, error};

use super::call;

/// A handle with one reference, which the host owns.
pub(crate) fn create<T: Send + Sync>(value: T) -> *mut T {
    Arc::into_raw(Arc::new(value)).cast_mut()
}

/// # Safety
/// `handle` is null, or came from [`create`] and still has a reference.
pub(crate) unsafe fn retain<T>(handle: *const T) {
    if !handle.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { Arc::increment_strong_count(handle) };
    }
}

/// # Safety
/// `handle` is null, or came from [`create`] and has a reference that the caller gives up.
pub(crate) unsafe fn release<T>(handle: *const T) {
    call(|| {
        if !handle.is_null() {
            // SAFETY: the caller vouches for it.
            unsafe { Arc::decrement_strong_count(handle) };
        }
        Ok(())
    });
}

/// One more reference, for the library to keep.
///
/// # Safety
/// `handle` came from [`create`] and still has a reference.
pub(crate) unsafe fn share<T>(handle: *const T) -> Arc<T> {
    // SAFETY: the caller vouches for it, and the reference that is added is the one given out.
    unsafe {
        Arc::increment_strong_count(handle);
        Arc::from_raw(handle)
    }
}

/// A value that calls change. It never waits: a race, or a call from inside a callback, is an error.
pub(crate) struct Guarded<T> {
    /// For messages, such as "the pose".
    what: &'static str,
    value: RwLock<T>,
}

impl<T> Guarded<T> {
    pub const fn new(what: &'static str, value: T) -> Self {
        Self { what, value: RwLock::new(value) }
    }

    #[inline]
    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.value.try_read().map_err(|e| self.refusal(&e))
    }

    #[inline]
    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.value.try_write().map_err(|e| self.refusal(&e))
    }

    #[cold]
    fn refusal<G>(&self, error: &TryLockError<G>) -> Error {
        match error {
            TryLockError::WouldBlock => error!(WrongState, "another call is using {}", self.what),
            TryLockError::Poisoned(_) => {
                error!(WrongState, "an internal error broke {}; release it", self.what)
            }
        }
    }
}
