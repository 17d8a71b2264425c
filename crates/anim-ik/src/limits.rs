//! The largest inputs that are accepted. Past one, a call fails with `LimitExceeded`.

/// Joints from the first to the last of a look-at chain, a long chain or a strand of spring bones.
pub const MAX_CHAIN: usize = 64;

/// Passes of the long-chain solver.
pub const MAX_ITERATIONS: u32 = 1024;

/// Legs of one character.
pub const MAX_LEGS: usize = 32;
