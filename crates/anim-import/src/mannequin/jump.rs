//! A jump in three clips, each of which starts in the pose that the one before ends in.

use anim_core::glam::{Vec3, vec3};
use anim_core::source::{ClipEvent, Ending, SourceClip};

use super::figure::{Arm, Figure, Foot, cycle, ease, record, turn};
use super::gestures::{HALF_WIDTH, STANDING};
use super::joints::Side;

/// A pose with both sides alike. Lengths are in metres and angles in degrees.
#[derive(Clone, Copy)]
struct Key {
    rise: f32,
    lean: f32,
    /// Of the feet, off the ground.
    tuck: f32,
    heel: f32,
    arm: Arm,
}

const STAND: Key = Key { rise: 0.0, lean: 0.0, tuck: 0.0, heel: 0.0, arm: Arm::RELAXED };
const WIND_UP: Key =
    Key { rise: -0.2, lean: 30.0, arm: Arm { swing: -35.0, elbow: 30.0, ..Arm::RELAXED }, ..STAND };
const PUSH: Key = Key {
    rise: 0.05,
    lean: 4.0,
    heel: 35.0,
    arm: Arm { swing: 50.0, out: 22.0, elbow: 55.0, ..Arm::RELAXED },
    ..STAND
};
const AIRBORNE: Key = Key {
    lean: 9.0,
    tuck: 0.14,
    heel: 30.0,
    arm: Arm { swing: 25.0, out: 42.0, elbow: 50.0, ..Arm::RELAXED },
    ..PUSH
};
const TOUCH: Key = Key { rise: -0.01, tuck: 0.0, heel: 12.0, ..AIRBORNE };
const ABSORB: Key =
    Key { arm: Arm { swing: 35.0, out: 18.0, elbow: 45.0, ..Arm::RELAXED }, ..WIND_UP };

impl Key {
    fn lerp(self, to: Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        Self {
            rise: mix(self.rise, to.rise),
            lean: mix(self.lean, to.lean),
            tuck: mix(self.tuck, to.tuck),
            heel: mix(self.heel, to.heel),
            arm: self.arm.lerp(to.arm, weight),
        }
    }

    fn pose(self) -> Figure {
        // The hips go back as the chest goes forwards, to keep the balance.
        let offset = STANDING + vec3(0.0, self.rise, -0.004 * self.lean);
        let mut figure = Figure::new(offset, turn(0.7 * self.lean, 0.0, 0.0));
        figure.face(turn(self.lean, 0.0, 0.0), turn(0.3 * self.lean, 0.0, 0.0));
        for side in Side::BOTH {
            let print = Vec3::new(side.sign() * HALF_WIDTH, self.tuck, -0.5 * self.tuck);
            figure.leg(side, Foot::planted(print, self.heel));
            figure.arm(side, self.arm);
        }
        figure
    }
}

/// Eases towards each key in turn over its share of the clip. Shares that overlap keep the motion
/// from stopping at a key.
fn through(first: Key, keys: [(f32, f32, Key); 3]) -> impl Fn(f32) -> Figure {
    move |at| {
        keys.iter().fold(first, |now, &(from, to, key)| now.lerp(key, ease(from, to, at))).pose()
    }
}

pub fn clips() -> [SourceClip; 3] {
    let leave = through(STAND, [(0.0, 0.4, WIND_UP), (0.32, 0.75, PUSH), (0.625, 1.0, AIRBORNE)]);
    let mut start = record("jump_start", 0.625, 32, Ending::Hold, leave);
    start.annotations.events.push(ClipEvent::new("take_off", 0.625 * start.duration));

    let airborne = record("jump_loop", 1.0, 16, Ending::Loop, |phase| {
        let arm = Arm { out: 52.0, ..AIRBORNE.arm };
        AIRBORNE.lerp(Key { tuck: 0.18, arm, ..AIRBORNE }, 0.5 - 0.5 * cycle(phase)).pose()
    });

    let arrive = through(AIRBORNE, [(0.0, 0.25, TOUCH), (0.1, 0.5, ABSORB), (0.42, 1.0, STAND)]);
    let mut land = record("jump_land", 0.75, 32, Ending::Hold, arrive);
    land.annotations.events.push(ClipEvent::new("land", 0.25 * land.duration));
    [start, airborne, land]
}
