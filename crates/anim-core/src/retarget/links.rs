//! Which joints of the source each joint of the target follows.

use super::figure::Figure;
use crate::{JointId, Limb};

/// A joint turns as `from` does, blended towards `to` by `weight`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub from: JointId,
    pub to: JointId,
    pub weight: f32,
}

/// A link for each joint of the target's body; the others ride on their parents.
pub(super) fn link(source: &Figure, target: &Figure) -> Vec<Option<Link>> {
    let (from, to) = (&source.body, &target.body);
    let mut links = vec![None; target.skeleton.joint_count()];

    // The last joint of a spine follows the last of the other, so chests agree.
    let ((pelvis, spine), (own_pelvis, own_spine)) =
        (source.pelvis_and_spine(), target.pelvis_and_spine());
    let chest = spine.last().copied().unwrap_or(pelvis);
    spread(&mut links, pelvis, spine, own_spine);
    let with_head = |neck: &[JointId], head| [neck, &[head]].concat();
    spread(&mut links, chest, &with_head(&from.neck, from.head), &with_head(&to.neck, to.head));

    let mut pair = |from: Option<JointId>, to: Option<JointId>| {
        if let (Some(from), Some(to)) = (from, to) {
            links[to.index()] = Some(Link { from, to: from, weight: 0.0 });
        }
    };
    pair(Some(pelvis), Some(to.hips));
    pair(Some(pelvis), Some(own_pelvis));
    let parts = |l: &Limb| [l.shoulder, Some(l.upper), Some(l.lower), Some(l.end), l.toes];
    for (from, to) in from.arms.iter().zip(&to.arms).chain(from.legs.iter().zip(&to.legs)) {
        parts(from).into_iter().zip(parts(to)).for_each(|(from, to)| pair(from, to));
    }
    for (side, (from_arm, to_arm)) in from.arms.iter().zip(&to.arms).enumerate() {
        let (leading, following) =
            (from.fingers[side].as_flattened(), to.fingers[side].as_flattened());
        leading.iter().zip(following).for_each(|(&from, &to)| pair(from, to));
        // Without a wrist, each bone of the palm that hangs from the forearm is a hand.
        let skeleton = &target.skeleton;
        for knuckle in to.fingers[side].iter().filter_map(|finger| finger[0]) {
            let palm = skeleton.joint(knuckle).parent;
            let hangs = |&palm: &JointId| skeleton.joint(palm).parent == Some(to_arm.lower);
            pair(Some(from_arm.end), palm.filter(hangs));
        }
    }
    for (piece, host) in target.loose_pieces() {
        links[piece.index()] = links[piece.index()].or(links[host.index()]);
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
