//! Files from older tools: names in a code page, and glTF 1.0.

use anim_core::Rig;
use anim_import::{File, load_files};

/// 左ボ and 右ボ in Shift-JIS, whose last byte is `{`, and then é and è in Windows-1252.
const NAMES: [&[u8]; 4] = [b"\x8d\xb6\x83\x7b", b"\x89\x45\x83\x7b", b"a\xe9", b"a\xe8"];

#[track_caller]
fn assert_spelt_out(name: &str, bytes: Vec<u8>) {
    let rig: Rig = load_files(&[File::from_memory(name, bytes)]).unwrap();
    let names: Vec<&str> = rig.skeleton().joints().iter().map(|joint| &*joint.name).collect();
    assert_eq!(names, ["%8D%B6%83%7B", "%89E%83%7B", "a%E9", "a%E8"]);
    let warns = |warning: &String| warning.contains("not UTF-8") && warning.contains("a%E8");
    assert!(rig.warnings().iter().any(warns), "{:?}", rig.warnings());
}

fn each_between(before: &str, after: &str) -> [Vec<u8>; 4] {
    NAMES.map(|name| [before.as_bytes(), name, after.as_bytes()].concat())
}

#[test]
fn names_in_a_code_page_stay_apart_in_text_files() {
    let roots = each_between("ROOT ", "\n{\nOFFSET 0 1 0\n}\n").concat();
    assert_spelt_out("a.bvh", [b"HIERARCHY\n", &roots[..]].concat());
    let named = each_between(r#"{"name": ""#, r#""}"#).join(&b',');
    for (name, before, after) in [
        ("a.gltf", r#"{"asset": {"version": "2.0"}, "nodes": ["#, "]}"),
        ("a.geo.json", r#"{"minecraft:geometry": [{"bones": ["#, "]}]}"),
    ] {
        assert_spelt_out(name, [before.as_bytes(), &named, after.as_bytes()].concat());
    }
}

#[cfg(feature = "fbx")]
#[test]
fn names_in_a_code_page_stay_apart_in_binary_fbx() {
    fn record(file: &mut Vec<u8>, name: &str, values: &[Vec<u8>], inside: impl Fn(&mut Vec<u8>)) {
        let (start, bytes) = (file.len(), values.concat());
        file.extend([0, values.len() as u32, bytes.len() as u32].map(u32::to_le_bytes).concat());
        file.extend([&[name.len() as u8], name.as_bytes(), &bytes].concat());
        inside(file);
        file.extend([0; 13]);
        let end = file.len() as u32;
        file[start..][..4].copy_from_slice(&end.to_le_bytes());
    }
    let text = |text: &[u8]| [b"S", &(text.len() as u32).to_le_bytes()[..], text].concat();
    let id = |id: i64| [b"L", &id.to_le_bytes()[..]].concat();
    let mut file = [b"Kaydara FBX Binary  \0\x1a\0", &7400_u32.to_le_bytes()[..]].concat();
    record(&mut file, "Objects", &[], |file| {
        for (own, name) in (1..).zip(each_between("", "\0\x01Model")) {
            record(file, "Model", &[id(own), text(&name), text(b"LimbNode")], |_| {});
        }
    });
    record(&mut file, "Connections", &[], |file| {
        (1..=4).for_each(|own| record(file, "C", &[text(b"OO"), id(own), id(own - 1)], |_| {}));
    });
    file.extend([0; 160]);
    assert_spelt_out("a.fbx", file);
}

#[test]
fn gltf_1_is_refused_as_such() {
    let long =
        format!(r#"{{"animations": {{"a": {{"name": "{}"}}}}, "nodes": {{}}}}"#, "x".repeat(5000));
    for bytes in [
        r#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#,
        r#"{"accessors": {}, "asset": {"version": 1}}"#,
        &long,
        "glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0",
    ] {
        let error = load_files(&[File::from_memory("old.gltf", bytes.as_bytes())]).unwrap_err();
        assert!(error.message().contains("glTF 1.0"), "{error}");
    }
}
