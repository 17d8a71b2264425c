//! The largest inputs that are accepted, beside those of [`anim_core::limits`]. Past one, a load
//! fails with `LimitExceeded`.

/// Bytes in one file.
pub const MAX_FILE_BYTES: u64 = 1 << 31;

/// Numbers that any file may expand into, however small it is.
pub const FREE_VALUES: u64 = 1 << 22;

/// Further numbers that a file may expand into for each of its bytes.
pub const MAX_VALUES_PER_BYTE: u64 = 32;

/// Levels of nodes in an FBX file.
pub const MAX_FBX_DEPTH: u32 = 1024;

/// Entries of `clips` in a settings file.
pub const MAX_SETTINGS_CLIPS: usize = 1024;
