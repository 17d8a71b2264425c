//! Has ufbx parse a file into our axes and units, within a bound on memory.

use anim_core::{Error, Result, error};
use ufbx::{ErrorType, LoadOpts, Scene, SceneRoot, SpaceConversion, WarningType};

use crate::File;
use crate::budget::Budget;
use crate::format::BINARY_FBX;
use crate::limits::MAX_FBX_DEPTH;
use crate::listing::quoted;

pub(super) fn load(file: &File, budget: &Budget) -> Result<SceneRoot> {
    let text = (!file.bytes().starts_with(BINARY_FBX)).then(|| file.text());
    let bytes = text.as_deref().map_or(file.bytes(), str::as_bytes);
    let scene = parse(bytes, SpaceConversion::ModifyGeometry, false, budget)?;
    let adjusts = undoes_its_unit(&scene);
    let needs_bytes = text.is_none() && scene.elements.into_iter().any(super::names::is_damaged);
    if !adjusts && !needs_bytes {
        return Ok(scene);
    }
    drop(scene);
    let space =
        if adjusts { SpaceConversion::AdjustTransforms } else { SpaceConversion::ModifyGeometry };
    parse(bytes, space, needs_bytes, budget)
}

/// Blender saves metres as centimetres under a scale of 100. There the unit is best folded into
/// that scale, and elsewhere into the lengths, so that joints come out unscaled either way.
fn undoes_its_unit(scene: &Scene) -> bool {
    let unit = scene.settings.unit_meters;
    let is_undone = |top: &ufbx::Node| (top.local_transform.scale.x * unit - 1.0).abs() < 1e-3;
    let mut tops = scene.root_node.children.into_iter().filter(|top| !top.children.is_empty());
    (unit - 1.0).abs() > 1e-3 && tops.any(is_undone)
}

fn parse(
    bytes: &[u8],
    space_conversion: SpaceConversion,
    retain_dom: bool,
    budget: &Budget,
) -> Result<SceneRoot> {
    let mut reached = 0;
    let mut note_progress = |progress: &ufbx::Progress| {
        reached = progress.bytes_read;
        ufbx::ProgressResult::Continue
    };
    let options = LoadOpts {
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        file_format: ufbx::FileFormat::Fbx,
        skip_mesh_parts: true,
        clean_skin_weights: true,
        node_depth_limit: MAX_FBX_DEPTH,
        progress_cb: ufbx::ProgressCb::Mut(&mut note_progress),
        progress_interval_hint: 1024,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        space_conversion,
        retain_dom,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options);
    scene.map_err(|e| match (1..bytes.len() as u64).contains(&reached) {
        true => fault(&e).at(format!("past byte {reached}")),
        false => fault(&e),
    })
}

pub(super) fn allocator(budget: &Budget) -> ufbx::AllocatorOpts {
    // ufbx keeps doubles, and reads a limit of 0 as none.
    let memory_limit = budget.left().saturating_mul(size_of::<f64>()).max(1);
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub(super) fn fault(fault: &ufbx::Error) -> Error {
    match fault.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            error!(LimitExceeded, "it needs more memory than a file of its size can back")
        }
        ErrorType::NodeDepthLimit => {
            error!(LimitExceeded, "its nodes are nested over {MAX_FBX_DEPTH} deep")
        }
        ErrorType::TruncatedFile => error!(BadData, "it is cut short, or is not valid FBX"),
        ErrorType::Unknown => error!(BadData, "it is not valid FBX"),
        _ => error!(BadData, "it is not valid FBX: {}", &*fault.description),
    }
}

/// What ufbx repaired or does not evaluate, where that can change a pose or a shape.
pub(super) fn warnings(scene: &Scene) -> Vec<String> {
    let matters = |warning: &&ufbx::Warning| {
        matches!(
            warning.type_,
            WarningType::TruncatedArray
                | WarningType::UnsupportedVersion
                | WarningType::IndexClamped
                | WarningType::DuplicateObjectId
        )
    };
    let found = scene.metadata.warnings.iter().filter(matters);
    let mut warnings: Vec<String> =
        found.map(|warning| format!("it may be damaged: {}", &*warning.description)).collect();
    warnings.sort();
    warnings.dedup();
    let constraints = scene.constraints.into_iter().filter(|constraint| constraint.active);
    let constraints: Vec<String> = constraints.map(|c| c.element.name.to_string()).collect();
    if !constraints.is_empty() {
        let names = quoted(&constraints);
        warnings.push(format!("constraints count only if they were baked into keys: {names}"));
    }
    if !scene.cache_deformers.is_empty() {
        warnings.push("its vertex caches were skipped".to_owned());
    }
    warnings
}
