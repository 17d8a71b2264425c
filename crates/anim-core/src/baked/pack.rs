//! A pack of clips as a `.anim` file: a rig with a name, and with nothing but its clips.

use std::path::Path;
use std::sync::Arc;

use super::bits::Reader;
use super::container::{self, Sections, Tag};
use super::{Baked, SKELETON, clip, model, section};
use crate::lanes::FloatMode;
use crate::{ClipPack, Result, Rig, error};

const PACK: Tag = *b"pack";

impl ClipPack {
    /// The pack in the runtime's own format. The file also opens as a rig.
    pub fn bake(&self) -> Baked {
        let _mode = FloatMode::standard();
        let mut file = Sections::new();
        file.add(SKELETON, |out| model::write_skeleton(out, self.skeleton()));
        file.add(PACK, |out| out.text(self.name()));
        let clip_sizes = self.clips().iter().map(|one| clip::add(&mut file, one)).collect();
        Baked { bytes: file.finish(), clip_sizes }
    }

    /// Loads the clips of a `.anim` file that was baked for the skeleton of `rig`, in time
    /// proportional to the file. A whole rig's file gives a pack with its skeleton's name.
    pub fn from_baked(bytes: &[u8], rig: &Rig) -> Result<Self> {
        let _mode = FloatMode::standard();
        let sections = container::open(bytes)?;
        let Some(&(SKELETON, content)) = sections.first() else {
            return Err(error!(BadData, "it does not begin with a skeleton"));
        };
        let own = section(SKELETON, content, model::read_skeleton)?;
        let name = match sections.iter().find(|(tag, _)| *tag == PACK) {
            Some(&(tag, content)) => section(tag, content, Reader::text)?,
            None => own.name().to_owned(),
        };
        rig.skeleton().check_same(&own, format_args!("pack {name:?}"))?;
        let clips = clip::read_all(&sections, rig.skeleton())?;
        Self::new(name, rig, clips.into_iter().map(Arc::new).collect())
    }

    /// Loads a `.anim` file. See [`ClipPack::from_baked`].
    pub fn load_baked(path: impl AsRef<Path>, rig: &Rig) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| error!(Io, "cannot read it: {cause}"));
        bytes.and_then(|bytes| Self::from_baked(&bytes, rig)).map_err(|e| e.at(path.display()))
    }
}
