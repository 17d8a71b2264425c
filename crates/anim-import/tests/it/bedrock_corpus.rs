//! Real Blockbench files, whole and damaged.

use anim_core::bedrock::molang::{Machine, Moment};
use anim_core::{BakeOptions, BonePose, Rig};
use anim_import::{File, load_files};

const MODELS: [(&str, usize); 4] =
    [("bat", 4), ("gremlin", 22), ("parasite", 5), ("sheepomelon", 4)];

fn pair(name: &str) -> Option<[Vec<u8>; 2]> {
    let read = |kind: &str| anim_testkit::asset(&format!("bedrock/{name}.{kind}.json"));
    Some([read("geo")?, read("animation")?].map(|path| std::fs::read(path).unwrap()))
}

fn load([model, clips]: &[Vec<u8>; 2]) -> anim_core::Result<Rig> {
    load_files(&[
        File::from_memory("a.geo.json", model),
        File::from_memory("a.animation.json", clips),
    ])
}

#[anim_testkit::corpus_test]
fn every_clip_follows_its_curves_before_and_after_baking() {
    for (name, count) in MODELS {
        let Some(files) = pair(name) else { return };
        let rig = load(&files).unwrap();
        let baked = Rig::from_baked(rig.bake(&BakeOptions::default()).bytes()).unwrap();
        assert_eq!(rig.clips().len(), count);
        let [mut exact, mut found, mut loaded] = [(); 3].map(|()| BonePose::rest(rig.skeleton()));
        for (clip, stored) in rig.clips().iter().zip(baked.clips()) {
            assert!(clip.is_endless() || !clip.is_live(), "{name} {} is not baked", clip.name());
            for step in 0..200 {
                let length = if clip.is_endless() { 50.0 } else { clip.duration() };
                let time = length * (f64::from(step) + 0.3) / 200.0;
                clip.euler().unwrap().pose(&mut Machine::new(Moment::at(time)), &mut exact);
                found.sample(clip, time).unwrap();
                loaded.sample(stored, time).unwrap();
                let mut joints = rig.skeleton().joint_ids();
                assert!(joints.all(|id| clip.sample_joint(id, time) == found.joint(id)));
                let [exact, found, loaded] = [&exact, &found, &loaded].map(BonePose::to_character);
                assert_eq!(found.matrices(), loaded.matrices());
                for (exact, found) in exact.matrices().iter().zip(found.matrices()) {
                    let apart = exact.translation.distance(found.translation);
                    assert!(apart <= clip.tolerance().distance, "{} at {time} s", clip.name());
                }
            }
        }
    }
}

#[anim_testkit::corpus_test]
fn a_cut_or_changed_file_loads_or_gives_an_error() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, _) in MODELS {
        let Some(whole) = pair(name) else { return };
        for round in 0..60 {
            let mut files = whole.clone();
            let file = &mut files[round % 2];
            let at = random.usize(..file.trim_ascii_end().len());
            if round % 6 < 2 {
                file.truncate(at);
                assert!(load(&files).is_err(), "{name} loads when cut at {at}");
                continue;
            }
            // Most other changes only break the JSON.
            let digit = file[at..].iter().position(u8::is_ascii_digit).map_or(at, |next| at + next);
            file[digit] = [random.u8(b'0'..=b'9'), b'e', b'-', random.u8(..)][random.usize(..4)];
            let Ok(rig) = load(&files) else { continue };
            let mut pose = BonePose::rest(rig.skeleton());
            for clip in rig.clips() {
                pose.sample(clip, random.f64()).unwrap();
                assert!(pose.to_character().matrices().iter().all(|matrix| matrix.is_finite()));
            }
        }
    }
}
