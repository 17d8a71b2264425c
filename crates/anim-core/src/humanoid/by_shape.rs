//! Limbs from a pose alone, for a rig that stands upright along Y.

use glam::Vec3;

use super::Limb;
use super::survey::{Survey, highest};
use crate::JointId;

/// A foot is within this share of the rig's height from its lowest joint.
const GROUND_BAND: f32 = 0.15;
/// A leg is at least this share of the rig's height long; shorter branches are toes.
const SHORTEST_LEG: f32 = 0.2;
/// More chains than this reach the ground only in something that is no creature.
const MOST_LEGS: usize = 64;
/// What lies further from the chest is a hat, a horn or an antenna.
const MOST_NECK_JOINTS: usize = 3;

/// The chains that come down to the ground and have a twin, in the order of the skeleton.
pub(super) fn legs(survey: &Survey) -> Vec<Limb> {
    let is_body = |&joint: &JointId| survey.is_flesh(joint);
    let body = survey.skeleton.joint_ids().filter(is_body);
    let is_tip = |&joint: &JointId| !survey.skeleton.children(joint).any(|child| is_body(&child));
    let tips = body.clone().filter(is_tip).filter(|&tip| survey.skeleton.joint(tip).depth >= 3);
    let height = |joint: JointId| survey.position(joint).y;
    let Some((low, high)) = highest(tips.clone(), |j| -height(j)).zip(highest(body, height)) else {
        return Vec::new();
    };
    let (ground, size) = (height(low), height(high) - height(low));

    let reaches = reaches(survey);
    let mut legs: Vec<Limb> = Vec::new();
    let low = tips.filter(|&tip| height(tip) - ground <= GROUND_BAND * size);
    let mut low: Vec<JointId> = low.take(8 * MOST_LEGS).collect();
    // Toes go before the twist joint of their shin. Toes that are about level keep their order.
    low.sort_by_key(|&tip| ((height(tip) - ground) / (0.03 * size)) as u32);
    for tip in low {
        let chain = branch(survey, &reaches, tip, SHORTEST_LEG * size);
        let is_new = |leg: &Limb| {
            legs.iter().all(|known| !survey.is_below(tip, known.upper))
                && height(leg.upper).max(height(leg.lower)) - ground >= SHORTEST_LEG * size
        };
        let found = sprawling_leg(survey, &chain, ground).or_else(|| leg(survey, &chain, ground));
        legs.extend(found.filter(is_new));
    }
    legs.sort_by_key(|leg| leg.upper);
    let length = |leg: &Limb| survey.position(leg.upper).distance(survey.position(leg.end));
    let has_twin = |leg: &&Limb| {
        legs.iter().any(|other| other != *leg && (length(other) / length(leg) - 1.0).abs() < 0.1)
    };
    legs.iter().filter(has_twin).take(MOST_LEGS).copied().collect()
}

/// The left and right of exactly two legs: by name, else as if the body faced +Z or, side on, +X.
pub(super) fn sort_sides(survey: &Survey, [a, b]: [Limb; 2]) -> [Limb; 2] {
    let across = survey.position(a.upper) - survey.position(b.upper);
    let is_left = across.dot(Vec3::new(1.0, 0.0, -0.5)) >= 0.0;
    if survey.label(a.upper).side.map_or(is_left, |side| side == 0) { [a, b] } else { [b, a] }
}

/// The two chains, above the legs, that reach furthest to the left and to the right.
pub(super) fn arms(survey: &Survey, legs: &[Limb; 2]) -> Option<[Limb; 2]> {
    let left = survey.position(legs[0].upper) - survey.position(legs[1].upper);
    let free = survey.skeleton.joint_ids().filter(|&joint| {
        survey.is_flesh(joint)
            && legs.iter().all(|leg| joint != leg.upper && !survey.is_below(joint, leg.upper))
    });
    // Depth settles a tie, so that arms which hang straight down are followed to their ends.
    let tip =
        |side: f32| highest(free.clone().rev(), |joint| side * survey.position(joint).dot(left));
    let tips = [tip(1.0)?, tip(-1.0)?];
    let chest = survey.fork(tips[0], tips[1])?;
    let [left, right] = tips.map(|tip| arm(survey, &survey.path(chest, tip)));
    Some([left?, right?])
}

/// On the way from the chest to the highest joint outside the arms: the first joint that forks, as
/// to eyes and a jaw, or else the last but for a crown, which ends the longest bone.
pub(super) fn head(survey: &Survey, chest: JointId, arms: &[Limb; 2]) -> Option<JointId> {
    let in_arm = |joint: JointId| {
        let top = |arm: &Limb| arm.shoulder.unwrap_or(arm.upper);
        arms.iter().any(|arm| joint == top(arm) || survey.is_below(joint, top(arm)))
    };
    let free = survey.descendants(chest).filter(|&j| !in_arm(j) && survey.is_flesh(j));
    let path = survey.path(chest, highest(free, |joint| survey.position(joint).y)?);
    let forks = |joint: &&JointId| survey.skeleton.children(**joint).nth(1).is_some();
    let bone = |at: usize| survey.position(path[at]).distance(survey.position(path[at - 1]));
    let last = path.len() - 1;
    let has_crown = last >= 2 && bone(last) > 1.4 * bone(last - 1);
    let by_length = &path[(last - usize::from(has_crown)).min(MOST_NECK_JOINTS)];
    Some(*path.iter().take(MOST_NECK_JOINTS + 1).find(forks).unwrap_or(by_length))
}

/// For each joint, the longest way from its parent through it to a leaf.
fn reaches(survey: &Survey) -> Vec<f32> {
    let mut reaches = vec![0.0_f32; survey.skeleton.joint_count()];
    for joint in survey.skeleton.joint_ids().rev() {
        if let Some(parent) = survey.parent(joint) {
            reaches[joint.index()] += survey.position(joint).distance(survey.position(parent));
            reaches[parent.index()] = reaches[parent.index()].max(reaches[joint.index()]);
        }
    }
    reaches
}

/// The chain that ends at `tip`, from where it leaves a joint that has another long branch.
fn branch(survey: &Survey, reaches: &[f32], tip: JointId, shortest: f32) -> Vec<JointId> {
    let mut chain = vec![tip];
    for parent in survey.skeleton.ancestors(tip).take(32) {
        let top = chain[chain.len() - 1];
        let own = reaches[top.index()];
        let is_rival = |other: JointId| other != top && reaches[other.index()] > 0.6 * own;
        if chain.len() >= 3 && own > shortest && survey.skeleton.children(parent).any(is_rival) {
            break;
        }
        chain.push(parent);
    }
    chain.reverse();
    chain
}

/// A leg that goes out from the body before it comes down, as a spider's or a lizard's does. Its
/// knee is the joint furthest from the line between its ends, and other joints ride on its bones.
fn sprawling_leg(survey: &Survey, chain: &[JointId], ground: f32) -> Option<Limb> {
    let at = |index: usize| survey.position(chain[index]);
    let bones = 1..chain.len();
    let length: f32 = bones.clone().map(|end| at(end).distance(at(end - 1))).sum();
    // A short first bone only joins the leg to the body, and what lies on the ground is the foot.
    let top = bones.clone().find(|&end| at(end).distance(at(0)) > 0.18 * length)? - 1;
    let end = (top + 2..chain.len()).find(|&end| at(end).y - ground < 0.1 * length)?;
    let line = (at(end) - at(top)).try_normalize()?;
    let bulge = |knee: usize| (at(knee) - at(top)).reject_from_normalized(line).y;
    let knee = highest(top + 1..end, bulge)?;
    let (thigh, shin) = (at(knee) - at(top), at(end) - at(knee));
    let is_sprawling = thigh.y > -0.4 * thigh.length()
        && shin.y < -0.3 * shin.length()
        && (at(end) - at(top)).with_y(0.0).length() > 0.4 * (thigh.length() + shin.length())
        && at(top).y - ground > 0.05 * length;
    // A bone that leads from the spine to an upright leg is no thigh.
    let stands = leg(survey, chain, ground).is_some() && thigh.y < 0.1 * thigh.length();
    let toes = chain.get(end + 1).copied();
    (is_sprawling && !stands)
        .then(|| Limb { toes, ..Limb::new(chain[top], chain[knee], chain[end]) })
}

/// The two neighbouring bones that come down the most.
fn leg(survey: &Survey, chain: &[JointId], ground: f32) -> Option<Limb> {
    let bone = |at: usize| survey.position(chain[at]) - survey.position(chain[at + 1]);
    let top = highest(0..chain.len().saturating_sub(2), |at| bone(at).y.min(bone(at + 1).y))?;
    let span = bone(top) + bone(top + 1);
    if bone(top).y.min(bone(top + 1).y) <= 0.0 || span.y < 0.6 * span.length() {
        return None;
    }
    // An animal walks on its toes: its hock is high, and the foot is a steep bone further down.
    let height = |at: usize| survey.position(chain[at]).y - ground;
    let mut end = top + 2;
    while end + 1 < chain.len()
        && height(end) > 0.25 * height(top)
        && bone(end).y > 0.8 * bone(end).length()
    {
        end += 1;
    }
    let toes = chain.get(end + 1).copied();
    Some(Limb { toes, ..Limb::new(chain[top], chain[top + 1], chain[end]) })
}

/// The last two neighbouring bones that are both long: a collarbone can be as long as a forearm.
fn arm(survey: &Survey, chain: &[JointId]) -> Option<Limb> {
    let bone = |at: usize| survey.position(chain[at]).distance(survey.position(chain[at + 1]));
    let shorter = |at: usize| bone(at).min(bone(at + 1));
    let mut starts = 0..chain.len().saturating_sub(2);
    let best = shorter(highest(starts.clone(), shorter)?);
    let top = starts.rfind(|&at| shorter(at) > 0.65 * best)?;
    Some(Limb::new(chain[top], chain[top + 1], chain[top + 2]))
}
