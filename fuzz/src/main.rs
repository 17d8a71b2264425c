//! libFuzzer on the target that `ANIM_FUZZ` names. `fuzz/run` starts it.
#![no_main]

use std::sync::LazyLock;

use anim_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("ANIM_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("ANIM_FUZZ must name a target")
});

fn write_seeds() {
    let folder = format!("{}/corpus/{}", env!("CARGO_MANIFEST_DIR"), TARGET.name);
    std::fs::create_dir_all(&folder).unwrap();
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        // Whatever a target sets up once must not count against libFuzzer's time limit.
        (TARGET.run)(seed);
        std::fs::write(format!("{folder}/seed-{index}"), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |data: &[u8]| {
    (TARGET.run)(data);
});
