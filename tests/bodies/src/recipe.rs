//! The ways in which two exports of one body differ.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;

/// A convention for the names of joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Names {
    Mannequin,
    Mixamo,
    Rigify,
    Unreal,
    VRoid,
    Biped,
    Daz,
    MakeHuman,
    /// `Bone.001` and so on.
    Numbered,
}

/// How each joint's axes lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// As the model's, in the T pose.
    Model,
    /// Y along the bone, with any roll.
    AlongY,
    /// X along the bone, and against it on the right side.
    AlongX,
    /// Any way at all.
    Random,
}

/// A pose to save a rig in, or to bind its skin in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// Arms straight out.
    T,
    /// Arms half way down.
    A,
    /// A frame of a sprint.
    MidStride,
    /// In the air, with the knees drawn up.
    Jump,
    /// A fighter's stance, with the hips side on.
    Guard,
}

/// The nodes above the skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Armature {
    /// How many there are; with none, the fields below do nothing.
    pub nodes: usize,
    /// Everything under them has Z up.
    pub is_z_up: bool,
    /// Their scale, such as 0.01 over bones in centimetres.
    pub scale: f32,
}

/// Joints that are no part of the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Helpers {
    /// Twist joints beside the bones of the limbs.
    pub twists: bool,
    /// Twist joints that split those bones.
    pub segments: bool,
    /// Ends of the head, the toes and the fingers.
    pub tips: bool,
    /// IK targets that move with the feet, and a camera that moves with the head.
    pub targets: bool,
    /// A second skeleton beside the first, which moves no skin.
    pub control_rig: bool,
}

/// How to export the [`crate::REFERENCE`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// Decides rolls and the order of siblings.
    pub seed: u64,
    /// The names of its joints.
    pub names: Names,
    /// The axes of its joints.
    pub axes: Axes,
    /// Its units for each metre.
    pub size: f32,
    /// Radians about Y from facing +Z.
    pub yaw: f32,
    /// The pose that it is saved in.
    pub rest: Rest,
    /// The pose that its skin is bound in, if it has one.
    pub bind: Option<Rest>,
    /// What lies above its skeleton.
    pub armature: Armature,
    /// Whether a joint under the hips carries its travel. Without one the hips do.
    pub has_root: bool,
    /// What else it has.
    pub helpers: Helpers,
    /// Whether channels that stay at rest have keys too.
    pub keys_everything: bool,
}

impl Recipe {
    /// The reference itself.
    pub const PLAIN: Self = Self {
        seed: 0,
        names: Names::Mannequin,
        axes: Axes::Model,
        size: 1.0,
        yaw: 0.0,
        rest: Rest::T,
        bind: Some(Rest::T),
        armature: Armature { nodes: 0, is_z_up: false, scale: 1.0 },
        has_root: true,
        helpers: Helpers {
            twists: false,
            segments: false,
            tips: false,
            targets: false,
            control_rig: false,
        },
        keys_everything: false,
    };

    /// Any recipe that leaves enough to know the body by.
    pub fn random(seed: u64) -> Self {
        fn pick<T: Copy>(rng: &mut Rng, from: &[T]) -> T {
            from[rng.usize(..from.len())]
        }
        let rng = &mut Rng::with_seed(seed);
        let names = {
            use Names::*;
            pick(rng, &[Mannequin, Mixamo, Rigify, Unreal, VRoid, Biped, Daz, MakeHuman, Numbered])
        };
        let has_names = names != Names::Numbered;
        let rest = pick(
            rng,
            &[Rest::T, Rest::T, Rest::A, Rest::A, Rest::MidStride, Rest::Jump, Rest::Guard],
        );
        let is_posed = !matches!(rest, Rest::T | Rest::A);
        let bind = pick(rng, &[None, Some(Rest::T), Some(Rest::A)]);
        let bind = bind.or((is_posed && !has_names).then_some(Rest::T));
        let armature = Armature {
            nodes: rng.usize(..3),
            is_z_up: rng.bool(),
            scale: pick(rng, &[1.0, 0.01, 100.0]),
        };
        // A rig that is posed and faces no axis is known to be square to its armature alone.
        let is_askew = rng.u8(..5) == 0 && !is_posed;
        let quarters = f32::from(rng.u8(..4)) * FRAC_PI_2;
        Self {
            seed,
            names,
            axes: pick(rng, &[Axes::Model, Axes::AlongY, Axes::AlongX, Axes::Random]),
            size: pick(rng, &[1.0, 1.0, 100.0, 39.37, 0.1]),
            yaw: quarters + if is_askew { TAU * (25.0 + 40.0 * rng.f32()) / 360.0 } else { 0.0 },
            rest,
            bind,
            armature,
            has_root: rng.bool(),
            helpers: Helpers {
                twists: rng.bool(),
                segments: rng.u8(..4) == 0 && has_names,
                tips: rng.bool(),
                targets: rng.bool() && (has_names || bind.is_some()),
                control_rig: rng.u8(..5) == 0 && (has_names || bind.is_some()),
            },
            keys_everything: rng.bool(),
        }
    }

    /// Whether the rig holds the pose that it was built in. If not, only its clips hint at that.
    pub fn has_stance(&self) -> bool {
        [Some(self.rest), self.bind].into_iter().any(|pose| matches!(pose, Some(Rest::T | Rest::A)))
    }
}
