//! The largest inputs that are accepted.

/// Bodies of a ragdoll.
pub const MAX_BODIES: usize = 256;

/// Feet of a ragdoll, and hands.
pub const MAX_LIMBS: usize = 8;

/// Ground rays of a ragdoll on one tick: one of its own, and two for each foot and hand.
pub const MAX_GROUND_RAYS: usize = 33;
const _: () = assert!(MAX_GROUND_RAYS == 1 + 4 * MAX_LIMBS);

/// Bytes of a ragdoll definition or a tuning.
pub const MAX_JSON_BYTES: usize = 1 << 20;

/// Magnitude of any length, mass, torque, impulse or speed, in SI units.
pub const MAX_QUANTITY: f32 = 1e15;
