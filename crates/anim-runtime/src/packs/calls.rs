//! What a host calls to add, drop and use packs.

use std::sync::Arc;

use anim_core::{BonePose, ClipPack, Result, ensure};
use anim_program::Graph;

use super::fade::{Fade, MOMENT};
use super::library::key_of;
use super::{ClipSet, Library};
use crate::limits::{MAX_PACK_HALF_LIFE, MAX_PACKS};
use crate::stage::Stages;
use crate::{CharacterId, Crowd};

impl Crowd {
    /// Seconds in which half of a change of clips has shown, where a call does not say.
    pub const PACK_HALF_LIFE: f64 = 0.1;

    /// Makes a pack available to [`Crowd::use_packs`], in place of any of the same name. Characters
    /// whose set names it blend over to it. From now on the crowd's graph finds its clips and events.
    /// No frames are copied.
    pub fn add_pack(&mut self, pack: &Arc<ClipPack>) -> Result<()> {
        let library = self.pipeline.stages.packs.with(self.graph(), pack)?;
        ensure!(
            library.packs().len() <= MAX_PACKS,
            LimitExceeded,
            "the crowd has reached the limit of {MAX_PACKS} packs"
        );
        self.replace_library(library, pack.name())
    }

    /// Lets go of a pack. Characters that use it blend over to the clips that they would have without
    /// it, and a slot that plays a clip which only it had stops. Their sets keep its name, so they
    /// take it up again if it is added again.
    pub fn drop_pack(&mut self, name: &str) -> Result<()> {
        let library = &self.pipeline.stages.packs;
        library.check_has(name)?;
        self.replace_library(library.without(name), name)
    }

    /// The packs that have been added.
    pub fn packs(&self) -> &[Arc<ClipPack>] {
        self.pipeline.stages.packs.packs()
    }

    /// Gives a character its own clip set: the clips of these packs stand in for the graph's of the
    /// same names, a later pack's over an earlier one's, and its slots can play them all. No packs
    /// means the rig's own clips. It keeps its id and all its state, and its pose blends over with
    /// `half_life`, in seconds; 0 is a cut.
    pub fn use_packs(&mut self, id: CharacterId, names: &[&str], half_life: f64) -> Result<()> {
        let ((block, row), library) = (self.find(id)?, &self.pipeline.stages.packs);
        ensure!(
            (0.0..=MAX_PACK_HALF_LIFE).contains(&half_life),
            InvalidArgument,
            "a half-life of {half_life} s is outside 0..{MAX_PACK_HALF_LIFE}"
        );
        let key = key_of(names)?;
        names.iter().try_for_each(|name| library.check_has(name))?;
        if self.blocks[block].packs.set(row).map_or(&[][..], |set| &set.key) != key {
            self.change_set(block, row, library.set(&key)?, half_life);
        }
        Ok(())
    }

    /// The names in a character's clip set, those of dropped packs too.
    pub fn used_packs(&self, id: CharacterId) -> Result<&[String]> {
        let (block, row) = self.find(id)?;
        Ok(self.blocks[block].packs.set(row).map_or(&[], |set| &set.names))
    }

    /// The graph that a character runs: the crowd's, with its own clips.
    pub fn graph_of(&self, id: CharacterId) -> Result<&Arc<Graph>> {
        let (block, row) = self.find(id)?;
        Ok(self.blocks[block].packs.graph(row).unwrap_or(self.graph()))
    }

    /// Takes a library in which only the pack named `changed` differs.
    fn replace_library(&mut self, library: Library, changed: &str) -> Result<()> {
        let mut changes = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            for (row, own) in block.packs.0.iter().enumerate() {
                let set = own.set.as_ref().filter(|set| set.names.iter().any(|it| it == changed));
                if let Some(set) = set {
                    changes.push((index, row, library.set(&set.key)?));
                }
            }
        }
        for (block, row, set) in changes {
            self.change_set(block, row, set, Self::PACK_HALF_LIFE);
        }
        // A snapshot's layout lists the names of clips, which may be more now.
        let stages = Stages { packs: library, ..self.pipeline.stages.clone() };
        let columns = self.pipeline.columns.map(Arc::clone);
        self.pipeline.set_stages(stages, columns);
        Ok(())
    }

    fn change_set(&mut self, index: usize, row: usize, set: Option<Arc<ClipSet>>, half_life: f64) {
        let (block, base) = (&self.blocks[index], self.graph());
        let has_shown = half_life > 0.0 && base.has_run(block.states.row(row).0);
        let fade = has_shown.then(|| {
            self.pipeline.with_worker(|worker| {
                let ((words, buffers), placement) = (block.states.row(row), &block.placements[row]);
                let mut poses = |graph: Option<&Arc<Graph>>| {
                    let (evaluator, mut later) = (&mut worker.evaluator, words.to_vec());
                    evaluator.use_clips_of(graph.unwrap_or(base));
                    let ahead = MOMENT.copysign(block.controls[row].speed);
                    evaluator.seek(&mut later, placement, base.clock(words) + ahead);
                    [words, &later].map(|words| {
                        let mut pose = BonePose::rest(base.skeleton());
                        evaluator.replay(words, placement);
                        evaluator.pose_again(buffers, placement, &mut pose);
                        pose
                    })
                };
                let mut old = poses(block.packs.graph(row));
                let new = poses(set.as_ref().and_then(|set| set.graph.as_ref()));
                if let Some(fade) = block.packs.fade(row) {
                    fade.apply(self.options.simd, 0.0, &mut old[0]);
                    fade.apply(self.options.simd, MOMENT, &mut old[1]);
                }
                Fade::between(self.options.simd, &old, &new, half_life)
            })
        });
        *self.blocks[index].packs.place(row) = super::Row { set, fade };
    }
}
