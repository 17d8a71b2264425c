//! The `AnimModifier` node.

mod parameters;
mod shared;

use anim_core::{Result, error};
use anim_runtime::CharacterId;
use godot::classes::{ISkeletonModifier3D, PhysicalBoneSimulator3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use self::parameters::Parameters;
use crate::crowd::{AnimCrowd, Follower, Stage};
use crate::graph::AnimGraph;
use crate::report;
use crate::rig::AnimRig;
use crate::shot::AnimShot;

/// Makes its parent `Skeleton3D` a character of a crowd. While it is not active, cannot process or
/// is out of the tree, the character waits as it is.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct AnimModifier {
    /// With another one, it becomes a new character of that.
    #[export]
    #[var(set = set_crowd)]
    crowd: Option<Gd<AnimCrowd>>,
    /// In place of a `crowd`: it then shares one with all that have this graph and the same rig.
    #[export]
    #[var(set = set_graph)]
    graph: Option<Gd<AnimGraph>>,
    /// For that `graph`. By default, the skeleton with the clips of its model's `AnimationPlayer`.
    #[export]
    #[var(set = set_rig)]
    rig: Option<Gd<AnimRig>>,
    /// The node that root motion moves: the skeleton or an ancestor. With none, nothing moves.
    #[export]
    root_motion_target: Option<Gd<Node3D>>,
    /// While it simulates, its bones are blended over the animation. Put it after this node.
    #[export]
    physical_bones: Option<Gd<PhysicalBoneSimulator3D>>,
    /// How much they count.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    physics_weight: f32,
    member: Option<Member>,
    refused: Option<Refusal>,
    parameters: Parameters,
    base: Base<SkeletonModifier3D>,
}

/// Why it could not join, which was reported once.
#[derive(PartialEq)]
enum Refusal {
    /// This rig of its `crowd` does not fit its skeleton.
    Rig(Gd<AnimRig>),
    /// Its own `graph` and `rig` gave it no crowd.
    Shared,
}

/// Its character, which is despawned when this is dropped.
struct Member {
    crowd: Gd<AnimCrowd>,
    id: CharacterId,
}

impl Member {
    fn with_stage(&mut self, call: impl FnOnce(&mut Stage, CharacterId) -> Result<()>) {
        if self.crowd.is_instance_valid()
            && let Some(stage) = &mut self.crowd.bind_mut().stage
        {
            report(call(stage, self.id));
        }
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.with_stage(|stage, id| {
            stage.followers.remove(&id);
            stage.crowd.despawn(id)
        });
    }
}

#[godot_api]
impl ISkeletonModifier3D for AnimModifier {
    fn process_modification_with_delta(&mut self, _delta: f64) {
        // The skeleton runs its modifiers once on entering the tree, before any script is ready.
        if self.member.is_none() && self.base().is_node_ready() {
            self.join();
        }
        if let Some(member) = &mut self.member {
            member.with_stage(|stage, id| stage.show(id, false));
        }
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        // By name, since in the editor a crowd is only a placeholder.
        let of_crowd = self.given_crowd().map(|crowd| crowd.get("graph").try_to().ok());
        self.parameters.list(of_crowd.unwrap_or(self.graph.clone()))
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = parameters::name_of(&property)?;
        if let Some((mut crowd, id)) = self.joined() {
            return Some(crowd.bind_mut().get_parameter(id, name));
        }
        self.parameters.given.get(&name).cloned().or_else(|| self.parameters.default_of(&name))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(name) = parameters::name_of(&property) else { return false };
        match self.joined() {
            Some((mut crowd, id)) => _ = crowd.bind_mut().set_parameter(id, name, value),
            None => _ = self.parameters.given.insert(name, value),
        }
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.parameters.default_of(&parameters::name_of(&property)?)
    }

    // It may come back under another skeleton.
    fn exit_tree(&mut self) {
        self.refused = None;
        if let Some(member) = &mut self.member {
            member.with_stage(|stage, id| {
                stage.followers.get_mut(&id).into_iter().for_each(Follower::unbind);
                Ok(())
            });
        }
    }
}

#[godot_api]
impl AnimModifier {
    /// This and the others are the crowd's signals, for this character alone.
    #[signal]
    fn event(name: StringName, kind: i32, weight: f32, payload: GString);
    #[signal]
    fn span_ended(name: StringName, interrupted: bool);
    #[signal]
    fn state_entered(state: StringName, machine: StringName);
    #[signal]
    fn state_left(state: StringName, machine: StringName);
    #[signal]
    fn shot_blending_out(shot: i64, slot: StringName, clip: StringName);
    #[signal]
    fn shot_finished(shot: i64, slot: StringName, clip: StringName);
    #[signal]
    fn shot_interrupted(shot: i64, slot: StringName, clip: StringName);

    #[func]
    fn set_crowd(&mut self, crowd: Option<Gd<AnimCrowd>>) {
        let id = |crowd: &Option<Gd<AnimCrowd>>| crowd.as_ref().map(Gd::instance_id_unchecked);
        if id(&crowd) != id(&self.crowd) {
            self.crowd = crowd;
            self.leave();
        }
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<AnimGraph>>) {
        if std::mem::replace(&mut self.graph, graph) != self.graph && self.given_crowd().is_none() {
            self.leave();
        }
    }

    #[func]
    fn set_rig(&mut self, rig: Option<Gd<AnimRig>>) {
        if std::mem::replace(&mut self.rig, rig) != self.rig && self.given_crowd().is_none() {
            self.leave();
        }
    }

    /// The crowd that it is in: its `crowd`, or the one that it shares.
    #[func]
    fn get_active_crowd(&mut self) -> Option<Gd<AnimCrowd>> {
        self.character().map(|(crowd, _)| crowd)
    }

    /// Its id, for the crowd's methods; 0 if it could not join.
    #[func]
    fn get_character(&mut self) -> i64 {
        self.character().map_or(0, |(_, id)| id)
    }

    /// This and the next six are the crowd's methods, for this character.
    #[func]
    fn set_parameter(&mut self, name: StringName, value: Variant) -> bool {
        self.ask(|crowd, id| crowd.set_parameter(id, name, value))
    }

    #[func]
    fn get_parameter(&mut self, name: StringName) -> Variant {
        self.ask(|crowd, id| crowd.get_parameter(id, name))
    }

    #[func]
    fn get_state(&mut self, #[opt(default = "")] machine: GString) -> StringName {
        self.ask(|crowd, id| crowd.get_state(id, machine))
    }

    #[func]
    fn travel(&mut self, state: GString, #[opt(default = "")] machine: GString) -> bool {
        self.ask(|crowd, id| crowd.travel(id, state, machine))
    }

    #[func]
    fn force_state(
        &mut self,
        state: GString,
        fade: f64,
        #[opt(default = "")] machine: GString,
    ) -> bool {
        self.ask(|crowd, id| crowd.force_state(id, state, fade, machine))
    }

    #[func]
    fn play_shot(&mut self, slot: GString, shot: Gd<AnimShot>) -> i64 {
        self.ask(|crowd, id| crowd.play_shot(id, slot, shot))
    }

    #[func]
    fn stop(&mut self, slot: GString, fade: f64) -> bool {
        self.ask(|crowd, id| crowd.stop(id, slot, fade))
    }

    /// Starts `physical_bones` from the pose that is shown: those under these bones or, with none,
    /// all. Its `physical_bones_stop_simulation` ends it.
    #[func(gd_self)]
    fn start_ragdoll(mut this: Gd<Self>, bones: Array<StringName>) -> bool {
        let Some(mut simulator) = report(this.bind_mut().prepare_ragdoll()) else { return false };
        // The crowd does the blending.
        simulator.set_influence(0.0);
        simulator.physical_bones_start_simulation_ex().bones(&bones).done();
        true
    }
}

impl AnimModifier {
    pub fn moved_node(&self) -> Option<Gd<Node3D>> {
        let is_there = |node: &&Gd<Node3D>| node.is_instance_valid() && node.is_inside_tree();
        self.root_motion_target.as_ref().filter(is_there).cloned()
    }

    pub fn physics(&self) -> Option<(Gd<PhysicalBoneSimulator3D>, f32)> {
        Some((self.physical_bones.clone().filter(Gd::is_instance_valid)?, self.physics_weight))
    }

    fn prepare_ragdoll(&mut self) -> Result<Gd<PhysicalBoneSimulator3D>> {
        let name = self.base().get_name();
        let missing = || error!(InvalidArgument, "{name}: it has no physical_bones");
        let (simulator, _) = self.physics().ok_or_else(missing)?;
        self.character();
        // The simulator starts from the skeleton's own pose, which modifiers otherwise leave at rest.
        if let Some(member) = &mut self.member {
            member.with_stage(|stage, id| stage.show(id, true));
        }
        Ok(simulator)
    }

    fn ask<T: Default>(&mut self, call: impl FnOnce(&mut AnimCrowd, i64) -> T) -> T {
        self.character().map(|(mut crowd, id)| call(&mut crowd.bind_mut(), id)).unwrap_or_default()
    }

    /// Joins now if it has not. That it cannot is an error here, as a script has asked.
    fn character(&mut self) -> Option<(Gd<AnimCrowd>, i64)> {
        if self.member.is_none() {
            self.join();
        }
        let joined = self.joined();
        if joined.is_none() && self.refused.is_none() {
            let needs = "to be in a running game's tree, with a graph or a crowd that has its own";
            godot_error!("anim: {}: it needs {needs}", self.base().get_name());
        }
        joined
    }

    fn joined(&self) -> Option<(Gd<AnimCrowd>, i64)> {
        let member = self.member.as_ref().filter(|member| member.crowd.is_instance_valid())?;
        Some((member.crowd.clone(), member.id.0 as i64))
    }

    fn given_crowd(&self) -> Option<Gd<AnimCrowd>> {
        self.crowd.as_ref().filter(|crowd| crowd.is_instance_valid()).cloned()
    }

    fn leave(&mut self) {
        (self.member, self.refused) = (None, None);
        if is_editor_hint() {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// It waits in silence for a crowd or a graph, and for a crowd's rig and graph.
    fn join(&mut self) {
        if is_editor_hint() || !self.base().is_inside_tree() {
            return;
        }
        let Some(crowd) = self.given_crowd().or_else(|| self.shared_crowd()) else { return };
        let mut node = crowd.clone();
        let mut bound = node.bind_mut();
        let is_shared = bound.is_shared;
        let Some(stage) = bound.ready_stage() else { return };
        let refusal =
            if is_shared { Refusal::Shared } else { Refusal::Rig(stage.sources.0.clone()) };
        if !is_shared && self.refused.as_ref() == Some(&refusal) {
            return;
        }
        let follower = Follower::spawn(&mut stage.crowd, self.to_gd());
        let Some(follower) = report(follower.map_err(|e| e.at(self.base().get_path()))) else {
            self.refused = Some(refusal);
            return;
        };
        let id = follower.id;
        stage.followers.insert(id, follower);
        (self.member, self.refused) = (Some(Member { crowd, id }), None);
        for (name, value) in self.parameters.given.drain() {
            bound.set_parameter(id.0 as i64, name, value);
        }
    }

    fn shared_crowd(&mut self) -> Option<Gd<AnimCrowd>> {
        let graph = self.graph.as_ref().filter(|_| self.refused != Some(Refusal::Shared))?;
        // Until it has joined, so that a failure is not tried again in each frame.
        self.refused = Some(Refusal::Shared);
        let parent = self.base().get_parent().and_then(|it| it.try_cast().ok());
        let is_physical = self.moved_node().is_some_and(|node| node.is_class("PhysicsBody3D"));
        let crowd = parent
            .ok_or_else(|| error!(WrongState, "its parent is no Skeleton3D"))
            .and_then(|it| shared::crowd_for(&it, (self.rig.as_ref(), graph), is_physical));
        report(crowd.map_err(|e| e.at(self.base().get_path())))
    }
}
