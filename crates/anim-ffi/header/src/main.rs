//! Writes include/anim.h and the C# declarations: `cargo run -p anim-header`, from anywhere in the
//! repository. It reads anim-ffi's sources and does not build them. With `-- layouts FOLDER` it
//! writes the programs that compare struct layouts there instead.
#![forbid(unsafe_code)]

mod csharp;
mod layouts;

use std::path::{Path, PathBuf};

use cbindgen::Bindings;

const HEADER: &str = "include/anim.h";
const CSHARP: &str = "bindings/unity/Core/Native.g.cs";
const CONFIG: &str = "crates/anim-ffi/header/cbindgen.toml";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let root = repository()?;
    let abi = parse(&root)?;
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            std::fs::write(root.join(HEADER), header(&abi)?)?;
            std::fs::write(root.join(CSHARP), csharp::generate(&abi)?)?;
        }
        [command, folder] if command == "layouts" => {
            for (name, text) in layouts::generate(&abi)? {
                std::fs::write(Path::new(folder).join(name), text)?;
            }
        }
        _ => return Err("usage: anim-header [layouts FOLDER]".into()),
    }
    Ok(())
}

fn repository() -> Result<PathBuf> {
    let here = std::env::current_dir()?;
    let root = here.ancestors().find(|folder| folder.join(CONFIG).exists());
    Ok(root.ok_or("run this inside the anim repository")?.to_owned())
}

fn parse(root: &Path) -> Result<Bindings> {
    Ok(cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join(CONFIG))?)
        .with_src(root.join("crates/anim-ffi/src/lib.rs"))
        .generate()?)
}

fn header(abi: &Bindings) -> Result<String> {
    let mut text = Vec::new();
    abi.write(&mut text);
    Ok(String::from_utf8(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_and_the_csharp_declarations_are_not_stale() {
        let root = repository().unwrap();
        let abi = parse(&root).unwrap();
        for (path, fresh) in [(HEADER, header(&abi)), (CSHARP, csharp::generate(&abi))] {
            let stored = std::fs::read_to_string(root.join(path)).unwrap();
            let is_fresh = stored.lines().eq(fresh.unwrap().lines());
            assert!(is_fresh, "{path} is stale: run `cargo run -p anim-header`");
        }
    }

    #[test]
    fn every_function_states_its_ownership_and_its_threads() {
        let header = header(&parse(&repository().unwrap()).unwrap()).unwrap();
        let (_, functions) = header.split_once("extern \"C\" {").unwrap();
        let declarations: Vec<_> = functions.split_terminator(");\n").collect();
        assert!(declarations.len() > 1);
        for declaration in &declarations[..declarations.len() - 1] {
            let is_stated = declaration.contains("Ownership:") && declaration.contains("Threads:");
            assert!(is_stated, "ownership or threads are missing from{declaration})");
        }
    }
}
