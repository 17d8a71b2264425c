//! A crowd of poles, for the tests of graphs and crowds.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, model_layout, pole};

/// It stands still until `go`, and then cuts to "slide". Over that go a slot, a host pose and, by
/// `bend`, a curve that only a velocity bends.
pub const CONTROLLER: &str = r#"{
  "version": 2,
  "parameters": {
    "go": {"type": "bool"}, "bend": 0, "level": {"type": "int"}, "hop": {"type": "trigger"},
    "target": {"type": "vector"}, "facing": {"type": "rotation"}
  },
  "nodes": {
    "still": {"type": "clip", "clip": "still"},
    "slide": {"type": "clip", "clip": "slide"},
    "machine": {"type": "state_machine", "states": {"resting": "still", "sliding": "slide"}, "transitions": [
      {"from": "resting", "to": "sliding", "when": "go", "duration": 0},
      {"from": "sliding", "to": "resting", "when": "hop", "half_life": 0.1}
    ]},
    "action": {"type": "slot", "input": "machine"},
    "puppet": {"type": "host_pose", "fallback": "action"},
    "push": {"type": "velocity_input", "input": "push"},
    "root": {"type": "hermite", "from": "puppet", "to": "puppet", "fromVelocity": "push", "duration": 1, "phaseParameter": "bend"}
  }
}"#;

pub const SLIDING: &str = r#"{"version": 2, "nodes": {"root": {"type": "clip", "clip": "slide"}}}"#;

/// Floats of a pole's model matrices.
pub const ROW: usize = 3 * 12;

pub fn compile(rig: &Owned<AnimRig>, json: &str) -> Owned<AnimGraph> {
    Owned(
        get!(anim_graph_compile(rig.0, json.as_ptr().cast(), json.len(), null())),
        anim_graph_release,
    )
}

pub fn output(kind: AnimOutputKind, layout: *const AnimLayout, floats: &mut [f32]) -> AnimOutput {
    AnimOutput { kind, layout, size: size_of_val(floats), data: floats.as_mut_ptr(), stride: 0 }
}

pub fn snapshot(crowd: *mut AnimCrowd) -> Vec<u8> {
    let mut bytes = vec![0_u8; get!(anim_crowd_save(crowd, null_mut(), 0))];
    get!(anim_crowd_save(crowd, bytes.as_mut_ptr().cast(), bytes.len()));
    bytes
}

pub struct Troupe {
    pub rig: Owned<AnimRig>,
    pub graph: Owned<AnimGraph>,
    pub layout: Owned<AnimLayout>,
    pub crowd: Owned<AnimCrowd>,
    pub ids: Vec<AnimCharacter>,
}

impl Troupe {
    pub fn new(json: &str, count: usize) -> Self {
        Self::with_threads(json, count, 1)
    }

    pub fn with_threads(json: &str, count: usize, threads: u32) -> Self {
        let rig = pole();
        let (graph, layout, mut ids) = (compile(&rig, json), model_layout(&rig), vec![0; count]);
        let mut options = std::mem::MaybeUninit::<AnimCrowdOptions>::uninit();
        ok!(anim_crowd_options_init(options.as_mut_ptr(), size_of::<AnimCrowdOptions>()));
        let options = AnimCrowdOptions { threads, id_space: 1, ..status!(options.assume_init()) };
        let crowd = Owned(get!(anim_crowd_create(graph.0, &options)), anim_crowd_release);
        ok!(anim_crowd_spawn(crowd.0, ids.as_mut_ptr(), count as u32));
        Self { rig, graph, layout, crowd, ids }
    }

    pub fn find(&self, kind: AnimNameKind, name: &CStr) -> u32 {
        get!(anim_graph_find(self.graph.0, kind, name.as_ptr()))
    }

    pub fn set(&self, index: usize, name: &CStr, value: f64) {
        let parameter = self.find(ANIM_NAME_PARAMETER, name);
        ok!(anim_crowd_set_parameter(self.crowd.0, self.ids[index], parameter, value));
    }

    /// Gives character `i` the time `i * step`.
    pub fn stagger(&self, step: f64) {
        let times: Vec<_> = (0..self.ids.len()).map(|index| index as f64 * step).collect();
        ok!(anim_crowd_seek(
            self.crowd.0,
            self.ids.as_ptr(),
            times.len() as u32,
            times.as_ptr(),
            0
        ));
    }

    /// Everybody's model matrices after an update. Rows that it does not write are NaN.
    pub fn update(&self, dt: f64) -> Vec<f32> {
        let mut matrices = vec![f32::NAN; self.ids.len() * ROW];
        let output = output(ANIM_OUTPUT_MATRICES, self.layout.0, &mut matrices);
        ok!(anim_crowd_update(self.crowd.0, dt, &output, 1));
        matrices
    }

    /// Where each pole's tip is after an update: x and y.
    pub fn tips(&self, dt: f64) -> Vec<[f32; 2]> {
        self.update(dt).chunks(ROW).map(|row| [row[24 + 3], row[24 + 7]]).collect()
    }

    pub fn events(&self) -> Vec<AnimEvent> {
        let AnimEvents { events, count, .. } = get!(anim_crowd_get_events(self.crowd.0));
        status!(std::slice::from_raw_parts(events, count as usize)).to_vec()
    }
}

#[track_caller]
pub fn assert_tips(found: &[[f32; 2]], expected: &[[f32; 2]]) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    let is_near = pairs.all(|(a, b)| (a - b).abs() < 1e-3 || (a.is_nan() && b.is_nan()));
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
