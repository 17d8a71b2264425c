//! Levels of detail for any workload, as in a large scene: most characters are far or unseen.

use std::ptr::null;

use anim::{
    AnimLodLevel, AnimLodOptions, anim_crowd_set_distances, anim_crowd_set_lod,
    anim_lod_options_init,
};
use anim_core::Result;

use crate::host::defaults;
use crate::run::{Cast, scatter};

/// Distances are 0 to 100, and these are where each interval starts.
const LEVELS: [(f32, u32); 3] = [(5.0, 2), (20.0, 8), (50.0, 0)];

pub fn apply(cast: &Cast) -> Result<()> {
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
    // A character's slot says nothing of its level, which is the costly case.
    let (ids, count) = (cast.characters.as_ptr(), cast.characters.len());
    let distances: Vec<_> =
        (0..count).map(|index| 100.0 * scatter(index, u32::MAX) as f32).collect();
    call!(anim_crowd_set_distances(cast.crowd.0, ids, count as u32, distances.as_ptr(), 0))
}
