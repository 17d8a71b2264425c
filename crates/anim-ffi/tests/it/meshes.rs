//! Meshes, materials and images, as a renderer takes them.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use anim::*;
use anim_core::glam::{Mat4, Vec3};
use anim_core::source::{SourceJoint, SourceRig};
use anim_core::{
    Image, Influence, Material, Mesh, Morph, MorphId, Rig, Skeleton, Skin, Texture, Transform,
};

use crate::host::{Owned, rest_pose, text};

/// A painted triangle that faces +Z, whose first corner has three joints; and a plain one.
fn flags() -> Owned<AnimRig> {
    let joints = ["a", "b", "c"].map(|name| SourceJoint::new(name, None, Transform::IDENTITY));
    let mut source =
        SourceRig::new(Skeleton::new("flags", &joints, vec![Morph::new("billow", 0.0)]).unwrap().0);
    source.skins.push(Skin::at_rest("skin", &source.skeleton));
    let mut plain = Mesh::default();
    (plain.positions, plain.triangles) = (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    let shares = [(0, 0, 0.2), (1, 1, 1.0), (0, 2, 0.6), (2, 2, 1.0), (0, 1, 0.2)];
    plain.influences =
        shares.map(|(vertex, joint, weight)| Influence { vertex, joint, weight }).into();
    let (mut painted, mut cloth, mut image) =
        (plain.clone(), Material::default(), Image::default());
    (plain.color, painted.material, painted.uvs) =
        (Some([0.5, 0.0, 1.0]), Some(0), vec![vec![[0.25, 0.75]; 3]]);
    painted.morph_targets.push((MorphId(0), vec![Vec3::Z; 3]));
    (cloth.name, cloth.base_color, cloth.textures[1]) =
        ("cloth".into(), [0.1, 0.2, 0.3, 0.4], Some(Texture::new(0)));
    image.bytes = b"\xff\xd8\xff!"[..].into();
    (source.meshes, source.materials, source.images) =
        (vec![painted, plain], vec![cloth], vec![image]);
    Owned(AnimRig::handle(Rig::compile(source).unwrap()), anim_rig_release)
}

#[test]
fn attributes_and_the_strongest_weights_go_into_the_hosts_own_vertices() {
    let rig = flags();
    let info = get!(anim_rig_get_mesh(rig.0, 0));
    assert_eq!(
        (info.vertex_count, info.max_influences, info.uv_set_count, info.has_normals),
        (3, 3, 1, 0)
    );
    assert_eq!(
        status!(std::slice::from_raw_parts(info.indices, info.index_count as usize)),
        [0, 1, 2]
    );

    let mut vertices = [[9.0_f32; 9]; 3];
    let floats = vertices.as_flattened_mut().as_mut_ptr();
    for (attribute, offset) in
        [(ANIM_VERTEX_POSITION, 0), (ANIM_VERTEX_NORMAL, 3), (ANIM_VERTEX_UV, 6)]
    {
        ok!(anim_rig_get_vertices(rig.0, 0, attribute, floats.add(offset), 3, 36));
    }
    refused!(
        anim_rig_get_vertices(rig.0, 0, ANIM_VERTEX_UV + 1, floats, 3, 0),
        ANIM_NOT_FOUND,
        "attribute"
    );
    refused!(
        anim_rig_get_vertices(rig.0, 0, ANIM_VERTEX_UV, floats, 2, 0),
        ANIM_BUFFER_TOO_SMALL,
        "has 3"
    );
    assert_eq!(vertices[1], [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.25, 0.75, 9.0]);

    let (mut joints, mut weights) = ([9; 6], [9.0; 6]);
    ok!(anim_rig_get_weights(rig.0, 0, 2, joints.as_mut_ptr(), weights.as_mut_ptr(), 3, 0));
    assert_eq!((joints, weights), ([2, 0, 1, 0, 2, 0], [0.75, 0.25, 1.0, 0.0, 1.0, 0.0]));
    refused!(
        anim_rig_get_weights(rig.0, 0, 0, null_mut(), null_mut(), 3, 0),
        ANIM_INVALID_ARGUMENT,
        "1 to"
    );

    let morph = get!(anim_rig_get_mesh_morph(rig.0, 0, 0));
    assert_eq!((status!(*morph.positions.add(2)), morph.normals), (Vec3::Z.into(), null()));
}

#[test]
fn a_mesh_has_its_material_and_textures_or_its_plain_colour() {
    let rig = flags();
    let [cloth, plain] = [0, 1].map(|mesh| get!(anim_rig_get_material(rig.0, mesh)));
    assert_eq!((text(cloth.name), cloth.base_color.z, cloth.alpha), ("cloth".into(), 0.3, 0.4));
    assert_eq!((plain.id, plain.base_color.x, plain.alpha), (ANIM_NONE, 0.5, 1.0));
    let image = |mesh, role| get!(anim_rig_get_texture(rig.0, mesh, role)).image;
    assert_eq!(
        [image(0, ANIM_TEXTURE_NORMAL), image(0, ANIM_TEXTURE_BASE_COLOR), image(1, 1)],
        [0, ANIM_NONE, ANIM_NONE]
    );
    let found = get!(anim_rig_get_image(rig.0, 0));
    assert_eq!(
        (text(found.media_type), status!(*found.bytes.add(found.byte_count - 1))),
        ("image/jpeg".into(), b'!')
    );
}

#[anim_testkit::corpus_test]
fn a_host_that_skins_the_knight_from_these_calls_alone_fills_its_bounds() {
    let Some(path) = anim_testkit::asset("humanoid/kaykit-Knight.glb") else { return };
    let path = CString::new(path.to_str().unwrap()).unwrap();
    let rig = Owned(get!(anim_rig_load(&path.as_ptr(), 1)), anim_rig_release);
    let graph = Owned(get!(anim_graph_create_looping(rig.0, 0)), anim_graph_release);
    let (crowd, mut id) = (Owned(get!(anim_crowd_create(graph.0, null())), anim_crowd_release), 0);
    let (pose, mut bounds, mut points) = (rest_pose(&rig), AnimBounds::default(), Vec::new());
    ok!(anim_crowd_spawn(crowd.0, &mut id, 1));
    ok!(anim_crowd_update(crowd.0, 0.4, null(), 0));
    ok!(anim_crowd_get_pose(crowd.0, id, pose.0));
    ok!(anim_crowd_get_bounds(crowd.0, &id, 1, &mut bounds, 0));
    for mesh in 0..get!(anim_rig_count_meshes(rig.0)) {
        let AnimMeshInfo { skin, vertex_count: count, .. } = get!(anim_rig_get_mesh(rig.0, mesh));
        let layout =
            Owned(get!(anim_layout_create_skin(rig.0, skin, ANIM_MATRIX_4X4)), anim_layout_release);
        let mut matrices = [[0.0; 16]; 64];
        ok!(anim_layout_write(
            layout.0,
            &pose.0.cast_const(),
            1,
            matrices.as_mut_ptr().cast(),
            64 * 64,
            0
        ));
        let n = count as usize;
        let (mut positions, mut joints, mut weights) =
            (vec![Vec3::ZERO; n], vec![[0_u32; 4]; n], vec![[0.0_f32; 4]; n]);
        ok!(anim_rig_get_vertices(
            rig.0,
            mesh,
            ANIM_VERTEX_POSITION,
            positions.as_mut_ptr().cast(),
            count,
            0
        ));
        ok!(anim_rig_get_weights(
            rig.0,
            mesh,
            4,
            joints.as_mut_ptr().cast(),
            weights.as_mut_ptr().cast(),
            count,
            0
        ));
        for ((position, joints), weights) in positions.into_iter().zip(joints).zip(weights) {
            let moved = joints.map(|joint| {
                Mat4::from_cols_array(&matrices[joint as usize]).transform_point3(position)
            });
            points.push((0..4).map(|share| moved[share] * weights[share]).sum::<Vec3>());
        }
        let paint = get!(anim_rig_get_texture(rig.0, mesh, ANIM_TEXTURE_BASE_COLOR)).image;
        assert_eq!(text(get!(anim_rig_get_image(rig.0, paint)).media_type), "image/png");
    }
    let (drawn, bounds) = (
        anim_core::Aabb::around(points),
        anim_core::Aabb { min: bounds.min.into(), max: bounds.max.into() },
    );
    assert!(
        bounds.contains(drawn.min)
            && bounds.contains(drawn.max)
            && bounds.size().cmplt(drawn.size() * 1.2).all()
    );
}
