//! Runs recorded operations on a worker's scratch poses.

use std::sync::Arc;

use anim_core::glam::Quat;
use anim_core::kernels::{self, Input};
use anim_core::{BonePose, Simd, each};

use super::character_blend::blend_in_character;
use super::{Buffer, BufferPool, Change, MOMENT, Make, Op, Operand, Sample, Tape};
use crate::bedrock::EulerRunner;
use crate::decide::NodeIndex;
use crate::instructions::Run;
use crate::{Graph, Placement};

/// Scratch memory for operations that work joint by joint. Nothing in it lasts between them.
pub(crate) struct Scratch {
    pub simd: Simd,
    /// Where the character is after this update's root motion.
    pub placement: Placement,
    pub poses: [BonePose; 2],
    pub rotations: Vec<[Quat; 3]>,
    /// Whether each solver that ran reached its target, while a host asks.
    pub outcomes: Option<Vec<(u32, bool)>>,
}

/// The character that operations run for.
pub(crate) struct Subject<'a> {
    pub buffers: Buffers<'a>,
    pub placement: &'a Placement,
}

/// A replay records no capture, so it only reads.
pub(crate) enum Buffers<'a> {
    Read(&'a [Buffer]),
    Write(&'a mut [Buffer]),
}

impl Buffers<'_> {
    #[inline]
    pub fn get(&self) -> &[Buffer] {
        match self {
            Self::Read(buffers) => buffers,
            Self::Write(buffers) => buffers,
        }
    }
}

pub(crate) struct Runner {
    pub registers: Vec<BonePose>,
    /// Takes over if the graph has curves to play, or angles to add.
    euler: Option<Box<EulerRunner>>,
    /// Joints past this many lane groups need not be made.
    pub groups: u32,
    pub scratch: Scratch,
    pub pool: Arc<BufferPool>,
}

impl Runner {
    pub fn new(graph: &Graph, simd: Simd, pool: &Arc<BufferPool>) -> Self {
        let skeleton = graph.skeleton();
        let scratch = Scratch {
            simd,
            placement: Placement::IDENTITY,
            poses: [BonePose::rest(skeleton), BonePose::rest(skeleton)],

            rotations: vec![[Quat::IDENTITY; 3]; skeleton.joint_count()],
            outcomes: None,
        };
        let registers = (graph.program.instructions.len()
            + 4 * usize::from(graph.needs.previous_values))
        .min(16);
        let euler = graph.needs.euler.then(|| Box::new(EulerRunner::new(graph, simd, registers)));
        Self {
            registers: vec![BonePose::rest(skeleton); registers],
            euler,
            groups: u32::MAX,
            scratch,
            pool: Arc::clone(pool),
        }
    }

    /// Makes sure that it can run a graph that has other clips.
    pub fn prepare(&mut self, graph: &Graph) {
        if graph.needs.euler && self.euler.is_none() {
            self.euler = Some(Box::new(EulerRunner::new(graph, self.simd(), self.registers.len())));
        }
    }

    #[inline]
    pub fn simd(&self) -> Simd {
        self.scratch.simd
    }

    pub fn pool(&self) -> &BufferPool {
        &self.pool
    }

    /// Makes `out` the pose `result`.
    #[inline]
    pub fn run(
        &mut self,
        graph: &Graph,
        tape: &Tape,
        result: Operand,
        mut subject: Subject<'_>,
        out: &mut BonePose,
    ) {
        if self.registers.len() < tape.register_count as usize {
            self.registers.resize(tape.register_count as usize, BonePose::rest(graph.skeleton()));
        }
        if graph.needs.euler {
            return self.run_with_angles(graph, tape, result, subject, out);
        }
        for (index, op) in tape.list.iter().enumerate() {
            match op {
                // `out` doubles as the spare pose, as a result may go to an input's register.
                Op::Make(register, make, _) => {
                    self.make(graph, tape, make, subject.buffers.get(), out);
                    if index + 1 == tape.list.len() && result == Operand::Register(*register) {
                        return;
                    }
                    std::mem::swap(out, &mut self.registers[*register as usize]);
                }
                Op::Change(register, change, node) => {
                    self.change(graph, tape, *register as usize, (change, *node), &mut subject)
                }
            }
        }
        self.give(graph, tape, result, out);
    }

    #[inline(never)]
    fn run_with_angles(
        &mut self,
        graph: &Graph,
        tape: &Tape,
        result: Operand,
        mut subject: Subject<'_>,
        out: &mut BonePose,
    ) {
        let mut euler = self.euler.take();
        euler.iter_mut().for_each(|euler| euler.run(self, graph, tape, &mut subject, out));
        self.euler = euler;
        self.give(graph, tape, result, out);
    }

    #[inline(always)]
    fn give(&mut self, graph: &Graph, tape: &Tape, result: Operand, out: &mut BonePose) {
        match result {
            Operand::Register(register) => {
                std::mem::swap(out, &mut self.registers[register as usize])
            }
            _ => kernels::copy(
                self.scratch.simd,
                out,
                input(graph, tape, &self.registers, result).up_to(self.groups),
            ),
        }
    }

    #[inline(always)]
    pub fn make(
        &mut self,
        graph: &Graph,
        tape: &Tape,
        make: &Make,
        buffers: &[Buffer],
        out: &mut BonePose,
    ) {
        let (simd, registers, groups) = (self.scratch.simd, &self.registers, self.groups);
        let read = |operand: Operand| input(graph, tape, registers, operand).up_to(groups);
        let held = |buffer: u32| buffers[buffer as usize].held();
        match *make {
            Make::Copy(source) => kernels::copy(simd, out, read(source)),
            Make::Mix { ref inputs, ref weights, count } => {
                let mut all = [(Input::rest(graph.skeleton()), 0.0); 3];
                let all = &mut all[..count.into()];
                for (slot, (&operand, &weight)) in all.iter_mut().zip(inputs.iter().zip(weights)) {
                    *slot = (input(graph, tape, registers, operand).up_to(groups), weight);
                }
                kernels::mix(simd, out, all);
            }
            Make::Blend([base, layer], amount) => {
                kernels::blend(
                    simd,
                    out,
                    read(base),
                    read(layer),
                    amount.weight,
                    graph.mask(amount),
                );
            }
            Make::BlendInCharacter(inputs, amount) => {
                blend_in_character(
                    &mut self.scratch,
                    out,
                    inputs.map(read),
                    amount.weight,
                    graph.mask(amount),
                );
            }
            Make::Add(inputs, amount) => {
                let inputs = each!(3, i => input(graph, tape, registers, inputs[i]).up_to(groups));
                kernels::add(simd, out, inputs, amount.weight, graph.mask(amount))
            }
            Make::AddAngles(..) | Make::Curves { .. } => {
                unreachable!("an `EulerRunner` makes these")
            }
            Make::Hermite { ends, velocities, basis } => {
                let velocities = velocities.map(|buffer| Some(&held(buffer?)?.velocity));
                kernels::hermite(simd, out, ends.map(read), velocities, basis);
            }
            Make::Held { buffer, fallback } => {
                kernels::copy(
                    simd,
                    out,
                    held(buffer).map_or_else(|| read(fallback), |held| Input::pose(&held.pose)),
                );
            }
        }
    }

    pub fn change(
        &mut self,
        graph: &Graph,
        tape: &Tape,
        register: usize,
        (change, node): (&Change, NodeIndex),
        subject: &mut Subject<'_>,
    ) {
        let (simd, rate) = (self.scratch.simd, (1.0 / MOMENT) as f32);
        match (change, &mut subject.buffers) {
            (&Change::Displace { buffer, factors }, buffers) => {
                if let Some(held) = buffers.get()[buffer as usize].held() {
                    kernels::displace(
                        simd,
                        &mut self.registers[register],
                        [&held.offset, &held.velocity],
                        factors,
                    );
                }
            }
            (Change::Modify { arguments }, _) => {
                self.scratch.placement = *subject.placement;
                let arguments = &tape.arguments[arguments.clone()];
                graph.program.instructions[node.index()].modify(
                    &mut self.registers[register],
                    arguments,
                    &mut self.scratch,
                );
            }
            (Change::Fill | Change::WrapAngles, _) | (_, Buffers::Read(_)) => {}
            (&Change::Freeze { buffer, later }, Buffers::Write(buffers)) => {
                let (held, now) =
                    (self.pool.fill(&mut buffers[buffer as usize]), &self.registers[register]);
                kernels::copy(simd, &mut held.pose, Input::pose(now));
                if let Some(later) = later {
                    kernels::add_difference(
                        simd,
                        &mut held.velocity,
                        [now, &self.registers[later as usize]],
                        rate,
                    );
                }
            }
            (&Change::Capture { buffer, later, target }, Buffers::Write(buffers)) => {
                let held = self.pool.fill(&mut buffers[buffer as usize]);
                let [source, later, target, target_later] =
                    [register as u32, later, target[0], target[1]]
                        .map(|register| &self.registers[register as usize]);
                kernels::add_difference(simd, &mut held.offset, [target, source], 1.0);
                kernels::add_difference(simd, &mut held.velocity, [source, later], rate);
                kernels::add_difference(simd, &mut held.velocity, [target, target_later], -rate);
            }
        }
    }
}

#[inline(always)]
pub(crate) fn input<'a>(
    graph: &'a Graph,
    tape: &Tape,
    registers: &'a [BonePose],
    operand: Operand,
) -> Input<'a> {
    match operand {
        Operand::Sample(sample) => {
            let Sample { clip, time, .. } = tape.samples[sample as usize];
            Input::clip(&graph.clips[clip as usize].poses, time)
        }
        Operand::Register(register) | Operand::Kept(register) => {
            Input::pose(&registers[register as usize])
        }
        Operand::Rest => Input::rest(graph.skeleton()),
    }
}
