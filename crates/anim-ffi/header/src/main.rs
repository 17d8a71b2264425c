//! Writes include/anim.h: `cargo run -p anim-header`, from anywhere in the repository. It reads
//! anim-ffi's sources and does not build them.
#![forbid(unsafe_code)]

use std::error::Error;
use std::path::{Path, PathBuf};

const HEADER: &str = "include/anim.h";
const CONFIG: &str = "crates/anim-ffi/header/cbindgen.toml";

fn main() -> Result<(), Box<dyn Error>> {
    let root = repository()?;
    Ok(std::fs::write(root.join(HEADER), generate(&root)?)?)
}

fn repository() -> Result<PathBuf, Box<dyn Error>> {
    let here = std::env::current_dir()?;
    let root = here.ancestors().find(|folder| folder.join(CONFIG).exists());
    Ok(root.ok_or("run this inside the anim repository")?.to_owned())
}

fn generate(root: &Path) -> Result<String, Box<dyn Error>> {
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join(CONFIG))?)
        .with_src(root.join("crates/anim-ffi/src/lib.rs"))
        .generate()?
        .write(&mut text);
    Ok(String::from_utf8(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_not_stale() {
        let root = repository().unwrap();
        let stored = std::fs::read_to_string(root.join(HEADER)).unwrap();
        let is_fresh = stored.lines().eq(generate(&root).unwrap().lines());
        assert!(is_fresh, "{HEADER} is stale: run `cargo run -p anim-header`");
    }

    #[test]
    fn every_function_states_its_ownership_and_its_threads() {
        let header = generate(&repository().unwrap()).unwrap();
        let (_, functions) = header.split_once("extern \"C\" {").unwrap();
        let declarations: Vec<_> = functions.split_terminator(");\n").collect();
        assert!(declarations.len() > 1);
        for declaration in &declarations[..declarations.len() - 1] {
            let is_stated = declaration.contains("Ownership:") && declaration.contains("Threads:");
            assert!(is_stated, "ownership or threads are missing from{declaration})");
        }
    }
}
