//! What a host sets and reads of foot placement and spring bones.

use std::sync::Arc;

use anim_core::lanes::FloatMode;
use anim_core::{Result, SpringSet, ensure, error};
use anim_ik::{FootConfig, FootPlacement, GroundHit, GroundRay};

use super::feet::FootStage;
use super::springs::SpringStage;
use super::{GroundFn, IkStages, run_of, run_of_mut};
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Turns foot placement on for every character, or with `None` off. The ground comes from
    /// [`Crowd::set_ground`] or from [`Crowd::answer_ground`].
    pub fn set_foot_placement(&mut self, config: Option<&FootConfig>) -> Result<()> {
        let _mode = FloatMode::standard();
        let feet = config.map(|config| FootStage::new(self.graph(), config)).transpose()?;
        self.set_ik(IkStages { feet, ..self.workshop.ik.clone() });
        Ok(())
    }

    /// The solver in use, which lists the legs.
    pub fn foot_placement(&self) -> Option<&FootPlacement> {
        self.workshop.ik.feet.as_ref().map(|feet| &feet.placement)
    }

    /// Sets the function that answers rays during an update. With none, as by default, rays are
    /// read after an update with [`Crowd::ground_rays`] and answered before the next.
    pub fn set_ground(&mut self, ground: Option<Arc<GroundFn>>) {
        self.set_ik(IkStages { ground, ..self.workshop.ik.clone() });
    }

    /// The rays that wait for an answer, by slot and leg. There are none while a function answers.
    pub fn ground_rays(&self) -> impl Iterator<Item = GroundRay> + '_ {
        self.blocks.iter().flat_map(|block| {
            let column = &block.ik.feet;
            block.live_rows().flat_map(move |row| {
                let exchanges = run_of(&column.exchanges, row, column.legs).iter().zip(0..);
                exchanges.filter(|(exchange, _)| exchange.is_open()).map(move |(exchange, leg)| {
                    GroundRay { character: block.id(row).0, leg, ..exchange.ray }
                })
            })
        })
    }

    /// Answers rays of [`Crowd::ground_rays`], in any order and in any number of calls. A ray that
    /// gets no answer has missed, and one whose character is gone is skipped.
    pub fn answer_ground(&mut self, rays: &[GroundRay], hits: &[GroundHit]) -> Result<()> {
        let (legs, count) = (self.feet()?.placement.legs().len(), rays.len());
        ensure!(
            self.workshop.ik.ground.is_none(),
            WrongState,
            "the crowd's ground function answers its rays"
        );
        ensure!(hits.len() == count, InvalidArgument, "{count} rays have {} hits", hits.len());
        for (index, GroundRay { leg, .. }) in rays.iter().enumerate() {
            ensure!(
                (*leg as usize) < legs,
                InvalidArgument,
                "ray {index} is of leg {leg}, and there are {legs} legs"
            );
        }
        for (ray, &hit) in rays.iter().zip(hits) {
            let id = CharacterId(ray.character);
            if self.contains(id) {
                let (block, row) = self.find(id)?;
                let exchanges = run_of_mut(&mut self.blocks[block].ik.feet.exchanges, row, legs);
                exchanges[ray.leg as usize].hit = hit;
            }
        }
        Ok(())
    }

    /// Sets how much a character's feet are placed, in 0..=1; by default 1. The change is ramped,
    /// at a rate of 1 in `seconds`. At 0 the character casts no rays and costs next to nothing.
    pub fn set_foot_weight(&mut self, id: CharacterId, weight: f32, seconds: f32) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.feet()?;
        ensure!(
            (0.0..=1.0).contains(&weight),
            InvalidArgument,
            "foot weight {weight} is outside 0 to 1"
        );
        ensure!(
            seconds >= 0.0 && seconds.is_finite(),
            InvalidArgument,
            "a ramp of {seconds} s is no time"
        );
        let gate = &mut self.blocks[block].ik.feet.rows[row].gate;
        if gate.switch != weight {
            (gate.switch, gate.ramp) = (weight, [seconds; 2]);
        }
        Ok(())
    }

    /// Turns spring bones on for every character, or with `None` off. [`anim_core::Rig::springs`]
    /// has those of a VRM file.
    pub fn set_springs(&mut self, set: Option<&SpringSet>) -> Result<()> {
        let _mode = FloatMode::standard();
        let springs = set.map(|set| SpringStage::new(self.graph(), set)).transpose()?;
        self.set_ik(IkStages { springs, ..self.workshop.ik.clone() });
        Ok(())
    }

    /// Whether a character's springs swing, as by default. They start again from the animated pose.
    pub fn set_springs_enabled(&mut self, id: CharacterId, enabled: bool) -> Result<()> {
        let (block, row) = self.find(id)?;
        ensure!(self.workshop.ik.springs.is_some(), WrongState, "the crowd has no springs");
        let column = &mut self.blocks[block].ik.springs;
        if std::mem::replace(&mut column.rows[row].is_on, enabled) != enabled {
            column.restart(row);
        }
        Ok(())
    }

    /// Says that a character was teleported: its feet snap to the ground, and its springs start
    /// again. A long jump in one update counts as that by itself.
    pub fn restart_ik(&mut self, id: CharacterId) -> Result<()> {
        let (block, row) = self.find(id)?;
        self.blocks[block].ik.restart(row);
        Ok(())
    }

    fn feet(&self) -> Result<&FootStage> {
        self.workshop
            .ik
            .feet
            .as_ref()
            .ok_or_else(|| error!(WrongState, "the crowd has no foot placement"))
    }

    fn set_ik(&mut self, stages: IkStages) {
        self.blocks.iter_mut().for_each(|block| stages.take_over(&self.workshop.ik, block));
        self.workshop.ik = stages;
    }
}
