use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_physics::{
    Impact, PhysicsPose, Ragdoll, RagdollDefinition, RagdollRig, RagdollState, Tuning,
};

use crate::puppet::{DT, Puppet, RAGDOLL, RIG, body, joint};

fn shown(ragdoll: &Ragdoll) -> Vec<anim_physics::Frame> {
    let mut pose = PhysicsPose::new(RIG.skeleton());
    ragdoll.write_pose(&mut pose).unwrap();
    pose.frames().to_vec()
}

#[test]
fn rollback_at_any_moment_shows_and_goes_on_with_the_same_bits() {
    let act = |puppet: &mut Puppet, tick: u16| {
        let wave = Quat::from_rotation_z(libm::sinf(0.1 * f32::from(tick)));
        ["neck", "index_1.L"].iter().for_each(|name| puppet.pose.set_rotation(joint(name), wave));
        puppet.world.translation.z += f32::from(puppet.ragdoll.follows_root_motion()) * DT;
        match tick {
            5 => puppet.hit("chest", Vec3::X * 120.0, Impact::SHOVE),
            40 => puppet.ragdoll.knock_down(),
            _ => {}
        }
        puppet.run(DT);
    };
    let (mut puppet, mut twin, mut states) = (Puppet::simulated(), Puppet::dormant(), Vec::new());
    for tick in 0..240 {
        let [mut saved, mut first, mut second] = [(); 3].map(|()| Vec::new());
        puppet.ragdoll.write_state(&mut saved);
        assert_eq!(saved.len(), RAGDOLL.state_schema().size().bytes as usize);
        twin.ragdoll.read_state(&saved).unwrap();
        twin.world = puppet.world;
        twin.drive(0.0);
        assert_eq!(shown(&twin.ragdoll), shown(&puppet.ragdoll), "{tick}");
        act(&mut puppet, tick);
        act(&mut twin, tick);
        puppet.ragdoll.write_state(&mut first);
        twin.ragdoll.write_state(&mut second);
        assert!(first == second, "{tick}");
        states.push(puppet.ragdoll.state().name());
    }
    states.dedup();
    assert_eq!(states, ["normal", "stagger", "ragdoll", "getting_up", "normal"]);
}

#[test]
fn changed_bytes_are_refused_or_harmless() {
    let (mut puppet, mut saved, mut random) =
        (Puppet::simulated(), Vec::new(), fastrand::Rng::with_seed(1));
    puppet.hit("chest", Vec3::X * 120.0, Impact::SHOVE);
    puppet.run(0.1);
    puppet.ragdoll.write_state(&mut saved);
    let mut refused = 0;
    for _ in 0..500 {
        let mut bytes = saved.clone();
        (0..8).for_each(|_| bytes[random.usize(150..450)] = random.u8(..));
        refused += usize::from(puppet.ragdoll.read_state(&bytes).is_err());
        puppet.ragdoll.drive(DT, &puppet.pose, &puppet.world).unwrap();
    }
    assert!((1..500).contains(&refused), "{refused}");
}

#[test]
fn saved_corpse_carries_over_to_a_patched_rig_by_name() {
    let (mut puppet, mut saved) = (Puppet::simulated(), Vec::new());
    puppet.ragdoll.kill();
    puppet.change_bodies(|_, state| state.frame.position.x += 4.0);
    puppet.ragdoll.save(&mut saved);
    let mut definition = RAGDOLL.definition().clone();
    definition.bodies[body("head")].name = "skull".into();
    definition.bodies.swap(body("head"), body("left_upper_arm"));
    let rig = Arc::new(RagdollRig::compile(&RIG, &definition).unwrap());
    let mut patched = Ragdoll::new(&rig, Tuning::default(), 0).unwrap();
    assert_eq!(patched.restore_by_name(&saved).unwrap(), ["ragdoll body \"head\""]);
    assert_eq!(patched.state(), RagdollState::Dead);
    for (new, state) in rig.bodies().iter().zip(patched.bodies()) {
        let expected = new.rest.position + Vec3::X * 4.0;
        assert!(state.frame.position.abs_diff_eq(expected, 1e-4), "{}", new.name);
    }
}

#[test]
fn definition_and_tuning_need_no_json() {
    let bytes = RAGDOLL.definition().to_bytes();
    assert_eq!(&RagdollDefinition::from_bytes(&bytes).unwrap(), RAGDOLL.definition());
    assert!((0..bytes.len()).all(|end| RagdollDefinition::from_bytes(&bytes[..end]).is_err()));
    let mut tuning = Tuning::default();
    tuning.set("step_time", 0.5).and_then(|()| tuning.set("can_fall", 0.0)).unwrap();
    assert!(tuning.set("step_time", 0.0).is_err());
    assert!(tuning.set("step_tim", 1.0).unwrap_err().message().contains("\"step_time\""));
    assert_eq!((tuning.step_time, tuning.can_fall), (0.5, false));
}
