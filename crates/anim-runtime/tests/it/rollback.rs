//! Rollback with every feature on gives the bits of a game that never went back.

use std::sync::{Arc, LazyLock};

use anim_physics::{BodyAction, BodyState, Hit, Impact, RagdollDefinition, RagdollRig, Tuning};
use anim_runtime::core::glam::{Affine3, Quat, Vec3};
use anim_runtime::core::{ClipPack, MatrixFormat, MatrixLayout, Rig, Simd, SpringJoint, SpringSet};
use anim_runtime::graph::Graph;
use anim_runtime::{
    CharacterId, Crowd, CrowdOptions, CustomStage, FootConfig, GroundHit, LodLevel, LodSettings,
    Outputs, SnapshotForm, StagePlace, StateField, StateType,
};
use fastrand::Rng;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::actor::compile;
use crate::controller::{MANNEQUIN, direct};

const FRAMES: usize = 240;
/// The game reloads an edited graph this often.
const RELOAD: usize = 50;

/// The controller with motion matching and a look-at, twice; and an edit of it, twice.
static GRAPHS: LazyLock<[[Arc<Graph>; 2]; 2]> = LazyLock::new(|| {
    let mut graph: Value = serde_json::from_str(include_str!("controller.json")).unwrap();
    let nodes = &mut graph["nodes"];
    nodes["sneak"] = json!({"type": "motion_matching", "clips": ["idle", "walk_travel"], "velocity": ["side", 0, "speed"]});
    nodes["looking"] = json!({"type": "look_at", "input": "talking", "target": [1, 2, 3]});
    nodes["root"]["input"] = "looking".into();
    let mut edited = graph.clone();
    edited["nodes"]["legs"]["transitions"][0]["duration"] = 0.5.into();
    edited["nodes"]["looking"]["input"] = "aimed".into();
    [graph, edited].map(|graph| [(); 2].map(|()| compile(&MANNEQUIN, &graph).unwrap()))
});

static RAGDOLL: LazyLock<Arc<RagdollRig>> = LazyLock::new(|| {
    let definition = RagdollDefinition::humanoid(&MANNEQUIN, 1.0).unwrap();
    Arc::new(RagdollRig::compile(&MANNEQUIN, &definition).unwrap())
});

/// Another idle.
static PACK: LazyLock<Arc<ClipPack>> = LazyLock::new(|| {
    let mut source = anim_import::mannequin_source();
    source.clips.retain(|clip| clip.name == "crouch_idle");
    source.clips[0].name = "idle".into();
    let rig = Rig::compile(source).unwrap();
    Arc::new(ClipPack::new("tired", &rig, rig.clips().to_vec()).unwrap())
});

/// The graph that a snapshot from before this frame has.
fn graph_before(frame: usize, copy: usize) -> &'static Arc<Graph> {
    &GRAPHS[frame.saturating_sub(1) / RELOAD % 2][copy]
}

fn empty(graph: &Arc<Graph>, options: CrowdOptions) -> Crowd {
    let joint = |name| MANNEQUIN.skeleton().find_joint(name).unwrap();
    let mut crowd = Crowd::new(graph, options.applies_root_motion(true)).unwrap();
    crowd.set_foot_placement(Some(&FootConfig::default())).unwrap();
    let loose = SpringJoint::subtree(MANNEQUIN.skeleton(), joint("hand.R"), 0.03);
    crowd.set_springs(Some(&SpringSet::new(loose, Vec::new()))).unwrap();
    crowd.add_ragdoll_rig(&RAGDOLL).unwrap();
    crowd.add_pack(&PACK).unwrap();
    let levels = [
        LodLevel::new(10.0, 3),
        LodLevel::new(20.0, 4).interpolates(true),
        LodLevel::new(30.0, 2).joints([joint("hand.L")]),
        LodLevel::culled(40.0),
    ];
    crowd.set_lod(&LodSettings::new(levels).max_poses(9)).unwrap();
    let head = joint("head");
    let spin = CustomStage::new("spin", StagePlace::Last, move |characters| {
        for character in characters {
            let angle: &mut f32 = bytemuck::from_bytes_mut(character.state);
            *angle += character.dt as f32;
            character.pose.set_rotation(head, Quat::from_rotation_y(*angle));
        }
    });
    let spin = spin.state(&[0; 4], [StateField::new("angle", StateType::F32, 1, 0)]);
    crowd.set_custom_stages(&[spin]).unwrap();
    crowd
}

/// What a host does to one character beside steering it.
fn meddle(crowd: &mut Crowd, id: CharacterId, random: &mut Rng) {
    let joints = MANNEQUIN.skeleton().joints();
    match random.u16(0..300) {
        0..15 => crowd.set_distance(id, 50.0 * random.f32()).unwrap(),
        15..17 => crowd.despawn(id).unwrap(),
        17..19 => _ = crowd.attach_ragdoll(id, &RAGDOLL, Tuning::default()).unwrap(),
        19 => crowd.detach_ragdoll(id).unwrap(),
        20..28 => {
            let hit =
                Hit::along(RAGDOLL.bodies()[random.usize(..4)].bone, Vec3::X, Impact::SHOTGUN);
            crowd.ragdoll_mut(id).into_iter().for_each(|ragdoll| ragdoll.hit(&hit).unwrap());
        }
        28 => {
            let tipped = Affine3::from_rotation_z(random.f32());
            let model: Vec<_> = joints.iter().map(|joint| tipped * joint.rest_model).collect();
            crowd.set_physics_pose(id, &model, &vec![0.7; joints.len()]).unwrap();
        }
        29..40 => crowd.clear_physics_pose(id).unwrap(),
        40..43 => crowd.set_foot_weight(id, random.f32(), 0.2).unwrap(),
        43 => crowd.set_speed(id, 2.0 * random.f64() - 0.5).unwrap(),
        44..47 => crowd.use_packs(id, &["tired"][..random.usize(..2)], 0.1).unwrap(),
        _ => {}
    }
}

/// Powered bodies land on their targets, and limp ones sink.
fn simulate(crowd: &mut Crowd, dt: f64) {
    for id in crowd.ragdolls().map(|(id, _)| id).collect::<Vec<_>>() {
        let ragdoll = crowd.ragdoll_mut(id).unwrap();
        let mut bodies = ragdoll.bodies().to_vec();
        for (BodyState { frame, .. }, target) in bodies.iter_mut().zip(ragdoll.targets()) {
            match ragdoll.commands().is_limp {
                true => frame.position.y *= 0.9,
                false => *frame = target,
            }
        }
        if ragdoll.commands().action != BodyAction::Remove && dt > 0.0 {
            ragdoll.set_bodies(&bodies).unwrap();
        }
    }
}

/// One frame, which follows from its seed and the crowd's state. Gives a hash of each thing that a
/// host can see: matrices in a buffer that held nothing, events, rays, and the whole state.
fn play(crowd: &mut Crowd, frame: usize, seed: u64) -> [u64; 4] {
    let random = &mut Rng::with_seed(seed << 32 | frame as u64);
    if frame.is_multiple_of(RELOAD) {
        crowd.set_graph(graph_before(frame + 1, 0)).unwrap();
    }
    while crowd.len() < 14 || random.u8(0..12) == 0 {
        crowd.spawn().unwrap();
    }
    for id in crowd.ids().collect::<Vec<_>>() {
        direct(crowd, id, random.u64(..));
        meddle(crowd, id, random);
    }
    let dt = random.choice([0.0, 0.0, 0.016, 0.016, 0.016, 0.033, 0.033, 0.11]).unwrap();
    let layout = MatrixLayout::model(MANNEQUIN.skeleton(), MatrixFormat::Rows3x4);
    let mut matrices = vec![0.0_f32; crowd.slot_count() * layout.floats()];
    let mut outputs = Outputs::new().matrices(&layout, &mut matrices);
    if random.bool() {
        crowd.animate(dt, outputs.reborrow()).unwrap();
        simulate(crowd, dt);
        crowd.finish(outputs).unwrap();
    } else {
        crowd.update(dt, outputs).unwrap();
        simulate(crowd, dt);
    }
    assert!(matrices.iter().all(|value| value.is_finite()));
    let rays: Vec<_> = crowd.ground_rays().collect();
    let hit = |at: Vec3| GroundHit::new(at.with_y(0.1 * libm::sinf(3.0 * at.z)), Vec3::Y);
    let hits: Vec<_> = rays.iter().map(|ray| hit(ray.origin)).collect();
    crowd.answer_ground(&rays, &hits).unwrap();
    let (events, state) = (format!("{:?}", crowd.events()), saved(crowd, SnapshotForm::Lean));
    [bytemuck::cast_slice(&matrices), events.as_bytes(), bytemuck::cast_slice(&rays), &state]
        .map(xxh3_64)
}

fn saved(crowd: &Crowd, form: SnapshotForm) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.save_as(form, &mut bytes).unwrap();
    bytes
}

#[test]
fn rolling_back_with_every_feature_on_gives_the_same_bits() {
    for seed in 1..=3 {
        let options = CrowdOptions::default().id_space(seed as u32);
        let mut straight = empty(graph_before(0, 0), options);
        let expected: Vec<_> = (0..FRAMES).map(|frame| play(&mut straight, frame, seed)).collect();
        assert!(straight.ragdolls().count() > 0);

        let (mut crowd, mut random) = (empty(graph_before(0, 0), options), Rng::with_seed(seed));
        let (mut snapshots, mut rollbacks) = (Vec::new(), 0);
        while snapshots.len() < FRAMES {
            let (frame, form) =
                (snapshots.len(), [SnapshotForm::Lean, SnapshotForm::Full][random.usize(..2)]);
            snapshots.push(saved(&crowd, form));
            if random.u8(0..8) == 0 {
                crowd.set_graph(graph_before(frame, random.usize(..2))).unwrap();
                assert_eq!(crowd.dropped_state(), [""; 0]);
            }
            assert_eq!(
                play(&mut crowd, frame, seed),
                expected[frame],
                "seed {seed}, frame {frame}"
            );
            if random.u8(0..7) != 0 {
                continue;
            }
            // Inputs that turn out to be wrong.
            (1..random.usize(1..5)).for_each(|ahead| _ = play(&mut crowd, frame + ahead, 99));
            let back = frame.saturating_sub(random.usize(0..6));
            if random.u8(0..5) == 0 {
                crowd =
                    empty(graph_before(back, 1), CrowdOptions::default().simd(Simd::baseline()));
            } else if !Arc::ptr_eq(crowd.graph(), graph_before(back, 0)) {
                crowd.set_graph(graph_before(back, 0)).unwrap();
            }
            crowd.restore(&snapshots[back]).unwrap();
            snapshots.truncate(back);
            rollbacks += 1;
        }
        assert!(rollbacks > 20);
    }
}
