//! Molang at run time: queries and variables as parameters.

use anim_runtime::core::{BakeOptions, MatrixFormat, MatrixLayout};

use super::*;

fn about_z(expression: &str) -> Value {
    turned(json!([0, 0, expression]))
}

fn player() -> Value {
    json!({"version": 2, "nodes": {"root": {"type": "clip", "clip": "clip"}}})
}

fn playing(clip: Value) -> Doll {
    Doll::new(&json!({"clip": clip}), &player())
}

#[track_caller]
fn assert_z(pose: &BonePose, degrees: f32) {
    assert_turn(pose, BODY, [0.0, 0.0, degrees]);
}

#[test]
fn a_query_is_a_parameter_also_of_a_baked_rig() {
    let source = rig(&model(), &json!({"clip": about_z("Q.Is_Baby ? 40 : v.lean")}));
    let baked = Rig::from_baked(source.bake(&BakeOptions::default()).bytes()).unwrap();
    for rig in [source, Arc::new(baked)] {
        let mut doll = Doll::of(&compile(&rig, &player()));
        assert_z(&doll.update(0.1), 0.0);
        assert_z(&doll.set("variable.lean", 15.0).update(0.1), 15.0);
        assert_z(&doll.set("query.is_baby", 1.0).update(0.1), 40.0);
    }
}

#[test]
fn a_fallback_counts_until_the_variable_is_set_even_to_zero() {
    let mut doll = playing(about_z("v.lean ?? 25"));
    assert_z(&doll.update(0.1), 25.0);
    assert_z(&doll.set("variable.lean", -0.0).update(0.1), 0.0);
    doll.crowd.reset_parameters(doll.id).unwrap();
    assert_z(&doll.update(0.1), 25.0);
}

#[test]
fn a_graph_may_declare_a_query_in_any_spelling() {
    let (clips, mut graph) = (json!({"clip": about_z("query.yaw")}), player());
    graph["parameters"] = json!({"Q.yaw": {"default": 20, "half_life": 0.5}});
    let mut doll = Doll::new(&clips, &graph);
    assert_z(&doll.update(0.1), 20.0);
    assert_z(&doll.set("Q.yaw", 60.0).update(0.5), 40.0);

    graph["parameters"] = json!({"q.yaw": {"type": "vector"}});
    let definition = GraphDef::from_json(graph.to_string()).unwrap();
    let error = Graph::compile(&definition, &rig(&model(), &clips)).unwrap_err();
    assert!(error.message().contains("needs a number in \"query.yaw\""), "{error}");
}

#[test]
fn the_runtime_answers_the_queries_about_time() {
    let mut clip = about_z("q.life_time * 10 + q.anim_time + q.delta_time * 100");
    (clip["animation_length"], clip["loop"]) = (1.into(), true.into());
    let mut doll = playing(clip);
    doll.update(2.0);
    assert_z(&doll.update(0.25), 22.5 + 0.25 + 25.0);
}

#[test]
fn a_variable_is_assigned_once_an_update_whether_or_not_the_pose_is_made() {
    let mut doll = playing(about_z("v.count = (v.count ?? 10) + 1; return v.count;"));
    assert_z(&doll.update(0.1), 11.0);
    doll.crowd.update(0.1, Outputs::new()).unwrap();
    doll.crowd.seek(doll.id, 5.0).unwrap();
    assert_eq!(doll.get("variable.count"), 12.0);

    let mut saved = Vec::new();
    doll.crowd.save_character(doll.id, &mut saved).unwrap();
    assert_z(&doll.set("variable.count", 50.0).update(0.1), 51.0);
    doll.crowd.restore_character(doll.id, &saved).unwrap();
    assert_z(&doll.update(0.1), 13.0);
}

#[test]
fn a_later_clip_sees_what_an_earlier_one_assigned() {
    let clips =
        json!({"first": about_z("v.x = q.life_time * 10; return 0;"), "second": about_z("v.x")});
    let root = json!({"type": "additive", "base": "first", "additive": "second"});
    let graph = json!({"nodes": {"first": play("first"), "second": play("second"), "root": root}});
    assert_z(&Doll::new(&clips, &graph).update(3.0), 30.0);
}

#[test]
fn looking_ahead_at_a_switch_assigns_nothing() {
    let clips = json!({"still": {}, "count": about_z("v.count = v.count + 1; return 0;")});
    let transition = json!({"from": "a", "to": "b", "when": "go", "half_life": 0.1});
    let root = json!({"type": "state_machine", "states": {"a": "a", "b": "b"}, "transitions": [transition]});
    let nodes = json!({"a": play("still"), "b": play("count"), "root": root});
    let mut doll =
        Doll::new(&clips, &json!({"version": 2, "parameters": {"go": 0}, "nodes": nodes}));
    doll.update(0.1);
    doll.set("go", 1.0).update(0.1);
    doll.update(0.1);
    assert_eq!(doll.get("variable.count"), 2.0);
}

#[test]
fn anim_time_update_follows_a_distance_and_fires_what_it_passes() {
    let mut clip = about_z("q.anim_time * 100 + q.nudge");
    (clip["animation_length"], clip["loop"]) = (1.into(), true.into());
    clip["anim_time_update"] = "q.modified_distance_moved / 2".into();
    clip["sound_effects"] = json!({"0.9": {"effect": "step"}});
    let mut doll = playing(clip);
    // Nothing to follow yet.
    assert_z(&doll.update(0.25), 25.0);
    for (distance, degrees, events) in
        [(1.0, 50.0, 0), (1.6, 80.0, 0), (2.2, 10.0, 1), (2.2, 10.0, 0)]
    {
        assert_z(&doll.set("query.modified_distance_moved", distance).update(0.25), degrees);
        assert_eq!(doll.crowd.events().len(), events, "at {distance}");
    }
}

#[test]
fn random_numbers_follow_the_seed_on_any_number_of_threads() {
    let graph = compile(&rig(&model(), &json!({"clip": about_z("math.random(0, 90)")})), &player());
    let layout = MatrixLayout::model(graph.skeleton(), MatrixFormat::Rows3x4);
    let run = |threads: usize| {
        let mut crowd =
            Crowd::new(&graph, CrowdOptions::default().threads(threads).id_space(1)).unwrap();
        let ids: Vec<_> = (0..200).map(|_| crowd.spawn().unwrap()).collect();
        crowd.set_seed(ids[199], 0).unwrap();
        let mut matrices = vec![0.0; 200 * layout.floats()];
        crowd.update(0.1, Outputs::new().matrices(&layout, &mut matrices)).unwrap();
        matrices
    };
    let matrices = run(1);
    let rows: Vec<_> = matrices.chunks(layout.floats()).collect();
    assert!(rows[0] != rows[1] && rows[0] == rows[199]);
    assert_eq!(matrices, run(3));
}

#[test]
fn a_graph_holds_no_state_for_molang_that_it_does_not_play() {
    let keys = turned(json!({"0": [0, 0, 0], "1": [0, 0, 30]}));
    let bedrock =
        compile(&rig(&model(), &json!({"clip": keys, "other": about_z("q.yaw")})), &player());
    let other = Graph::compile(&GraphDef::looping("walk"), &Arc::new(anim_import::mannequin()));
    assert_eq!(bedrock.parameters().len(), 0);
    assert_eq!(bedrock.state_bytes(), other.unwrap().state_bytes());
}

#[anim_testkit::corpus_test]
fn every_clip_of_the_corpus_plays_as_it_samples() {
    for name in ["bat", "gremlin", "parasite", "sheepomelon"] {
        let path = |kind: &str| anim_testkit::asset(&format!("bedrock/{name}.{kind}.json"));
        let Some(model) = path("geo") else { return };
        let rig = Arc::new(anim_import::load(&[model, path("animation").unwrap()]).unwrap());
        for clip in rig.clips() {
            let mut doll =
                Doll::of(&Graph::compile(&GraphDef::looping(clip.name()), &rig).unwrap());
            let (mut sampled, dt) = (BonePose::rest(rig.skeleton()), 0.0437);
            for time in (1..100).map(|step| f64::from(step) * dt) {
                let period = if clip.is_endless() { f64::MAX } else { clip.duration() };
                sampled.sample(clip, time % period.max(1e-9)).unwrap();
                let [played, sampled] = [&doll.update(dt), &sampled].map(BonePose::to_character);
                let mut pairs = played.matrices().iter().zip(sampled.matrices());
                assert!(
                    pairs.all(|(a, b)| a.abs_diff_eq(*b, 1e-4)),
                    "{name} {} at {time} s",
                    clip.name()
                );
            }
        }
    }
}
