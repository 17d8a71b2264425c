//! The commands of a step that drop, add and use clip packs.

use std::sync::Arc;

use anim_core::{ClipPack, Result};
use anim_runtime::Crowd;

use super::Run;
use super::apply::given;
use super::step::Step;
use crate::output;

impl Run<'_> {
    pub(super) fn apply_packs(&mut self, step: &Step) -> Result<()> {
        given("drop_packs", &step.drop_packs, |names| {
            names.iter().try_for_each(|name| self.crowd.drop_pack(name))
        })?;
        given("add_packs", &step.add_packs, |files| {
            files.iter().try_for_each(|file| {
                let path = self.scenario.path_of(file);
                output::protect(&path);
                let pack = Arc::new(ClipPack::load_baked(path, self.rig())?);
                self.crowd.add_pack(&pack)
            })
        })?;
        given("use_packs", &step.use_packs, |names| {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            self.crowd.use_packs(self.id, &names, Crowd::PACK_HALF_LIFE)
        })
    }
}
