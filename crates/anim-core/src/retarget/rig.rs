//! Retargeting between rigs that are already compiled.

use std::sync::Arc;

use super::Retargeter;
use super::figure::Figure;
use crate::lanes::FloatMode;
use crate::source::SourceRig;
use crate::{Clip, ClipId, Result, Rig};

impl Rig {
    /// The same rig with clips of another humanoid after its own. See [`Retargeter::keep_feet`].
    pub fn with_retargeted(
        mut self,
        source: &Rig,
        clips: &[ClipId],
        keep_feet: bool,
    ) -> Result<Self> {
        let _mode = FloatMode::standard();
        clips.iter().try_for_each(|&clip| source.clip(clip).map(drop))?;
        let from = as_keys(source);
        let figures = (
            Figure::new(&from, source.humanoid()?)?,
            Figure::new(&as_keys(&self), self.humanoid()?)?,
        );
        let retargeter = Retargeter::pair(figures.0, figures.1).keep_feet(keep_feet);
        for clip in clips {
            let moved = retargeter.retarget(&from.clips[clip.index()])?;
            self.clips.push(Arc::new(Clip::compile(&self.skeleton, &moved)?));
        }
        Ok(self.with_travel())
    }
}

fn as_keys(rig: &Rig) -> SourceRig {
    SourceRig {
        clips: rig.clips.iter().map(|clip| clip.to_source()).collect(),
        ..SourceRig::new(Arc::clone(&rig.skeleton))
    }
}
