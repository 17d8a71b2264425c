use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anim_core::glam::{Affine3, DVec3, Vec3};
use anim_core::source::{SourceClip, SourceJoint, SourceRig};
use anim_core::{BonePose, Rig, Skeleton, Transform};
use anim_runtime::graph::{Graph, GraphDef};
use anim_runtime::{Crowd, CrowdOptions, FootConfig, GroundHit, GroundRay, Outputs};

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/demo");

#[test]
fn the_demos_graph_jogs_as_far_as_the_smoke_test_expects() {
    let definition = GraphDef::load(format!("{DEMO}/walker.animgraph")).unwrap();
    let graph = Graph::compile(&definition, &Arc::new(anim_import::mannequin())).unwrap();
    let mut crowd = Crowd::new(&graph, CrowdOptions::default().applies_root_motion(true)).unwrap();
    let id = crowd.spawn().unwrap();
    crowd.set(id, graph.find_parameter("speed").unwrap(), &[3.0]).unwrap();
    (0..120).for_each(|_| crowd.update(1.0 / 60.0, Outputs::new()).unwrap());
    assert!(crowd.placement(id).unwrap().position.distance(DVec3::Z * 6.0) < 0.05);
}

#[test]
fn a_foot_rises_onto_a_step_as_far_as_the_smoke_test_expects() {
    let mut crowd = crowd_of(anim_import::mannequin(), "idle");
    crowd.set_foot_placement(Some(&FootConfig::DEFAULT)).unwrap();
    crowd.spawn().unwrap();
    let before = height(&crowd, "foot.L");
    for _ in 0..90 {
        let rays: Vec<_> = crowd.ground_rays().filter(|ray| ray.origin.x > 0.02).collect();
        let hit = |ray: &GroundRay| GroundHit::new(ray.origin.with_y(0.2), Vec3::Y);
        crowd.answer_ground(&rays, &rays.iter().map(hit).collect::<Vec<_>>()).unwrap();
        crowd.update(1.0 / 60.0, Outputs::new()).unwrap();
    }
    assert!((height(&crowd, "foot.L") - before - 0.2).abs() < 0.01);
}

#[test]
fn a_lone_bone_without_tracks_follows_its_body_as_the_smoke_test_expects() {
    let bone = SourceJoint::new("body", None, Transform::IDENTITY);
    let mut source = SourceRig::new(Skeleton::new("", &[bone], Vec::new()).unwrap().0);
    source.clips.push(SourceClip::new("still", Vec::new()));
    let mut crowd = crowd_of(Rig::compile(source).unwrap(), "still");
    let id = crowd.spawn().unwrap();
    crowd.set_physics_pose(id, &[Affine3::from_translation(Vec3::NEG_Y)], &[1.0]).unwrap();
    crowd.update(1.0 / 60.0, Outputs::new()).unwrap();
    assert_eq!(height(&crowd, "body"), -1.0);
}

#[test]
fn the_smoke_test_passes_if_godot_is_on_the_path() {
    if Command::new("godot")
        .arg("--version")
        .output()
        .is_err_and(|e| e.kind() == ErrorKind::NotFound)
    {
        assert!(std::env::var_os("ANIM_REQUIRE_GODOT").is_none(), "`godot` is not on the PATH");
        // Past the test harness's capture.
        return writeln!(std::io::stderr(), "skipped: `godot` is not on the PATH").unwrap();
    }
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo");
    fs::remove_dir_all(&project).ok();
    copy(Path::new(DEMO), &project);
    let library = format!("{DLL_PREFIX}anim_godot{DLL_SUFFIX}");
    let built = std::env::current_exe().unwrap().with_file_name(&library);
    copy(&built, &project.join("addons/anim/bin").join(library));
    // So that the importers exist before the editor's first scan.
    fs::create_dir_all(project.join(".godot")).unwrap();
    let list = "res://addons/anim/anim.gdextension\n";
    fs::write(project.join(".godot/extension_list.cfg"), list).unwrap();

    let godot = |arguments: &[&str]| {
        let mut command = Command::new("godot");
        let output = command.arg("--headless").current_dir(&project).args(arguments).output();
        let output = output.unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    let imported = godot(&["--import"]);
    // A script that fails never asks to quit.
    let ran =
        godot(&["--script", "res://smoke_test.gd", "--fixed-fps", "60", "--quit-after", "2000"]);
    let has_passed = ran.contains("smoke test: 0 failures") && !ran.contains("ERROR");
    assert!(has_passed, "{imported}\n{ran}");
}

fn crowd_of(rig: Rig, clip: &str) -> Crowd {
    let graph = Graph::compile(&GraphDef::looping(clip), &Arc::new(rig)).unwrap();
    Crowd::new(&graph, CrowdOptions::default()).unwrap()
}

fn height(crowd: &Crowd, joint: &str) -> f32 {
    let mut pose = BonePose::rest(crowd.graph().skeleton());
    crowd.read_pose(crowd.ids().next().unwrap(), &mut pose).unwrap();
    pose.model_matrix(pose.skeleton().find_joint(joint).unwrap()).translation.y
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    } else if !from.ends_with(".godot") {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    }
}
