//! A program in a `.anim` file, beside its rig.

mod codec;

use std::any::Any;
use std::sync::Arc;

use anim_core::lanes::FloatMode;
use anim_core::{Baked, Reader, Result, Rig, Writer, ensure, error, names};

pub use self::codec::{Bake, Linked, Loader};
pub(crate) use self::codec::{baked, baked_enum};
use crate::decide::NodeIndex;
use crate::program::{ClipUse, Line, Program};
use crate::{Definition, Graph};

/// In lower case, as a loader of rigs skips it.
const SECTION: [u8; 4] = *b"grph";
const VERSION: u32 = 1;

impl Graph {
    /// Adds the graph, under a name, to the baked file of its rig.
    pub fn bake(&self, name: &str, file: &mut Baked) -> Result<()> {
        let is_new = Self::baked_names(file.bytes())?.iter().all(|other| other != name);
        ensure!(is_new, InvalidArgument, "the file already has a graph {name:?}");
        let mut out = Writer::default();
        VERSION.write(&mut out);
        out.text(name);
        self.skeleton().fingerprint().write(&mut out);
        self.program.write(&mut out);
        file.add_section(SECTION, &out.finish());
        Ok(())
    }

    /// The names of the graphs in a baked file.
    pub fn baked_names(bytes: &[u8]) -> Result<Vec<String>> {
        let sections = Baked::sections(bytes, SECTION)?.into_iter();
        sections.map(|section| open(section).map(|(name, _)| name)).collect()
    }

    /// Loads the graph of this name from a baked file or, with no name, its only one. It needs no
    /// compiler. `rig` is the file's, or another with the same skeleton and the graph's clips.
    pub fn from_baked(bytes: &[u8], name: Option<&str>, rig: &Arc<Rig>) -> Result<Arc<Self>> {
        let all = Self::baked_names(bytes)?;
        let index = match (name, all.len()) {
            (Some(name), _) => {
                names::find(all.iter().map(String::as_str), name, "graph", "the file")?
            }
            (None, 1) => 0,
            (None, 0) => return Err(error!(NotFound, "the file has no graph")),
            (None, _) => {
                return Err(error!(Ambiguous, "the file has the graphs {all:?}; name one"));
            }
        };
        Self::compile(&Section(Baked::sections(bytes, SECTION)?[index].into()), rig)
    }
}

/// One baked graph, which can be linked again to other clips for its skeleton.
#[derive(Clone)]
struct Section(Arc<[u8]>);

impl Definition for Section {
    fn compile(&self, rig: &Arc<Rig>) -> Result<Graph> {
        let _mode = FloatMode::standard();
        let (name, input) = open(&self.0)?;
        let load = || {
            let mut loader = Loader { input, rig, program: Program::default() };
            ensure!(
                loader.read::<u64>()? == rig.skeleton().fingerprint(),
                InvalidArgument,
                "it was baked for another skeleton than {:?}",
                rig.skeleton().name()
            );
            let program = Program::load(loader)?;
            let place = |index: NodeIndex| format!("instruction {}", index.0);
            Graph::link(program, rig, Arc::new(self.clone()), &place)
        };
        load().map_err(|e| e.at(format_args!("baked graph {name:?}")))
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// A section's name, and what follows it.
fn open(section: &[u8]) -> Result<(String, Reader<'_>)> {
    let mut input = Reader::new(section);
    let version = input.index()?;
    ensure!(
        version == VERSION,
        BadData,
        "a graph has version {version} of the baked form; this library reads version {VERSION}"
    );
    Ok((input.text()?, input))
}

impl Program {
    fn write(&self, out: &mut Writer) {
        self.options.write(out);
        self.node_names.write(out);
        self.listing.write(out);
        self.write_behaviour(out);
    }

    /// Differs between programs that may decide differently.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut out = Writer::default();
        self.options.root_motion.write(&mut out);
        self.write_behaviour(&mut out);
        xxhash_rust::xxh3::xxh3_64(&out.finish())
    }

    fn write_behaviour(&self, out: &mut Writer) {
        self.values.write(out);
        self.host_inputs.write(out);
        self.clips.write(out);
        self.masks.write(out);
        self.instructions.write(out);
        self.output.write(out);
    }

    fn load(mut loader: Loader<'_>) -> Result<Self> {
        loader.program.options = loader.read()?;
        loader.program.node_names = loader.read()?;
        loader.program.listing = loader.read()?;
        loader.load_values()?;
        loader.program.host_inputs = loader.read()?;
        loader.program.clips = loader.read()?;
        loader.program.masks = loader.read()?;
        loader.each(|loader| loader.read().map(|it| loader.program.instructions.push(it)))?;
        loader.program.output = loader.read()?;
        let Loader { input, rig, mut program } = loader;
        input.finish()?;

        let is_named = |line: &Line| (line.node as usize) < program.node_names.len();
        ensure!(
            program.listing.len() == program.instructions.len()
                && program.listing.iter().all(is_named),
            BadData,
            "an instruction has no node"
        );
        for ClipUse { id, name, .. } in &mut program.clips {
            if !rig.clip(*id).is_ok_and(|clip| clip.name() == name) {
                *id = rig.find_clip(name)?;
            }
        }
        Ok(program)
    }
}
