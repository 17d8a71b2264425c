//! The example hosts, compiled against the shared library and run.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Cargo puts the library beside the test's own executable.
fn library_dir() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|e| panic!("cannot run {command:?}: {e}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A command that runs the example. Each test has an executable of its own.
fn host(example: &str) -> Command {
    let name = std::thread::current().name().unwrap().replace(':', "_");
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let (compiler, language): (_, &[_]) = if example.ends_with(".c") {
        ("cc", &["-std=c99"])
    } else {
        ("c++", &["-std=c++17", "-fno-exceptions", "-fno-rtti"])
    };
    output(
        Command::new(compiler)
            .current_dir(repository())
            .args(language)
            .args(["-Wall", "-Wextra", "-pedantic", "-Werror", "-Iinclude", example, "-o"])
            .arg(&executable)
            .arg(format!("-L{}", library_dir().display()))
            .arg(format!("-Wl,-rpath,{}", library_dir().display()))
            .arg("-lanim"),
    );
    let mut command = Command::new(executable);
    // Cargo's own search path may lead to the library of an earlier build first.
    command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    command
}

#[test]
fn a_c_host_blends_its_own_rig_without_a_graph() {
    assert_eq!(output(&mut host("examples/c/no_graph.c")), "the hand is at x = 1.00, y = 1.00\n");
}

#[cfg(target_os = "linux")]
#[test]
fn the_shared_library_exports_the_headers_functions_and_nothing_else() {
    let header = std::fs::read_to_string(repository().join("include/anim.h")).unwrap();
    let starts = header.lines().filter(|line| !line.starts_with(['/', ' ']));
    let names = starts.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let mut declared: Vec<_> = names.filter(|name| name.starts_with("anim_")).collect();
    let symbols = output(
        Command::new("nm").args(["-D", "--defined-only"]).arg(library_dir().join("libanim.so")),
    );
    let mut exported: Vec<_> = symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    declared.sort_unstable();
    exported.sort_unstable();
    assert_eq!(exported, declared);
}
