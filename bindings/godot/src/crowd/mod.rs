//! The `AnimCrowd` node: its settings, its update and its signal.

mod batch;
mod characters;
mod follower;
mod stage;

use std::sync::Arc;

use anim_core::{Result, Rig, error};
use anim_runtime::graph::{EventKind, Graph};
use anim_runtime::{Crowd, CrowdOptions};
use godot::prelude::*;

pub use self::batch::Batch;
pub use self::follower::Follower;
pub use self::stage::Stage;
use crate::graph::AnimGraph;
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
        Crowd::new(&graph, options).map(Stage::new)
    }
}

fn compile(graph: Option<&Gd<AnimGraph>>, rig: &Arc<Rig>) -> Result<Arc<Graph>> {
    let graph = graph.ok_or_else(|| error!(InvalidArgument, "it has no graph"))?;
    Graph::compile(&graph.bind().definition()?, rig)
}
