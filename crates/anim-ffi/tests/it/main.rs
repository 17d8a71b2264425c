//! The C ABI, called from Rust as a host would call it, and from the example hosts.
#![allow(unsafe_code)]
// The macros that call the ABI nest.
#![allow(unused_unsafe)]

#[macro_use]
mod host;

mod baked;
#[cfg(unix)]
mod examples;
mod ik;
mod poses;
#[cfg(feature = "import")]
mod retarget;
mod rigs;
