//! The largest graphs that are accepted. Past one, a call fails with `LimitExceeded`.

pub use anim_program::limits::*;

/// Bytes of one graph file.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Sub-graphs inside one another.
pub const MAX_GRAPH_NESTING: usize = 16;

/// Entries of a blend space.
pub const MAX_ENTRIES: usize = 4096;

/// Bytes of an expression.
pub const MAX_EXPRESSION_BYTES: usize = 4096;
/// Values of one enum parameter.
pub const MAX_ENUM_VALUES: usize = 1024;
/// Different shares in one transition's `joint_times`.
pub const MAX_JOINT_TIMES: usize = 8;
