//! The largest graphs that are accepted. Past one, a call fails with `LimitExceeded`.

/// Bytes of one graph file.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Nodes of a definition with its sub-graphs, and instructions after every use is expanded.
pub const MAX_NODES: usize = 65_536;

/// Nodes on a path from the output to a leaf.
pub const MAX_DEPTH: usize = 256;

/// Sub-graphs inside one another.
pub const MAX_GRAPH_NESTING: usize = 16;

/// Entries of a blend space.
pub const MAX_ENTRIES: usize = 4096;

/// Bytes of one character's state. Each level of nested state machines doubles what is below it.
pub const MAX_STATE_BYTES: usize = 1 << 20;

/// Bytes of an expression.
pub const MAX_EXPRESSION_BYTES: usize = 4096;

/// Brackets and operators of an expression that are open at once.
pub const MAX_EXPRESSION_DEPTH: usize = 32;

/// Events of one character in one update. Later ones are dropped, and the update says so.
pub const MAX_EVENTS: usize = 256;

/// Magnitude of a weight, speed or other expression; larger results are clamped to it.
pub const MAX_VALUE: f64 = 1e9;
