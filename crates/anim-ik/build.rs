//! Sets `cfg(optimized)`. Without optimisation inlined functions share no stack slots, so a solver
//! with all its arithmetic inlined would need megabytes of stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
