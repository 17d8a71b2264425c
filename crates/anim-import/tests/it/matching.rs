//! Motion databases, built from the mannequin.

use std::sync::LazyLock;

use anim_core::matching::{
    Goal, GroundPose, MatchingSource, MatchingTag, MotionDatabase, Player, TagFilter, Tuning, turn,
    wrap_angle,
};
use anim_core::{BakeOptions, Rig, Simd};
use anim_import::File;
use anim_testkit::asset;
use glam::Vec2;
use serde_json::{Value, json};

use crate::posing::{assert_refused, text};

static MANNEQUIN: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);

const GAITS: [&str; 6] = ["idle", "walk", "jog_travel", "walk_back", "strafe_left", "crouch_walk"];
const TUNING: Tuning =
    Tuning { search_interval: 0.1, response_half_life: 0.2, jump_half_life: 0.1, steering: 0.0 };

fn source() -> MatchingSource {
    let mut source =
        MatchingSource::new("gaits", GAITS.map(|name| MANNEQUIN.find_clip(name).unwrap()));
    source.clips[5].tags.push(MatchingTag::new("crouched", 0.0, f64::INFINITY));
    source.mirror = true;
    source
}

/// After three seconds: the playing clip, whether it is mirrored, and the mean velocity of the last one.
fn settle(database: &MotionDatabase, velocity: Vec2, filter: TagFilter) -> (&str, bool, Vec2) {
    let (mut player, mut at) = (Player::new(database, &TUNING, 0.5), GroundPose::default());
    let mut mark = at;
    for frame in 0..180 {
        let (velocity, turn) = (turn(velocity, -at.yaw), wrap_angle(-at.yaw));
        let goal = Goal { velocity, turn, filter, postpones_search: false };
        mark = if frame == 120 { at } else { mark };
        at = at.then(player.update(Simd::auto(), database, &TUNING, &goal, 1.0 / 60.0).step);
    }
    let segment = database.segments()[player.segment()];
    (MANNEQUIN.clips()[segment.clip.index()].name(), segment.mirrored, at.position - mark.position)
}

#[test]
fn each_velocity_selects_the_gait_that_has_it() {
    let database = MotionDatabase::build(&MANNEQUIN, &source()).unwrap();
    let upright = TagFilter { required: 0, excluded: database.tag("crouched").unwrap() };
    // `walk` stays in place and `jog_travel` does not; they are authored at 1.4 and 3 m/s.
    for (speed, clip) in [(0.0, "idle"), (1.4, "walk"), (3.0, "jog_travel")] {
        let (playing, _, velocity) = settle(&database, Vec2::Y * speed, upright);
        assert_eq!(playing, clip);
        assert!(velocity.distance(Vec2::Y * speed) < 0.05, "{clip} moves at {velocity}");
    }
    assert_eq!(settle(&database, Vec2::NEG_Y, upright).0, "walk_back");
}

#[test]
fn a_mirrored_copy_strafes_the_other_way() {
    let database = MotionDatabase::build(&MANNEQUIN, &source()).unwrap();
    for (side, is_mirrored) in [(1.0, false), (-1.0, true)] {
        let (clip, mirrored, velocity) = settle(&database, Vec2::X * side, TagFilter::default());
        assert_eq!((clip, mirrored), ("strafe_left", is_mirrored));
        assert!(velocity.x * side > 0.5 && velocity.y.abs() < 0.05, "{velocity}");
    }
}

#[test]
fn a_required_tag_overrules_a_better_match() {
    let database = MotionDatabase::build(&MANNEQUIN, &source()).unwrap();
    let crouched = TagFilter { required: database.tag("crouched").unwrap(), excluded: 0 };
    assert_eq!(settle(&database, Vec2::Y * 3.0, crouched).0, "crouch_walk");
    assert!(database.tag("crouch").unwrap_err().message().contains("crouched"));
}

#[test]
fn searching_real_rows_returns_what_brute_force_returns() {
    let database = MotionDatabase::build(&MANNEQUIN, &source()).unwrap();
    let (mut random, rows) = (fastrand::Rng::with_seed(3), database.row_count() as u32);
    for _ in 0..300 {
        let query = database.row(random.u32(..rows)).map(|value| value + random.f32() - 0.5);
        let found = database.search(Simd::auto(), &query, TagFilter::default(), f32::INFINITY);
        // A loop's last row repeats its first and is not searched, hence the slack.
        let least = (0..rows).map(|row| database.cost(&query, row)).fold(f32::INFINITY, f32::min);
        assert!((found.unwrap().cost - least).abs() < 1e-2);
    }
}

#[test]
fn a_baked_database_has_the_same_rows() {
    let rig = MANNEQUIN.clone().with_databases(&[source()]).unwrap();
    let loaded = Rig::from_baked(rig.bake(&BakeOptions::default()).bytes()).unwrap();
    let (before, after) = (&rig.databases()[0], loaded.find_database("gaits").unwrap());
    assert_eq!((before.row_count(), before.tags()), (after.row_count(), after.tags()));
    assert!((0..before.row_count() as u32).all(|row| before.row(row) == after.row(row)));

    let rebuilt = MotionDatabase::build(&loaded, &after.to_source()).unwrap();
    assert!((0..before.row_count() as u32).all(|row| before.cost(rebuilt.row(row), row) < 1e-6));
}

#[test]
fn bad_settings_are_refused_by_name() {
    type Change = fn(&mut MatchingSource);
    let cases: [(Change, &str); 6] = [
        (|s| s.clips.clear(), "no clips"),
        (|s| s.rate = f32::NAN, "rate"),
        (|s| s.horizons = [1.0, 0.5, 2.0], "horizons"),
        (|s| s.weights.foot_position = -1.0, "weight"),
        (|s| s.clips[0].clip.0 = 999, "#999"),
        (
            |s| s.clips[0].tags.extend((0..32).map(|n| MatchingTag::new(n.to_string(), 0.0, 1.0))),
            "tags",
        ),
    ];
    for (change, word) in cases {
        let mut source = source();
        change(&mut source);
        let message = MotionDatabase::build(&MANNEQUIN, &source).unwrap_err().to_string();
        assert!(message.contains(word) && message.contains("gaits"), "{message}");
    }
}

#[anim_testkit::corpus_test]
fn settings_describe_a_database_of_their_file_or_of_any_clips() {
    let Some(walk) = asset("bvh/cmu_12_01_walk.bvh") else { return };
    let mannequin = MANNEQUIN.bake(&BakeOptions::default());
    let load = |databases: Value| {
        anim_import::load_files(&[
            File::from_memory("mannequin.anim", mannequin.bytes()),
            File::from_memory("stroll.bvh", std::fs::read(&walk).unwrap()),
            text("stroll.bvh.import.json", json!({"version": 1, "databases": databases})),
        ])
    };
    let clips = json!([{"clip": "idle"}, {"clip": "stroll", "tags": [{"name": "slow", "end": 1}]}]);
    let rig = load(json!({
        "own": {"rate": 10, "mirror": true},
        "mixed": {"clips": clips, "weights": {"foot_position": 2}},
    }));
    let rig = rig.unwrap();
    let seconds = rig.clips().last().unwrap().duration();
    let rows = (seconds * 10.0).round() as usize + 1;
    assert_eq!(rig.find_database("own").unwrap().row_count(), 2 * rows);
    let mixed = rig.find_database("mixed").unwrap();
    assert_eq!(mixed.tags(), ["slow"]);
    assert_eq!(mixed.to_source().weights.foot_position, 2.0);
    let misspelt = load(json!({"a": {"clips": [{"clip": "strol"}]}}));
    assert_refused(misspelt, &["stroll.bvh.import.json", "databases.a", "clips[0]", "\"stroll\""]);
}
