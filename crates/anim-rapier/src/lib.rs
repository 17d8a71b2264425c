//! Powered ragdolls on the Rapier physics engine. This crate turns `anim-physics` commands into
//! bodies, joints and motors, and decides nothing about how a character behaves.
//!
//! ```
//! use std::sync::Arc;
//!
//! use anim_physics::{RagdollDefinition, RagdollRig, Tuning};
//! use anim_rapier::{CrowdBodies, rapier3d::prelude::PhysicsWorld};
//! use anim_runtime::graph::{Graph, GraphDef};
//! use anim_runtime::{Crowd, CrowdOptions, Outputs};
//!
//! let rig = Arc::new(anim_import::mannequin());
//! let graph = Graph::compile(&GraphDef::looping("idle"), &rig)?;
//! let mut crowd = Crowd::new(&graph, CrowdOptions::default())?;
//! let ragdoll = Arc::new(RagdollRig::compile(&rig, &RagdollDefinition::fitted(&rig, 1.0)?)?);
//! let id = crowd.spawn()?;
//! crowd.attach_ragdoll(id, &ragdoll, Tuning::default())?.kill();
//!
//! // A new world, or the one that your game already has.
//! let (mut world, mut bodies) = (PhysicsWorld::new(), CrowdBodies::default());
//! for _ in 0..60 {
//!     bodies.update(&mut world, &mut crowd, 1.0 / 60.0, Outputs::new())?;
//! }
//! // This one has no floor.
//! assert!(crowd.ragdoll(id)?.balance().centre_of_mass.y < -3.0);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod bodies;
mod build;
mod crowd;
pub mod limits;
mod motors;
pub mod scenery;
mod settings;
mod step;

pub use rapier3d;

pub use self::bodies::RagdollBodies;
pub use self::crowd::CrowdBodies;
pub use self::settings::{Drive, Settings};
pub use self::step::{check_step, step};
