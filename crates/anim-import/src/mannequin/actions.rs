//! A player character's clips: a stop, and three attacks each with fists and with a sword.

use anim_core::JointId;
use anim_core::glam::{Vec3, vec3};
use anim_core::source::{Ending, Keys, SourceClip, Track};

use super::figure::{Arm, Figure, Foot, cycle, ease, record, turn};
use super::gestures::{HALF_WIDTH, STANDING};
use super::joints::{ROOT, Side};

/// A pose over the idle's footprints, in metres and degrees.
#[derive(Clone, Copy)]
struct Key {
    sink: f32,
    lean: f32,
    /// Of the chest, to the left.
    yaw: f32,
    left: Arm,
    right: Arm,
}

const FIST: Arm = Arm { swing: 30.0, out: 12.0, twist: 25.0, elbow: 115.0, wrist: 0.0, curl: 1.0 };
const PUNCH: Arm = Arm { swing: 86.0, out: 10.0, twist: 70.0, elbow: 12.0, ..FIST };
const GUARD: Key = Key { sink: 0.04, lean: 8.0, yaw: 0.0, left: FIST, right: FIST };

const HOLD: Arm = Arm { swing: 22.0, out: 4.0, twist: 42.0, elbow: 68.0, wrist: -42.0, curl: 1.0 };
const RAISED: Arm = Arm { swing: 105.0, twist: 38.0, elbow: 85.0, ..HOLD };
const EXTENDED: Arm = Arm { swing: 38.0, out: 0.0, twist: 62.0, elbow: 34.0, wrist: -62.0, ..HOLD };
const READY: Key = Key { left: HOLD, right: HOLD, ..GUARD };

impl Key {
    fn lerp(self, to: Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        Self {
            sink: mix(self.sink, to.sink),
            lean: mix(self.lean, to.lean),
            yaw: mix(self.yaw, to.yaw),
            left: self.left.lerp(to.left, weight),
            right: self.right.lerp(to.right, weight),
        }
    }

    fn pose(self) -> Figure {
        let offset = STANDING + vec3(0.0, -self.sink, -0.003 * self.lean);
        let mut figure = Figure::new(offset, turn(0.5 * self.lean, 0.4 * self.yaw, 0.0));
        figure.face(turn(self.lean, self.yaw, 0.0), turn(0.3 * self.lean, 0.2 * self.yaw, 0.0));
        for (side, arm) in [(Side::Left, self.left), (Side::Right, self.right)] {
            figure.leg(side, Foot::planted(Vec3::X * side.sign() * HALF_WIDTH, 0.0));
            figure.arm(side, arm);
        }
        figure
    }
}

/// Each winds up, strikes around 0.4 s, and is back in its stance after 1 s.
fn attacks(stance: Key, moves: [[Key; 2]; 3]) -> impl Iterator<Item = SourceClip> {
    moves.into_iter().zip(1..).map(move |([wind_up, strike], number)| {
        record(&format!("attack_{number}"), 1.0, 30, Ending::Hold, |time| {
            let keys = [(0.0, 0.28, wind_up), (0.26, 0.48, strike), (0.55, 1.0, stance)];
            let toward = |key: Key, (from, to, next)| key.lerp(next, ease(from, to, time));
            keys.into_iter().fold(stance, toward).pose()
        })
    })
}

pub fn moves() -> Vec<SourceClip> {
    let (low, rising) =
        (Arm { swing: -10.0, elbow: 90.0, ..FIST }, Arm { swing: 85.0, elbow: 80.0, ..FIST });
    let punches = [
        [Key { yaw: 12.0, ..GUARD }, Key { yaw: -25.0, left: PUNCH, ..GUARD }],
        [Key { yaw: -20.0, ..GUARD }, Key { yaw: 32.0, lean: 14.0, right: PUNCH, ..GUARD }],
        [
            Key { sink: 0.14, lean: 20.0, yaw: -30.0, right: low, ..GUARD },
            Key { sink: 0.01, lean: -4.0, yaw: 35.0, right: rising, ..GUARD },
        ],
    ];
    [stop()].into_iter().chain(attacks(GUARD, punches)).collect()
}

pub fn sword() -> Vec<SourceClip> {
    let key = |yaw, lean, sink, arm: Arm, roll: f32| Key {
        yaw,
        lean,
        sink,
        left: Arm { wrist: arm.wrist - roll, ..arm },
        right: Arm { wrist: arm.wrist + roll, ..arm },
    };
    let cuts = [
        [key(-50.0, 0.0, 0.05, RAISED, -35.0), key(40.0, 22.0, 0.09, EXTENDED, -25.0)],
        [key(50.0, 0.0, 0.05, RAISED, 35.0), key(-40.0, 22.0, 0.09, EXTENDED, 25.0)],
        [key(0.0, -10.0, 0.01, RAISED, 0.0), key(0.0, 38.0, 0.18, EXTENDED, 0.0)],
    ];
    let idle = record("idle", 2.0, 20, Ending::Loop, |phase| {
        Key { lean: READY.lean + cycle(phase) - 1.0, ..READY }.pose()
    });
    [idle].into_iter().chain(attacks(READY, cuts)).collect()
}

/// Brakes evenly from the walk's speed, as its left foot lands, in two last steps.
fn stop() -> SourceClip {
    const SECONDS: f32 = 1.2;
    const DISTANCE: f32 = 0.7;
    let gone = |time: f32| DISTANCE * time.min(1.0) * (2.0 - time.min(1.0));
    let mut clip = record("stop", SECONDS, 36, Ending::Hold, |phase| {
        let (time, moving) = (phase * SECONDS, 1.0 - ease(0.1, 1.0, phase * SECONDS));
        let mut figure =
            Figure::new(STANDING - Vec3::Y * 0.06 * moving, turn(2.0 * moving, 0.0, 0.0));
        figure.face(turn(3.0 * moving, 0.0, 0.0), turn(0.0, 0.0, 0.0));
        for (side, start, [lift, land]) in
            [(Side::Left, 0.3, [0.6, 1.0]), (Side::Right, -0.4, [0.0, 0.55])]
        {
            let swing = ease(lift, land, time);
            let (ahead, height) =
                (start + (DISTANCE - start) * swing - gone(time), 0.3 * swing * (1.0 - swing));
            let heel = if side == Side::Right { 30.0 * (1.0 - swing) } else { 0.0 };
            figure.leg(side, Foot::planted(vec3(side.sign() * HALF_WIDTH, height, ahead), heel));
            figure.arm(side, Arm { swing: Arm::RELAXED.swing - 50.0 * ahead, ..Arm::RELAXED });
        }
        figure
    });
    let times = (0..=36).map(|step| SECONDS * step as f32 / 36.0);
    let travel = Keys::linear(times.map(|time| (time, Vec3::Z * gone(time))));
    clip.tracks.push(Track::Translation(JointId::new(ROOT), travel));
    clip
}
