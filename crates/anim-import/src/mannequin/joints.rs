//! The mannequin's joints and proportions, in metres.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::source::SourceJoint;
use anim_core::{Skeleton, Transform};

// Joints are listed depth-first, so these positions are also their ids.
pub const ROOT: usize = 0;
pub const HIPS: usize = 1;
pub const SPINE: usize = 2;
pub const CHEST: usize = 3;
pub const UPPER_CHEST: usize = 4;
pub const NECK: usize = 5;
pub const HEAD: usize = 6;
const ARMS: usize = 9;
const ARM_JOINTS: usize = 4 + 3 * FINGERS.len();
const LEGS: usize = ARMS + 2 * ARM_JOINTS;
const LEG_JOINTS: usize = 4;
pub const JOINTS: usize = LEGS + 2 * LEG_JOINTS;

pub const HIPS_AT: Vec3 = vec3(0.0, 0.98, 0.0);
// Offsets from the parent, on the left. The knee is bent a little, to show a solver its hinge.
pub const TO_THIGH: Vec3 = vec3(0.09, -0.05, 0.0);
pub const TO_KNEE: Vec3 = vec3(0.0, -0.42, 0.015);
pub const TO_ANKLE: Vec3 = vec3(0.0, -0.42, -0.015);
pub const TO_TOE: Vec3 = vec3(0.0, -0.065, 0.135);
pub const TO_TOE_TIP: Vec3 = vec3(0.0, -0.025, 0.073);
/// From the ankle to where the heel touches the ground.
pub const TO_HEEL: Vec3 = vec3(0.0, -ANKLE_HEIGHT, -0.05);
pub const ANKLE_HEIGHT: f32 = 0.09;

/// Each finger's name, its offset from the wrist, and the offset along each of its three bones.
pub const FINGERS: [(&str, Vec3, Vec3); 5] = [
    ("thumb", vec3(0.025, -0.008, 0.028), vec3(0.022, -0.004, 0.018)),
    ("index", vec3(0.092, 0.0, 0.03), vec3(0.028, 0.0, 0.0)),
    ("middle", vec3(0.095, 0.0, 0.01), vec3(0.031, 0.0, 0.0)),
    ("ring", vec3(0.092, 0.0, -0.01), vec3(0.028, 0.0, 0.0)),
    ("little", vec3(0.086, 0.0, -0.029), vec3(0.022, 0.0, 0.0)),
];

/// Everything is described for the left side, and mirrored for the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn vector(self, left: Vec3) -> Vec3 {
        if self == Self::Left { left } else { vec3(0.0 - left.x, left.y, left.z) }
    }

    pub fn rotation(self, left: Quat) -> Quat {
        Quat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }

    /// Shoulder, upper arm, forearm and hand.
    pub fn arm(self) -> [usize; 4] {
        [0, 1, 2, 3].map(|joint| ARMS + self as usize * ARM_JOINTS + joint)
    }

    /// The joints of an entry of [`FINGERS`], from the knuckle outwards.
    pub fn finger(self, finger: usize) -> [usize; 3] {
        [1, 2, 3].map(|joint| self.arm()[3] + 3 * finger + joint)
    }

    /// Thigh, shin, foot and toe.
    pub fn leg(self) -> [usize; 4] {
        [0, 1, 2, 3].map(|joint| LEGS + self as usize * LEG_JOINTS + joint)
    }
}

pub fn skeleton() -> Arc<Skeleton> {
    let mut joints = vec![SourceJoint::new("root", None, Transform::IDENTITY)];
    let mut chain = |mut parent: usize, side: Option<Side>, links: &[(&str, Vec3)]| {
        for &(name, offset) in links {
            let (name, offset) = match side {
                None => (name.to_owned(), offset),
                Some(Side::Left) => (format!("{name}.L"), offset),
                Some(Side::Right) => (format!("{name}.R"), Side::Right.vector(offset)),
            };
            joints.push(SourceJoint::new(name, Some(parent), Transform::from_translation(offset)));
            parent = joints.len() - 1;
        }
    };
    let trunk = [
        ("hips", HIPS_AT),
        ("spine", vec3(0.0, 0.1, 0.0)),
        ("chest", vec3(0.0, 0.12, 0.0)),
        ("upper_chest", vec3(0.0, 0.13, 0.0)),
        ("neck", vec3(0.0, 0.18, 0.0)),
        ("head", vec3(0.0, 0.09, 0.0)),
    ];
    chain(ROOT, None, &trunk);
    for side in Side::BOTH {
        chain(HEAD, Some(side), &[("eye", vec3(0.032, 0.09, 0.08))]);
    }
    for side in Side::BOTH {
        let arm = [
            ("shoulder", vec3(0.04, 0.12, 0.0)),
            ("upper_arm", vec3(0.15, 0.0, 0.0)),
            ("forearm", vec3(0.28, 0.0, -0.008)),
            ("hand", vec3(0.25, 0.0, 0.008)),
        ];
        chain(UPPER_CHEST, Some(side), &arm);
        for (finger, knuckle, bone) in FINGERS {
            let [a, b, c] = [1, 2, 3].map(|number| format!("{finger}_{number}"));
            chain(side.arm()[3], Some(side), &[(&a, knuckle), (&b, bone), (&c, bone)]);
        }
    }
    for side in Side::BOTH {
        let leg = [("thigh", TO_THIGH), ("shin", TO_KNEE), ("foot", TO_ANKLE), ("toe", TO_TOE)];
        chain(HIPS, Some(side), &leg);
    }
    Skeleton::new("mannequin", &joints, Vec::new()).expect("the mannequin's joints form a tree").0
}
