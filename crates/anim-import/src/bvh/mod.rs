//! Biovision Hierarchy motion capture: one skeleton and one clip, in the file's own units.

mod hierarchy;
mod motion;
mod words;

use anim_core::source::SourceRig;
use anim_core::{Result, Skeleton};

use self::words::Words;
use crate::File;

pub(crate) fn recognises(file: &File) -> bool {
    Words::new(&file.opening()).take_if("HIERARCHY")
}

pub(crate) fn read(file: &File) -> Result<SourceRig> {
    let (text, name) = (file.text(), file.stem());
    let mut words = Words::new(&text);
    let (joints, channels) = hierarchy::read(&mut words)?;
    let (skeleton, ids) = Skeleton::new(name.as_ref(), &joints, Vec::new())?;

    let mut rig = SourceRig::new(skeleton);
    let columns = channels.iter().map(Vec::len).sum();
    if let Some(motion) = motion::read(&mut words, columns, &mut rig.warnings)? {
        rig.clips.push(motion.to_clip(&name, &rig.skeleton, ids.into_iter().zip(&channels)));
    }
    Ok(rig)
}
