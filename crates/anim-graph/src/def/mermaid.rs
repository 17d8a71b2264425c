//! A graph as a Mermaid flowchart.

use anim_core::Result;

use super::{Checked, GraphDef};
use crate::nodes::Node;

impl GraphDef {
    /// A Mermaid flowchart: poses flow along solid arrows, and dotted ones are transitions.
    pub fn to_mermaid(&self) -> Result<String> {
        let mut lines = vec!["flowchart LR".to_owned()];
        draw(self, &self.checked("$", 0)?, "n", &mut lines);
        Ok(lines.join("\n    ") + "\n")
    }
}

fn draw(graph: &GraphDef, checked: &Checked, prefix: &str, lines: &mut Vec<String>) {
    for (index, (id, node)) in graph.nodes.iter().enumerate() {
        lines.push(format!("{prefix}{index}[\"{}<br/>{}\"]", text(id), node.type_name()));
        if *id == graph.output {
            lines.push(format!("{prefix}{index} ==> {prefix}out([output])"));
        }
        let Node::StateMachine(machine) = node else {
            let arrow = |edge: &super::check::Edge| {
                format!("{prefix}{} -->|\"{}\"| {prefix}{index}", edge.target, text(&edge.field))
            };
            lines.extend(checked.edges[index].iter().map(arrow));
            continue;
        };
        let state =
            |name: &str| match machine.states.as_ref().and_then(|states| states.get_index_of(name))
            {
                Some(state) => format!("{prefix}{index}s{state}"),
                None => format!("{prefix}{index}any((any))"),
            };
        for ((name, _), edge) in machine.states.iter().flatten().zip(&checked.edges[index]) {
            lines.push(format!(
                "{prefix}{} --> {}([\"{}\"]) --> {prefix}{index}",
                edge.target,
                state(name),
                text(name)
            ));
        }
        for transition in machine.transitions.iter().flatten() {
            let label = text(&transition.label());
            let arrow = |from: &String| {
                format!("{} -.->|\"{label}\"| {}", state(from), state(&transition.to))
            };
            lines.extend(transition.from.names().iter().map(arrow));
        }
    }
    for (index, (name, inner)) in graph.graphs.iter().enumerate() {
        lines.push(format!("subgraph {prefix}g{index} [\"{}\"]", text(name)));
        draw(inner, &checked.graphs[index], &format!("{prefix}g{index}n"), lines);
        lines.push("end".to_owned());
    }
}

/// Writes all but letters and digits as entities, so that no name can become markup.
fn text(name: &str) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || c == ' ' { c.to_string() } else { format!("#{};", u32::from(c)) }
    };
    if name.is_empty() { " ".to_owned() } else { name.chars().map(escape).collect() }
}
