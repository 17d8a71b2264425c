//! The `AnimCrowd` node: its properties, its update and its signals.

mod actions;
mod blend_shapes;
mod bodies;
mod characters;
mod drawing;
mod follower;
mod ground;
mod machines;
mod motion;
mod poses;
mod settings;
mod signals;
mod stage;

use anim_core::Result;
use anim_runtime::graph::EventKind;
use godot::prelude::*;

pub use self::drawing::Drawing;
pub use self::follower::Follower;
use self::motion::Move;
use self::settings::Settings;
use self::signals::Emission;
pub use self::stage::Stage;
use crate::graph::AnimGraph;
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

/// Characters of one rig and one graph, updated together. Its settings may change as it runs.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct AnimCrowd {
    #[export]
    rig: Option<Gd<AnimRig>>,
    #[export]
    graph: Option<Gd<AnimGraph>>,
    #[export]
    update_mode: UpdateMode,
    /// 0 for one per core. It is read once, at the first use.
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
    /// Leave the characters' own layers out.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    ground_mask: u32,
    /// Further than this from the camera, no rays are cast for feet. 0 for any distance.
    #[export]
    foot_distance: f32,
    /// Rising distances from the camera, each of which halves the rate of poses.
    #[export]
    lod_distances: PackedFloat32Array,
    /// From this far on, characters are not posed or instanced. 0 for never.
    #[export]
    cull_distance: f32,
    /// Whether modifiers made it, and it goes with the last of them.
    pub is_shared: bool,
    tried: Option<Settings>,
    /// From the first use on.
    pub stage: Option<Stage>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AnimCrowd {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        if this.bind().update_mode == UpdateMode::Process {
            Self::advance(this, delta);
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if this.bind().update_mode == UpdateMode::Physics {
            Self::advance(this, delta);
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

    /// It follows each `EVENT_END`. A span is `interrupted` if its clip was cut short.
    #[signal]
    fn span_ended(character: i64, name: StringName, interrupted: bool);
    #[signal]
    fn state_entered(character: i64, state: StringName, machine: StringName);
    /// It is no longer the current one, and may still fade out.
    #[signal]
    fn state_left(character: i64, state: StringName, machine: StringName);
    /// A shot has played up to its fade-out: the moment to start the next move.
    #[signal]
    fn shot_blending_out(character: i64, shot: i64, slot: StringName, clip: StringName);
    /// Each shot gives this or `shot_interrupted`, once.
    #[signal]
    fn shot_finished(character: i64, shot: i64, slot: StringName, clip: StringName);
    #[signal]
    fn shot_interrupted(character: i64, shot: i64, slot: StringName, clip: StringName);

    /// One update of every character. Call it yourself in the manual mode.
    #[func(gd_self)]
    pub fn advance(mut this: Gd<Self>, delta: f64) {
        let Some((moves, emissions)) = this.bind_mut().update(delta) else { return };
        if !moves.is_empty() {
            moves.into_iter().for_each(Move::apply);
            if this.is_instance_valid() {
                this.bind_mut().catch_up();
            }
        }
        if this.is_instance_valid() {
            let mut node = this.upcast();
            emissions.into_iter().for_each(|emission| emission.emit(&mut node));
        }
    }
}

impl AnimCrowd {
    pub fn share(&mut self, rig: Gd<AnimRig>, graph: Gd<AnimGraph>, mode: UpdateMode) {
        (self.rig, self.graph, self.update_mode) = (Some(rig), Some(graph), mode);
        self.is_shared = true;
    }

    /// Gives what is left to do once the crowd is no longer bound.
    fn update(&mut self, delta: f64) -> Option<(Vec<Move>, Vec<Emission>)> {
        let is_empty = self.ready_stage().is_none_or(|stage| stage.crowd.is_empty());
        if is_empty && self.is_shared {
            self.base_mut().queue_free();
        }
        report(self.look_around());
        let stage = self.stage.as_mut()?;
        report(stage.update(delta))?;
        let moves = stage.followers.values().filter_map(|it| it.motion(&stage.crowd)).collect();
        Some((moves, stage.emissions()))
    }

    /// A wall may have stopped a skeleton short of where its root motion led.
    fn catch_up(&mut self) {
        let Some(Stage { crowd, followers, .. }) = &mut self.stage else { return };
        followers.values_mut().for_each(|follower| _ = report(follower.place(crowd)));
    }

    /// Tells the crowd where the camera and the ground are.
    fn look_around(&mut self) -> Result<()> {
        let node = self.base().clone();
        let Some(stage) = self.stage.as_mut().filter(|_| node.is_inside_tree()) else {
            return Ok(());
        };
        let camera = node.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let eye = camera.map(|camera| vec3(camera.get_global_position()));
        if let Some(eye) = eye.filter(|_| stage.has_lod) {
            stage.crowd.measure_distances([eye.as_dvec3()])?;
        }
        if stage.crowd.foot_placement().is_some()
            && let Some(world) = node.get_world_3d()
        {
            let (reach, eye) = (self.foot_distance, eye.filter(|_| self.foot_distance > 0.0));
            let is_near = |at| eye.is_none_or(|eye| eye.distance_squared(at) <= reach * reach);
            stage.answer_ground(&world, self.ground_mask, is_near)?;
        }
        Ok(())
    }
}
