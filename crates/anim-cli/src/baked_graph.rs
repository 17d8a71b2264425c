//! Graphs in baked files: `hero.anim` stands for its only one, and `hero.anim#walk` for one by name.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_core::{Result, Rig};
use anim_graph::Graph;

use crate::files;

pub struct BakedGraph {
    pub file: PathBuf,
    name: Option<String>,
}

impl BakedGraph {
    /// `None` unless the path leads to a baked file.
    pub fn at(path: &Path) -> Option<Self> {
        if is_baked(path) {
            return Some(Self { file: path.to_owned(), name: None });
        }
        let text = path.to_str()?;
        let mut splits = text.match_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let (file, name) = splits.find(|(file, _)| is_baked(Path::new(file)))?;
        Some(Self { file: file.into(), name: Some(name.into()) })
    }

    pub fn load(&self, rig: &Arc<Rig>) -> Result<Arc<Graph>> {
        Graph::from_baked(&read(&self.file)?, self.name.as_deref(), rig)
            .map_err(|e| e.at(self.file.display()))
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// Every graph in those of the files that are baked.
    pub fn all_in(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for file in paths.iter().filter(|path| is_baked(path)) {
            let names = Graph::baked_names(&read(file)?).map_err(|e| e.at(file.display()))?;
            all.extend(names.into_iter().map(|name| Self { file: file.clone(), name: Some(name) }));
        }
        Ok(all)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, anim_import::limits::MAX_FILE_BYTES)
}

fn is_baked(path: &Path) -> bool {
    let mut head = [0; 16];
    // A pipe would lose what is read of it.
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && anim_core::is_baked(&head)
}
