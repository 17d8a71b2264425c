//! Stands in for the physics engine in a build without one.

use anim_core::{Result, error};
use anim_runtime::{CharacterId, Crowd, Outputs};

use super::fields::Drive;
use crate::scenario::Ground;

pub enum Engine {}

impl Engine {
    pub fn new(_: Drive, _size: f32) -> Result<Self> {
        Err(error!(InvalidArgument, "this anim was built without its `rapier` feature"))
    }

    pub fn update(
        &mut self,
        _: &mut Crowd,
        _: CharacterId,
        _: &Ground,
        _dt: f64,
        _: Outputs<'_>,
    ) -> Result<()> {
        match *self {}
    }
}
