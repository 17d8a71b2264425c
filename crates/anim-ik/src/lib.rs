//! Solvers that change a pose in place: two-bone IK, reach, look-at, long chains, full-body IK,
//! constraints, spring bones and foot placement. This crate knows no graph and no thread.
//!
//! A solver is immutable and shared. What a character must remember is plain bytes that the caller
//! keeps. No solve allocates.
//!
//! ```
//! use anim_core::glam::Vec3;
//! use anim_core::source::SourceJoint;
//! use anim_core::{BonePose, Limb, Skeleton, Transform};
//! use anim_ik::{Target, TwoBone};
//!
//! let bone = Transform::from_translation(Vec3::X);
//! let joints = [("arm", None), ("forearm", Some(0)), ("hand", Some(1))];
//! let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, bone));
//! let (skeleton, ids) = Skeleton::new("arm", &joints, Vec::new())?;
//! let arm = TwoBone::new(&skeleton, Limb::new(ids[0], ids[1], ids[2]))?;
//!
//! let mut pose = BonePose::rest(&skeleton);
//! let cup = Vec3::new(2.0, 1.0, 0.0);
//! assert!(arm.solve(&mut pose, Target::new(cup))?.reached);
//! assert!(pose.model_matrix(ids[2]).translation.distance(cup) < 1e-5);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod chain;
mod constraints;
mod ease;
mod foot;
mod full_body;
mod geometry;
mod goal;
mod hinge;
mod joint_limit;
pub mod limits;
mod look_at;
mod reach;
mod springs;
mod target;
mod two_bone;
mod warp;

pub use self::chain::Chain;
pub use self::constraints::Constraints;
pub use self::ease::{EasedTarget, Easing};
pub use self::foot::{FootConfig, FootPlacement, Ground, GroundHit, GroundRay, LegConfig, Walker};
pub use self::full_body::FullBody;
#[doc(hidden)]
pub use self::goal::Aiming;
pub use self::joint_limit::JointLimit;
pub use self::look_at::LookAt;
pub use self::reach::Reach;
pub use self::springs::Springs;
pub use self::target::{Outcome, Target};
pub use self::two_bone::TwoBone;
#[doc(hidden)]
pub use self::warp::{Displacement, MotionWarp};
pub use self::warp::{OrientationWarp, StrideWarp};
