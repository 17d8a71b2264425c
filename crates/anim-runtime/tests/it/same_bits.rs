//! The same inputs give the same bits, however the work is shared out.

use anim_runtime::CrowdOptions;
use anim_runtime::core::Simd;

use crate::controller::{Frame, crowd, direct};

const FRAMES: u64 = 60;

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    let options = CrowdOptions::default();
    let mut crowds = [options, options.threads(2), options.threads(5).simd(Simd::baseline())]
        .map(|options| crowd(203, options));
    let mut hosted = crowd(203, options);
    let mut events = 0;
    for number in 0..FRAMES {
        let expected = Frame::run_by(&mut hosted, number, |crowd, dt, outputs| {
            let update = crowd.begin(dt, outputs).unwrap();
            assert_eq!(update.job_count(), 4);
            // One job is left for `end`.
            std::thread::scope(|scope| {
                (0..3).for_each(|_| drop(scope.spawn(|| update.run_jobs(1))))
            });
            update.end();
        });
        events += expected.events.len();
        for crowd in &mut crowds {
            assert!(Frame::run(crowd, number) == expected, "{crowd:?} in frame {number}");
        }
    }
    assert!(events > 100);
}

#[test]
fn a_characters_place_in_a_tile_and_its_neighbours_change_no_bit() {
    let mut full = crowd(21, CrowdOptions::default());
    let mut alone = crowd(21, CrowdOptions::default());
    for id in alone.ids().filter(|id| id.slot() != 13).collect::<Vec<_>>() {
        alone.despawn(id).unwrap();
    }
    for number in 0..4 * FRAMES {
        let (among, single) = (Frame::run(&mut full, number), Frame::run(&mut alone, number));
        let row = among.matrices.len() / 21;
        assert!(among.matrices[13 * row..][..row] == single.matrices[13 * row..], "frame {number}");
        assert!(single.matrices[..13 * row].iter().all(|&bits| bits == 0));
    }
}

#[test]
fn reading_between_updates_and_skipping_outputs_change_no_bit() {
    let [mut watched, mut unseen] = [(); 2].map(|()| crowd(9, CrowdOptions::default()));
    for number in 0..4 * FRAMES {
        let expected = Frame::run(&mut watched, number);
        for id in watched.ids() {
            assert!(!watched.activity(id).unwrap().clips.is_empty());
            assert!(watched.ownership(id).unwrap().joints[1].rotation());
        }
        if number % 5 == 0 {
            assert!(Frame::run(&mut unseen, number) == expected, "frame {number}");
        } else {
            let blind = Frame::run_by(&mut unseen, number, |crowd, dt, _| {
                crowd.update(dt, Default::default()).unwrap()
            });
            assert_eq!((blind.events, blind.positions), (expected.events, expected.positions));
        }
    }
}

#[test]
fn steps_of_any_size_and_sign_stay_finite() {
    let (mut crowd, mut random) = (crowd(8, CrowdOptions::default()), fastrand::Rng::with_seed(9));
    for number in 0..300 {
        let dt = random.choice([0.0, 1e-300, 1e-7, 0.016, 0.016, -0.016, 0.7, -40.0, 1e7]).unwrap();
        let id = crowd.ids().nth(random.usize(0..8)).unwrap();
        (0..10).for_each(|_| direct(&mut crowd, id, random.u64(..)));
        let frame = Frame::run_by(&mut crowd, number, |crowd, _, outputs| {
            crowd.update(dt, outputs).unwrap()
        });
        assert!(
            frame.positions.as_flattened().iter().all(|&bits| f64::from_bits(bits).is_finite())
        );
    }
}
