//! What a host sets and reads of foot placement.

use std::sync::Arc;

use anim_core::glam::DVec3;
use anim_core::lanes::FloatMode;
use anim_core::{Result, ensure, error};
use anim_ik::{FootConfig, FootPlacement, GroundHit, GroundRay};

use super::{FootRow, FootStage, GroundFn, QUERIES, Query, ROWS};
use crate::stage::Stages;
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Turns foot placement on for every character, or with `None` off. The ground comes from
    /// [`Crowd::set_ground`] or from [`Crowd::answer_ground`].
    pub fn set_foot_placement(&mut self, config: Option<&FootConfig>) -> Result<()> {
        let _mode = FloatMode::standard();
        let feet = config.map(|config| {
            FootStage::new(self.graph(), config, self.ground.clone(), self.ground_origin)
        });
        self.set_stages(Stages { feet: feet.transpose()?, ..self.pipeline.stages.clone() })
    }

    /// The solver in use, which lists the legs.
    pub fn foot_placement(&self) -> Option<&FootPlacement> {
        self.pipeline.stages.feet.as_ref().map(|feet| &feet.placement)
    }

    /// Sets the function that answers rays during an update. With none, as by default, rays are
    /// read after an update with [`Crowd::ground_rays`] and answered before the next.
    ///
    /// # Panics
    /// If there is no memory for the rays. [`Crowd::try_set_ground`] gives an error instead.
    pub fn set_ground(&mut self, ground: Option<Arc<GroundFn>>) {
        self.try_set_ground(ground).expect("memory for the ground rays");
    }

    /// Like [`Crowd::set_ground`], with an error if there is no memory for the rays.
    pub fn try_set_ground(&mut self, ground: Option<Arc<GroundFn>>) -> Result<()> {
        match &mut self.pipeline.stages.feet {
            Some(feet) if feet.ground.is_some() != ground.is_some() => {
                let feet = Some(FootStage { ground: ground.clone(), ..feet.clone() });
                self.set_stages(Stages { feet, ..self.pipeline.stages.clone() })?;
            }
            Some(feet) => feet.ground.clone_from(&ground),
            None => {}
        }
        self.ground = ground;
        Ok(())
    }

    /// Sets the point of the world that rays and hits are measured from; by default zero. They are
    /// in 32 bits, so a host whose world is many kilometres wide keeps it near the characters.
    /// Rays that wait, and their answers, are moved to it.
    pub fn set_ground_origin(&mut self, origin: DVec3) -> Result<()> {
        let _mode = FloatMode::standard();
        ensure!(origin.as_vec3().is_finite(), InvalidArgument, "the ground's origin is {origin}");
        let shift = std::mem::replace(&mut self.ground_origin, origin) - origin;
        if let Some(feet) = &mut self.pipeline.stages.feet {
            feet.ground_origin = origin;
        }
        for block in &mut self.blocks {
            let Some(queries) = block.columns.feet.get_mut(QUERIES) else { continue };
            for row in 0..block.controls.len() {
                for Query { ray, hit } in
                    queries.row_mut(row).iter_mut().filter(|it: &&mut Query| it.is_open())
                {
                    for point in [&mut ray.origin, &mut hit.point] {
                        *point = (point.as_dvec3() + shift).as_vec3();
                    }
                }
            }
        }
        Ok(())
    }

    /// The rays that wait for an answer, by slot and leg. There are none while a function answers.
    pub fn ground_rays(&self) -> impl Iterator<Item = GroundRay> + '_ {
        let columns = self.blocks.iter().filter_map(|b| Some((b, b.columns.feet.get(QUERIES)?)));
        columns.flat_map(|(block, queries)| {
            block.live_rows().flat_map(move |row| {
                let open = queries.row::<Query>(row).iter().zip(0..).filter(|(it, _)| it.is_open());
                open.map(move |(it, leg)| GroundRay { character: block.id(row).0, leg, ..it.ray })
            })
        })
    }

    /// Answers rays of [`Crowd::ground_rays`], in any order and in any number of calls. A ray that
    /// gets no answer has missed, and one whose character is gone is skipped.
    pub fn answer_ground(&mut self, rays: &[GroundRay], hits: &[GroundHit]) -> Result<()> {
        let (legs, count) = (self.feet()?.placement.legs().len(), rays.len());
        ensure!(self.ground.is_none(), WrongState, "the crowd's ground function answers its rays");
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
                let queries = self.blocks[block].columns.feet[QUERIES].row_mut::<Query>(row);
                queries[ray.leg as usize].hit = hit;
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
        let FootRow { gate, .. } = self.blocks[block].columns.feet[ROWS].get_mut(row);
        if gate.switch != weight {
            (gate.switch, gate.ramp) = (weight, [seconds; 2]);
        }
        Ok(())
    }

    fn feet(&self) -> Result<&FootStage> {
        let feet = self.pipeline.stages.feet.as_ref();
        feet.ok_or_else(|| error!(WrongState, "the crowd has no foot placement"))
    }
}
