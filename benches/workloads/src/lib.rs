//! The crowds that `anim bench` measures. Each is a small host of the C ABI: it knows no clock and
//! no report. Every character has its own phase and parameters, and all its matrices are written
//! in every frame.
//!
//! ```
//! use anim_workloads::{Settings, Workload};
//!
//! let rig = std::sync::Arc::new(anim_import::mannequin());
//! let settings = Settings { characters: 100, ..Settings::default() };
//! let mut run = Workload::find("blend3")?.start(&rig, &settings)?;
//! let mut matrices = vec![0.0; settings.characters * run.floats_per_character()];
//! run.frame(&mut matrices)?;
//! # Ok::<(), anim_core::Error>(())
//! ```
// A host of a C ABI cannot do without it.
#![allow(unsafe_code)]

#[macro_use]
mod host;

mod blend3;
mod clip;
mod game;
mod lod;
mod matching;
mod run;

use std::sync::Arc;

use anim_core::{Result, Rig, Simd, names};

pub use self::run::{DT, Run};

/// Every workload.
pub const WORKLOADS: &[Workload] = &[
    Workload { name: "clip", about: "One looping clip", start: clip::start },
    Workload { name: "blend3", about: "Three clips in a 2D blend space", start: blend3::start },
    Workload {
        name: "game",
        about: "States, synced blends, layers, look-at and foot placement",
        start: game::start,
    },
    Workload {
        name: "matching",
        about: "Motion matching, with a search every 0.1 s",
        start: matching::start,
    },
];

/// What each character of a crowd does.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// As `anim bench` takes it.
    pub name: &'static str,
    /// A line for a person.
    pub about: &'static str,
    start: fn(&Arc<Rig>, &Settings) -> Result<Run>,
}

impl Workload {
    /// The workload of this name.
    pub fn find(name: &str) -> Result<Self> {
        let all = WORKLOADS.iter().map(|workload| workload.name);
        names::find(all, name, "workload", "the benchmarks").map(|index| WORKLOADS[index])
    }

    /// Spawns its crowd. The rig is the mannequin, or has the clips of the Quaternius library.
    pub fn start(&self, rig: &Arc<Rig>, settings: &Settings) -> Result<Run> {
        (self.start)(rig, settings).map_err(|e| e.at(format_args!("workload {:?}", self.name)))
    }
}

/// The size of a run, and what it runs on. Only `characters` changes its output.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Default 10,000.
    pub characters: usize,
    /// Default 1; 0 for one per core.
    pub threads: usize,
    /// Default: the fastest.
    pub simd: Simd,
}

impl Default for Settings {
    fn default() -> Self {
        Self { characters: 10_000, threads: 1, simd: Simd::auto() }
    }
}
