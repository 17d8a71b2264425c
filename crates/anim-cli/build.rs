//! With MSVC, `anim.exe` and `anim.dll` would both write `anim.pdb`. The command takes another name.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|env| env == "msvc") {
        let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
        println!("cargo::rustc-link-arg-bins=/PDB:{}", folder.join("anim-cli.pdb").display());
    }
}
