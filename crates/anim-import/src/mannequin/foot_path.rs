//! Where a foot is during one cycle of a gait, seen from the moving body.

use anim_core::glam::{Vec2, Vec3};

use super::figure::{Foot, cycle, ease};

/// Shares of the stance at which the sole comes to lie flat, and at which it starts to peel off.
const FLAT: (f32, f32) = (0.2, 0.5);
/// Metres between the sole and the ground in the middle of a swing.
const CLEARANCE: f32 = 0.016;

/// The shape of a step. Angles are in degrees and raise the heel.
#[derive(Clone, Copy)]
pub struct FootPath {
    /// The share of the cycle that the foot spends on the ground.
    pub stance: f32,
    /// The share of the stance that the foot spends ahead of the body.
    pub ahead: f32,
    pub landing_pitch: f32,
    pub leaving_pitch: f32,
    /// Added to the pitch early in the swing, as the heel kicks up.
    pub kick: f32,
    /// Metres.
    pub lift: f32,
    /// How soon the swing sheds the velocity of the stance; 2 gives a Hermite curve.
    pub sharpness: f32,
}

impl FootPath {
    /// The foot `phase` cycles after its landing. The body covers `stride` in a cycle, and `home`
    /// is the point of the ground that the foot passes over.
    pub fn at(&self, phase: f32, home: Vec3, stride: Vec3) -> Foot {
        if phase <= self.stance {
            return self.planted(phase, home, stride);
        }
        // The swing joins the stance with equal velocity at both ends.
        const STEP: f32 = 1e-3;
        let [left, after, landed, before] = [self.stance, self.stance + STEP, 0.0, -STEP]
            .map(|phase| self.planted(phase, home, stride));
        let swing = 1.0 - self.stance;
        let t = (phase - self.stance) / swing;
        let arrived = ease(0.0, 1.0, t);
        let carry = |t: f32| swing / STEP * t * libm::powf(1.0 - t, self.sharpness);
        let (out, back) = (carry(t), carry(1.0 - t));
        let ankle = left.ankle.lerp(landed.ankle, arrived)
            + (after.ankle - left.ankle) * out
            + (before.ankle - landed.ankle) * back;
        let angles = |foot: Foot| Vec2::new(foot.pitch, foot.toe);
        let bend =
            angles(left).lerp(angles(landed), arrived) + (angles(after) - angles(left)) * out;
        // An arch that peaks early, as the knee folds.
        let arch = 0.5 - 0.5 * cycle(t + 0.55 * t * (1.0 - t));
        let pitch = bend.x + self.kick * arch * (1.0 - t);
        let mut foot = Foot { ankle, pitch, toe: bend.y * (1.0 - 0.8 * arch) };
        foot.ankle.y += self.lift * arch;
        // Lifts a foot that would scuff the ground, without a kink in its path.
        let lack = (CLEARANCE * arch - foot.lowest()).max(0.0);
        foot.ankle.y += lack * lack / (lack + 0.5 * CLEARANCE);
        foot
    }

    fn planted(&self, phase: f32, home: Vec3, stride: Vec3) -> Foot {
        let share = phase / self.stance;
        let peeled = ((share - FLAT.1) / (1.0 - FLAT.1)).max(0.0);
        let pitch = self.landing_pitch * (1.0 - ease(0.0, FLAT.0, share))
            + self.leaving_pitch * peeled * peeled;
        Foot::planted(home + stride * (self.stance * self.ahead - phase), pitch)
    }
}
