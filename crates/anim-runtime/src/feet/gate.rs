//! The weight that the animation and the host give to a character's foot placement.

use anim_core::{Result, fields};
use anim_ik::FootConfig;
use anim_program::eval::Evaluator;
use anim_program::{CurveId, Graph};
use bytemuck::{Pod, Zeroable};

/// The curves that motion matching gives, which two legs follow unless others are named.
const USUAL_CONTACTS: [&str; 2] = ["left_foot_contact", "right_foot_contact"];

/// What the feet read of a graph.
#[derive(Clone)]
pub(super) struct GraphInputs {
    states: Vec<u32>,
    curve: Option<CurveId>,
    /// By leg, or empty.
    pub contacts: Vec<CurveId>,
}

/// One character's gate.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Gate {
    /// As the host set it.
    pub switch: f32,
    /// As the graph last gave it.
    pub animated: f32,
    /// The seconds that a ramp from 0 to 1 takes, and for how many more that holds.
    pub ramp: [f32; 2],
}
fields!(Gate { switch, animated, ramp });

impl GraphInputs {
    pub fn new(graph: &Graph, config: &FootConfig, legs: usize) -> Result<Self> {
        let states = config.states.iter().map(|name| graph.find_state(name));
        let curve = config.weight_curve.as_ref().map(|name| graph.find_curve(name));
        let named = config.contact_curves.iter().map(|name| graph.find_curve(name));
        let mut contacts = named.collect::<Result<Vec<_>>>().map_err(|e| e.at("contact_curves"))?;
        if contacts.is_empty() && legs == USUAL_CONTACTS.len() && config.legs.is_empty() {
            let usual = USUAL_CONTACTS.iter().map(|name| graph.find_curve(name).ok());
            contacts = usual.collect::<Option<_>>().unwrap_or_default();
        }
        Ok(Self {
            states: states.collect::<Result<_>>().map_err(|e| e.at("states"))?,
            curve: curve.transpose().map_err(|e| e.at("weight_curve"))?,
            contacts,
        })
    }

    /// The weight that the graph has just decided on.
    #[inline]
    pub fn weight(&self, evaluator: &Evaluator, words: &[f64]) -> f32 {
        let is_named = |state: &u32| self.states.contains(state);
        if !self.states.is_empty() && !evaluator.current_states().iter().any(is_named) {
            return 0.0;
        }
        self.curve.map_or(1.0, |curve| value(evaluator.graph(), words, curve).clamp(0.0, 1.0))
    }
}

/// A contact curve as the solver takes it: 1 planted, 0 lifted, -1 for the solver to decide.
#[inline]
pub(super) fn contact(graph: &Graph, words: &[f64], curve: CurveId) -> f32 {
    let value = value(graph, words, curve);
    if value.abs() > 0.5 { f32::from(value > 0.0) } else { -1.0 }
}

#[inline]
fn value(graph: &Graph, words: &[f64], curve: CurveId) -> f32 {
    graph.curve(words, curve).unwrap_or(0.0) as f32
}

impl Gate {
    pub const OPEN: Self = Self { switch: 1.0, animated: 1.0, ramp: [0.0; 2] };

    /// Takes the graph's weight. A change ramps over the `transition` that began with it.
    #[inline]
    pub fn advance(&mut self, animated: f32, transition: f32, dt: f32) {
        if transition > 0.0 && animated != self.animated {
            self.ramp = [transition; 2];
        }
        self.animated = animated;
        let [time, left] = self.ramp;
        self.ramp = if left > 0.0 { [time, left - dt] } else { [0.0; 2] };
    }
}
