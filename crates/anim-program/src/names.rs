//! Names that keep their ids while more arrive, as those of a clip pack's events do.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// Grows through a shared reference, and is read without a lock.
#[derive(Debug, Default)]
pub(crate) struct NameTable {
    names: boxcar::Vec<String>,
    /// The first id of each name. Its lock also keeps `names` free of gaps.
    ids: Mutex<HashMap<String, u32>>,
}

impl NameTable {
    /// With these names in order, repeated ones too.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let (table, mut ids) = (Self::default(), HashMap::new());
        for name in names {
            ids.entry(name.to_owned()).or_insert(table.names.count() as u32);
            table.names.push(name.to_owned());
        }
        Self { ids: ids.into(), ..table }
    }

    /// The id of a name, which is added if it is new.
    pub fn intern(&self, name: &str) -> u32 {
        let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        ids.get(name).copied().unwrap_or_else(|| {
            let id = self.names.push(name.to_owned()) as u32;
            ids.insert(name.to_owned(), id);
            id
        })
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        self.names.get(id as usize).map(String::as_str)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.names.count()).map(|id| self.names[id].as_str())
    }
}
