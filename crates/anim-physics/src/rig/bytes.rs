//! A definition as bytes, for a library that reads no JSON.

use anim_core::{Result, ensure, error};

use super::definition::check_version;
use super::{BodyDefinition, GetUpClip, JointDefinition, RagdollDefinition, Shape};
use crate::limits::MAX_JSON_BYTES;
use crate::stored::{Stored, stored};

/// No text starts with this, in any encoding that is read.
const MAGIC: &[u8] = b"\x89RAGDOLL";

impl RagdollDefinition {
    /// The definition in a compact form that every build of the library reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        self.write(&mut bytes);
        bytes
    }

    /// Reads what [`Self::to_bytes`] gave or, with the feature `json`, a JSON file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match bytes.strip_prefix(MAGIC) {
            Some(fields) => read(fields).map_err(|e| e.at("ragdoll")),
            #[cfg(feature = "json")]
            None => Self::from_json(bytes),
            #[cfg(not(feature = "json"))]
            None => Err(error!(
                BadData,
                "ragdoll: this build reads no JSON; give it what `anim ragdoll -o X.ragdoll` writes"
            )),
        }
    }
}

fn read(mut bytes: &[u8]) -> Result<RagdollDefinition> {
    let length = bytes.len();
    ensure!(
        length <= MAX_JSON_BYTES,
        LimitExceeded,
        "{length} bytes; the limit is {MAX_JSON_BYTES}"
    );
    u32::read(&mut &*bytes).map_or(Ok(()), |version| check_version(version.into()))?;
    let definition = RagdollDefinition::read(&mut bytes).filter(|_| bytes.is_empty());
    definition.ok_or_else(|| error!(BadData, "it is broken or cut short"))
}

stored!(RagdollDefinition {
    version,
    scale,
    stance,
    forward,
    anchor_force,
    anchor_torque,
    chest,
    feet,
    hands,
    get_up_face_up,
    get_up_face_down,
    bodies,
});
stored!(GetUpClip { clip, speed });
stored!(BodyDefinition { name, bone, mass, inertia, shape, shape_frame, min_strength, joint });
stored!(JointDefinition { parent, frame, parent_frame, min, max, torque });

impl Stored for Shape {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(match self {
            Self::Sphere { .. } => 0,
            Self::Capsule { .. } => 1,
            Self::Box { .. } => 2,
        });
        self.sizes().write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        match (*bytes.split_off_first()?, glam::Vec3::read(bytes)?) {
            (0, sizes) => Some(Self::Sphere { radius: sizes.x }),
            (1, sizes) => Some(Self::Capsule { radius: sizes.x, half_height: sizes.y }),
            (2, half_extents) => Some(Self::Box { half_extents }),
            _ => None,
        }
    }
}
