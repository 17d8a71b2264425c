//! Which joints of the source each joint of the target follows.

use super::stance::Stance;
use crate::{JointId, Limb, Skeleton};

/// The words that name each finger.
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];

/// Motion capture often has a stub or two per hand, with noise for keys. A real finger has more.
const LEAST_FINGER_JOINTS: usize = 3;

/// A joint turns as `from` does, blended towards `to` by `weight`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub from: JointId,
    pub to: JointId,
    pub weight: f32,
}

/// A link for each joint of the target's body; the others ride on their parents.
pub(super) fn link(source: &Stance, target: &Stance) -> Vec<Option<Link>> {
    let (from, to) = (&source.body, &target.body);
    let mut links = vec![None; target.skeleton.joint_count()];

    // The last joint of a spine follows the last of the other, so chests agree.
    let chest = from.spine.last().copied().unwrap_or(from.hips);
    spread(&mut links, from.hips, &from.spine, &to.spine);
    let with_head = |neck: &[JointId], head| [neck, &[head]].concat();
    spread(&mut links, chest, &with_head(&from.neck, from.head), &with_head(&to.neck, to.head));

    let mut pair = |from: Option<JointId>, to: Option<JointId>| {
        if let (Some(from), Some(to)) = (from, to) {
            links[to.index()] = Some(Link { from, to: from, weight: 0.0 });
        }
    };
    pair(Some(from.hips), Some(to.hips));
    let parts = |l: &Limb| [l.shoulder, Some(l.upper), Some(l.lower), Some(l.end), l.toes];
    for (from, to) in from.arms.iter().zip(&to.arms).chain(from.legs.iter().zip(&to.legs)) {
        parts(from).into_iter().zip(parts(to)).for_each(|(from, to)| pair(from, to));
    }
    for (from, to) in from.arms.iter().zip(&to.arms) {
        for words in FINGERS {
            let leading = finger(&source.skeleton, from.end, words);
            let following = finger(&target.skeleton, to.end, words);
            if leading.len() >= LEAST_FINGER_JOINTS {
                leading
                    .into_iter()
                    .zip(following)
                    .for_each(|(from, to)| pair(Some(from), Some(to)));
            }
        }
    }
    links
}

/// Spreads the bend of one chain, which starts after `base`, evenly over another.
fn spread(links: &mut [Option<Link>], base: JointId, source: &[JointId], target: &[JointId]) {
    let at = |place: usize| if place == 0 { base } else { source[place - 1] };
    for (index, joint) in target.iter().enumerate() {
        let place = (index + 1) * source.len();
        let (whole, part) = (place / target.len(), place % target.len());
        let (from, to) = (at(whole), at(whole + usize::from(part > 0)));
        links[joint.index()] = Some(Link { from, to, weight: part as f32 / target.len() as f32 });
    }
}

/// The joints below a hand whose names hold one of the words, from the knuckle out.
fn finger(skeleton: &Skeleton, hand: JointId, words: &[&str]) -> Vec<JointId> {
    let is_named = |joint: &JointId| {
        let name = skeleton.joint(*joint).name.to_ascii_lowercase();
        // A thumb has no knuckle above its metacarpal; in other fingers that bone is the palm.
        let is_palm = words != FINGERS[0] && (name.contains("metacarpal") || name.contains("palm"));
        words.iter().any(|word| name.contains(word)) && !is_palm
    };
    skeleton.subtree(hand).skip(1).map(JointId::new).filter(is_named).collect()
}
