//! Which joints are the hips, spine, head, arms and legs. Overrides come first, then names, then
//! the shape of the rest pose.

mod bone;
mod by_name;
mod by_shape;
mod label;
mod survey;

use glam::{Affine3, Vec3};

pub use self::bone::HumanBone;
use self::label::Part;
use self::survey::Survey;
use crate::{BonePose, JointId, Result, Skeleton, ensure, error};

/// Rest poses lean a little. An axis within about 20 degrees of a model axis becomes that axis.
const SNAP_COSINE: f32 = 0.94;

/// An arm or a leg. Twist joints may lie between the joints named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limb {
    /// An arm's collarbone, if it has one.
    pub shoulder: Option<JointId>,
    /// The upper arm or the thigh.
    pub upper: JointId,
    /// The forearm or the shin; below `upper`.
    pub lower: JointId,
    /// The hand or the foot. It is below `lower`, except on rigs that were animated with IK and
    /// keep their feet elsewhere in the hierarchy.
    pub end: JointId,
    /// The ball of a foot, if it has one.
    pub toes: Option<JointId>,
}

impl Limb {
    /// A limb with neither shoulder nor toes.
    pub fn new(upper: JointId, lower: JointId, end: JointId) -> Self {
        Self { shoulder: None, upper, lower, end, toes: None }
    }

    /// The legs of any creature: a humanoid's left and right, or else the paired chains that reach
    /// the ground in the rest pose. Empty if it has none.
    pub fn find_legs(skeleton: &Skeleton, overrides: &[(HumanBone, JointId)]) -> Vec<Self> {
        match Humanoid::with_overrides(skeleton, overrides) {
            Ok(humanoid) => humanoid.legs.into(),
            Err(_) => by_shape::legs(&Survey::new(skeleton)),
        }
    }
}

/// The directions of a body in model space, of unit length and at right angles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyAxes {
    /// From the hips to the head.
    pub up: Vec3,
    /// The way that it faces: `left × up`, or the opposite on a mirrored rig.
    pub forward: Vec3,
    /// From the right limbs to the left ones.
    pub left: Vec3,
}

/// The joints of a human body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Humanoid {
    /// The joint that carries both the legs and the spine.
    pub hips: JointId,
    /// The joints after the hips, up to the one that carries the arms and the neck. May be empty.
    pub spine: Vec<JointId>,
    /// The joints between the spine and the head. May be empty.
    pub neck: Vec<JointId>,
    /// The head.
    pub head: JointId,
    /// Left, then right.
    pub arms: [Limb; 2],
    /// Left, then right.
    pub legs: [Limb; 2],
    /// In the rest pose, snapped to the model's axes where they are close.
    pub axes: BodyAxes,
}

impl Humanoid {
    /// Finds the body, or says which part is missing. [`crate::Rig::humanoid`] also heeds the map
    /// in the rig's file.
    pub fn detect(skeleton: &Skeleton) -> Result<Self> {
        Self::with_overrides(skeleton, &[])
    }

    /// Takes the given joints for their roles, the last for a role given twice, and detects the rest.
    pub fn with_overrides(skeleton: &Skeleton, overrides: &[(HumanBone, JointId)]) -> Result<Self> {
        for (bone, joint) in overrides {
            skeleton.joint_at(joint.index()).map_err(|e| e.at(bone.name()))?;
        }
        let given = |bone| overrides.iter().rfind(|(role, _)| *role == bone).map(|(_, id)| *id);
        Self::assemble(&Survey::new(skeleton), &given)
            .map_err(|e| e.at(format_args!("{skeleton} is no humanoid")))
    }

    /// The joint that has a role, if any has. Of a longer spine, `Spine` is the first joint,
    /// `UpperChest` the last and `Chest` the middle one.
    pub fn joint(&self, bone: HumanBone) -> Option<JointId> {
        let count = self.spine.len();
        let arms = self.arms.map(|a| [a.shoulder, Some(a.upper), Some(a.lower), Some(a.end)]);
        let legs = self.legs.map(|l| [Some(l.upper), Some(l.lower), Some(l.end), l.toes]);
        match bone {
            HumanBone::Hips => Some(self.hips),
            HumanBone::Spine => self.spine.first().copied(),
            HumanBone::Chest => (count >= 2).then(|| self.spine[count / 2]),
            HumanBone::UpperChest => (count >= 3).then(|| self.spine[count - 1]),
            HumanBone::Neck => self.neck.first().copied(),
            HumanBone::Head => Some(self.head),
            _ => {
                let roles = HumanBone::ARMS.iter().chain(&HumanBone::LEGS).flatten();
                let mut pairs = roles.zip(arms.iter().chain(&legs).flatten());
                pairs.find(|(role, _)| **role == bone).and_then(|(_, joint)| *joint)
            }
        }
    }

    /// The body's directions in a pose of its skeleton, not snapped. Use it where the rest pose is
    /// no stance, as in BVH files whose bones all point one way.
    pub fn axes_in(&self, pose: &BonePose) -> BodyAxes {
        self.measure(|joint| pose.model_matrix(joint), |axis| axis)
    }

    fn assemble(survey: &Survey, given: &dyn Fn(HumanBone) -> Option<JointId>) -> Result<Self> {
        let missing = |part: &str, bone: HumanBone| {
            error!(NotFound, "found no {part}; give `{}` in the humanoid map", bone.name())
        };
        let standing = by_shape::legs(survey);
        let pair = <[Limb; 2]>::try_from(&standing[..]).ok();
        let pair = pair.map(|pair| by_shape::sort_sides(survey, pair));
        let leg = |side: usize| {
            let roles = HumanBone::LEGS[side];
            let named = by_name::leg(survey, side, roles.map(given));
            let leg =
                named.or(pair.map(|pair| pair[side])).ok_or_else(|| missing("leg", roles[2]))?;
            let [upper, lower, end, toes] = roles.map(given);
            checked(survey, Limb { toes: toes.or(leg.toes), ..leg }, [upper, lower, end])
        };
        let legs = [leg(0)?, leg(1)?];
        let arm = |side: usize| {
            let roles = HumanBone::ARMS[side];
            let named = by_name::arm(survey, side, roles.map(given));
            let arm = named.or_else(|| Some(by_shape::arms(survey, &legs)?[side]));
            let [shoulder, upper, lower, end] = roles.map(given);
            let arm = Limb { shoulder, ..arm.ok_or_else(|| missing("arm", roles[3]))? };
            checked(survey, arm, [upper, lower, end])
        };
        let mut arms = [arm(0)?, arm(1)?];

        let shoulders = survey.fork(arms[0].upper, arms[1].upper);
        let shoulders = shoulders.ok_or_else(|| error!(NotFound, "no joint carries both arms"))?;
        for arm in &mut arms {
            let path = survey.path(shoulders, arm.upper);
            arm.shoulder = arm.shoulder.or(path.first().copied().filter(|&top| top != arm.upper));
        }
        let head = given(HumanBone::Head)
            .or_else(|| survey.named(survey.descendants(shoulders), Part::Head, None))
            .or_else(|| by_shape::head(survey, shoulders, &arms))
            .ok_or_else(|| missing("head", HumanBone::Head))?;
        let hips = given(HumanBone::Hips).or_else(|| find_hips(survey, &legs, head));
        let hips = hips.ok_or_else(|| missing("joint above legs and head", HumanBone::Hips))?;

        let mut spine = survey.path(hips, head);
        let name = |joint: JointId| &survey.skeleton.joint(joint).name;
        let is_carried = spine.pop().is_some();
        ensure!(is_carried, BadData, "head {:?} is not below hips {:?}", name(head), name(hips));
        // A Biped hangs its collarbones from the neck.
        let is_neck = |&joint: &JointId| match given(HumanBone::Neck) {
            Some(neck) => joint == neck,
            None => survey.label(joint).part == Part::Neck || survey.is_below(joint, shoulders),
        };
        let neck = spine.split_off(spine.iter().position(is_neck).unwrap_or(spine.len()));
        if let Some(first) = spine.iter().position(|&joint| Some(joint) == given(HumanBone::Spine))
        {
            spine.drain(..first);
        }

        let trunk = (survey.position(head) - survey.position(hips)).normalize_or_zero();
        let is_animal = standing.len() >= 4 && trunk.y < 0.7 && given(HumanBone::Hips).is_none();
        ensure!(!is_animal, NotFound, "it stands on {} legs", standing.len());
        let axes = BodyAxes { up: Vec3::Y, forward: Vec3::Z, left: Vec3::X };
        let body = Self { hips, spine, neck, head, arms, legs, axes };
        Ok(Self {
            axes: body.measure(|joint| survey.skeleton.joint(joint).rest_model, snap),
            ..body
        })
    }

    fn measure(&self, model: impl Fn(JointId) -> Affine3, adjust: fn(Vec3) -> Vec3) -> BodyAxes {
        let between = |from, to| model(to).translation - model(from).translation;
        let up = adjust(between(self.hips, self.head).normalize_or(Vec3::Y));
        let across = between(self.legs[1].upper, self.legs[0].upper);
        let level =
            |v: Vec3| v.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        let left = level(adjust(level(across)));
        let forward = left.cross(up);

        // Toes tell a mirrored rig even where its matrices do not.
        let feet = self.legs.iter().filter_map(|leg| Some(between(leg.end, leg.toes?)));
        let ahead = feet.sum::<Vec3>().normalize_or_zero().dot(forward);
        let is_mirrored = match ahead.abs() > 0.3 {
            true => ahead < 0.0,
            false => model(self.hips).matrix3.determinant() < 0.0,
        };
        BodyAxes { up, forward: if is_mirrored { -forward } else { forward } + 0.0, left }
    }
}

/// The limb with its overrides, if they leave it a chain.
fn checked(survey: &Survey, limb: Limb, given: [Option<JointId>; 3]) -> Result<Limb> {
    let [upper, lower] = [given[0].unwrap_or(limb.upper), given[1].unwrap_or(limb.lower)];
    let end = given[2].unwrap_or(limb.end);
    let name = |joint: JointId| &survey.skeleton.joint(joint).name;
    ensure!(
        survey.is_below(lower, upper) && end != lower && !survey.is_below(lower, end),
        BadData,
        "{:?}, {:?} and {:?} are no limb: each must be below the one before",
        name(upper),
        name(lower),
        name(end)
    );
    Ok(Limb { upper, lower, end, ..limb })
}

/// Where legs and spine part or, since a Biped hangs its thighs from the first spine joint, the
/// joint just above that which is named as the hips.
fn find_hips(survey: &Survey, legs: &[Limb; 2], head: JointId) -> Option<JointId> {
    let thighs = survey.fork(legs[0].upper, legs[1].upper)?;
    let fork = if survey.is_below(head, thighs) { thighs } else { survey.fork(thighs, head)? };
    let mut near = [fork].into_iter().chain(survey.parent(fork));
    Some(near.find(|&joint| survey.label(joint).part == Part::Hips).unwrap_or(fork))
}

fn snap(axis: Vec3) -> Vec3 {
    let nearest = axis.map(|part| if part.abs() >= SNAP_COSINE { part.signum() } else { 0.0 });
    if nearest == Vec3::ZERO { axis } else { nearest }
}
