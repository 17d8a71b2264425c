//! The host's allocator. Only the shipping flavour takes one: the others are also linked into Rust
//! programs, which choose their own.

use std::ffi::c_void;

use anim_core::error;

use crate::boundary::{AnimStatus, call};

/// Gives `size` bytes, which is never 0, on a multiple of `alignment`, a power of two; or NULL.
pub type AnimAllocateFn =
    Option<unsafe extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void>;

/// Takes back what an AnimAllocateFn gave for the same size and alignment.
pub type AnimFreeFn = Option<
    unsafe extern "C" fn(user: *mut c_void, memory: *mut c_void, size: usize, alignment: usize),
>;

/// Has the shipping flavour take its memory from you, and gives ANIM_NOT_FOUND in the others. Call
/// it once, before any other function. The callbacks run on any thread, several at once, and must
/// not call the library.
///
/// Ownership: the callbacks and `user` must last until every handle is released. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_set_allocator(
    allocate: AnimAllocateFn,
    deallocate: AnimFreeFn,
    user: *mut c_void,
) -> AnimStatus {
    call(|| {
        let (Some(allocate), Some(deallocate)) = (allocate, deallocate) else {
            return Err(error!(InvalidArgument, "`allocate` or `deallocate` is NULL"));
        };
        #[cfg(shipping)]
        return global::choose(global::Host { allocate, deallocate, user });
        #[cfg(not(shipping))]
        {
            let _ = (allocate, deallocate, user);
            Err(error!(NotFound, "only the shipping flavour of the library takes an allocator"))
        }
    })
}

#[cfg(shipping)]
mod global {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::ffi::c_void;
    use std::sync::OnceLock;

    use anim_core::{Result, error};

    pub struct Host {
        pub allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
        pub deallocate: unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize),
        pub user: *mut c_void,
    }

    // SAFETY: the header asks for callbacks that any thread may call with `user`.
    unsafe impl Send for Host {}
    // SAFETY: as above.
    unsafe impl Sync for Host {}

    /// Settled by the first allocation at the latest, so memory always goes back where it came from.
    struct Chosen(OnceLock<Option<Host>>);

    #[global_allocator]
    static CHOSEN: Chosen = Chosen(OnceLock::new());

    pub fn choose(host: Host) -> Result<()> {
        let too_late = |_| error!(WrongState, "it must be the first call into the library");
        CHOSEN.0.set(Some(host)).map_err(too_late)
    }

    // SAFETY: both allocators keep the contract, and the choice between them never changes.
    unsafe impl GlobalAlloc for Chosen {
        #[inline(never)]
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller vouches for the layout.
            unsafe {
                match self.0.get_or_init(|| None) {
                    Some(host) => (host.allocate)(host.user, layout.size(), layout.align()).cast(),
                    None => System.alloc(layout),
                }
            }
        }

        #[inline(never)]
        unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
            let (size, alignment) = (layout.size(), layout.align());
            // SAFETY: the caller vouches that `alloc` gave it for this layout.
            unsafe {
                match self.0.get() {
                    Some(Some(host)) => {
                        (host.deallocate)(host.user, memory.cast(), size, alignment)
                    }
                    _ => System.dealloc(memory, layout),
                }
            }
        }
    }
}
