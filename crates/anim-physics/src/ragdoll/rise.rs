//! A get-up without a clip: the hands push off, the feet come under the hips, and the legs stand.

use anim_core::rotation;
use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::steps::mix;
use super::{Ragdoll, ease, limb};
use crate::Frame;
use crate::frame::horizontal;
use crate::limits::MAX_LIMBS;

/// When a part of the get-up begins and ends, as shares of the whole.
type Span = (f32, f32);

struct Routine {
    /// The pelvis turns upright.
    turn: Span,
    /// It rises to a squat, and then the rest of the way.
    squat: Span,
    stand: Span,
    /// The height of that squat, as a share of the way from lying to standing.
    squat_height: f32,
    /// The feet come under it.
    feet: Span,
    /// The furthest that it leans forward over them, in radians.
    lean: f32,
    /// The hands go down to the ground, and leave it.
    plant: Span,
    lift: Span,
    /// 1 if the feet start ahead of the hips, -1 if behind. The hands go the other way.
    feet_side: f32,
}

/// From the back it sits up first; from the front it goes by way of all fours.
const ROUTINES: [Routine; 2] = [
    Routine {
        turn: (0.08, 0.45),
        squat: (0.25, 0.6),
        stand: (0.55, 1.0),
        squat_height: 0.42,
        feet: (0.1, 0.55),
        lean: 0.6,
        plant: (0.0, 0.28),
        lift: (0.35, 0.6),
        feet_side: 1.0,
    },
    Routine {
        turn: (0.3, 0.95),
        squat: (0.12, 0.45),
        stand: (0.5, 1.0),
        squat_height: 0.55,
        feet: (0.25, 0.6),
        lean: 0.15,
        plant: (0.0, 0.28),
        lift: (0.55, 0.85),
        feet_side: -1.0,
    },
];

/// The pelvis rolls off its side, and the joints let go of how they lay.
const ROLL: Span = (0.0, 0.35);
const UNFOLD: Span = (0.0, 0.5);
/// In metres on a human: how far a squat keeps its hips behind its heels, and how far a planted
/// wrist is above the ground, and ahead of or behind its shoulder.
const HIPS_BACK: f32 = 0.18;
const WRIST_HEIGHT: f32 = 0.08;
const WRIST_LEAD: f32 = 0.1;

impl Ragdoll {
    /// Turns the animated targets into those of a get-up of which this share is done.
    pub(super) fn rise(&mut self, done: f32) {
        let routine = &ROUTINES[self.facing() as usize];
        let during = |(from, to): Span| ease(from, to, done);
        let (fallen, targets) = (&self.memory.get_up.fallen, &self.memory.targets);
        let stride = |foot: usize| mix(&fallen[foot], &targets[foot].frame, during(routine.feet));
        let feet: ArrayVec<Frame, MAX_LIMBS> =
            self.rig.legs.iter().map(|leg| stride(leg.end)).collect();

        let height = routine.squat_height * during(routine.squat)
            + (1.0 - routine.squat_height) * during(routine.stand);
        let crouching = during(routine.feet) - during(routine.stand);
        let forward = self.memory.place.rotation * self.rig.forward;
        let (from, to) = (fallen[0], targets[0].frame);
        let back = forward * (HIPS_BACK * self.rig.size * crouching);
        // Off its side first, onto its front or back, tilted as far as it lay.
        let up = from.rotation * to.rotation.conjugate() * Vec3::Y;
        let tilt = -routine.feet_side * libm::acosf(up.y.clamp(0.0, 1.0));
        let pitch = |angle: f32| Quat::from_axis_angle(Vec3::Y.cross(forward), angle);
        let rolled = rotation::slerp(pitch(-tilt) * from.rotation, to.rotation, during(ROLL));
        let rotation =
            pitch(tilt * (1.0 - during(routine.turn)) + routine.lean * crouching) * rolled;
        self.unfold(
            Frame::new(from.position.lerp(to.position, height) - back, rotation),
            during(UNFOLD),
        );

        let (ahead, targets) = (forward * routine.feet_side, &mut self.memory.targets);
        for (leg, mut foot) in self.rig.legs.iter().zip(feet) {
            let roomy = limb::leave_room(leg, targets, foot.position, ahead);
            foot.position =
                foot.position.lerp(roomy, during(routine.plant) - during(routine.stand));
            limb::reach(leg, targets, foot);
        }
        self.plant_hands(-ahead, during(routine.plant) - during(routine.lift));
        // Once more, so that every target is within its limits.
        self.unfold(self.memory.targets[0].frame, 1.0);
    }

    fn plant_hands(&mut self, lead: Vec3, share: f32) {
        let (memory, size) = (&mut self.memory, self.rig.size);
        let (targets, ground) = (&mut memory.targets, memory.place.position.y);
        let chest = targets[self.rig.chest].frame.position;
        for arm in &self.rig.arms {
            let free = [arm.upper, arm.lower, arm.end].map(|body| (body, targets[body].frame));
            let [(_, shoulder), (_, elbow), (_, wrist)] = free;
            let out = horizontal(shoulder.position - chest).reject_from_normalized(lead);
            let under = (shoulder.position + lead * (WRIST_LEAD * size))
                .with_y(ground + WRIST_HEIGHT * size);
            let goal = limb::leave_room(arm, targets, under, out.normalize_or(lead));
            limb::reach(arm, targets, Frame::new(goal, wrist.rotation));
            let turn = targets[arm.lower].frame.rotation * elbow.rotation.conjugate();
            targets[arm.end].frame.rotation = turn * wrist.rotation;
            for (body, frame) in free {
                targets[body].frame = mix(&frame, &targets[body].frame, share);
            }
        }
    }
}
