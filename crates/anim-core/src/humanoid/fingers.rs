//! The fingers of a hand: as they were given, then by name, then by their order across the palm.

use super::evidence::Evidence;
use super::survey::{Survey, highest};
use super::{HumanBone, Limb};
use crate::JointId;

/// Motion capture often has a stub or two for a hand, with noise for keys. A finger has more.
const LEAST_JOINTS: usize = 2;
/// No hand has more joints than this.
const MOST_JOINTS: usize = 128;

/// From the thumb to the little finger, each from the palm outwards.
pub(super) fn find(
    evidence: &Evidence,
    survey: &Survey,
    arm: &Limb,
    side: usize,
) -> [[Option<JointId>; 3]; 5] {
    let mut chains = [0, 1, 2, 3, 4].map(|finger| named(survey, arm, finger));
    let is_given =
        |finger| HumanBone::finger(side, finger).iter().any(|&b| evidence.given(b).is_some());
    if (1..5).all(|finger| chains[finger].is_empty() && !is_given(finger)) {
        chains.iter_mut().zip(by_order(survey, arm.end)).for_each(|(chain, found)| *chain = found);
    }
    std::array::from_fn(|finger| {
        let (roles, mut joints) = (HumanBone::finger(side, finger), [None; 3]);
        let mut follows_given = false;
        for (place, role) in roles.into_iter().enumerate() {
            // To name a finger it is enough to name its first joint.
            let guess = match follows_given {
                true => joints[place - 1].and_then(|above| next(survey, above)),
                false => chains[finger].get(place).copied(),
            };
            follows_given |= evidence.given(role).is_some();
            joints[place] = evidence.given(role).or(guess);
        }
        [0, 1, 2].map(|place| joints[place].filter(|_| !evidence.is_cleared(roles[place])))
    })
}

/// The child that carries a finger on.
fn next(survey: &Survey, joint: JointId) -> Option<JointId> {
    let bones = survey.skeleton.children(joint).filter(|&child| !survey.label(child).is_auxiliary);
    highest(bones, |child| survey.skeleton.subtree(child).len() as f32)
}

fn chain_from(survey: &Survey, first: JointId) -> Vec<JointId> {
    std::iter::successors(Some(first), |&joint| next(survey, joint)).take(5).collect()
}

fn named(survey: &Survey, arm: &Limb, finger: usize) -> Vec<JointId> {
    // Some rigs have no hand, and hang their fingers from the forearm.
    let top = if survey.is_below(arm.end, arm.lower) { arm.lower } else { arm.end };
    let is_first = |&joint: &JointId| {
        let label = survey.label(joint);
        // A thumb has no knuckle above its metacarpal; in other fingers that bone is the palm.
        label.finger == Some(finger) && !label.is_auxiliary && (finger == 0 || !label.is_palm)
    };
    let firsts = survey.descendants(top).take(MOST_JOINTS).filter(is_first);
    let mut chains = firsts.map(|first| chain_from(survey, first));
    chains.find(|chain| chain.len() >= LEAST_JOINTS).unwrap_or_default()
}

/// Three to five chains: the thumb starts nearest to the wrist, and the others follow from its side.
fn by_order(survey: &Survey, hand: JointId) -> Vec<Vec<JointId>> {
    let gap = |a: JointId, b: JointId| survey.position(a).distance(survey.position(b));
    let mut chains = Vec::new();
    let mut pending: Vec<JointId> = survey.skeleton.children(hand).take(MOST_JOINTS).collect();
    while let Some(first) = pending.pop().filter(|_| chains.len() <= 5) {
        let carries = |child: &JointId| survey.skeleton.subtree(*child).len() > 1;
        let branches: Vec<JointId> = survey.skeleton.children(first).filter(carries).collect();
        if branches.len() > 1 {
            pending.extend(branches);
            continue;
        }
        let mut chain = chain_from(survey, first);
        // A bone of the palm is longer than its way from the wrist, and than the finger's first.
        let bone = |at: usize| gap(chain[at], chain[at + 1]);
        if chain.len() >= 4 && bone(0) > gap(hand, first) && bone(0) > 1.4 * bone(1) {
            chain.remove(0);
        }
        if chain.len() >= LEAST_JOINTS && !survey.label(first).is_auxiliary {
            chains.push(chain);
        }
    }
    let thumb = highest(0..chains.len(), |at| -gap(hand, chains[at][0]));
    let Some(thumb) = thumb.filter(|_| (3..=5).contains(&chains.len())) else { return Vec::new() };
    // The thumb is on the side of the index finger, whatever the lengths of the others.
    let (base, wrist) = (survey.position(chains[thumb][1]), survey.position(hand));
    let thumb = chains.swap_remove(thumb);
    let along = chains.iter().map(|chain| survey.position(chain[0]) - wrist).sum::<glam::Vec3>();
    let side = (base - wrist).reject_from_normalized(along.normalize_or_zero());
    let place = |chain: &Vec<JointId>| survey.position(chain[0]).dot(side);
    chains.sort_by(|a, b| place(b).total_cmp(&place(a)));
    chains.insert(0, thumb);
    chains
}
