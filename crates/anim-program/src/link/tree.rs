//! How a program's instructions hang together, and the checks that keep running it finite.

use anim_core::{Result, ensure};

use crate::bake::Bake;
use crate::decide::NodeIndex;
use crate::instructions::Instruction;
use crate::limits::{MAX_DEPTH, MAX_NODES};

/// The most instructions that one node compiles to.
const PER_NODE: usize = 6;

pub(super) struct Tree {
    /// By instruction.
    pub inputs: Vec<Vec<NodeIndex>>,
    /// By instruction: the group of state that it is in. Each state of a machine has its own.
    pub groups: Vec<usize>,
    pub group_count: usize,
}

/// What lies above an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
struct Surroundings {
    group: usize,
    /// The nearest `scope`.
    scope: Option<usize>,
}

impl Tree {
    pub fn new(instructions: &[Instruction]) -> Result<Self> {
        let inputs: Vec<_> = instructions.iter().map(inputs_of).collect();
        check_work(instructions, &inputs)?;
        let (mut above, mut group_count) = (vec![None; instructions.len()], 1);
        let mut listed_by = vec![None; instructions.len()];
        for (index, instruction) in instructions.iter().enumerate().rev() {
            let mut own: Surroundings = above[index].unwrap_or_default();
            match instruction {
                Instruction::Scope(scope) => {
                    own.scope = Some(index);
                    scope.shared.iter().for_each(|shared| listed_by[shared.index()] = own.scope);
                }
                Instruction::Shared(_) => ensure!(
                    own.scope.is_some() && own.scope == listed_by[index],
                    BadData,
                    "instruction {index} is shared outside of its scope"
                ),
                _ => {}
            }
            for input in &inputs[index] {
                if matches!(instruction, Instruction::Machine(_)) {
                    (own.group, group_count) = (group_count, group_count + 1);
                }
                let is_alike = *above[input.index()].get_or_insert(own) == own;
                ensure!(is_alike, BadData, "instruction {} is used in two places", input.0);
            }
        }
        let groups = above.iter().map(|above| above.unwrap_or_default().group).collect();
        Ok(Self { inputs, groups, group_count })
    }
}

pub(crate) fn inputs_of(instruction: &Instruction) -> Vec<NodeIndex> {
    let mut inputs = Vec::new();
    instruction.inputs(&mut inputs);
    inputs
}

/// Bounds the depth of an update's calls, and their number.
fn check_work(instructions: &[Instruction], inputs: &[Vec<NodeIndex>]) -> Result<()> {
    let (mut depths, mut calls) = (Vec::<usize>::new(), Vec::<usize>::new());
    for (index, instruction) in instructions.iter().enumerate() {
        // A shared instruction runs for its scope, and is only looked up by its users.
        let cost = |input: &NodeIndex| match (instruction, &instructions[input.index()]) {
            (Instruction::Scope(_), _) => calls[input.index()],
            (_, Instruction::Shared(_)) => 1,
            _ => calls[input.index()],
        };
        let own = inputs[index].iter().map(cost).fold(1, usize::saturating_add);
        let depth = 1 + inputs[index].iter().map(|input| depths[input.index()]).max().unwrap_or(0);
        ensure!(
            own <= PER_NODE * MAX_NODES && depth <= PER_NODE * MAX_DEPTH,
            LimitExceeded,
            "the program passes the limit of {MAX_NODES} nodes, or that of {MAX_DEPTH} in depth"
        );
        calls.push(own);
        depths.push(depth);
    }
    Ok(())
}
