//! Levels of detail for any workload, as in a large scene: most characters are far or unseen.

use std::ptr::null;

use anim::{
    AnimLodLevel, AnimLodOptions, anim_crowd_set_distances, anim_crowd_set_lod,
    anim_lod_options_init,
};
use anim_core::Result;

use crate::cast::{Cast, scatter};
use crate::host::defaults;

/// Distances are 0 to 100, and these are where each interval starts.
const LEVELS: [(f32, u32); 3] = [(5.0, 2), (20.0, 8), (50.0, 0)];

pub fn apply(cast: &mut Cast) -> Result<()> {
    let levels = LEVELS.map(|(distance, interval)| AnimLodLevel {
        distance,
        interval,
        interpolates: 0,
        joint_count: 0,
        joints: null(),
    });
    // Every frame writes to one buffer.
    let options = AnimLodOptions { keeps_buffers: 1, ..defaults(anim_lod_options_init)? };
    call!(anim_crowd_set_lod(cast.crowd.0, levels.as_ptr(), levels.len() as u32, &options))?;
    cast.has_distances = true;
    let (ids, count) = (cast.characters.as_ptr(), cast.characters.len() as u32);
    let distances: Vec<_> = cast.numbers().map(distance).collect();
    call!(anim_crowd_set_distances(cast.crowd.0, ids, count, distances.as_ptr(), 0))
}

/// A character's slot says nothing of its level, which is the costly case.
pub fn distance(number: usize) -> f32 {
    100.0 * scatter(number, u32::MAX) as f32
}
