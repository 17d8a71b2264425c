//! Each thread's last message. It is freed when the thread ends, which may be after the host has
//! shut its allocator down, so it lives in the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::ffi::c_char;
use std::ptr::NonNull;

/// Text and its NUL, and the layout that they were allocated with.
struct Message(NonNull<u8>, Layout);

thread_local! {
    static LAST: RefCell<Option<Message>> = const { RefCell::new(None) };
}

/// `text` holds no NUL. A thread that is ending, or is out of memory, keeps none.
pub(super) fn set(text: &str) {
    let _ = LAST.try_with(|last| last.replace(Message::new(text)));
}

pub(super) fn get() -> *const c_char {
    let stored = LAST.try_with(|last| last.borrow().as_ref().map(|message| message.0));
    stored.ok().flatten().map_or(c"".as_ptr(), |text| text.as_ptr().cast())
}

impl Message {
    fn new(text: &str) -> Option<Self> {
        let layout = Layout::array::<u8>(text.len() + 1).ok()?;
        // SAFETY: the layout is not empty, and has room for the text before its last zero.
        unsafe {
            let bytes = NonNull::new(System.alloc_zeroed(layout))?;
            bytes.as_ptr().copy_from_nonoverlapping(text.as_ptr(), text.len());
            Some(Self(bytes, layout))
        }
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { System.dealloc(self.0.as_ptr(), self.1) }
    }
}
