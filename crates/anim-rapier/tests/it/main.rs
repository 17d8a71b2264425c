//! Ragdolls in a real Rapier world. The accuracy figures are tested through `anim bench ragdoll`.

mod falls;
mod muscles;
mod stage;
mod worlds;
