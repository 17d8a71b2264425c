//! Skin weights, as every format's meshes need them.

use anim_core::Influence;

/// Every vertex on the only joint of its skin.
pub(crate) fn rigid(vertices: usize) -> Vec<Influence> {
    (0..vertices as u32).map(|vertex| Influence { vertex, joint: 0, weight: 1.0 }).collect()
}

/// Makes each vertex's positive weights sum to 1. A vertex that has none goes to joint `fallback`.
pub(crate) fn normalize(influences: &mut Vec<Influence>, vertices: usize, fallback: u32) {
    let mut sums = vec![0.0; vertices];
    influences.iter().for_each(|share| sums[share.vertex as usize] += share.weight);
    influences.iter_mut().for_each(|share| share.weight /= sums[share.vertex as usize]);
    let loose = (0..vertices as u32).filter(|&vertex| sums[vertex as usize] == 0.0);
    influences.extend(loose.map(|vertex| Influence { vertex, joint: fallback, weight: 1.0 }));
}
