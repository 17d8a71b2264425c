//! The `AnimCrowd` node: its settings, its update and its signal.

mod batch;
mod bodies;
mod characters;
mod follower;
mod ground;
mod stage;

use std::sync::Arc;

use anim_core::{Result, Rig, error};
use anim_runtime::graph::{EventKind, Graph};
use anim_runtime::{Crowd, CrowdOptions, FootConfig};
use godot::prelude::*;

pub use self::batch::Batch;
pub use self::follower::Follower;
pub use self::stage::Stage;
use crate::graph::AnimGraph;
use crate::plain::detail::lod_settings;
use crate::plain::space::vec3;
use crate::report;
use crate::rig::AnimRig;

#[derive(GodotConvert, Var, Export, Clone, Copy, Default, PartialEq)]
#[godot(via = i64)]
pub enum UpdateMode {
    #[default]
    Process,
    Physics,
    Manual,
}

/// Characters of one rig and one graph, updated together. It reads its settings when first used.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct AnimCrowd {
    #[export]
    rig: Option<Gd<AnimRig>>,
    /// A running crowd takes a new one at once.
    #[export]
    #[var(set = set_graph)]
    graph: Option<Gd<AnimGraph>>,
    #[export]
    update_mode: UpdateMode,
    /// 0 for one per core.
    #[export(range = (0.0, 256.0))]
    #[init(val = 1)]
    threads: u32,
    /// Whether characters from `spawn` walk where their root motion takes them.
    #[export]
    applies_root_motion: bool,
    /// Whether the rig's spring bones swing, if it has any.
    #[export]
    #[init(val = true)]
    swings_springs: bool,
    /// Whether feet are placed on the bodies of `ground_mask`.
    #[export]
    places_feet: bool,
    /// Foot placement's settings as JSON, if they are not the defaults.
    #[export(multiline)]
    foot_settings: GString,
    /// Leave the characters' own layers out. It may change at any time.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    ground_mask: u32,
    /// Rising distances from the camera, each of which halves the rate of poses.
    #[export]
    lod_distances: PackedFloat32Array,
    /// From this far on, characters are not posed or instanced. 0 for never.
    #[export]
    cull_distance: f32,
    stage: Option<Stage>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AnimCrowd {
    fn process(&mut self, delta: f64) {
        if self.update_mode == UpdateMode::Process {
            self.advance(delta);
        }
    }

    fn physics_process(&mut self, delta: f64) {
        if self.update_mode == UpdateMode::Physics {
            self.advance(delta);
        }
    }
}

#[godot_api]
impl AnimCrowd {
    #[constant]
    const UPDATE_PROCESS: i32 = UpdateMode::Process as i32;
    #[constant]
    const UPDATE_PHYSICS: i32 = UpdateMode::Physics as i32;
    #[constant]
    const UPDATE_MANUAL: i32 = UpdateMode::Manual as i32;
    #[constant]
    const EVENT_POINT: i32 = EventKind::Point as i32;
    #[constant]
    const EVENT_BEGIN: i32 = EventKind::Begin as i32;
    #[constant]
    const EVENT_DURING: i32 = EventKind::During as i32;
    #[constant]
    const EVENT_END: i32 = EventKind::End as i32;

    /// A character's clip reached an event. `weight` is how much that clip counts in the pose.
    #[signal]
    fn event(character: i64, name: StringName, kind: i32, weight: f32, payload: GString);

    /// One update of every character. Call it yourself in the manual mode.
    #[func]
    fn advance(&mut self, delta: f64) {
        report(self.look_around());
        let Some(stage) = &mut self.stage else { return };
        if report(stage.update(delta)).is_none() {
            return;
        }
        let signals = stage.signals();
        // Through this guard, handlers can call the crowd.
        let mut crowd = self.base_mut();
        for (arguments, modifier) in signals {
            crowd.emit_signal("event", &arguments);
            if let Some(mut modifier) = modifier.filter(Gd::is_instance_valid) {
                modifier.emit_signal("event", &arguments[1..]);
            }
        }
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<AnimGraph>>) {
        if let Some(stage) = &mut self.stage {
            let swapped = compile(graph.as_ref(), stage.crowd.graph().rig());
            if report(swapped.and_then(|graph| stage.set_graph(&graph))).is_none() {
                return;
            }
        }
        self.graph = graph;
    }
}

impl AnimCrowd {
    /// Starts the crowd if this is its first use.
    pub fn stage(&mut self) -> Result<&mut Stage> {
        let stage = match self.stage.take() {
            Some(stage) => stage,
            None => self.start().map_err(|e| e.at(self.base().get_name()))?,
        };
        Ok(self.stage.insert(stage))
    }

    fn start(&self) -> Result<Stage> {
        let rig = self.rig.as_ref().ok_or_else(|| error!(InvalidArgument, "it has no rig"))?;
        let graph = compile(self.graph.as_ref(), rig.bind().rig()?)?;
        let options = CrowdOptions::default()
            .threads(self.threads as usize)
            .applies_root_motion(self.applies_root_motion);
        let mut crowd = Crowd::new(&graph, options)?;
        let springs = graph.rig().springs();
        crowd
            .set_springs((self.swings_springs && !springs.joints.is_empty()).then_some(springs))?;
        crowd.set_foot_placement(self.foot_config()?.as_ref())?;
        let lod = lod_settings(self.lod_distances.as_slice(), self.cull_distance);
        if !lod.levels.is_empty() {
            crowd.set_lod(&lod)?;
        }
        Ok(Stage::new(crowd, !lod.levels.is_empty()))
    }

    fn foot_config(&self) -> Result<Option<FootConfig>> {
        let text = self.foot_settings.to_string();
        let json = if text.trim().is_empty() { "{}" } else { &text };
        let read = || anim_json::parse(json.as_bytes());
        self.places_feet.then(read).transpose().map_err(|e| error!(BadData, "foot_settings: {e}"))
    }

    /// Tells the crowd where the camera and the ground are.
    fn look_around(&mut self) -> Result<()> {
        let node = self.base().clone();
        let Some(stage) = self.stage.as_mut().filter(|_| node.is_inside_tree()) else {
            return Ok(());
        };
        if stage.has_lod
            && let Some(camera) = node.get_viewport().and_then(|viewport| viewport.get_camera_3d())
        {
            stage.crowd.measure_distances([vec3(camera.get_global_position()).as_dvec3()])?;
        }
        if stage.crowd.foot_placement().is_some()
            && let Some(world) = node.get_world_3d()
        {
            stage.ground.answer(&mut stage.crowd, &world, self.ground_mask)?;
        }
        Ok(())
    }
}

fn compile(graph: Option<&Gd<AnimGraph>>, rig: &Arc<Rig>) -> Result<Arc<Graph>> {
    let graph = graph.ok_or_else(|| error!(InvalidArgument, "it has no graph"))?;
    Graph::compile(&graph.bind().definition()?, rig)
}
