//! Limbs from the names of their joints, and from the host's overrides.

use std::ops::Range;

use super::Limb;
use super::label::Part;
use super::survey::{Survey, highest};
use crate::JointId;

/// Where to look for a limb: the indices of some joints, and 0 for left or 1 for right.
pub(super) struct Search {
    pub among: Range<usize>,
    pub side: usize,
}

impl Search {
    fn joints(&self) -> impl Iterator<Item = JointId> + Clone + use<> {
        self.among.clone().map(JointId::new)
    }
}

/// The leg of one side. `given` holds the overrides: upper leg, lower leg, foot, toes.
pub(super) fn leg(survey: &Survey, search: &Search, given: [Option<JointId>; 4]) -> Option<Limb> {
    let side = search.side;
    let [upper, lower, end, toes] = given;
    let parts = [Part::UpperLeg, Part::LowerLeg];
    let any_foot = || survey.named(search.joints(), Part::Foot, Some(side));
    let [upper, lower] = long_bones(survey, search, parts, [upper, lower, end], any_foot())?;
    // A rig that was animated with IK may keep its feet beside its legs, not under them.
    let end = end
        .or_else(|| survey.named(survey.descendants(lower), Part::Foot, Some(side)))
        .or_else(|| any_foot().filter(|&foot| foot != lower && !survey.is_below(lower, foot)))
        .or_else(|| continuation(survey, upper, lower))?;
    let toes = toes
        .or_else(|| survey.named(survey.descendants(end), Part::Toes, Some(side)))
        .or_else(|| unnamed_toes(survey, end));
    Some(Limb { toes, ..Limb::new(upper, lower, end) })
}

/// A foot's only child, if it is a bone and not the foot's end: it has an end of its own, or a side.
fn unnamed_toes(survey: &Survey, foot: JointId) -> Option<JointId> {
    let only = |joint: JointId| {
        let mut children = survey.skeleton.children(joint);
        children.next().filter(|_| children.next().is_none())
    };
    let is_bone = |toes: JointId| {
        let label = survey.label(toes);
        let is_named = label.side.is_some() && label.part != Part::Unknown;
        let is_apart = survey.position(toes) != survey.position(foot);
        !label.is_auxiliary && is_apart && (only(toes).is_some() || is_named)
    };
    only(foot).filter(|&toes| is_bone(toes))
}

/// The arm of one side. `given` holds the overrides: shoulder, upper arm, lower arm, hand.
pub(super) fn arm(survey: &Survey, search: &Search, given: [Option<JointId>; 4]) -> Option<Limb> {
    let side = search.side;
    let [shoulder, upper, lower, end] = given;
    let hand = |under: Option<JointId>| {
        let all = search.joints();
        let among = all.filter(move |&joint| under.is_none_or(|top| survey.is_below(joint, top)));
        [Part::Hand, Part::Wrist].iter().find_map(|&p| survey.named(among.clone(), p, Some(side)))
    };
    let parts = [Part::UpperArm, Part::LowerArm];
    let [upper, lower] = long_bones(survey, search, parts, [upper, lower, end], hand(None))?;
    let end = end.or_else(|| hand(Some(lower))).or_else(|| continuation(survey, upper, lower))?;
    Some(Limb { shoulder, ..Limb::new(upper, lower, end) })
}

/// The upper and lower joint. Where they have no telling name, as Mixamo's `LeftArm` and `LeftLeg`
/// have not, each is the parent of the next.
fn long_bones(
    survey: &Survey,
    search: &Search,
    [upper_part, lower_part]: [Part; 2],
    [upper, lower, end]: [Option<JointId>; 3],
    named_end: Option<JointId>,
) -> Option<[JointId; 2]> {
    let side = search.side;
    let above = |joint: JointId| {
        survey.skeleton.ancestors(joint).find(|&above| !survey.label(above).is_auxiliary)
    };
    let fits = |&joint: &JointId| {
        upper.is_none_or(|upper| survey.is_below(joint, upper))
            && end.is_none_or(|end| survey.is_below(end, joint))
    };
    let lower = lower
        .or_else(|| survey.named(search.joints().filter(fits), lower_part, Some(side)))
        .or_else(|| above(end.or(named_end)?))?;
    let upper = upper
        .or_else(|| survey.named(survey.skeleton.ancestors(lower), upper_part, Some(side)))
        .or_else(|| above(lower))?;
    Some([upper, lower])
}

/// The child of `lower` that best carries the limb on, for a rig whose fingers hang from its forearm.
fn continuation(survey: &Survey, upper: JointId, lower: JointId) -> Option<JointId> {
    let children = survey.skeleton.children(lower);
    let carries = |child: JointId| survey.skeleton.subtree(child).len() > 1;
    let any_carries = children.clone().any(carries);
    let candidates = children.filter(|&child| carries(child) || !any_carries);
    highest(candidates, |child| survey.position(child).distance(survey.position(upper)))
}
