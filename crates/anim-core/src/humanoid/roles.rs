//! Gives joints their roles: first as they were given, then by name, then by shape.

use std::sync::Arc;

use glam::Vec3;

use super::by_name::Search;
use super::evidence::Evidence;
use super::label::Part;
use super::survey::Survey;
use super::{BodyAxes, HumanBone, Humanoid, Limb, Stance, by_name, by_shape, fingers};
use crate::{Error, JointId, Result, Skeleton, ensure, error};

/// A body that has yet to get its stance and axes, and whether its sides were named or given.
pub(super) fn assign(
    evidence: &Evidence,
    survey: &Survey,
    rest: &Arc<Stance>,
) -> Result<(Humanoid, bool)> {
    let (skeleton, given) = (survey.skeleton, |bone| evidence.given(bone));
    let standing = by_shape::legs(survey);
    let (mut arms, mut legs, has_sides) = limbs(evidence, survey, &standing)?;

    let shoulders = survey.fork(arms[0].upper, arms[1].upper);
    let shoulders = shoulders.ok_or_else(|| error!(NotFound, "no joint carries both arms"))?;
    for (arm, roles) in arms.iter_mut().zip(HumanBone::ARMS) {
        let top = survey.path(shoulders, arm.upper).first().copied();
        arm.shoulder = arm.shoulder.or(top.filter(|&top| top != arm.upper));
        arm.shoulder.take_if(|_| evidence.is_cleared(roles[0]));
    }
    for (leg, roles) in legs.iter_mut().zip(HumanBone::LEGS) {
        leg.toes.take_if(|_| evidence.is_cleared(roles[3]));
    }
    let head = given(HumanBone::Head)
        .or_else(|| survey.named(survey.descendants(shoulders), Part::Head, None))
        .or_else(|| rigify_head(survey, shoulders))
        .or_else(|| by_shape::head(survey, shoulders, &arms))
        .ok_or_else(|| missing("head", HumanBone::Head))?;
    let hips = given(HumanBone::Hips).or_else(|| find_hips(survey, &legs, head));
    let hips = hips.ok_or_else(|| missing("joint above legs and head", HumanBone::Hips))?;

    let trunk = (survey.position(head) - survey.position(hips)).normalize_or_zero();
    let is_animal = standing.len() >= 4 && trunk.y < 0.7 && given(HumanBone::Hips).is_none();
    ensure!(!is_animal, NotFound, "it stands on {} legs", standing.len());
    let mut body = Humanoid {
        hips,
        spine: Vec::new(),
        neck: Vec::new(),
        head,
        arms,
        legs,
        fingers: [0, 1].map(|side| fingers::find(evidence, survey, &arms[side], side)),
        axes: BodyAxes { up: Vec3::Y, forward: Vec3::Z, left: Vec3::X },
        stance: Arc::clone(rest),
        back: [None; 3],
    };
    divide_trunk(evidence, survey, shoulders, &mut body);
    drop_repeats(evidence, &mut body);
    body.check(skeleton).map(|()| (body, has_sides))
}

fn missing(part: &str, bone: HumanBone) -> Error {
    error!(NotFound, "found no {part}; give `{}` in the humanoid map", bone.name())
}

/// The arms, the legs, and whether anything told left from right.
fn limbs(
    evidence: &Evidence,
    survey: &Survey,
    standing: &[Limb],
) -> Result<([Limb; 2], [Limb; 2], bool)> {
    let (skeleton, given) = (survey.skeleton, |bone| evidence.given(bone));
    // A file may hold a control rig or a second character, so limbs are first sought near each other.
    let near = |known: Option<JointId>, side: usize, find: &dyn Fn(&Search) -> Option<Limb>| {
        let tops = known.into_iter().flat_map(|joint| skeleton.ancestors(joint).take(8));
        let ranges = tops.map(|top| skeleton.subtree(top)).chain(Some(0..skeleton.joint_count()));
        ranges.map(|among| Search { among, side }).find_map(|search| find(&search))
    };
    let named_leg = |known: Option<JointId>, side: usize| {
        let roles = HumanBone::LEGS[side].map(given);
        let found = near(known, side, &|search| by_name::leg(survey, search, roles))?;
        // Its foot may lie outside the part of the tree in which the leg was found.
        let known = [Some(found.upper), Some(found.lower), roles[2], roles[3]];
        by_name::leg(survey, &Search { among: 0..skeleton.joint_count(), side }, known)
    };
    let left = named_leg(given(HumanBone::Hips), 0);
    let named_legs = [left, named_leg(left.map(|leg| leg.upper), 1)];
    let pair = <[Limb; 2]>::try_from(standing).ok().map(|pair| by_shape::sort_sides(survey, pair));
    let mut legs = [0, 1].map(|side| named_legs[side].or(pair.map(|pair| pair[side])));
    let known = legs[0].map(|leg| leg.upper);
    let named_arms = [0, 1].map(|side| {
        near(known, side, &|search| by_name::arm(survey, search, HumanBone::ARMS[side].map(given)))
    });
    if let (Some(a), Some(b), [Some(c), Some(d)], [None, None]) =
        (legs[0], legs[1], named_arms, named_legs)
    {
        let span =
            |left: Limb, right: Limb| survey.position(left.upper) - survey.position(right.upper);
        if span(a, b).dot(span(c, d)) < 0.0 {
            legs.reverse();
        }
    }

    let leg = |side: usize| {
        let leg = legs[side].ok_or_else(|| missing("leg", HumanBone::LEGS[side][2]))?;
        let [upper, lower, end, toes] = HumanBone::LEGS[side].map(given);
        Ok(overruled(Limb { toes: toes.or(leg.toes), ..leg }, [upper, lower, end]))
    };
    let legs = [leg(0)?, leg(1)?];
    let arm = |side: usize| {
        let arm = named_arms[side].or_else(|| Some(by_shape::arms(survey, &legs)?[side]));
        let arm = arm.ok_or_else(|| missing("arm", HumanBone::ARMS[side][3]))?;
        let [shoulder, upper, lower, end] = HumanBone::ARMS[side].map(given);
        Ok(overruled(Limb { shoulder, ..arm }, [upper, lower, end]))
    };
    let has_sides = named_legs.iter().chain(&named_arms).any(Option::is_some)
        || survey.label(legs[0].upper).side.is_some();
    Ok(([arm(0)?, arm(1)?], legs, has_sides))
}

fn overruled(limb: Limb, [upper, lower, end]: [Option<JointId>; 3]) -> Limb {
    let [upper, lower] = [upper.unwrap_or(limb.upper), lower.unwrap_or(limb.lower)];
    Limb { upper, lower, end: end.unwrap_or(limb.end), ..limb }
}

/// Rigify's head is the seventh bone of its spine. Of its copies, the one nearest to the arms counts.
fn rigify_head(survey: &Survey, shoulders: JointId) -> Option<JointId> {
    let skeleton = survey.skeleton;
    let is_named = |joint: JointId, end: &str| {
        let name = skeleton.joint(joint).name.as_str();
        name.strip_prefix("DEF-").or(name.strip_prefix("ORG-")).unwrap_or(name) == end
    };
    let is_last = |&joint: &JointId| {
        is_named(joint, "spine.006") && !skeleton.children(joint).any(|j| is_named(j, "spine.007"))
    };
    let mut tops = [shoulders].into_iter().chain(skeleton.ancestors(shoulders)).take(4);
    tops.find_map(|top| survey.descendants(top).find(is_last))
}

/// Where legs and spine part or, since a Biped hangs its thighs from the first spine joint, the
/// joint just above that which is named as the hips.
fn find_hips(survey: &Survey, legs: &[Limb; 2], head: JointId) -> Option<JointId> {
    let thighs = survey.fork(legs[0].upper, legs[1].upper)?;
    let fork = if survey.is_below(head, thighs) { thighs } else { survey.fork(thighs, head)? };
    let mut near = [fork].into_iter().chain(survey.parent(fork));
    let is_hips = |&joint: &JointId| {
        let label = survey.label(joint);
        label.part == Part::Hips && (joint == fork || !label.is_auxiliary)
    };
    Some(near.find(is_hips).unwrap_or(fork))
}

/// Shares the joints between the hips and the head out to the spine and the neck.
fn divide_trunk(evidence: &Evidence, survey: &Survey, shoulders: JointId, body: &mut Humanoid) {
    let mut spine = survey.path(body.hips, body.head);
    spine.pop();
    spine.retain(|&joint| body.arms.iter().all(|arm| arm.shoulder != Some(joint)));
    let roles = [HumanBone::Spine, HumanBone::Chest, HumanBone::UpperChest];
    let place = |bone| spine.iter().position(|&joint| Some(joint) == evidence.given(bone));
    let places = roles.map(place);
    // The neck starts past the arms: in the tree or, if they hang from the hips, along the trunk.
    let top = if survey.is_below(body.head, shoulders) {
        None
    } else {
        survey.fork(shoulders, body.head)
    };
    let (top, head) = (top.unwrap_or(shoulders), survey.position(body.head));
    let arms = survey.position(body.arms[0].upper).midpoint(survey.position(body.arms[1].upper));
    let is_past_arms = |joint: JointId| match top == body.hips {
        true => (survey.position(joint) - arms).dot(head - survey.position(top)) > 0.0,
        false => survey.is_below(joint, top),
    };
    // A Biped hangs its collarbones from the neck.
    let is_neck = |&joint: &JointId| survey.label(joint).part == Part::Neck || is_past_arms(joint);
    let past_given = places.iter().flatten().max().map_or(0, |last| last + 1);
    let guess = spine.iter().position(is_neck).map(|first| first.max(past_given));
    let first_neck = place(HumanBone::Neck).or(guess).unwrap_or(spine.len());
    let given = places.map(|place| place.filter(|&at| at < first_neck).map(|at| spine[at]));
    body.neck = spine.split_off(first_neck);
    spine.drain(..places[0].filter(|&at| at < first_neck).unwrap_or(0));
    if evidence.is_cleared(HumanBone::Neck) {
        body.neck.clear();
    }

    let count = spine.len();
    let usual = [(1, 0), (2, count / 2), (3, count.saturating_sub(1))];
    for (role, (least, at)) in usual.into_iter().enumerate() {
        // A guess keeps its order among the joints that were given.
        let fits = |joint: &JointId| {
            given[..role].iter().flatten().all(|other| other < joint)
                && given[role..].iter().flatten().all(|other| other > joint)
        };
        body.back[role] = given[role].or((count >= least).then(|| spine[at]).filter(fits));
    }
    for (role, back) in roles.into_iter().zip(&mut body.back) {
        if let Some(joint) = back.take_if(|_| evidence.is_cleared(role)) {
            spine.retain(|&other| other != joint);
        }
    }
    body.spine = spine;
}

/// Takes a role that a body can do without from a joint that has another, given ones last.
fn drop_repeats(evidence: &Evidence, body: &mut Humanoid) {
    let required = HumanBone::ALL.iter().filter(|bone| bone.is_required());
    let mut taken: Vec<JointId> = required.filter_map(|&bone| body.joint(bone)).collect();
    taken.extend(body.spine.iter().chain(&body.neck));
    if body.back[2] == body.back[1] {
        body.back[2] = None;
    }
    if body.back[1] == body.back[0] {
        body.back[1] = None;
    }
    let shoulders =
        body.arms.iter_mut().map(|arm| &mut arm.shoulder).zip(HumanBone::ARMS.map(|r| r[0]));
    let toes = body.legs.iter_mut().map(|leg| &mut leg.toes).zip(HumanBone::LEGS.map(|r| r[3]));
    let fingers = body.fingers.as_flattened_mut().as_flattened_mut().iter_mut();
    let fingers =
        fingers.zip(HumanBone::ALL[HumanBone::LeftThumbMetacarpal as usize..].iter().copied());
    let mut optional: Vec<_> = shoulders.chain(toes).chain(fingers).collect();
    optional.sort_by_key(|(_, bone)| evidence.given(*bone).is_none());
    for (joint, _) in optional {
        joint.take_if(|joint| taken.contains(joint));
        taken.extend(*joint);
    }
}

impl Humanoid {
    /// An error unless its limbs are four chains apart from each other, and no joint has two roles.
    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let name = |joint: JointId| &skeleton.joint(joint).name;
        let carries = |top: JointId, joint: JointId| skeleton.subtree(top).contains(&joint.index());
        for Limb { upper, lower, end, .. } in self.limbs() {
            ensure!(
                upper != lower && carries(upper, lower) && !carries(end, lower),
                BadData,
                "{:?}, {:?} and {:?} are no limb: each must be below the one before",
                name(upper),
                name(lower),
                name(end)
            );
        }
        let roles: Vec<_> =
            HumanBone::ALL.iter().filter_map(|&b| Some((b, self.joint(b)?))).collect();
        for (index, (bone, joint)) in roles.iter().enumerate() {
            if let Some((other, _)) = roles[..index].iter().find(|(_, other)| other == joint) {
                let (joint, first, second) = (name(*joint), other.name(), bone.name());
                return Err(error!(BadData, "{joint:?} cannot be both `{first}` and `{second}`"));
            }
        }
        for limb in self.limbs() {
            let others = self.limbs().into_iter().filter(|other| *other != limb).map(|l| l.upper);
            let mut parts = others.chain([self.head, self.hips]);
            if let Some(part) = parts.find(|&part| carries(limb.upper, part)) {
                let (top, part) = (name(limb.upper), name(part));
                return Err(error!(BadData, "{top:?} is no limb: it carries {part:?}"));
            }
        }
        let (head, hips) = (name(self.head), name(self.hips));
        ensure!(carries(self.hips, self.head), BadData, "head {head:?} is not below hips {hips:?}");
        Ok(())
    }
}
