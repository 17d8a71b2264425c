use anim_core::source::SourceJoint;
use anim_core::{Morph, MorphId, Skeleton, Transform};
use anim_godot::plain::mentions::path_prefixes;
use anim_godot::plain::morph_names::find_morph;

#[test]
fn a_blend_shape_finds_its_own_meshs_target_before_a_shared_one() {
    let morphs = ["blink", "Face.001/smile", "Teeth/smile", "Cube/0"].map(|it| Morph::new(it, 0.0));
    let root = SourceJoint::new("root", None, Transform::IDENTITY);
    let (skeleton, _) = Skeleton::new("", &[root], morphs.into()).unwrap();
    let find = |node, mesh, shape| find_morph(&skeleton, node, mesh, shape);
    assert_eq!(find("Any", "", "blink"), Some(MorphId(0)));
    assert_eq!(find("Face_001", "", "smile"), Some(MorphId(1)));
    assert_eq!(find("Mouth", "hero_Teeth", "smile"), Some(MorphId(2)));
    assert_eq!(find("Cube", "", "morph_0"), Some(MorphId(3)));
    assert_eq!(find("Hat", "", "smile"), None);
}

#[test]
fn a_script_names_the_files_that_start_as_its_paths_do() {
    let text = "[ext_resource path=\"res://tree.glb\"]\nf([\"res://a.glb\", 'res://b/%s.fbx' % x])";
    assert_eq!(path_prefixes(text).collect::<Vec<_>>(), ["res://a.glb", "res://b/"]);
}
