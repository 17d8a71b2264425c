//! Whether two exports of one skeleton measure in different units, as BVH files state none.

use anim_core::{JointId, Skeleton};

/// Bodies that differ less than this are two builds, and not two units.
const LEAST_RATIO: f32 = 2.0;

/// What lengths of `from` must be multiplied by, if its bones are plainly in another unit.
pub(super) fn ratio(from: &Skeleton, to: &Skeleton, matches: &[Option<JointId>]) -> Option<f32> {
    let length = |skeleton: &Skeleton, ends: [JointId; 2]| {
        let [a, b] = ends.map(|joint| skeleton.joint(joint).rest_model.translation);
        a.distance(b)
    };
    let ratio = |joint: JointId| {
        let parent = from.joint(joint).parent?;
        let counterparts = [matches[joint.index()]?, matches[parent.index()]?];
        Some(length(to, counterparts) / length(from, [joint, parent])).filter(|r| r.is_normal())
    };
    let mut ratios: Vec<f32> = from.joint_ids().filter_map(ratio).collect();
    ratios.sort_by(f32::total_cmp);
    let median = ratios.get(ratios.len() / 2).copied();
    median.filter(|median| !(1.0 / LEAST_RATIO..=LEAST_RATIO).contains(median))
}
