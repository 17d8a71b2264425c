//! The zones of an update, for the host's profiler.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

use anim_runtime::Profiler;

use crate::boundary::{AnimStatus, Options, call, options};
use crate::{AnimCrowd, AnimScene};

/// Hears that a zone begins or ends, on the thread that runs it. The name is static.
pub type AnimZoneFn = Option<unsafe extern "C" fn(user: *mut c_void, zone: *const c_char)>;

/// Hears of the zones of an update: "plan", and a "job" for every 64 characters. On each thread
/// they nest. Several threads may call it at once, and it must not call the library.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnimProfiler {
    /// Set by anim_profiler_init.
    pub size: u32,
    /// Not 0 to hear of the zones inside a job too, which are about three for each character:
    /// "decide", "pose", "solve", each stage such as "feet", and "output". Default: 0.
    pub is_detailed: u32,
    /// A zone begins.
    pub begin: AnimZoneFn,
    /// The innermost zone ends.
    pub end: AnimZoneFn,
    /// Passed to both.
    pub user: *mut c_void,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Options for AnimProfiler {
    const DEFAULT: Self =
        Self { size: 0, is_detailed: 0, begin: None, end: None, user: std::ptr::null_mut() };
    const FIRST_SIZE: usize = size_through!(user);
}

struct HostProfiler(AnimProfiler);

// SAFETY: the header says that any threads call it, several at once.
unsafe impl Send for HostProfiler {}
// SAFETY: as above.
unsafe impl Sync for HostProfiler {}

impl HostProfiler {
    fn shared(given: AnimProfiler) -> Option<Arc<dyn Profiler>> {
        given.begin.or(given.end).map(|_| Arc::new(Self(given)) as _)
    }

    fn tell(&self, function: AnimZoneFn, zone: &CStr) {
        if let Some(function) = function {
            // SAFETY: the header asks that it and `user` last until they are replaced.
            unsafe { function(self.0.user, zone.as_ptr()) }
        }
    }
}

impl Profiler for HostProfiler {
    fn begin(&self, zone: &'static CStr) {
        self.tell(self.0.begin, zone);
    }

    fn end(&self, zone: &'static CStr) {
        self.tell(self.0.end, zone);
    }

    fn is_detailed(&self) -> bool {
        self.0.is_detailed != 0
    }
}

/// Fills a profiler that hears nothing.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_profiler_init(
    profiler: *mut AnimProfiler,
    size: usize,
) -> AnimStatus {
    // SAFETY: the header asks for `size` writable bytes.
    call(|| unsafe { options::init(profiler, size) })
}

/// Sets what hears of the zones of a crowd's updates, or with NULL nothing, as by default.
///
/// Ownership: `user` must last until it is replaced or the crowd is gone. Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_set_profiler(
    crowd: *mut AnimCrowd,
    profiler: *const AnimProfiler,
) -> AnimStatus {
    call(|| {
        borrow!(crowd).write()?.set_profiler(HostProfiler::shared(options!(profiler)));
        Ok(())
    })
}

/// Sets what hears of the zones of a scene's updates, in place of its crowds' own profilers.
///
/// Ownership: `user` must last until it is replaced or the scene is gone. Threads: changes `scene`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_scene_set_profiler(
    scene: *mut AnimScene,
    profiler: *const AnimProfiler,
) -> AnimStatus {
    call(|| {
        let profiler = HostProfiler::shared(options!(profiler));
        borrow!(scene).with_settings(|scene| {
            scene.set_profiler(profiler);
            Ok(())
        })
    })
}
