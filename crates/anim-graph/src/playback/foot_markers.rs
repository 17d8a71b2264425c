//! Finds where a clip's feet land.

use anim_core::source::Marker;
use anim_core::{BonePose, Clip, HumanBone, Rig};

const SAMPLES_PER_SECOND: f64 = 120.0;
const MAX_SAMPLES: f64 = 20_000.0;
/// A foot that rises by less than this share of the rig's size takes no step.
const LEAST_LIFT: f32 = 0.01;
/// Shares of a foot's range of height: it lands below the first, once it has been above the second.
const LANDED: f32 = 0.15;
const LIFTED: f32 = 0.6;

/// `left` and `right` where each ankle comes down, with the clip taken as a loop. There are none
/// unless the rig is a humanoid and its feet step equally often.
pub(crate) fn detect_foot_markers(rig: &Rig, clip: &Clip) -> Vec<Marker> {
    let Ok(humanoid) = rig.humanoid() else { return Vec::new() };
    let (Some(left), Some(right)) =
        (humanoid.joint(HumanBone::LeftFoot), humanoid.joint(HumanBone::RightFoot))
    else {
        return Vec::new();
    };
    let count = (clip.duration() * SAMPLES_PER_SECOND).ceil().min(MAX_SAMPLES) as usize;
    let interval = clip.duration() / count as f64;
    let up = humanoid.axes_in(&BonePose::rest(rig.skeleton())).up;
    let (mut pose, mut heights) = (BonePose::rest(rig.skeleton()), [Vec::new(), Vec::new()]);
    for sample in 0..count {
        if pose.sample(clip, sample as f64 * interval).is_ok() {
            heights
                .iter_mut()
                .zip([left, right])
                .for_each(|(all, foot)| all.push(pose.model_matrix(foot).translation.dot(up)));
        }
    }
    let [left, right] =
        heights.map(|heights| landings(&heights, LEAST_LIFT * rig.skeleton().size()));
    if left.len() != right.len() {
        return Vec::new();
    }
    let named =
        left.into_iter().map(|at| ("left", at)).chain(right.into_iter().map(|at| ("right", at)));
    let mut markers: Vec<Marker> = named
        .map(|(name, at)| Marker { name: name.to_owned(), time: at as f64 * interval })
        .collect();
    markers.sort_by(|a, b| a.time.total_cmp(&b.time));
    markers
}

fn landings(heights: &[f32], least_lift: f32) -> Vec<usize> {
    let Some(highest) = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b]))
    else {
        return Vec::new();
    };
    let low = heights.iter().copied().fold(f32::MAX, f32::min);
    let range = heights[highest] - low;
    let mut is_lifted = false;
    let lands = |&sample: &usize| {
        let height = (heights[sample] - low) / range;
        let lands = is_lifted && height < LANDED;
        is_lifted = height > LIFTED || (is_lifted && !lands);
        lands
    };
    (highest..heights.len())
        .chain(0..highest)
        .filter(|_| range > least_lift)
        .filter(lands)
        .collect()
}
