//! Foot placement on real rigs. `--nocapture` shows the figures.

use anim_core::Rig;
use anim_core::glam::Vec3;
use anim_core::source::SourceRig;
use anim_import::File;

use crate::stage::*;

/// A file with one of its clips, which is quicker to compile.
pub fn source(file: &str, clip: &str) -> Option<SourceRig> {
    let mut source =
        anim_import::load_source(&[File::open(anim_testkit::asset(file)?).unwrap()]).unwrap();
    source.clips.retain(|known| known.name == clip);
    Some(source)
}

/// The worst ankle over two seconds, facing eight ways.
fn worst_standing(rig: &Rig, clip: &str, ground: impl Fn() -> Profile, weight: f32) -> f32 {
    let facing = |turn: usize| {
        let yaw = turn as f32 * std::f32::consts::FRAC_PI_4;
        let mut stage = Stage { yaw, weight, ..Stage::new(rig, clip, ground()) };
        (0..120).map(|_| stage.run(1).worst_ankle_error()).fold(0.0, f32::max)
    };
    (0..8).map(facing).fold(0.0, f32::max)
}

#[anim_testkit::corpus_test]
fn standing_ankles_are_within_a_centimetre_on_slopes_and_a_step() {
    let ual = "humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";
    for (file, clip, scale) in [
        (ual, "Idle_Loop", 1.0),
        (ual, "Idle_Loop", 0.01),
        ("humanoid/kaykit-Knight.glb", "Idle", 1.0),
        ("humanoid/RobotExpressive.glb", "Idle", 1.0),
    ] {
        let Some(source) = source(file, clip) else { return };
        let rig = scaled(&source, clip, Vec3::splat(scale));
        let on_slopes = |weight| {
            let worst =
                [10.0, 25.0].map(|angle| worst_standing(&rig, clip, || slope(angle), weight));
            worst[0].max(worst[1]) / scale
        };
        let on_step = |weight| {
            let mut stage = Stage { weight, ..Stage::new(&rig, clip, step(0.0, -0.2 * scale)) };
            (0..120).map(|_| stage.run(1).worst_ankle_error()).fold(0.0, f32::max) / scale
        };
        let [slopes, step, slopes_off, step_off] =
            [on_slopes(1.0), on_step(1.0), on_slopes(0.0), on_step(0.0)].map(|m| m * 1e3);
        println!(
            "{file} x{scale}: slopes {slopes:.2} mm (off {slopes_off:.0}), step {step:.2} mm (off {step_off:.0})"
        );
        assert!(slopes < 10.0 && step < 10.0);
    }
}

#[anim_testkit::corpus_test]
fn captured_walk_neither_slides_nor_sinks_up_a_slope_or_stairs() {
    let Some(source) = source("fbx/ozz_pab_locomotions.fbx", "walk") else { return };
    let rig = Rig::compile(source).unwrap();
    type FromStart = fn(f32) -> Profile;
    let grounds: [(&str, FromStart); 5] = [
        ("flat", |_| slope(0.0)),
        ("15 degrees", |_| slope(15.0)),
        ("25 degrees", |_| slope(25.0)),
        ("stairs 0.15 x 0.3", |start| stairs(start, 0.3, 0.15)),
        ("stairs 0.18 x 0.28", |start| stairs(start, 0.28, 0.18)),
    ];
    let mut worst = 0.0_f32;
    for (name, ground) in grounds {
        for (mode, weight, is_late) in
            [("off", 0.0, false), ("on", 1.0, false), ("late", 1.0, true)]
        {
            let (mut slide, mut sink) = (0.0_f32, 0.0_f32);
            for start in [0.5, 0.57, 0.64, 0.71] {
                let stage =
                    Stage { weight, is_late, ..Stage::new(&rig, "walk", ground(start)).walking() };
                let found = faults(&rig, "walk", stage, 600);
                assert!(found.plants > 20);
                (slide, sink) = (slide.max(found.slide), sink.max(found.sink));
            }
            println!("{name}, {mode}: slides {:.1} mm, sinks {:.1} mm", slide * 1e3, sink * 1e3);
            worst = worst.max(slide.max(sink) * weight);
        }
    }
    assert!(worst < 0.01);
}

#[anim_testkit::corpus_test]
fn quadruped_stands_on_a_slope_with_four_feet_down() {
    let Some(source) = source("other/mesh2motion-fox.glb", "Idle") else { return };
    let rig = Rig::compile(source).unwrap();
    assert_eq!(Stage::new(&rig, "Idle", slope(0.0)).ankles().len(), 4);
    for degrees in [15.0, 25.0] {
        let [on, off] =
            [1.0, 0.0].map(|weight| worst_standing(&rig, "Idle", || slope(degrees), weight) * 1e3);
        println!("fox on {degrees} degrees: {on:.2} mm (off {off:.0})");
        assert!(on < 10.0);
    }
}
