//! The largest inputs that are accepted. Past one, a call fails with `LimitExceeded`.

/// Joints from the first to the last of a look-at chain, a long chain or a strand of spring bones.
pub const MAX_CHAIN: usize = 64;

/// Passes of the long-chain solver.
pub const MAX_ITERATIONS: u32 = 1024;

/// Legs of one character.
pub const MAX_LEGS: usize = 32;

/// Rays that a leg casts in one update, while it looks for edges and a function answers at once.
pub const MAX_RAYS: usize = 8;

/// Effectors and pins of one full-body solver.
pub const MAX_EFFECTORS: usize = 12;

/// Joints from its pelvis to those.
pub const MAX_BODY_JOINTS: usize = 64;
