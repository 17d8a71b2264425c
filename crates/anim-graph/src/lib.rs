//! Animation graphs: a definition in JSON or from builder methods, its checks, and the flat
//! program that it compiles to. This crate knows no thread and no crowd; `anim-runtime` runs the
//! program.
//!
//! ```
//! use anim_graph::GraphDef;
//! use anim_graph::nodes::{Blend1d, ClipPlayer, Entry1d};
//!
//! let entries = [Entry1d::new(0.0, "idle"), Entry1d::new(1.5, "walk")];
//! let graph = GraphDef::new()
//!     .parameter("speed", 0.0)
//!     .node("idle", ClipPlayer::new("idle"))
//!     .node("walk", ClipPlayer::new("walk"))
//!     .node("root", Blend1d::new("speed", entries));
//! assert_eq!(GraphDef::from_json(graph.to_json())?, graph);
//! # Ok::<(), anim_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod activity;
mod compile;
mod decide;
mod def;
mod euler;
mod expr;
mod graph;
pub mod limits;
pub mod nodes;
mod placement;
mod playback;
mod pose;
mod switching;

// For `anim-runtime`, and no part of the stable API.
#[doc(hidden)]
pub mod eval;

pub use self::activity::{ActiveClip, ActiveState, Activity};
pub use self::def::{
    ClipAlias, ClipNotes, ClipSet, EventDef, GraphDef, MarkerDef, Numbers, Parameter,
    ParameterType, RootMotionDef, Space, VERSION, Value, VectorValue,
};
pub use self::graph::{CurveId, Graph, HostPoseId, ParamId, SlotId, VelocityId};
pub use self::nodes::slot::Shot;
pub use self::placement::Placement;
pub use self::playback::{Event, EventId, EventKind, RootMotion, SyncMode};
pub use self::pose::Ownership;
