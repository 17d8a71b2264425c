//! One body and one motion give one result in the world, however they were exported.

mod clips_from_files;
mod compare;
mod equivalence;
mod finding;
mod real_characters;
