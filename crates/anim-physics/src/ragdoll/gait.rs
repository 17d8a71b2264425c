//! Fits a walk or a run to a body that does not move at its speed. The graph's clips play on
//! whatever happens to the body, so their swing is damped and their stride is warped here.

use anim_core::portable::Portable;
use anim_core::rotation;
use glam::Vec3;

use super::{Ragdoll, RagdollState, ease, toward};
use crate::Frame;
use crate::frame::horizontal;
use crate::stored::declared;

/// Seconds: what the mean pose averages over, and how long damping takes to come and to go.
const MEAN_TIME: f32 = 0.5;
const DAMPING_TIME: f32 = 0.3;
/// How much of their swing the arms and the trunk lose in a stagger.
const STAGGER_DAMPING: f32 = 0.85;
/// A character that is moved faster than this, in m/s on a human, is taken to be in a gait.
const SLOWEST_GAIT: f32 = 0.3;
/// No foot is further than this many seconds from the middle of its stance.
const HALF_STANCE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait {
    /// How far the targets are from the animation towards its mean, in 0..=1: those of the pelvis
    /// and the legs, and the others.
    pub lower_damping: f32,
    pub upper_damping: f32,
    /// Seconds that the mean holds so far; 0 while there is none.
    age: f32,
    /// The mean position of the animated pelvis, in the character's axes.
    pelvis: Vec3,
}

declared!(Gait { lower_damping, upper_damping, age, pelvis });

impl Ragdoll {
    pub(super) fn is_in_gait(&self) -> bool {
        self.data.travel.velocity.length() > SLOWEST_GAIT * self.rig.size
    }

    /// The speed of the bodies as a share of the gait's, in 0..=1.
    pub(super) fn pace(&self) -> f32 {
        let speed = horizontal(self.centre_velocity()).length();
        (speed / self.data.travel.velocity.length().max(f32::MIN_POSITIVE)).min(1.0)
    }

    /// Averages the animated targets, while anything may soon need that, and moves them towards
    /// the average. The mean of a run is a pose that stands, and that of an idle is the idle.
    /// `clip_share` is how much of the targets is a get-up clip, which is left alone.
    pub(super) fn damp_swing(&mut self, clip_share: f32, dt: f32) {
        let (lower, upper) = match self.data.state {
            RagdollState::Ragdoll | RagdollState::GettingUp | RagdollState::Dead => (1.0, 1.0),
            RagdollState::Stagger if self.is_in_gait() => (0.0, STAGGER_DAMPING),
            RagdollState::Normal if self.is_catching_up() && self.is_in_gait() => {
                (0.0, 1.0 - self.pace())
            }
            _ => (0.0, 0.0),
        };
        let gait = &mut self.data.gait;
        gait.lower_damping = toward(gait.lower_damping, lower, dt / DAMPING_TIME);
        gait.upper_damping = toward(gait.upper_damping, upper, dt / DAMPING_TIME);
        if gait.lower_damping == 0.0 && gait.upper_damping == 0.0 {
            gait.age = 0.0;
            return;
        }
        let share = (1.0 - clip_share) * dt / (gait.age + dt);
        gait.age = (gait.age + dt).clamp(0.0, MEAN_TIME);
        self.aim_joints();
        let (place, data) = (self.standing_place(), &mut self.data);
        let pelvis = place.inverse() * data.targets[0].frame;
        data.gait.pelvis = data.gait.pelvis.lerp(pelvis.position, share);
        data.mean[0] = rotation::nlerp(data.mean[0], pelvis.rotation, share);
        for (mean, target) in data.mean.iter_mut().zip(&data.targets).skip(1) {
            *mean = (*mean * (1.0 - share) + target.joint * share).normalized();
        }
        if data.state.is_limp() {
            return;
        }

        let [lower, upper] = [data.gait.lower_damping, data.gait.upper_damping]
            .map(|damping| ease(0.0, 1.0, damping) * (1.0 - clip_share));
        let mean = place * Frame::new(data.gait.pelvis, data.mean[0]);
        data.targets[0].frame = data.targets[0].frame.mix(&mean, lower);
        for (index, body) in self.rig.bodies().iter().enumerate() {
            let Some(parent) = body.parent else { continue };
            let share = if self.rig.is_leg(index) { lower } else { upper };
            let joint = data.targets[index].joint * (1.0 - share) + data.mean[index] * share;
            data.targets[index].frame =
                body.hang_from(&data.targets[parent].frame, joint.normalized());
        }
    }

    /// An animated foot, moved so that it stays put on the ground under a body that has `slip` on
    /// top of the gait's velocity: the stride turns and stretches with the body's real travel.
    pub(super) fn warp_stride(&self, leg: usize, slip: Vec3) -> Frame {
        let (limb, velocity) = (&self.rig.legs[leg], self.data.travel.velocity);
        let mut foot = self.data.targets[limb.end].frame;
        let slowest = SLOWEST_GAIT * self.rig.size;
        let ahead = foot.position - self.data.targets[limb.upper].frame.position;
        let seconds = ahead.dot(velocity) / velocity.length_squared().max(slowest * slowest);
        let shift = slip * seconds.clamp(-HALF_STANCE, HALF_STANCE);
        foot.position += shift.clamp_length_max(0.6 * limb.length);
        foot
    }
}
