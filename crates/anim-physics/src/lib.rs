//! Where animation meets a physics engine: the blend that shows a physics pose, and powered
//! ragdolls that follow the animation, take hits and get back up. This crate knows no engine, no
//! graph and no crowd: it reads poses and body states, and writes motor commands.
//!
//! ```
//! use anim_core::glam::{Quat, Vec3};
//! use anim_core::{BonePose, Skeleton, Transform, source::SourceJoint};
//! use anim_physics::{Frame, PhysicsPose};
//!
//! let up = Transform::from_translation(Vec3::Y);
//! let joints = [SourceJoint::new("hips", None, up), SourceJoint::new("head", Some(0), up)];
//! let (skeleton, ids) = Skeleton::new("pole", &joints, Vec::new())?;
//!
//! // Physics has the hips on the ground. The head, at weight 0, rides on them.
//! let mut physics = PhysicsPose::new(&skeleton);
//! physics.set_frames(&[Frame::new(Vec3::ZERO, Quat::IDENTITY); 2], &[1.0, 0.0])?;
//! let mut pose = BonePose::rest(&skeleton);
//! physics.blend_into(&mut pose)?;
//! assert_eq!(pose.to_character()[ids[1]].translation, Vec3::Y);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod budget;
mod command;
mod frame;
mod impact;
#[cfg(feature = "json")]
mod json;
pub mod limits;
mod ragdoll;
mod rig;
mod seam;
mod stored;
mod trace;
#[cfg(feature = "json")]
mod trace_file;
mod tuning;

#[doc(hidden)]
pub use self::budget::Budget;
pub use self::command::{AnchorCommand, BodyAction, BodyCommand, BodyState, Commands};
pub use self::frame::Frame;
pub use self::impact::{Hit, Impact};
pub use self::ragdoll::{Balance, Facing, GroundHit, GroundRay, Ragdoll, RagdollState};
pub use self::rig::{
    Body, BodyDefinition, GetUpClip, JointDefinition, JointRange, RagdollDefinition, RagdollRig,
    Shape,
};
pub use self::seam::PhysicsPose;
pub use self::trace::{BodyTrace, TraceHeader, TraceRow};
#[cfg(feature = "json")]
pub use self::trace_file::TraceWriter;
pub use self::tuning::Tuning;
