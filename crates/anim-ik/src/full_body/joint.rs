//! A joint during a solve: its angles, and the ways in which they may change.

use anim_core::glam::{Quat, Vec3};
use anim_core::portable::{Portable, PortableQuat};
use anim_core::rotation;

use crate::joint_limit::{Range, Shape};

/// The furthest that a joint without a limit swings or twists from its animation, in radians.
const FREE: f32 = 2.8;

/// One way to move, in the frame of the joint's parent.
#[derive(Clone, Copy)]
pub(super) struct Freedom {
    /// The angular velocity that a unit of it gives.
    pub axis: Vec3,
    /// How far it can go back, which is not above 0, and on.
    pub room: [f32; 2],
}

pub(super) struct Angles {
    range: Range,
    /// That of the twist.
    axis: Vec3,
    twist: f32,
    swing: Vec3,
    /// The limits, widened to hold the animation. A hinge keeps what swing it has.
    twists: [f32; 2],
    widest: Option<f32>,
}

impl Angles {
    pub fn new(mut range: Range, animated: Quat) -> Self {
        let (axis, [min, max], widest) = match range.shape {
            Shape::Hinge { axis, min, max } => (axis, [min, max], None),
            Shape::Cone { swing, twist } => (range.bone, [-twist, twist], Some(swing.min(FREE))),
            Shape::Free => {
                let bone = animated.compose(range.neutral.conjugate()).rotate(range.bone);
                range.neutral = animated;
                (bone.normalize_or(Vec3::Y), [-FREE, FREE], Some(FREE))
            }
        };
        let (twist, swing) = range.split(animated, axis);
        let widest = widest.map(|widest| widest.max(swing.length()));
        Self { range, axis, twist, swing, twists: [min.min(twist), max.max(twist)], widest }
    }

    /// Bends a hinge up to `angle` away from the ends of its range, where a limb may be straight
    /// and so gain nothing by bending.
    pub fn unlock(&mut self, angle: f32) {
        let [min, max] = self.twists;
        if self.widest.is_none() {
            let margin = angle.min(0.25 * (max - min));
            self.twist = self.twist.max(min + margin).min(max - margin);
        }
    }

    /// Takes a ball joint a share of the way to the middle of its range. From there it can swing
    /// straight to any side, where from the rim it might have to go round.
    pub fn center(&mut self, share: f32) {
        if self.widest.is_some() {
            (self.swing, self.twist) = (self.swing * (1.0 - share), self.twist * (1.0 - share));
        }
    }

    pub fn rotation(&self) -> Quat {
        self.range.join(self.axis, self.twist, self.swing).normalized()
    }

    /// The twist, and for a ball joint the swing outwards and round.
    pub fn freedoms(&self) -> impl Iterator<Item = Freedom> + use<> {
        let room = self.twists.map(|end| end - self.twist);
        let twist = Freedom { axis: rotation::from_vector(self.swing).rotate(self.axis), room };
        let swings = self.widest.map(|widest| {
            let ([outwards, round], angle) = (self.directions(), self.swing.length());
            let (sine, cosine) = libm::sincosf(angle);
            let turn = (round * sine + outwards.cross(round) * (1.0 - cosine)) / angle;
            let axis = if angle > 1e-3 { turn } else { round };
            [
                Freedom { axis: outwards, room: [-widest - angle, widest - angle] },
                Freedom { axis, room: [-widest, widest] },
            ]
        });
        [twist].into_iter().chain(swings.into_iter().flatten())
    }

    /// Takes a step for each of its freedoms.
    pub fn advance(&mut self, steps: &mut impl Iterator<Item = f32>) {
        let mut next = || steps.next().unwrap_or(0.0);
        self.twist = (self.twist + next()).max(self.twists[0]).min(self.twists[1]);
        if let Some(widest) = self.widest {
            let [outwards, round] = self.directions();
            let swing = self.swing + outwards * next() + round * next();
            self.swing = swing * (widest / swing.length()).min(1.0);
        }
    }

    fn directions(&self) -> [Vec3; 2] {
        let across = self.swing.reject_from_normalized(self.axis);
        let outwards = if across.length() > 1e-5 {
            across.normalize()
        } else {
            self.axis.any_orthonormal_vector()
        };
        [outwards, self.axis.cross(outwards)]
    }
}
