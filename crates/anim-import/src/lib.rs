//! Turns the files that artists have into rigs. This crate knows no graph, no crowd and no thread,
//! and a game that ships baked files need not link it.
#![forbid(unsafe_code)]

mod file;
mod format;
pub mod limits;
mod load;
mod mannequin;

pub use self::file::File;
pub use self::load::{load, load_files, load_source};
pub use self::mannequin::{mannequin, mannequin_source};
