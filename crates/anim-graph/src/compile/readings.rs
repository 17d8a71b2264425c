//! The curves and events that expressions read, and those that clips and states give.

use anim_core::{mirrored_name, names};
use indexmap::{IndexMap, IndexSet};

/// Those of one kind.
#[derive(Default)]
pub(super) struct Readings {
    /// Each with the path of the first node that reads it.
    read: IndexMap<String, String>,
    given: IndexSet<String>,
}

impl Readings {
    pub fn read(&mut self, name: &str, place: String) {
        self.read.entry(name.to_owned()).or_insert(place);
    }

    pub fn give(&mut self, name: &str, has_mirror: bool) {
        self.given.insert(name.to_owned());
        self.given.extend(mirrored_name(name).filter(|_| has_mirror));
    }

    /// A warning for each that is read and never given.
    pub fn unknown(&self, kind: &str) -> impl Iterator<Item = String> {
        let unknown = self.read.iter().filter(|(name, _)| !self.given.contains(*name));
        unknown.map(move |(name, place)| {
            let given = self.given.iter().map(String::as_str);
            format!(
                "{place}: {}, so it is always 0",
                names::unknown(given, name, kind, "the graph")
            )
        })
    }
}
