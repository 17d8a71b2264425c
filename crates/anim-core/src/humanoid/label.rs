//! What a joint's name says about it, under the conventions of Mixamo, Rigify, Unreal, VRM, Biped
//! and CMU.

/// Only this many characters of a name are read.
const READ_CHARS: usize = 200;

/// Words of joints that control, twist or end another, and are not the body part that they name.
const AUXILIARY: &[&str] = &[
    "ik",
    "fk",
    "pole",
    "target",
    "effector",
    "control",
    "ctrl",
    "mch",
    "org",
    "twist",
    "roll",
    "end",
    "nub",
    "tip",
    "top",
    "socket",
    "handslot",
    "footsteps",
    "heel",
    "tweak",
    "corrective",
    "share",
];

/// Words that say nothing, and that would read as a part (`armature`) or split one.
const NOISE: &[&str] = &["armature", "joint", "jnt", "bone", "def"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Hips,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    LowerArm,
    Wrist,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    /// A finger, a tail, hair or cloth: never part of a limb.
    Appendage,
    Unknown,
}

/// The first match holds, so that `LeftHandIndex1` is no hand.
const PARTS: &[(Part, &[&str])] = &[
    (Part::Toes, &["toe", "ball"]),
    (Part::Appendage, &["finger", "thumb", "index", "middle", "pinky", "ring", "little"]),
    (Part::Appendage, &["tail", "hair", "skirt", "cape", "cloth", "forehead"]),
    (Part::Foot, &["foot", "ankle"]),
    (Part::LowerLeg, &["lowerleg", "leglower", "lowleg", "shin", "calf", "knee", "tibia"]),
    (Part::UpperLeg, &["upperleg", "legupper", "upleg", "thigh", "femur"]),
    (Part::Hand, &["hand"]),
    (Part::Wrist, &["wrist"]),
    (Part::LowerArm, &["forearm", "lowerarm", "armlower", "lowarm", "elbow", "radius"]),
    (Part::UpperArm, &["upperarm", "armupper", "uparm", "humerus"]),
    (Part::Shoulder, &["shoulder", "clavicle", "collar"]),
    (Part::Head, &["head"]),
    (Part::Neck, &["neck"]),
    (Part::Hips, &["hip", "pelvis"]),
];

/// Each finger's words with its number from the thumb. The first match holds, since `Middle` also
/// names a finger's second joint.
const FINGERS: &[(&str, usize)] =
    &[("thumb", 0), ("index", 1), ("pinky", 4), ("little", 4), ("ring", 3), ("mid", 2)];

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub part: Part,
    /// 0 for left, 1 for right.
    pub side: Option<usize>,
    pub is_auxiliary: bool,
    /// Whether it, or its namespace, is named as part of a control rig.
    pub is_control: bool,
    /// 0 for a thumb, up to 4 for a little finger.
    pub finger: Option<usize>,
    /// A bone between the wrist and a knuckle.
    pub is_palm: bool,
}

impl Label {
    pub fn read(name: &str) -> Self {
        let (mut side, mut is_auxiliary, mut key) = (None, false, String::new());
        // What stands before `:` or `|` is a namespace.
        for word in words(name.rsplit([':', '|']).next().unwrap_or(name)) {
            let mut word = word.as_str();
            for (index, [letter, whole]) in [["l", "left"], ["r", "right"]].into_iter().enumerate()
            {
                if let Some(rest) = word.strip_prefix(whole).or((word == letter).then_some("")) {
                    (side, word) = (Some(index), rest);
                }
            }
            is_auxiliary |= AUXILIARY.contains(&word);
            if !NOISE.contains(&word) {
                key += word;
            }
        }
        let known = PARTS.iter().find(|(_, words)| words.iter().any(|word| key.contains(word)));
        Self {
            part: known.map_or(Part::Unknown, |(part, _)| *part),
            side,
            is_auxiliary,
            is_control: words(name).iter().any(|word| word == "ctrl" || word == "control"),
            finger: FINGERS.iter().find(|(word, _)| key.contains(word)).map(|(_, finger)| *finger),
            is_palm: key.contains("carpal") || key.contains("palm") || key.contains("inhand"),
        }
    }
}

/// The runs of letters in lower case, split where a capital starts a word: `LHipJoint` is three.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(READ_CHARS).collect();
    let mut words = vec![String::new()];
    for (index, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(char::is_ascii_lowercase);
        let starts =
            letter.is_ascii_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1));
        if starts || !letter.is_ascii_alphabetic() {
            words.push(String::new());
        }
        if let (true, Some(word)) = (letter.is_ascii_alphabetic(), words.last_mut()) {
            word.push(letter.to_ascii_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
