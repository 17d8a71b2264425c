//! Version 1 of the format, which is that of Kltyton Bedrock Runtime 0.4. It is converted as it is
//! read, so nothing else knows its rules.

use anim_core::{Result, ensure, error};
use serde_json::{Map, Value as Json};

use super::GraphDef;

/// Each type of node, and its fields. Others are ignored.
const NODES: [(&str, &[&str]); 9] = [
    ("additive", &["base", "additive", "weight", "weightParameter"]),
    ("animation", &["animation", "time", "speed", "offset", "duration", "loop"]),
    ("blend", &["base", "input", "weight", "weightParameter"]),
    ("blend1d", &["parameter", "entries"]),
    ("blend2d", &["parameterX", "parameterY", "entries"]),
    ("hermite", HERMITE),
    ("transition", HERMITE),
    ("mask", &["node", "weight", "names", "indices", "subtrees"]),
    ("velocity_input", &["input", "key"]),
];
const HERMITE: &[&str] =
    &["from", "to", "fromVelocity", "toVelocity", "duration", "phase", "phaseParameter"];

/// Fields that now take expressions too.
const NUMBERS: [&str; 3] = ["weight", "offset", "phase"];
/// Fields that name a parameter, which need not be declared.
const PARAMETERS: [&str; 5] =
    ["parameter", "parameterX", "parameterY", "weightParameter", "phaseParameter"];

/// How many parameters a version-1 graph declared itself. It takes no part in comparisons.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin(Option<usize>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Converts a document, all but the insides of its nodes.
pub(super) fn convert_document(fields: &mut Map<String, Json>, at: &str) -> Result<Origin> {
    fields.retain(|field, _| ["parameters", "output", "nodes"].contains(&field.as_str()));
    fields.insert("kltyton_rules".into(), true.into());
    let nodes = fields.get("nodes").and_then(Json::as_object).into_iter().flat_map(Map::values);
    let used: Vec<String> = nodes.filter_map(Json::as_object).flat_map(parameters_of).collect();
    let declared = fields.entry("parameters").or_insert_with(|| Map::new().into());
    let Some(declared) = declared.as_object_mut() else { return Ok(Origin(Some(0))) };
    for (name, default) in &*declared {
        ensure!(
            default.is_number(),
            BadGraph,
            "{at}.parameters.{name}: expected a number; other types need \"version\": 3"
        );
    }
    let origin = Origin(Some(declared.len()));
    for name in used {
        declared.entry(name).or_insert(Map::new().into());
    }
    Ok(origin)
}

/// Converts the fields of a node of this type, which is in lower case.
pub(super) fn convert_node(kind: &str, fields: &mut Map<String, Json>, at: &str) -> Result<()> {
    let known = fields_of(kind).ok_or_else(|| {
        let nearest = anim_core::names::unknown(
            NODES.iter().map(|node| node.0),
            kind,
            "node type",
            "version 1",
        );
        error!(BadGraph, "{at}.type: {nearest}; later types need \"version\": 3")
    })?;
    fields.retain(|field, _| known.contains(&field.as_str()));
    for field in NUMBERS {
        let is_number = fields.get(field).is_none_or(Json::is_number);
        ensure!(
            is_number,
            BadGraph,
            "{at}.{field}: expected a number; expressions need \"version\": 3"
        );
    }
    let known: &[&str] =
        if kind == "blend1d" { &["position", "node"] } else { &["x", "y", "node"] };
    let entries = fields.get_mut("entries").and_then(Json::as_array_mut).into_iter().flatten();
    for (index, entry) in entries.enumerate() {
        let Some(entry) = entry.as_object_mut() else { continue };
        entry.retain(|field, value| known.contains(&field.as_str()) && !value.is_null());
        if let Some(field) = known.iter().find(|field| !entry.contains_key(**field)) {
            return Err(error!(BadGraph, "{at}.entries[{index}].{field}: it is required"));
        }
    }
    Ok(())
}

fn fields_of(kind: &str) -> Option<&'static [&'static str]> {
    NODES.iter().find(|(name, _)| *name == kind).map(|(_, fields)| *fields)
}

fn parameters_of(node: &Map<String, Json>) -> impl Iterator<Item = String> {
    let kind = node.get("type").and_then(Json::as_str).unwrap_or_default().to_lowercase();
    let known = fields_of(&kind).unwrap_or_default();
    let fields = PARAMETERS.into_iter().filter(|field| known.contains(field));
    let names = fields.filter_map(|field| node.get(field)?.as_str());
    names.filter(|name| !name.trim().is_empty()).map(str::to_owned)
}

impl GraphDef {
    /// Whether it was read as version 1, whose hosts may set parameters that no node reads.
    #[doc(hidden)]
    pub fn is_from_version_1(&self) -> bool {
        self.origin.0.is_some()
    }

    /// The JSON that the first release wrote for it, by which that release's snapshots know it.
    pub(crate) fn to_first_release_json(&self) -> Json {
        let mut json = serde_json::json!(self);
        self.restore_version(&mut json);
        json
    }

    fn restore_version(&self, json: &mut Json) {
        for (name, graph) in &self.graphs {
            graph.restore_version(&mut json["graphs"][name]);
        }
        json["version"] = if self.is_from_version_1() { 1 } else { 2 }.into();
        let (Some(count), Some(fields)) = (self.origin.0, json.as_object_mut()) else { return };
        let declared = self.parameters.iter().take(count);
        let declared =
            declared.map(|(name, it)| (name.clone(), it.default_value().first().copied().into()));
        fields.insert("parameters".into(), Json::Object(declared.collect()));
        fields.retain(|field, _| field != "kltyton_rules" && (field != "parameters" || count > 0));
    }
}
