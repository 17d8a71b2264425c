//! The `.anim` file: a compiled rig, bit for bit. docs/baked-format.md gives its layout.

mod atomic;
mod attachments;
mod bits;
mod body;
mod channel;
mod clip;
mod constraints;
mod container;
mod humanoid;
pub(crate) mod model;
mod pack;
mod series;
mod surface;
mod travel;
mod validate;

use std::path::Path;
use std::sync::Arc;

pub use self::atomic::{PendingFile, write_atomically};
pub use self::bits::{Reader, Writer};
pub(crate) use self::clip::choice;
pub use self::container::seal;
use self::container::{Sections, Tag};
use crate::lanes::FloatMode;
use crate::{Result, Rig, SpringSet, ensure, error};

const SKELETON: Tag = *b"SKEL";
const SKIN: Tag = *b"SKIN";
const CLIP: Tag = *b"CLIP";
const TRAVEL: Tag = *b"TRVL";
const HUMANOID: Tag = *b"HUMN";
const BODY: Tag = *b"body";
const SPRINGS: Tag = *b"SPRG";
const CONSTRAINTS: Tag = *b"CNST";
const DATABASE: Tag = *b"MTCH";
const MESH: Tag = *b"mesh";
const SURFACE: Tag = *b"surf";
const MATERIAL: Tag = *b"matl";
const IMAGE: Tag = *b"imag";
const SOCKETS: Tag = *b"sock";
const BOUNDS: Tag = *b"bnds";
const GET_UP: Tag = *b"gtup";
const WARNINGS: Tag = *b"warn";

/// What [`Rig::bake`] stores beside what every game needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// Keeps the meshes, with their materials and images. The rig's bounds are kept either way.
    pub meshes: bool,
}

/// The content of a `.anim` file.
#[derive(Clone, Debug)]
pub struct Baked {
    bytes: Vec<u8>,
    clip_sizes: Vec<usize>,
}

impl Baked {
    /// The whole file. The same rig always gives the same bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes that each clip takes, by id.
    pub fn clip_sizes(&self) -> &[usize] {
        &self.clip_sizes
    }

    /// Appends a section that a rig's loader skips; its tag starts in lower case.
    #[doc(hidden)]
    pub fn add_section(&mut self, tag: [u8; 4], content: &[u8]) {
        self.bytes.extend(tag);
        self.bytes.extend((content.len() as u64).to_le_bytes());
        self.bytes.extend(content);
        seal(&mut self.bytes);
    }

    /// The content of each section of a file that has this tag.
    #[doc(hidden)]
    pub fn sections(bytes: &[u8], tag: [u8; 4]) -> Result<Vec<&[u8]>> {
        let sections = container::open(bytes)?.into_iter();
        Ok(sections.filter(|(found, _)| *found == tag).map(|(_, content)| content).collect())
    }

    /// Writes the file atomically: after a failure or a crash, any earlier file is still whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.bytes)
    }
}

/// Whether these bytes begin as a `.anim` file does.
pub fn is_baked(bytes: &[u8]) -> bool {
    bytes.starts_with(&container::MAGIC)
}

impl Rig {
    /// The rig in the runtime's own format, which loads without any importer.
    pub fn bake(&self, options: &BakeOptions) -> Baked {
        let _mode = FloatMode::standard();
        let Self { skeleton, skins, meshes, clips, humanoid, springs, databases, warnings, .. } =
            self;
        let mut file = Sections::new();
        file.add(SKELETON, |out| model::write_skeleton(out, skeleton));
        for skin in skins {
            file.add(SKIN, |out| model::write_skin(out, skin));
        }
        for mesh in meshes.iter().filter(|_| options.meshes) {
            file.add(MESH, |out| model::write_mesh(out, mesh));
            if surface::has_surface(mesh) {
                file.add(SURFACE, |out| surface::write_surface(out, mesh));
            }
        }
        for material in self.materials.iter().filter(|_| options.meshes) {
            file.add(MATERIAL, |out| surface::write_material(out, material));
        }
        for image in self.images.iter().filter(|_| options.meshes) {
            file.add(IMAGE, |out| surface::write_image(out, image));
        }
        if !self.sockets().is_empty() {
            file.add(SOCKETS, |out| attachments::write_sockets(out, self.sockets()));
        }
        let bounds = if options.meshes { self.bounds.given.clone() } else { self.known_bounds() };
        if !bounds.is_empty() {
            file.add(BOUNDS, |out| attachments::write_bounds(out, &bounds));
        }
        let clip_sizes = clips.iter().map(|one| clip::add(&mut file, one)).collect();
        if !humanoid.is_empty() {
            file.add(HUMANOID, |out| body::write_humanoid(out, humanoid));
        }
        file.add(BODY, |out| humanoid::write(out, self));
        if *springs != SpringSet::default() {
            file.add(SPRINGS, |out| body::write_springs(out, springs));
        }
        if self.get_up_clips != [None, None] {
            file.add(GET_UP, |out| body::write_get_up_clips(out, &self.get_up_clips));
        }
        if !self.constraints.is_empty() {
            file.add(CONSTRAINTS, |out| constraints::write(out, &self.constraints));
        }
        for database in databases {
            file.add(DATABASE, |out| {
                database.to_bytes().into_iter().for_each(|b| out.bits(b.into(), 8))
            });
        }
        if !warnings.is_empty() {
            file.add(WARNINGS, |out| out.list(warnings, |out, warning| out.text(warning)));
        }
        Baked { bytes: file.finish(), clip_sizes }
    }

    /// Loads what [`Rig::bake`] made, checking all of it. The bytes need no alignment and are not
    /// kept.
    pub fn from_baked(bytes: &[u8]) -> Result<Self> {
        let _mode = FloatMode::standard();
        let sections = container::open(bytes)?;
        let Some((&(SKELETON, content), sections)) = sections.split_first() else {
            return Err(error!(BadData, "it does not begin with a skeleton"));
        };
        let skeleton = section(SKELETON, content, model::read_skeleton)?;
        let clips = clip::read_all(sections, &skeleton)?.into_iter().map(Arc::new).collect();
        let (mut skins, mut meshes, mut warnings) = (vec![], vec![], vec![]);
        let (mut humanoid, mut springs) = (vec![], SpringSet::default());
        let (mut databases, mut found) = (vec![], None);
        let mut get_up_clips = [None, None];
        let mut constraints = crate::ConstraintSet::default();
        let (mut materials, mut images, mut sockets, mut bounds) = (vec![], vec![], vec![], vec![]);
        for &(tag, content) in sections {
            match tag {
                SKIN => skins.push(section(tag, content, model::read_skin)?),
                MESH => meshes.push(section(tag, content, model::read_mesh)?),
                SURFACE => section(tag, content, |r| surface::read_surface(r, meshes.last_mut()))?,
                MATERIAL => materials.push(section(tag, content, surface::read_material)?),
                IMAGE => images.push(section(tag, content, surface::read_image)?),
                SOCKETS => sockets = section(tag, content, attachments::read_sockets)?,
                BOUNDS => bounds = section(tag, content, attachments::read_bounds)?,
                CLIP | TRAVEL => {}
                HUMANOID => humanoid = section(tag, content, body::read_humanoid)?,
                BODY => found = Some(section(tag, content, |r| humanoid::read(r, &skeleton))?),
                CONSTRAINTS => constraints = section(tag, content, constraints::read)?,
                SPRINGS => springs = section(tag, content, body::read_springs)?,
                GET_UP => get_up_clips = section(tag, content, body::read_get_up_clips)?,
                DATABASE => databases.push(content),
                WARNINGS => warnings = section(tag, content, |r| r.list(Reader::text))?,
                SKELETON => return Err(error!(BadData, "it has two skeletons")),
                _ => ensure!(
                    tag[0].is_ascii_lowercase(),
                    BadData,
                    "its section {} needs a newer version of this library",
                    tag.escape_ascii()
                ),
            }
        }
        let rig = Self::assemble(skeleton, skins, meshes, clips).and_then(|rig| {
            Self { warnings, ..rig }
                .with_materials(materials, images)?
                .with_sockets(sockets)?
                .with_bounds(bounds)?
                .with_roles(humanoid, found.unwrap_or_default())?
                .with_travel()
                .with_springs(springs)?
                .with_get_up_clips(get_up_clips)?
                .with_constraints(constraints)?
                .with_stored_databases(&databases)
        });
        rig.map_err(|e| error!(BadData, "{e}"))
    }

    /// Loads a `.anim` file.
    pub fn load_baked(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| error!(Io, "cannot read it: {cause}"));
        bytes.and_then(|bytes| Self::from_baked(&bytes)).map_err(|e| e.at(path.display()))
    }
}

fn section<'a, T>(
    tag: Tag,
    content: &'a [u8],
    read: impl FnOnce(&mut Reader<'a>) -> Result<T>,
) -> Result<T> {
    let mut input = Reader::new(content);
    let value = read(&mut input).and_then(|value| input.finish().map(|()| value));
    value.map_err(|e| error!(BadData, "section {}: {e}", tag.escape_ascii()))
}
