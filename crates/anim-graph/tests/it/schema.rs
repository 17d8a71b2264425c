//! The published JSON Schema.

use anim_graph::GraphDef;

#[test]
fn the_published_schema_is_that_of_the_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/graph.schema.json");
    let current = GraphDef::json_schema() + "\n";
    if std::env::var_os("ANIM_UPDATE").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(current.lines()),
        "docs/graph.schema.json is stale: run `ANIM_UPDATE=1 cargo test -p anim-graph schema`"
    );
}
