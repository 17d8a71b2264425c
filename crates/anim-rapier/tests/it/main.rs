//! Ragdolls in a real Rapier world. The accuracy figures are tested through `anim bench ragdoll`.

mod c_abi;
mod crowds;
mod falls;
mod limits;
mod muscles;
mod stage;
mod travel;
mod worlds;
