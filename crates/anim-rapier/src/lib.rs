//! Powered ragdolls on the Rapier physics engine. This crate turns `anim-physics` commands into
//! bodies, joints and motors, and decides nothing about how a character behaves.
//!
//! ```
//! use std::sync::Arc;
//!
//! use anim_core::{BonePose, Transform};
//! use anim_physics::{Ragdoll, RagdollDefinition, RagdollRig, Tuning};
//! use anim_rapier::{RagdollBodies, rapier3d::prelude::PhysicsWorld};
//!
//! let rig = anim_import::mannequin();
//! let bodies = Arc::new(RagdollRig::compile(&rig, &RagdollDefinition::fitted(&rig, 1.0)?)?);
//! let mut ragdoll = Ragdoll::new(&bodies, Tuning::default(), 1)?;
//! let (mut world, mut bodies) = (PhysicsWorld::new(), RagdollBodies::default());
//! let pose = BonePose::rest(rig.skeleton());
//!
//! ragdoll.kill();
//! for _ in 0..60 {
//!     ragdoll.drive(world.integration_parameters.dt, &pose, &Transform::IDENTITY)?;
//!     bodies.apply(&mut world, &ragdoll)?;
//!     world.step();
//!     bodies.read(&world, &mut ragdoll)?;
//! }
//! // This world has no floor.
//! assert!(ragdoll.balance().centre_of_mass.y < -3.0);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod bodies;
mod build;
mod motors;
mod settings;

pub use rapier3d;

pub use self::bodies::RagdollBodies;
pub use self::settings::{Drive, Settings};
