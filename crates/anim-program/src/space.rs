//! What a pose is relative to.

/// What a pose, or a target, is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Space {
    /// Each joint's parent.
    Bone,
    /// The character.
    Character,
    /// The world.
    Global,
}

impl Space {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["bone", "character", "global"][self as usize]
    }
}

crate::bake::baked_enum!(Space { Bone, Character, Global });
