//! Names for morph targets, which files list by mesh and a skeleton lists together.

use std::collections::BTreeMap;

use anim_core::Morph;

/// Between a mesh's name and its target's.
pub(crate) const SEPARATOR: char = '/';
/// A mesh's name is repeated for each of its targets, so only this much of it is used.
const MOST_CHARS: usize = 200;

#[derive(Default)]
pub(crate) struct MorphNames {
    /// The name in the file, if there is one, and the target with its mesh's name in front.
    targets: Vec<(Option<String>, Morph)>,
}

impl MorphNames {
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// Adds target number `place` of a mesh.
    pub fn push(&mut self, mesh: &str, name: Option<&str>, place: usize, rest: f32) {
        let cut = |name: &str| name.chars().take(MOST_CHARS).collect::<String>();
        let name = name.filter(|name| !name.is_empty()).map(cut);
        let last = name.clone().unwrap_or_else(|| place.to_string());
        self.targets.push((name, Morph::new(format!("{}{SEPARATOR}{last}", cut(mesh)), rest)));
    }

    /// A target keeps its own name unless another has it too. No two results share a name.
    pub fn finish(self) -> Vec<Morph> {
        let mut uses = BTreeMap::<String, usize>::new();
        for name in self.targets.iter().filter_map(|(name, _)| name.clone()) {
            *uses.entry(name).or_default() += 1;
        }
        let mut taken = std::collections::BTreeSet::new();
        let named = self.targets.into_iter().enumerate().map(|(index, (own, mut morph))| {
            morph.name = own.filter(|name| uses[name] == 1).unwrap_or(morph.name);
            while !taken.insert(morph.name.clone()) {
                morph.name += &format!("#{index}");
            }
            morph
        });
        named.collect()
    }
}
