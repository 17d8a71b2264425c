use anim_runtime::core::BakeOptions;
use anim_runtime::core::glam::Quat;
use anim_runtime::core::source::{SourceJoint, SourceRig};
use anim_runtime::core::{
    Constraint, ConstraintKind, Expression, Gaze, Morph, MorphId, Skeleton, Transform, rotation,
};
use serde_json::json;

use super::*;

/// A head whose ear copies half of its turn, and whose eyes are expressions. It has been baked.
fn face() -> Arc<Rig> {
    let joints = [("root", None), ("head", Some(0)), ("ear", Some(0))];
    let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, Transform::IDENTITY));
    let morphs = ["smile", "left"].map(|name| Morph::new(name, 0.0)).into();
    let mut source = SourceRig::new(Skeleton::new("face", &joints, morphs).unwrap().0);
    let (set, mut gaze) = (&mut source.constraints, Gaze::new(JointId(0), [None; 2]));
    set.joints.push(Constraint::new(JointId(2), JointId(1), ConstraintKind::Copy, 0.5));
    set.expressions.push(Expression::new("happy", vec![(MorphId(0), 0.8)]));
    set.expressions.push(Expression::new("lookLeft", vec![(MorphId(1), 1.0)]));
    gaze.ranges = [[std::f32::consts::FRAC_PI_2, 1.0]; 4];
    set.gaze = Some(gaze);
    let expected = set.clone();
    let rig = Rig::from_baked(Rig::compile(source).unwrap().bake(&BakeOptions::default()).bytes())
        .unwrap();
    assert_eq!(*rig.constraints(), expected);
    Arc::new(rig)
}

#[test]
fn crowd_applies_its_rig_s_constraints_expressions_and_gaze_and_a_snapshot_keeps_them() {
    let graph = json!({"version": 2, "nodes": {
        "host": {"type": "host_pose", "name": "host"},
        "root": {"type": "state_machine", "states": {"glad": {"node": "host", "curves": {"happy": 0.25}}}},
    }});
    let graph = Graph::compile(&GraphDef::from_json(graph.to_string()).unwrap(), &face()).unwrap();
    let (mut crowd, ids) = crowd_of(&graph, 2, CrowdOptions::default());
    let mut turned = BonePose::rest(graph.skeleton());
    turned.set_rotation(JointId(1), Quat::from_rotation_y(1.0));
    crowd.set_host_pose(ids[1], graph.find_host_pose("host").unwrap(), Some(&turned)).unwrap();
    crowd.set_expression(ids[1], 0, 0.5).unwrap();
    put(&mut crowd, ids[1], [1e7, 0.0, 0.0]);
    crowd.set_gaze(ids[1], DVec3::new(1e7 + 1.0, 0.0, 1.0), 1.0).unwrap();
    assert!(
        crowd.set_expression(ids[1], 2, 0.5).is_err()
            && crowd.set_expression(ids[1], 0, 2.0).is_err()
    );

    let (mut bytes, (mut other, _)) = (Vec::new(), crowd_of(&graph, 0, CrowdOptions::default()));
    crowd.save(&mut bytes);
    other.restore(&bytes).unwrap();
    for crowd in [&mut crowd, &mut other] {
        run(crowd, 1);
        let [plain, set] = [0, 1].map(|index| pose(crowd, ids[index]));
        assert_near(rotation::to_vector(set.rotation(JointId(2))), Vec3::Y * 0.5, 1e-5);
        let morphs = Vec3::new(plain.morphs()[0], set.morphs()[0], set.morphs()[1]);
        assert_near(morphs, Vec3::new(0.25 * 0.8, 0.75 * 0.8, 0.5), 1e-5);
    }
}
