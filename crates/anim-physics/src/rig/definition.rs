//! A ragdoll as people edit it.

use anim_core::{Result, ensure};
use glam::{Quat, Vec3};

use super::Shape;
use crate::Frame;
#[cfg(feature = "json")]
use crate::json;

pub(super) const VERSION: u32 = 1;

/// The bodies and joints of a ragdoll, in SI units. [`crate::RagdollRig::compile`] checks it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "json", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct RagdollDefinition {
    /// Of the format: 1.
    pub version: u32,
    /// The scale of the characters in the world: metres per unit of the skeleton.
    pub scale: f32,
    /// A clip whose first frame stands in for the rest pose, on a rig that does not rest upright.
    #[cfg_attr(feature = "json", serde(default))]
    pub stance: Option<String>,
    /// The way that the rest pose faces, in model space.
    pub forward: Vec3,
    /// The most force with which the anchor holds the pelvis, in N on each axis.
    pub anchor_force: f32,
    /// The most torque with which it does, in N·m on each axis.
    pub anchor_torque: f32,
    /// The body that tells face up from face down.
    pub chest: String,
    /// The bodies of the feet that take recovery steps. Each hangs from a shin and a thigh.
    #[cfg_attr(feature = "json", serde(default))]
    pub feet: Vec<String>,
    /// The bodies of the hands that push off the ground in a get-up without a clip.
    #[cfg_attr(feature = "json", serde(default))]
    pub hands: Vec<String>,
    /// The clip that gets up from the back. Without one, the rig's own does, which its import
    /// settings name, or else the muscles find their own way up.
    #[cfg_attr(feature = "json", serde(default))]
    pub get_up_face_up: Option<GetUpClip>,
    /// The clip that gets up from the front.
    #[cfg_attr(feature = "json", serde(default))]
    pub get_up_face_down: Option<GetUpClip>,
    /// The pelvis first, and each parent before its children.
    pub bodies: Vec<BodyDefinition>,
}

/// A clip that starts on the ground and ends standing.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "json", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct GetUpClip {
    /// Its name in the rig, or `#3`.
    pub clip: String,
    /// Below 0 it plays backwards, which turns a fall into a get-up.
    #[cfg_attr(feature = "json", serde(default = "normal_speed"))]
    pub speed: f32,
}

#[cfg(feature = "json")]
fn normal_speed() -> f32 {
    1.0
}

impl GetUpClip {
    /// A clip at a speed.
    pub fn new(clip: impl Into<String>, speed: f32) -> Self {
        Self { clip: clip.into(), speed }
    }
}

/// One rigid body. Its frame is that of its bone.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "json", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct BodyDefinition {
    /// Unique among the bodies.
    pub name: String,
    /// The skeleton's joint that it drives, by name or as `#3`.
    pub bone: String,
    /// In kg.
    pub mass: f32,
    /// About every axis through the centre of mass, in kg·m².
    pub inertia: f32,
    /// What it collides with.
    pub shape: Shape,
    /// The shape in the body's frame. Its position is the centre of mass.
    pub shape_frame: Frame,
    /// Hits leave it at least this much strength; at 1 they do not weaken it.
    #[cfg_attr(feature = "json", serde(default))]
    pub min_strength: f32,
    /// What ties it to its parent; `None` for the pelvis alone.
    #[cfg_attr(feature = "json", serde(default))]
    pub joint: Option<JointDefinition>,
}

/// A ball joint at a body's origin. X is the axis of flexion, and Y runs along the bone.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "json", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct JointDefinition {
    /// The name of an earlier body.
    pub parent: String,
    /// The joint's axes in the body's frame.
    pub frame: Quat,
    /// Its axes in the parent's frame. The two meet where all angles are 0, which should be near
    /// the middle of the joint's range.
    pub parent_frame: Quat,
    /// The lowest angle about each axis, in radians, as [`crate::JointRange`] measures it.
    pub min: Vec3,
    /// The highest.
    pub max: Vec3,
    /// The muscle's cap at full strength, in N·m on each axis.
    pub torque: f32,
}

#[cfg(feature = "json")]
impl RagdollDefinition {
    /// Reads the bytes of a JSON file.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        let read = || {
            let value: serde_json::Value = json::parse(json)?;
            // Before the fields, which a later version may have changed.
            value["version"].as_u64().map_or(Ok(()), check_version)?;
            json::from_value(value)
        };
        read().map_err(|e| e.at("ragdoll"))
    }

    /// The definition as JSON.
    pub fn to_json(&self) -> String {
        json::print(self)
    }
}

pub(super) fn check_version(version: u64) -> Result<()> {
    ensure!(
        version == u64::from(VERSION),
        BadData,
        "version {version} is not supported; {VERSION} is"
    );
    Ok(())
}
