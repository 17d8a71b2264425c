//! A Bedrock clip that plays from its curves. Deciding records all that they read, and runs them
//! only if they assign variables, so state never depends on whether the pose is made.

use std::sync::Arc;

use anim_core::Clip;
use anim_core::bedrock::euler::EulerClip;
use anim_core::bedrock::molang::{Machine, Moment};

use super::Names;
use crate::decide::{Context, Step};
use crate::tape::{Make, Operand};
use crate::values::Values;

/// A recorded pose's arguments are the four numbers of its moment, then its names' values.
const MOMENT_ARGUMENTS: usize = 4;

/// A clip's curves, bound to one graph.
#[derive(Clone, Debug)]
pub(crate) struct Curves {
    pub clip: Arc<EulerClip>,
    /// Whether frames cannot stand for them.
    pub is_live: bool,
    names: Names,
}

impl Curves {
    /// `None` unless it is a Bedrock clip.
    pub fn bind(values: &Values, clip: &Clip) -> Option<Self> {
        let curves = clip.euler()?;
        let names = Names::find(values, &curves.source().program);
        Some(Self { clip: Arc::clone(curves), is_live: clip.is_live(), names })
    }

    /// How many numbers one pose records.
    pub fn argument_count(&self) -> usize {
        MOMENT_ARGUMENTS + self.names.count()
    }

    /// The pose at `time` of the graph's clip `index`, whose curves these are.
    pub fn play(&self, cx: &mut Context<'_>, step: &Step, index: u32, time: f64) -> Operand {
        let mut machine = self.names.machine(cx, step, time);
        let arguments = cx.tape.arguments.len();
        if cx.tape.is_recording() {
            let Moment { anim_time, life_time, delta_time, .. } = machine.moment;
            cx.tape.arguments.extend([anim_time, life_time, delta_time, cx.seed.into()]);
            cx.tape.arguments.extend(&machine.values[..self.names.count()]);
        }
        // Once an update for each use that shows, however often that is decided.
        if self.names.assigns
            && step.share.weight > 0.0
            && !cx.notes.is_partial
            && !cx.is_looking_ahead()
        {
            self.clip.evaluate(&mut machine, |_, channel| channel.neutral(), |_, _, _| {});
            self.names.keep(cx, &machine);
        }
        cx.tape.make(Make::Curves { clip: index, arguments })
    }

    /// The machine that `play` recorded at the start of `arguments`.
    pub(super) fn machine(&self, arguments: &[f64]) -> Machine {
        let (moment, values) = arguments[..self.argument_count()].split_at(MOMENT_ARGUMENTS);
        let mut machine = Machine::new(Moment {
            anim_time: moment[0],
            life_time: moment[1],
            delta_time: moment[2],
            seed: moment[3] as u64,
        });
        machine.values[..values.len()].copy_from_slice(values);
        machine
    }
}
