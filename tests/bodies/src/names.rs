//! The mannequin's joints, as other tools name them.

use crate::Names;

const PARTS: &str = "root hips spine chest upper_chest neck head eye shoulder upper_arm forearm hand thigh shin foot toe";
const FINGERS: &str = "thumb index middle ring little";

/// In `sided`, `<` is the side and `>` the part; in `plain`, `>` is. A finger's `#` is its joint's
/// number from 1, and its `~` is that number from 0, or nothing for 0.
struct Convention {
    plain: &'static str,
    sided: &'static str,
    sides: [&'static str; 2],
    parts: &'static str,
    fingers: &'static str,
}

fn convention(names: Names) -> Option<Convention> {
    let new = |plain, sided, sides, parts, fingers| {
        Some(Convention { plain, sided, sides, parts, fingers })
    };
    match names {
        Names::Mannequin | Names::Numbered => None,
        Names::Mixamo => new(
            "mixamorig:>",
            "mixamorig:<>",
            ["Left", "Right"],
            "Root Hips Spine Spine1 Spine2 Neck Head Eye Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
            "HandThumb# HandIndex# HandMiddle# HandRing# HandPinky#",
        ),
        Names::Rigify => new(
            "DEF->",
            "DEF->.<",
            ["L", "R"],
            "root spine spine.001 spine.002 spine.003 spine.004 spine.006 eye shoulder upper_arm \
             forearm hand thigh shin foot toe",
            "thumb.0# f_index.0# f_middle.0# f_ring.0# f_pinky.0#",
        ),
        Names::Unreal => new(
            ">",
            ">_<",
            ["l", "r"],
            "root pelvis spine_01 spine_02 spine_03 neck_01 head eye clavicle upperarm lowerarm hand \
             thigh calf foot ball",
            "thumb_0# index_0# middle_0# ring_0# pinky_0#",
        ),
        Names::VRoid => new(
            "J_Bip_C_>",
            "J_Bip_<_>",
            ["L", "R"],
            "Root Hips Spine Chest UpperChest Neck Head FaceEye Shoulder UpperArm LowerArm Hand \
             UpperLeg LowerLeg Foot ToeBase",
            "Thumb# Index# Middle# Ring# Little#",
        ),
        Names::Biped => new(
            "Bip01 >",
            "Bip01 < >",
            ["L", "R"],
            "Root Pelvis Spine Spine1 Spine2 Neck Head Eye Clavicle UpperArm Forearm Hand Thigh Calf \
             Foot Toe0",
            "Finger0~ Finger1~ Finger2~ Finger3~ Finger4~",
        ),
        Names::Daz => new(
            ">",
            "<>",
            ["l", "r"],
            "Genesis hip abdomen chestLower chestUpper neck head Eye Collar ShldrBend ForearmBend Hand \
             ThighBend Shin Foot Toe",
            "Thumb# Index# Mid# Ring# Pinky#",
        ),
        Names::MakeHuman => new(
            ">",
            ">.<",
            ["L", "R"],
            "master root spine03 spine02 spine01 neck01 head eye clavicle upperarm01 lowerarm01 wrist \
             upperleg01 lowerleg01 foot toe1-1",
            "finger1-# finger2-# finger3-# finger4-# finger5-#",
        ),
    }
}

/// A joint of the mannequin under a convention. Numbered joints get their names elsewhere.
pub fn rename(names: Names, name: &str) -> String {
    let Some(convention) = convention(names) else { return name.into() };
    let (part, side) = name.split_once('.').unwrap_or((name, ""));
    let translate = |ours: &str, theirs: &'static str, word: &str| {
        ours.split(' ').zip(theirs.split(' ')).find_map(|(a, b)| (a == word).then_some(b))
    };
    let part = translate(PARTS, convention.parts, part).map(str::to_owned).unwrap_or_else(|| {
        let (finger, number) = part.split_once('_').expect("a finger's joint has a number");
        let from_zero = ["", "1", "2"][number.parse::<usize>().expect("a number") - 1];
        let pattern = translate(FINGERS, convention.fingers, finger).expect("a known finger");
        pattern.replace('#', number).replace('~', from_zero)
    });
    let pattern = if side.is_empty() { convention.plain } else { convention.sided };
    pattern.replace('<', convention.sides[usize::from(side == "R")]).replace('>', &part)
}
