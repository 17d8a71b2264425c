//! Outputs that are fields of one array of the host's structs.

use std::ptr::null;

use anim::*;

use crate::troupe::{ROW, SLIDING, Troupe};

/// A pole's matrices, a float of the host's, its transforms and its morph weight.
const STRIDE: usize = ROW + 1 + 30 + 1;

fn field(kind: AnimOutputKind, all: *mut [f32], offset: usize, stride: usize) -> AnimOutput {
    let (data, size) = (all.cast::<f32>().wrapping_add(offset), 4 * (all.len() - offset));
    AnimOutput { kind, layout: null(), data, size, stride: 4 * stride }
}

#[test]
fn outputs_may_be_fields_of_one_array_of_structs() {
    // Several jobs, the last of which is too small for a tile.
    let count = 130;
    let [together, apart] = [2, 1].map(|threads| Troupe::with_threads(SLIDING, count, threads));
    together.stagger(0.005);
    apart.stagger(0.005);
    let mut structs = vec![7.0_f32; count * STRIDE];
    let all = &raw mut structs[..];
    let outputs = [
        field(ANIM_OUTPUT_MORPHS, all, STRIDE - 1, STRIDE),
        AnimOutput { layout: together.layout.0, ..field(ANIM_OUTPUT_MATRICES, all, 0, STRIDE) },
        field(ANIM_OUTPUT_TRANSFORMS, all, ROW + 1, STRIDE),
    ];
    ok!(anim_crowd_update(together.crowd.0, 0.1, outputs.as_ptr(), 3));
    for (own, matrices) in structs.chunks(STRIDE).zip(apart.update(0.1).chunks(ROW)) {
        assert_eq!(&own[..ROW], matrices);
        // The host's float, the root's x and the rest weight.
        assert_eq!([own[ROW], own[ROW + 1], own[STRIDE - 1]], [7.0, matrices[3], 0.25]);
    }
}

#[test]
fn an_update_is_refused_whenever_two_outputs_would_share_a_float() {
    let (troupe, mut floats) = (Troupe::new(SLIDING, 3), [0.0_f32; 300]);
    let all = &raw mut floats[..];
    for (offset, stride) in (0..160).flat_map(|offset| [(offset, 32), (offset, 33)]) {
        let is_shared = (0..3)
            .any(|a| (0..3).any(|b| (40 + 32 * a..70 + 32 * a).contains(&(offset + stride * b))));
        let outputs = [
            field(ANIM_OUTPUT_TRANSFORMS, all, 40, 32),
            field(ANIM_OUTPUT_MORPHS, all, offset, stride),
        ];
        if is_shared {
            let words = "outputs 0 and 1 overlap";
            refused!(
                anim_crowd_update(troupe.crowd.0, 0.1, outputs.as_ptr(), 2),
                ANIM_INVALID_ARGUMENT,
                words
            );
        } else if stride == 32 {
            ok!(anim_crowd_update(troupe.crowd.0, 0.1, outputs.as_ptr(), 2));
        }
    }
}
