//! Vectors, rotations and frames, written once for one character (`f32`) and for eight (`f32x8`).
//!
//! Everything is `#[inline(always)]` or it would lose the instruction set.

mod frame;
mod quaternion;
mod real;
mod tile;
mod vector;

pub(crate) use self::frame::{Frame, Local, Path, Poses, PosesMut};
pub(crate) use self::quaternion::Quaternion;
pub(crate) use self::real::{Real, inlined};
pub(crate) use self::tile::{Mask, Posed, Tile, apart, run_apart};
pub(crate) use self::vector::{Basis, Vector, split};
