//! What a host's renderer gets: normals, texture coordinates, materials and images.

use anim_core::glam::{Vec2, Vec3};
use anim_core::{AlphaMode, BakeOptions, Mesh, Rig, TextureRole, Wrap};
use anim_import::{File, load_files};
use anim_testkit::asset;
use serde_json::json;

use crate::gltf_corpus::files_under;
use crate::gltf_file::Gltf;
use crate::posing::text;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\npixels";

fn painted_triangle() -> Gltf {
    let mut file = Gltf::new(json!([{"name": "sail", "mesh": 0}]));
    file.linear(0, "translation", &[(0.0, [0.0; 3])]);
    let attributes = json!({
        "POSITION": file.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
        "NORMAL": file.floats(&[[0.0, 0.6, 0.8]; 3]),
        "TEXCOORD_0": file.floats(&[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]),
        "COLOR_0": file.floats(&[[0.5, 0.25, 0.0]; 3]),
    });
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "material": 1}]}]);
    let turned =
        json!({"offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.5]});
    file.json["materials"] = json!([{}, {
        "name": "cloth", "alphaMode": "MASK", "doubleSided": true,
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0.25, 0.75], "roughnessFactor": 0.25,
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": turned}},
        },
        "normalTexture": {"index": 1},
        "emissiveTexture": {"index": 7},
    }]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    file.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071}]);
    let view = file.view(PNG);
    file.json["images"] = json!([{"bufferView": view}, {"uri": "my%20bumps.png"}, {"uri": "gone.png"}, {"uri": "notes.txt"}]);
    file
}

#[test]
fn a_gltf_mesh_keeps_its_attributes_and_its_material_also_when_baked() {
    let file = painted_triangle().gltf().with_buffer("my bumps.png", PNG);
    let source = load_files(&[file.with_buffer("notes.txt", &b"no image"[..])]).unwrap();
    let mut options = BakeOptions::default();
    options.meshes = true;
    for rig in [Rig::from_baked(source.bake(&options).bytes()).unwrap(), source] {
        let mesh = &rig.meshes()[0];
        assert_eq!((mesh.normals[2], mesh.uvs[0][1]), (Vec3::new(0.0, 0.6, 0.8), [1.0, 1.0]));
        assert_eq!((mesh.colors[0], mesh.material), ([0.5, 0.25, 0.0, 1.0], Some(1)));

        let cloth = &rig.materials()[1];
        assert_eq!((cloth.base_color, cloth.metallic), ([1.0, 0.5, 0.25, 0.75], 1.0));
        assert!(cloth.alpha_mode == AlphaMode::Mask && cloth.is_double_sided);
        let paint = cloth.textures[TextureRole::BaseColor as usize].unwrap();
        assert!(paint.is_nearest && paint.wrap == [Wrap::Clamp, Wrap::Repeat]);
        // The example of KHR_texture_transform, which shows the lower left quarter.
        let far_corner = Vec2::from(paint.uv_transform.map(|row| row.iter().sum()));
        assert!(far_corner.abs_diff_eq(Vec2::splat(0.5), 1e-6), "{far_corner}");
        assert_eq!(cloth.textures[TextureRole::Normal as usize].unwrap().image, 1);
        assert_eq!(cloth.textures[TextureRole::Emissive as usize], None);

        let images: Vec<_> = rig.images().iter().map(|it| (&*it.path, &*it.bytes)).collect();
        assert_eq!(
            images,
            [("", PNG), ("my bumps.png", PNG), ("gone.png", &[]), ("notes.txt", &[])]
        );
        assert_eq!(rig.images()[0].media_type(), Some("image/png"));
    }
}

#[test]
fn a_broken_attribute_or_image_costs_only_itself() {
    let mut file = painted_triangle();
    file.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] =
        file.floats(&[[0.0; 3]]).into();
    file.json["images"][0]["bufferView"] = 99.into();
    let rig = file.load().unwrap();
    assert_eq!(rig.meshes()[0].normals_or_smooth(), [Vec3::Z; 3]);
    let [attribute, image] = rig.warnings() else { panic!("{:?}", rig.warnings()) };
    assert!(attribute.contains("1 of 3 values") && image.contains("images[0]"));
}

#[test]
fn a_bedrock_cube_lies_in_its_texture_as_an_unfolded_box() {
    let cube = |more: &str| {
        let model = format!(
            r#"{{"minecraft:geometry": [{{"description": {{"texture_width": 64, "texture_height": 32}},
            "bones": [{{"name": "head", "cubes": [{{"origin": [0, 0, 0], "size": [8, 6, 4], {more}}}]}}]}}]}}"#
        );
        load_files(&[text("head.geo.json", model)]).unwrap().meshes()[0].clone()
    };
    // The pixel at the corner of the face that looks along -Z which is highest in X and Y. A viewer
    // in front of that face has it at the top left.
    let top_left = |mesh: Mesh| {
        let normals = mesh.normals_or_smooth();
        let is_it =
            |&at: &usize| normals[at].z < -0.9 && mesh.positions[at] == Vec3::Y * 6.0 / 16.0;
        Vec2::from(mesh.uvs[0][(0..normals.len()).find(is_it).unwrap()]) * Vec2::new(64.0, 32.0)
    };
    assert_eq!(top_left(cube(r#""uv": [10, 20]"#)), Vec2::new(14.0, 24.0));
    assert_eq!(top_left(cube(r#""uv": [10, 20], "mirror": true"#)), Vec2::new(22.0, 24.0));
    let face = |turn| {
        format!(r#""uv": {{"north": {{"uv": [1, 2], "uv_size": [3, 5], "uv_rotation": {turn}}}}}"#)
    };
    assert_eq!(top_left(cube(&face(0))), Vec2::new(1.0, 2.0));
    assert_eq!(top_left(cube(&face(90))), Vec2::new(1.0, 7.0));
}

#[anim_testkit::corpus_test]
fn real_normals_face_as_their_triangles_do_and_embedded_images_are_whole() {
    let Some(root) = asset("") else { return };
    let formats = if cfg!(feature = "fbx") { &["vrm", "fbx"][..] } else { &["vrm"] };
    let mut paths = files_under(&root, formats);
    paths.extend(
        ["gltf/CesiumMan.glb", "gltf/RobotExpressive-meshopt.glb", "humanoid/kaykit-Knight.glb"]
            .into_iter()
            .flat_map(asset),
    );
    let mut images = 0;
    for path in paths {
        let rig = anim_import::load_source(&[File::open(&path).unwrap()]).unwrap();
        let (mut agreeing, mut all) = (0, 0);
        for mesh in &rig.meshes {
            for corners in &mesh.triangles {
                let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
                let normal: Vec3 = corners.iter().map(|&at| mesh.normals[at as usize]).sum();
                agreeing += usize::from(normal.dot((b - a).cross(c - a)) >= 0.0);
                all += 1;
            }
        }
        // The numbers in this file give 87%, read by a separate script.
        let percent = if path.to_string_lossy().contains("kenney") { 87 } else { 99 };
        assert!(agreeing * 100 >= all * percent, "{path:?}: {agreeing} of {all}");
        for image in rig.images.iter().filter(|image| !image.bytes.is_empty()) {
            match image.media_type() {
                Some("image/png") => {
                    assert!(image.bytes.windows(4).rev().take(12).any(|w| w == b"IEND"))
                }
                other => assert_eq!(other, Some("image/jpeg"), "{path:?}"),
            }
            images += 1;
        }
    }
    assert!(images >= 3);
}

#[cfg(feature = "fbx")]
#[anim_testkit::corpus_test]
fn fbx_texture_coordinates_are_those_that_maya_exports_with_v_flipped() {
    let Some(path) = asset("fbx/maya_kenney_character_7700_binary.fbx") else { return };
    let obj = std::fs::read_to_string(asset("fbx/reference/maya_kenney_character_4.obj").unwrap());
    let flipped = |line: &str| {
        let numbers: Vec<f32> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
        Vec2::new(numbers[0], 1.0 - numbers[1])
    };
    let obj = obj.unwrap();
    let wanted: Vec<Vec2> =
        obj.lines().filter_map(|l| l.strip_prefix("vt ")).map(flipped).collect();
    let rig = anim_import::load(&[path]).unwrap();
    let found: Vec<_> = rig.meshes().iter().flat_map(|mesh| mesh.uvs[0].clone()).collect();
    assert!(wanted.len() > 100);
    for uv in wanted {
        assert!(found.iter().any(|&own| uv.abs_diff_eq(own.into(), 1e-4)), "{uv}");
    }
}
