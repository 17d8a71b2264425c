//! One character on a small rig, whose clips are simple enough to work out by arithmetic.

use std::sync::Arc;

use anim_runtime::core::glam::{DVec3, Quat, Vec3};
use anim_runtime::core::source::{ClipEvent, Keys, SourceClip, SourceJoint, SourceRig, Track};
use anim_runtime::core::{BonePose, JointId, Result, Rig, Skeleton, Transform};
use anim_runtime::graph::{Graph, GraphDef, RootMotion};
use anim_runtime::{CharacterId, Crowd, CrowdOptions, Outputs};
use serde_json::{Value, json};

pub const ROOT: JointId = JointId(0);
pub const BODY: JointId = JointId(1);
pub const LEFT: JointId = JointId(2);
pub const RIGHT: JointId = JointId(3);

/// `root`, `body` on it at the origin, and on that `hand.L` at +X and `hand.R` at -X.
pub fn rig(clips: impl IntoIterator<Item = SourceClip>) -> Arc<Rig> {
    let joints = [
        SourceJoint::new("root", None, Transform::IDENTITY),
        SourceJoint::new("body", Some(0), Transform::IDENTITY),
        SourceJoint::new("hand.L", Some(1), Transform::from_translation(Vec3::X)),
        SourceJoint::new("hand.R", Some(1), Transform::from_translation(-Vec3::X)),
    ];
    rig_of(&joints, clips)
}

pub fn rig_of(joints: &[SourceJoint], clips: impl IntoIterator<Item = SourceClip>) -> Arc<Rig> {
    let mut source = SourceRig::new(Skeleton::new("puppet", joints, Vec::new()).unwrap().0);
    source.clips.extend(clips);
    Arc::new(Rig::compile(source).unwrap())
}

/// One key, which moves a joint.
pub fn moved(name: &str, joint: JointId, to: Vec3) -> SourceClip {
    SourceClip::new(name, vec![Track::Translation(joint, Keys::constant(to))])
}

/// One key, with the body at `x`.
pub fn still(name: &str, x: f32) -> SourceClip {
    moved(name, BODY, Vec3::X * x)
}

/// One key, which turns a joint.
pub fn turned(name: &str, joint: JointId, axis: Vec3, degrees: f32) -> SourceClip {
    SourceClip::new(name, vec![Track::Rotation(joint, Keys::constant(turn(axis, degrees)))])
}

/// The body's x is the clip's time.
pub fn ramp(name: &str, seconds: f32) -> SourceClip {
    let keys = Keys::linear([(0.0, Vec3::ZERO), (seconds, Vec3::X * seconds)]);
    SourceClip::new(name, vec![Track::Translation(BODY, keys)])
}

/// The root travels evenly.
pub fn travel(name: &str, seconds: f32, to: Vec3) -> SourceClip {
    let keys = Keys::linear([(0.0, Vec3::ZERO), (seconds, to)]);
    SourceClip::new(name, vec![Track::Translation(ROOT, keys)])
}

pub fn with_events(mut clip: SourceClip, events: &[(&str, f64)]) -> SourceClip {
    clip.annotations.events.extend(events.iter().map(|&(name, time)| ClipEvent::new(name, time)));
    clip
}

pub fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// A version-2 `clip` node.
pub fn clip(name: &str) -> Value {
    json!({"type": "clip", "clip": name})
}

/// A version-1 `animation` node.
pub fn animation(name: &str) -> Value {
    json!({"type": "animation", "animation": name})
}

/// A version-2 graph of one node.
pub fn only(node: Value) -> Value {
    json!({"version": 2, "nodes": {"root": node}})
}

pub fn compile(rig: &Arc<Rig>, graph: &Value) -> Result<Arc<Graph>> {
    Graph::compile(&GraphDef::from_json(graph.to_string())?, rig)
}

/// Clips are stored in 16 bits, which is what the tolerance is for.
#[track_caller]
pub fn near(found: impl Into<f64>, expected: f64) {
    within(found, expected, 3e-4);
}

#[track_caller]
pub fn within(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[track_caller]
pub fn near_vector(found: impl Into<DVec3>, expected: [f64; 3]) {
    let found = found.into();
    assert!(found.distance(expected.into()) <= 1e-3, "{found} is not {expected:?}");
}

#[track_caller]
pub fn near_turn(found: Quat, expected: Quat) {
    let apart = (found - expected).length().min((found + expected).length());
    assert!(apart <= 1e-4, "{found} is not {expected}");
}

pub struct Actor {
    pub crowd: Crowd,
    pub id: CharacterId,
}

impl Actor {
    pub fn new(clips: impl IntoIterator<Item = SourceClip>, graph: Value) -> Self {
        Self::on(&rig(clips), &graph)
    }

    pub fn on(rig: &Arc<Rig>, graph: &Value) -> Self {
        let options = CrowdOptions::default().applies_root_motion(true);
        let mut crowd = Crowd::new(&compile(rig, graph).unwrap(), options).unwrap();
        Self { id: crowd.spawn().unwrap(), crowd }
    }

    pub fn graph(&self) -> Arc<Graph> {
        Arc::clone(self.crowd.graph())
    }

    pub fn set(&mut self, name: &str, value: f64) -> &mut Self {
        self.set_all(name, &[value])
    }

    pub fn set_all(&mut self, name: &str, value: &[f64]) -> &mut Self {
        self.crowd.set(self.id, self.graph().find_parameter(name).unwrap(), value).unwrap();
        self
    }

    /// One update. What it writes must be what `read_pose` makes again.
    pub fn step(&mut self, dt: f64) -> &mut Self {
        let mut written = vec![0.0; 10 * self.graph().skeleton().joint_count()];
        self.crowd.update(dt, Outputs::new().transforms(&mut written)).unwrap();
        let pose = self.pose();
        for (joint, row) in pose.skeleton().joint_ids().zip(written.chunks(10)) {
            let Transform { translation, rotation, scale } = pose.joint(joint);
            let again = [&translation.to_array()[..], &rotation.to_array(), &scale.to_array()];
            assert_eq!(row, again.concat(), "the replay of joint {joint:?}");
        }
        self
    }

    pub fn steps(&mut self, count: usize, dt: f64) -> &mut Self {
        (0..count).fold(self, |actor, _| actor.step(dt))
    }

    pub fn seek(&mut self, time: f64) -> &mut Self {
        self.crowd.seek(self.id, time).unwrap();
        self
    }

    pub fn pose(&self) -> BonePose {
        let mut pose = BonePose::rest(self.crowd.graph().skeleton());
        self.crowd.read_pose(self.id, &mut pose).unwrap();
        pose
    }

    /// The body's.
    pub fn x(&self) -> f32 {
        self.pose().translation(BODY).x
    }

    pub fn motion(&self) -> RootMotion {
        self.crowd.root_motion(self.id).unwrap()
    }

    pub fn position(&self) -> DVec3 {
        self.crowd.placement(self.id).unwrap().position
    }

    pub fn curve(&self, name: &str) -> f64 {
        self.crowd.curve(self.id, self.graph().find_curve(name).unwrap()).unwrap()
    }

    /// The names of the last update's events.
    pub fn events(&self) -> Vec<String> {
        let name = |name| self.crowd.graph().event_name(name).unwrap().to_owned();
        self.crowd.events().iter().map(|fired| name(fired.event.name)).collect()
    }

    /// The states that are not fading out, from the outermost machine's, joined by `/`.
    pub fn state(&self) -> String {
        let states = self.crowd.activity(self.id).unwrap().states;
        let current = states.iter().filter(|state| !state.fading);
        current.map(|state| state.state.as_str()).collect::<Vec<_>>().join("/")
    }

    /// The weight and the time of the clip that a node plays.
    pub fn playing(&self, node: &str) -> (f32, f64) {
        let clips = self.crowd.activity(self.id).unwrap().clips;
        let found = clips.iter().find(|clip| clip.node == node);
        found.map_or((0.0, f64::NAN), |clip| (clip.weight, clip.time))
    }
}

/// Seeded step lengths that add up to `total`, some of them zero.
pub fn cuts(seed: u64, total: f64) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut marks: Vec<f64> = (0..random.usize(0..40)).map(|_| random.f64() * total).collect();
    marks.extend([0.0, total, marks.first().copied().unwrap_or(0.0)]);
    marks.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    marks.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
