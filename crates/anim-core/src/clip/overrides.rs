//! Gives a few joints of a clip other values, and leaves its frames shared.

use glam::Quat;

use super::{Clip, Cursor, Group, PackedChannel};
use crate::lanes::LANES;
use crate::portable::Portable;
use crate::pose::Channel;
use crate::{ChannelSet, JointId, Transform};

/// A change below this share of the clip's tolerance is rounding.
const NOISE_SHARE: f32 = 1.0 / 128.0;

/// A group of which some lanes have values of their own.
#[derive(Clone, Debug)]
pub(crate) struct Override<const N: usize> {
    /// Where the other lanes come from. It is never `Overridden`.
    pub base: Group,
    /// Each lane's position, and its value in every frame.
    pub lanes: Vec<(u8, Box<[[f32; N]]>)>,
}

impl Clip {
    /// The joints whose translation and rotation [`Clip::in_place`] changed.
    #[doc(hidden)]
    pub fn overridden_joints(&self) -> &[JointId] {
        &self.overridden
    }

    /// Replaces a joint's translation and rotation, with one value a frame. Once for each joint.
    pub(crate) fn override_joint(&mut self, joint: JointId, values: &[Transform]) {
        let skeleton = &*self.skeleton;
        let (slot, rest) = (skeleton.slot(joint), &skeleton.rest);
        let above = skeleton.joint(joint).parent.map(|parent| skeleton.joint(parent).rest_model);
        let axes = above.unwrap_or_default().matrix3;
        let unit = (0..3).map(|axis| axes.col(axis).length()).fold(1e-12, f32::max);
        let translations = values.iter().map(|value| value.translation.into()).collect();
        let noise = NOISE_SHARE * self.tolerance.distance / unit;
        let translates = self.translations.replace(slot, translations, &rest.translations, noise);

        // Each in the hemisphere of the one before, so that the kernels need not check.
        let mut previous = self.joint_at_frame(joint, 0).rotation;
        let aligned = |value: &Transform| {
            let rotation: Quat = value.rotation;
            previous = if previous.dot4(rotation) < 0.0 { -rotation } else { rotation };
            previous.into()
        };
        let rotations = values.iter().map(aligned).collect();
        let noise = NOISE_SHARE * self.tolerance.angle.min(0.01) / 8.0;
        let rotates = self.rotations.replace(slot, rotations, &rest.rotations, noise);

        self.keyed[joint.index()] |= ChannelSet::TRANSLATION | ChannelSet::ROTATION;
        let scales = self.moving[joint.index()].scale();
        let moving = u8::from(translates) | u8::from(rotates) << 1 | u8::from(scales) << 2;
        self.moving[joint.index()] = ChannelSet::from_bits(moving);
        self.overridden.push(joint);
    }
}

impl<const N: usize> PackedChannel<N> {
    /// Gives a slot other values, one a frame, and returns whether they move. Where each component
    /// keeps its frames or stands still, as with straight travel, only constants change.
    fn replace(
        &mut self,
        slot: usize,
        values: Box<[[f32; N]]>,
        rest: &Channel<N>,
        noise: f32,
    ) -> bool {
        let (mut is_kept, mut is_still) = ([true; N], [true; N]);
        for (frame, value) in values.iter().enumerate() {
            let old = self.value(slot, Cursor::on(frame), rest);
            for c in 0..N {
                is_kept[c] &= (value[c] - old[c]).abs() <= noise;
                is_still[c] &= (value[c] - values[0][c]).abs() <= noise;
            }
        }
        let moves = is_still != [true; N];
        if is_kept == [true; N] {
            return moves;
        }

        let (index, lane) = (slot / LANES, slot % LANES);
        let (mut groups, mut constants) = (self.groups.to_vec(), self.constants.to_vec());
        for rows in rest.groups.iter().take(index + 1).skip(groups.len()) {
            groups.push(Group::Constant { at: constants.len() as u16 });
            constants.push(*rows);
        }
        match groups[index] {
            Group::Constant { at } if !moves => {
                (0..N).for_each(|c| constants[at as usize][c].0[lane] = values[0][c]);
            }
            Group::Packed { range, .. } if N != 4 && (0..N).all(|c| is_kept[c] || is_still[c]) => {
                for c in (0..N).filter(|&c| !is_kept[c]) {
                    constants[range as usize][c].0[lane] = values[0][c];
                    constants[range as usize + 1][c].0[lane] = 0.0;
                }
            }
            Group::Overridden { at } => {
                self.overrides[at as usize].lanes.push((lane as u8, values));
            }
            base => {
                groups[index] = Group::Overridden { at: self.overrides.len() as u16 };
                self.overrides.push(Override { base, lanes: vec![(lane as u8, values)] });
            }
        }
        (self.groups, self.constants) = (groups.into(), constants.into());
        moves
    }
}
