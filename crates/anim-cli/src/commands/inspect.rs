//! `anim inspect`: what a rig holds.

use std::path::PathBuf;

use anim_core::glam::Vec3;
use anim_core::{Clip, HumanBone, Result, Rig};
use indexmap::IndexMap;
use serde::Serialize;

use crate::baked_graph::BakedGraph;
use crate::console::{self, out, printable};
use crate::{files, report};

/// Deeper joints are indented no further.
const DEEPEST_INDENT: u32 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The first gives the skeleton and the others add clips; `mannequin` is the built-in one
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    size: f32,
    joints: Vec<report::Joint<'a>>,
    morphs: Vec<&'a str>,
    skins: Vec<SkinReport<'a>>,
    meshes: Vec<MeshReport<'a>>,
    /// The joint of each.
    sockets: IndexMap<&'a str, usize>,
    clips: Vec<ClipReport<'a>>,
    motion_root: Option<usize>,
    /// The joint in each role.
    humanoid: Option<IndexMap<&'static str, usize>>,
    /// Those in a baked file.
    graphs: Vec<&'a str>,
    /// The way that a humanoid faces, in model space.
    facing: Option<[f32; 3]>,
    /// Where the pose that it stands in came from.
    stance: Option<&'static str>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct SkinReport<'a> {
    name: &'a str,
    joints: Vec<usize>,
}

#[derive(Serialize)]
struct MeshReport<'a> {
    name: &'a str,
    skin: usize,
    vertices: usize,
    triangles: usize,
}

#[derive(Serialize)]
struct ClipReport<'a> {
    name: &'a str,
    duration: f64,
    /// Of a Bedrock clip whose time is never wrapped or clamped.
    endless: bool,
    /// Of a Bedrock clip that plays from its curves.
    live: bool,
    frames: usize,
    bytes: usize,
    distance_error: f32,
    angle_error: f32,
    /// The joint that root motion comes from; none for a clip that stays in place.
    motion_root: Option<usize>,
    /// (x, z) per second in the character's frame, from its travel or its planted feet.
    velocity: [f32; 2],
    speed: f32,
    /// Radians about +Y by which root motion turns it.
    turned: f32,
    /// Whether root motion brings its start to the origin.
    to_origin: bool,
    events: Vec<Moment<'a>>,
    markers: Vec<Moment<'a>>,
    curves: Vec<&'a str>,
}

#[derive(Serialize)]
struct Moment<'a> {
    name: &'a str,
    time: f64,
}

pub fn run(args: Args) -> Result<()> {
    let rig = files::rig_quietly(&args.files)?;
    let graphs = BakedGraph::all_in(&args.files)?;
    let report =
        Report { graphs: graphs.iter().map(BakedGraph::name).collect(), ..Report::new(&rig) };
    if args.json {
        console::json(&report);
    } else {
        report.print(&rig);
    }
    Ok(())
}

impl<'a> Report<'a> {
    fn new(rig: &'a Rig) -> Self {
        let skeleton = rig.skeleton();
        let skins = rig.skins().iter().map(|skin| SkinReport {
            name: &skin.name,
            joints: skin.joints.iter().map(|joint| joint.index()).collect(),
        });
        let meshes = rig.meshes().iter().map(|mesh| MeshReport {
            name: &mesh.name,
            skin: mesh.skin,
            vertices: mesh.positions.len(),
            triangles: mesh.triangles.len(),
        });
        Self {
            name: skeleton.name(),
            size: skeleton.size(),
            joints: report::joints(skeleton, &[]),
            morphs: skeleton.morphs().iter().map(|morph| &*morph.name).collect(),
            skins: skins.collect(),
            meshes: meshes.collect(),
            sockets: rig.sockets().iter().map(|own| (&*own.name, own.joint.index())).collect(),
            clips: rig.clips().iter().map(|clip| ClipReport::new(clip)).collect(),
            motion_root: rig.motion_root().map(|joint| joint.index()),
            humanoid: rig.humanoid().ok().map(|humanoid| {
                let role = |bone: &HumanBone| Some((bone.name(), humanoid.joint(*bone)?.index()));
                HumanBone::ALL.iter().filter_map(role).collect()
            }),
            graphs: Vec::new(),
            facing: rig.humanoid().ok().map(|body| body.axes.forward.into()),
            stance: rig.humanoid().ok().map(|body| body.stance.source().name()),
            warnings: rig.warnings(),
        }
    }

    fn print(&self, rig: &Rig) {
        out!("{}, {:.3} units across at rest", printable(self.name), self.size);
        let joints = rig.skeleton().joints().iter().enumerate().map(|(index, joint)| {
            let indent = " ".repeat(joint.depth.min(DEEPEST_INDENT) as usize);
            let note = if self.motion_root == Some(index) { "root motion" } else { "" };
            [format!("#{index}"), indent + &joint.name, note.into()]
        });
        section("Joints", ["", "name", ""], joints);
        match rig.humanoid() {
            Err(reason) => out!("\nHumanoid: none found ({})", printable(reason.message())),
            Ok(body) => {
                let (facing, up) = (direction(body.axes.forward), direction(body.axes.up));
                let mirrored = if body.axes.handedness() < 0.0 { ", mirrored" } else { "" };
                let stance = body.stance.source().name();
                out!("\nHumanoid: facing {facing}, up {up}{mirrored}, stance: {stance}");
                let roles = self.humanoid.iter().flatten().map(|(&role, &joint)| {
                    [role.into(), format!("#{joint}"), rig.skeleton().joints()[joint].name.clone()]
                });
                console::table(["role", "", "joint"], roles);
            }
        }
        let morphs = self.morphs.iter().enumerate();
        section("Morph targets", ["", "name"], morphs.map(|(n, &m)| [format!("#{n}"), m.into()]));
        let skins = self.skins.iter().enumerate().map(|(index, skin)| {
            [format!("#{index}"), skin.name.into(), skin.joints.len().to_string()]
        });
        section("Skins", ["", "name", "joints"], skins);
        let meshes = self.meshes.iter().map(|&MeshReport { name, skin, vertices, triangles }| {
            [name.into(), format!("#{skin}"), vertices.to_string(), triangles.to_string()]
        });
        section("Meshes", ["name", "skin", "vertices", "triangles"], meshes);
        let sockets = self.sockets.iter().map(|(&name, &joint)| {
            [name.into(), format!("#{joint}"), rig.skeleton().joints()[joint].name.clone()]
        });
        section("Sockets", ["name", "", "joint"], sockets);
        let heading = ["", "name", "seconds", "frames", "bytes", "worst error", "annotations"];
        section("Clips", heading, self.clips.iter().enumerate().map(|(n, clip)| clip.row(n)));
        if !self.clips.is_empty() {
            out!("  {} bytes in all", self.clips.iter().map(|clip| clip.bytes).sum::<usize>());
            let name = |joint: usize| &*rig.skeleton().joints()[joint].name;
            out!("\nMotion root: {}", printable(self.motion_root.map_or("none", name)));
            let rows = self.clips.iter().enumerate().map(|(n, clip)| clip.travel_row(n, name));
            console::table(["", "clip", "speed", "travel", "with root motion it is"], rows);
        }
        if !self.graphs.is_empty() {
            section("Graphs", ["name"], self.graphs.iter().map(|&name| [name.into()]));
        }
        if !self.warnings.is_empty() {
            out!("\nWarnings: {}", self.warnings.len());
            self.warnings.iter().for_each(|warning| out!("  {}", printable(warning)));
        }
    }
}

impl<'a> ClipReport<'a> {
    fn new(clip: &'a Clip) -> Self {
        let (notes, travel, velocity) = (clip.annotations(), clip.travel(), clip.velocity());
        Self {
            name: clip.name(),
            duration: clip.duration(),
            endless: clip.is_endless(),
            live: clip.is_live(),
            frames: clip.frame_times().len(),
            bytes: clip.size_in_bytes(),
            distance_error: clip.error().distance,
            angle_error: clip.error().angle,
            motion_root: travel.filter(|travel| travel.travels).map(|travel| travel.joint.index()),
            velocity: velocity.into(),
            speed: velocity.length(),
            turned: travel.map_or(0.0, |travel| 0.0 - travel.heading),
            to_origin: travel.is_some_and(|travel| travel.to_origin),
            events: notes.events.iter().map(|e| Moment { name: &e.name, time: e.time }).collect(),
            markers: notes.markers.iter().map(|m| Moment { name: &m.name, time: m.time }).collect(),
            curves: notes.curves.iter().map(|curve| &*curve.name).collect(),
        }
    }

    fn travel_row<'r>(&self, index: usize, name: impl Fn(usize) -> &'r str) -> [String; 5] {
        let changes = [
            self.to_origin.then(|| "brought to the origin".to_owned()),
            (self.turned != 0.0).then(|| format!("turned by {:.0} deg", self.turned.to_degrees())),
        ];
        [
            format!("#{index}"),
            self.name.into(),
            format!("{:.2}", self.speed),
            self.motion_root.map_or("in place".into(), |joint| format!("on {}", name(joint))),
            changes.into_iter().flatten().collect::<Vec<_>>().join(" and "),
        ]
    }

    fn row(&self, index: usize) -> [String; 7] {
        let counts = [self.events.len(), self.markers.len(), self.curves.len()];
        let notes = ["events", "markers", "curves"].into_iter().zip(counts).filter(|(_, n)| *n > 0);
        [
            format!("#{index}"),
            self.name.into(),
            if self.endless { "endless".into() } else { format!("{:.3}", self.duration) },
            if self.live { "live".into() } else { self.frames.to_string() },
            self.bytes.to_string(),
            format!("{:.5} units, {:.2} deg", self.distance_error, self.angle_error.to_degrees()),
            notes.map(|(what, count)| format!("{what}: {count}")).collect::<Vec<_>>().join(", "),
        ]
    }
}

/// `+Z` for an axis, and three numbers for any other direction.
fn direction(vector: Vec3) -> String {
    match vector.to_array().iter().position(|part| part.abs() == 1.0) {
        Some(axis) => {
            format!("{}{}", if vector[axis] < 0.0 { '-' } else { '+' }, ['X', 'Y', 'Z'][axis])
        }
        None => format!("{vector:.2}"),
    }
}

fn section<const N: usize>(
    title: &str,
    heading: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
) {
    out!("\n{title}: {}", rows.len());
    if rows.len() > 0 {
        console::table(heading, rows);
    }
}
