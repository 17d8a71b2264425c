//! The weights of `blend1d` and `blend2d`.

use anim_runtime::core::glam::{DVec2, Vec3};
use serde_json::{Value, json};

use crate::actor::*;

/// Entry `i` is the node `n{i}`, whose clip has the body at that entry's point.
fn plane(points: &[[f64; 2]]) -> Actor {
    let entry = |(i, [x, y]): (usize, &[f64; 2])| json!({"x": x, "y": y, "node": format!("n{i}")});
    let entries: Vec<Value> = points.iter().enumerate().map(entry).collect();
    let mut nodes = json!({"root": {"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": entries}});
    let mut clips = Vec::new();
    for (i, &[x, y]) in points.iter().enumerate() {
        nodes[format!("n{i}")] = animation(&format!("c{i}"));
        clips.push(moved(&format!("c{i}"), BODY, Vec3::new(x as f32, y as f32, 0.0)));
    }
    Actor::new(clips, json!({"parameters": {"x": 0, "y": 0}, "nodes": nodes}))
}

#[track_caller]
fn assert_weights(points: &[[f64; 2]], [x, y]: [f64; 2], expected: &[f64]) {
    let mut actor = plane(points);
    actor.set("x", x).set("y", y).step(0.1);
    for (i, &weight) in expected.iter().enumerate() {
        within(actor.playing(&format!("n{i}")).0, weight, 1e-6);
    }
}

#[test]
fn a_line_blends_the_two_entries_around_the_query_and_holds_its_ends() {
    let graph = json!({"nodes": {
        "root": {"type": "blend1d", "parameter": "p", "entries": [
            {"position": 6, "node": "c"}, {"position": 0, "node": "a"}, {"position": 2, "node": "b"}]},
        "a": animation("a"), "b": animation("b"), "c": animation("c"),
    }});
    let mut actor = Actor::new([still("a", 1.0), still("b", 10.0), still("c", 100.0)], graph);
    for (query, x) in [(3.0, 32.5), (-5.0, 1.0), (2.0, 10.0), (6.0, 100.0), (1e300, 100.0)] {
        assert_eq!(actor.set("p", query).step(0.1).x(), x);
    }
}

#[test]
fn a_cross_is_barycentric_inside_and_takes_the_nearest_edge_outside() {
    let cross = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    assert_weights(&cross, [0.25, 0.5], &[0.25, 0.25, 0.5, 0.0, 0.0]);
    assert_weights(&cross, [1.0, 1.0], &[0.0, 0.5, 0.5, 0.0, 0.0]);
}

#[test]
fn collinear_points_blend_on_their_longer_axis_alone() {
    assert_weights(&[[0.0, 0.0], [2.0, 1.0]], [1.0, 99.0], &[0.5, 0.5]);
    assert_weights(&[[0.0, 0.0], [1.0, 4.0]], [99.0, 1.0], &[0.75, 0.25]);
    assert_weights(&[[0.0, 0.0], [1.0, 1.0]], [0.25, 1.0], &[0.75, 0.25]);
}

#[test]
fn a_squares_diagonal_runs_through_the_corner_listed_last() {
    let mut square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    for _ in 0..4 {
        assert_weights(&square, [0.5, 0.5], &[0.0, 0.5, 0.0, 0.5]);
        square.rotate_left(1);
    }
}

#[test]
fn a_sample_on_the_boundary_keeps_its_weight_just_outside() {
    let grid: Vec<[f64; 2]> =
        (0..9).map(|i| [f64::from(i % 3 - 1), f64::from(i / 3 - 1)]).collect();
    assert_weights(&grid, [0.0, 1.001], &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_thin_triangle_is_still_a_triangle() {
    assert_weights(&[[0.0, 0.0], [1.0, 0.0], [0.5, 0.005]], [0.5, 0.0025], &[0.25, 0.25, 0.5]);
}

#[test]
fn case_06_degenerate_blend_spaces_are_refused_or_have_plain_weights() {
    let empty = json!({"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": []});
    let message = compile(&rig([]), &json!({"nodes": {"root": empty}})).unwrap_err().to_string();
    assert!(message.starts_with("$.nodes.root.entries: "), "{message}");
    assert_weights(&[[3.0, 4.0]], [-9.0, 9.0], &[1.0]);
    assert_weights(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], [0.5, 3.0], &[0.5, 0.5, 0.0]);
}

#[test]
fn case_05_the_order_of_entries_changes_nothing() {
    let mut poses = Vec::new();
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let entries = order
            .map(|i| json!({"x": u8::from(i == 1), "y": u8::from(i == 2), "node": i.to_string()}));
        let graph = json!({"parameters": {"x": 0.5, "y": 0.1}, "nodes": {
            "root": {"type": "blend2d", "parameterX": "x", "parameterY": "y", "entries": entries},
            "0": animation("c0"), "1": animation("c1"), "2": animation("c2"),
        }});
        let clips = [0, 1, 2].map(|i| {
            let mut clip = still(&format!("c{i}"), 10.0 * i as f32);
            clip.tracks.extend(turned("", BODY, Vec3::AXES[i], 60.0).tracks);
            clip
        });
        poses.push(Actor::new(clips, graph).step(0.0).pose().joint(BODY));
    }
    let sum = turn(Vec3::X, 60.0) * 0.4 + turn(Vec3::Y, 60.0) * 0.5 + turn(Vec3::Z, 60.0) * 0.1;
    for pose in poses {
        near(pose.translation.x, 7.0);
        near_turn(pose.rotation, sum.normalize());
    }
}

/// Each clip stands at its own point, so the blend is the point of the hull nearest to the query:
/// the only one from which no entry lies towards the query. That also makes it continuous.
#[test]
fn case_05_any_layout_gives_the_nearest_point_of_its_hull() {
    let mut random = fastrand::Rng::with_seed(5);
    for layout in 0..60 {
        let mut points = vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
        for _ in 0..random.usize(0..14) {
            // Whole numbers put many points on one line and on one circle.
            let point = [(); 2].map(|()| 6.0 * random.f64() - 3.0);
            let point = if layout % 2 == 0 { point.map(|x| x.round() + 0.0) } else { point };
            if !points.contains(&point) {
                points.push(point);
            }
        }
        let mut actor = plane(&points);
        for _ in 0..40 {
            let query = DVec2::from([(); 2].map(|()| 8.0 * random.f64() - 4.0));
            let pose = actor.set("x", query.x).set("y", query.y).step(0.0).pose();
            let found = pose.translation(BODY).truncate().as_dvec2();
            for &point in &points {
                let towards = (query - found).dot(DVec2::from(point) - found);
                assert!(towards < 1e-4, "{points:?} at {query} gave {found}");
            }
        }
    }
}
