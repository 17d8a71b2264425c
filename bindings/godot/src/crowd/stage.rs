//! A running crowd, with the skeletons and meshes that show it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anim_core::{BonePose, Result};
use anim_runtime::graph::{Graph, ParamId};
use anim_runtime::{CharacterEvent, CharacterId, Crowd, LodOutcome, Outputs};
use godot::prelude::*;

use super::ground::Ground;
use super::{Batch, Follower};
use crate::plain::space::instance_rows;
use crate::report;

pub struct Stage {
    pub crowd: Crowd,
    /// The characters that a `Skeleton3D` shows. All others are drawn by every batch.
    pub followers: BTreeMap<CharacterId, Follower>,
    pub batches: Vec<Batch>,
    /// For one character at a time.
    pub pose: BonePose,
    pub ground: Ground,
    pub has_lod: bool,
    parameters: HashMap<StringName, ParamId>,
    instances: PackedFloat32Array,
}

impl Stage {
    pub fn new(crowd: Crowd, has_lod: bool) -> Self {
        Self {
            pose: BonePose::rest(crowd.graph().skeleton()),
            crowd,
            followers: BTreeMap::new(),
            batches: Vec::new(),
            ground: Ground::new(),
            has_lod,
            parameters: HashMap::new(),
            instances: PackedFloat32Array::new(),
        }
    }

    pub fn set_graph(&mut self, graph: &Arc<Graph>) -> Result<()> {
        self.parameters.clear();
        self.crowd.set_graph(graph)
    }

    pub fn parameter(&mut self, name: &StringName) -> Result<ParamId> {
        if !self.parameters.contains_key(name) {
            let found = self.crowd.graph().find_parameter(&name.to_string())?;
            self.parameters.insert(name.clone(), found);
        }
        Ok(self.parameters[name])
    }

    pub fn update(&mut self, dt: f64) -> Result<()> {
        // One skeleton's fault does not stop the others.
        for follower in self.followers.values_mut() {
            report(follower.before_update(&mut self.crowd));
        }
        let slots = self.crowd.slot_count();
        let mut outputs = Outputs::new();
        for batch in &mut self.batches {
            outputs = batch.add_output(outputs, slots)?;
        }
        self.crowd.update(dt, outputs)?;
        for follower in self.followers.values() {
            report(follower.after_update(&self.crowd));
        }
        self.draw()
    }

    /// Puts a character's pose on its skeleton.
    pub fn show(&mut self, id: CharacterId) -> Result<()> {
        self.crowd.read_pose(id, &mut self.pose)?;
        self.followers.get_mut(&id).into_iter().for_each(|follower| follower.apply(&self.pose));
        Ok(())
    }

    /// The arguments of each `event` signal, and the modifier that emits it too.
    pub fn signals(&self) -> Vec<([Variant; 5], Option<Gd<Node>>)> {
        let graph = self.crowd.graph();
        let signal = |CharacterEvent { character, event, .. }: &CharacterEvent| {
            let arguments = [
                (character.0 as i64).to_variant(),
                StringName::from(graph.event_name(event.name).unwrap_or_default()).to_variant(),
                (event.kind as i32).to_variant(),
                event.weight.to_variant(),
                graph.payload(event.payload).unwrap_or_default().to_variant(),
            ];
            (arguments, self.followers.get(character).map(Follower::modifier))
        };
        self.crowd.events().iter().map(signal).collect()
    }

    fn draw(&mut self) -> Result<()> {
        if self.batches.is_empty() {
            return Ok(());
        }
        // A zero transform hides an empty slot, a culled character, and one that has a skeleton.
        let slots = self.crowd.slot_count();
        self.instances.resize(slots.next_power_of_two() * 12);
        let (rows, _) = self.instances.as_mut_slice().as_chunks_mut();
        rows.fill([0.0; 12]);
        for id in self.crowd.ids().filter(|id| !self.followers.contains_key(id)) {
            if self.crowd.lod_outcome(id)? != LodOutcome::Culled {
                rows[id.slot()] = instance_rows(&self.crowd.placement(id)?.to_matrix());
            }
        }
        self.batches.iter_mut().for_each(|batch| batch.upload(&self.instances, slots));
        Ok(())
    }
}
