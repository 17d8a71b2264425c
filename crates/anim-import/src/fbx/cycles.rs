//! Curves that repeat, mirror or carry on past their keys. ufbx's baking stops at the keys, so
//! whatever such a curve drives is evaluated frame by frame.

use std::collections::BTreeSet;

use ufbx::{AnimCurve, AnimStack, ExtrapolationMode};

/// The ids of the elements that such a curve drives in some part of `start..=end`.
pub(super) fn driven_elements(take: &AnimStack, start: f64, end: f64) -> BTreeSet<u32> {
    let goes_on = |curve: &AnimCurve| {
        let [before, after] = [&curve.pre_extrapolation, &curve.post_extrapolation]
            .map(|side| side.mode != ExtrapolationMode::Constant);
        (before && start < curve.min_time) || (after && curve.max_time < end)
    };
    let properties = take.layers.into_iter().flat_map(|layer| layer.anim_props.iter());
    let driven = properties.filter(|p| p.anim_value.curves.iter().flatten().any(|c| goes_on(c)));
    driven.map(|property| property.element.element_id).collect()
}
