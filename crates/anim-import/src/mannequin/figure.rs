//! Poses the mannequin in an animator's terms, and records poses as keys. Angles are in degrees.

use std::f32::consts::TAU;

use anim_core::JointId;
use anim_core::glam::{Mat3, Quat, Vec3};
use anim_core::portable::{Portable, PortableQuat};
use anim_core::source::{Ending, KeyValue, Keys, SourceClip, Track};

use super::joints::*;

/// One pose: each joint's rotation in its parent's frame, and where the hips are.
pub struct Figure {
    hips: Vec3,
    rotations: [Quat; JOINTS],
}

/// An arm, from hanging straight down with its palm inwards.
#[derive(Clone, Copy)]
pub struct Arm {
    /// Forwards, at the shoulder.
    pub swing: f32,
    /// Away from the body.
    pub out: f32,
    /// About the upper arm, turning a bent forearm inwards.
    pub twist: f32,
    pub elbow: f32,
    /// About the forearm, turning the thumb inwards.
    pub wrist: f32,
    /// From a flat hand at 0 to a fist at 1.
    pub curl: f32,
}

impl Arm {
    pub const RELAXED: Self =
        Self { swing: -2.0, out: 8.0, twist: 10.0, elbow: 14.0, wrist: 0.0, curl: 0.25 };

    pub fn lerp(self, to: Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        Self {
            swing: mix(self.swing, to.swing),
            out: mix(self.out, to.out),
            twist: mix(self.twist, to.twist),
            elbow: mix(self.elbow, to.elbow),
            wrist: mix(self.wrist, to.wrist),
            curl: mix(self.curl, to.curl),
        }
    }
}

/// A foot in model space.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    /// Raises the heel.
    pub pitch: f32,
    /// Bends the toes up; equal to `pitch` while they lie on the ground.
    pub toe: f32,
}

impl Foot {
    /// A foot on the ground, whose ankle would be above `print` if it lay flat. It rolls about its
    /// ball or its heel, so that the part that bears weight stays where it is.
    pub fn planted(print: Vec3, pitch: f32) -> Self {
        let pivot = if pitch > 0.0 { TO_TOE } else { TO_HEEL };
        let ankle = print + Vec3::Y * ANKLE_HEIGHT + pivot - turn(pitch, 0.0, 0.0).rotate(pivot);
        Self { ankle, pitch, toe: if pitch > 0.0 { pitch } else { 0.0 } }
    }

    /// The height of the heel or of the tip of the toes, whichever is lower.
    pub fn lowest(&self) -> f32 {
        let [sole, toes] = [self.pitch, self.pitch - self.toe].map(|pitch| turn(pitch, 0.0, 0.0));
        self.ankle.y + sole.rotate(TO_HEEL).y.min((sole.rotate(TO_TOE) + toes.rotate(TO_TOE_TIP)).y)
    }
}

/// Bends forwards by `pitch`, to the right by `roll`, then turns to the left by `yaw`.
pub fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_rotation_y(yaw.to_radians())
        .compose(Quat::from_rotation_z(roll.to_radians()))
        .compose(Quat::from_rotation_x(pitch.to_radians()))
}

/// The cosine of a number of whole turns.
pub fn cycle(turns: f32) -> f32 {
    libm::cosf(TAU * turns)
}

/// Goes from 0 at `from` to 1 at `to`, at rest at both ends.
pub fn ease(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Figure {
    /// The pelvis at an offset from its rest position, and all else in the T-pose.
    pub fn new(offset: Vec3, pelvis: Quat) -> Self {
        let mut rotations = [Quat::IDENTITY; JOINTS];
        rotations[HIPS] = pelvis;
        Self { hips: HIPS_AT + offset, rotations }
    }

    /// Bends the spine and the neck so that the chest and the head get these rotations in model
    /// space.
    pub fn face(&mut self, chest: Quat, head: Quat) {
        let mut above = self.rotations[HIPS];
        for (joints, target) in [(SPINE..=UPPER_CHEST, chest), (NECK..=HEAD, head)] {
            let share = 1.0 / joints.clone().count() as f32;
            let bend =
                anim_core::rotation::slerp(Quat::IDENTITY, above.inverse().compose(target), share);
            self.rotations[joints].fill(bend);
            above = target;
        }
    }

    pub fn arm(&mut self, side: Side, arm: Arm) {
        let [shoulder, upper_arm, forearm, hand] = side.arm();
        // The collar bone takes a share of the arm's movement.
        let collar = turn(0.0, -0.12 * arm.swing, 0.12 * arm.out - 6.0);
        let upper = turn(-arm.swing, 0.0, 0.0).compose(turn(arm.twist, 0.0, arm.out - 90.0));
        let mut set = |joint: usize, left: Quat| self.rotations[joint] = side.rotation(left);
        set(shoulder, collar);
        set(upper_arm, collar.inverse().compose(upper));
        set(forearm, turn(0.5 * arm.wrist, -arm.elbow, 0.0));
        set(hand, turn(0.5 * arm.wrist, 0.0, 0.0));
        for joint in side.finger(0) {
            set(joint, turn(0.0, 16.0 * arm.curl, -22.0 * arm.curl));
        }
        for joint in (1..FINGERS.len()).flat_map(|finger| side.finger(finger)) {
            set(joint, turn(0.0, 0.0, -78.0 * arm.curl));
        }
    }

    /// Where a leg begins, in model space.
    pub fn hip(&self, side: Side) -> Vec3 {
        self.hips + self.rotations[HIPS].rotate(side.vector(TO_THIGH))
    }

    /// Solves a leg for its foot, with the knee forwards. The foot must be within reach.
    pub fn leg(&mut self, side: Side, foot: Foot) {
        let reach = foot.ankle - self.hip(side);
        let axis = reach.normalize();
        let hinge = Vec3::X.reject_from_normalized(axis).normalize();
        // Thigh and shin are equally long, so the knee lies over the middle of the reach.
        let bulge = (TO_KNEE.length_squared() - 0.25 * reach.length_squared()).max(0.0).sqrt();
        let to_knee = 0.5 * reach + axis.cross(hinge) * bulge;
        let frame = |hinge: Vec3, bone: Vec3| {
            let up = -bone.normalize();
            Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)))
        };
        let in_model_space = [
            frame(hinge, to_knee).compose(frame(Vec3::X, TO_KNEE).inverse()),
            frame(hinge, reach - to_knee).compose(frame(Vec3::X, TO_ANKLE).inverse()),
            turn(foot.pitch, 0.0, 0.0),
            turn(foot.pitch - foot.toe, 0.0, 0.0),
        ];
        let mut above = self.rotations[HIPS];
        for (joint, rotation) in side.leg().into_iter().zip(in_model_space) {
            self.rotations[joint] = above.inverse().compose(rotation).normalized();
            above = rotation;
        }
    }
}

/// A clip of `steps` equal steps. `pose` gets the share of the clip that has passed.
pub fn record(
    name: &str,
    seconds: f32,
    steps: usize,
    ending: Ending,
    pose: impl Fn(f32) -> Figure,
) -> SourceClip {
    // A loop ends on the very bits that it starts with.
    let wrap = if ending == Ending::Loop { steps } else { steps + 1 };
    let frames: Vec<(f32, Figure)> = (0..=steps)
        .map(|step| {
            let time = f64::from(seconds) * step as f64 / steps as f64;
            (time as f32, pose((step % wrap) as f32 / steps as f32))
        })
        .collect();
    let mut tracks = vec![Track::Translation(JointId::new(HIPS), keys(&frames, |f| f.hips))];
    for joint in HIPS..JOINTS {
        let keys = keys(&frames, |figure| figure.rotations[joint]);
        if keys.values != [Quat::IDENTITY] {
            tracks.push(Track::Rotation(JointId::new(joint), keys));
        }
    }
    let mut clip = SourceClip::new(name, tracks);
    clip.duration = f64::from(seconds);
    clip.annotations.ending = Some(ending);
    clip
}

fn keys<T: KeyValue>(frames: &[(f32, Figure)], value: impl Fn(&Figure) -> T) -> Keys<T> {
    let first = value(&frames[0].1);
    if frames.iter().all(|(_, figure)| value(figure) == first) {
        Keys::constant(first)
    } else {
        Keys::linear(frames.iter().map(|(time, figure)| (*time, value(figure))))
    }
}
