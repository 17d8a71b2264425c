//! FBX files made in code, against arithmetic.

use std::fmt::Write;

use anim_core::glam::Vec3;
use anim_import::limits::MAX_FBX_DEPTH;
use anim_import::{File, load_files};

use crate::gltf_corpus::vertices;
use crate::posing::{assert_at, assert_near, assert_refused, clip_names, model, text};

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
const LINEAR: u32 = 0x4;
const STEP: u32 = 0x2;
/// With flat tangents.
const CUBIC: u32 = 0x408;

/// An ASCII file at 30 frames a second, in centimetres with Y up unless `settings` differ.
#[derive(Default)]
struct Fbx {
    settings: String,
    objects: String,
    links: String,
    last_id: u32,
    /// Goes into each further curve.
    curve_extras: &'static str,
}

fn vector(name: &str, [x, y, z]: [f32; 3]) -> String {
    format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"A\",{x},{y},{z}\n")
}

fn array<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), values.join(","))
}

impl Fbx {
    fn add(&mut self, class: &str, name: &str, kind: &str, body: &str, owner: u32) -> u32 {
        self.last_id += 1;
        let id = self.last_id;
        writeln!(self.objects, "{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}}}")
            .unwrap();
        writeln!(self.links, "C: \"OO\",{id},{owner}").unwrap();
        id
    }

    fn bone(&mut self, name: &str, parent: u32, properties: &[(&str, [f32; 3])]) -> u32 {
        let list: String = properties.iter().map(|(name, value)| vector(name, *value)).collect();
        let id =
            self.add("Model", name, "LimbNode", &format!("Properties70: {{\n{list}}}\n"), parent);
        self.add("NodeAttribute", "", "LimbNode", "TypeFlags: \"Skeleton\"\n", id);
        id
    }

    /// Returns its layer.
    fn take(&mut self, name: &str, seconds: [f64; 2]) -> u32 {
        let [start, stop] = seconds.map(|time| time * TICKS_PER_SECOND);
        let time =
            |name: &str, ticks: f64| format!("P: \"{name}\", \"KTime\", \"Time\", \"\",{ticks}\n");
        let body = format!(
            "Properties70: {{\n{}{}}}\n",
            time("LocalStart", start),
            time("LocalStop", stop)
        );
        let stack = self.add("AnimationStack", name, "", &body, 0);
        self.add("AnimationLayer", "Base", "", "", stack)
    }

    /// `target` is the object, its property and that property's component.
    fn curve(&mut self, layer: u32, target: (u32, &str, &str), flags: u32, keys: &[(f64, f32)]) {
        let (object, property, component) = target;
        let node = self.add("AnimationCurveNode", "", "", "", layer);
        let body = [
            array("KeyTime", keys.iter().map(|(time, _)| time * TICKS_PER_SECOND)),
            array("KeyValueFloat", keys.iter().map(|(_, value)| value)),
            array("KeyAttrFlags", [flags]),
            array("KeyAttrDataFloat", [0; 4]),
            array("KeyAttrRefCount", [keys.len()]),
            self.curve_extras.to_owned(),
        ];
        let curve = self.add("AnimationCurve", "", "", &body.concat(), 0);
        writeln!(self.links, "C: \"OP\",{node},{object}, \"{property}\"").unwrap();
        writeln!(self.links, "C: \"OP\",{curve},{node}, \"d|{component}\"").unwrap();
    }

    fn text(&self) -> String {
        let Self { settings, objects, links, .. } = self;
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
             GlobalSettings: {{\nProperties70: {{\nP: \"TimeMode\", \"enum\", \"\", \"\",6\n{settings}}}\n}}\n\
             Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"
        )
    }

    fn file(&self, name: &str) -> File<'static> {
        text(name, self.text())
    }
}

/// Hips 1 m up, and a hand 1 m along X from them.
fn body(prefix: &str) -> (Fbx, u32) {
    let mut file = Fbx::default();
    let hips = file.bone(&format!("{prefix}Hips"), 0, &[("Lcl Translation", [0.0, 100.0, 0.0])]);
    file.bone(&format!("{prefix}Hand"), hips, &[("Lcl Translation", [100.0, 0.0, 0.0])]);
    (file, hips)
}

#[test]
fn inches_with_z_up_arrive_as_metres_with_y_up_and_no_scale() {
    let mut file = Fbx::default();
    let axes = [("UpAxis", 2.0), ("UpAxisSign", 1.0), ("FrontAxis", 1.0), ("FrontAxisSign", -1.0)];
    for (name, value) in axes.into_iter().chain([("CoordAxis", 0.0), ("CoordAxisSign", 1.0)]) {
        writeln!(file.settings, "P: \"{name}\", \"int\", \"Integer\", \"\",{value}").unwrap();
    }
    file.settings += "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n";
    let root = file.bone("root", 0, &[]);
    file.bone("tip", root, &[("Lcl Translation", [10.0, 20.0, 30.0])]);
    file.take("still", [0.0, 1.0]);
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    assert_at(&rig, "still", 0.0, "tip", [0.254, 0.762, -0.508]);
    assert!(rig.skeleton().joints().iter().all(|joint| joint.rest.scale == Vec3::ONE));
}

#[test]
fn pre_rotations_and_pivots_are_folded_into_the_keys() {
    let mut file = Fbx::default();
    let arm = file.bone(
        "arm",
        0,
        &[("PreRotation", [90.0, 0.0, 0.0]), ("RotationPivot", [100.0, 0.0, 0.0])],
    );
    let layer = file.take("turn", [0.0, 1.0]);
    file.bone("tip", arm, &[("Lcl Translation", [300.0, 0.0, 0.0])]);
    file.curve(layer, (arm, "Lcl Rotation", "Z"), LINEAR, &[(0.0, 0.0), (1.0, 540.0)]);
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    // 270 degrees about the pivot send the tip down Y, which the pre-rotation turns onto Z.
    assert_at(&rig, "turn", 0.5, "tip", [1.0, 0.0, -2.0]);
}

#[test]
fn each_take_starts_at_zero_and_keeps_its_kind_of_curve() {
    let (mut file, hips) = body("");
    for (name, flags) in [("linear", LINEAR), ("step", STEP), ("cubic", CUBIC)] {
        let layer = file.take(name, [2.0, 5.0]);
        file.curve(layer, (hips, "Lcl Translation", "Z"), flags, &[(2.0, 0.0), (4.0, 400.0)]);
    }
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    // A quarter of the way, a cubic with flat ends has covered 3/16 - 2/64.
    for (name, z) in [("linear", 1.0), ("step", 0.0), ("cubic", 0.625)] {
        assert_near(model(&rig, name, 0.5, "Hips").translation * Vec3::Z, [0.0, 0.0, z]);
        assert_near(model(&rig, name, 2.0, "Hips").translation * Vec3::Z, [0.0, 0.0, 4.0]);
    }
    assert!(rig.clips().iter().all(|clip| clip.duration() == 3.0));
}

#[test]
fn a_curve_that_cycles_goes_on_past_its_keys() {
    let (mut file, hips) = body("");
    // With offset: each round starts where the last one ended.
    file.curve_extras = "Post-Extrapolation: {\nType: A\nRepetition: -1\n}\n";
    let layer = file.take("walk", [0.0, 4.0]);
    file.curve(layer, (hips, "Lcl Translation", "Z"), LINEAR, &[(0.0, 0.0), (1.0, 100.0)]);
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    assert_near(model(&rig, "walk", 3.5, "Hips").translation * Vec3::Z, [0.0, 0.0, 3.5]);
}

#[test]
fn an_old_file_keys_a_blend_shape_on_its_mesh() {
    let mut file = Fbx::default();
    let node = file.add("Model", "face", "Mesh", "", 0);
    let body = [
        "Properties70: {\nP: \"smile\", \"Number\", \"\", \"A+\",0\n}\n",
        &array("Vertices", [0, 0, 0, 100, 0, 0, 0, 100, 0]),
        &array("PolygonVertexIndex", [0, 1, -3]),
        &format!(
            "Shape: \"smile\" {{\n{}{}}}\n",
            array("Indexes", [0]),
            array("Vertices", [0, 0, 100])
        ),
    ];
    let mesh = file.add("Geometry", "", "Mesh", &body.concat(), node);
    let layer = file.take("talk", [0.0, 1.0]);
    file.curve(layer, (mesh, "smile", "smile"), LINEAR, &[(0.0, 0.0), (1.0, 100.0)]);
    let old = file.text().replace("7400", "7100").replace("7.4.0", "7.1.0");
    let rig = load_files(&[text("a.fbx", old)]).unwrap();
    assert_near(vertices(&rig, "talk", 0.25)[0], [0.0, 0.0, 0.25]);
}

#[test]
fn a_blend_shape_passes_through_its_in_between() {
    let mut file = Fbx::default();
    let node = file.add("Model", "face", "Mesh", "", 0);
    let triangle = array("Vertices", [0, 0, 0, 100, 0, 0, 0, 100, 0])
        + &array("PolygonVertexIndex", [0, 1, -3]);
    let mesh = file.add("Geometry", "", "Mesh", &triangle, node);
    let deformer = file.add("Deformer", "", "BlendShape", "", mesh);
    let weights = "DeformPercent: 0\n".to_owned() + &array("FullWeights", [50, 100]);
    let channel = file.add("Deformer", "smile", "BlendShapeChannel", &weights, deformer);
    for offset in [[0, 0, 100], [-200, 0, 0]] {
        file.add(
            "Geometry",
            "",
            "Shape",
            &(array("Indexes", [0]) + &array("Vertices", offset)),
            channel,
        );
    }
    let layer = file.take("talk", [0.0, 1.0]);
    file.curve(
        layer,
        (channel, "DeformPercent", "DeformPercent"),
        LINEAR,
        &[(0.0, 0.0), (1.0, 100.0)],
    );
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    let names: Vec<&str> = rig.skeleton().morphs().iter().map(|morph| &*morph.name).collect();
    assert_eq!(names, ["smile@50", "smile"]);
    for (time, wanted) in
        [(0.25, [0.0, 0.0, 0.5]), (0.5, [0.0, 0.0, 1.0]), (0.75, [-1.0, 0.0, 0.5])]
    {
        assert_near(vertices(&rig, "talk", time)[0], wanted);
    }
}

#[test]
fn a_later_file_binds_past_namespaces_and_lends_its_name() {
    let (mut idle, hips) = body("mixamorig1:");
    let tail = idle.bone("mixamorig1:Tail", hips, &[]);
    idle.take("Take 001", [0.0, 3.0]);
    let layer = idle.take("mixamo.com", [0.0, 1.0]);
    for bone in [hips, tail] {
        idle.curve(layer, (bone, "Lcl Rotation", "Z"), LINEAR, &[(0.0, 0.0), (1.0, 90.0)]);
    }
    let rig =
        load_files(&[body("mixamorig:").0.file("hero.fbx"), idle.file("moves/idle.fbx")]).unwrap();
    assert_eq!(clip_names(&rig), ["idle"]);
    assert_at(&rig, "idle", 1.0, "mixamorig:Hand", [0.0, 2.0, 0.0]);
    let [warning] = rig.warnings() else { panic!("{:?}", rig.warnings()) };
    assert!(warning.contains("idle.fbx") && warning.contains("\"mixamorig1:Tail\""), "{warning}");
}

#[test]
fn a_clip_of_rotations_leaves_another_character_its_own_bone_lengths() {
    let mut tall = Fbx::default();
    let hips = tall.bone("Hips", 0, &[("Lcl Translation", [0.0, 100.0, 0.0])]);
    let hand = tall.bone("Hand", hips, &[("Lcl Translation", [150.0, 0.0, 0.0])]);
    let layer = tall.take("wave", [0.0, 1.0]);
    for bone in [hips, hand] {
        tall.curve(layer, (bone, "Lcl Rotation", "Z"), LINEAR, &[(0.0, 0.0), (1.0, 90.0)]);
    }
    let load = |tall: &Fbx| load_files(&[body("").0.file("a.fbx"), tall.file("wave.fbx")]).unwrap();
    assert_at(&load(&tall), "wave", 1.0, "Hand", [0.0, 2.0, 0.0]);
    assert!(load(&tall).warnings().is_empty());

    tall.curve(layer, (hand, "Lcl Translation", "X"), LINEAR, &[(0.0, 150.0)]);
    let stretched = load(&tall);
    assert_at(&stretched, "wave", 1.0, "Hand", [0.0, 2.5, 0.0]);
    assert!(stretched.warnings()[0].contains("proportions"), "{:?}", stretched.warnings());
}

#[test]
fn constraints_and_vertex_caches_are_warnings() {
    let (mut file, _) = body("");
    file.add("Constraint", "hold the cup", "Parent-Child", "Type: \"Parent-Child\"\n", 0);
    file.add("Deformer", "cloth", "VertexCacheDeformer", "", 0);
    let rig = load_files(&[file.file("a.fbx")]).unwrap();
    let [constraint, cache] = rig.warnings() else { panic!("{:?}", rig.warnings()) };
    assert!(constraint.contains("\"hold the cup\"") && cache.contains("vertex caches"));
}

#[test]
fn a_text_file_loads_with_a_byte_order_mark_and_windows_line_ends() {
    let saved = format!("\u{feff}{}", body("").0.text().replace('\n', "\r\n"));
    assert_eq!(load_files(&[text("a.fbx", saved)]).unwrap().skeleton().joint_count(), 2);
}

#[test]
fn what_is_not_fbx_is_refused() {
    let pointer = text("a.fbx", "version https://git-lfs.github.com/spec/v1\nsize 1\n");
    assert_refused(load_files(&[pointer]), &["a.fbx", "Git LFS"]);
    assert_refused(
        load_files(&[text("a.fbx", "<html>Not found</html>")]),
        &["a.fbx", "not valid FBX"],
    );
}

#[test]
fn nodes_past_the_deepest_level_are_refused() {
    let chain = |levels: u32| {
        let mut fbx = Fbx::default();
        (0..levels).fold(0, |parent, level| fbx.bone(&format!("bone{level}"), parent, &[]));
        load_files(&[fbx.file("deep.fbx")])
    };
    assert_eq!(chain(MAX_FBX_DEPTH).unwrap().skeleton().joint_count(), MAX_FBX_DEPTH as usize);
    assert_refused(chain(MAX_FBX_DEPTH + 1), &["deep.fbx", "nested over 1024 deep"]);
}

#[test]
fn a_mesh_is_split_by_material_and_keeps_its_texture() {
    let (mut file, hips) = body("");
    let node = file.add("Model", "flag", "Mesh", "", hips);
    let layer = |kind: &str, mapping: &str, reference: &str, values: String| {
        format!(
            "LayerElement{kind}: 0 {{\nMappingInformationType: \"{mapping}\"\n\
             ReferenceInformationType: \"{reference}\"\n{values}}}\n"
        )
    };
    let geometry = [
        array("Vertices", [0, 0, 0, 100, 0, 0, 100, 100, 0, 0, 100, 0]),
        array("PolygonVertexIndex", [0, 1, -3, 0, 2, -4]),
        layer("UV", "ByPolygonVertex", "Direct", array("UV", [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1])),
        layer("Material", "ByPolygon", "IndexToDirect", array("Materials", [0, 1])),
    ];
    file.add("Geometry", "", "Mesh", &geometry.concat(), node);
    let red = format!("Properties70: {{\n{}}}\n", vector("DiffuseColor", [1.0, 0.0, 0.0]));
    let [_, painted] = ["red", "painted"].map(|name| file.add("Material", name, "", &red, node));
    let texture = file.add("Texture", "", "", "RelativeFilename: \"C:\\art\\paint.png\"\n", 0);
    writeln!(file.links, "C: \"OP\",{texture},{painted}, \"DiffuseColor\"").unwrap();

    let png = &b"\x89PNG\r\n\x1a\n"[..];
    let rig = load_files(&[file.file("flag.fbx").with_buffer("paint.png", png)]).unwrap();
    let [first, second] = rig.meshes() else { panic!("{:?}", rig.warnings()) };
    assert_eq!(first.uvs, [[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]]);
    let [red, painted] = [first, second].map(|mesh| &rig.materials()[mesh.material.unwrap()]);
    assert_eq!((red.base_color, red.textures[0]), ([1.0, 0.0, 0.0, 1.0], None));
    assert_eq!((painted.base_color, &*painted.name), ([1.0; 4], "painted"));
    assert_eq!(&*rig.images()[painted.textures[0].unwrap().image].bytes, png);
}
