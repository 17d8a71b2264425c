//! Which channels a list of operations sets, and which it leaves to the rest pose.

use anim_core::glam::Vec3;
use anim_core::{BonePose, ChannelSet, JointId, MorphId, Result};

use super::{Amount, Buffer, Change, Make, Op, Operand, Tape};
use crate::Graph;
use crate::instructions::Run;

/// The channels that a graph sets for one character. The others hold the rest pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ownership {
    /// By joint id.
    pub joints: Vec<ChannelSet>,
    /// By morph id.
    pub morphs: Vec<bool>,
}

impl Ownership {
    /// Copies the owned channels of `pose` into `under`, a pose of the same skeleton.
    pub fn overlay(&self, pose: &BonePose, under: &mut BonePose) -> Result<()> {
        let skeleton = pose.skeleton();
        skeleton.check_same(under.skeleton(), "the pose")?;
        for (joint, owned) in skeleton.joint_ids().zip(&self.joints) {
            if owned.translation() {
                under.set_translation(joint, pose.translation(joint));
            }
            if owned.rotation() {
                under.set_rotation(joint, pose.rotation(joint));
            }
            if owned.scale() {
                under.set_scale(joint, pose.scale(joint));
            }
        }
        for (morph, _) in (0..skeleton.morphs().len())
            .map(MorphId::new)
            .zip(&self.morphs)
            .filter(|(_, owned)| **owned)
        {
            under.set_morph(morph, pose.morph(morph));
        }
        Ok(())
    }

    fn uniform(graph: &Graph, owns: bool) -> Self {
        let (skeleton, channels) =
            (graph.skeleton(), if owns { ChannelSet::ALL } else { ChannelSet::NONE });
        Self {
            joints: vec![channels; skeleton.joint_count()],
            morphs: vec![owns; skeleton.morphs().len()],
        }
    }

    /// Takes in `layer` wherever its weight is not 0. If `replaces`, a weight of 1 leaves only that.
    fn take_in(mut self, graph: &Graph, layer: &Self, amount: Amount, replaces: bool) -> Self {
        fn join<T: Copy + std::ops::BitOr<Output = T>>(
            own: &mut T,
            layer: T,
            weight: f32,
            replaces: bool,
        ) {
            if weight != 0.0 {
                *own = if replaces && weight == 1.0 { layer } else { *own | layer };
            }
        }
        let mask = graph.mask(amount);
        for (index, (own, &layer)) in self.joints.iter_mut().zip(&layer.joints).enumerate() {
            join(
                own,
                layer,
                amount.weight * mask.map_or(1.0, |mask| mask.weight(JointId::new(index))),
                replaces,
            );
        }
        for (own, &layer) in self.morphs.iter_mut().zip(&layer.morphs) {
            join(
                own,
                layer,
                amount.weight * mask.map_or(1.0, |mask| mask.default_weight()),
                replaces,
            );
        }
        self
    }

    /// Adds the channels that a buffer's offsets or velocities move.
    fn add_moved(&mut self, buffer: &Buffer) {
        let channels = [ChannelSet::TRANSLATION, ChannelSet::ROTATION, ChannelSet::SCALE];
        for delta in buffer.held().iter().flat_map(|held| [&held.offset, &held.velocity]) {
            for (index, own) in self.joints.iter_mut().enumerate() {
                let parts = delta.joint(JointId::new(index)).into_iter().zip(channels);
                parts
                    .filter(|(part, _)| *part != Vec3::ZERO)
                    .for_each(|(_, channel)| *own |= channel);
            }
        }
    }
}

/// Runs the operations on sets of channels in place of poses.
pub(crate) fn ownership(
    graph: &Graph,
    tape: &Tape,
    result: Operand,
    buffers: &[Buffer],
) -> Ownership {
    let mut registers = vec![Ownership::uniform(graph, false); tape.register_count as usize];
    for op in &tape.list {
        match op {
            Op::Make(register, make, _) => {
                registers[*register as usize] = made(graph, tape, &registers, make, buffers)
            }
            Op::Change(register, change, node) => {
                let own = &mut registers[*register as usize];
                match *change {
                    Change::Displace { buffer, .. } => own.add_moved(&buffers[buffer as usize]),
                    Change::Modify { .. } => graph.program.instructions[node.index()].own(own),
                    Change::Fill => *own = Ownership::uniform(graph, true),
                    Change::WrapAngles | Change::Freeze { .. } | Change::Capture { .. } => {}
                }
            }
        }
    }
    read(graph, tape, &registers, result)
}

fn made(
    graph: &Graph,
    tape: &Tape,
    registers: &[Ownership],
    make: &Make,
    buffers: &[Buffer],
) -> Ownership {
    let read = |operand: Operand| read(graph, tape, registers, operand);
    match *make {
        Make::Blend([base, layer], amount) | Make::BlendInCharacter([base, layer], amount) => {
            read(base).take_in(graph, &read(layer), amount, true)
        }
        Make::Curves { clip, .. } => of_clip(graph, clip),
        Make::Add([base, layer, _], amount) | Make::AddAngles([base, layer, _], amount) => {
            read(base).take_in(graph, &read(layer), amount, false)
        }
        Make::Held { buffer, .. } if buffers[buffer as usize].held().is_some() => {
            Ownership::uniform(graph, true)
        }
        _ => {
            let join = |all: Ownership, &input: &Operand| {
                all.take_in(graph, &read(input), 1.0.into(), false)
            };
            let mut all = make.inputs().iter().fold(Ownership::uniform(graph, false), join);
            if let Make::Hermite { velocities, .. } = make {
                velocities
                    .iter()
                    .flatten()
                    .for_each(|&buffer| all.add_moved(&buffers[buffer as usize]));
            }
            all
        }
    }
}

fn read(graph: &Graph, tape: &Tape, registers: &[Ownership], operand: Operand) -> Ownership {
    match operand {
        Operand::Rest => Ownership::uniform(graph, false),
        Operand::Register(register) | Operand::Kept(register) => {
            registers[register as usize].clone()
        }
        Operand::Sample(sample) => of_clip(graph, tape.samples[sample as usize].clip),
    }
}

fn of_clip(graph: &Graph, clip: u32) -> Ownership {
    let (skeleton, clip) = (graph.skeleton(), &graph.clips[clip as usize].poses);
    Ownership {
        joints: skeleton.joint_ids().map(|joint| clip.channels(joint)).collect(),
        morphs: (0..skeleton.morphs().len())
            .map(|morph| clip.has_morph(MorphId::new(morph)))
            .collect(),
    }
}
