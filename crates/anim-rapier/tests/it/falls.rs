use std::sync::Arc;

use anim_physics::{Facing, GetUpClip, Impact, RagdollDefinition, RagdollRig, RagdollState};
use anim_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use glam::Vec3;

use crate::stage::{Stage, worst_error};

#[test]
fn corpse_falls_at_gravity_and_then_leaves_the_world_where_it_rests() {
    let mut stage = Stage::playing("idle");
    stage.tune(r#"{"always_simulated": false}"#);
    stage.place.translation.y = 3.0;
    stage.ragdoll.kill();
    stage.run(0.1);
    let before = stage.ragdoll.balance().velocity.y;
    stage.run(0.5);
    assert!(((before - stage.ragdoll.balance().velocity.y) / 0.5 - 9.81).abs() < 0.01);
    let last = stage.run(6.0).pop().unwrap();
    assert!(last.lowest.abs() < 0.02 && last.centre_of_mass.y < 0.35, "{last:?}");
    assert_eq!((stage.world.bodies.len(), stage.ragdoll.display_weight()), (0, 1.0));
}

#[test]
fn character_pushed_off_a_ledge_gets_up_on_the_floor_below() {
    let mut stage = Stage::playing("idle");
    stage.world.insert_collider(ColliderBuilder::cuboid(0.2, 1.5, 0.2), None);
    stage.place.translation.y = 1.5;
    stage.run(0.2);
    stage.hit("hips", Vec3::X * 350.0, Impact::SHOVE);
    stage.run_until(RagdollState::Normal);
    assert!(stage.place.translation.x > 1.0 && stage.place.translation.y.abs() < 1e-3);
    assert!(worst_error(&stage.run(1.0)[30..]) < 2.5);
}

#[test]
fn character_gets_up_on_a_slope_at_the_height_under_its_pelvis() {
    let mut stage = Stage::playing("idle");
    stage.world = PhysicsWorld::new();
    let normal = Vec3::new(-0.2, 1.0, 0.0).normalize();
    stage.world.insert_collider(
        ColliderBuilder::new(anim_rapier::rapier3d::prelude::SharedShape::halfspace(normal))
            .friction(1.0),
        None,
    );
    stage.run(0.2);
    stage.hit("chest", Vec3::X * 350.0, Impact::SHOVE);
    stage.run_until(RagdollState::Normal);
    let at = stage.place.translation;
    assert!(at.x > 0.5 && (at.y - 0.2 * at.x).abs() < 0.03, "{at}");
}

#[anim_testkit::corpus_test]
fn get_up_clip_is_followed_from_the_back_and_ends_on_the_animation() {
    let Some(path) =
        anim_testkit::asset("humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf")
    else {
        return;
    };
    let rig = anim_import::load(&[path]).unwrap();
    let mut definition = RagdollDefinition::fitted(&rig, 1.0).unwrap();
    definition.get_up_face_up = Some(GetUpClip::new("Death01", -1.0));
    let clip = |name| rig.clip(rig.find_clip(name).unwrap()).unwrap();
    let mut stage = Stage::new(
        &Arc::new(RagdollRig::compile(&rig, &definition).unwrap()),
        Some(clip("Idle_Loop")),
    );
    stage.run(0.2);
    stage.ragdoll.knock_down();
    stage.hit("chest", Vec3::NEG_Z * 120.0, Impact::SHOVE);
    stage.run_until(RagdollState::GettingUp);
    assert_eq!(stage.ragdoll.facing(), Facing::Up);
    let rows = stage.run_until(RagdollState::Normal);
    let expected = clip("Death01").duration() as f32 + stage.ragdoll.tuning().get_up_blend;
    assert!((rows.len() as f32 / 60.0 - expected).abs() < 0.1);
    assert!(rows.windows(2).all(|pair| pair[0].pelvis.distance(pair[1].pelvis) < 0.08));
    assert!(worst_error(&stage.run(1.0)[30..]) < 2.5);
}

#[test]
fn corpses_lie_on_each_other_however_many_there_are() {
    let mut stage = Stage::playing("idle");
    stage.ragdoll.kill();
    stage.run(0.1);
    let mut others: Vec<_> = (0..8).map(|_| anim_rapier::RagdollBodies::default()).collect();
    let mut twin = stage.ragdoll.clone();
    let mut states = twin.bodies().to_vec();
    states.iter_mut().for_each(|state| state.frame.position.z += 0.1);
    twin.set_bodies(&states).unwrap();
    let collider = |world: &PhysicsWorld, bodies: &anim_rapier::RagdollBodies, body: usize| {
        world.bodies[bodies.handles().nth(body).unwrap()].colliders()[0]
    };
    others.iter_mut().for_each(|other| other.apply(&mut stage.world, &twin, 0.01).unwrap());
    stage.world.step();
    let touch = |other, [a, b]: [usize; 2]| {
        let [a, b] = [collider(&stage.world, &stage.bodies, a), collider(&stage.world, other, b)];
        stage.world.contact_pair(a, b).is_some_and(|pair| pair.has_any_active_contact())
    };
    assert!(others.iter().all(|other| touch(other, [0, 0])));
    let thighs = ["left", "right"].map(|side| twin.rig().find_body(&format!("{side}_upper_leg")));
    assert!(!touch(&stage.bodies, thighs.map(Result::unwrap)));
}
