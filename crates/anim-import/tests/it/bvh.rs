//! BVH files made in code, against arithmetic.

use anim_core::{Result, Rig};
use anim_import::{File, load_files};

use crate::posing::{assert_at, assert_refused, clip_names, text};

/// Hips that slide and turn, and an arm of length 1 along X with a tip as long again.
pub const WAVE: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 5 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm
  {
    OFFSET 1 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 1.0 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 1 0 0 0 0 0 0 0
2.5 1 0 90 0 0 90 0 0
";

fn load(content: &str) -> Result<Rig> {
    load_files(&[text("wave.bvh", content)])
}

#[track_caller]
fn assert_waves(rig: &Rig) {
    assert_eq!((clip_names(rig), rig.clips()[0].duration()), (vec!["wave"], 0.5));
    assert_at(rig, "wave", 0.0, "Left Arm_End", [2.0, 1.0, 0.0]);
    assert_at(rig, "wave", 0.5, "Left Arm_End", [1.5, 2.0, 0.0]);
}

#[test]
fn rotations_nest_in_the_order_of_their_channels() {
    // Where (1, 2, 3) goes under quarter turns about the last axis, the middle one, then the first.
    let orders = [
        ("XYZ", [3.0, -2.0, 1.0]),
        ("XZY", [-2.0, 1.0, 3.0]),
        ("YXZ", [1.0, -3.0, 2.0]),
        ("YZX", [2.0, 1.0, -3.0]),
        ("ZXY", [-1.0, 3.0, 2.0]),
        ("ZYX", [3.0, 2.0, -1.0]),
    ];
    for (order, tip) in orders {
        let channels: String = order.chars().map(|axis| format!("{axis}rotation ")).collect();
        let joints =
            format!("ROOT a {{ OFFSET 0 0 0 CHANNELS 3 {channels} End Site {{ OFFSET 1 2 3 }} }}");
        let rig = load(&format!("HIERARCHY {joints} MOTION Frames: 1 Frame Time: 0\n90 90 90"));
        assert_at(&rig.unwrap(), "#0", 0.0, "a_End", tip);
    }
}

#[test]
fn position_channels_replace_their_own_axes_of_the_offset() {
    let rig = load(
        "HIERARCHY ROOT a { OFFSET 1 2 3 CHANNELS 2 Zrotation Yposition
           JOINT b { OFFSET 9 9 9 CHANNELS 6 Yrotation Zposition Xrotation Xposition Zrotation Yposition } }
         ROOT c { OFFSET 0 0 7 }
         MOTION Frames: 1 Frame Time: 0.1
         90 5   0 3 0 1 0 2",
    );
    let rig = rig.unwrap();
    assert_at(&rig, "#0", 0.0, "a", [1.0, 5.0, 3.0]);
    assert_at(&rig, "#0", 0.0, "b", [-1.0, 6.0, 6.0]);
    assert_at(&rig, "#0", 0.0, "c", [0.0, 0.0, 7.0]);
}

#[test]
fn files_load_alike_however_they_were_saved() {
    let mut ends = ["\r\n", "\n", "\r"].into_iter().cycle();
    let spellings = [
        WAVE.to_owned(),
        WAVE.lines().flat_map(|line| [line, ends.next().unwrap()]).collect(),
        WAVE.replace("  ", "\t").replace("0 ", "0\t").replace('\n', " \n\n"),
        WAVE.replace('.', ","),
        WAVE.replace("2.5", "+25E-1").replace("Frames: ", "frames :").replace("Site", "site"),
        WAVE.replace("Hips\n{", "Hips{").replace("rotation", "Rotation"),
        WAVE.replace("2.5 1 0 ", "2.5 1 0\n"),
        format!("\u{feff}# Studio B\n{}\u{1a}", WAVE.trim_end()),
    ];
    for spelling in spellings {
        let rig = load(&spelling).unwrap();
        assert_waves(&rig);
        assert!(rig.warnings().is_empty());
    }
    let wide: Vec<u8> =
        format!("\u{feff}{WAVE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_waves(&load_files(&[File::from_memory("wave.txt", wide)]).unwrap());
}

#[test]
fn the_rows_count_for_more_than_the_stated_number_of_frames() {
    for stated in ["1", "3", "4000000000"] {
        let rig = load(&WAVE.replace("Frames: 2", &format!("Frames: {stated}"))).unwrap();
        assert_waves(&rig);
        assert_eq!(rig.warnings(), [format!("it states {stated} frames, but holds 2")]);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("0 1 0 0 0 0 0 0 0", "0 1 0 0 0 0 0 0", ["line 19", "8 values"]),
        ("90 0 0\n", "90 0 0 0\n", ["line 20", "10 values"]),
        ("90 0 0\n", "9", ["line 20", "7 values"]),
        ("2.5", "nan", ["line 20", "\"nan\""]),
        ("Time: 0.5", "Time: 0", ["line 18", "Frame Time"]),
        ("3 Zrotation", "3 Wrotation", ["\"Left Arm\": line 9", "\"Wrotation\""]),
        ("CHANNELS 3", "CHANNELS 3000000000", ["line 9", "at most 9"]),
        ("}\nMOTION", "MOTION", ["line 15", "`}`"]),
    ];
    for (good, bad, parts) in faults {
        assert_refused(load(&WAVE.replace(good, bad).replace('\n', "\r\n")), &parts);
    }
}

#[test]
fn deep_nesting_is_refused_at_the_joint_limit() {
    let deep = "JOINT a { OFFSET 0 0 0\n".repeat(100_000);
    assert_refused(load(&format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 {deep}")), &["16384 joints"]);
}
