//! Compiling graphs, and their names.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, dot, pole, text};
use crate::troupe::{CONTROLLER, Troupe, assert_tips, compile};

fn written(graph: &Owned<AnimGraph>, form: AnimGraphText) -> String {
    let mut bytes = vec![0_u8; get!(anim_graph_write(graph.0, form, null_mut(), 0))];
    get!(anim_graph_write(graph.0, form, bytes.as_mut_ptr().cast(), bytes.len()));
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_kind_of_name_leads_to_an_id_and_back() {
    let graph = compile(&pole(), CONTROLLER);
    for (kind, name) in [
        (ANIM_NAME_PARAMETER, c"target"),
        (ANIM_NAME_CURVE, c"effort"),
        (ANIM_NAME_EVENT, c"step"),
        (ANIM_NAME_SLOT, c"action"),
        (ANIM_NAME_VELOCITY, c"push"),
        (ANIM_NAME_HOST_POSE, c"puppet"),
        (ANIM_NAME_PAYLOAD, c"gravel"),
        (ANIM_NAME_NODE, c"machine"),
    ] {
        let id = get!(anim_graph_find(graph.0, kind, name.as_ptr()));
        assert_eq!(text(get!(anim_graph_get_name(graph.0, kind, id))), name.to_str().unwrap());
        refused!(
            anim_graph_find(graph.0, kind, c"nobody".as_ptr(), &mut 0),
            ANIM_NOT_FOUND,
            "nobody"
        );
        refused!(anim_graph_get_name(graph.0, kind, 99, &mut "".into()), ANIM_NOT_FOUND, "#99");
    }
    let types: Vec<_> = (0..get!(anim_graph_get_info(graph.0)).parameter_count)
        .map(|parameter| get!(anim_graph_get_parameter_type(graph.0, parameter)))
        .collect();
    let [float, int, bool] = [ANIM_PARAMETER_FLOAT, ANIM_PARAMETER_INT, ANIM_PARAMETER_BOOL];
    assert_eq!(
        types,
        [bool, float, int, ANIM_PARAMETER_TRIGGER, ANIM_PARAMETER_VECTOR, ANIM_PARAMETER_ROTATION]
    );
}

#[test]
fn a_graphs_json_compiles_to_the_same_program() {
    let graph = compile(&pole(), CONTROLLER);
    let again = compile(&pole(), &written(&graph, ANIM_GRAPH_TEXT_JSON));
    assert_eq!(written(&again, ANIM_GRAPH_TEXT_PROGRAM), written(&graph, ANIM_GRAPH_TEXT_PROGRAM));
    assert!(written(&graph, ANIM_GRAPH_TEXT_MERMAID).starts_with("flowchart"));
}

#[test]
fn a_clip_set_chooses_the_clips() {
    let json = r#"{"version": 2, "clip_sets": {"tall": {"clips": {"still": "lift"}}},
        "nodes": {"root": {"type": "clip", "clip": "still"}}}"#;
    let troupe = Troupe::new(json, 1);
    assert_tips(&troupe.tips(0.1), &[[0.0, 3.0]]);
    let options =
        AnimGraphOptions { size: size_of::<AnimGraphOptions>() as u32, clip_set: c"tall".as_ptr() };
    let tall = get!(anim_graph_compile_again(troupe.graph.0, troupe.rig.0, &options));
    ok!(anim_crowd_set_graph(troupe.crowd.0, Owned(tall, anim_graph_release).0));
    assert_tips(&troupe.tips(0.1), &[[0.0, 5.0]]);
}

#[test]
fn a_broken_graph_file_is_refused_with_its_name_and_place() {
    let (path, rig) = (format!("{}/broken-graph.json", env!("CARGO_TARGET_TMPDIR")), pole());
    let (c_path, mut graph) = (CString::new(&*path).unwrap(), null_mut());
    for (content, status, words) in [
        (&CONTROLLER[..200], ANIM_BAD_GRAPH, "broken-graph.json: $: bad JSON"),
        (
            &CONTROLLER.replace(r#""input": "machine""#, r#""input": "engine""#),
            ANIM_BAD_GRAPH,
            "$.nodes.action.input",
        ),
        (
            &CONTROLLER.replace(r#""clip": "slide""#, r#""clip": "slid""#),
            ANIM_NOT_FOUND,
            "broken-graph.json: $.nodes.slide.clip",
        ),
    ] {
        std::fs::write(&path, content).unwrap();
        refused!(anim_graph_load(rig.0, c_path.as_ptr(), null(), &mut graph), status, words);
    }
    std::fs::remove_file(&path).unwrap();
    refused!(
        anim_graph_load(rig.0, c_path.as_ptr(), null(), &mut graph),
        ANIM_IO,
        "broken-graph.json"
    );
    refused!(anim_graph_create_looping(dot().0, 0, &mut graph), ANIM_NOT_FOUND, "#0");
    assert!(graph.is_null());

    std::fs::write(&path, CONTROLLER).unwrap();
    drop(Owned(get!(anim_graph_load(rig.0, c_path.as_ptr(), null())), anim_graph_release));
}
