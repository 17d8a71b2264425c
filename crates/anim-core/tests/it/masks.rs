//! The mask builder.

use std::sync::Arc;

use anim_core::source::SourceJoint;
use anim_core::{BoneMask, ErrorKind, Skeleton, Transform};

/// Ids are in this order too.
fn knight() -> Arc<Skeleton> {
    let joints =
        [("hips", None), ("spine", Some(0)), ("arm", Some(1)), ("hand", Some(2)), ("leg", Some(0))];
    let joints = joints.map(|(name, parent)| SourceJoint::new(name, parent, Transform::IDENTITY));
    Skeleton::new("knight", &joints, Vec::new()).unwrap().0
}

fn weights(mask: &BoneMask) -> Vec<f32> {
    mask.skeleton().joint_ids().map(|id| mask.weight(id)).collect()
}

#[test]
fn set_and_subtree_overwrite_in_order() {
    let mut mask = BoneMask::new(&knight(), 0.25).unwrap();
    mask.set("hand", 0.125).unwrap().set_subtree("spine", 1.0).unwrap().set(2, 0.5).unwrap();
    assert_eq!(weights(&mask), [0.25, 1.0, 0.5, 1.0, 0.25]);
    assert_eq!(mask.default_weight(), 0.25);
}

#[test]
fn add_and_add_subtree_saturate_at_one() {
    let mut mask = BoneMask::new(&knight(), 0.25).unwrap();
    mask.add_subtree(1, 0.5).unwrap().add_subtree("arm", 0.5).unwrap().add("leg", 0.25).unwrap();
    assert_eq!(weights(&mask), [0.25, 0.75, 1.0, 1.0, 0.5]);
}

#[test]
fn an_unknown_bone_names_the_skeleton_and_the_nearest_names() {
    let error = BoneMask::new(&knight(), 0.0).unwrap().set("hnad", 1.0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.message().contains(r#"skeleton "knight"; nearest: "hand""#), "{error}");
}

#[test]
fn a_bad_weight_or_index_changes_nothing() {
    let mut mask = BoneMask::new(&knight(), 0.5).unwrap();
    for weight in [-0.1, 1.1, f32::NAN, f32::INFINITY] {
        assert!(mask.set_subtree(0, weight).is_err() && mask.add(0, weight).is_err());
        assert!(BoneMask::new(&knight(), weight).is_err());
    }
    assert!(mask.add_subtree(5, 1.0).is_err());
    assert_eq!(weights(&mask), [0.5; 5]);
}
