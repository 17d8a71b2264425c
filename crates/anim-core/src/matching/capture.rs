//! Reads a clip as a body that travels: its path, whether it loops, and when its feet are down.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::MatchingClip;
use super::ground_pose::{GroundPose, heading, turn, wrap_angle};
use crate::kernels::{self, Input};
use crate::{BonePose, Clip, Humanoid, JointId, Limb, Simd, Skeleton};

/// Lengths and speeds below are in leg lengths, so that they suit any size and unit.
const LOOP_SEAM: f32 = 0.05;
const IN_PLACE_RANGE: f32 = 0.4;
const STILL_SPEED: f32 = 0.1;
const CONTACT_HEIGHT: f32 = 0.054;
const CONTACT_SPEED: f32 = 0.27;

/// Seconds. A loop no longer than this is taken for one cycle of a gait.
const LONGEST_CYCLE: f64 = 2.5;

/// Captured feet skid more the faster the body goes: this share of its speed still counts as down.
const CONTACT_SKID: f32 = 0.315;

/// A ball skims the ground in the swing, so it gets only this share of an ankle's height and speed.
const BALL_SHARE: f32 = 2.0 / 3.0;

/// The joints that matter at one moment, in the clip's space.
#[derive(Clone, Copy)]
struct Sample {
    hips: Vec3,
    feet: [Vec3; 2],
    /// The balls of the feet, or without toes the ankles again.
    balls: [Vec3; 2],
    /// The way that the pelvis faces, as a yaw from +Z.
    heading: f32,
}

/// A clip sampled at even steps, its last moment included.
pub(super) struct Capture {
    pub looped: bool,
    pub in_place: bool,
    /// Seconds between samples.
    pub step: f32,
    /// Where the character is at each sample; a yaw of 0 faces +Z.
    pub path: Vec<GroundPose>,
    /// The hips, the two ankles and the two balls at each sample, in the frame of `path`.
    joints: Vec<[Vec3; 5]>,
}

/// From hip to ankle at rest.
pub(crate) fn leg_length(skeleton: &Skeleton, leg: &Limb) -> f32 {
    let at = |joint: JointId| skeleton.joint(joint).rest_model.translation;
    at(leg.upper).distance(at(leg.lower)) + at(leg.lower).distance(at(leg.end))
}

/// The (x, z) velocity of the ground under a clip's planted feet, negated: what a clip that stays in
/// place stands for. Zero for a single pose.
pub fn planted_velocity(clip: &Clip, legs: &[Limb]) -> Vec2 {
    let steps = (clip.duration() * 120.0).clamp(8.0, 2000.0) as usize;
    let step = clip.duration() / steps as f64;
    let mut pose = BonePose::rest(clip.skeleton());
    let mut velocities = Vec::new();
    for leg in legs.iter().filter(|_| step > 0.0) {
        let mut at = |index: usize| {
            kernels::copy(Simd::auto(), &mut pose, Input::clip(clip, index as f64 * step));
            pose.model_matrix(leg.toes.unwrap_or(leg.end)).translation
        };
        let track: Vec<Vec3> = (0..=steps).map(&mut at).collect();
        let floor = quantile(track.iter().map(|point| point.y), 0.1);
        let low = floor + 0.005 * leg_length(clip.skeleton(), leg);
        let planted = track.windows(2).filter(|pair| pair[0].y <= low && pair[1].y <= low);
        velocities.extend(planted.map(|pair| (pair[0] - pair[1]).xz() / step as f32));
    }
    let median = |axis: usize| quantile(velocities.iter().map(|velocity| velocity[axis]), 0.5);
    Vec2::new(median(0), median(1))
}

/// The value that this share of the values lies below; 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).or(values.last()).copied().unwrap_or(0.0)
}

impl Capture {
    /// Samples `clip` at `steps + 1` moments over `duration`, which is above 0.
    pub fn new(
        clip: &Clip,
        entry: &MatchingClip,
        body: &Humanoid,
        (duration, steps): (f64, usize),
        smoothing: f32,
    ) -> Self {
        let (leg, step) = (leg_length(clip.skeleton(), &body.legs[0]), duration / steps as f64);
        let samples = sample(clip, body, step, steps);
        let raw: Vec<GroundPose> = samples.iter().map(Sample::ground).collect();
        let (first, last) = (samples[0], samples[steps]);
        let seam = |foot: usize| {
            raw[0].localize(first.feet[foot]).distance(raw[steps].localize(last.feet[foot]))
        };
        let looped = entry.looped.unwrap_or(seam(0).max(seam(1)) < LOOP_SEAM * leg);

        let stays = |at: &GroundPose| {
            at.position.distance(raw[0].position) < IN_PLACE_RANGE * leg
                && (at.yaw - raw[0].yaw).abs() < 1.0
        };
        let returns = raw[0].position.distance(raw[steps].position) < LOOP_SEAM * leg;
        let in_place = entry.velocity.is_some() || looped && returns && raw.iter().all(stays);
        let path = if in_place {
            let planted = || Some(planted_velocity(clip, &body.legs));
            let moving = || planted().filter(|velocity| velocity.length() > STILL_SPEED * leg);
            let velocity = entry.velocity.map(Vec2::from).or_else(moving).unwrap_or_default();
            let yaw = heading(body.axes.forward.xz());
            let at = |index| GroundPose { position: velocity * (index as f64 * step) as f32, yaw };
            (0..=steps).map(at).collect()
        } else {
            // Over a single cycle any sway is the gait's own, so none of it belongs to the path.
            let is_cycle = looped && duration <= LONGEST_CYCLE && smoothing > 0.0;
            smooth(
                &raw,
                looped,
                if is_cycle { steps as f32 * 0.6 } else { smoothing / step as f32 },
            )
        };
        let local = |(sample, at): (&Sample, &GroundPose)| {
            let frame = if in_place { &path[0] } else { at };
            [sample.hips, sample.feet[0], sample.feet[1], sample.balls[0], sample.balls[1]]
                .map(|point| frame.localize(point))
        };
        let joints = samples.iter().zip(&path).map(local).collect();
        Self { looped, in_place, step: step as f32, path, joints }
    }

    /// The character's place at a fractional sample. Past its ends a loop repeats, and any other
    /// clip keeps its last velocity.
    pub fn place_at(&self, sample: f32) -> GroundPose {
        let steps = self.path.len() - 1;
        if self.looped {
            let laps = (sample / steps as f32).floor();
            let within = (sample - laps * steps as f32).clamp(0.0, steps as f32);
            let index = (within as usize).min(steps - 1);
            let at = self.path[index].lerp(self.path[index + 1], within - index as f32);
            return after_laps(&self.path, laps as i64, at);
        }
        let index = (sample.max(0.0) as usize).min(steps - 1);
        let weight = sample - index as f32;
        let (from, to) = (self.path[index], self.path[index + 1]);
        GroundPose { yaw: from.lerp(to, weight.clamp(0.0, 1.0)).yaw, ..from.lerp(to, weight) }
    }

    /// Hips, left and right ankle, and left and right ball at a sample, in the character's frame.
    pub fn positions(&self, sample: usize) -> [Vec3; 5] {
        self.joints[sample]
    }

    /// Their velocities over the ground, along the axes of the character's frame.
    pub fn velocities(&self, sample: usize) -> [Vec3; 5] {
        let steps = self.path.len() as i64 - 1;
        let near = |by: i64| match self.looped {
            true => sample as i64 + by,
            false => (sample as i64 + by).clamp(0, steps),
        };
        let seen = |other: i64, joint: usize| {
            let index = if self.looped { other.rem_euclid(steps) } else { other };
            let frame = self.path[sample].step_to(self.place_at(other as f32));
            frame.place(self.joints[index as usize][joint])
        };
        let (before, after) = (near(-1), near(1));
        let seconds = (after - before) as f32 * self.step;
        [0, 1, 2, 3, 4].map(|joint| (seen(after, joint) - seen(before, joint)) / seconds)
    }

    /// For each sample, bit 0 if the left foot is down and bit 1 if the right one is. A foot is
    /// down from when its heel lands until its ball leaves.
    pub fn contacts(&self, leg: f32) -> Vec<u8> {
        let floor = |foot: usize| quantile(self.joints.iter().map(|joints| joints[foot].y), 0.1);
        let floors = [0, 1, 2, 3, 4].map(floor);
        let at = |sample: usize| {
            let (positions, velocities) = (self.positions(sample), self.velocities(sample));
            let limit = CONTACT_SPEED * leg + CONTACT_SKID * velocities[0].xz().length();
            let rests = |joint: usize, share: f32| {
                positions[joint].y < floors[joint] + share * CONTACT_HEIGHT * leg
                    && velocities[joint].xz().length() < share * limit
            };
            let is_down = |side: usize| rests(side + 1, 1.0) || rests(side + 3, BALL_SHARE);
            u8::from(is_down(0)) | u8::from(is_down(1)) << 1
        };
        let raw: Vec<u8> = (0..self.path.len()).map(at).collect();
        // A majority of three drops flickers.
        let voted = |index: usize| {
            let (a, b, c) =
                (raw[index.max(1) - 1], raw[index], raw[(index + 1).min(raw.len() - 1)]);
            a & b | b & c | a & c
        };
        (0..raw.len()).map(voted).collect()
    }
}

impl Sample {
    fn ground(&self) -> GroundPose {
        GroundPose { position: self.hips.xz(), yaw: self.heading }
    }
}

fn sample(clip: &Clip, body: &Humanoid, step: f64, steps: usize) -> Vec<Sample> {
    // Left crossed with up is ahead, unless the rig is mirrored.
    let handedness = body.axes.left.cross(body.axes.up).dot(body.axes.forward).signum();
    let mut pose = BonePose::rest(clip.skeleton());
    let mut unwrapped = heading(body.axes.forward.xz());
    let at = |index: usize| {
        kernels::copy(Simd::auto(), &mut pose, Input::clip(clip, index as f64 * step));
        let at = |joint: JointId| pose.model_matrix(joint).translation;
        let ahead = (at(body.legs[0].upper) - at(body.legs[1].upper)).cross(Vec3::Y) * handedness;
        unwrapped += wrap_angle(heading(ahead.xz()) - unwrapped);
        let balls = body.legs.map(|leg| at(leg.toes.unwrap_or(leg.end)));
        Sample {
            hips: at(body.hips),
            feet: body.legs.map(|leg| at(leg.end)),
            balls,
            heading: unwrapped,
        }
    };
    (0..=steps).map(at).collect()
}

/// Where a place on a looping path comes to lie some laps later, or earlier.
fn after_laps(path: &[GroundPose], laps: i64, at: GroundPose) -> GroundPose {
    let (first, last) = (path[0], path[path.len() - 1]);
    let lap = match laps {
        0 => return at,
        1.. => first.step_to(last),
        _ => last.step_to(first),
    };
    first.then(lap.repeated(laps.unsigned_abs())).then(first.step_to(at))
}

/// A Gaussian filter of `deviation` samples, which takes the hips' sway out of a path.
fn smooth(path: &[GroundPose], looped: bool, deviation: f32) -> Vec<GroundPose> {
    let steps = path.len() as i64 - 1;
    let extended = |index: i64| {
        if looped {
            return after_laps(
                path,
                index.div_euclid(steps),
                path[index.rem_euclid(steps) as usize],
            );
        }
        // Reflected through the end, which keeps the end's place and velocity.
        let end = index.clamp(0, steps);
        path[(2 * end - index).clamp(0, steps) as usize].lerp(path[end as usize], 2.0)
    };
    // The pelvis swings once a stride and surges twice, so yaw needs the wider filter.
    let filtered = |index: i64, deviation: f32| {
        let (centre, reach) = (path[index as usize], (deviation * 3.0) as i64);
        let (mut sum, mut total) = (GroundPose::default(), 0.0);
        for offset in -reach..=reach {
            let spread = offset as f32 / deviation.max(1e-6);
            let (weight, other) = (libm::expf(-0.5 * spread * spread), extended(index + offset));
            sum.position += (other.position - centre.position) * weight;
            sum.yaw += (other.yaw - centre.yaw) * weight;
            total += weight;
        }
        GroundPose {
            position: centre.position + sum.position / total,
            yaw: centre.yaw + sum.yaw / total,
        }
    };
    let at = |index| GroundPose {
        yaw: filtered(index, deviation * 1.5).yaw,
        ..filtered(index, deviation)
    };
    (0..=steps).map(at).collect()
}

/// The ground direction that a yaw faces.
pub(super) fn facing(yaw: f32) -> Vec2 {
    turn(Vec2::Y, yaw)
}
