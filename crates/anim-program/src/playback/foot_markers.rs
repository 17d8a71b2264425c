//! Finds where a clip's feet land.

use anim_core::glam::Vec3;
use anim_core::source::Marker;
use anim_core::{BonePose, Clip, HumanBone, Rig};

const SAMPLES_PER_SECOND: f64 = 120.0;
const MAX_SAMPLES: f64 = 20_000.0;
/// A foot that rises by less than this share of the rig's size takes no step.
const LEAST_LIFT: f32 = 0.01;
/// Shares of a foot's range of height: it lands below the first, once it has been above the second.
const LANDED: f32 = 0.25;
const LIFTED: f32 = 0.6;
/// A low foot has not landed while it skims the ground at more than this share of its top speed,
/// unless that is less than `SLOW` rig sizes a second.
const SKIMMING: f32 = 0.2;
const SLOW: f32 = 0.1;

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
    let up = humanoid.axes.up;
    let (mut pose, mut paths) = (BonePose::rest(rig.skeleton()), [Vec::new(), Vec::new()]);
    for sample in 0..=count {
        if pose.sample(clip, sample as f64 * interval).is_err() {
            return Vec::new();
        }
        for (path, foot) in paths.iter_mut().zip([left, right]) {
            path.push(pose.model_matrix(foot).translation / rig.skeleton().size());
        }
    }
    let [left, right] = paths.map(|path| landings(&path, up, interval as f32));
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

/// `path` is in rig sizes, and has both ends of the clip.
fn landings(path: &[Vec3], up: Vec3, interval: f32) -> Vec<usize> {
    let heights: Vec<f32> = path[..path.len() - 1].iter().map(|place| place.dot(up)).collect();
    let Some(highest) = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b]))
    else {
        return Vec::new();
    };
    let low = heights.iter().copied().fold(f32::MAX, f32::min);
    let range = heights[highest] - low;
    let is_low = |sample: usize| heights[sample] - low < LANDED * range;

    let velocity = |sample: usize| (path[sample + 1] - path[sample]).reject_from(up) / interval;
    // The ground moves under a clip that plays in place.
    let ground = Vec3::from([0, 1, 2].map(|axis| {
        median((0..heights.len()).filter(|&at| is_low(at)).map(|at| velocity(at)[axis]).collect())
    }));
    let speed = |sample: usize| velocity(sample).distance(ground);
    let skimming = (0..heights.len()).map(|at| SKIMMING * speed(at)).fold(SLOW, f32::max);

    let mut is_lifted = false;
    let lands = |&sample: &usize| {
        let lands = is_lifted && is_low(sample) && speed(sample) < skimming;
        is_lifted = heights[sample] - low > LIFTED * range || (is_lifted && !lands);
        lands
    };
    (highest..heights.len())
        .chain(0..highest)
        .filter(|_| range > LEAST_LIFT)
        .filter(lands)
        .collect()
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
