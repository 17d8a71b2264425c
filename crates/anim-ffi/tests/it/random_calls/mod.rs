//! Seeded sequences of calls, valid and not, on handles that are released in any order. A call may
//! fail, but never with an internal error; a failure has a message and changes nothing; and what an
//! update writes is finite.

mod arguments;
mod calls;

use std::collections::BTreeMap;

use anim::*;

use self::arguments::World;
use crate::host::{message, scale};

/// 12 seeds, times `ANIM_TEST_SCALE`.
#[test]
fn no_sequence_of_calls_breaks_the_contract() {
    // For each function, how often it failed and how often it did not.
    let mut outcomes = BTreeMap::<_, [usize; 2]>::new();
    for seed in 0..12 * scale() as u64 {
        let world = World::new(seed);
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
    assert!(outcomes.is_empty(), "these always failed, or never did: {outcomes:?}");
}
