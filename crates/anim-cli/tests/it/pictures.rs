//! `render` and `demo`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde_json::json;

use crate::sandbox::{Sandbox, pole};

/// Each frame's delay in hundredths of a second, and how many pixels it paints.
fn gif_frames(path: &Path) -> Vec<(u16, usize)> {
    let frames = gif::Decoder::new(File::open(path).unwrap()).unwrap().into_iter();
    let summary = |frame: gif::Frame| {
        (
            frame.delay,
            frame.buffer.iter().filter(|&&entry| Some(entry) != frame.transparent).count(),
        )
    };
    frames.map(Result::unwrap).map(summary).collect()
}

#[test]
fn a_gif_lasts_as_long_as_the_run_and_moves_only_while_the_character_does() {
    let sandbox = Sandbox::new();
    let steps = json!([{"frames": 30}, {"pause": true, "frames": 30}]);
    sandbox.write("a.json", json!({"clip": "jog", "steps": steps}).to_string());
    sandbox.ok(&["render", "a.json", "-o", "out/a.gif", "--size", "48"]);
    let frames = gif_frames(&sandbox.path("out/a.gif"));
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.0).sum::<u16>()), (30, 100));
    assert_eq!(frames[0].1, 64 * 48);
    // Two digits of the clock change in any case.
    let moves: Vec<bool> = frames.iter().map(|frame| frame.1 > 2 * 64).collect();
    assert!(!moves[..15].contains(&false) && !moves[16..].contains(&true), "{frames:?}");
}

#[test]
fn a_sheet_shows_a_rig_without_a_mesh_as_bones_that_follow_the_clip() {
    const SIZE: usize = 96;
    let sandbox = Sandbox::new();
    let scenario = json!({"rig": "pole.gltf", "clip": "rise", "steps": [{"frames": 2, "dt": 0.1}]});
    sandbox.write("pole.gltf", pole()).write("a.json", scenario.to_string());
    sandbox.ok(&["render", "a.json", "-o", "a.png", "--size", "96", "--view", "front"]);

    let file = BufReader::new(File::open(sandbox.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let width = 2 * SIZE + 1;
    assert_eq!(reader.info().size(), (width as u32, SIZE as u32));
    let mut bytes = vec![0; 3 * width * SIZE];
    reader.next_frame(&mut bytes).unwrap();
    let is_bone = |x: usize, y: usize| {
        let [red, _, blue] = bytes.as_chunks().0[y * width + x].map(i32::from);
        red > blue + 50
    };
    let top =
        |left: usize| (0..SIZE).find(|&y| (left..left + SIZE).any(|x| is_bone(x, y))).unwrap();
    // The bone is 1 long and nearly fills the width, and it rises by 0.2.
    let rise = (top(0) - top(SIZE + 1)) as f32 / SIZE as f32;
    assert!((0.15..0.2).contains(&rise), "{rise}");
}

#[test]
fn a_failed_render_leaves_the_old_picture() {
    let sandbox = Sandbox::new();
    let steps = json!([{"frames": 5}, {"set": {"absent": 1}}]);
    sandbox
        .write("a.json", json!({"clip": "walk", "steps": steps}).to_string())
        .write("a.png", b"\x89PNG old");
    sandbox.refuses(&["render", "a.json", "-o", "a.png"], &["absent"]);
    sandbox.refuses(&["render", "a.json", "-o", "a.png", "--from", "9"], &["no update", "0.100 s"]);
    sandbox.exit(&["render", "a.json", "-o", "a.jpg"], 2);
    assert_eq!(std::fs::read(sandbox.path("a.png")).unwrap(), b"\x89PNG old");
}

#[test]
fn the_demo_prints_its_cost_and_writes_a_crowd_in_motion() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok(&["demo", "--out", "new", "--characters", "70", "--size", "40"]);
    assert!(text.contains("70 mannequins") && text.contains("ns a character"), "{text}");
    let frames = gif_frames(&sandbox.path("new/demo.gif"));
    assert!(frames.len() > 24 && frames.iter().all(|frame| frame.1 > 80 * 40 / 10), "{frames:?}");
}
