//! `state_machine`: its definition and its compilation.

use anim_core::{Result, names};
use anim_program::code::{self, Linked, NodeIndex};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BlendKind, Define, Easing};
use crate::compile::Compiler;
use crate::def::{Checker, Expect, definition};
use crate::{SyncMode, Value};
use anim_program::code::Style;

const ANY_STATE: &str = "*";

definition! {
    /// Plays one of its states. It takes at most one transition in an update, at its start.
    StateMachine {} optional {
        /// By name. A state starts afresh each time that it is entered.
        #[schemars(required)]
        states: IndexMap<String, State>,
        /// The state to start in. By default the first.
        initial: String,
        /// Of those that are open at once, the highest priority wins, and then the first.
        transitions: Vec<Transition>,
    }
}

impl StateMachine {
    /// Adds or replaces a state.
    #[must_use]
    pub fn state(mut self, name: impl Into<String>, state: impl Into<State>) -> Self {
        self.states.get_or_insert_default().insert(name.into(), state.into());
        self
    }

    /// Adds a transition.
    #[must_use]
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.get_or_insert_default().push(transition);
        self
    }
}

/// What a state plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a node's id, or an object with `node` and `curves`"
)]
#[non_exhaustive]
pub enum State {
    /// A node's id.
    Node(String),
    /// A node, and curves that hold a value while it plays.
    WithCurves {
        /// The node's id.
        node: String,
        /// By name.
        #[serde(default)]
        curves: IndexMap<String, f64>,
    },
}

impl From<&str> for State {
    fn from(node: &str) -> Self {
        Self::Node(node.to_owned())
    }
}

impl State {
    fn parts(&self) -> (&str, Option<&IndexMap<String, f64>>) {
        match self {
            Self::Node(node) => (node, None),
            Self::WithCurves { node, curves } => (node, Some(curves)),
        }
    }
}

/// The states that a transition leaves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a state's name, a list of them, or \"*\"")]
#[non_exhaustive]
pub enum FromStates {
    /// One state, or `*` for any.
    One(String),
    /// Each of these.
    Several(Vec<String>),
}

impl FromStates {
    pub(crate) fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

impl From<&str> for FromStates {
    fn from(name: &str) -> Self {
        Self::One(name.to_owned())
    }
}

impl<const N: usize> From<[&str; N]> for FromStates {
    fn from(names: [&str; N]) -> Self {
        Self::Several(names.map(str::to_owned).into())
    }
}

/// Which transitions may start while one is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Interrupt {
    /// Any that is open.
    Any,
    /// Those of a higher priority.
    Higher,
    /// None.
    Never,
}

definition! {
    /// A way from one state to another.
    Transition {
        /// A state, several, or `*` for any.
        from: FromStates,
        /// The state that it enters.
        to: String,
    } optional {
        /// It is open while this is not 0. It may read `state_time` and `state_progress`. Default true.
        when: Value,
        /// It waits until the state has played this many lengths of its clips. If they loop and
        /// this is at most 1, it opens once in each loop.
        exit_time: f64,
        /// Default 0.
        priority: i32,
        /// By default `inertialize` if there is a `half_life` and no `duration`, and else `crossfade`.
        blend: BlendKind,
        /// Seconds of a cross-fade or a dead blend; 0 is a cut. Default 0.2.
        duration: f64,
        /// Seconds; an inertialization of 0 is a cut. Default 0.1.
        half_life: f64,
        /// Default `smooth`.
        easing: Easing,
        /// Starts the new state at the old one's phase, and keeps them in step during a cross-fade.
        sync: SyncMode,
        /// Default `any`. An inertialization runs for three half-lives.
        interrupt: Interrupt,
        /// Whether a transition from `*` also leaves the state that it enters. Default false.
        restart: bool,
    }
}

impl Transition {
    /// Its condition, for a diagram.
    pub(crate) fn label(&self) -> String {
        let when = self.when.as_ref().map(|when| match when {
            Value::Expression(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            Value::Bool(holds) => holds.to_string(),
        });
        when.into_iter()
            .chain(self.exit_time.map(|time| format!("at {time}")))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn style(&self) -> Style {
        let implied = if self.half_life.is_some() && self.duration.is_none() {
            BlendKind::Inertialize
        } else {
            BlendKind::Crossfade
        };
        Style {
            kind: self.blend.unwrap_or(implied),
            duration: self.duration.unwrap_or(0.2),
            half_life: self.half_life.unwrap_or(0.1),
            easing: self.easing.unwrap_or(Easing::Smooth),
            is_synced: self.sync.is_some(),
        }
    }
}

impl Define for StateMachine {
    fn check(&self, c: &mut Checker<'_>) -> Result<()> {
        let states = self.states.as_ref().filter(|states| !states.is_empty());
        let states =
            states.ok_or_else(|| c.error("states", "a state machine needs at least one state"))?;
        for (name, state) in states {
            let (field, (node, curves)) = (format!("states.{name}"), state.parts());
            c.name(&field, name)?;
            c.require(
                name != ANY_STATE,
                &field,
                "`*` stands for any state, so none can have that name",
            )?;
            c.input(&field, node, Expect::Bone)?;
            curves.into_iter().flatten().try_for_each(|(curve, &value)| {
                c.number(&format!("{field}.curves.{curve}"), Some(value), -1e9..=1e9)
            })?;
        }
        let exists = |field: &str, name: &String| match states.contains_key(name) {
            true => Ok(()),
            false => Err(c.error(
                field,
                names::unknown(states.keys().map(String::as_str), name, "state", "the machine"),
            )),
        };
        self.initial.iter().try_for_each(|name| exists("initial", name))?;
        let sync = self.sync();
        for (index, transition) in self.transitions.iter().flatten().enumerate() {
            let (field, kind) =
                (|name: &str| format!("transitions[{index}].{name}"), transition.style().kind);
            c.require(!transition.from.names().is_empty(), &field("from"), "it names no state")?;
            transition
                .from
                .names()
                .iter()
                .filter(|name| *name != ANY_STATE)
                .try_for_each(|name| exists(&field("from"), name))?;
            exists(&field("to"), &transition.to)?;
            c.value_in(&field("when"), transition.when.as_ref(), true)?;
            c.seconds(&field("exit_time"), transition.exit_time)?;
            c.number(&field("duration"), transition.duration, 0.0..=1e6)?;
            c.number(&field("half_life"), transition.half_life, 0.0..=1e6)?;
            c.require(
                kind != BlendKind::Inertialize || transition.duration.is_none(),
                &field("duration"),
                "an inertialization takes a `half_life` instead",
            )?;
            c.require(
                kind != BlendKind::Crossfade || transition.half_life.is_none(),
                &field("half_life"),
                "a cross-fade has none; is `blend` missing?",
            )?;
            c.require(
                transition.sync.is_none() || transition.sync == sync,
                &field("sync"),
                "the transitions of one machine must all sync in one way",
            )?;
        }
        Ok(())
    }

    fn compile(&self, c: &mut Compiler<'_>) -> Result<NodeIndex> {
        let mut states = self.compile_states(c)?;
        let index_of =
            |name: &str| self.states.as_ref().and_then(|states| states.get_index_of(name));
        let mut ranked: Vec<&Transition> = self.transitions.iter().flatten().collect();
        let priority = |transition: &Transition| transition.priority.unwrap_or(0);
        ranked.sort_by_key(|transition| std::cmp::Reverse(priority(transition)));

        let (mut transitions, mut from_any) = (Vec::new(), Vec::new());
        for (rank, transition) in ranked.iter().enumerate() {
            let when = c.scalar(transition.when.as_ref(), 1.0)?;
            let yields_to = match transition.interrupt.unwrap_or(Interrupt::Any) {
                Interrupt::Any => u32::MAX as usize,
                Interrupt::Higher => {
                    ranked.partition_point(|other| priority(other) > priority(transition))
                }
                Interrupt::Never => 0,
            };
            let (to, restarts) =
                (index_of(&transition.to).unwrap_or(0), transition.restart == Some(true));
            transitions.push(code::Transition {
                to: to as u32,
                when,
                exit_time: transition.exit_time,
                style: transition.style(),
                yields_to: yields_to as u32,
                restarts,
            });
            for name in transition.from.names() {
                index_of(name)
                    .map_or(&mut from_any, |state| &mut states[state].exits)
                    .push(rank as u32);
            }
        }
        let initial = self.initial.as_deref().and_then(index_of).unwrap_or(0) as u32;
        Ok(c.emit_with_state(code::Machine {
            states,
            transitions,
            from_any,
            initial,
            linked: Linked::default(),
        }))
    }
}

impl StateMachine {
    fn sync(&self) -> Option<SyncMode> {
        self.transitions.iter().flatten().find_map(|transition| transition.sync)
    }

    fn compile_states(&self, c: &mut Compiler<'_>) -> Result<Vec<code::State>> {
        let (sync, mut states) = (self.sync(), Vec::new());
        for (name, state) in self.states.iter().flatten() {
            let (node, curves) = state.parts();
            let input = c.scope(|c| {
                (c.setting.is_in_state, c.setting.sync) = (true, c.setting.sync.or(sync));
                c.input(node)
            })?;
            let curves = curves.into_iter().flatten();
            let curves =
                curves.map(|(curve, &value)| (c.curve_index(curve), value as f32)).collect();
            let (name, exits) = (name.clone(), Vec::new());
            states.push(code::State { name, input, curves, exits, linked: Linked::default() });
        }
        Ok(states)
    }
}
