//! Exit codes and messages.

use std::process::Stdio;

use crate::sandbox::Sandbox;

#[test]
fn a_wrong_call_exits_with_2() {
    let sandbox = Sandbox::new();
    let calls: [&[&str]; 5] = [
        &[],
        &["dance"],
        &["inspect"],
        &["sample", "mannequin"],
        &["sample", "mannequin", "--clip", "walk", "--time", "soon"],
    ];
    for call in calls {
        assert!(!sandbox.exit(call, 2).stderr.is_empty());
    }
}

#[test]
fn bad_input_exits_with_1_and_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.glb", "glTF");
    sandbox.refuses(&["inspect", "absent.glb"], &["absent.glb"]);
    sandbox.refuses(&["inspect", "broken.glb"], &["broken.glb"]);
    sandbox.refuses(&["sample", "mannequin", "--clip", "wlak"], &["\"wlak\"", "\"walk\""]);
    sandbox.refuses(&["sample", "mannequin", "--clip", "walk", "--time", "nan"], &["NaN"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["inspect", "mannequin"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}
