//! What the tests of several crates share. It is no part of the product.
#![forbid(unsafe_code)]

use std::io::Write;
use std::path::PathBuf;

/// A file of the corpus that `ANIM_ASSETS` points to. Without that variable it says that the
/// calling test is skipped, and gives `None`.
pub fn asset(relative: &str) -> Option<PathBuf> {
    let Some(root) = std::env::var_os("ANIM_ASSETS") else {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // Not `eprintln!`, which the test harness hides when a test passes.
        let _ = writeln!(std::io::stderr(), "skipped {test}: ANIM_ASSETS is not set");
        return None;
    };
    let path = PathBuf::from(root).join(relative);
    assert!(path.exists(), "{} is not in the corpus", path.display());
    Some(path)
}
