//! A record of a ragdoll, one row per tick.

use anim_core::rotation;
use glam::{Vec2, Vec3};

use crate::{Ragdoll, RagdollRig, RagdollState};

/// The first line of a trace.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TraceHeader {
    /// The version of the format.
    pub anim_trace: u32,
    /// The physics engine, in the host's words.
    pub engine: String,
    /// The name of each body.
    pub bodies: Vec<String>,
}

impl TraceHeader {
    /// The version that is written.
    pub const VERSION: u32 = 1;

    /// The header for ragdolls of a rig.
    pub fn new(rig: &RagdollRig, engine: impl Into<String>) -> Self {
        let bodies = rig.bodies().iter().map(|body| body.name.clone()).collect();
        Self { anim_trace: Self::VERSION, engine: engine.into(), bodies }
    }
}

/// One character after one physics step. Positions are in the world.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TraceRow {
    /// Tells the characters of one trace apart; 0 unless the host sets it.
    #[cfg_attr(feature = "json", serde(default))]
    pub character: u64,
    /// Simulated seconds at the end of the step.
    pub time: f64,
    /// The step's length, in seconds.
    pub dt: f32,
    /// Real seconds since the last row, if the host sets them.
    #[cfg_attr(feature = "json", serde(default))]
    pub frame_time: Option<f32>,
    /// What the character is doing.
    pub state: RagdollState,
    /// Whether it has bodies. Without them, the measures below are stale.
    pub simulated: bool,
    /// The origin of the pelvis.
    pub pelvis: Vec3,
    /// Where the muscles want it.
    pub pelvis_target: Vec3,
    /// The height of the ground. A host that knows it under the lowest body can set that.
    #[cfg_attr(feature = "json", serde(default))]
    pub ground: f32,
    /// The height of the lowest point of any shape.
    pub lowest: f32,
    /// The index of that shape's body.
    pub lowest_body: usize,
    /// Of all bodies.
    pub centre_of_mass: Vec3,
    /// See [`crate::Balance`].
    pub capture_point: Vec3,
    /// The support polygon, as (x, z) corners.
    pub support: Vec<Vec2>,
    /// In 0..=1.
    pub fatigue: f32,
    /// In 0..=1.
    pub pain: f32,
    /// In the header's order.
    pub bodies: Vec<BodyTrace>,
}

/// One body of a [`TraceRow`]. The torques of the pelvis are the anchor's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BodyTrace {
    /// The angle between the body and its target in the world, in radians.
    pub error: f32,
    /// How far its joint is past a limit, in radians.
    pub past_limit: f32,
    /// In 0..=1.
    pub strength: f32,
    /// What its motor applied about each axis, in N·m, as the engine reported it.
    pub torque: Vec3,
    /// The cap on each axis, in N·m.
    pub max_torque: f32,
}

impl TraceRow {
    /// Records a ragdoll whose bodies have been set after a step of `dt` that ended at `time`.
    pub fn new(ragdoll: &Ragdoll, time: f64, dt: f32) -> Self {
        let (commands, balance) = (ragdoll.commands(), ragdoll.balance());
        let (lowest, lowest_body) = ragdoll.lowest_point();
        let bodies = ragdoll.targets().zip(ragdoll.strengths()).enumerate();
        let bodies = bodies.map(|(index, (target, strength))| BodyTrace {
            error: rotation::angle_between(ragdoll.bodies()[index].frame.rotation, target.rotation),
            past_limit: ragdoll.limit_excess(index),
            strength,
            torque: ragdoll.applied_torques()[index],
            max_torque: if index == 0 {
                commands.anchor.max_torque
            } else {
                commands.bodies[index].max_torque
            },
        });
        Self {
            character: 0,
            time,
            dt,
            frame_time: None,
            state: ragdoll.state(),
            simulated: commands.action != crate::BodyAction::Remove,
            pelvis: ragdoll.bodies()[0].frame.position,
            pelvis_target: ragdoll.targets().next().unwrap_or_default().position,
            ground: ragdoll.ground_height(),
            lowest,
            lowest_body,
            centre_of_mass: balance.centre_of_mass,
            capture_point: balance.capture_point,
            support: balance.support().to_vec(),
            fatigue: ragdoll.fatigue(),
            pain: ragdoll.pain(),
            bodies: bodies.collect(),
        }
    }
}
