//! The property test. `ANIM_RIGS=5000` runs that many rigs, and `ANIM_RIGS=17..18` just those seeds.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use anim_bodies::{REFERENCE, Recipe, Variant};
use anim_core::glam::{Affine3, Mat3, Vec3};
use anim_core::{
    BakeOptions, CharacterPose, HumanBone, Retargeter, Rig, Transform, mirrored_name, rotation,
};
use anim_import::File;
use anim_physics::RagdollDefinition;
use anim_runtime::{FootConfig, GroundHit, GroundRay};
use serde_json::{Value, json};

use crate::compare::{Actor, EXACT, Slack, baked, compare, keyed_pose};

/// A rig that was saved in a pose, without a skin, has only its clips to show how it stands. What
/// they all share, such as the curl of the fingers, cannot be told from how it was built.
const ESTIMATED: Slack = Slack(0.1, 25.0);

type Outcome = Result<(), String>;
type Check = fn(&Subject) -> Outcome;

struct Subject {
    variant: Variant,
    rig: Arc<Rig>,
}

static PLAIN: LazyLock<Subject> = LazyLock::new(|| Subject::new(Variant::new(Recipe::PLAIN)));

impl Subject {
    /// Everything is checked on the rig as a game gets it, from a baked file.
    fn new(variant: Variant) -> Self {
        let baked = Rig::compile(variant.rig.clone()).unwrap().bake(&BakeOptions::default());
        Self { rig: Arc::new(Rig::from_baked(baked.bytes()).unwrap()), variant }
    }

    fn slack(&self) -> Slack {
        if self.variant.recipe.has_stance() { EXACT } else { ESTIMATED }
    }

    fn point(&self, point: [f32; 3]) -> [f32; 3] {
        self.variant.to_model.transform_point3(point.into()).into()
    }

    /// In the reference's world.
    fn play(&self, clip: &str, node: Option<Value>, seconds: f64) -> CharacterPose {
        let (pose, placement) = Actor::new(&self.rig, clip, node).run(3, seconds / 3.0);
        self.variant.to_reference(&pose, placement)
    }
}

fn detection(subject: &Subject) -> Outcome {
    let Subject { variant, rig } = subject;
    let (body, wanted) =
        (rig.humanoid().map_err(|e| e.to_string())?, PLAIN.rig.humanoid().unwrap());
    for &bone in HumanBone::ALL {
        let (found, wanted) = (body.joint(bone), variant.joint(wanted.joint(bone).unwrap()));
        if found != wanted {
            let name = found.map(|joint| &rig.skeleton().joint(joint).name);
            return Err(format!("{} is {name:?}", bone.name()));
        }
    }
    let axes = [body.axes.left, body.axes.up, body.axes.forward];
    let turn = Mat3::from_rotation_y(variant.recipe.yaw);
    let is_right = Mat3::from_cols(axes[0], axes[1], axes[2]).abs_diff_eq(turn, 1e-3);
    is_right.then_some(()).ok_or_else(|| format!("its axes are {axes:?}"))
}

/// After a cycle and a bit, each joint is where the keys put it, one stride further on.
fn root_motion(subject: &Subject) -> Outcome {
    let cycle = REFERENCE.clips[0].duration;
    let mut wanted = keyed_pose(&REFERENCE, "walk", 0.3);
    wanted.matrices_mut().iter_mut().for_each(|joint| joint.translation.z += 1.4 * cycle as f32);
    compare(&subject.play("walk", None, cycle + 0.3), &wanted, EXACT)?;
    compare(&subject.play("guard", None, 0.1), &keyed_pose(&REFERENCE, "guard", 0.0), EXACT)
}

const MOMENTS: [(&str, f64); 3] = [("walk", 0.2), ("walk", 0.7), ("guard", 0.0)];

/// The feet of `guard` are off the ground by 8 mm, which retargeting takes for a capture's drift.
fn retargeted_slack(subject: &Subject) -> Slack {
    let Slack(metres, degrees) = subject.slack();
    Slack(metres + 0.01, degrees + 1.0)
}

fn retargeting_onto_it(subject: &Subject) -> Outcome {
    let mut rig = subject.variant.rig.clone();
    let retargeter = Retargeter::new(&REFERENCE, &rig).map_err(|e| e.to_string())?;
    rig.clips =
        REFERENCE.clips[..2].iter().map(|clip| retargeter.retarget(clip).unwrap()).collect();
    MOMENTS.into_iter().try_for_each(|(clip, time)| {
        let found = subject.variant.to_reference(&keyed_pose(&rig, clip, time), Affine3::IDENTITY);
        compare(&found, &keyed_pose(&REFERENCE, clip, time), retargeted_slack(subject))
    })
}

/// With no settings, so that the importer chooses between copying and retargeting.
fn its_clips_on_another_rig(subject: &Subject) -> Outcome {
    static FIRST: LazyLock<File> = LazyLock::new(|| baked("first.anim", &PLAIN.rig));
    let rig = anim_import::load_source(&[FIRST.clone(), baked("clips.anim", &subject.rig)]);
    let rig = rig.map_err(|e| e.to_string())?;
    MOMENTS.into_iter().try_for_each(|(clip, time)| {
        let wanted = keyed_pose(&REFERENCE, clip, time);
        compare(&keyed_pose(&rig, clip, time), &wanted, retargeted_slack(subject))
    })
}

fn mirroring(subject: &Subject) -> Outcome {
    let (skeleton, flip) = (&REFERENCE.skeleton, Affine3::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    [("walk", 0.3), ("guard", 0.0)].into_iter().try_for_each(|(clip, time)| {
        let (plain, mut wanted) =
            (keyed_pose(&REFERENCE, clip, time), CharacterPose::rest(skeleton));
        for joint in skeleton.joint_ids() {
            let twin = mirrored_name(&skeleton.joint(joint).name);
            wanted[joint] =
                flip * plain[twin.map_or(joint, |name| skeleton.find_joint(&name).unwrap())] * flip;
        }
        compare(
            &subject.play(clip, Some(json!({"type": "mirror"})), time),
            &wanted,
            subject.slack(),
        )
    })
}

const GAZE: [f32; 3] = [-2.0, 2.2, 3.0];

fn looking(subject: &Subject) -> CharacterPose {
    subject.play("guard", Some(json!({"type": "look_at", "target": subject.point(GAZE)})), 0.1)
}

fn look_at(subject: &Subject) -> Outcome {
    static WANTED: LazyLock<CharacterPose> = LazyLock::new(|| looking(&PLAIN));
    compare(&looking(subject), &WANTED, subject.slack())
}

const REACHES: [(&str, [f32; 3]); 2] =
    [("right_arm", [-0.25, 1.1, 0.05]), ("left_leg", [0.1, 0.4, 0.1])];

fn reaching(subject: &Subject) -> [CharacterPose; 2] {
    REACHES.map(|(limb, target)| {
        let node = json!({"type": "two_bone_ik", "limb": limb, "target": subject.point(target)});
        subject.play("stand", Some(node), 0.1)
    })
}

fn two_bone_ik(subject: &Subject) -> Outcome {
    static WANTED: LazyLock<[CharacterPose; 2]> = LazyLock::new(|| reaching(&PLAIN));
    let found = reaching(subject);
    found
        .iter()
        .zip(&*WANTED)
        .try_for_each(|(found, wanted)| compare(found, wanted, subject.slack()))
}

/// The ground rises by this much for each metre along X and Z.
const SLOPE: Vec3 = Vec3::new(0.3, 0.0, 0.2);

fn on_a_slope(subject: &Subject) -> CharacterPose {
    let Recipe { yaw, size, .. } = subject.variant.recipe;
    let (mut actor, mut config) = (Actor::new(&subject.rig, "stand", None), FootConfig::default());
    let slope = SLOPE.rotate_y(yaw);
    config.scale = size;
    actor.crowd.set_foot_placement(Some(&config)).unwrap();
    actor.crowd.set_ground(Some(Arc::new(move |rays: &[GroundRay], hits: &mut [GroundHit]| {
        for (ray, hit) in rays.iter().zip(hits) {
            *hit = GroundHit::new(
                ray.origin.with_y(ray.origin.dot(slope)),
                (Vec3::Y - slope).normalize(),
            );
        }
    })));
    let (pose, placement) = actor.run(20, 0.1);
    subject.variant.to_reference(&pose, placement)
}

fn feet(subject: &Subject) -> Outcome {
    static WANTED: LazyLock<CharacterPose> = LazyLock::new(|| on_a_slope(&PLAIN));
    compare(&on_a_slope(subject), &WANTED, subject.slack())
}

/// For each body in the pose `guard`: its name, its mass, its size, and in the reference's world
/// its shape's frame and its joint's two.
fn ragdoll_bodies(subject: &Subject) -> Vec<(String, f32, Vec3, [Transform; 3])> {
    let Recipe { size, yaw, .. } = subject.variant.recipe;
    let (skeleton, pose) = (subject.rig.skeleton(), keyed_pose(&subject.variant.rig, "guard", 0.0));
    let bodies = RagdollDefinition::humanoid(&subject.rig, 1.0 / size).unwrap().bodies;
    let frame = |name: &str, rotation, position| {
        let bone = &bodies.iter().find(|body| body.name == name).unwrap().bone;
        let bone = Transform::from_matrix(&pose[skeleton.find_joint(bone).unwrap()]);
        let bone = Affine3::from_rotation_translation(bone.rotation, bone.translation / size);
        let own = Affine3::from_rotation_translation(rotation, position);
        Transform::from_matrix(&(Affine3::from_rotation_y(-yaw) * bone * own))
    };
    let describe = |body: &anim_physics::BodyDefinition| {
        let shape = frame(&body.name, body.shape_frame.rotation, body.shape_frame.position);
        let [own, parent] = body.joint.as_ref().map_or([shape; 2], |joint| {
            [
                frame(&body.name, joint.frame, Vec3::ZERO),
                frame(&joint.parent, joint.parent_frame, Vec3::ZERO),
            ]
        });
        (body.name.clone(), body.mass, body.shape.half_extents(), [shape, own, parent])
    };
    bodies.iter().map(describe).collect()
}

fn ragdoll(subject: &Subject) -> Outcome {
    let (found, wanted, Slack(metres, degrees)) =
        (ragdoll_bodies(subject), ragdoll_bodies(&PLAIN), subject.slack());
    if found.len() != wanted.len() {
        return Err(format!("it has {} bodies", found.len()));
    }
    for (found, wanted) in found.iter().zip(&wanted) {
        let gaps = [0, 1, 2].map(|frame| {
            let (a, b) = (found.3[frame], wanted.3[frame]);
            (
                a.translation.distance(b.translation),
                rotation::angle_between(a.rotation, b.rotation).to_degrees(),
            )
        });
        let is_alike = found.0 == wanted.0
            && (found.1 / wanted.1 - 1.0).abs() < metres
            && found.2.abs_diff_eq(wanted.2, metres)
            && gaps.iter().all(|gap| gap.0 < metres && gap.1 < degrees);
        if !is_alike {
            return Err(format!(
                "{} is {} kg and {}, and off by {gaps:.3?}",
                found.0, found.1, found.2
            ));
        }
    }
    Ok(())
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("ANIM_RIGS") else { return 1..201 };
    let number = |text: &str| text.parse::<u64>().expect("ANIM_RIGS is a count, or FROM..TO");
    text.split_once("..")
        .map_or_else(|| 1..number(&text) + 1, |(from, to)| number(from)..number(to))
}

#[test]
fn every_export_of_one_body_gives_one_result_in_the_world() {
    let checks: [(&str, Check); 8] = [
        ("root motion", root_motion),
        ("retargeting onto it", retargeting_onto_it),
        ("its clips on another rig", its_clips_on_another_rig),
        ("mirroring", mirroring),
        ("look-at", look_at),
        ("two-bone IK", two_bone_ik),
        ("feet", feet),
        ("ragdoll", ragdoll),
    ];
    let mut failures = 0;
    for seed in seeds() {
        let subject = Subject::new(Variant::random(seed));
        let faults: Vec<_> = match detection(&subject) {
            Err(fault) => vec![("detection", fault)],
            Ok(()) => checks
                .iter()
                .filter_map(|(name, check)| Some((*name, check(&subject).err()?)))
                .collect(),
        };
        if !faults.is_empty() {
            failures += 1;
            println!("{:?}", subject.variant.recipe);
            faults.iter().for_each(|(name, fault)| println!("  {seed}: {name}: {fault}"));
        }
    }
    assert_eq!(failures, 0, "of {} rigs", seeds().count());
}

/// The other rigs are compared with the reference's results, so those are checked by arithmetic.
#[test]
fn the_reference_looks_reaches_and_stands_where_it_should() {
    let joint = |name: &str| REFERENCE.skeleton.find_joint(name).unwrap();
    let head = looking(&PLAIN)[joint("head")];
    assert!(head.matrix3.z_axis.angle_between(Vec3::from(GAZE) - head.translation) < 0.01);

    let [arm, leg] = reaching(&PLAIN);
    assert!(arm[joint("hand.R")].translation.distance(REACHES[0].1.into()) < 1e-3);
    assert!(leg[joint("foot.L")].translation.distance(REACHES[1].1.into()) < 1e-3);
    assert!(
        arm[joint("forearm.R")].translation.z < -0.1 && leg[joint("shin.L")].translation.z > 0.2
    );

    let standing = on_a_slope(&PLAIN);
    for ankle in ["foot.L", "foot.R"].map(|name| standing[joint(name)].translation) {
        assert!((ankle.dot((Vec3::Y - SLOPE).normalize()) - 0.09).abs() < 0.005, "{ankle}");
    }
}
