//! How the bones of two skeletons compare in length: BVH files state no unit, and one set of names
//! serves characters of any build.

use anim_core::{JointId, Skeleton};

/// Bodies that differ less than this are two builds, and not two units.
const LEAST_RATIO: f32 = 2.0;
/// Bones that differ more than this belong to two builds.
const SAME_LENGTH: f32 = 0.05;

/// For each bone that both have: the joint of `from` at its end, and its length in `to` over that
/// in `from`.
fn ratios(from: &Skeleton, to: &Skeleton, matches: &[Option<JointId>]) -> Vec<(JointId, f32)> {
    let length = |skeleton: &Skeleton, ends: [JointId; 2]| {
        let [a, b] = ends.map(|joint| skeleton.joint(joint).rest_model.translation);
        a.distance(b)
    };
    let ratio = |joint: JointId| {
        let parent = from.joint(joint).parent?;
        let counterparts = [matches[joint.index()]?, matches[parent.index()]?];
        let ratio = length(to, counterparts) / length(from, [joint, parent]);
        ratio.is_normal().then_some((joint, ratio))
    };
    from.joint_ids().filter_map(ratio).collect()
}

/// What lengths of `from` must be multiplied by, if its bones are plainly in another unit.
pub(super) fn ratio(from: &Skeleton, to: &Skeleton, matches: &[Option<JointId>]) -> Option<f32> {
    let mut ratios = ratios(from, to, matches);
    ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
    let median = ratios.get(ratios.len() / 2).map(|&(_, ratio)| ratio);
    median.filter(|median| !(1.0 / LEAST_RATIO..=LEAST_RATIO).contains(median))
}

/// Whether translation keys, multiplied by `unit`, give most bones of `to` another length.
pub(super) fn reshapes(
    from: &Skeleton,
    to: &Skeleton,
    matches: &[Option<JointId>],
    is_placed: &[bool],
    unit: f32,
) -> bool {
    let ratios = ratios(from, to, matches);
    let changes = |&&(joint, ratio): &&(JointId, f32)| {
        is_placed[joint.index()] && (ratio / unit - 1.0).abs() > SAME_LENGTH
    };
    2 * ratios.iter().filter(changes).count() > ratios.len()
}
