//! A scenario's levels of detail.

use anim_core::{Result, Skeleton};
use anim_runtime::{LodLevel, LodOutcome, LodSettings};
use glam::Mat4;
use serde::Deserialize;

use super::Run;
use super::apply::given;
use super::step::Step;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a distance and an interval")]
pub struct Level {
    distance: f32,
    interval: u32,
    interpolates: Option<bool>,
    joints: Option<Vec<String>>,
}

impl Level {
    fn bind(&self, skeleton: &Skeleton) -> Result<LodLevel> {
        let joints = self.joints.iter().flatten().map(|name| skeleton.find_joint(name));
        let level = LodLevel::new(self.distance, self.interval);
        let joints = joints.collect::<Result<Vec<_>>>().map_err(|e| e.at("joints"))?;
        Ok(level.interpolates(self.interpolates == Some(true)).joints(joints))
    }
}

impl Run<'_> {
    pub(super) fn start_lod(&mut self) -> Result<()> {
        given("lod", &self.scenario.lod, |levels| {
            let bind = |(index, level): (usize, &Level)| {
                level.bind(self.rig().skeleton()).map_err(|e| e.at(format!("levels[{index}]")))
            };
            let levels = levels.iter().enumerate().map(bind).collect::<Result<Vec<_>>>()?;
            self.crowd.set_lod(&LodSettings::new(levels))
        })
    }

    pub(super) fn apply_lod(&mut self, step: &Step) -> Result<()> {
        given("distance", &step.distance, |&distance| self.crowd.set_distance(self.id, distance))?;
        given("importance", &step.importance, |&value| self.crowd.set_importance(self.id, value))
    }

    /// Gives an update that skipped the pose the last one's 4x4 matrices, as a host's buffer would
    /// still hold them; or the rest pose's, if there are none.
    pub(super) fn hold_skipped(&mut self, matrices: &mut Vec<f32>) -> Result<()> {
        if matches!(self.crowd.lod_outcome(self.id)?, LodOutcome::Posed | LodOutcome::Interpolated)
        {
            self.written.clone_from(matrices);
        } else if self.written.len() == matrices.len() {
            matrices.clone_from(&self.written);
        } else {
            let joints = self.rig().skeleton().joints().iter();
            *matrices =
                joints.flat_map(|joint| Mat4::from(joint.rest_model).to_cols_array()).collect();
        }
        Ok(())
    }
}
