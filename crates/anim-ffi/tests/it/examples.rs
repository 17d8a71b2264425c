//! The example hosts, compiled against the shared library and run.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Cargo puts the library beside the test's own executable.
pub fn library_dir() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|e| panic!("cannot run {command:?}: {e}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Today's headers and examples, and those of the first release.
const RELEASES: [&str; 2] = [".", "tests/compat/v1/programs"];

/// A command that runs the example. Each test has an executable of its own.
pub fn host(example: &str) -> Command {
    host_of(".", example)
}

fn host_of(release: &str, example: &str) -> Command {
    let name = std::thread::current().name().unwrap().replace(':', "_");
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let (compiler, language): (_, &[_]) = if example.ends_with(".c") {
        ("cc", &["-std=c99"])
    } else {
        ("c++", &["-std=c++17", "-fno-exceptions", "-fno-rtti", "-pthread"])
    };
    output(
        Command::new(compiler)
            .current_dir(repository().join(release))
            .args(language)
            .args(["-Wall", "-Wextra", "-pedantic", "-Werror", "-Iinclude", example, "-o"])
            .arg(&executable)
            .arg(format!("-L{}", library_dir().display()))
            .arg(format!("-Wl,-rpath,{}", library_dir().display()))
            .args(["-lanim", "-lm"]),
    );
    let mut command = Command::new(executable);
    // Cargo's own search path may lead to the library of an earlier build first.
    command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    command
}

#[test]
fn a_c_host_blends_its_own_rig_without_a_graph() {
    for release in RELEASES {
        assert_eq!(
            output(&mut host_of(release, "examples/c/no_graph.c")),
            "the hand is at x = 1.00, y = 1.00\n"
        );
    }
}

#[cfg(feature = "import")]
#[test]
fn the_readmes_example_runs() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let code = readme.split("```").find_map(|block| block.strip_prefix("c\n")).unwrap();
    let path = format!("{}/readme.c", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, code).unwrap();
    for (release, path) in RELEASES.into_iter().zip([&path, "readme.c"]) {
        assert_eq!(output(&mut host_of(release, path)), "1000 characters walked for a second\n");
    }
}

/// The number that each line starts with.
#[cfg(feature = "import")]
fn figures(report: &str) -> Vec<f64> {
    report.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

#[cfg(feature = "import")]
#[test]
fn a_c_host_runs_a_crowd_of_mannequins() {
    for release in RELEASES {
        let report = output(host_of(release, "examples/c/crowd.c").arg("1000"));
        assert!(report.starts_with("1000 characters of 55 joints\n"), "{report}");
        // People take 1.5 to 5 steps a second, each of which two blended clips report.
        assert!((1500.0..10_000.0).contains(&figures(&report)[1]), "{report}");
        assert!((1.5..2.1).contains(&figures(&report)[2]), "{report}");
    }
}

#[cfg(feature = "import")]
#[anim_testkit::corpus_test]
fn a_c_host_runs_ten_thousand_characters_from_a_file() {
    let file = "humanoid/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";
    let Some(path) = anim_testkit::asset(file) else { return };
    let clips = ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"];
    let report = output(host("examples/c/crowd.c").arg("10000").arg(path).args(clips));
    // The skin's 53, and the node above them.
    assert!(report.starts_with("10000 characters of 54 joints\n"), "{report}");
    assert!((1.4..2.1).contains(&figures(&report)[2]), "{report}");
}

#[cfg(feature = "import")]
#[test]
fn a_c_game_crosses_hills_flinches_and_replays_to_the_same_bits() {
    for release in RELEASES {
        let report = output(&mut host_of(release, "examples/c/game.c"));
        let [distance, left, right, lowest, highest, miss, flinch, _] = figures(&report)[..] else {
            panic!("{report}")
        };
        // The inputs ask for 10.8 m, on a path that bends by 0.9 rad.
        assert!((10.8 * 0.9..10.8).contains(&distance), "{report}");
        // Six seconds at two or three steps a second, on each foot in turn.
        assert!((12.0..=18.0).contains(&(left + right)) && (left - right).abs() <= 1.0, "{report}");
        // Without foot placement, these slopes would put an ankle 0.07 m higher or lower.
        assert!(lowest > 0.07 && highest < 0.13, "{report}");
        // The player walks 0.35 rad to the right of the enemy, and the hand is a little off centre.
        assert!(miss < 0.15, "{report}");
        // 35 degrees, half a metre below the head.
        assert!((0.2..0.35).contains(&flinch), "{report}");
        assert!(report.ends_with("\n175 of 175 replayed frames have the same bits\n"), "{report}");
    }
}

#[cfg(feature = "import")]
#[test]
fn the_cpp_wrappers_reach_feet_springs_and_levels_of_detail() {
    output(&mut host("crates/anim-ffi/tests/it/stages.cpp"));
}

#[cfg(feature = "import")]
#[test]
fn a_cpp_host_without_exceptions_runs_its_own_jobs_and_rolls_back() {
    for release in RELEASES {
        let expected = "a walker went 2.8 m and a jogger 6.0 m\nthe replay gave the same footsteps and matrices\n";
        assert_eq!(output(&mut host_of(release, "examples/cpp/jobs.cpp")), expected);
    }
}

#[cfg(all(feature = "import", feature = "rapier", target_os = "linux"))]
#[test]
fn no_thread_outlives_the_last_handle() {
    assert_eq!(output(&mut host("crates/anim-ffi/tests/it/threads.c")), "several, then 1\n");
}

#[cfg(feature = "import")]
#[test]
fn the_hosts_log_gets_warnings_and_failures() {
    let lines = output(&mut host("crates/anim-ffi/tests/it/log.c"));
    let [warning, failure, message] = lines.lines().collect::<Vec<_>>()[..] else {
        panic!("{lines}")
    };
    assert!(warning.starts_with("1 ") && warning.contains("EXT_odd"), "{lines}");
    assert!(failure.starts_with("0 anim_rig_find_joint: no joint \"tail\""), "{lines}");
    assert_eq!(&failure[2..], message);
}

#[cfg(feature = "import")]
#[test]
fn the_cpp_wrappers_reach_solvers_and_ragdolls() {
    output(&mut host("crates/anim-ffi/tests/it/solvers_and_ragdolls.cpp"));
}

#[cfg(feature = "import")]
#[test]
fn a_cpp_host_runs_a_scene_with_sockets_and_bounds_and_rolls_it_back() {
    let report = output(&mut host("examples/cpp/scene.cpp"));
    let [vertices, footsteps, grip, near, culled] = figures(&report)[..] else {
        panic!("{report}")
    };
    // 200 walkers take one to three steps each. A hanging hand is at the hip of a 1.8 m body.
    assert!(vertices > 500.0 && (200.0..=600.0).contains(&footsteps), "{report}");
    assert!((0.7..1.0).contains(&grip) && (1.7..1.9).contains(&near), "{report}");
    assert!((2.0..3.0).contains(&culled), "{report}");
}

#[cfg(feature = "import")]
#[test]
fn a_cpp_host_runs_a_stage_of_its_own_and_opens_a_save_after_a_patch() {
    output(&mut host("crates/anim-ffi/tests/it/custom_stage.cpp"));
}

#[cfg(feature = "import")]
#[anim_testkit::corpus_test]
fn real_characters_walk_on_a_capture_and_look_about_as_a_crowd() {
    let Some(walk) = anim_testkit::asset("bvh/cmu_12_01_walk.bvh") else { return };
    let program = host("crates/anim-ffi/tests/it/walkers.c").get_program().to_owned();
    let files = [
        "humanoid/mannequiny-0.3.0.glb",
        "humanoid/RobotExpressive.glb",
        "humanoid/kaykit-Knight.glb",
        "other/Godette_vrm_v4.vrm",
    ];
    for file in files.into_iter().flat_map(anim_testkit::asset).chain(["mannequin".into()]) {
        let mut command = Command::new(&program);
        command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
        let report = output(command.arg(&file).arg(&walk).arg("cmu_12_01_walk"));
        let [ahead, between] = figures(&report)[..] else { panic!("{report}") };
        // Two seconds of a walk, and targets that lie one to the side for two ahead.
        assert!((1.3..3.0).contains(&ahead), "{}: {report}", file.display());
        assert!((between - 0.927).abs() < 0.03, "{}: {report}", file.display());
    }
}
