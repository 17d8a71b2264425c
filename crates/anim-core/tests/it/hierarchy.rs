//! The walk from bone poses to the host's matrices.

use anim_core::glam::Mat4;
use anim_core::kernels::{Hierarchy, MatrixRows};
use anim_core::{BonePose, JointId, MatrixFormat, MatrixLayout, Simd, Skin};

use crate::oracle::{self, Plain, assert_floats};
use crate::random::{Random, for_skeletons};

const UNTOUCHED: f32 = -77.0;

/// Pose `i` goes to row `rows[i]`, eight at a time.
pub fn write(
    simd: Simd,
    layout: &MatrixLayout,
    poses: &[BonePose],
    rows: &[usize],
    stride: usize,
) -> Vec<f32> {
    let mut buffer = vec![UNTOUCHED; (rows.iter().max().unwrap() + 1) * stride];
    let mut hierarchy = Hierarchy::new(layout.skeleton());
    for (poses, rows) in poses.chunks(8).zip(rows.chunks(8)) {
        hierarchy.write(
            simd,
            poses,
            rows,
            &mut MatrixRows { layout, buffer: (&mut buffer[..]).into(), stride },
        );
    }
    buffer
}

/// Each kind of layout, with the joint and the inverse bind of each of its matrices.
fn layouts(random: &mut Random, format: MatrixFormat) -> [(MatrixLayout, Vec<(JointId, Mat4)>); 3] {
    let skeleton = random.skeleton.clone();
    let count = skeleton.joint_count();
    // Shuffled, with gaps and repeats.
    let picked: Vec<_> =
        (0..count / 2 + 2).map(|_| JointId::new(random.rng.usize(..count))).collect();
    let binds: Vec<_> = picked.iter().map(|_| random.transform().to_matrix()).collect();
    let skin = Skin::new("skin", picked.clone(), binds.clone());
    [
        (
            MatrixLayout::model(&skeleton, format),
            skeleton.joint_ids().map(|id| (id, Mat4::IDENTITY)).collect(),
        ),
        (
            MatrixLayout::joints(&skeleton, &picked, format).unwrap(),
            picked.iter().map(|&id| (id, Mat4::IDENTITY)).collect(),
        ),
        (
            MatrixLayout::skinning(&skeleton, &skin, format).unwrap(),
            picked.iter().zip(binds).map(|(&id, bind)| (id, bind.into())).collect(),
        ),
    ]
}

#[test]
fn every_layout_and_format_agrees_with_the_oracle_and_writes_nothing_else() {
    for_skeletons(5, |random| {
        let count = [1, 3, 8, 9, 21][random.rng.usize(..5)];
        let poses: Vec<_> = (0..count).map(|_| random.pose()).collect();
        let mut rows: Vec<usize> = (0..count + 2).collect();
        random.rng.shuffle(&mut rows);
        rows.truncate(count);
        for format in [MatrixFormat::Rows3x4, MatrixFormat::Columns4x4] {
            for (layout, entries) in layouts(random, format) {
                let stride = layout.floats() + random.rng.usize(..4);
                let mut buffer = write(Simd::auto(), &layout, &poses, &rows, stride);
                for (pose, row) in poses.iter().zip(&rows) {
                    let models = oracle::model_matrices(&random.skeleton, &Plain::of(pose));
                    let written = &mut buffer[row * stride..][..layout.floats()];
                    for (found, (joint, bind)) in written.chunks(format.floats()).zip(&entries) {
                        let expected = oracle::floats(models[joint.index()] * *bind, format);
                        assert_floats(found, &expected, 2e-5);
                    }
                    written.fill(UNTOUCHED);
                }
                assert!(buffer.iter().all(|&value| value == UNTOUCHED));
            }
        }
    });
}

#[test]
fn a_layout_refuses_a_joint_that_does_not_exist() {
    let skeleton = Random::new(0, 3).skeleton;
    let error = MatrixLayout::joints(&skeleton, &[JointId(3)], MatrixFormat::Rows3x4).unwrap_err();
    assert!(error.message().contains("#3"), "{error}");
}

#[test]
#[should_panic(expected = "buffer")]
fn a_row_outside_the_buffer_is_never_written() {
    let mut random = Random::new(0, 3);
    let layout = MatrixLayout::model(&random.skeleton, MatrixFormat::Rows3x4);
    let buffer = &mut [0.0; 71][..];
    let mut output = MatrixRows { layout: &layout, buffer: buffer.into(), stride: 36 };
    Hierarchy::new(&random.skeleton).write(Simd::auto(), &[random.pose()], &[1], &mut output);
}

#[test]
#[should_panic(expected = "buffer")]
fn a_tile_with_a_row_outside_the_buffer_is_never_written() {
    let mut random = Random::new(0, 3);
    let layout = MatrixLayout::model(&random.skeleton, MatrixFormat::Rows3x4);
    let buffer = &mut [0.0; 179][..];
    let mut output = MatrixRows { layout: &layout, buffer: buffer.into(), stride: 36 };
    let poses = [(); 5].map(|()| random.pose());
    Hierarchy::new(&random.skeleton).write(Simd::auto(), &poses, &[0, 4, 1, 2, 3], &mut output);
}
