//! The `.anim` format: the same bits back, and no file that does harm.

use anim_core::source::{Interpolation, SourceRig};
use anim_core::{BakeOptions, BonePose, ErrorKind, Rig, seal};

use crate::random::{Random, for_skeletons};
use crate::stored::{VERSION_1, with_meshes};

const ALL: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

fn version_1() -> Vec<u8> {
    VERSION_1.clone()
}

fn random_rig(random: &mut Random) -> Rig {
    let mut source = SourceRig::new(random.skeleton.clone());
    source.clips = vec![random.clip(&ALL), random.clip(&ALL[1..2])];
    // So tight that tracks stay in floats.
    source.clips[1].max_distance_error = Some(1e-5);
    Rig::compile(source).unwrap()
}

#[test]
fn a_loaded_rig_equals_the_baked_one_in_every_field() {
    for_skeletons(3, |random| {
        let rig = random_rig(random);
        let loaded = Rig::from_baked(rig.bake(&with_meshes()).bytes()).unwrap();
        // `Debug` prints floats exactly, signed zeros included.
        assert!(format!("{loaded:?}") == format!("{rig:?}"));
    });
}

#[test]
fn meshes_are_stored_only_on_request() {
    let baked = Rig::from_baked(&version_1()).unwrap().bake(&BakeOptions::default());
    let rig = Rig::from_baked(baked.bytes()).unwrap();
    assert_eq!((rig.meshes().len(), rig.skins().len()), (0, 1));
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let whole = version_1();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1 << (at % 8);
        for bytes in [&whole[..at], &changed] {
            assert_eq!(Rig::from_baked(bytes).unwrap_err().kind(), ErrorKind::BadData);
        }
    }
    let mut newer = whole;
    newer[8] = 3;
    assert!(Rig::from_baked(&newer).unwrap_err().message().contains("version 3"));
}

#[test]
fn changes_under_a_valid_checksum_give_an_error_or_finite_poses() {
    let mut random = Random::new(5, 9);
    let files = [version_1(), random_rig(&mut random).bake(&with_meshes()).bytes().to_vec()];
    let (rng, mut loaded) = (&mut random.rng, 0);
    for round in 0..6000 {
        let mut bytes = files[round % 2].clone();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(28..bytes.len());
            bytes[at] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
        }
        seal(&mut bytes);
        let Ok(rig) = Rig::from_baked(&bytes) else { continue };
        loaded += 1;
        let mut pose = BonePose::rest(rig.skeleton());
        for clip in rig.clips() {
            pose.sample(clip, rng.f64() * 1.1 * clip.duration()).unwrap();
            assert!(pose.to_character().matrices().iter().all(|matrix| matrix.is_finite()));
            assert!(pose.morphs().iter().all(|weight| weight.is_finite()));
        }
    }
    assert!(loaded > 500, "only {loaded} files got past the checks");
}

#[test]
fn an_unknown_section_is_skipped_only_if_its_tag_allows_it() {
    let with = |tag: &[u8]| {
        let mut bytes = [&version_1(), tag, &2_u64.to_le_bytes(), b"hi"].concat();
        seal(&mut bytes);
        Rig::from_baked(&bytes)
    };
    assert_eq!(with(b"note").unwrap().clips().len(), 3);
    assert!(with(b"NEXT").unwrap_err().message().contains("NEXT needs a newer version"));
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_beside_it() {
    let folder = std::env::temp_dir().join(format!("anim-baked-{}", std::process::id()));
    let path = folder.join("rig.anim");
    let baked = Rig::from_baked(&version_1()).unwrap().bake(&with_meshes());
    assert_eq!(baked.save(&path).unwrap_err().kind(), ErrorKind::Io);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&path, "old").unwrap();
    // A second name for the old file shows whether it was written over in place.
    std::fs::hard_link(&path, folder.join("old")).unwrap();
    baked.save(&path).unwrap();
    assert_eq!(std::fs::read(folder.join("old")).unwrap(), b"old");
    assert_eq!(Rig::load_baked(&path).unwrap().clips().len(), 3);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    std::fs::remove_dir_all(folder).unwrap();
}
