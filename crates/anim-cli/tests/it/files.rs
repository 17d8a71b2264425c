//! What the commands may write over, and the JSON that all our formats share.

use std::collections::BTreeMap;

use crate::sandbox::{Sandbox, pole};

const RUN: &str = r#"{"clip": "wave", "steps": [{"frames": 2}]}"#;

/// Each call that writes, without its output, and a name for that.
const WRITERS: &[(&[&str], &str)] = &[
    (&["bake", "pole.gltf", "-o"], "out.anim"),
    (&["ragdoll", "--human-limits", "-o"], "out.json"),
    (&["export", "run.json", "-o"], "out.glb"),
    (&["render", "run.json", "--bones", "--size", "16", "-o"], "out.gif"),
    (&["render", "run.json", "--bones", "--size", "16", "-o"], "out.png"),
    #[cfg(feature = "rapier")]
    (&["play", "fall.json", "--trace"], "out.jsonl"),
    #[cfg(feature = "rapier")]
    (&["trace", "out.jsonl", "-o"], "plot.png"),
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let fall = RUN.replacen('{', r#"{"ragdoll": {"fit_limits": false}, "#, 1);
    sandbox.write("pole.gltf", pole()).write("run.json", RUN).write("fall.json", fall);
    sandbox
}

fn contents(sandbox: &Sandbox) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
}

#[track_caller]
fn assert_kept(sandbox: &Sandbox, args: &[&str], words: &[&str]) {
    let before = contents(sandbox);
    sandbox.refuses(args, words);
    assert!(contents(sandbox) == before, "{args:?} changed a file");
}

#[test]
fn a_command_replaces_only_an_empty_file_or_one_of_its_own_kind() {
    let sandbox = sandbox();
    for &(call, name) in WRITERS {
        let args = [call, &[name]].concat();
        let artists_glb = "glTF\x02\0\0\0{\"asset\":{\"generator\":\"Blender\"}}";
        for source in ["HIERARCHY\n", RUN, artists_glb] {
            sandbox.write(name, source);
            assert_kept(&sandbox, &args, &[name, "would replace"]);
        }
        sandbox.write(name, "");
        sandbox.ok(&args);
        sandbox.ok(&args);
    }
    assert_kept(&sandbox, &["bake", "pole.gltf", "-o", "out.glb"], &["no baked file"]);
    assert_kept(&sandbox, &["bake", "pole.gltf", "-o", "new/../run.json"], &["no baked file"]);
}

#[test]
fn no_command_replaces_its_input_by_any_name() {
    let sandbox = sandbox();
    sandbox.ok(&["bake", "pole.gltf", "-o", "a.anim"]);
    assert_kept(&sandbox, &["bake", "a.anim", "-o", "./a.anim"], &["an input"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.anim", sandbox.path("link.anim")).unwrap();
        assert_kept(&sandbox, &["bake", "a.anim", "-o", "link.anim"], &["an input"]);
    }
}

#[cfg(feature = "rapier")]
#[test]
fn a_trace_is_replaced_only_by_a_whole_one() {
    let sandbox = sandbox();
    let scenario = |step: &str| {
        let ragdoll = r#""ragdoll": {"fit_limits": false}"#;
        format!(r#"{{"clip": "idle", {ragdoll}, "steps": [{{"frames": 20}}, {step}]}}"#)
    };
    sandbox.write("bad.json", scenario(r#"{"hit": {"joint": "typo", "impulse": [0, 0, 1]}}"#));
    sandbox.ok(&["play", "fall.json", "--trace", "t.jsonl"]);
    assert_kept(&sandbox, &["play", "bad.json", "--trace", "t.jsonl"], &["typo"]);

    // Nor does a reader that stops early, as `head` does, cut it short.
    sandbox.write("good.json", scenario("{}"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut play = sandbox.command(&["play", "good.json", "--json", "--trace", "t.jsonl"]);
    assert!(play.stdout(writer).status().unwrap().success());
    assert_eq!(std::fs::read_to_string(sandbox.path("t.jsonl")).unwrap().lines().count(), 22);
}

#[test]
fn every_format_takes_comments_and_backslashes_and_refuses_a_repeated_key() {
    let sandbox = sandbox();
    let ragdoll =
        if cfg!(feature = "rapier") { r#"{"definition": "art\\doll.json"}"# } else { "null" };
    sandbox.ok(&["ragdoll", "--human-limits", "-o", "art/doll.json"]);
    let graph = r#"{"version": 2, "nodes": {"root": {"type": "clip", "clip": "idle"}}}"#;
    sandbox.write("art/parts/inner.json", graph);
    sandbox.write(
        "art/graph.json",
        graph.replacen('{', r#"{"graphs": {"a": "parts\\inner.json"},"#, 1),
    );
    sandbox.write(
        "all.json",
        format!(
            r#"{{"version": 1, "graph": "art\\graph.json", "ragdoll": {ragdoll}, "steps": [{{}}]}}"#
        ),
    );
    sandbox.write("art/pole.gltf", pole()).write("art/pole.gltf.import.json", r#"{"version": 1}"#);
    sandbox.write("pole.json", r#"{"rig": "art\\pole.gltf", "clip": "rise", "steps": [{}]}"#);
    for (name, scenario) in [
        ("all.json", "all.json"),
        ("art/graph.json", "all.json"),
        ("art/parts/inner.json", "all.json"),
        #[cfg(feature = "rapier")]
        ("art/doll.json", "all.json"),
        ("art/pole.gltf.import.json", "pole.json"),
    ] {
        let text = std::fs::read_to_string(sandbox.path(name)).unwrap();
        sandbox.write(name, text.replacen('{', r#"{"version": 1,"#, 1));
        let file = name.rsplit('/').next().unwrap();
        sandbox.refuses(&["play", scenario], &[file, "\"version\" is given twice", "line"]);
        let fields = text.trim_end().strip_suffix('}').unwrap();
        sandbox.write(name, format!("\u{feff}// By hand.\r\n{fields}, /* the end */ }}"));
        sandbox.ok(&["play", scenario]);
    }
}
