//! Changes to every value of a track that keep the shape of its curve.

use std::ops::Add;

use anim_core::source::{Interpolation, Keys};

/// Applies a linear map, which serves for tangents as it does for values.
pub(crate) fn remap<T: Copy>(mut keys: Keys<T>, linear: impl Fn(T) -> T) -> Keys<T> {
    keys.values.iter_mut().for_each(|value| *value = linear(*value));
    keys
}

/// Applies a linear map, then adds `offset` to the values but not to the tangents.
pub(crate) fn remap_affine<T: Copy + Add<Output = T>>(
    keys: Keys<T>,
    linear: impl Fn(T) -> T,
    offset: T,
) -> Keys<T> {
    let mut keys = remap(keys, linear);
    let (first, step) = if keys.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
    keys.values.iter_mut().skip(first).step_by(step).for_each(|value| *value = *value + offset);
    keys
}
