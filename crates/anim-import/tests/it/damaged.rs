//! Real files, cut short and with bytes changed, load or give an error.

use std::panic::catch_unwind;
use std::path::Path;

use anim_import::File;
use anim_testkit::asset;
use fastrand::Rng;

use crate::gltf_corpus::files_under;

/// Each file is damaged until about this many of its bytes have been loaded.
const BYTES_PER_FILE: usize = 1 << 20;

fn damage(bytes: &[u8], round: usize, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if round.is_multiple_of(4) {
        bytes.truncate(rng.usize(..bytes.len()));
        return bytes;
    }
    // Structure comes early in most files, and a changed digit gets further than a stray byte.
    let reach = if rng.bool() { bytes.len() } else { bytes.len().min(1 << 14) };
    for _ in 0..rng.usize(1..=4) {
        let at = rng.usize(..reach);
        let digit = bytes[at..].iter().take(200).position(u8::is_ascii_digit);
        match digit.filter(|_| round % 2 == 1) {
            Some(ahead) => bytes[at + ahead] = rng.choice(*b"0123456789-e").unwrap(),
            None => bytes[at] = rng.u8(..),
        }
    }
    bytes
}

/// Whether it loaded. `parts` are a file and the buffers beside it.
fn loads(path: &Path, parts: &[(String, Vec<u8>)]) -> bool {
    let file = File::from_memory(path, &parts[0].1[..]);
    let file =
        parts[1..].iter().fold(file, |file, (name, bytes)| file.with_buffer(name, &bytes[..]));
    let result = anim_import::load_files(&[file]);
    let named = |e: &anim_core::Error| e.message().starts_with(&*path.to_string_lossy());
    assert!(result.as_ref().err().is_none_or(named));
    result.is_ok()
}

/// `ANIM_DAMAGE=50` tries 50 times as many.
#[anim_testkit::corpus_test]
fn damaged_files_never_panic() {
    let Some(root) = asset("") else { return };
    let effort: usize = std::env::var("ANIM_DAMAGE").map_or(1, |effort| effort.parse().unwrap());
    let (mut tried, mut loaded) = (0, 0);
    let paths = files_under(&root, &["gltf", "glb", "vrm", "vrma", "fbx", "bvh"]);
    for (seed, path) in (0..).zip(&paths) {
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        let mut parts = vec![(name(path), std::fs::read(path).unwrap())];
        if path.extension() == Some("gltf".as_ref()) {
            let text = String::from_utf8_lossy(&parts[0].1).into_owned();
            let buffers = files_under(path.parent().unwrap(), &["bin"]).into_iter();
            let buffers = buffers.filter(|buffer| text.contains(&name(buffer)));
            parts.extend(buffers.map(|buffer| (name(&buffer), std::fs::read(&buffer).unwrap())));
        }
        let size: usize = parts.iter().map(|(_, bytes)| bytes.len()).sum();
        let mut rng = Rng::with_seed(seed);
        for round in 0..effort * (BYTES_PER_FILE / size).clamp(2, 40) {
            let mut parts = parts.clone();
            let part = if rng.bool() { 0 } else { rng.usize(..parts.len()) };
            parts[part].1 = damage(&parts[part].1, round, &mut rng);
            let outcome = catch_unwind(|| loads(path, &parts));
            loaded += usize::from(outcome.unwrap_or_else(|_| panic!("{path:?}, round {round}")));
            tried += 1;
        }
    }
    println!(
        "{} files, damaged {tried} times: {loaded} loaded, the others were refused",
        paths.len()
    );
    assert!(0 < loaded && loaded < tried);
}
