//! Runs `tests/project` in Godot, with the demo and the add-on. Any error that Godot prints fails.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

const PASSED: &str = "all tests passed";

#[test]
fn the_extension_works_in_godot() {
    let Some(godot) = std::env::var_os("GODOT") else {
        // Past the test harness's capture.
        return writeln!(std::io::stderr(), "skipped: GODOT does not name Godot's program")
            .unwrap();
    };
    let (godot, work) = (PathBuf::from(godot), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let run = |folder: &Path, has_window: bool, arguments: &str| {
        let mut command = Command::new(if has_window { Path::new("xvfb-run") } else { &godot });
        match has_window {
            true => command.arg("-a").arg(&godot).args(["--audio-driver", "Dummy"]),
            false => command.arg("--headless"),
        };
        let command = command.args(arguments.split(' ')).current_dir(folder);
        let output =
            command.env("XDG_CONFIG_HOME", work).env("XDG_DATA_HOME", work).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        // Godot may crash as it quits after it first finds any extension, with its work done:
        // https://github.com/godotengine/godot/issues/111048
        let has_ended = output.status.success() || arguments == "--import";
        let is_clean = has_ended && !text.contains("ERROR");
        assert!(is_clean, "godot {arguments}: {}\n{text}", output.status);
        println!("{text}");
        text
    };
    // A script that fails never asks to quit.
    let test = |folder: &Path, has_window: bool, options: &str, suites: &str| {
        let arguments =
            format!("{options}--fixed-fps 60 --quit-after 20000 --script res://run.gd -- {suites}");
        let text = run(folder, has_window, &arguments);
        assert!(text.contains(PASSED), "godot {arguments}\n{text}");
    };

    let project = fresh_project(&work.join("project"));
    run(&project, false, "--import");
    test(&project, false, "", "basics rigs lifecycle gameplay files sharing");
    if project.join("corpus").exists() {
        test(&project, false, "", "corpus");
    }

    let game = work.join("game");
    fs::remove_dir_all(&game).ok();
    copy(&project.join("addons/anim/bin"), &game.join("addons/anim/bin"));
    for preset in ["all", "selected"] {
        run(&project, false, &format!("--export-pack {preset} ../game/{preset}.pck"));
        test(&game, false, &format!("--main-pack {preset}.pck "), "exported");
    }

    for renderer in ["gl_compatibility", "forward_plus"] {
        test(&project, true, &format!("--rendering-method {renderer} "), "pictures");
    }
}

/// Godot has never seen it.
fn fresh_project(project: &Path) -> PathBuf {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR"));
    fs::remove_dir_all(project).ok();
    copy(&sources.join("demo"), project);
    copy(&sources.join("tests/project"), project);
    // Godot's importer would print errors for the robot's blend shapes, which have no UVs.
    let settings = fs::File::options().append(true).open(project.join("project.godot"));
    writeln!(settings.unwrap(), "[importer_defaults]\nscene={{\"meshes/ensure_tangents\": false}}")
        .unwrap();
    let library = format!("{DLL_PREFIX}anim_godot{DLL_SUFFIX}");
    let built = std::env::current_exe().unwrap().with_file_name(&library);
    copy(&built, &project.join("addons/anim/bin").join(library));
    crate::fixtures::write(&project.join("models"));
    if let Some(assets) = std::env::var_os("ANIM_ASSETS") {
        for file in ["humanoid/RobotExpressive.glb", "gltf/CesiumMan.glb"].map(Path::new) {
            let to = project.join("corpus").join(file.file_name().unwrap());
            copy(&Path::new(&assets).join(file), &to);
        }
    }
    project.to_owned()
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
