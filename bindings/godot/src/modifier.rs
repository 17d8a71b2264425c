//! The `AnimModifier` node.

use anim_core::{Result, error};
use anim_runtime::{CharacterId, LodOutcome};
use godot::classes::{ISkeletonModifier3D, PhysicalBoneSimulator3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::crowd::{AnimCrowd, Follower, Stage};
use crate::report;

/// Makes its parent `Skeleton3D` a character of a crowd, for as long as it is in the tree.
#[derive(GodotClass)]
#[class(init, base = SkeletonModifier3D)]
pub struct AnimModifier {
    #[export]
    crowd: Option<Gd<AnimCrowd>>,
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
    membership: Membership,
    base: Base<SkeletonModifier3D>,
}

#[derive(Default)]
enum Membership {
    #[default]
    None,
    /// Reported once, and tried again when it next enters the tree.
    Refused,
    Joined(Gd<AnimCrowd>, CharacterId),
}

#[godot_api]
impl ISkeletonModifier3D for AnimModifier {
    fn process_modification_with_delta(&mut self, _delta: f64) {
        // The skeleton runs its modifiers once on entering the tree, before any script is ready.
        if self.base().is_node_ready() {
            self.get_character();
        }
        self.with_stage(|stage, id| match stage.crowd.lod_outcome(id)? {
            LodOutcome::Culled => Ok(()),
            _ => stage.show(id),
        });
    }

    fn exit_tree(&mut self) {
        self.with_stage(|stage, id| {
            stage.followers.remove(&id);
            stage.crowd.despawn(id)
        });
        self.membership = Membership::None;
    }
}

#[godot_api]
impl AnimModifier {
    /// The crowd's `event`, for this character alone.
    #[signal]
    fn event(name: StringName, kind: i32, weight: f32, payload: GString);

    /// Its id, for the crowd's methods; 0 if it could not join.
    #[func]
    fn get_character(&mut self) -> i64 {
        if matches!(self.membership, Membership::None) && self.base().is_inside_tree() {
            let joined = self.join().map_err(|e| e.at(self.base().get_path()));
            self.membership = report(joined).unwrap_or(Membership::Refused);
        }
        if let Membership::Joined(_, id) = self.membership { id.0 as i64 } else { 0 }
    }

    /// Starts `physical_bones` from the pose that is shown: those under these bones or, with none,
    /// all. Its `physical_bones_stop_simulation` ends it.
    #[func]
    fn start_ragdoll(&mut self, bones: Array<StringName>) -> bool {
        let missing =
            || error!(InvalidArgument, "{}: it has no physical_bones", self.base().get_name());
        let Some((mut simulator, _)) = report(self.physics().ok_or_else(missing)) else {
            return false;
        };
        self.get_character();
        // The simulator starts from the skeleton's own pose, which modifiers otherwise leave at rest.
        self.with_stage(Stage::show);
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

    fn join(&self) -> Result<Membership> {
        let crowd = self.crowd.as_ref().filter(|crowd| crowd.is_instance_valid());
        let mut crowd = crowd.ok_or_else(|| error!(InvalidArgument, "it has no crowd"))?.clone();
        let skeleton = self.base().get_skeleton();
        let skeleton = skeleton.ok_or_else(|| error!(WrongState, "its parent is no Skeleton3D"))?;
        let id = {
            let mut crowd = crowd.bind_mut();
            let stage = crowd.stage()?;
            let follower = Follower::spawn(&mut stage.crowd, self.to_gd(), skeleton)?;
            stage.followers.entry(follower.id).or_insert(follower).id
        };
        Ok(Membership::Joined(crowd, id))
    }

    fn with_stage(&mut self, call: impl FnOnce(&mut Stage, CharacterId) -> Result<()>) {
        if let Membership::Joined(crowd, id) = &mut self.membership
            && crowd.is_instance_valid()
        {
            report(crowd.bind_mut().stage().and_then(|stage| call(stage, *id)));
        }
    }
}
