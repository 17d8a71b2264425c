//! Longer or shorter steps at the same cadence.

use std::sync::Arc;

use anim_core::glam::{Affine3, Vec3};
use anim_core::{BonePose, JointId, Limb, Result, Rig, Skeleton, Stance, Transform, ensure, error};
use arrayvec::ArrayVec;

use crate::limits::MAX_LEGS;
use crate::{Target, TwoBone};

/// The share of its length that a leg is stretched to, unless the clip has it straighter.
const MAX_REACH: f32 = 0.99;

/// In leg lengths: the furthest that the body sinks to let a foot reach.
const MAX_DROP: f32 = 0.25;

/// In leg lengths: between these heights a foot stops pulling the body down, and falls short instead.
const AIRBORNE: [f32; 2] = [0.04, 0.2];

/// Scales how far the feet swing along the direction of travel, so that a clip made for one speed
/// keeps its feet planted at another. The body sinks where the legs would not reach.
#[derive(Clone, Debug)]
pub struct StrideWarp {
    skeleton: Arc<Skeleton>,
    /// The lowest joint that carries every leg.
    pelvis: JointId,
    legs: Box<[Leg]>,
}

#[derive(Clone, Debug)]
struct Leg {
    solver: TwoBone,
    /// The ball of the foot, which stays put for longer than the ankle.
    pivot: JointId,
    /// Of the ankle and the pivot, in the stance that the stride is scaled about.
    rest: [Vec3; 2],
}

impl StrideWarp {
    /// A warp for these legs, of which there is at least one.
    pub fn new(skeleton: &Arc<Skeleton>, legs: &[Limb]) -> Result<Self> {
        Self::standing(skeleton, legs, &Stance::rest(skeleton), &|limb| {
            TwoBone::new(skeleton, limb)
        })
    }

    /// A warp for a rig's own legs, about the places where a humanoid's feet stand.
    pub fn for_rig(rig: &Rig) -> Result<Self> {
        let skeleton = rig.skeleton();
        let stance = rig.humanoid().map_or_else(|_| Stance::rest(skeleton).into(), |b| b.stance);
        Self::standing(skeleton, &rig.legs(), &stance, &|limb| TwoBone::for_rig(rig, limb))
    }

    fn standing(
        skeleton: &Arc<Skeleton>,
        legs: &[Limb],
        stance: &Stance,
        solver: &dyn Fn(Limb) -> Result<TwoBone>,
    ) -> Result<Self> {
        let count = legs.len();
        ensure!(
            (1..=MAX_LEGS).contains(&count),
            InvalidArgument,
            "{count} legs; a stride needs 1 to {MAX_LEGS}"
        );
        let leg = |limb: &Limb| {
            let solver = solver(*limb)?;
            let pivot = skeleton.joint_at(limb.toes.unwrap_or(limb.end).index())?;
            let rest = [limb.end, pivot].map(|joint| stance.position(joint));
            Ok(Leg { solver, pivot, rest })
        };
        let solvers = legs.iter().map(leg).collect::<Result<_>>()?;
        let carries = |top: &JointId| {
            legs.iter().all(|leg| skeleton.subtree(*top).contains(&leg.upper.index()))
        };
        let pelvis = skeleton.ancestors(legs[0].upper).find(carries);
        let pelvis = pelvis
            .ok_or_else(|| error!(InvalidArgument, "no joint of {skeleton} carries every leg"))?;
        Ok(Self { skeleton: Arc::clone(skeleton), pelvis, legs: solvers })
    }

    /// The joint that it lowers.
    pub fn pelvis(&self) -> JointId {
        self.pelvis
    }

    /// Multiplies the stride along `direction`, in model space, by `scale`, from 0 to 4. The pose
    /// must be in place, its root motion taken out.
    pub fn apply(&self, pose: &mut BonePose, direction: Vec3, scale: f32) -> Result<()> {
        self.skeleton.check_same(pose.skeleton(), "the pose")?;
        ensure!(
            (0.0..=4.0).contains(&scale),
            InvalidArgument,
            "stride scale {scale} is outside 0 to 4"
        );
        let Some(direction) = direction.with_y(0.0).try_normalize().filter(|_| scale != 1.0) else {
            return Ok(());
        };
        let mut targets = ArrayVec::<Target, MAX_LEGS>::new();
        let mut drop = 0.0;
        for leg in &self.legs {
            let limb = leg.solver.limb();
            let (foot, pivot) =
                (pose.model_matrix(limb.end), pose.model_matrix(leg.pivot).translation);
            let shift = direction * ((pivot - leg.rest[1]).dot(direction) * (scale - 1.0));
            let rotation = Transform::from_matrix(&foot).rotation;
            targets.push(Target::new(foot.translation + shift).with_rotation(rotation));
            let needed = leg.drop(
                pose.model_matrix(limb.upper).translation,
                [foot.translation, pivot],
                shift,
            );
            drop = if needed > drop { needed } else { drop };
        }
        self.lower_pelvis(pose, drop);
        self.legs
            .iter()
            .zip(targets)
            .try_for_each(|(leg, target)| leg.solver.solve(pose, target).map(|_| ()))
    }

    fn lower_pelvis(&self, pose: &mut BonePose, drop: f32) {
        let parent = self.skeleton.joint(self.pelvis).parent;
        let above = parent.map_or(Affine3::IDENTITY, |parent| pose.model_matrix(parent));
        let lowered = pose.translation(self.pelvis) - above.matrix3.inverse() * (Vec3::Y * drop);
        if drop > 0.0 && lowered.is_finite() {
            pose.set_translation(self.pelvis, lowered);
        }
    }
}

impl Leg {
    /// How far the hip must sink for the ankle to reach its shifted place.
    fn drop(&self, hip: Vec3, [ankle, pivot]: [Vec3; 2], shift: Vec3) -> f32 {
        let length = self.solver.rest_length();
        let (reach, span) = (hip.distance(ankle).max(length * MAX_REACH), hip - (ankle + shift));
        let upright = (reach * reach - span.with_y(0.0).length_squared()).max(1e-12).sqrt();
        let lift = (ankle.y - self.rest[0].y).min(pivot.y - self.rest[1].y) / length;
        let bearing = ((AIRBORNE[1] - lift) / (AIRBORNE[1] - AIRBORNE[0])).clamp(0.0, 1.0);
        (span.y - upright).min(length * MAX_DROP) * bearing
    }
}
