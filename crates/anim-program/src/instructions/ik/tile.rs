//! The solves that end a graph wait until a tile of poses is made, and then run with a character
//! in each lane. That gives the same bits as solving each alone.

use anim_core::lanes::LANES;
use anim_core::{BonePose, Simd};
use anim_ik::{Aiming, Target};
use arrayvec::ArrayVec;

use super::{Solve, Solver};
use crate::decide::NodeIndex;
use crate::instructions::Instruction;
use crate::tape::{Change, Op, Operand, Tape};
use crate::{Graph, Placement};

/// Fewer characters than this are solved faster one by one.
const FEWEST_LANES: usize = 3;

pub(crate) struct TileSolves {
    simd: Simd,
    /// Each instruction that can wait, in the program's order, with its target in each lane.
    waiting: Vec<(NodeIndex, [Option<Target>; LANES])>,
}

impl TileSolves {
    pub fn new(graph: &Graph, simd: Simd) -> Self {
        let nodes = (0..graph.program.instructions.len()).map(NodeIndex::new);
        let in_lanes = nodes.filter(|&node| {
            solve_at(graph, node).is_some_and(|solve| {
                solve.frame.is_none() && !matches!(solve.linked.solver, Some(Solver::Chain(_)))
            })
        });
        Self { simd, waiting: in_lanes.map(|node| (node, [None; LANES])).collect() }
    }

    /// Takes over the solves at the end of a character's operations.
    #[inline(always)]
    pub fn take(
        &mut self,
        graph: &Graph,
        (tape, result): (&mut Tape, Operand),
        placement: &Placement,
        lane: usize,
    ) {
        // An input comes before its user, so the program's order is right for every lane.
        let mut earlier = &mut self.waiting[..];
        while !earlier.is_empty()
            && let Some(Op::Change(register, Change::Modify { arguments }, node)) = tape.list.last()
            && result == Operand::Register(*register)
            && let Some(index) = earlier.iter().rposition(|(own, _)| own == node)
            && let Some(solve) = solve_at(graph, *node)
        {
            earlier[index].1[lane] =
                Some(solve.target(&tape.arguments[arguments.clone()], placement));
            earlier = &mut earlier[..index];
            tape.list.pop();
        }
    }

    #[inline]
    pub fn run(&mut self, graph: &Graph, poses: &mut [BonePose]) {
        let simd = self.simd;
        for (node, targets) in &mut self.waiting {
            let lanes = poses.iter_mut().zip(targets);
            let mut aiming: ArrayVec<Aiming, LANES> =
                lanes.filter_map(|(pose, target)| Some((pose, target.take()?))).collect();
            let is_few = aiming.len() < FEWEST_LANES;
            match solve_at(graph, *node).and_then(|solve| solve.linked.solver.as_ref()) {
                Some(Solver::TwoBone(solver)) if !is_few => solver.solve_many(simd, &mut aiming),
                Some(Solver::LookAt(solver)) if !is_few => solver.solve_many(simd, &mut aiming),
                Some(solver) => {
                    aiming.into_iter().for_each(|(pose, target)| _ = solver.solve(pose, target))
                }
                None => {}
            }
        }
    }
}

#[inline]
fn solve_at(graph: &Graph, node: NodeIndex) -> Option<&Solve> {
    match &graph.program.instructions[node.index()] {
        Instruction::Solve(solve) => Some(solve),
        _ => None,
    }
}
