//! State as bytes.

use anim_runtime::{Crowd, CrowdOptions, SnapshotForm};
use xxhash_rust::xxh3::xxh3_64;

use crate::actor::*;
use crate::controller::{Frame, crowd};

fn saved(crowd: &Crowd) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.save(&mut bytes);
    bytes
}

fn lean(crowd: &Crowd) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.save_as(SnapshotForm::Lean, &mut bytes).unwrap();
    bytes
}

fn running(count: usize) -> Crowd {
    let mut crowd = crowd(count, CrowdOptions::default());
    (0..70).for_each(|number| drop(Frame::run(&mut crowd, number)));
    crowd
}

/// With characters that come and go.
fn play_300(crowd: &mut Crowd) -> Vec<Frame> {
    let frame = |number: u64| {
        match number % 40 {
            7 => {
                let id = crowd.ids().nth(number as usize % 11).unwrap();
                crowd.despawn(id).unwrap();
            }
            13 | 21 => assert!(crowd.spawn().is_ok()),
            _ => {}
        }
        Frame::run(crowd, number)
    };
    (100..400).map(frame).collect()
}

#[test]
fn restoring_and_replaying_300_frames_gives_the_same_bits_and_events() {
    let mut original = running(20);
    let bytes = saved(&original);
    let first = play_300(&mut original);
    assert!(first.iter().map(|frame| frame.events.len()).sum::<usize>() > 50);
    for mut crowd in [original, crowd(0, CrowdOptions::default().threads(2))] {
        crowd.restore(&bytes).unwrap();

        assert!(saved(&crowd) == bytes);
        assert!(play_300(&mut crowd) == first);
    }
}

#[test]
fn one_character_is_rolled_back_without_the_others() {
    let (mut crowd, mut bytes) = (running(3), Vec::new());
    let id = crowd.ids().nth(1).unwrap();
    crowd.save_character(id, &mut bytes).unwrap();
    let play = |crowd: &mut Crowd| {
        (100..200).map(|number| Frame::run(crowd, number).positions).last().unwrap()
    };
    let first = play(&mut crowd);
    crowd.restore_character(id, &bytes).unwrap();
    let second = play(&mut crowd);
    assert_eq!([0, 1, 2].map(|slot| first[slot] == second[slot]), [false, true, false]);
}

#[test]
fn a_snapshot_of_something_else_is_refused_by_its_cause() {
    let mut crowd = running(2);
    let (good, mut character) = (saved(&crowd), Vec::new());
    crowd.save_character(crowd.ids().next().unwrap(), &mut character).unwrap();
    let changed = |at: usize| {
        good.iter().enumerate().map(|(i, byte)| byte ^ (u8::from(i == at) << 6)).collect()
    };
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "checksum"),
        (changed(100), "checksum"),
        (changed(8), "version 66"),
        (changed(0), "not one"),
        (character, "one character"),
        (lean(&Actor::new([still("a", 0.0)], only(clip("a"))).crowd), "another graph"),
    ] {
        let message = crowd.restore(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(saved(&crowd) == good);
    }
}

#[test]
fn a_snapshot_with_wrong_numbers_and_a_right_checksum_never_panics() {
    let (mut crowd, mut random) = (running(1), fastrand::Rng::with_seed(4));
    let good = lean(&crowd);
    let mut accepted = 0;
    for _ in 0..1500 {
        let mut bytes = good[..good.len() - 8].to_vec();
        let at = random.usize(20..bytes.len().min(1500) - 8);
        let number =
            random.choice([-1.0, 0.5, 2.0, 7.0, 1e18, -1e300, f64::MAX, f64::NAN]).unwrap();
        bytes[at..at + 8].copy_from_slice(&f64::to_le_bytes(number));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        if crowd.restore(&bytes).is_ok() {
            accepted += 1;
            let mut transforms = vec![0.0; 550];
            (0..2).for_each(|_| {
                crowd
                    .update(0.02, anim_runtime::Outputs::new().transforms(&mut transforms))
                    .unwrap()
            });
        }
    }
    assert!(accepted > 500);
}
