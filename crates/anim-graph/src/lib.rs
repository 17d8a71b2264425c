//! Animation graphs: a definition in JSON or from builder methods, its checks, and its compiler.
//! This crate runs nothing: `anim-program` holds what it compiles to, and is re-exported here.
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

mod compile;
mod def;
mod expr;
pub mod limits;
pub mod nodes;
mod review;

pub use anim_program::*;

pub use self::def::{
    ClipAlias, ClipNotes, ClipSet, EventDef, GraphDef, MarkerDef, Numbers, Parameter,
    RootMotionDef, VERSION, Value, VectorValue,
};
pub use self::review::Review;
