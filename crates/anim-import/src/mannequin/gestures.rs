//! Clips that stand on the spot: idling, talking, aiming and waving.

use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::source::{Ending, SourceClip};

use super::figure::{Arm, Figure, Foot, cycle, ease, record, turn};
use super::joints::Side;

/// From the middle to each foot of a standing figure, in metres.
pub const HALF_WIDTH: f32 = 0.115;
/// The offset of its hips, which unlocks the knees.
pub const STANDING: Vec3 = vec3(0.0, -0.012, 0.01);
/// Degrees from `aim` to each of its neighbours.
const AIM_RANGE: f32 = 50.0;

fn stand(offset: Vec3, pelvis: Quat) -> Figure {
    let mut figure = Figure::new(STANDING + offset, pelvis);
    for side in Side::BOTH {
        figure.leg(side, Foot::planted(Vec3::X * side.sign() * HALF_WIDTH, 0.0));
    }
    figure
}

/// Starts at 0, and rises first.
fn swell(turns: f32) -> f32 {
    cycle(turns - 0.25)
}

pub fn idle() -> SourceClip {
    record("idle", 4.0, 40, Ending::Loop, |phase| {
        let (shift, breath) = (swell(phase), swell(2.0 * phase));
        let mut figure = stand(vec3(0.014 * shift, 0.0, 0.0), turn(0.0, 1.5 * shift, shift));
        figure.face(turn(-1.2 * breath, 0.0, -0.8 * shift), turn(0.5 * breath, 4.0 * shift, 0.0));
        for side in Side::BOTH {
            figure.arm(side, Arm { out: Arm::RELAXED.out + 0.8 * breath, ..Arm::RELAXED });
        }
        figure
    })
}

pub fn crouch_idle() -> SourceClip {
    record("crouch_idle", 2.0, 20, Ending::Loop, |phase| {
        let breath = swell(phase);
        let mut figure = stand(vec3(0.0, 0.004 * breath - 0.25, -0.13), turn(24.0, 0.0, 0.0));
        figure.face(turn(38.0 - 1.2 * breath, 0.0, 0.0), turn(9.0, 0.0, 0.0));
        let arm = Arm { swing: 34.0, out: 16.0, twist: 20.0, elbow: 60.0, wrist: 20.0, curl: 0.5 };
        Side::BOTH.into_iter().for_each(|side| figure.arm(side, arm));
        figure
    })
}

pub fn talk() -> SourceClip {
    record("talk", 4.0, 60, Ending::Loop, |phase| {
        let shift = swell(phase);
        let mut figure = stand(vec3(0.01 * shift, 0.0, 0.0), turn(0.0, 2.0 * shift, shift));
        let head = turn(4.0 * swell(5.0 * phase), 9.0 * swell(2.0 * phase), 3.0 * shift);
        figure.face(turn(1.5 * swell(3.0 * phase), 6.0 * shift, 0.0), head);
        for (side, beats) in [(Side::Left, 2.0), (Side::Right, 3.0)] {
            let beat = swell(beats * phase);
            let explaining = Arm {
                swing: 10.0 + 6.0 * beat,
                out: 13.0,
                twist: -8.0 + 16.0 * swell((beats - 1.0) * phase),
                elbow: 78.0 + 16.0 * beat,
                wrist: -45.0,
                curl: 0.15,
            };
            figure.arm(side, Arm::RELAXED.lerp(explaining, 0.5 - 0.5 * cycle(phase)));
        }
        figure
    })
}

/// Both hands together at arm's length, as if on a pistol.
pub fn aims() -> [SourceClip; 5] {
    let directions = [
        ("aim", 0.0, 0.0),
        ("aim_up", -AIM_RANGE, 0.0),
        ("aim_down", AIM_RANGE, 0.0),
        ("aim_left", 0.0, AIM_RANGE),
        ("aim_right", 0.0, -AIM_RANGE),
    ];
    directions.map(|(name, pitch, yaw)| {
        record(name, 2.0, 12, Ending::Loop, |phase| {
            // The pelvis stays, so that a mask from the spine upwards keeps the whole aim.
            let mut figure = stand(Vec3::ZERO, Quat::IDENTITY);
            let bend = 0.45 * pitch + 0.6 * swell(phase);
            figure.face(turn(bend, yaw, 0.0), turn(0.9 * pitch, yaw, 0.0));
            let swing = 86.0 - 0.55 * pitch;
            let arm = Arm { swing, out: -2.0, twist: 75.0, elbow: 31.0, wrist: -75.0, curl: 0.85 };
            Side::BOTH.into_iter().for_each(|side| figure.arm(side, arm));
            figure
        })
    })
}

pub fn wave() -> SourceClip {
    record("wave", 2.5, 60, Ending::Hold, |phase| {
        let raised = ease(0.0, 0.24, phase) * (1.0 - ease(0.74, 1.0, phase));
        let mut figure = stand(Vec3::ZERO, Quat::IDENTITY);
        figure.face(turn(0.0, 0.0, -4.0 * raised), turn(-3.0 * raised, 0.0, 4.0 * raised));
        let elbow = 82.0 + 22.0 * swell(5.0 * phase);
        let waving = Arm { swing: 15.0, out: 88.0, twist: -68.0, elbow, wrist: 0.0, curl: 0.03 };
        figure.arm(Side::Left, Arm::RELAXED);
        figure.arm(Side::Right, Arm::RELAXED.lerp(waving, raised));
        figure
    })
}
