//! Crowds that no scene holds: one for all modifiers that have the same graph and the same rig.

use std::cell::RefCell;
use std::collections::HashMap;

use anim_core::{Result, Skeleton, error};
use godot::classes::node::ProcessMode;
use godot::classes::{AnimationLibrary, AnimationMixer, Skeleton3D};
use godot::prelude::*;

use crate::crowd::{AnimCrowd, UpdateMode};
use crate::from_skeleton;
use crate::graph::AnimGraph;
use crate::rig::AnimRig;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// The graph, the viewport, and the rig or the libraries that it is made of.
    sources: Vec<InstanceId>,
    /// One library may serve several skeletons.
    skeleton: u64,
    is_physical: bool,
}

thread_local! {
    static CROWDS: RefCell<HashMap<Key, InstanceId>> = RefCell::default();
}

/// Without a `rig`, one is made from the skeleton and its model's `AnimationPlayer`.
/// `is_physical` asks for updates in the physics step.
pub fn crowd_for(
    skeleton: &Gd<Skeleton3D>,
    (rig, graph): (Option<&Gd<AnimRig>>, &Gd<AnimGraph>),
    is_physical: bool,
) -> Result<Gd<AnimCrowd>> {
    let mut viewport = skeleton.get_viewport().ok_or_else(|| error!(WrongState, "no viewport"))?;
    let libraries = if rig.is_some() { Vec::new() } else { libraries_of(skeleton)? };
    let mut sources = vec![graph.instance_id(), viewport.instance_id()];
    sources.extend(rig.map(Gd::instance_id));
    sources.extend(libraries.iter().map(|(_, library)| library.instance_id()));
    let joints = Skeleton::new("", &from_skeleton::bones(skeleton), Vec::new())?.0;
    let key = Key { sources, skeleton: joints.fingerprint(), is_physical };
    if let Some(crowd) = CROWDS.with_borrow(|all| living(*all.get(&key)?)) {
        return Ok(crowd);
    }

    let rig = match rig {
        Some(rig) => rig.clone(),
        None => AnimRig::new(from_skeleton::build(skeleton, &libraries)?),
    };
    let mut crowd = AnimCrowd::new_alloc();
    let mode = if is_physical { UpdateMode::Physics } else { UpdateMode::Process };
    crowd.bind_mut().share(rig, graph.clone(), mode);
    // Each character asks its own node whether the game is paused.
    crowd.set_process_mode(ProcessMode::ALWAYS);
    // The viewport may be in the middle of adding a scene.
    viewport.call_deferred("add_child", &[crowd.to_variant()]);
    CROWDS.with_borrow_mut(|all| {
        all.retain(|_, id| living(*id).is_some());
        all.insert(key, crowd.instance_id());
    });
    Ok(crowd)
}

fn living(id: InstanceId) -> Option<Gd<AnimCrowd>> {
    Gd::<AnimCrowd>::try_from_instance_id(id).ok().filter(|crowd| !crowd.is_queued_for_deletion())
}

/// Those of the nearest player that is a child of one of the skeleton's ancestors, by name.
fn libraries_of(skeleton: &Skeleton3D) -> Result<Vec<(String, Gd<AnimationLibrary>)>> {
    let player =
        std::iter::successors(skeleton.get_parent(), |node| node.get_parent()).find_map(|node| {
            node.get_children().iter_shared().find(|it| it.is_class("AnimationPlayer"))
        });
    let missing = || error!(NotFound, "it has no rig, and its model has no AnimationPlayer");
    let player = player.ok_or_else(missing)?.cast::<AnimationMixer>();
    let named = |name: StringName| Some((name.to_string(), player.get_animation_library(&name)?));
    Ok(player.get_animation_library_list().iter_shared().filter_map(named).collect())
}
