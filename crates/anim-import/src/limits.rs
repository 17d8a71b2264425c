//! The largest inputs that are accepted, beside those of [`anim_core::limits`]. Past one, a load
//! fails with `LimitExceeded`.

/// Bytes in one file.
pub const MAX_FILE_BYTES: u64 = 1 << 31;
