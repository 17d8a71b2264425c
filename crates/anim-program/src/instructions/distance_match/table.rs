//! How far a clip has come at each moment.

use anim_core::glam::{DVec3, Vec3};
use anim_core::{BonePose, JointId};

use crate::playback::PlayedClip;

const SAMPLES_PER_SECOND: f64 = 120.0;
const MAX_SAMPLES: f64 = 20_000.0;
/// As a share of the rig's size: a foot this near to the floor is down, and to its first place is back.
const NEAR: f32 = 0.02;

/// Distances at even steps of time, which start at 0 and never fall.
#[derive(Clone, Debug, Default)]
pub(super) struct DistanceTable {
    covered: Vec<f64>,
    interval: f64,
    /// The way that the clip goes over the ground, in the character's frame; or zero.
    pub direction: DVec3,
}

impl DistanceTable {
    /// From a measure that rises or falls as the clip comes along. Swaying back counts for nothing.
    pub fn new(duration: f64, measure: impl FnMut(f64) -> f64) -> Self {
        let (times, interval) = times(duration);
        let raw: Vec<f64> = times.map(measure).collect();
        let (first, total) = (raw[0], raw[raw.len() - 1] - raw[0]);
        let mut most: f64 = 0.0;
        let covered = raw.iter().map(|value| {
            most = most.max(((value - first) * total.signum()).min(total.abs()));
            most
        });
        Self { covered: covered.collect(), interval, direction: DVec3::ZERO }
    }

    /// From the clip's root motion or, if it stays in place, from its planted feet.
    pub fn over_ground(clip: &PlayedClip, feet: &[JointId]) -> Self {
        let (duration, mut sampled) = (clip.poses.duration(), Feet::new(clip, feet));
        let travels =
            clip.root.as_ref().filter(|it| it.between(0.0, duration).translation.length() > 1e-3);

        let path: Vec<DVec3> = match travels {
            Some(root) => times(duration)
                .0
                .map(|time| root.between(0.0, time).translation.with_y(0.0))
                .collect(),
            None => path_by_feet(
                &times(duration).0.map(|time| sampled.at(time)).collect::<Vec<_>>(),
                clip,
            ),
        };
        let (direction, mut places) = (path[path.len() - 1].normalize_or_zero(), path.iter());
        Self {
            direction,
            ..Self::new(duration, |_| places.next().map_or(0.0, |place| place.dot(direction)))
        }
    }

    /// From the height of the lowest foot, down to where it ends.
    pub fn of_fall(clip: &PlayedClip, feet: &[JointId]) -> Self {
        let (duration, mut sampled) = (clip.poses.duration(), Feet::new(clip, feet));
        let mut lowest =
            |time| sampled.at(time).iter().map(|foot| foot.y).reduce(f32::min).unwrap_or(0.0);
        let ground = lowest(duration);
        Self::new(duration, |time| f64::from(lowest(time).max(ground)))
    }

    pub fn total(&self) -> f64 {
        self.covered.last().copied().unwrap_or(0.0)
    }

    pub fn at(&self, time: f64) -> f64 {
        let steps = (time / self.interval).max(0.0);
        match self.covered.get(steps as usize..).unwrap_or_default() {
            [from, to, ..] => from + (to - from) * steps.fract(),
            _ => self.total(),
        }
    }

    /// The first moment at which it has come this far, or as far as it gets.
    pub fn time_of(&self, distance: f64) -> f64 {
        let distance = distance.min(self.total());
        let next = self.covered.partition_point(|&covered| covered < distance);
        let Some(&[from, to]) = next.checked_sub(1).and_then(|last| self.covered.get(last..=next))
        else {
            return 0.0;
        };
        (next as f64 - (to - distance) / (to - from)) * self.interval
    }
}

/// How far the ground has passed under the feet at each sample.
fn path_by_feet(samples: &[Vec<Vec3>], clip: &PlayedClip) -> Vec<DVec3> {
    let (seconds, steady) = (clip.poses.duration(), clip.velocity().as_dvec2());
    let (first, last) = (&samples[0], &samples[samples.len() - 1]);
    let near = NEAR * clip.poses.skeleton().size();
    // A gait's cycle goes evenly, also while no foot is down.
    if steady.length() > 0.0 && first.iter().zip(last).all(|(a, b)| a.distance(*b) < near) {
        let step = DVec3::new(steady.x, 0.0, steady.y) * seconds / (samples.len() - 1) as f64;
        return (0..samples.len()).map(|index| step * index as f64).collect();
    }
    let floor = samples.iter().flatten().map(|foot| foot.y).fold(f32::MAX, f32::min);
    let (mut gone, mut step) = (DVec3::ZERO, DVec3::ZERO);
    let later = samples.windows(2).map(|pair| {
        let lowest = pair[1].iter().zip(&pair[0]).min_by(|a, b| a.0.y.total_cmp(&b.0.y));
        // In the air it keeps its speed.
        if let Some((now, before)) = lowest.filter(|(now, _)| now.y < floor + near) {
            step = (*before - *now).as_dvec3().with_y(0.0);
        }
        gone += step;
        gone
    });
    [DVec3::ZERO].into_iter().chain(later).collect()
}

/// At least two moments from the clip's start to its end, and the seconds between them.
fn times(duration: f64) -> (impl Iterator<Item = f64>, f64) {
    let count = (duration * SAMPLES_PER_SECOND).ceil().clamp(1.0, MAX_SAMPLES);
    (
        (0..=count as u32).map(move |step| f64::from(step) * duration / count),
        (duration / count).max(1e-9),
    )
}

struct Feet<'a> {
    clip: &'a PlayedClip,
    joints: &'a [JointId],
    pose: BonePose,
}

impl<'a> Feet<'a> {
    fn new(clip: &'a PlayedClip, joints: &'a [JointId]) -> Self {
        Self { clip, joints, pose: BonePose::rest(clip.poses.skeleton()) }
    }

    fn at(&mut self, time: f64) -> Vec<Vec3> {
        // The pose is of the clip's own skeleton, and the time is finite.
        let _ = self.pose.sample(&self.clip.poses, time);
        self.joints.iter().map(|&foot| self.pose.model_matrix(foot).translation).collect()
    }
}
