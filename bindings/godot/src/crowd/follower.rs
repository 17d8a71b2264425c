//! A character that a `Skeleton3D` shows.

use anim_core::glam::Affine3;
use anim_core::{BonePose, Result, Rig, error};
use anim_runtime::{CharacterId, Crowd, LodOutcome};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::blend_shapes::BlendShapes;
use super::bodies::Bodies;
use super::motion::Move;
use super::poses::Poses;
use crate::from_skeleton::bones;
use crate::modifier::AnimModifier;
use crate::plain::bone_map::BoneMap;
use crate::plain::space::{affine, nearest_placement, quaternion, vector3};
use crate::report;

/// It lasts as long as its modifier, in the tree or out of it.
pub struct Follower {
    pub id: CharacterId,
    pub modifier: Gd<AnimModifier>,
    /// What its placement cannot hold of the skeleton's transform: a squash or a mirror.
    pub stretch: Option<Affine3>,
    /// Whether its row of the poses is not yet written, or is from before a seek or a restore.
    pub is_stale: bool,
    binding: Binding,
    bodies: Bodies,
    /// Whether it sits out the current update, and whether it was paused for that.
    is_idle: bool,
    is_held: bool,
    is_culled: bool,
}

enum Binding {
    Due,
    /// Reported once.
    Refused,
    Bound(Target),
}

struct Target {
    skeleton: Gd<Skeleton3D>,
    map: BoneMap,
    blend_shapes: BlendShapes,
}

impl Follower {
    pub fn spawn(crowd: &mut Crowd, modifier: Gd<AnimModifier>) -> Result<Self> {
        let target = Target::new(crowd.graph().rig(), &modifier)?;
        let mut follower = Self {
            id: crowd.spawn()?,
            modifier,
            stretch: None,
            is_stale: true,
            binding: Binding::Bound(target),
            bodies: Bodies::default(),
            is_idle: false,
            is_held: false,
            is_culled: false,
        };
        report(follower.place(crowd));
        Ok(follower)
    }

    /// For when the rig or the skeleton may be another.
    pub fn unbind(&mut self) {
        (self.binding, self.is_stale, self.is_culled) = (Binding::Due, true, false);
    }

    pub fn before_update(&mut self, crowd: &mut Crowd) -> Result<()> {
        let node = &self.modifier;
        self.is_idle = !(node.is_inside_tree() && node.is_active() && node.can_process());
        if self.is_idle {
            // Only during the update, so that scripts and snapshots see their own setting.
            self.is_held = !crowd.is_paused(self.id)?;
            return crowd.set_paused(self.id, true);
        }
        self.bind(crowd);
        crowd.set_applies_root_motion(self.id, self.modifier.bind().moved_node().is_some())?;
        self.place(crowd)?;
        let Binding::Bound(target) = &self.binding else { return Ok(()) };
        self.bodies.hand_over(crowd, self.id, &target.map, self.modifier.bind().physics())
    }

    pub fn after_update(
        &mut self,
        crowd: &mut Crowd,
        poses: &mut Poses,
        spare: &mut BonePose,
    ) -> Result<()> {
        if std::mem::take(&mut self.is_held) {
            crowd.set_paused(self.id, false)?;
        }
        let is_culled = crowd.lod_outcome(self.id)? == LodOutcome::Culled;
        self.is_stale &= is_culled;
        // Set outside the modifiers' pass a pose stays, so a culled skeleton keeps its last for free.
        if !self.is_idle && !std::mem::replace(&mut self.is_culled, is_culled) && is_culled {
            self.show(crowd, poses, spare)?;
        }
        Ok(())
    }

    /// What the last update's root motion asks of a node.
    pub fn motion(&self, crowd: &Crowd) -> Option<Move> {
        let node = self.modifier.bind().moved_node().filter(|_| !self.is_idle)?;
        Move::new(node, &self.world()?, crowd.root_motion(self.id).ok()?)
    }

    /// Puts the character where its skeleton is.
    pub fn place(&mut self, crowd: &mut Crowd) -> Result<()> {
        let Some(world) = self.world() else { return Ok(()) };
        let placement = nearest_placement(&world);
        let stretch = placement.to_matrix().matrix3.inverse() * world.matrix3;
        let is_plain = stretch.abs_diff_eq(Affine3::IDENTITY.matrix3, 1e-4);
        self.stretch = (!is_plain).then(|| Affine3::from_mat3(stretch));
        crowd.set_placement(self.id, placement)
    }

    pub fn show(&mut self, crowd: &Crowd, poses: &mut Poses, spare: &mut BonePose) -> Result<()> {
        self.bind(crowd);
        let Binding::Bound(Target { skeleton, map, blend_shapes }) = &mut self.binding else {
            return Ok(());
        };
        let slot = self.id.slot();
        if std::mem::take(&mut self.is_stale) {
            crowd.read_pose(self.id, spare)?;
            poses.set(slot, spare);
        }
        for (bone, local) in map.poses(crowd.graph().skeleton(), |joint| poses.joint(slot, joint)) {
            skeleton.set_bone_pose_position(bone, vector3(local.translation));
            skeleton.set_bone_pose_rotation(bone, quaternion(local.rotation));
            skeleton.set_bone_pose_scale(bone, vector3(local.scale));
        }
        blend_shapes.show(crowd, self.id, poses)
    }

    fn bind(&mut self, crowd: &Crowd) {
        if matches!(self.binding, Binding::Due) {
            let target = Target::new(crowd.graph().rig(), &self.modifier);
            let target = report(target.map_err(|e| e.at(self.modifier.get_path())));
            self.binding = target.map_or(Binding::Refused, Binding::Bound);
        }
    }

    /// From its model space.
    fn world(&self) -> Option<Affine3> {
        let Binding::Bound(Target { skeleton, map, .. }) = &self.binding else { return None };
        let world = affine(skeleton.get_global_transform()) * map.model_to_skeleton;
        world.is_finite().then_some(world)
    }
}

impl Target {
    fn new(rig: &Rig, modifier: &Gd<AnimModifier>) -> Result<Self> {
        let parent = modifier.get_parent().and_then(|it| it.try_cast::<Skeleton3D>().ok());
        let skeleton = parent.ok_or_else(|| error!(WrongState, "its parent is no Skeleton3D"))?;
        let map = BoneMap::new(rig.skeleton(), &bones(&skeleton))?;
        Ok(Self { map, blend_shapes: BlendShapes::find(rig, &skeleton), skeleton })
    }
}
