//! A ragdoll for any humanoid, sized by its bones and by its meshes.

use anim_core::portable::{Portable, PortableQuat, rotation_arc};
use anim_core::{Humanoid, JointId, Limb, Result, Rig, Skeleton, Transform};
use glam::{Mat3, Quat, Vec3};

use super::compile::{SOLE_CLEARANCE, bone_name, check_scale, stance};
use super::definition::VERSION;
use super::fit::{self, Surface};
use super::{BodyDefinition, JointDefinition, RagdollDefinition, Shape};
use crate::Frame;
use crate::frame::{horizontal, unscaled};

/// From ankle to hip plus from pelvis to head, in metres, on the 82 kg body of the table below.
const HUMAN_LENGTH: f32 = 1.48;
const THINNEST_FOOT: f32 = 0.06;
/// Iterative solvers converge badly on bodies that turn much more easily than they swing, so each
/// inertia is this many times the shape's largest. Legs, being long, need less.
pub(super) const INERTIA_FACTOR: f32 = 3.0;
const LEG_INERTIA_FACTOR: f32 = 1.7;

/// A body of a strong athlete, since game clips move like one: kg, N·m, and limits in degrees.
#[derive(Clone, Copy)]
struct Part {
    mass: f32,
    torque: f32,
    /// From straight: backwards, and in the direction that the joint folds.
    flexion: (f32, f32),
    twist: f32,
    side: f32,
    min_strength: f32,
}

const fn part(
    mass: f32,
    torque: f32,
    flexion: (f32, f32),
    twist: f32,
    side: f32,
    min_strength: f32,
) -> Part {
    Part { mass, torque, flexion, twist, side, min_strength }
}

const HIPS: Part = part(15.0, 1000.0, (0.0, 0.0), 0.0, 0.0, 0.25);
const SPINE: Part = part(10.0, 400.0, (-25.0, 45.0), 30.0, 25.0, 0.15);
const CHEST: Part = part(13.0, 350.0, (-25.0, 45.0), 30.0, 25.0, 0.15);
const HEAD: Part = part(5.0, 45.0, (-55.0, 55.0), 70.0, 40.0, 0.05);
const UPPER_ARM: Part = part(2.2, 90.0, (-95.0, 95.0), 80.0, 90.0, 0.0);
const LOWER_ARM: Part = part(1.4, 55.0, (-5.0, 145.0), 45.0, 25.0, 0.0);
const HAND: Part = part(0.6, 12.0, (-55.0, 55.0), 60.0, 55.0, 0.0);
const UPPER_LEG: Part = part(10.0, 280.0, (-30.0, 120.0), 40.0, 45.0, 0.15);
const LOWER_LEG: Part = part(4.0, 220.0, (-5.0, 145.0), 15.0, 10.0, 0.15);
const FOOT: Part = part(1.3, 90.0, (-50.0, 35.0), 30.0, 25.0, 0.15);
const ANCHOR_FORCE: f32 = 3500.0;
/// The caps of an ordinary person, by the end of a body's name: in N·m, and for the anchor in N.
const HUMAN_TORQUES: [(&str, Part, f32); 9] = [
    ("spine", SPINE, 150.0),
    ("chest", CHEST, 150.0),
    ("head", HEAD, 30.0),
    ("upper_arm", UPPER_ARM, 60.0),
    ("lower_arm", LOWER_ARM, 40.0),
    ("hand", HAND, 10.0),
    ("upper_leg", UPPER_LEG, 200.0),
    ("lower_leg", LOWER_LEG, 150.0),
    ("foot", FOOT, 60.0),
];
const HUMAN_ANCHOR_TORQUE: f32 = 400.0;
const HUMAN_ANCHOR_FORCE: f32 = 2500.0;
/// A mesh makes a shape at least and at most this many times as large as the bones would.
const FIT_RANGE: (f32, f32) = (0.5, 5.0);

impl RagdollDefinition {
    /// The ragdoll of a rig's humanoid, with a human's limits: 16 bodies, or fewer on a spine of
    /// fewer than two joints. `scale` is the characters' scale in the world, usually 1.
    pub fn humanoid(rig: &Rig, scale: f32) -> Result<Self> {
        check_scale(scale)?;
        let human = rig.humanoid()?;
        let mut builder = Builder::new(rig, &human, scale, None)?;
        if !builder.stands(&human) && !rig.clips().is_empty() {
            builder = Builder::new(rig, &human, scale, Some("#0".into()))?;
        }
        builder.trunk(&human);
        for (index, side) in ["left", "right"].into_iter().enumerate() {
            builder.arm(side, &human.arms[index], &human.arms[1 - index]);
        }
        builder.leg("left", &human.legs[0]);
        builder.leg("right", &human.legs[1]);
        Ok(builder.finish())
    }

    /// [`Self::humanoid`] for a rig that has a human's body, and [`Self::creature`] for any other.
    pub fn detect(rig: &Rig, scale: f32) -> Result<Self> {
        let (_, joints) = stance(rig, None, 1.0)?;
        let at = |joint: JointId| joints[joint.index()].translation;
        // A four-legged animal has the same joints, but its trunk lies across its legs.
        let is_upright = |human: &Humanoid| {
            let chest = at(human.arms[0].upper).midpoint(at(human.arms[1].upper));
            let [hip, foot] = [human.legs[0].upper, human.legs[0].end].map(at);
            (chest - hip).normalize_or_zero().dot((hip - foot).normalize_or_zero()) > 0.45
        };
        match rig.humanoid() {
            Ok(human) if is_upright(&human) => Self::humanoid(rig, scale),
            // Roles that were given by hand are meant, so a fault in them is reported.
            _ if !rig.humanoid_overrides().is_empty() => Self::humanoid(rig, scale),
            _ => Self::creature(rig, scale),
        }
    }

    /// [`Self::detect`], widened to fit all of the rig's clips.
    pub fn fitted(rig: &Rig, scale: f32) -> Result<Self> {
        let mut definition = Self::detect(rig, scale)?;
        definition.widen_to_fit(rig, rig.clips().iter().map(|clip| &**clip))?;
        Ok(definition)
    }

    /// Turns the torque caps of [`Self::humanoid`], which are an athlete's, into those of an
    /// ordinary person of the same size. Bodies with other names keep theirs.
    #[must_use]
    pub fn with_human_torques(mut self) -> Self {
        for body in &mut self.bodies {
            let known = HUMAN_TORQUES.iter().find(|(name, ..)| body.name.ends_with(name));
            if let (Some(joint), Some((_, part, torque))) = (&mut body.joint, known) {
                joint.torque *= torque / part.torque;
            }
        }
        self.anchor_torque *= HUMAN_ANCHOR_TORQUE / HIPS.torque;
        self.anchor_force *= HUMAN_ANCHOR_FORCE / ANCHOR_FORCE;
        self
    }
}

/// A body in model space.
struct BodyDraft {
    name: String,
    bone: JointId,
    part: Part,
    shape: Shape,
    shape_frame: Frame,
    /// The joint's axes on this body, and where they are when the joint is straight.
    axes: Quat,
    straight: Quat,
}

struct Builder<'a> {
    skeleton: &'a Skeleton,
    joints: Vec<Transform>,
    /// The rig's size over a human's.
    size: f32,
    forward: Vec3,
    bones: Vec<JointId>,
    surface: Surface,
    definition: RagdollDefinition,
}

impl<'a> Builder<'a> {
    fn new(rig: &'a Rig, human: &Humanoid, scale: f32, clip: Option<String>) -> Result<Self> {
        let (pose, joints) = stance(rig, clip.as_deref(), scale)?;
        let length = |a: JointId, b: JointId| {
            joints[a.index()].translation.distance(joints[b.index()].translation)
        };
        let Limb { upper, lower, end, .. } = human.legs[0];
        let size = (length(upper, lower) + length(lower, end) + length(human.hips, human.head))
            / HUMAN_LENGTH;
        let axes = if clip.is_some() { human.axes_in(&pose) } else { human.axes };
        let forward = horizontal(axes.forward).normalize_or(Vec3::Z);
        let definition = RagdollDefinition {
            version: VERSION,
            scale,
            stance: clip,
            forward,
            anchor_force: ANCHOR_FORCE * force_scale(size),
            anchor_torque: HIPS.torque * force_scale(size) * size,
            chest: String::new(),
            feet: Vec::new(),
            hands: Vec::new(),
            get_up_face_up: None,
            get_up_face_down: None,
            bodies: Vec::new(),
        };
        let (skeleton, surface) = (rig.skeleton(), Surface::new(rig, &pose, scale));
        Ok(Self { skeleton, joints, size, forward, bones: Vec::new(), surface, definition })
    }

    /// Gives each shape the girth of the mesh around it. The head and the hands also get its
    /// length. A foot does not, as its toes bend and its shape cannot. Masses stay those of the bones.
    fn finish(mut self) -> RagdollDefinition {
        let mut carriers = vec![None; self.joints.len()];
        for (index, joint) in self.skeleton.joints().iter().enumerate() {
            let own = self.bones.iter().position(|bone| bone.index() == index);
            carriers[index] = own.or(joint.parent.and_then(|parent| carriers[parent.index()]));
        }
        let in_model = |body: &BodyDefinition, bone: JointId| {
            unscaled(&self.joints[bone.index()]) * body.shape_frame
        };
        let bodies = self.definition.bodies.iter().zip(&self.bones);
        let floor = bodies.map(|(body, &bone)| body.shape.lowest(&in_model(body, bone)));
        let floor = floor.fold(f32::MAX, f32::min);
        for (index, (body, &bone)) in self.definition.bodies.iter_mut().zip(&self.bones).enumerate()
        {
            let (mut frame, old) = (in_model(body, bone), body.shape.half_extents());
            let joints = (0..carriers.len()).filter(|&joint| carriers[joint] == Some(index));
            let mut samples = self.surface.around(joints, &frame);
            let is_end = ["head", "hand"].iter().any(|end| body.name.ends_with(end));
            let is_foot = body.name.ends_with("foot");
            samples.retain(|sample| is_end || is_foot || sample.position.y.abs() < 1.2 * old.y);
            let Some((mut centre, half)) = fit::bounds(&samples) else { continue };
            let mut half = half.max(old * FIT_RANGE.0).min(old * FIT_RANGE.1);
            if !is_end {
                (centre.y, half.y) = (0.0, old.y);
            }
            if is_foot {
                (centre.z, half.z) = (0.0, old.z);
            }
            let joint = unscaled(&self.joints[bone.index()]);
            (body.shape, frame.position) =
                (fit::resized(body.shape, half), frame.transform_point(centre));
            if !is_foot {
                fit::keep_above(
                    &mut body.shape,
                    &mut frame,
                    joint.position,
                    floor + 0.04 * self.size,
                );
            }
            body.shape_frame = joint.inverse() * frame;
            body.inertia = body.inertia.max(body.mass * body.shape.largest_inertia());
        }
        self.definition
    }

    fn at(&self, joint: JointId) -> Vec3 {
        self.joints[joint.index()].translation
    }

    fn stands(&self, human: &Humanoid) -> bool {
        let rises = |from, to| (self.at(to) - self.at(from)).normalize_or_zero().y > 0.7;
        rises(human.hips, human.head) && human.legs.iter().all(|leg| rises(leg.end, leg.upper))
    }

    fn trunk(&mut self, human: &Humanoid) {
        let size = self.size;
        let span = |limbs: &[Limb; 2]| self.at(limbs[0].upper).distance(self.at(limbs[1].upper));
        let (hip_width, chest_width) = (span(&human.legs) + 0.13 * size, 0.8 * span(&human.arms));
        let mut chain = match human.spine[..] {
            [] => vec![(
                "hips",
                human.hips,
                Part { mass: HIPS.mass + SPINE.mass + CHEST.mass, ..HIPS },
            )],
            [only] => vec![
                ("hips", human.hips, HIPS),
                ("chest", only, Part { mass: SPINE.mass + CHEST.mass, ..CHEST }),
            ],
            [first, .., last] => {
                vec![("hips", human.hips, HIPS), ("spine", first, SPINE), ("chest", last, CHEST)]
            }
        };
        let neck = human.neck.first().copied().unwrap_or(human.head);
        chain.push(("head", neck, HEAD));
        let upright = axes(Vec3::Y, self.forward);
        for (index, pair) in chain.windows(2).enumerate() {
            let ((name, bone, part), top) = (pair[0], self.at(pair[1].1));
            let mut bottom = self.at(bone);
            if index == 0 {
                bottom.y = bottom.y.min(self.at(human.legs[0].upper).y) - 0.07 * size;
            }
            let width = if name == "chest" { chest_width } else { hip_width };
            let extents =
                Vec3::new(width, top.y - bottom.y, 0.2 * size).max(Vec3::splat(0.06 * size));
            let shape = Shape::Box { half_extents: extents / 2.0 };
            let shape_frame = Frame::new(bottom.midpoint(top), upright);
            self.add(BodyDraft {
                name: name.into(),
                bone,
                part,
                shape,
                shape_frame,
                axes: upright,
                straight: upright,
            });
            self.definition.chest = name.into();
        }
        let (shape, centre) =
            (Shape::Sphere { radius: 0.11 * size }, self.at(human.head) + Vec3::Y * (0.1 * size));
        let (name, shape_frame) = ("head".into(), Frame::new(centre, upright));
        self.add(BodyDraft {
            name,
            bone: human.head,
            part: HEAD,
            shape,
            shape_frame,
            axes: upright,
            straight: upright,
        });
    }

    fn arm(&mut self, side: &str, arm: &Limb, other: &Limb) {
        let [mut upper, lower] =
            self.limb(arm, self.forward, [(UPPER_ARM, 0.05), (LOWER_ARM, 0.042)]);
        // The middle of a shoulder's range is out, forward and down, whether the rig rests in a T or an A.
        let out = (self.at(arm.upper) - self.at(other.upper)).normalize_or_zero();
        let middle = (out * 0.7 + self.forward * 0.45 - Vec3::Y * 0.55).normalize();
        let held_out =
            rotation_arc(upper.axes.rotate(Vec3::Y), out.normalize_or(middle)).compose(upper.axes);
        upper.straight = rotation_arc(held_out.rotate(Vec3::Y), middle).compose(held_out);

        let (axes, half_extents) = (lower.axes, Vec3::new(0.022, 0.08, 0.045) * self.size);
        let shape_frame =
            Frame::new(self.at(arm.end) + axes.rotate(Vec3::Y) * half_extents.y, axes);
        let shape = Shape::Box { half_extents };
        let hand = BodyDraft {
            name: String::new(),
            bone: arm.end,
            part: HAND,
            shape,
            shape_frame,
            axes,
            straight: axes,
        };
        for (draft, name) in
            [upper, lower, hand].into_iter().zip(["upper_arm", "lower_arm", "hand"])
        {
            self.add(BodyDraft { name: format!("{side}_{name}"), ..draft });
        }
        self.definition.hands.push(format!("{side}_hand"));
    }

    fn leg(&mut self, side: &str, leg: &Limb) {
        let [mut upper, mut lower] =
            self.limb(leg, -self.forward, [(UPPER_LEG, 0.075), (LOWER_LEG, 0.055)]);
        // A hip folds the other way from its knee.
        upper.axes = upper.axes.compose(Quat::from_rotation_y(std::f32::consts::PI));
        upper.straight = upper.axes;

        let (size, ankle) = (self.size, self.at(leg.end));
        let ball = leg.toes.map(|toes| horizontal(self.at(toes) - ankle));
        let ball =
            ball.filter(|ball| ball.length() > 0.03 * size).unwrap_or(self.forward * (0.14 * size));
        // Most rigs stand on height 0, but some have their hips there.
        let above = if (-0.01..0.25).contains(&(ankle.y / size)) { ankle.y } else { 0.08 * size };
        let sole = ankle.with_y(ankle.y - above + SOLE_CLEARANCE * size);
        // Some have their ankles on the ground, and a shin that ends there would stand on it.
        let height = (ankle.y - sole.y).max(THINNEST_FOOT * size);
        if let Shape::Capsule { half_height, .. } = &mut lower.shape {
            let cut = ((sole.y + height - ankle.y) / 2.0).clamp(0.0, 0.9 * *half_height);
            *half_height -= cut;
            lower.shape_frame.position -= lower.axes.rotate(Vec3::Y) * cut;
        }
        let shape =
            Shape::Box { half_extents: Vec3::new(0.045 * size, height / 2.0, 0.7 * ball.length()) };
        let shape_frame =
            Frame::new(sole + ball * 0.35 + Vec3::Y * (height / 2.0), axes(Vec3::Y, ball));
        let axes = axes(-Vec3::Y, ball);
        let foot = BodyDraft {
            name: String::new(),
            bone: leg.end,
            part: FOOT,
            shape,
            shape_frame,
            axes,
            straight: axes,
        };
        for (draft, name) in
            [upper, lower, foot].into_iter().zip(["upper_leg", "lower_leg", "foot"])
        {
            self.add(BodyDraft { name: format!("{side}_{name}"), ..draft });
        }
        self.definition.feet.push(format!("{side}_foot"));
    }

    /// The two capsules of a limb whose lower half folds towards `fold`.
    fn limb(&self, limb: &Limb, fold: Vec3, parts: [(Part, f32); 2]) -> [BodyDraft; 2] {
        let points = [limb.upper, limb.lower, limb.end].map(|joint| self.at(joint));
        let along = [0, 1].map(|i| (points[i + 1] - points[i]).normalize_or(-Vec3::Y));
        // A limb that rests clearly bent shows its own hinge.
        let bend = along[1].reject_from_normalized(along[0]);
        let is_bent = bend.length() > 0.25 && bend.normalize().dot(fold) > 0.3;
        let straight = axes(along[0], if is_bent { bend } else { fold });
        [0, 1].map(|i| {
            let axes = rotation_arc(along[0], along[i]).compose(straight);
            let (part, radius) = (parts[i].0, parts[i].1 * self.size);
            let half_height =
                (points[i].distance(points[i + 1]) / 2.0 - 0.6 * radius).max(0.1 * radius);
            let shape = Shape::Capsule { radius, half_height };
            let shape_frame = Frame::new(points[i].midpoint(points[i + 1]), axes);
            BodyDraft {
                name: String::new(),
                bone: [limb.upper, limb.lower][i],
                part,
                shape,
                shape_frame,
                axes,
                straight,
            }
        })
    }

    fn add(&mut self, draft: BodyDraft) {
        let BodyDraft { name, bone, part, shape, shape_frame, axes, straight } = draft;
        let into = |joint: JointId| unscaled(&self.joints[joint.index()]).inverse();
        let bulk = self.size * self.size * self.size;
        // A foot that an IK rig keeps apart from its leg hangs from the last body, its shin.
        let mut above = self.skeleton.ancestors(bone);
        let carrier = above.find_map(|joint| self.bones.iter().position(|&bone| bone == joint));
        let last = self.bones.len().checked_sub(1);
        let is_end = name.ends_with("foot") || name.ends_with("hand");
        let joint = last.map(|last| {
            let parent = if is_end { last } else { carrier.unwrap_or(0) };
            let (back, forth) = part.flexion;
            let middle =
                straight.compose(Quat::from_rotation_x(((back + forth) / 2.0).to_radians()));
            let max = Vec3::new((forth - back) / 2.0, part.twist, part.side).map(f32::to_radians);
            JointDefinition {
                parent: self.definition.bodies[parent].name.clone(),
                frame: into(bone).rotation.compose(axes).normalized(),
                parent_frame: into(self.bones[parent]).rotation.compose(middle).normalized(),
                min: -max,
                max,
                torque: part.torque * force_scale(self.size) * self.size,
            }
        });
        let mass = part.mass * bulk;
        let factor = if name.ends_with("leg") { LEG_INERTIA_FACTOR } else { INERTIA_FACTOR };
        let body = BodyDefinition {
            name,
            bone: bone_name(self.skeleton, bone),
            mass,
            inertia: factor * mass * shape.largest_inertia(),
            shape,
            shape_frame: into(bone) * shape_frame,
            min_strength: part.min_strength,
            joint,
        };
        self.definition.bodies.push(body);
        self.bones.push(bone);
    }
}

/// The force of a body of this size, over a human's. A small one must still carry its weight, and
/// a large one must cover its longer way in the same time, since its clips are no slower.
fn force_scale(size: f32) -> f32 {
    size * size * size * size.max(1.0)
}

/// Axes with Y along `along`, and Z as near to `towards` as that leaves it. A positive turn about
/// their X takes the one towards the other.
pub(super) fn axes(along: Vec3, towards: Vec3) -> Quat {
    let x = along.cross(towards).normalize_or(along.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, along, x.cross(along))).normalized()
}
