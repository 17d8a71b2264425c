//! Lines for the host's log.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::fmt::Display;

use crate::boundary::{AnimStatus, Guarded, call};

/// How grave a line of the log is. Later versions may add levels.
pub type AnimLogLevel = u32;
/// A call failed. The line is what anim_error_message will give.
pub const ANIM_LOG_ERROR: AnimLogLevel = 0;
/// A call succeeded, but skipped or approximated something, as in a rig that it loaded.
pub const ANIM_LOG_WARNING: AnimLogLevel = 1;

/// Takes one line of UTF-8, which ends in NUL and lasts until it returns.
pub type AnimLogFn =
    Option<unsafe extern "C" fn(user: *mut c_void, level: AnimLogLevel, line: *const c_char)>;

struct Log(AnimLogFn, *mut c_void);

// SAFETY: the header asks for a callback that any thread may call with `user`.
unsafe impl Send for Log {}
// SAFETY: as above.
unsafe impl Sync for Log {}

static LOG: Guarded<Log> = Guarded::new("the log", Log(None, std::ptr::null_mut()));

thread_local! {
    /// A call that fails inside the callback must not call it again.
    static IS_LOGGING: Cell<bool> = const { Cell::new(false) };
}

/// Sets the function that is told of each failed call and each warning, on the thread of that call.
/// With NULL, as by default, nothing is logged.
///
/// Ownership: `user` must last until it is replaced. Threads: while no other call runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_set_log(log: AnimLogFn, user: *mut c_void) -> AnimStatus {
    call(|| LOG.write().map(|mut own| *own = Log(log, user)))
}

pub(crate) fn log(level: AnimLogLevel, line: impl Display) {
    let Ok(held) = LOG.read() else { return };
    if let Log(Some(callback), user) = *held
        && !IS_LOGGING.replace(true)
    {
        let line = CString::new(line.to_string().replace('\0', "\\0")).unwrap_or_default();
        // SAFETY: the header asks that it be callable until it is replaced, which the lock prevents.
        unsafe { callback(user, level, line.as_ptr()) };
        IS_LOGGING.set(false);
    }
}
