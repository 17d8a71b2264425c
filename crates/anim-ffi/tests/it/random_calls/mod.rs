//! Seeded sequences of calls, valid and not, on handles that are released in any order. A call may
//! fail, but never with an internal error; a failure has a message and changes nothing; and what an
//! update writes is finite.

mod arguments;
#[macro_use]
mod calls;
mod stages;

use std::collections::BTreeMap;

use anim::*;

use self::arguments::World;
use crate::host::{Owned, message, scaled};

/// Half run on poles, and half on mannequins. Fewer than this may miss some outcome of some call.
const SEEDS: usize = 12;

#[test]
fn no_sequence_of_calls_breaks_the_contract() {
    // For each function, how often it failed and how often it did not.
    let mut outcomes = BTreeMap::<_, [usize; 2]>::new();
    let mannequin = Owned(get!(anim_rig_create_mannequin()), anim_rig_release);
    for seed in 0..scaled(SEEDS) as u64 {
        let world = World::new(seed, (seed % 2 == 1).then_some(&mannequin));
        for step in 0..2_000 {
            let crowd = world.crowds.pick(&world);
            let before = world.state(crowd);
            let (name, status) = calls::any(&world, crowd);
            let place = format_args!("seed {seed}, step {step}, {name}");
            if status != ANIM_OK {
                let message = message();
                assert!(
                    status != ANIM_INTERNAL_ERROR && message.starts_with(name),
                    "{place}: {message}"
                );
                assert!(
                    world.state(crowd) == before,
                    "{place} failed, and changed something: {message}"
                );
            }
            assert!(world.is_finite(), "{place} wrote a number that is not finite");
            outcomes.entry(name).or_default()[usize::from(status == ANIM_OK)] += 1;
            world.shuffle_references();
        }
    }
    outcomes.retain(|_, counts| counts.contains(&0));
    assert!(
        outcomes.is_empty() || scaled(SEEDS) < SEEDS,
        "these always failed, or never did: {outcomes:?}"
    );
}
