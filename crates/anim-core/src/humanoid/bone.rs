//! The roles that a joint can have in a human body.

use crate::{Result, names};

macro_rules! human_bones {
    ($($variant:ident $name:literal)*) => {
        /// A role in a human body, named as VRM 1.0 names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum HumanBone {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl HumanBone {
            /// Every role.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in files and messages, such as `leftUpperArm`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

human_bones! {
    Hips "hips" Spine "spine" Chest "chest" UpperChest "upperChest" Neck "neck" Head "head"
    LeftShoulder "leftShoulder" LeftUpperArm "leftUpperArm" LeftLowerArm "leftLowerArm"
    LeftHand "leftHand"
    RightShoulder "rightShoulder" RightUpperArm "rightUpperArm" RightLowerArm "rightLowerArm"
    RightHand "rightHand"
    LeftUpperLeg "leftUpperLeg" LeftLowerLeg "leftLowerLeg" LeftFoot "leftFoot" LeftToes "leftToes"
    RightUpperLeg "rightUpperLeg" RightLowerLeg "rightLowerLeg" RightFoot "rightFoot"
    RightToes "rightToes"
    LeftThumbMetacarpal "leftThumbMetacarpal" LeftThumbProximal "leftThumbProximal"
    LeftThumbDistal "leftThumbDistal"
    LeftIndexProximal "leftIndexProximal" LeftIndexIntermediate "leftIndexIntermediate"
    LeftIndexDistal "leftIndexDistal"
    LeftMiddleProximal "leftMiddleProximal" LeftMiddleIntermediate "leftMiddleIntermediate"
    LeftMiddleDistal "leftMiddleDistal"
    LeftRingProximal "leftRingProximal" LeftRingIntermediate "leftRingIntermediate"
    LeftRingDistal "leftRingDistal"
    LeftLittleProximal "leftLittleProximal" LeftLittleIntermediate "leftLittleIntermediate"
    LeftLittleDistal "leftLittleDistal"
    RightThumbMetacarpal "rightThumbMetacarpal" RightThumbProximal "rightThumbProximal"
    RightThumbDistal "rightThumbDistal"
    RightIndexProximal "rightIndexProximal" RightIndexIntermediate "rightIndexIntermediate"
    RightIndexDistal "rightIndexDistal"
    RightMiddleProximal "rightMiddleProximal" RightMiddleIntermediate "rightMiddleIntermediate"
    RightMiddleDistal "rightMiddleDistal"
    RightRingProximal "rightRingProximal" RightRingIntermediate "rightRingIntermediate"
    RightRingDistal "rightRingDistal"
    RightLittleProximal "rightLittleProximal" RightLittleIntermediate "rightLittleIntermediate"
    RightLittleDistal "rightLittleDistal"
}

impl HumanBone {
    /// Shoulder, upper arm, lower arm and hand: left, then right.
    pub(super) const ARMS: [[Self; 4]; 2] = [
        [Self::LeftShoulder, Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand],
        [Self::RightShoulder, Self::RightUpperArm, Self::RightLowerArm, Self::RightHand],
    ];

    /// Upper leg, lower leg, foot and toes: left, then right.
    pub(super) const LEGS: [[Self; 4]; 2] = [
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot, Self::LeftToes],
        [Self::RightUpperLeg, Self::RightLowerLeg, Self::RightFoot, Self::RightToes],
    ];

    /// The three joints of a finger, counted from the thumb, on the left (0) or right (1) hand.
    pub(super) fn finger(side: usize, finger: usize) -> [Self; 3] {
        let first = Self::LeftThumbMetacarpal as usize + 15 * side + 3 * finger;
        [0, 1, 2].map(|joint| Self::ALL[first + joint])
    }

    /// Whether every humanoid has it: the hips, the head, and three joints of each limb.
    pub fn is_required(self) -> bool {
        matches!(self, Self::Hips | Self::Head)
            || Self::ARMS.iter().any(|arm| arm[1..].contains(&self))
            || Self::LEGS.iter().any(|leg| leg[..3].contains(&self))
    }

    /// The role with this [`HumanBone::name`].
    pub fn from_name(name: &str) -> Result<Self> {
        let all = Self::ALL.iter().map(|bone| bone.name());
        names::find(all, name, "bone", "the humanoid map").map(|index| Self::ALL[index])
    }
}
