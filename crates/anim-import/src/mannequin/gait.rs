//! Walking and running cycles. The feet follow their paths, and the legs are solved to meet them.

use anim_core::JointId;
use anim_core::glam::{Vec3, vec3};
use anim_core::source::{ClipEvent, Ending, Keys, Marker, SourceClip, Track};

use super::figure::{Arm, Figure, Foot, cycle, record, turn};
use super::foot_path::FootPath;
use super::joints::{ROOT, Side, TO_ANKLE, TO_KNEE};

/// The furthest that a leg stretches, as a share of its length. A knee that locks would snap.
const STRETCH: f32 = 0.993;

/// Lengths are in metres and angles in degrees.
#[derive(Clone, Copy)]
pub struct Gait {
    name: &'static str,
    /// Metres a second, in model space.
    velocity: Vec3,
    /// Seconds for two steps.
    period: f32,
    frames: usize,
    path: FootPath,
    /// From the middle to each foot.
    half_width: f32,
    /// How far the hips stay below the highest that the legs allow.
    crouch: f32,
    /// How far the hips are above their mean height in the middle of a stance: up for a walk,
    /// down for a run.
    bob: f32,
    /// Towards the foot that bears the weight.
    sway: f32,
    lean: f32,
    /// Of the pelvis, with the leading leg. The chest turns the other way.
    twist: f32,
    /// The middle of the arm's swing.
    arm: Arm,
    arm_swing: f32,
}

const WALK: Gait = Gait {
    name: "walk",
    velocity: vec3(0.0, 0.0, 1.4),
    period: 1.0,
    frames: 40,
    path: FootPath {
        stance: 0.6,
        ahead: 0.38,
        landing_pitch: -18.0,
        leaving_pitch: 52.0,
        kick: 0.0,
        lift: 0.035,
        sharpness: 3.0,
    },
    half_width: 0.075,
    crouch: 0.0,
    bob: 0.016,
    sway: 0.018,
    lean: 3.0,
    twist: 6.0,
    arm: Arm { elbow: 22.0, ..Arm::RELAXED },
    arm_swing: 20.0,
};

const JOG: Gait = Gait {
    name: "jog",
    velocity: vec3(0.0, 0.0, 3.0),
    period: 0.75,
    frames: 40,
    path: FootPath {
        stance: 0.35,
        ahead: 0.32,
        landing_pitch: -8.0,
        leaving_pitch: 50.0,
        kick: 35.0,
        lift: 0.17,
        sharpness: 5.0,
    },
    half_width: 0.065,
    bob: -0.028,
    sway: 0.01,
    lean: 9.0,
    twist: 7.0,
    arm: Arm { swing: -10.0, out: 12.0, twist: 20.0, elbow: 88.0, wrist: 0.0, curl: 0.75 },
    arm_swing: 30.0,
    ..WALK
};

const SPRINT: Gait = Gait {
    name: "sprint",
    velocity: vec3(0.0, 0.0, 6.0),
    period: 0.5625,
    frames: 48,
    path: FootPath {
        stance: 0.25,
        ahead: 0.33,
        landing_pitch: 6.0,
        leaving_pitch: 55.0,
        kick: 75.0,
        lift: 0.36,
        sharpness: 6.0,
    },
    half_width: 0.055,
    bob: -0.022,
    sway: 0.005,
    lean: 18.0,
    twist: 9.0,
    arm: Arm { swing: 2.0, elbow: 85.0, twist: 12.0, curl: 0.55, ..JOG.arm },
    arm_swing: 56.0,
    ..JOG
};

const STRAFE_LEFT: Gait = Gait {
    name: "strafe_left",
    velocity: vec3(0.75, 0.0, 0.0),
    period: 0.75,
    frames: 30,
    path: FootPath {
        ahead: 0.5,
        landing_pitch: 10.0,
        leaving_pitch: 20.0,
        lift: 0.045,
        ..WALK.path
    },
    // Wide enough that the feet never meet.
    half_width: 0.2,
    bob: 0.004,
    sway: 0.012,
    lean: 5.0,
    twist: 0.0,
    arm: Arm { out: 14.0, elbow: 30.0, ..Arm::RELAXED },
    arm_swing: 3.0,
    ..WALK
};

pub const GAITS: [Gait; 8] = [
    WALK,
    JOG,
    SPRINT,
    Gait {
        name: "walk_formal",
        velocity: vec3(0.0, 0.0, 1.2),
        path: FootPath { leaving_pitch: 44.0, ..WALK.path },
        half_width: 0.065,
        bob: 0.012,
        sway: 0.01,
        lean: -2.0,
        twist: 3.0,
        arm: Arm { out: 6.0, elbow: 8.0, curl: 0.7, ..Arm::RELAXED },
        arm_swing: 8.0,
        ..WALK
    },
    Gait {
        name: "crouch_walk",
        velocity: vec3(0.0, 0.0, 0.8),
        period: 1.25,
        path: FootPath {
            ahead: 0.55,
            landing_pitch: -10.0,
            leaving_pitch: 45.0,
            lift: 0.05,
            ..WALK.path
        },
        half_width: 0.11,
        crouch: 0.21,
        bob: 0.008,
        lean: 36.0,
        arm: Arm { swing: 30.0, out: 16.0, twist: 20.0, elbow: 60.0, wrist: 20.0, curl: 0.5 },
        arm_swing: 10.0,
        ..WALK
    },
    Gait {
        name: "walk_back",
        velocity: vec3(0.0, 0.0, -1.0),
        path: FootPath {
            ahead: 0.6,
            landing_pitch: 28.0,
            leaving_pitch: -12.0,
            kick: 12.0,
            lift: 0.045,
            ..WALK.path
        },
        half_width: 0.085,
        bob: 0.01,
        twist: -4.0,
        arm_swing: -12.0,
        ..WALK
    },
    STRAFE_LEFT,
    Gait { name: "strafe_right", velocity: vec3(-0.75, 0.0, 0.0), ..STRAFE_LEFT },
];

impl Gait {
    pub fn in_place(&self) -> SourceClip {
        let height = self.highest_hips() - self.crouch;
        let pose = |phase: f32| self.pose(phase, height);
        let mut clip = record(self.name, self.period, self.frames, Ending::Loop, pose);
        for (foot, time) in [("left", 0.0), ("right", 0.5 * clip.duration)] {
            let mut footstep = ClipEvent::new("footstep", time);
            footstep.payload = foot.into();
            clip.annotations.events.push(footstep);
            clip.annotations.markers.push(Marker { name: foot.into(), time });
        }
        clip
    }

    /// Adds the travel to what [`Gait::in_place`] gave.
    pub fn travelling(&self, mut clip: SourceClip) -> SourceClip {
        let travel = Keys::linear([(0.0, Vec3::ZERO), (self.period, self.velocity * self.period)]);
        clip.tracks.push(Track::Translation(JointId::new(ROOT), travel));
        clip.name.push_str("_travel");
        clip
    }

    /// The mean offset of the hips at which the legs just reach the feet all through the cycle.
    fn highest_hips(&self) -> f32 {
        let length = STRETCH * (TO_KNEE.length() + TO_ANKLE.length());
        let room = |phase: f32, side: Side| {
            let reach = self.foot(side, phase).ankle - self.pelvis(phase, 0.0).hip(side);
            reach.y + (length * length - reach.with_y(0.0).length_squared()).sqrt()
        };
        let phases = (0..self.frames).map(|frame| frame as f32 / self.frames as f32);
        phases.flat_map(|phase| Side::BOTH.map(|side| room(phase, side))).fold(f32::MAX, f32::min)
    }

    fn foot(&self, side: Side, phase: f32) -> Foot {
        let phase = if side == Side::Left { phase } else { (phase + 0.5) % 1.0 };
        self.path.at(phase, Vec3::X * side.sign() * self.half_width, self.velocity * self.period)
    }

    fn pelvis(&self, phase: f32, height: f32) -> Figure {
        let mid_stance = phase - 0.5 * self.path.stance;
        let on_left = cycle(mid_stance);
        let offset = vec3(self.sway * on_left, height + self.bob * cycle(2.0 * mid_stance), 0.0);
        let yaw = -self.twist * self.left_leads(phase);
        Figure::new(offset, turn(0.6 * self.lean, yaw, 2.5 * on_left))
    }

    /// 1 when the left leg is furthest ahead, which in a run is well before it lands.
    fn left_leads(&self, phase: f32) -> f32 {
        cycle(phase + 0.25 - 0.45 * self.path.stance)
    }

    fn pose(&self, phase: f32, height: f32) -> Figure {
        let mut figure = self.pelvis(phase, height);
        let leads = self.left_leads(phase);
        let nod = 0.8 * cycle(2.0 * phase - 0.3);
        let chest = turn(self.lean + nod, 1.2 * self.twist * leads, 0.0);
        figure.face(chest, turn(0.25 * self.lean, 0.0, 0.0));
        for side in Side::BOTH {
            let swing = |lag: f32| -side.sign() * self.arm_swing * self.left_leads(phase - lag);
            let (swing, elbow) = (self.arm.swing + swing(0.0), self.arm.elbow + 0.35 * swing(0.06));
            figure.arm(side, Arm { swing, elbow, ..self.arm });
            figure.leg(side, self.foot(side, phase));
        }
        figure
    }
}
