//! The largest inputs that are accepted.

/// Seconds of one [`crate::step`].
pub const MAX_STEP_SECONDS: f64 = 10.0;

/// Magnitude of a coordinate or a size of [`crate::scenery`], in metres.
pub const MAX_EXTENT: f32 = 1e6;
