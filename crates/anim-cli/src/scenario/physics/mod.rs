//! A scenario's physics pose and its ragdoll.

#[cfg(feature = "rapier")]
mod engine;
#[cfg(not(feature = "rapier"))]
#[path = "no_engine.rs"]
mod engine;
mod fields;

use std::path::Path;
use std::sync::Arc;

use anim_core::{BonePose, CharacterPose, Result, ensure, error};
use anim_physics::{
    Hit, Impact, Ragdoll, RagdollDefinition, RagdollRig, TraceHeader, TraceRow, TraceWriter, Tuning,
};
use anim_runtime::Outputs;
use glam::{Affine3, Mat4};

pub use self::engine::Engine;
pub use self::fields::{HitCommand, PhysicsPose, RagdollOptions};
use super::Run;
use super::apply::given;
use super::step::Step;
use crate::files;
use crate::limits::MAX_TEXT_BYTES;

impl Run<'_> {
    /// The scenario's ragdoll, if it has one.
    pub fn ragdoll(&self) -> Option<&Ragdoll> {
        self.crowd.ragdoll(self.id).ok()
    }

    /// Makes the ragdoll at the start, and again for another rig or another scale.
    pub(super) fn attach_ragdoll(&mut self) -> Result<()> {
        let options = self.scenario.ragdoll.as_ref().filter(|_| self.ragdoll().is_none());
        given("ragdoll", &options, |options| {
            let rig = Arc::new(RagdollRig::compile(self.rig(), &self.definition(options)?)?);
            let mut tuning = Tuning::default();
            tuning.always_simulated = true;
            tuning = tuning.with_json(serde_json::json!(options.tuning).to_string().as_bytes())?;
            self.engine = Some(Engine::new(options.drive, rig.size())?);
            self.crowd.attach_ragdoll(self.id, &rig, tuning).map(drop)
        })
    }

    pub(super) fn apply_physics(&mut self, step: &Step) -> Result<()> {
        self.attach_ragdoll()?;
        given("physics_pose", &step.physics_pose, |pose| self.set_physics_pose(pose.as_ref()))?;
        given("clear_physics_pose", &step.clear_physics_pose, |&seconds| {
            self.crowd.clear_physics_pose_over(self.id, seconds)
        })?;
        given("physics_history", &step.physics_history, |&feeds| {
            self.crowd.set_physics_history(self.id, feeds)
        })?;
        given("tune", &step.tune, |changes| {
            let (ragdoll, json) = (self.ragdoll_mut()?, serde_json::json!(changes).to_string());
            ragdoll.set_tuning(ragdoll.tuning().with_json(json.as_bytes())?)
        })?;
        let mut order = |field, flag: Option<bool>, order: fn(&mut Ragdoll)| {
            given(field, &flag.filter(|&flag| flag), |_| self.ragdoll_mut().map(order))
        };
        order("revive", step.revive, Ragdoll::revive)?;
        order("knock_down", step.knock_down, Ragdoll::knock_down)?;
        order("kill", step.kill, Ragdoll::kill)?;
        given("hit", &step.hit, |hit| self.hit(hit))
    }

    /// One update, around a physics step if there is a ragdoll.
    pub(super) fn update_crowd(&mut self, dt: f64, outputs: Outputs<'_>) -> Result<()> {
        let Some(engine) = &mut self.engine else { return self.crowd.update(dt, outputs) };
        engine.update(&mut self.crowd, self.id, &self.scenario.ground, dt, outputs)
    }

    /// The pose from before the physics blend, while there is one.
    pub(super) fn animated(&self) -> Result<Option<CharacterPose>> {
        if self.ragdoll().is_none() && !self.crowd.has_physics_pose(self.id)? {
            return Ok(None);
        }
        let mut pose = BonePose::rest(self.rig().skeleton());
        self.crowd.read_animated_pose(self.id, &mut pose)?;
        Ok(Some(pose.to_character()))
    }

    /// Records each step of the ragdoll from now on, for `anim trace`.
    pub fn record_trace(&mut self, path: &Path) -> Result<()> {
        let header =
            TraceHeader::new(self.ragdoll_mut().map_err(|e| e.at("--trace"))?.rig(), "Rapier");
        TraceWriter::create(path, &header).map(|trace| self.trace = Some(trace))
    }

    pub(super) fn trace_step(&mut self, time: f64, dt: f64) -> Result<()> {
        let Some(trace) = &mut self.trace else { return Ok(()) };
        let ragdoll = self.crowd.ragdoll(self.id)?;
        let mut row = TraceRow::new(ragdoll, time, dt as f32);
        row.ground =
            self.scenario.ground.height(ragdoll.bodies()[row.lowest_body].frame.position.x);
        trace.write(&row)
    }

    fn definition(&self, options: &RagdollOptions) -> Result<RagdollDefinition> {
        let (rig, scale) = (self.rig(), self.crowd.placement(self.id)?.scale);
        let mut definition = match &options.definition {
            Some(name) => {
                let path = self.scenario.path_of(name);
                RagdollDefinition::from_bytes(&files::read(&path, MAX_TEXT_BYTES)?)
                    .map_err(|e| e.at(path.display()))?
            }
            None => RagdollDefinition::detect(rig, scale)?,
        };
        if options.human_torques {
            definition = definition.with_human_torques();
        }
        if options.fit_limits.unwrap_or(options.definition.is_none()) {
            definition.widen_to_fit(rig, rig.clips().iter().map(|clip| &**clip))?;
        }
        definition.get_up_face_up = options.get_up_face_up.clone().or(definition.get_up_face_up);
        definition.get_up_face_down =
            options.get_up_face_down.clone().or(definition.get_up_face_down);
        Ok(definition)
    }

    fn ragdoll_mut(&mut self) -> Result<&mut Ragdoll> {
        self.crowd.ragdoll_mut(self.id).map_err(|_| {
            error!(BadData, "it needs a ragdoll; add \"ragdoll\": {{}} to the scenario")
        })
    }

    fn set_physics_pose(&mut self, pose: Option<&PhysicsPose>) -> Result<()> {
        let Some(PhysicsPose { model, weights }) = pose else {
            return self.crowd.clear_physics_pose(self.id);
        };
        let model = model.iter().map(|columns| Affine3::from_mat4(Mat4::from_cols_array(columns)));
        self.crowd.set_physics_pose(self.id, &model.collect::<Vec<_>>(), weights)
    }

    fn hit(&mut self, command: &HitCommand) -> Result<()> {
        let joint = self.rig().skeleton().find_joint(&command.joint)?;
        let mut impact = command.impact.as_deref().map_or(Ok(Impact::BULLET), Impact::named)?;
        impact.knock_down_chance = 0.0;
        ensure!(
            command.impulse.is_some() != command.direction.is_some(),
            BadData,
            "it needs one of \"impulse\" and \"direction\""
        );
        let mut hit = Hit::along(joint, command.direction.unwrap_or_default(), impact);
        (hit.impulse, hit.point) = (command.impulse.unwrap_or(hit.impulse), command.point);
        self.ragdoll_mut()?.hit(&hit)
    }
}
