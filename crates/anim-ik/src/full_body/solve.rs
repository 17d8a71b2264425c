//! Takes the animated pose to the targets in small steps, each the least motion that gains ground.
//!
//! Every step is a continuous function of the targets, so the pose is too. The damping grows with
//! the error (Sugihara, 2011), which keeps a body calm when it cannot reach. Lengths are in units of
//! the solver's size.

use anim_core::glam::{Quat, Vec3};
use anim_core::portable::PortableQuat;
use anim_core::{BonePose, rotation};
use arrayvec::ArrayVec;

use super::FullBody;
use super::joint::Angles;
use super::linear::{Column, MAX_COLUMNS, MAX_TASKS, System, Task};
use crate::Target;
use crate::geometry::{Frame, Local, Poses, Quaternion};
use crate::limits::{MAX_BODY_JOINTS, MAX_EFFECTORS};

/// The furthest that one step takes an effector, and turns it in radians.
const STRIDE: [f32; 2] = [0.15, 0.4];
/// The damping of a target for each unit of the squared error, and the least of any task.
const DAMPING: [f32; 2] = [0.1, 1e-5];
/// The last steps only put the pins right.
const PIN_STEPS: u32 = 2;
/// The error at which it stops, and the one that counts as reached. A radian counts as this length.
const TOLERANCES: [f32; 2] = [1e-4, 2e-3];
const RADIAN: f32 = 0.2;
/// The angle by which a straight limb is bent at the start, once a target is this far away.
const UNLOCK: [f32; 2] = [0.25, 0.1];
/// The share of the way to the middle of their ranges from which a limb's joints start, and the
/// distances of its target over which that share grows.
const CENTERING: f32 = 0.8;
const FAR: [f32; 2] = [0.2, 0.8];
/// How readily the pelvis moves by a unit along X, Y and Z, against turning by a radian. It would
/// rather sink than leave the feet.
const SLIDING: Vec3 = Vec3::new(0.2, 0.75, 0.2);

/// A link during a solve.
struct Bone {
    local: Local,
    angles: Angles,
    frame: Frame,
}

struct Goal {
    /// The effector, in the frame of its link.
    offset: Vec3,
    position: Vec3,
    rotation: Option<Quat>,
    /// `None` for a pin.
    weight: Option<f32>,
}

/// Returns whether every goal is met.
pub(super) fn run(solver: &FullBody, pose: &mut BonePose, targets: &[Target]) -> bool {
    let above = Frame::along(0.0, &*pose, &solver.above);
    let bone = |link: &super::Link| {
        let local = pose.local(link.joint);
        Bone { local, angles: Angles::new(link.range, local.rotation.into()), frame: above }
    };
    let mut bones: ArrayVec<_, MAX_BODY_JOINTS> = solver.links.iter().map(bone).collect();
    place(solver, &above, &mut bones);
    let goals: ArrayVec<_, MAX_EFFECTORS> = (0..solver.effectors.len())
        .map(|index| Goal::new(solver, pose, &bones, index, targets.get(index)))
        .collect();
    let loose: ArrayVec<_, MAX_EFFECTORS> =
        solver.loose_joints().map(|id| pose.model_matrix(id)).collect();

    let (mut tasks, mut system) = (ArrayVec::new(), System::new());
    let mut error = measure(solver, &bones, &goals, true, &mut tasks);
    let is_wanted = targets.iter().any(|target| target.weight > 0.0);
    if !(error > TOLERANCES[0] && error.is_finite()) {
        return is_wanted && error.is_finite();
    }
    let way = |(goal, effector): (&Goal, &super::Effector)| {
        goal.position.distance(bones[effector.link].frame.point(goal.offset.into()).into())
            / solver.size
    };
    let ways: ArrayVec<f32, MAX_EFFECTORS> = goals.iter().zip(&solver.effectors).map(way).collect();
    let unlock = UNLOCK[0] * (error / UNLOCK[1]).min(1.0);
    for (bone, link) in bones.iter_mut().zip(&solver.links).filter(|(_, link)| link.is_free()) {
        bone.angles.unlock(unlock);
        if link.moves.is_power_of_two() {
            let way = ways[link.moves.trailing_zeros() as usize];
            bone.angles.center(CENTERING * ((way - FAR[0]) / (FAR[1] - FAR[0])).clamp(0.0, 1.0));
        }
    }
    for step in 0..=solver.iterations + PIN_STEPS {
        for (bone, _) in bones.iter_mut().zip(&solver.links).filter(|(_, link)| link.is_free()) {
            bone.local.rotation = bone.angles.rotation().into();
        }
        place(solver, &above, &mut bones);
        error = measure(solver, &bones, &goals, step < solver.iterations, &mut tasks);
        if error <= TOLERANCES[0] || step == solver.iterations + PIN_STEPS {
            break;
        }
        system.solve(&tasks, &mut columns(solver, &above, &bones));
        advance(solver, &above, &mut bones, &system.steps);
    }

    if !bones.iter().all(|bone| bone.frame.origin.is_finite() && bone.local.rotation.is_finite()) {
        return false;
    }
    pose.set_translation(solver.links[0].joint, bones[0].local.translation.into());
    for (link, bone) in solver.links.iter().zip(&bones).filter(|(link, _)| link.is_free()) {
        pose.set_rotation(link.joint, bone.local.rotation.into());
    }
    for (joint, model) in solver.loose_joints().zip(loose) {
        let Some(parent) = solver.skeleton.joint(joint).parent else { continue };
        let local =
            anim_core::Transform::from_matrix(&(pose.model_matrix(parent).inverse() * model));
        local.checked().into_iter().for_each(|local| pose.set_joint(joint, local));
    }
    error <= TOLERANCES[1] && targets.iter().all(|it| it.weight == 0.0 || it.weight == 1.0)
}

impl super::Link {
    fn is_free(&self) -> bool {
        self.mobility > 0.0 && self.moves != 0
    }
}

impl Goal {
    /// A target of less than full weight lies that share of the way from the animation.
    fn new(
        solver: &FullBody,
        pose: &BonePose,
        bones: &[Bone],
        index: usize,
        target: Option<&Target>,
    ) -> Self {
        let effector = &solver.effectors[index];
        let (frame, is_own) =
            (&bones[effector.link].frame, solver.links[effector.link].joint == effector.joint);
        let animated = if is_own {
            frame.origin.into()
        } else {
            pose.model_matrix(effector.joint).translation
        };
        let offset = if is_own { Vec3::ZERO } else { frame.point_within(animated.into()).into() };
        let turned = Quat::from(frame.rotation);
        let Some(&Target { position, weight, rotation, .. }) = target else {
            return Self {
                offset,
                position: animated,
                rotation: is_own.then_some(turned),
                weight: None,
            };
        };
        // `Transform::from_matrix` puts a mirror into X, and a frame puts it into all three axes.
        let is_mirrored = frame.basis.determinant() < 0.0;
        let flip = if is_mirrored { Quat::from_xyzw(1.0, 0.0, 0.0, 0.0) } else { Quat::IDENTITY };
        let rotation = rotation.map(|wanted| rotation::slerp(turned, wanted.compose(flip), weight));
        Self { offset, position: animated.lerp(position, weight), rotation, weight: Some(weight) }
    }
}

fn place(solver: &FullBody, above: &Frame, bones: &mut [Bone]) {
    for (index, link) in solver.links.iter().enumerate() {
        let parent = link.parent.map_or(above, |parent| &bones[parent].frame);
        bones[index].frame = parent.child(&bones[index].local);
    }
}

/// Lists what the next step is to do, and gives the greatest error. Unless it `pursues`, targets
/// ask for nothing.
fn measure(
    solver: &FullBody,
    bones: &[Bone],
    goals: &[Goal],
    pursues: bool,
    tasks: &mut ArrayVec<Task, MAX_TASKS>,
) -> f32 {
    tasks.clear();
    let (mut worst, mut strain) = (0.0_f32, 0.0);
    for (index, (goal, effector)) in goals.iter().zip(&solver.effectors).enumerate() {
        if goal.weight == Some(0.0) {
            continue;
        }
        let frame = &bones[effector.link].frame;
        let point = Vec3::from(frame.point(goal.offset.into())) / solver.size;
        let shift = (Some(point), goal.position / solver.size - point, STRIDE[0], 1.0);
        let turn = goal.rotation.map(|wanted| {
            let error =
                rotation::to_vector((Quaternion::from(wanted) * frame.rotation.inverse()).into());
            (None, error, STRIDE[1], RADIAN)
        });
        for (point, error, stride, unit) in [shift].into_iter().chain(turn) {
            let length = error.length() * unit;
            worst = if length < worst { worst } else { length };
            strain += length * length.min(STRIDE[0]) * goal.weight.unwrap_or(0.0);
            let is_idle = !pursues && goal.weight.is_some();
            let error = if is_idle { Vec3::ZERO } else { error.clamp_length_max(stride) };
            tasks.push(Task { effector: 1 << index, point, error, damping: 1.0 / (unit * unit) });
        }
    }
    for task in tasks {
        let index = task.effector.trailing_zeros() as usize;
        // A target that fades out holds its joint ever more loosely.
        let softness = goals[index].weight.map_or(0.0, |weight| {
            let slack = (1.0 - weight) / weight.max(1e-6);
            DAMPING[0] * (strain / solver.effectors[index].priority + slack * slack)
        });
        task.damping = task.damping * softness + DAMPING[1];
    }
    worst
}

/// The pelvis's three ways to slide, and then each link's freedoms.
fn columns(solver: &FullBody, above: &Frame, bones: &[Bone]) -> ArrayVec<Column, MAX_COLUMNS> {
    let pelvis = &solver.links[0];
    let slide = |axis: Vec3| {
        let (moves, mobility) = (pelvis.moves, pelvis.mobility * SLIDING.dot(axis));
        Column { axis, pivot: None, moves, mobility, room: [-STRIDE[0], STRIDE[0]] }
    };
    let mut columns: ArrayVec<_, MAX_COLUMNS> = Vec3::AXES.into_iter().map(slide).collect();
    for (link, bone) in solver.links.iter().zip(bones).filter(|(link, _)| link.is_free()) {
        let parent = link.parent.map_or(above, |parent| &bones[parent].frame);
        columns.extend(bone.angles.freedoms().map(|freedom| Column {
            axis: parent.rotation.apply(freedom.axis.into()).into(),
            pivot: Some(Vec3::from(bone.frame.origin) / solver.size),
            moves: link.moves,
            mobility: link.mobility,
            room: freedom.room.map(|room| room.clamp(-STRIDE[1], STRIDE[1])),
        }));
    }
    columns
}

fn advance(solver: &FullBody, above: &Frame, bones: &mut [Bone], steps: &[f32]) {
    let slide = above.basis.inverse().apply((Vec3::from_slice(steps) * solver.size).into());
    bones[0].local.translation = bones[0].local.translation + slide;
    let mut steps = steps[3..].iter().copied();
    for (bone, _) in bones.iter_mut().zip(&solver.links).filter(|(_, link)| link.is_free()) {
        bone.angles.advance(&mut steps);
    }
}
