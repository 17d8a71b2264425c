//! Fuzz targets for the parsers that are ours. It is no part of the product. `fuzz/run` gives them
//! to libFuzzer, and this crate's test gives them a few changed seeds.
#![forbid(unsafe_code)]

mod files;
mod languages;
mod snapshot;

/// One parser.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Whether the input was accepted. It panics if the input shows a fault.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that are accepted.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: [Target; 6] = [
    files::BAKED,
    files::BEDROCK,
    files::BVH,
    languages::EXPRESSION,
    languages::MOLANG,
    snapshot::SNAPSHOT,
];

fn owned(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

#[test]
fn every_seed_is_accepted_and_changed_ones_do_no_harm() {
    let mut rng = fastrand::Rng::with_seed(1);
    for Target { name, run, seeds } in TARGETS {
        let seeds = seeds();
        for seed in &seeds {
            assert!(run(seed), "{name} refuses {}", seed.escape_ascii());
        }
        for seed in seeds.iter().cycle().take(100) {
            let mut bytes = seed.clone();
            bytes[rng.usize(..seed.len())] = rng.u8(..);
            run(&bytes);
        }
    }
}
