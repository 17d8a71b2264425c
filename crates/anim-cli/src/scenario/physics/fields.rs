//! Physics, as a scenario's file spells it.

use std::path::PathBuf;

use anim_physics::GetUpClip;
use glam::Vec3;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a ragdoll object, such as {}")]
pub struct RagdollOptions {
    /// A file as `anim ragdoll` writes it, in place of the detected one.
    pub definition: Option<PathBuf>,
    /// Widens the limits to hold the rig's clips; by default unless there is a `definition`.
    pub fit_limits: Option<bool>,
    /// An ordinary person's torque caps, in place of an athlete's.
    pub human_torques: bool,
    pub get_up_face_up: Option<GetUpClip>,
    pub get_up_face_down: Option<GetUpClip>,
    pub tuning: Map<String, Json>,
    pub drive: Drive,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drive {
    #[default]
    Motors,
    Velocities,
}

/// One of each per joint.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with model matrices and weights")]
pub struct PhysicsPose {
    pub model: Vec<[f32; 16]>,
    pub weights: Vec<f32>,
}

/// Vectors are in the world.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a joint and an impulse")]
pub struct HitCommand {
    pub joint: String,
    /// In N·s.
    pub impulse: Option<Vec3>,
    /// For the impact's own impulse.
    pub direction: Option<Vec3>,
    /// A preset's name; a bullet if absent.
    pub impact: Option<String>,
    /// The body's centre of mass if absent.
    pub point: Option<Vec3>,
}
