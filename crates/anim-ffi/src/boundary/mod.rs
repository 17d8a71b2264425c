//! What every entry point goes through on its way in and out.

#[macro_use]
mod flavour;
#[macro_use]
pub(crate) mod options;
#[macro_use]
pub(crate) mod pointer;

pub(crate) mod handle;
mod message;
pub(crate) mod status;

pub(crate) use self::handle::Guarded;
pub(crate) use self::options::Options;
pub(crate) use self::status::{AnimStatus, call};
