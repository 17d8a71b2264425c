//! The largest inputs that are accepted.

/// Bodies of a ragdoll.
pub const MAX_BODIES: usize = 256;

/// Feet of a ragdoll, and hands.
pub const MAX_LIMBS: usize = 8;

/// Bytes of a ragdoll definition or a tuning, as JSON.
pub const MAX_JSON_BYTES: usize = 1 << 20;

/// Magnitude of any length, mass, torque, impulse or speed, in SI units.
pub const MAX_QUANTITY: f32 = 1e15;
